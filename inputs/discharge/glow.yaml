# A DC glow in argon at 27 Pa and 300 K, between electrodes of 1 m² that lie 1.5 cm apart. The ballast resistor limits the
# current, and the cathode gives off an electron for every tenth ion. docs/devices.md walks through it.
name: glow
grid: {cells: [104, 1, 1], size: [0.0156, 1, 1]}
walls: {x_low: {potential: 0, material: steel}, x_high: {particles: reflect}}
time: {duration: 5.0e-5}
species:  # near the steady state, which a thinner start reaches too
  electrons: &start {charge: -1, mass: 1, density: 2.0e+15, temperature: 1, particles_per_cell: 800,
                     profile: "x < 0.0094 ? 0.12 : max(0, sin(_pi * (x - 0.009) / 0.006))"}
  ions: {<<: *start, charge: 1, mass: 72821, temperature: 0.025852, same_places_as: electrons}
gases:
  Ar: {mass: 72821, density: 6.519e+21, temperature: 0.025852}
collisions:
  - {species: electrons, gas: Ar, ions: ions}
  - {species: ions, gas: Ar}
materials:
  steel: {secondary: [{from: ions, species: electrons, yield: 0.1, by_angle: [[0, 1]], temperature: 2}]}
conductors:
  anode: {box: {low: [0.015, -1, -1], high: [1, 2, 2]}, potential: {source: 500, resistance: 2500, initial: 190}}
output: {history_every: 500, phases: 1}
