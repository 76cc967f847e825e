# A plate repels electrons at −1, −3 and then −5 kT/e, on cells of 1 Debye length, which they cross in about a step.
# Whatever the sheath, it draws exp(eV/kT) of the thermal current, A e n √(kT/2πm) = 14.362. The ions are light, so that
# the sheath settles soon.
name: repelled_plate_1
units: normalized
grid: {cells: [10, 6, 6], size: [10, 6, 6]}
walls: {x_low: {potential: 0, particles: open}, x_high: {particles: reflect}}
time: {dt: 1, steps: 920, average_from: 320}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 128}
  ions: {charge: 1, mass: 16, density: 1, temperature: 1, particles_per_cell: 128, same_places_as: electrons}
conductors:
  plate:
    box: {low: [8.4, -1, -1], high: [11, 7, 7]}
    potential: [[140, -1], [150, -3], [290, -3], [300, -5]]
output: {history_every: 10}
checks:
  - {name: at -1 kT/e, measure: mean, of: plate.current.electrons, from: 80, to: 140, expected: -5.2835, tolerance: 0.05, source: Boltzmann factor}
  - {name: at -3 kT/e, measure: mean, of: plate.current.electrons, from: 170, to: 290, expected: -0.71504, tolerance: 0.05, source: Boltzmann factor}
  - {name: at -5 kT/e, measure: mean, of: plate.current.electrons, from: 320, to: 920, expected: -0.09677, tolerance: 0.05, source: Boltzmann factor}
