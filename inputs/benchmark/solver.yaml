# Solver-bound: a Langmuir wave in a periodic box, with few particles in each cell and a tight tolerance.
# The deck is one rank's share, for weak scaling.
#
#   srun tuisku inputs/benchmark/solver.yaml --weak
#
# The wave has ω² = 1 + 3k², with k = 2π/160, and the implicit step lowers its frequency to (2/dt) atan(ω dt/2).
benchmark: solver
allow: all   # its work is fixed, and its checks judge its answer
units: normalized
grid: {cells: [40, 40, 40], size: [160, 160, 160]}
time: {dt: 1, steps: 40}
background: neutralizing
species:
  electrons:
    charge: -1
    mass: 1
    density: 1
    temperature: 1
    particles_per_cell: 2
    loading: quiet
    perturbation: {amplitude: 0.1, mode: [1, 0, 0]}
solver: {tolerance: 1.0e-10}
checks:
  - {name: frequency, measure: frequency, of: field_energy, expected: 0.9291, tolerance: 0.02, source: Bohm and Gross}
  - {name: energy, measure: drift, of: total_energy, tolerance: 1.0e-9, source: conservation}
