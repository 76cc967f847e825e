# A beam charges a slab on a grounded wall, and stops at the time 100. The other wall has no field, so the surface is at
# Q d/(ε A), and the charge then leaks with the time ε/σ = 200. Until 100, Q = −I τ (1 − exp(−t/τ)).
name: charged_slab
units: normalized
grid: {cells: [16, 1, 1], size: [16, 1, 1]}
walls: {x_low: {potential: 0}, x_high: {particles: absorb}}
time: {dt: 0.5, steps: 800}
species:
  electrons: {charge: -1, mass: 1, density: 1.0e-4, particles_per_cell: 100, ambient: false}
dielectrics:
  slab: {box: {low: [-1, -1, -1], high: [6.4, 2, 2]}, permittivity: 4, conductivity: 0.02}
sources:
  - {species: electrons, from: x_high, current: [[0, 1.0e-4], [100, 1.0e-4], [100.01, 0]], energy: 0.5}
checks:
  - {name: potential, measure: mean, of: slab.surface_potential, from: 200, to: 400, expected: -0.00482728, tolerance: 0.02, source: Q d/(ε A)}
  - {name: leak, measure: growth_rate, of: slab.surface_potential, from: 200, expected: -0.005, tolerance: 0.02, source: σ/ε}
