# A thin disc of radius a = 12 cells has C = 8 ε0 a in free space.
# Inside a grounded sphere of radius b = 24, 1/C is less by 1/(4π ε0 b): 96 becomes 140.826.
name: disc
units: normalized
grid: {cells: [52, 52, 52], size: [52, 52, 52], origin: [-26, -26, -26]}
walls: {x: {potential: 0}, y: {potential: 0}, z: {potential: 0}}
time: {dt: 1, steps: 1}
conductors:
  disc: {disc: {center: [0, 0, 0], normal: [0, 0, 1], radius: 12}, potential: 1}
  shield: {sphere: {center: [0, 0, 0], radius: 24}, potential: 0}
checks:
  - {name: capacitance, measure: mean, of: disc.charge, expected: 140.826, tolerance: 0.02, source: 8 ε0 a}
