# Balanced: a probe in an electron-positron plasma with open walls. The particles, the sparse solver and the SYMV (the
# product with the capacitance matrix) take about equal times. The deck is one rank's share, for weak scaling.
#
#   srun tuisku inputs/benchmark/balanced.yaml --weak
#
# The probe is at the plasma potential, so it collects the thermal current, 4π r² n √(T/2πm). The spheres inside it make
# the matrix large. The core (radius a) and the guard (radius b) form a capacitor with capacitance 4π ab/(b − a).
benchmark: balanced
allow: all   # its work is fixed, and its checks judge its answer
units: normalized
grid: {cells: [32, 32, 32], size: [32, 32, 32], origin: [-16, -16, -16]}
walls: {x: &open {potential: 0, particles: open}, y: *open, z: *open}
time: {dt: 1, steps: 40, average_from: 10}
species:
  electrons: {charge: -1, mass: 1, density: 0.25, temperature: 0.0625, particles_per_cell: 8}
  positrons: {charge: 1, mass: 1, density: 0.25, temperature: 0.0625, particles_per_cell: 8}
conductors:
  probe: {sphere: {center: [0, 0, 0], radius: 9.6}, potential: 0}
  screen: {sphere: {center: [0, 0, 0], radius: 8.2}, potential: 0}
  guard: {sphere: {center: [0, 0, 0], radius: 6.8}, potential: 0}
  core: {sphere: {center: [0, 0, 0], radius: 3.4}, potential: 0.1}
solver: {surface_fit: charge, symv_precision: double}
output: {history_every: 10}
checks:
  - {name: current, measure: mean, of: probe.current.positrons, from: 20, expected: 28.876, scales_with: surface, tolerance: 0.05, source: kinetic theory}
  - {name: capacitance, measure: mean, of: core.charge, expected: 8.5451, scales_with: capacitance, tolerance: 0.03, source: Gauss's law}
