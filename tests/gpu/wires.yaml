# Two wires that are near each other, of which one is lit and emits, in a gas and beside a coated body. All have their forces recorded.
allow: all
units: normalized
reference: {density: 1.0e+14, temperature: 2}
grid: {cells: [10, 9, 8], size: [10, 10.8, 8]}
walls: {x: {potential: 0, particles: open}, z_low: {particles: reflect}, z_high: {potential: 0, particles: open}}
time: {dt: 1, steps: 6, average_from: 2}
species:
  fluid: {model: boltzmann, charge: -1, mass: 1, density: 0.05, temperature: 1}
  electrons: {charge: -1, mass: 1, density: 0.2, temperature: 1, particles_per_cell: 2}
  ions: {charge: 1, mass: 72821, density: 0.25, temperature: 1, speedup: 100, particles_per_cell: 2}
  photo: {charge: -1, mass: 1, density: 0.05, particles_per_cell: 4, ambient: false}
gases: {Ar: {mass: 72821, density: 1.0e+7, temperature: 1}}
collisions: [{species: ions, gas: Ar}]
sunlight: {direction: [1, 0.2, -0.3]}
materials: {m: {photo: {species: photo, current: 0.1}, secondary: [{from: ions, species: photo, yield: 0.5}]}}
conductors:
  body: {sphere: {center: [7, 3, 0], radius: 2}, potential: -1, coating: {thickness: 0.1, permittivity: 2}}
  lit: {wire: {from: [2.2, 10, 2.6], to: [4.1, 7, 9], radius: 0.3}, potential: -1, material: m}
  needle: {wire: {from: [1.4, 9, 1], to: [3.3, 13, 2], radius: 0.08}, potential: 3}
solver: {tolerance: 1.0e-12, gauss_every: 4}
output: {history_every: 2, fields_every: 6, forces: [body, lit, needle]}
