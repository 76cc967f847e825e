# A cube of side a = 16 cells has C = 0.660678 × 4π ε0 a in free space.
# Inside a grounded sphere of radius b = 24, 1/C is less by 1/(4π ε0 b): 132.837 becomes 237.401.
name: cube
units: normalized
grid: {cells: [52, 52, 52], size: [52, 52, 52], origin: [-26, -26, -26]}
walls: {x: {potential: 0}, y: {potential: 0}, z: {potential: 0}}
time: {dt: 1, steps: 1}
conductors:
  cube: {box: {low: [-8, -8, -8], high: [8, 8, 8]}, potential: 1}
  shield: {sphere: {center: [0, 0, 0], radius: 24}, potential: 0}
checks:
  - {name: capacitance, measure: mean, of: cube.charge, expected: 237.401, tolerance: 0.01, source: Hwang and Mascagni 2004}
