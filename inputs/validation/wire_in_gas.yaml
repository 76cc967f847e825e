# A wire of a tenth of a cell's radius draws helium ions at 20 kT/e, in a grounded box. Collisions trap ions around it,
# which raises its current from the 5.2 thermal currents of the orbital-motion limit to 28.8. That value is from a Monte
# Carlo calculation of true orbits.
name: wire_in_gas
grid: {cells: [16, 16, 1], size: [0.016, 0.016, 1], origin: [-0.008, -0.008, 0]}
walls:
  x: {potential: 0, particles: open}
  y: {potential: 0, particles: open}
time: {dt: 3.0e-7, steps: 1200, average_from: 700}
species:
  ions: {charge: 1, mass: 7322, density: 1.0e+6, temperature: 0.025852, particles_per_cell: 8}
gases:
  He: {mass: 7322, density: 1.0e+20, temperature: 0.025852}
collisions: [{species: ions, gas: He, processes: [isotropic]}]
conductors:
  probe: {wire: {from: [0, 0, -1], to: [0, 0, 2], radius: 1.0e-4}, potential: -0.51704}
output: {history_every: 10}
checks:
  - {name: ion current, measure: mean, of: probe.current.ions, expected: 9.12e-13, tolerance: 0.1, source: true orbits}
