# A needle of 2.81 Debye lengths draws electrons at 25 kT/e. Its ends gather 3.5 times the current of an endless wire.
# The reference is a point of Marholm and Marchand's table, and has their radius of 0.281 Debye lengths. A plane of
# symmetry leaves half of the needle.
name: finite_needle
grid: {cells: [16, 16, 10], size: [0.08, 0.08, 0.05], origin: [-0.04, -0.04, 0]}
walls:
  x: {potential: far, particles: open}
  y: {potential: far, particles: open}
  z_low: {particles: reflect}
  z_high: {potential: far, particles: open}
time: {steps: 600, settle_to: 0.01}
species:
  electrons: {charge: -1, mass: 1, density: 1.0e+11, temperature: 0.1, particles_per_cell: 8}
  oxygen: {charge: 1, mass: 29164, density: 1.0e+11, temperature: 0.1, particles_per_cell: 8, speedup: auto}
conductors:
  needle: {wire: {from: [0.001, 0.002, -0.01045], to: [0.001, 0.002, 0.01045], radius: 0.00209}, potential: 2.5}
checks:
  - {name: current, measure: mean, of: needle.current.electrons, expected: -2.340e-6, tolerance: 0.12, source: Marholm and Marchand (2020)}
