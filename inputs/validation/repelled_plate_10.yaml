# A plate repels electrons at −1, −3 and then −5 kT/e, on cells of 10 Debye lengths, which they cross in about a step.
# Whatever the sheath, it draws exp(eV/kT) of the thermal current, A e n √(kT/2πm) = 1436.2. The ions are light, so that
# the sheath settles soon.
name: repelled_plate_10
units: normalized
grid: {cells: [10, 6, 6], size: [100, 60, 60]}
walls: {x_low: {potential: 0, particles: open}, x_high: {particles: reflect}}
time: {dt: 8, steps: 920, average_from: 320}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 80}
  ions: {charge: 1, mass: 100, density: 1, temperature: 1, particles_per_cell: 80, same_places_as: electrons}
conductors:
  plate:
    box: {low: [84, -10, -10], high: [110, 70, 70]}
    potential: [[1120, -1], [1200, -3], [2320, -3], [2400, -5]]
output: {history_every: 10}
checks:
  - {name: at -1 kT/e, measure: mean, of: plate.current.electrons, from: 640, to: 1120, expected: -528.35, tolerance: 0.15, source: Boltzmann factor}
  - {name: at -3 kT/e, measure: mean, of: plate.current.electrons, from: 1360, to: 2320, expected: -71.504, tolerance: 0.15, source: Boltzmann factor}
  - {name: at -5 kT/e, measure: mean, of: plate.current.electrons, from: 2560, to: 7360, expected: -9.677, tolerance: 0.15, source: Boltzmann factor}
