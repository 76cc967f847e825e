# An isolated sphere of 0.8 Debye lengths' radius charges until its currents cancel, on a grid of 6 cells a radius.
# With equal temperatures and a mass ratio of 25, the orbital-motion limit 5 exp(eV/kT) = 1 − eV/kT gives −0.944 kT/e.
name: floating_sphere
units: normalized
grid: {cells: [48, 48, 48], size: [6.4, 6.4, 6.4], origin: [-3.2, -3.2, -3.2]}
walls:
  x: {potential: 0, particles: open}
  y: {potential: 0, particles: open}
  z: {potential: 0, particles: open}
time: {dt: 0.15, steps: 1200}   # the sphere charges in a time of about 40
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 2}
  ions: {charge: 1, mass: 25, density: 1, temperature: 1, particles_per_cell: 2}
conductors:
  grain: {sphere: {center: [0, 0, 0], radius: 0.8}, potential: floating}
output: {history_every: 10}
checks:
  - {name: potential, measure: mean, of: grain.potential, expected: -0.944, tolerance: 0.04, source: orbital-motion limit (Mott-Smith and Langmuir 1926)}
