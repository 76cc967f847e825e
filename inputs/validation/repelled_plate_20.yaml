# A plate repels electrons at −1, −3 and then −5 kT/e, on cells of 20 Debye lengths, which they cross in two steps.
# Whatever the sheath, it draws exp(eV/kT) of the thermal current, A e n √(kT/2πm) = 5744.8. The ions are light, so that
# the sheath settles soon.
name: repelled_plate_20
units: normalized
grid: {cells: [10, 6, 6], size: [200, 120, 120]}
walls: {x_low: {potential: 0, particles: open}, x_high: {particles: reflect}}
time: {dt: 10, steps: 1472, average_from: 512}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 192}
  ions: {charge: 1, mass: 16, density: 1, temperature: 1, particles_per_cell: 192, same_places_as: electrons}
conductors:
  plate:
    box: {low: [168, -20, -20], high: [220, 140, 140]}
    potential: [[2240, -1], [2400, -3], [4640, -3], [4800, -5]]
output: {history_every: 10}
checks:
  - {name: at -1 kT/e, measure: mean, of: plate.current.electrons, from: 1280, to: 2240, expected: -2113.4, tolerance: 0.15, source: Boltzmann factor}
  - {name: at -3 kT/e, measure: mean, of: plate.current.electrons, from: 2720, to: 4640, expected: -286.02, tolerance: 0.15, source: Boltzmann factor}
  - {name: at -5 kT/e, measure: mean, of: plate.current.electrons, from: 5120, to: 14720, expected: -38.708, tolerance: 0.15, source: Boltzmann factor}
