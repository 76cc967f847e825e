# A plane cathode offers three times the current that the gap can carry, cold, and the space charge turns the
# rest back. With V = d = 1 and unit area, J = (4/9) √2.
name: cathode
units: normalized
grid: {cells: [64, 1, 1], size: [1, 1, 1]}
walls: {x_low: {potential: 0}, x_high: {potential: 1}}
time: {duration: 12}
species:
  electrons: {charge: -1, mass: 1, density: 1, particles_per_cell: 40, ambient: false}
sources: [{species: electrons, from: x_low, current: 2}]
output: {history_every: 10}
checks:
  - {name: current, measure: mean, of: x_high.current.electrons, expected: -0.628539, tolerance: 0.04, source: Child 1911; Langmuir 1913}
