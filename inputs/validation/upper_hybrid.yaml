# Cold electrons oscillate across a magnetic field at ω² = ω_p² + ω_c². Here ω_c = 0.75 ω_p, so ω = 1.25 ω_p.
# The field also has a steady part, balanced by an E×B drift, so its energy has two unequal maxima in each period.
name: upper_hybrid
units: normalized
grid: {cells: [64, 1, 1], size: [64, 1, 1]}
time: {dt: 0.05, steps: 600}
magnetic_field: [0, 0.45, 0.6]
background: neutralizing
species:
  electrons:
    charge: -1
    mass: 1
    density: 1
    temperature: 0
    particles_per_cell: 256
    loading: quiet
    perturbation: {amplitude: 0.01, mode: [1, 0, 0]}
checks:
  - {name: frequency, measure: frequency, of: field_energy, expected: 1.25, tolerance: 0.01, source: cold plasma theory}
