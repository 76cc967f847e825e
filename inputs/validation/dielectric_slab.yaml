# A slab between plates, with its faces off the grid's planes. Of the gap of 16, it fills 6.3, so the capacitance of
# unit area is 1/(9.7 + 6.3/4), and the field's energy half of that.
name: dielectric_slab
units: normalized
grid: {cells: [16, 1, 1], size: [16, 1, 1]}
walls: {x_low: {potential: 0}, x_high: {potential: 1}}
time: {dt: 1, steps: 2}
dielectrics:
  slab: {box: {low: [3.3, -1, -1], high: [9.6, 2, 2]}, permittivity: 4}
checks:
  - {name: energy, measure: mean, of: field_energy, expected: 0.0443459, tolerance: 0.01, source: capacitors in series}
