# A sphere repels electrons at −1, −3 and then −5 kT/e, on cells of 10 Debye lengths, which they cross in about a step.
# Whatever the sheath, it draws exp(eV/kT) of the thermal current, A e n √(kT/2πm) = 3133.3. The ions are light, so that
# the sheath settles soon.
name: repelled_sphere_10
units: normalized
grid: {cells: [12, 12, 12], size: [120, 120, 120]}
walls: {x: &open {potential: 0, particles: open}, y: *open, z: *open}
time: {dt: 8, steps: 680, average_from: 280}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 64}
  ions: {charge: 1, mass: 16, density: 1, temperature: 1, particles_per_cell: 64, same_places_as: electrons}
conductors:
  sphere:
    sphere: {center: [61, 62, 59], radius: 25}
    potential: [[960, -1], [1040, -3], [2000, -3], [2080, -5]]
output: {history_every: 10}
checks:
  - {name: at -1 kT/e, measure: mean, of: sphere.current.electrons, from: 480, to: 960, expected: -1152.7, tolerance: 0.15, source: Boltzmann factor}
  - {name: at -3 kT/e, measure: mean, of: sphere.current.electrons, from: 1200, to: 2000, expected: -156, tolerance: 0.15, source: Boltzmann factor}
  - {name: at -5 kT/e, measure: mean, of: sphere.current.electrons, from: 2240, to: 5440, expected: -21.112, tolerance: 0.15, source: Boltzmann factor}
