#!/usr/bin/env bash
# The first run on a GPU: tests, ten steps against the CPU's histories, accept, tune, the benchmarks, two real decks and
# the suite, in under ten minutes. It goes on past a failure, and leaves verdict.md and all logs in one folder, DIR, and
# in DIR.tar.gz. Exits with 2 if anything failed.
#
#   scripts/check_gpu.sh [--short] [--launcher COMMAND] [--output DIR] [BUILD]
#
# BUILD must have its tests; by default it is the first of build-lumi-g, build-hip, build-cuda and build-emulated.
# The launcher is mpirun by default, and must take -n. --short takes sizes that the emulated GPU can run, and is the
# default there.
set -uo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

short='' launcher=(mpirun) output=check_gpu.out build=''
while (($#)); do
  case $1 in
    --short) short=yes ;;
    --launcher) read -ra launcher <<<"${2:?--launcher needs a command}" && shift ;;
    --output) output=${2:?--output needs a directory} && shift ;;
    -*) sed -n '2,/^set /s/^# \?//p' "$0" >&2 && exit 1 ;;
    *) build=$1 ;;
  esac
  shift
done
for preset in lumi-g hip cuda emulated; do
  [[ -n $build || ! -x $root/build-$preset/bin/tuisku ]] || build=$root/build-$preset
done
[[ -x $build/bin/tuisku ]] || { echo "No GPU build${build:+ in $build}; see docs/gpus.md." >&2 && exit 1; }
output=$(realpath -m -- "$output")
for path in "$output" "$output.tar.gz"; do
  [[ ! -e $path ]] || { echo "$path exists; move it, or name another with --output." >&2 && exit 1; }
done
mkdir -p "$output" || exit 1
[[ ! -d $build/emulator ]] || short=yes
tuisku=$build/bin/tuisku

# step NAME MOST_SECONDS RANKS COMMAND...; a step that hangs takes no more than its own time from the others.
step() {
  local name=$1 seconds=$2 start=$SECONDS status=124
  [[ -z $short ]] || seconds=1200
  [[ -n $short ]] || ((seconds = seconds < 570 - SECONDS ? seconds : 570 - SECONDS))
  if ((seconds > 0)); then
    timeout --kill-after=3 "$seconds" "${launcher[@]}" -n "$3" "${@:4}" >"$output/$name.log" 2>&1 </dev/null
    status=$?
  fi
  printf '%s\t%s\t%s\n' "$name" "$status" $((SECONDS - start)) | tee -a "$output/steps.tsv"
}

# report NAME MOST_SECONDS RANKS ARGUMENTS...
report() { step "$1" "$2" "$3" "$tuisku" "${@:4}" --output "$output/$1"; }

# size FULL SHORT
size() { if [[ -n $short ]]; then echo "$2"; else echo "$1"; fi; }

export TUISKU_SHAPES=
files='[#dense_test],[#grid_test],[#particles_test],[#models_test],[#comm_test],[#costs_test],[#layouts_test]'
step tests 100 1 "$build/bin/tuisku_tests" -# "$(size "$files" '[#grid_test]')"
step tests_2_ranks 60 2 "$build/bin/tuisku_tests" -# "$(size '[ranks][#dense_test],[ranks][#comm_test]' '[ranks][#comm_test]')"

for deck in "$root"/tests/gpu/*.yaml; do
  for ranks in 1 2; do report "history_$(basename "$deck" .yaml)_$ranks" 20 "$ranks" "$deck"; done
done
report accept 90 1 accept --size "$(size medium small)"

export TUISKU_SHAPES=$output/shapes.json
report tune_symv 40 1 tune symv --n "$(size 16384 260)"
report tune_stencil 30 1 tune stencil --n "$(size 128 6)"
[[ -n $short ]] || report tune_deposit 60 1 tune deposit --n 64

report bench_stream 20 1 bench stream --n "$(size 268435456 20000)"
for precision in double single mixed; do
  for n in $(size '4096 32768' 300); do
    report "bench_symv_${precision}_$n" 40 1 bench symv --precision "$precision" --n "$n"
  done
done
report bench_cholesky 40 1 bench cholesky --n "$(size 16384 600)"
report bench_particles 40 1 bench particles --n "$(size 128 4)"
report bench_orbits 20 1 bench orbits --n "$(size 256 2)"
report bench_collisions 20 1 bench collisions --n "$(size 128 3)"
report bench_solver 30 1 bench solver --n "$(size 256 8)"
report bench_models 30 1 bench models --n "$(size 512 17)"

# A file of its own, so that the first deck tunes itself as on any new device. The emulator cannot load the profiler.
if [[ -z $short ]]; then
  export TUISKU_SHAPES=$output/first_run.json
  report deck_probe 60 1 "$root/inputs/probe.yaml"
  report deck_spacecraft 60 1 "$root/inputs/spacecraft.yaml"
  report profile_spacecraft 60 1 "$root/inputs/spacecraft.yaml" --profile
  report suite 180 1 suite --size 2GB --score-only --repeats 1
fi

python3 "$root/scripts/gpu_verdict.py" "$output"
status=$?
tar --create --gzip --file "$output.tar.gz" --exclude '*.h5' --directory "$(dirname "$output")" "./$(basename "$output")" || exit 1
echo "To share the results, send $output.tar.gz"
exit $status
