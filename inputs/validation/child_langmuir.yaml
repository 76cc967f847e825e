# A planar diode. The cathode offers about twice the current that the gap can carry, as a cold, slow beam, and the
# space charge turns the rest back. With V = d = 1 and unit area, J = (4/9) √2. The potential's shape, x^(4/3), is
# tested through the field energy, which is 8/15 for that shape and 1/2 for an empty gap.
name: child_langmuir
units: normalized
grid: {cells: [1024, 1, 1], size: [1, 1, 1]}
walls:
  x_low: {potential: 0, particles: open}
  x_high: {potential: 1, particles: absorb}
time: {dt: 0.004, steps: 2500}
species:
  electrons: {charge: -1, mass: 1, density: 100, temperature: 0, drift: [0.0125, 0, 0], particles_per_cell: 400, fill: false}
output: {history_every: 10}
checks:
  - {name: current, measure: mean, of: x_high.current.electrons, expected: -0.628539, tolerance: 0.02, source: Child 1911; Langmuir 1913}
  - {name: field energy, measure: mean, of: field_energy, expected: 0.533333, tolerance: 0.01, source: potential ∝ x^(4/3)}
