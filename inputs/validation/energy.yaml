# A closed box at a step and cell size far beyond an explicit scheme's: ω_p dt = 10, and 30 Debye lengths a cell.
name: energy
units: normalized
grid: {cells: [16, 16, 16], size: [480, 480, 480]}
time: {dt: 10, steps: 300}
background: neutralizing
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 32}
solver: {tolerance: 1.0e-12}
checks:
  - {name: energy, measure: drift, of: total_energy, tolerance: 1.0e-9, source: conserved in a closed box}
