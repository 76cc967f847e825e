# Two warm electron streams at ±2.4 thermal speeds, with one wave of k λ_D = 0.2 in the box.
name: two_stream
units: normalized
grid: {cells: [64, 1, 1], size: [31.41592653589793, 1, 1]}
time: {dt: 0.1, steps: 320}
background: neutralizing
species:
  right: &stream
    charge: -1
    mass: 1
    density: 0.5
    temperature: 1
    drift: [2.4, 0, 0]
    particles_per_cell: 4096
    loading: quiet
    perturbation: {amplitude: 0.0005, mode: [1, 0, 0]}
  left:
    <<: *stream
    drift: [-2.4, 0, 0]
checks:                      # after the seed's Langmuir oscillation is outgrown, and before trapping begins
  - {name: growth rate, measure: growth_rate, of: field_energy, from: 18, to: 28, expected: 0.22584, tolerance: 0.03, source: root of the dispersion relation}
