# Uneven: an electron-positron plasma streams into an empty box, and has filled half of it at the end. The load is
# uneven, and moves, so the cuts between the ranks must follow it. The deck is the whole problem, for strong scaling.
#
#   srun tuisku inputs/benchmark/uneven.yaml
#
# No particle has left again, so those in the box are all that came in. Faster ones come in more often. With the drift u
# at five thermal speeds, their mean velocity is u + T/(m u).
benchmark: uneven
allow: all   # its work is fixed, and its checks judge its answer
units: normalized
grid: {cells: [256, 16, 16], size: [256, 16, 16]}
walls:
  x_low: {potential: 0, particles: open}
  x_high: {potential: 0}
time: {dt: 1, steps: 256}
species:
  electrons: &stream {charge: -1, mass: 1, density: 0.01, temperature: 0.01, drift: [0.5, 0, 0], fill: false, particles_per_cell: 48}
  positrons: {<<: *stream, charge: 1}
parallel: {balance_every: 8}
output: {history_every: 64, moments: true}
checks:
  - {name: velocity, measure: mean, of: positrons.drift_x, from: 128, expected: 0.52, scales_with: nothing, tolerance: 0.003, source: kinetic theory}
