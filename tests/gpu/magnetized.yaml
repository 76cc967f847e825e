# A magnetic field, long cells, a fixed background, and a step so large that the solver needs its fallback.
units: normalized
grid: {cells: [9, 8, 7], size: [900, 1000, 700]}
walls: {z: {potential: 0, particles: open}}
time: {dt: 40, steps: 10, average_from: 4}
magnetic_field: [0.1, 0.2, 0.4]
background: neutralizing
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 6}
conductors:
  probe: {cylinder: {from: [430, 510, 220], to: [470, 490, 480], radius: 190}, potential: -1}
solver: {tolerance: 1.0e-11, gauss_every: 4, symv_precision: double, reproducible: true}
output: {history_every: 5}
