# A spherical capacitor in vacuum: C = 4π ε0 ab/(b − a), with a = 8 and b = 16 cells.
name: concentric_spheres
units: normalized
grid: {cells: [40, 40, 40], size: [40, 40, 40], origin: [-20, -20, -20]}
walls: {x: {potential: 0}, y: {potential: 0}, z: {potential: 0}}
time: {dt: 1, steps: 1}
conductors:
  inner: {sphere: {center: [0, 0, 0], radius: 8}, potential: 1}
  outer: {sphere: {center: [0, 0, 0], radius: 16}, potential: 0}
checks:
  - {name: capacitance, measure: mean, of: inner.charge, expected: 201.0619, tolerance: 0.015, source: 4π ε0 ab/(b − a)}
