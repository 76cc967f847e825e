#!/usr/bin/env bash
# On Debian 12: installs what is missing, builds, and runs a deck on two ranks.
#
#   scripts/run.sh [DECK [TUISKU_FLAGS...]]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

"$root/scripts/build.sh" tuisku
# Open MPI must be told that root, as in a container, and two ranks on one core are meant.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader
exec mpirun -n 2 --oversubscribe "$root/build/bin/tuisku" "${@:-$root/inputs/probe.yaml}"
