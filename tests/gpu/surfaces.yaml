# Light and shadow, secondaries of every kind, a thick and a thin coating, a circuit and a driven wall.
allow: all
units: normalized
reference: {density: 1.0e+7, temperature: 200}
grid: {cells: [14, 12, 11], size: [14, 12, 11]}
walls:
  x: {potential: 0, particles: open}
  z_low: {potential: {sine: {amplitude: 0.5, frequency: 0.02}}, material: paint}
  z_high: {particles: absorb}
time: {dt: 0.8, steps: 6, average_from: 2}
species:
  electrons: {charge: -1, mass: 1, density: 0.1, temperature: 1, particles_per_cell: 3}
  ions: {charge: 1, mass: 100, density: 0.1, temperature: 1, drift: [0, 0.2, 0], particles_per_cell: 2}
  emitted: {charge: -1, mass: 1, density: 0.1, particles_per_cell: 4, ambient: false}
materials:
  paint:
    photo: {species: emitted, current: 0.03, temperature: 0.2}
    secondary:
      - {from: electrons, species: emitted, yield: [[0, 0.1], [1, 0.5], [3, 1]], by_angle: [[0, 1], [90, 2]], temperature: 0.1}
      - {from: emitted, species: emitted, yield: 0.3, temperature: 0.05}
sunlight: {direction: [1, 0.4, -0.6]}
conductors:
  body: {sphere: {center: [4.5, 6.1, 5.5], radius: 2.4}, potential: floating, material: gold}
  panel:
    box: {low: [8.3, 9, 3], high: [8.6, 14, 8]}
    potential: {relative_to: body}
    material: paint
    coating: {thickness: 0.3, permittivity: 3, conductivity: 0.01}
  target:
    box: {low: [10, 0.03, 3], high: [12.2, 3, 6]}
    potential: {source: {sine: {amplitude: 2, frequency: 0.03}}, capacitance: 20, resistance: 0.05}
    coating: {thickness: 0.1, permittivity: 2}
solver: {tolerance: 1.0e-12, gauss_every: 4}
output: {history_every: 2, fields_every: 6, impacts: [body, z_low], forces: [body]}
