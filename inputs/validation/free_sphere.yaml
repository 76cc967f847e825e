# A sphere alone in a vacuum has the capacitance 4π ε0 r. The far walls are 2.5 radii from its centre.
name: free_sphere
units: normalized
grid: {cells: [20, 20, 20], size: [20, 20, 20], origin: [-10, -10, -10]}
walls: {x: {potential: far}, y: {potential: far}, z: {potential: far}}
time: {steps: 1}
conductors:
  ball: {sphere: {center: [0, 0, 0], radius: 4}, potential: 1}
checks:
  - {name: capacitance, measure: mean, of: ball.charge, expected: 50.265, tolerance: 0.02, source: 4π ε0 r}
