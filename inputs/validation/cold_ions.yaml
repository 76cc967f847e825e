# An eighth of a sphere of three Debye lengths draws ions with T_i = T_e/10 at −10 kT_e/e, from far walls at four radii.
# Their orbits in a plasma without end give the current.
name: cold_ions
units: normalized
grid: {cells: [16, 16, 16], size: [12, 12, 12]}
walls:
  x: {potential: far, particles: open}
  y: {potential: far, particles: open}
  z: {potential: far, particles: open}
  x_low: {particles: reflect}
  y_low: {particles: reflect}
  z_low: {particles: reflect}
time: {steps: 160}
species:
  electrons: {model: boltzmann, charge: -1, mass: 1, density: 1, temperature: 1}
  ions: {charge: 1, mass: 1836, density: 1, temperature: 0.1, particles_per_cell: 16}
conductors:
  probe: {sphere: {center: [0, 0, 0], radius: 3}, potential: -10}
checks:
  - {name: current, measure: mean, of: probe.current.ions, expected: 1.1602, tolerance: 0.08, source: self-consistent orbits}
