#!/bin/bash
# Scores nodes of LUMI-G with `tuisku suite`, by default at the size 48GB and into suite.out.
#
#   sbatch --account=PROJECT --nodes=N suite.sbatch [SUITE_FLAGS...]
#
#SBATCH --partition=standard-g --ntasks-per-node=8 --gpus-per-node=8 --no-requeue
#SBATCH --job-name=tuisku-suite --time=01:00:00
set -eo pipefail
# shellcheck source=/dev/null
source "${TUISKU_ROOT:?source scripts/sites/lumi/environment.sh before sbatch}/scripts/sites/lumi/job.sh"

srun "${TUISKU:-tuisku}" suite "$@"
