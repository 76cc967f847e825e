# Landau damping of a small wave at k λ_D = 0.5. The references are the least damped root of the dispersion relation.
name: landau
units: normalized
grid: {cells: [32, 1, 1], size: [12.566370614359172, 1, 1]}
time: {dt: 0.05, steps: 300}
background: neutralizing
species:
  electrons:
    charge: -1
    mass: 1
    density: 1
    temperature: 1
    particles_per_cell: 32768
    loading: quiet           # the wave decays to a thousandth of the density, far under the noise of a random start
    perturbation: {amplitude: 0.01, mode: [1, 0, 0]}
checks:                      # from the second maximum on, when the more strongly damped roots have gone
  - {name: frequency, measure: frequency, of: field_energy, from: 3, expected: 1.41566, tolerance: 0.01, source: linear theory (Landau 1946)}
  - {name: damping rate, measure: peak_growth_rate, of: field_energy, from: 3, expected: -0.15336, tolerance: 0.03, source: linear theory (Landau 1946)}
