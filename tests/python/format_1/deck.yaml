# Release 0.1 wrote step_5.h5 from this deck, on two ranks. Every later release must go on from that checkpoint, so it
# and the deck may not change. history.csv has that release's rows up to step 5, and the right rows after it.
units: normalized
grid: {cells: [7, 6, 5], size: [7, 6, 5]}
walls: {x: {potential: 0, particles: open}}
time: {dt: 0.8, steps: 10, average_from: 2}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 2}
  ions: {charge: 1, mass: 9, density: 1, temperature: 1, particles_per_cell: 1}
conductors:
  grain: {sphere: {center: [3.4, 3.1, 2.3], radius: 1.5}, potential: floating}
solver: {tolerance: 1.0e-11, gauss_every: 4}
output: {history_every: 2, fields_every: 10, checkpoint_every: 5}
