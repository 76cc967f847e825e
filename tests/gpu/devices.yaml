# Magnets, dielectrics that emit and leak, a cathode over its limit, a volume source, a profile and initial potentials.
allow: all
units: normalized
grid: {cells: [14, 12, 11], size: [14, 12, 11]}
walls:
  x: {potential: 0, particles: open}
  z_low: {potential: -1}
  z_high: {potential: 0}
time: {dt: 0.5, steps: 6, average_from: 2}
electric_field: [0.02, 0, 0.01]
magnetic_field:
  - [0, 0.1, 0]
  - {dipole: {center: [4.5, 6.1, 5.5], moment: [0, 10, 30]}}
  - {coil: {center: [7, 6, 14], axis: [0, 0.2, 1], radius: 5, current: 4}}
species:
  electrons: {charge: -1, mass: 1, density: 0.1, temperature: 1, particles_per_cell: 3, profile: "1 + x/14 * sin(z/3)/2"}
  ions: {charge: 1, mass: 100, density: 0.1, temperature: 1, particles_per_cell: 2, profile: "1 + x/14 * sin(z/3)/2"}
  emitted: {charge: -1, mass: 1, density: 0.1, particles_per_cell: 4, ambient: false}
materials:
  glass: {secondary: [{from: electrons, species: emitted, yield: 0.6, temperature: 0.1}]}
conductors:
  cathode: {sphere: {center: [4.5, 6.1, 5.5], radius: 2.4}, potential: {source: -3, resistance: 0.5, initial: -1}}
  cap: {box: {low: [9.6, 2.5, 4.2], high: [12.1, 5.3, 6]}, potential: {floating: true, initial: 1}}
dielectrics:
  post: {cylinder: {from: [10.8, 3.9, -1], to: [10.8, 3.9, 4.5], radius: 1.6}, permittivity: 5, conductivity: 0.1}
  bead: {sphere: {center: [10.2, 11, 7.3], radius: 1.9}, permittivity: 3, material: glass}
sources:
  - {species: emitted, from: cathode, current: 12, temperature: 0.01}
  - {species: emitted, from: z_low, current: {sine: {amplitude: 2, frequency: 0.02}}, energy: 0.5}
  - {species: [electrons, ions], within: {sphere: {center: [6, 3, 7], radius: 3}}, rate: 0.02}
solver: {tolerance: 1.0e-12, gauss_every: 4}
output: {history_every: 2, fields_every: 6}
