# A sphere of a hundredth of a Debye length draws ions at χ = −eV/kT = 100, from far walls at three radii. It gets
# 1 + χ thermal currents. Three planes of symmetry leave an eighth of it, whose thermal current is ½π r² e n √(kT/2πm).
name: orbital_limit
units: normalized
grid: {cells: [12, 12, 12], size: [0.03, 0.03, 0.03]}
walls:
  x: {potential: far, particles: open}
  y: {potential: far, particles: open}
  z: {potential: far, particles: open}
  x_low: {particles: reflect}
  y_low: {particles: reflect}
  z_low: {particles: reflect}
time: {steps: 80}
species:
  ions: {charge: 1, mass: 1, density: 1, temperature: 1, particles_per_cell: 4}
conductors:
  grain: {sphere: {center: [0, 0, 0], radius: 0.01}, potential: -100}
checks:
  - {name: current, measure: mean, of: grain.current.ions, expected: 6.3292e-3, tolerance: 0.03, source: orbital-motion limit (Mott-Smith and Langmuir 1926)}
