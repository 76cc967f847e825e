# A sphere repels electrons at −1, −3 and then −5 kT/e, on cells of 1 Debye length, which they cross in about a step.
# Whatever the sheath, it draws exp(eV/kT) of the thermal current, A e n √(kT/2πm) = 31.333. The ions are light, so that
# the sheath settles soon.
name: repelled_sphere_1
units: normalized
grid: {cells: [12, 12, 12], size: [12, 12, 12]}
walls: {x: &open {potential: 0, particles: open}, y: *open, z: *open}
time: {dt: 1, steps: 680, average_from: 280}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 48}
  ions: {charge: 1, mass: 16, density: 1, temperature: 1, particles_per_cell: 48, same_places_as: electrons}
conductors:
  sphere:
    sphere: {center: [6.1, 6.2, 5.9], radius: 2.5}
    potential: [[120, -1], [130, -3], [250, -3], [260, -5]]
output: {history_every: 10}
checks:
  - {name: at -1 kT/e, measure: mean, of: sphere.current.electrons, from: 60, to: 120, expected: -11.527, tolerance: 0.05, source: Boltzmann factor}
  - {name: at -3 kT/e, measure: mean, of: sphere.current.electrons, from: 150, to: 250, expected: -1.56, tolerance: 0.05, source: Boltzmann factor}
  - {name: at -5 kT/e, measure: mean, of: sphere.current.electrons, from: 280, to: 680, expected: -0.21112, tolerance: 0.05, source: Boltzmann factor}
