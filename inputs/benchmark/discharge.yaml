# Collisions: the first steps of a capacitive discharge in argon at 30 Pa, with a floating probe. One electron in twelve
# collides in each step, which makes the particles' work branch at random. The deck is one rank's share, for weak scaling.
#
#   srun tuisku inputs/benchmark/discharge.yaml --weak
#
# The species stay near their Maxwellians for this long, so the collisions in a second are n n_gas ⟨σv⟩ times the volume.
benchmark: discharge
allow: all   # its work is fixed, and its checks judge its answer
grid: {cells: [128, 16, 16], size: [0.064, 0.008, 0.008], origin: [-0.032, -0.004, -0.004]}
walls:
  x_low: {potential: {sine: {amplitude: 5, frequency: 13.56e+6}}}
  x_high: {potential: 0}
time: {dt: 1.4e-10, steps: 40, average_from: 0}
species:
  electrons: &start {charge: -1, mass: 1, density: 1.0e+15, temperature: 3, particles_per_cell: 16}
  ions: {<<: *start, charge: 1, mass: 72821, temperature: 0.030161, same_places_as: electrons}
gases:
  Ar: {mass: 72821, density: 6.2e+21, temperature: 0.030161}
collisions:
  - {species: electrons, gas: Ar, ions: ions}
  - {species: ions, gas: Ar}
conductors:
  probe: {sphere: {center: [0, 0, 0], radius: 0.0015}, potential: floating}
output: {history_every: 10}
checks:
  - {name: electrons' collisions, measure: mean, of: electrons.elastic_rate.Ar, to: 1.5e-9, expected: 2.3186e+18, tolerance: 0.05, scales_with: volume, source: kinetic theory}
  - {name: ions' collisions, measure: mean, of: ions.isotropic_rate.Ar, expected: 1.0742e+16, tolerance: 0.05, scales_with: volume, source: kinetic theory}
