#!/usr/bin/env bash
# Installs what Tuisku needs on Debian 12 and does nothing where that is already there.
#
#   scripts/setup/packages.sh [MORE_DEBIAN_PACKAGES...]
#
# Debian's binary Kokkos has no OpenMP back end, so Kokkos and Kokkos Kernels are built from Debian's
# `trilinos` source package into ~/.cache/tuisku/kokkos, where the `cpu` preset looks for them.
set -euo pipefail

packages=(
  ca-certificates ccache cmake g++ gfortran git ninja-build pkg-config xz-utils
  catch2 libcli11-dev libfmt-dev libhdf5-openmpi-dev libopenblas-openmp-dev libopenmpi-dev
  libmuparser-dev libscalapack-openmpi-dev libyaml-cpp-dev nlohmann-json3-dev openmpi-bin procps "$@"
)

install_packages() {
  local missing=() sudo=() package
  for package in "${packages[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_packages
"$(dirname "$0")/kokkos.sh" kokkos -DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_SERIAL=ON \
  -DKokkos_ENABLE_TUNING=ON
