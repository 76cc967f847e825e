# A satellite in geostationary orbit during a substorm, with the sun along x. Photoelectrons hold its lit side up,
# while the Kapton panel in its shadow charges to kilovolts. That panel's field then turns
# photoelectrons back, and pulls the body down too. In nature this takes minutes, so charging is sped up.
#
#   mpirun -n 2 build/bin/tuisku inputs/sunlit_satellite.yaml && tuisku-plot sunlit_satellite.out
name: sunlit_satellite
grid: {cells: [28, 32, 24], size: [7, 8, 6], origin: [-3, -3, -3]}
walls:
  x: {potential: far, particles: open}
  y: {potential: far, particles: open}
  z: {potential: far, particles: open}
time: {dt: auto, steps: 20000, charging_speedup: auto, settle_to: 0.02}
species:
  electrons: {charge: -1, mass: 1, density: 1.2e+6, temperature: 16000, particles_per_cell: 12}
  protons: {charge: 1, mass: 1836.15, density: 1.2e+6, temperature: 16000, particles_per_cell: 2, speedup: auto}
  emitted: {charge: -1, mass: 1, density: 1.0e+7, particles_per_cell: 8, ambient: false, speedup: 4}
sunlight: {direction: [1, 0, 0]}
conductors:
  body: {box: {low: [-1, -1, -1], high: [0.6, 1, 1]}, potential: floating, material: aluminium}
  shaded_panel:
    box: {low: [1.3, -0.9, -0.9], high: [1.8, 0.9, 0.9]}
    potential: {relative_to: body}
    material: kapton
    coating: {thickness: 1.27e-4, permittivity: 3.5, conductivity: 1.0e-14}
  lit_panel:
    box: {low: [-0.5, 1.5, -0.7], high: [0, 3, 0.7]}
    potential: {relative_to: body}
    material: ito
output: {history_every: 10, fields_every: 20000, impacts: [body, shaded_panel]}
