# Newton's method: a sphere floats in a stream of hydrogen with Boltzmann electrons. Each step is about four linear
# solves, and each of their iterations has a multigrid cycle and several SYMVs (products with the capacitance matrix).
# The deck is one rank's share, for weak scaling.
#
#   srun tuisku inputs/benchmark/boltzmann.yaml --weak
#
# At twenty times the speed of sound, the sphere sweeps up the ions in its way: π r² n u. The electrons reach all of its area,
# so they balance that at eV/kT = ln(u / (4 √(kT/2πm))).
benchmark: boltzmann
allow: all   # its work is fixed, and its checks judge its answer
units: normalized
grid: {cells: [32, 32, 32], size: [64, 64, 64], origin: [-32, -32, -32]}
walls:
  x: {potential: 0, particles: open}
  y: {potential: 0, particles: open}
  z: {potential: 0, particles: open}
time: {dt: 2, steps: 40}
species:
  electrons: {model: boltzmann, charge: -1, mass: 1, density: 1, temperature: 1}
  ions: {charge: 1, mass: 1836.15, density: 1, temperature: 0.1, drift: [0.4668, 0, 0], particles_per_cell: 8}
conductors:
  sphere: {sphere: {center: [0, 0, 0], radius: 24}, potential: floating}
checks:
  - {name: ram current, measure: mean, of: sphere.current.ions, expected: 844.7, tolerance: 0.03, scales_with: surface, source: cross-section}
  - {name: potential, measure: mean, of: sphere.potential, expected: -1.2292, tolerance: 0.02, scales_with: nothing, source: current balance}
