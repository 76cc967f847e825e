# Far walls with a plane of symmetry. They let in a Maxwellian at rest and a drifting kappa distribution, and turn
# photoelectrons back. The conductors lie in a uniform electric field.
allow: all
units: normalized
grid: {cells: [11, 10, 7], size: [11, 12, 7]}
walls:
  x: {potential: far, particles: open}
  y: {potential: far, particles: open}
  z_low: {particles: reflect}
  z_high: {potential: far, particles: open}
time: {dt: 1, steps: 6, average_from: 2}
electric_field: [0, 0.1, 0]
species:
  electrons: {charge: -1, mass: 1, density: 0.01, temperature: 1, particles_per_cell: 2}
  ions: {charge: 1, mass: 4, density: 0.01, temperature: 1, kappa: 3, drift: [0.4, 0, 0], particles_per_cell: 2}
  photo: {charge: -1, mass: 1, density: 0.01, particles_per_cell: 4, ambient: false}
sunlight: {direction: [1, 0.2, 0]}
materials: {m: {photo: {species: photo, current: 0.02, temperature: 3}}}
conductors:
  body: {sphere: {center: [4.1, 4.2, 0], radius: 2.2}, potential: 8, material: m}
  probe: {sphere: {center: [7.2, 8.3, 2.4], radius: 1.5}, potential: {relative_to: body, bias: -1}}
solver: {tolerance: 1.0e-12, gauss_every: 4}
output: {history_every: 2, fields_every: 6, moments: true}
