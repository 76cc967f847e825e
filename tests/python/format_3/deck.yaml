# step_60.h5, its parts, rows and history.csv were written from this deck, on two ranks and with checkpoint_files: 2.
# Every later release must go on from that checkpoint, so its files and the deck may not change.
units: normalized
grid: {cells: [7, 6, 5], size: [7, 6, 5]}
walls: {x: {potential: 0, particles: open}}
time: {dt: 0.8, steps: 65, average_from: 57}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 2}
  ions: {charge: 1, mass: 9, density: 1, temperature: 1, particles_per_cell: 1}
conductors:
  grain: {sphere: {center: [3.4, 3.1, 2.3], radius: 1.5}, potential: floating}
solver: {tolerance: 1.0e-11, gauss_every: 4}
output: {fields_every: 65, checkpoint_every: 60, moments: true}
