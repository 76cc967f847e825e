#!/usr/bin/env bash
# Installs what Tuisku needs on Debian 12 and does nothing where that is already there.
#
#   scripts/setup.sh [MORE_DEBIAN_PACKAGES...]
#
# Debian's binary Kokkos has no OpenMP back end, so Kokkos and Kokkos Kernels are built from Debian's
# `trilinos` source package into ~/.cache/tuisku/kokkos, where the `cpu` preset looks for them.
set -euo pipefail

cache=$HOME/.cache/tuisku
prefix=$cache/kokkos
packages=(
  ca-certificates ccache cmake g++ git ninja-build pkg-config xz-utils
  catch2 libcli11-dev libfmt-dev libhdf5-openmpi-dev libopenblas-openmp-dev libopenmpi-dev
  libscalapack-openmpi-dev libyaml-cpp-dev nlohmann-json3-dev openmpi-bin "$@"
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

# Unpacks Kokkos and Kokkos Kernels into $1. apt gets a private source list, derived from the machine's
# own, and a private state directory, so no system file changes.
fetch_sources() (
  cd "$1"
  mkdir -p lists/partial cache/archives/partial
  # shellcheck disable=SC2016 # apt expands these names
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Created-By: Packages' 'Component: main' 'Release: bookworm' | sort -u >sources.list
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" source --download-only trilinos
  tar -xf trilinos_*.orig.tar.* --strip-components=2 --wildcards --no-wildcards-match-slash \
    '*/packages/kokkos' '*/packages/kokkos-kernels'
)

build_and_install() {
  local source=$1
  shift
  cmake -S "$source" -B "$source.build" -G Ninja --log-level=WARNING -Wno-dev -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_CXX_STANDARD=17 -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_PREFIX_PATH="$prefix" "$@"
  cmake --build "$source.build"
  cmake --install "$source.build" >/dev/null
}

# No architecture is named, so one build serves every processor: the kernels are templates, which are
# compiled with Tuisku and its flags.
install_kokkos() {
  [[ ! -e $prefix/complete ]] || return 0
  echo "Building Kokkos and Kokkos Kernels in $prefix"
  local work=$cache/work
  rm -rf "$work" "$prefix"
  mkdir -p "$work"
  fetch_sources "$work"
  build_and_install "$work/kokkos" -DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_SERIAL=ON
  build_and_install "$work/kokkos-kernels" -DKokkosKernels_ADD_DEFAULT_ETI=OFF \
    -DKokkosKernels_ENABLE_TPL_BLAS=ON -DBLAS_LIBRARIES=openblas
  rm -rf "$work"
  touch "$prefix/complete"
}

install_packages
install_kokkos
