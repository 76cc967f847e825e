#!/usr/bin/env python3
"""Maps how far the open walls must be from a sphere that attracts ions, and prints the map as a table.

The walls are grounded in the first table, and far in the second. It exits with 2 if a current is over 10 % from
that of a plasma without end, and its run gave no warning.
"""

import argparse
import itertools
import math
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from common.runs import describe, mean_of, read_options, run_once
from references.sphere_orbits import attracted_current

# The radius in Debye lengths, the ions' temperature over the electrons', and the depth of the potential in kT/e.
SPHERES = list(itertools.product((0.3, 1, 3, 8), (1, 0.1), (2.5, 10)))
WALLS = (2, 3, 4.5, 6)  # in radii
CELLS = 4  # in a radius


def deck(radius: float, temperature: float, depth: float, wall: float, potential: float | str) -> dict[str, Any]:
    """An octant, between three mirrors."""
    cells = round(CELLS * wall)
    walls: dict[str, Any] = {axis: {"potential": potential, "particles": "open"} for axis in "xyz"}
    return {
        "units": "normalized",
        "grid": {"cells": [cells] * 3, "size": [radius * wall] * 3},
        "walls": walls | {f"{axis}_low": {"particles": "reflect"} for axis in "xyz"},
        "time": {"steps": 8 * cells},
        "species": {
            "e": {"model": "boltzmann", "charge": -1, "mass": 1, "density": 1, "temperature": 1},
            "i": {"charge": 1, "mass": 1836, "density": 1, "temperature": temperature, "particles_per_cell": 12},
        },
        "conductors": {"p": {"sphere": {"center": [0, 0, 0], "radius": radius}, "potential": -depth}},
    }


def print_map(options: argparse.Namespace, potential: float | str) -> bool:
    """Returns whether every large error had a warning."""

    def measure(sphere: tuple[float, float, float]) -> list[tuple[float, list[str]]]:
        radius, temperature, depth = sphere
        thermal = math.pi / 2 * radius**2 * math.sqrt(temperature / (2 * math.pi * 1836))
        right = thermal * attracted_current(radius, depth, temperature)
        entries = []
        for wall in WALLS:
            directory = options.output / "_".join(map(str, (*sphere, wall, potential)))
            report, warnings = run_once(deck(*sphere, wall, potential), shlex.split(options.command), directory)
            entries.append((mean_of(directory, report, "p.current.i") / right - 1, warnings))
        return entries

    print(f"| Radius, Debye lengths | T_i/T_e | Potential, kT/e | {' | '.join(f'{wall} radii' for wall in WALLS)} |")
    print("|---" * (3 + len(WALLS)) + "|")
    is_warned = True
    with ThreadPoolExecutor(options.jobs) as pool:
        for (radius, temperature, depth), entries in zip(SPHERES, pool.map(measure, SPHERES), strict=True):
            print(f"| {radius} | {temperature} | −{depth} | {' | '.join(describe(*entry) for entry in entries)} |")
            if any(not abs(error) <= 0.1 and not warnings for error, warnings in entries):
                print(f"Over 10 % wrong without a warning: {radius, temperature, depth}", file=sys.stderr)
                is_warned = False
    print()
    return is_warned


def main() -> int:
    options = read_options(__doc__, "box.out")
    grounded, far = print_map(options, 0), print_map(options, "far")
    return 0 if grounded and far else 2


if __name__ == "__main__":
    sys.exit(main())
