# Particle-bound: a Langmuir wave in a periodic box, with many particles in each cell.
# The deck is one rank's share, for weak scaling.
#
#   srun tuisku inputs/benchmark/particles.yaml --weak
#
# The wave has ω² = 1 + 3k², with k = 2π/128, and the implicit step lowers its frequency to (2/dt) atan(ω dt/2).
benchmark: particles
allow: all   # its work is fixed, and its checks judge its answer
units: normalized
grid: {cells: [32, 32, 32], size: [128, 128, 128]}
time: {dt: 1, steps: 40}
background: neutralizing
species:
  electrons:
    charge: -1
    mass: 1
    density: 1
    temperature: 1
    particles_per_cell: 128
    loading: quiet
    perturbation: {amplitude: 0.05, mode: [1, 0, 0]}
checks:
  - {name: frequency, measure: frequency, of: field_energy, expected: 0.9302, tolerance: 0.02, source: Bohm and Gross}
  - {name: energy, measure: drift, of: total_energy, tolerance: 1.0e-7, source: conservation}
