# A spherical Langmuir probe in a hydrogen plasma, biased to attract ions and to repel most electrons.
#
#   mpirun -n 2 build/bin/tuisku inputs/probe.yaml
#
# The Debye length is 0.33 mm, a cell 0.2 mm, and the probe's radius 6 cells. The run ends once the currents have
# settled to 1 %, and prints them. Theory gives the electron current as e n 4πr² √(kT/2πm) exp(eV/kT) = 56.3 µA.
name: probe
units: si                  # m, s, V, T, m^-3, eV
grid:
  cells: [36, 36, 36]
  size: [0.0072, 0.0072, 0.0072]
walls:                     # the undisturbed plasma goes on beyond them, without end
  x: {potential: far, particles: open}
  y: {potential: far, particles: open}
  z: {potential: far, particles: open}
time: {dt: 2.0e-10, steps: 1500, settle_to: 0.01}   # `steps` is the most that it may take
species:
  electrons: {charge: -1, mass: 1, density: 1.0e+15, temperature: 2, particles_per_cell: 16}
  # The speed-up moves the ions along their true paths, but about as fast as the electrons. Currents are the true ones.
  ions: {charge: 1, mass: 1836.15, density: 1.0e+15, temperature: 0.5, particles_per_cell: 8, speedup: auto}
conductors:
  probe:
    sphere: {center: [0.0036, 0.0036, 0.0036], radius: 0.0012}
    potential: -5
output: {history_every: 5}
