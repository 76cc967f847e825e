# An eighth of a sphere repels electrons with κ = 2.5 at eV/kT = −2. It gets a Maxwellian's thermal current, times
# √(κ − 3/2) Γ(κ − 1)/Γ(κ − 1/2) (1 + e|V|/((κ − 3/2) kT))^(1 − κ).
name: kappa_sphere
units: normalized
grid: {cells: [10, 10, 10], size: [10, 10, 10]}
walls:
  x: {potential: far, particles: open}
  y: {potential: far, particles: open}
  z: {potential: far, particles: open}
  x_low: {particles: reflect}
  y_low: {particles: reflect}
  z_low: {particles: reflect}
time: {steps: 300, average_from: 60}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, kappa: 2.5, particles_per_cell: 16}
  ions: {charge: 1, mass: 1, density: 1, temperature: 1, particles_per_cell: 16}
conductors:
  probe: {sphere: {center: [0, 0, 0], radius: 3}, potential: -2}
checks:
  - {name: current, measure: mean, of: probe.current.electrons, expected: -0.96191, tolerance: 0.04, source: Liouville's theorem}
