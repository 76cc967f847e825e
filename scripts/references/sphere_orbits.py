#!/usr/bin/env python3
"""Prints the reference values of spheres in a plasma without end, as JSON.

The attracted species keeps its energy and angular momentum in a potential that agrees with its density, as in
Laframboise's method. The repelled one has Boltzmann's density. Its Debye length and kT are the units.
"""

import json

import numpy as np
from scipy import constants, linalg, optimize


def attracted_current(radius: float, depth: float, temperature: float) -> float:
    """Over the thermal current."""
    r = radius * np.geomspace(1, 1 + 40 / radius, 240)
    roots = (np.arange(200) + 0.5) / 200 * 3.6
    energy, weights = roots[:, None] ** 2, 2 * roots * np.exp(-(roots**2)) * (roots[1] - roots[0])
    links = r[1:] * r[:-1] / np.diff(r)
    volumes = np.diff(np.concatenate([r[:1], np.sqrt(r[1:] * r[:-1]), r[-1:]]) ** 3) / 3
    diagonal = np.append(links[1:], 2 * r[-1]) + links  # beyond the last point, the potential falls as 1/r²
    well = depth * radius / r * np.exp(radius - r)
    for _ in range(2000):
        kinetic = energy + well / temperature
        # The largest squares of the angular momentum that reach each radius, and that reach the sphere.
        reaching = np.minimum.accumulate((r**2 * kinetic)[:, ::-1], axis=1)[:, ::-1]
        speeds = [np.sqrt(np.maximum(kinetic - squared / r**2, 0)) for squared in (0, reaching[:, :1], reaching)]
        attracted = weights @ (speeds[0] + speeds[1] - 2 * speeds[2]) / np.sqrt(np.pi)
        repelled = np.exp(-well)
        flux = links * np.diff(well)
        residual = np.append(flux[1:], -2 * r[-1] * well[-1]) - flux - (volumes * (attracted - repelled))[1:]
        stiffness = volumes * (repelled + 2 * attracted / (temperature + well))
        bands = [np.append(0, -links[1:]), diagonal + stiffness[1:], np.append(-links[1:], 0)]
        change = linalg.solve_banded((1, 1), bands, residual)
        well[1:] = np.maximum(well[1:] + change / 2, 0)
        if abs(change).max() < 1e-5 * temperature:
            return float(weights @ reaching[:, 0] / radius**2)
    raise RuntimeError("the potential has not converged")


def charging_sphere() -> float:
    radius = 0.3277 / np.sqrt(constants.epsilon_0 * 85 / (7e9 * constants.e))

    def imbalance(depth: float) -> float:
        return float(np.log(attracted_current(radius, depth, 0.05) * np.sqrt(0.05 / 1836.15)) + depth)

    return float(-85 * optimize.newton(imbalance, 1.7, x1=1.8, tol=1e-3))


if __name__ == "__main__":
    values = {
        f"probe_{n}": {"current": -16 * np.pi / np.sqrt(2 * np.pi) * attracted_current(2, n, 1)} for n in (1, 3, 5)
    }
    values["cold_ions"] = {"current": 4.5 * np.pi * np.sqrt(0.1 / (2 * np.pi * 1836)) * attracted_current(3, 10, 0.1)}
    print(json.dumps(values | {"charging_sphere": {"potential": charging_sphere()}}, indent=1))
