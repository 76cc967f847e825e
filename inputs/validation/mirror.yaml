# Isotropic particles start midway between two coils, which lie in the walls that absorb. On the axis the field is
# R = 3.02215 times as strong there, so a share 1 − √(1 − 1/R) leaves.
name: mirror
units: normalized
grid: {cells: [6, 6, 48], size: [3, 3, 24], origin: [-1.5, -1.5, -12]}
walls: {x: {particles: reflect}, y: {particles: reflect}, z: {potential: 0}}
time: {dt: 0.038, steps: 2600}
magnetic_field:
  - {coil: {center: [0, 0, -12], axis: [0, 0, 1], radius: 8, current: 380}}
  - {coil: {center: [0, 0, 12], axis: [0, 0, 1], radius: 8, current: 380}}
species:
  electrons: {charge: -1, mass: 1, density: 1.0e-8, temperature: 1, particles_per_cell: 4000, loading: quiet,
              profile: "x^2 + y^2 + z^2 < 0.6^2"}
output: {history_every: 100}
checks:
  - {name: share lost, measure: drift, of: electrons.count, expected: 0.182009, tolerance: 0.05, source: the loss cone}
