#!/usr/bin/env bash
# Times the uneven benchmark with and without load balancing, and its moves in steps. Arguments go to tuisku.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export OMP_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader

for every in 0 8; do
  mpirun --oversubscribe -n "${RANKS:-2}" "$root/build/bin/tuisku" "$root/inputs/benchmark/uneven.yaml" --profile \
    --set parallel.balance_every=$every "$@" >log 2>&1
  python3 - $every <<'PYTHON'
import json, statistics, sys

report = json.load(open("uneven.out/report.json"))
held, seconds = report["over_ranks"]["particles"], report["seconds"]["loop"]
print(f"balance_every {sys.argv[1]}: {seconds:.2f} s, fullest rank {held['max'] / held['mean']:.2f} of the mean")
events = [event for event in json.load(open("uneven.out/trace.json"))["traceEvents"] if event["pid"] == 1]
steps = [event for event in events if event["name"] == "tuisku::step"]
for move in (event for event in events if event["name"] == "tuisku::balance::move"):
    nearest = sorted(steps, key=lambda step: abs(step["ts"] - move["ts"]))[:8]
    print(f"  a move takes {move['dur'] / statistics.median(step['dur'] for step in nearest):.1f} steps")
PYTHON
done
