# A cathode faces a magnetic mirror. In the coil's throat, where the field is R = 4 times as strong, a collector floats
# on a glass post that leaks. docs/devices.md walks through it.
#
# Half of the cathode's current I₀ leaves its front, and I = (I₀/2R) exp(eV/kT) reaches the collector. The post has the
# resistance L/σA = 1.1884 MΩ, so V = −1.0529 V and I = 0.8860 µA.
name: mirror_collector
grid: {cells: [16, 16, 35], size: [0.032, 0.032, 0.07], origin: [-0.016, -0.016, -0.003]}
walls: {x: {potential: 0}, y: {potential: 0}, z: {potential: 0}}
time: {duration: 7.0e-6}
magnetic_field: [{coil: {center: [0, 0, 0.04931], axis: [0, 0, 1], radius: 0.04, current: 400}}]
species:
  electrons: {charge: -1, mass: 1, density: 1.0e+12, particles_per_cell: 16, ambient: false}
conductors:
  cathode: {disc: {center: [0, 0, 0], normal: [0, 0, 1], radius: 0.005}, potential: 0}
  collector: {cylinder: {from: [0, 0, 0.04931], to: [0, 0, 0.053], radius: 0.008}, potential: {floating: true, initial: -1}}
dielectrics:
  post: {cylinder: {from: [0, 0, 0.052], to: [0, 0, 0.08], radius: 0.005}, permittivity: 4.6, conductivity: 1.5e-4}
sources: [{species: electrons, from: cathode, current: 1.2e-5, temperature: 2}]
output: {history_every: 100, fields_every: 100000}
checks:
  - {name: current, measure: mean, of: collector.current.electrons, expected: -8.860e-7, tolerance: 0.04, source: the loss cone and Boltzmann's factor}
  - {name: potential, measure: mean, of: collector.potential, expected: -1.0529, tolerance: 0.04, source: Ohm's law}
