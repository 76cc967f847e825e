# SYMV-bound: four concentric spheres in a very thin plasma, so that most of the time goes to the SYMV (the product with
# the capacitance matrix). The deck is one rank's share, for weak scaling.
#
#   srun tuisku inputs/benchmark/symv.yaml --weak
#
# The potential of `drive` changes in every step, so every solve must iterate. The grounded `guard` (radius b) shields
# `core` (radius a) from that change, and the two form a capacitor with capacitance 4π ab/(b − a).
benchmark: symv
allow: all   # its work is fixed, and its checks judge its answer
units: normalized
grid: {cells: [32, 32, 32], size: [32, 32, 32], origin: [-16, -16, -16]}
walls: {x: {potential: 0}, y: {potential: 0}, z: {potential: 0}}
time: {dt: 1, steps: 40}
species:
  electrons: {charge: -1, mass: 1, density: 1.0e-9, temperature: 0.001, particles_per_cell: 1}
conductors:
  shield: {sphere: {center: [0, 0, 0], radius: 12.8}, potential: 0}
  drive: {sphere: {center: [0, 0, 0], radius: 10.6}, potential: [[0, -1], [40, 1]]}
  guard: {sphere: {center: [0, 0, 0], radius: 8.4}, potential: 0}
  core: {sphere: {center: [0, 0, 0], radius: 4.2}, potential: 1}
solver: {surface_fit: charge, symv_precision: double}
output: {history_every: 10}
checks:
  - {name: capacitance, measure: mean, of: core.charge, expected: 105.558, scales_with: capacitance, tolerance: 0.03, source: Gauss's law}
