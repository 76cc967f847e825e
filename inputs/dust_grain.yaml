# A dust grain of 2.5 µm radius floats in the argon of a discharge, where the ions stream past it at the speed of sound.
#
#   mpirun -n 2 build/bin/tuisku inputs/dust_grain.yaml
#
# The Debye length is 160 radii, so the box holds only the grain's nearest surroundings, and far walls stand for the
# rest. Two planes of symmetry leave a quarter of the grain, with a quarter of its charge and of its drag.
name: dust_grain
grid: {cells: [32, 16, 16], size: [2.5e-5, 1.25e-5, 1.25e-5], origin: [-1.25e-5, 0, 0]}
walls:
  x: {potential: far, particles: open}
  y: {potential: far, particles: open}
  z: {potential: far, particles: open}
  y_low: {particles: reflect}
  z_low: {particles: reflect}
time: {steps: 2000, charging_speedup: auto, settle_to: 0.01}
species:
  electrons: {model: boltzmann, charge: -1, mass: 1, density: 1.0e+15, temperature: 3}
  argon: {charge: 1, mass: 72821, density: 1.0e+15, temperature: 0.026, drift: [2692, 0, 0], particles_per_cell: 8}
conductors:
  grain: {sphere: {center: [0, 0, 0], radius: 2.5e-6}, potential: floating}
output: {forces: [grain]}
