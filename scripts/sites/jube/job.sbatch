#!/bin/bash
# The job of tuisku.xml. It takes Tuisku's command, and more flags from TUISKU_FLAGS.
#
#SBATCH --job-name=tuisku --output=job.log --no-requeue
trap 'echo "Exit status: $?"; touch ended' EXIT
trap 'exit 3' TERM

export OMP_NUM_THREADS=${OMP_NUM_THREADS:-1}
read -ra flags <<<"${TUISKU_FLAGS:-}"
srun --kill-on-bad-exit=0 --wait=60 "${TUISKU:-tuisku}" "$1" "${flags[@]}"
