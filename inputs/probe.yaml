# A spherical Langmuir probe in a hydrogen plasma, biased to attract ions and to repel most electrons.
#
#   mpirun -n 2 build/bin/tuisku inputs/probe.yaml
#
# The Debye length is 0.33 mm, a cell is 0.5 mm, and the probe's radius is 16 cells. The run lasts a few electron
# transit times, long enough for the sheath to form. The currents are written to probe.out/history.csv.
name: probe
units: si                  # m, s, V, T, m^-3, eV
grid:
  cells: [56, 56, 56]
  size: [0.028, 0.028, 0.028]
walls:                     # grounded, and open to the undisturbed plasma beyond
  x: {potential: 0, particles: open}
  y: {potential: 0, particles: open}
  z: {potential: 0, particles: open}
time: {dt: 4.0e-10, steps: 200}
species:
  electrons: {charge: -1, mass: 1, density: 1.0e+15, temperature: 2, particles_per_cell: 8}
  ions: {charge: 1, mass: 1836.15, density: 1.0e+15, temperature: 0.2, particles_per_cell: 8}
conductors:
  probe:
    sphere: {center: [0.014, 0.014, 0.014], radius: 0.008}
    potential: -5
output: {history_every: 10}
