# A small satellite in low orbit, seen from its own frame: oxygen ions stream past along x at 7.6 km/s, and leave a
# wake. The body and its two panels float. A boom upstream is connected to the body, and is biased 1 V above it.
# The run ends once the currents and potentials have settled to 2 %.
#
#   mpirun -n 2 build/bin/tuisku inputs/spacecraft.yaml
#
# Two small floating spheres show the wake in spacecraft.out/history.csv: the one behind a panel gets almost no ions,
# and charges more negatively than the one in the free stream.
name: spacecraft
grid: {cells: [48, 56, 32], size: [2.4, 2.8, 1.6], origin: [-1.25, -1.4, -0.8]}
walls:
  x: {potential: far, particles: open}
  y: {potential: far, particles: open}
  z: {potential: far, particles: open}
time: {dt: 4.0e-6, steps: 2000, charging_speedup: auto, settle_to: 0.02}
species:
  # Every body repels the electrons, so they need no particles, and the step can suit the ions.
  electrons: {model: boltzmann, charge: -1, mass: 1, density: 1.0e+11, temperature: 0.2, drift: [7600, 0, 0]}
  oxygen: {charge: 1, mass: 29164, density: 1.0e+11, temperature: 0.1, drift: [7600, 0, 0], particles_per_cell: 24}
conductors:
  body:
    stl: {file: spacecraft.stl, scale: 0.001}   # the file is in millimetres; made by scripts/make_spacecraft.py
    potential: floating
  boom:
    cylinder: {from: [-0.9, 0, 0], to: [-0.4, 0, 0], radius: 0.05}
    potential: {relative_to: body, bias: 1}
  antenna:                                      # a fiftieth of a cell in radius
    wire: {from: [-0.2, -0.25, 0], to: [-0.9, -0.9, 0], radius: 0.001}
    potential: {relative_to: body, bias: 0}
  in_stream: {sphere: {center: [-0.7, 0.7, 0], radius: 0.1}, potential: floating}
  in_wake: {sphere: {center: [0.35, 0.7, 0], radius: 0.1}, potential: floating}
output: {history_every: 5, fields_every: 1000, particles_every: 1000, particle_stride: 10}
