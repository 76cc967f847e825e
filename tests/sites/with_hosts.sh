#!/usr/bin/env bash
# Runs a command beside four hosts, node1 to node4, for Open MPI over TCP. Each is a network namespace with its own name.
# As in a cluster there are two networks: `control` for the launcher, and `fabric` for MPI. A host's end of a link has the
# network's name, and the bridge's end also the host's number. The bridges are in a namespace too, so no traffic leaves,
# and all of it ends with the command.
#
#   with_hosts.sh COMMAND...
set -euo pipefail
PATH=$PATH:/usr/sbin

# Open MPI calls this in place of ssh.
if [[ $1 == --on ]]; then
  # shellcheck disable=SC2016 # the inner shell expands them
  exec ip netns exec "$2" unshare --uts bash -c 'hostname "$1" && exec bash -c "$2"' shell "$2" "${*:3}"
fi

if [[ $1 != --inside ]]; then
  sudo=()
  ((EUID == 0)) || sudo=(sudo --non-interactive --preserve-env PYTHONDONTWRITEBYTECODE=1)
  exec "${sudo[@]}" unshare --net --uts --pid --mount-proc --fork --kill-child bash "$0" --inside "$@"
fi

hostname login
mount -t tmpfs none /run # for the namespaces' names
mount -t tmpfs none /dev/shm
ip link set lo up
for network in control fabric; do ip link add name $network up type bridge; done
ip address add 10.77.0.100/24 dev control
echo '10.77.0.100 login' >/run/hosts

# connect HOST_NUMBER NETWORK SUBNET
connect() {
  ip link add name "$2$1" master "$2" up type veth peer name "$2" netns "node$1"
  ip -n "node$1" address add "$3.$1/24" dev "$2"
  ip -n "node$1" link set "$2" up
}
for n in 1 2 3 4; do
  ip netns add node$n
  ip -n node$n link set lo up
  connect $n control 10.77.0
  connect $n fabric 10.77.1
  echo "10.77.0.$n node$n" >>/run/hosts
done
mount --bind /run/hosts /etc/hosts

OMPI_MCA_plm_rsh_agent="bash $(realpath "$0") --on"
export OMPI_MCA_plm_rsh_agent OMPI_MCA_plm_rsh_no_tree_spawn=1 OMPI_MCA_routed=direct OMPI_MCA_btl=self,vader,tcp
export OMPI_MCA_oob_tcp_if_include=control OMPI_MCA_btl_tcp_if_include=fabric
"${@:2}"
