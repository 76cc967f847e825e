# shellcheck shell=bash
# LUMI-G's modules, and the paths of Tuisku and its libraries. Source it before building or submitting:
#
#   source scripts/sites/lumi/environment.sh
#
# The other modules' versions are that stack's defaults, so the libraries are kept apart by ROCm version.
module load LUMI/25.03 partition/G buildtools PrgEnv-amd rocm craype-accel-amd-gfx90a cray-mpich cray-hdf5-parallel \
  cray-python || return

TUISKU_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
TUISKU_ROCM_VERSION=$(grep -oE '^[0-9]+(\.[0-9]+)+' "$ROCM_PATH/.info/version") || return
export TUISKU_ROOT TUISKU_ROCM_VERSION
export TUISKU_SPACK_ENV=$TUISKU_ROOT/build-spack/rocm-$TUISKU_ROCM_VERSION
case $TUISKU_ROOT in
  */share/tuisku) export PATH=${TUISKU_ROOT%/share/tuisku}/bin:$PATH ;;
  *) export PATH=$TUISKU_ROOT/build-lumi-g/bin:$PATH ;;
esac
