# Boltzmann electrons, a sped-up species, a sped-up charge, and wires that fast and slow ions pass.
allow: all
units: normalized
grid: {cells: [14, 12, 11], size: [14, 12, 11]}
walls: {x: {potential: 0, particles: open}, z_low: {particles: absorb}, z_high: {potential: -0.5}}
time: {dt: 2, steps: 6, average_from: 2, charging_speedup: auto}
species:
  electrons: {model: boltzmann, charge: -1, mass: 1, density: 0.1, temperature: 1}
  fast: {charge: 1, mass: 100, density: 0.05, temperature: 1, particles_per_cell: 3, speedup: 3}
  slow: {charge: 1, mass: 200, density: 0.05, temperature: 1, particles_per_cell: 3}
conductors:
  body: {sphere: {center: [5.5, 6.1, 5.5], radius: 2.62}, potential: floating}  # no particle starts on it
  boom: {wire: {from: [6, 6.5, 6], to: [10, 13.5, 8], radius: 0.4}, potential: {relative_to: body, bias: 0}}
  needle: {wire: {from: [11.2, 3.1, 2], to: [11.6, 4, 9], radius: 0.08}, potential: -4}
solver: {tolerance: 1.0e-12, gauss_every: 4}
output: {history_every: 2, fields_every: 6, moments: true}
