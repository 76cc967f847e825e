#!/bin/bash
# Tests nodes of LUMI-G with `tuisku accept`, by default at the size `large` and into accept.JOB.out.
#
#   sbatch --account=PROJECT --nodes=N accept.sbatch [ACCEPT_FLAGS...]
#
#SBATCH --partition=standard-g --ntasks-per-node=8 --gpus-per-node=8 --no-requeue
#SBATCH --job-name=tuisku-accept --time=01:00:00
set -eo pipefail
# shellcheck source=/dev/null
source "${TUISKU_ROOT:?source scripts/sites/lumi/environment.sh before sbatch}/scripts/sites/lumi/job.sh"

size=(--size large)
output=(--output "accept.$SLURM_JOB_ID.out")
for word; do
  case $word in
    --size | --size=*) size=() ;;
    --output | --output=*) output=() ;;
  esac
done
stripe_output "${output[@]}" "$@"
srun "${TUISKU:-tuisku}" accept "${size[@]}" "${output[@]}" "$@"
