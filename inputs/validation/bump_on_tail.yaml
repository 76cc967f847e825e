# A beam of a tenth of the electrons, at 4.5 thermal speeds, drives a wave of k λ_D = 0.3.
name: bump_on_tail
units: normalized
grid: {cells: [64, 1, 1], size: [20.943951023931955, 1, 1]}
time: {dt: 0.1, steps: 300}
background: neutralizing
species:
  bulk: {charge: -1, mass: 1, density: 0.9, temperature: 1, particles_per_cell: 4096, loading: quiet}
  beam:
    charge: -1
    mass: 1
    density: 0.1
    temperature: 0.25        # a thermal speed of 0.5
    drift: [4.5, 0, 0]
    particles_per_cell: 2048
    loading: quiet
    perturbation: {amplitude: 0.005, mode: [1, 0, 0]}
checks:
  - {name: growth rate, measure: growth_rate, of: field_energy, from: 10, to: 24, expected: 0.1981, tolerance: 0.03, source: root of the dispersion relation}
