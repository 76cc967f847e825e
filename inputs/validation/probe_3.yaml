# A sphere of two Debye lengths' radius draws electrons at eV/kT = 3, on a grid of 3 cells a radius. Laframboise
# gives 3.632 thermal currents, each 4π r² e n √(kT/2πm) = 20.053. A steady current does not depend on the mass
# of the repelled species, so the ions are as light as electrons, which lets the sheath settle soonest.
name: probe_3
units: normalized
grid: {cells: [24, 24, 24], size: [16, 16, 16], origin: [-8, -8, -8]}
walls:
  x: {potential: 0, particles: open}
  y: {potential: 0, particles: open}
  z: {potential: 0, particles: open}
time: {dt: 0.2, steps: 600, average_from: 220}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 16}
  ions: {charge: 1, mass: 1, density: 1, temperature: 1, particles_per_cell: 16}
conductors:
  probe: {sphere: {center: [0, 0, 0], radius: 2}, potential: 3}
output: {history_every: 20}
checks:
  - {name: current, measure: mean, of: probe.current.electrons, expected: -72.833, tolerance: 0.02, source: Laframboise 1966}
