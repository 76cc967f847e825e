#!/usr/bin/env bash
# Times whole steps: of the shipped decks, and of a uniform plasma at several sizes, late in a run and in a sheath. Each
# case follows its own baseline, so that the machine's drift meets both.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export OMP_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader

# run LABEL LAUNCHER DECK [KEY=VALUE]...
run() {
  local launcher settings=(--set allow=all) setting
  read -ra launcher <<<"$2"
  for setting in "${@:4}"; do settings+=(--set "$setting"); done
  "${launcher[@]}" "$root/build/bin/tuisku" "$root/inputs/$3.yaml" "${settings[@]}" | awk -v label="$1" '
    $1 == "particles" { share = $3 / 100 } $1 == "Iterations" { iterations = $4 }
    $1 == "FOM:" { printf "%-28s %10.1f %10.1f %11.1f\n", label, 1e9 / $2, share * 1e9 / $2, iterations }'
}

# measure LABEL LAUNCHER EDGE [KEY=VALUE]...
measure() {
  run "$1" "$2" peers/uniform_implicit "grid={cells: [$3, $3, $3], size: [$((8 * $3)), $((8 * $3)), $((8 * $3))]}" \
    output.history_every=9999 "${@:4}"
}

printf '%-28s %10s %10s %11s\n' 'ns a particle-step' whole particles iterations
run 'the probe' env peers/probe time.steps=60
run 'with far walls' env peers/probe time.steps=60 walls.{x,y,z}.potential=far
run 'two threads' 'env OMP_NUM_THREADS=2' peers/probe time.steps=60
run 'two ranks' 'mpirun -n 2' peers/probe time.steps=60
# Photoelectrons double the probe's particles. From the probe they live 16 steps, and from a wall about 40.
light=('sunlight.direction=[1, 0.3, 0.2]' 'materials.m.photo={species: photo, current: 1}' time.steps=100
  'species.photo={charge: -1, mass: 1, density: 1.8e+11, particles_per_cell: 8, ambient: false}')
run 'the probe, 100 steps' env peers/probe time.steps=100
run 'with a lit probe' env peers/probe "${light[@]}" conductors.probe.material=m
run 'with a lit wall' env peers/probe "${light[@]}" species.photo.density=1.5e+12 'sunlight.direction=[-1, 0, 0]' \
  'walls.x_low={potential: 0, particles: open, material: m}'
run 'the spacecraft' env spacecraft time.steps=60
measure '64³ cells of 64' env 64
measure 'two threads' 'env OMP_NUM_THREADS=2' 64
measure 'two ranks' 'mpirun -n 2' 64
measure '32³ cells of 64' env 32
measure '32³ cells of 640' env 32 species.electrons.particles_per_cell=640
measure '69³ cells of 64' env 69
measure '32³ cells of 64, 400 steps' env 32 time.steps=400
# A field turns back what comes in, so the density falls by e in each cell, from 2000 particles to none.
measure 'a sheath, 200 steps' env 32 time.steps=200 background=none 'electric_field=[0, 0, 0.125]' \
  'walls={z_low: {potential: 0, particles: open}, z_high: {potential: 0}}' \
  'species.electrons={charge: -1, mass: 1, density: 1.0e-4, temperature: 1, particles_per_cell: 2000, fill: false}'
