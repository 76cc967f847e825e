"""The shortcuts, the features, and what holds for each pair of them.

Each is some changes to one deck: a probe and a floating grain, in 2D.
"""

import math
from typing import NamedTuple

from tuisku import Results

DECK = """
units: normalized
reference: {density: 1.0e+14, temperature: 2}
grid: {cells: [24, 16, 1], size: [18, 12, 1]}
walls: {x: {potential: 0, particles: open}, y: {potential: 0, particles: open}}
time: {dt: 0.8, steps: 1200, average_from: 400}
species:
  e: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 32}
  i: {charge: 1, mass: 64, density: 1, temperature: 1, particles_per_cell: 32}
conductors:
  probe: {cylinder: {from: [5.1, 6.2, -1], to: [5.1, 6.2, 2], radius: 1.2}, potential: -2}
  grain: {cylinder: {from: [13, 5.9, -1], to: [13, 5.9, 2], radius: 1.2}, potential: floating}
output: {history_every: 4}
"""
TABLES = """
IONIZATION\nX\n4\n-----\n4 0\n5 8e-21\n900 8e-21\n-----
SPECIES: X^+ / X\nPROCESS: X+ + X -> , Isotropic\n-----\n0 2e-19\n900 2e-19\n-----
"""
GAS = "gases.X={mass: 64, density: 0.7e+7, temperature: 4}"
IN_GAS = "{species: i, gas: X, file: tables.txt}"
IONIZING = "{species: e, gas: X, file: tables.txt, processes: [ionization], ions: i}"
COULOMB = "{coulomb: [e, i], logarithm: 1.0e+5}, {coulomb: [i, i], logarithm: 5.0e+5}"
RADIUS, WIRE_RADIUS = 1.2, 0.3

FEATURES = {
    "gas": [GAS, f"collisions=[{IN_GAS}]"],
    "ionization": [GAS, f"collisions=[{IONIZING}]"],
    "Coulomb pairs": [f"collisions=[{COULOMB}]"],
    "emission": [
        "species.new={charge: -1, mass: 1, density: 1, particles_per_cell: 32, ambient: false}",
        "sunlight.direction=[0, 1, 0]",
        "materials.m.photo={species: new, current: 0.15, temperature: 0.5}",
        "materials.m.secondary=[{from: i, species: new, yield: 0.4, temperature: 0.5}]",
        "conductors.grain.material=m",
    ],
    "coatings": [
        "conductors.probe.potential=3",
        "conductors.probe.coating={thickness: 0.5, permittivity: 1, conductivity: 0.005}",
    ],
    "circuits": ["conductors.probe.potential={source: 3, resistance: 12}"],
    "drives": ["conductors.probe.potential={source: {sine: {amplitude: 1.5, frequency: 0.015625}}, capacitance: 20}"],
    "magnetic field": ["magnetic_field=[0.8, 0.4, 0]"],
    "arrays": ["grid={cells: [24, 32, 1], size: [18, 24, 1]}", "array=[1, 2, 1]"],
    "kappa": ["species.e.kappa=2.5", "species.i.kappa=4"],
    "motion": ["magnetic_field=[0, 0, 0.3]", "species.e.drift=[0, 0.15, 0]", "species.i.drift=[0, 0.15, 0]"],
    "forces": ["output.forces=[probe, grain]", "species.i.drift=[0, 0.15, 0]"],
    "no fixed wall": ["walls={x: {particles: open}, y: {particles: open}}", "conductors.probe.potential=floating"],
    "magnets": ["magnetic_field=[{coil: {center: [0, 6, 0.5], axis: [1, 0, 0], radius: 22, current: 44}}]"],
    "dielectrics": [
        "dielectrics.slab={box: {low: [11.3, -1, -1], high: [14.9, 3.6, 2]}, permittivity: 4, conductivity: 0.02}"
    ],
    "sources": [
        "sources=[{species: [e, i], within: {box: {low: [7, 3, -1], high: [11, 9, 2]}}, rate: 0.03},"
        " {species: i, from: y_high, current: 0.3, energy: 1}]",
        "conductors.probe.potential=-1.5",
    ],
    "profiles": [f"species.{name}.profile=0.5 + x/18" for name in "ei"],
    "initial potentials": ["conductors.grain.potential={floating: true, initial: -6}"],
    "thinning": ["thinning=20000"],
}
WIRES = [
    f"conductors.{name}={{wire: {{from: [{x}, 6, -1], to: [{x}, 6, 2], radius: {WIRE_RADIUS}}}, potential: {volts}}}"
    for name, x, volts in (("probe", 5.1, -2), ("grain", 13, "floating"))
]
CYLINDERS = [
    *(word.replace("{wire", "{cylinder") for word in WIRES),
    "grid.cells=[120, 80, 1]",
    "time={dt: 0.2, steps: 4000, average_from: 1600}",
    *(f"species.{name}.particles_per_cell=2" for name in "ei"),
]
SHORTCUTS = {
    "speed-up": ["species.i.speedup=4"],
    "faster charging": ["time.charging_speedup=auto"],
    "Boltzmann species": ["species.e.model=boltzmann", "time={duration: 1920}"],
    "thin wires": WIRES,
    "unequal weights": ["species.e.particles_per_cell=48", "species.i.particles_per_cell=12"],
    "explicit scheme": ["scheme=explicit", "time={dt: 0.4, steps: 2400, average_from: 800}"],
    "sparse history": ["output.history_every=80"],
}


class Refused(NamedTuple):
    words: str
    """That the refusal has."""


PLAIN, ORBITS, RESOLVED, GROUNDED = "plain", "orbits", "resolved", "grounded"
"""Tested against the same deck without the shortcut, the orbital-motion limit, cylinders on finer cells, or grounded
walls. The last needs three dimensions, and is in test_far_walls.py."""

NO_PARTICLES = Refused("have no particles, with 'model: boltzmann'")
UNSTEADY = Refused("a speed-up is right only in a steady state")
ALL_PLAIN = dict.fromkeys(FEATURES, PLAIN)
PAIRS = {
    "speed-up": {
        "gas": PLAIN,
        "ionization": Refused("would make charge from nothing"),
        "Coulomb pairs": Refused("makes their Coulomb collisions wrong"),
        "emission": PLAIN,
        "coatings": PLAIN,
        "circuits": PLAIN,
        "drives": UNSTEADY,
        "magnetic field": PLAIN,
        "arrays": PLAIN,
        "kappa": PLAIN,
        "motion": PLAIN,
        "forces": PLAIN,
        "no fixed wall": Refused("no open wall with a potential"),
        "magnets": PLAIN,
        "dielectrics": PLAIN,
        "sources": PLAIN,
        "profiles": PLAIN,
        "initial potentials": PLAIN,
        "thinning": PLAIN,
    },
    "faster charging": ALL_PLAIN | {"drives": UNSTEADY, "no fixed wall": Refused("no wall has a potential")},
    "Boltzmann species": ALL_PLAIN
    | {
        "ionization": NO_PARTICLES,
        "Coulomb pairs": NO_PARTICLES,
        "magnetic field": Refused("their gyroradius"),
        "arrays": Refused("misses their shadows"),
        "kappa": Refused("is not possible, with 'model: boltzmann'"),
        "magnets": Refused("their gyroradius"),
        "dielectrics": NO_PARTICLES,
        "sources": Refused("born at rest"),  # at so few particles; test_discharges.py has more
        "profiles": Refused("whose density follows the potential"),
        "motion": Refused("their currents are wrong beside Boltzmann species"),
    },
    "thin wires": {
        "gas": RESOLVED,
        "ionization": RESOLVED,
        "Coulomb pairs": RESOLVED,
        "emission": RESOLVED,
        "coatings": Refused("no coating"),
        "circuits": ORBITS,
        "drives": RESOLVED,
        "magnetic field": Refused("leave out the magnetic field within a cell"),
        "arrays": ORBITS,
        "kappa": RESOLVED,
        "motion": RESOLVED,
        "forces": RESOLVED,
        "no fixed wall": RESOLVED,
        "magnets": Refused("leave out the magnetic field within a cell"),
        "dielectrics": RESOLVED,
        "sources": RESOLVED,
        "profiles": RESOLVED,
        "initial potentials": ORBITS,
        "thinning": ORBITS,
    },
    "unequal weights": ALL_PLAIN,
    "explicit scheme": ALL_PLAIN,
    "sparse history": ALL_PLAIN,
}
BESIDE_FAR_WALLS = dict.fromkeys(SHORTCUTS, GROUNDED) | {"thin wires": "published"}
"""A wire's is inputs/validation/finite_needle.yaml."""


def of_kind(test):
    return [(shortcut, feature) for shortcut, row in PAIRS.items() for feature, kind in row.items() if test(kind)]


def prepare(program):
    program.deck.write_text(DECK)
    (program.directory / "tables.txt").write_text(TABLES)
    return program


def means_of(program, output):
    """Of the conductors."""
    means = Results(program.directory / output).means()
    return {name: mean for name, mean in means.items() if name.startswith(("probe.", "grain."))}


def thermal_current(radius, mass=1):
    return 2 * math.pi * radius / math.sqrt(2 * math.pi * mass)


def table():
    """As the manual has it."""
    rows = [["", *SHORTCUTS], ["---"] * (1 + len(SHORTCUTS))]
    for feature in FEATURES:
        rows.append(
            [feature, *("refused" if isinstance(row[feature], Refused) else row[feature] for row in PAIRS.values())]
        )
    rows.append(["far walls", *BESIDE_FAR_WALLS.values()])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
