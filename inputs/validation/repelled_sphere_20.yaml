# A sphere repels electrons at −1, −3 and then −5 kT/e, on cells of 20 Debye lengths, which they cross in two steps.
# Whatever the sheath, it draws exp(eV/kT) of the thermal current, A e n √(kT/2πm) = 12533. The ions are light, so that
# the sheath settles soon.
name: repelled_sphere_20
units: normalized
grid: {cells: [12, 12, 12], size: [240, 240, 240]}
walls: {x: &open {potential: 0, particles: open}, y: *open, z: *open}
time: {dt: 10, steps: 1088, average_from: 448}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 64}
  ions: {charge: 1, mass: 16, density: 1, temperature: 1, particles_per_cell: 64, same_places_as: electrons}
conductors:
  sphere:
    sphere: {center: [122, 124, 118], radius: 50}
    potential: [[1920, -1], [2080, -3], [4000, -3], [4160, -5]]
output: {history_every: 10}
checks:
  - {name: at -1 kT/e, measure: mean, of: sphere.current.electrons, from: 960, to: 1920, expected: -4610.7, tolerance: 0.15, source: Boltzmann factor}
  - {name: at -3 kT/e, measure: mean, of: sphere.current.electrons, from: 2400, to: 4000, expected: -623.99, tolerance: 0.15, source: Boltzmann factor}
  - {name: at -5 kT/e, measure: mean, of: sphere.current.electrons, from: 4480, to: 10880, expected: -84.448, tolerance: 0.15, source: Boltzmann factor}
