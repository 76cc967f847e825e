#!/usr/bin/env python3
"""Prints the reference values that follow from a formula, as JSON. Each deck's first lines explain its own."""

import json
from collections.abc import Callable

import numpy as np
from scipy import integrate, optimize, special
from scipy.constants import e, epsilon_0, m_e, pi

FLUX = 1 / np.sqrt(2 * pi)
"""Of a Maxwellian, at unit density and thermal speed."""
Checks = dict[str, dict[str, float]]


def mean(function: Callable[[float], float], start: float, end: float) -> float:
    return float(integrate.quad(function, start, end)[0] / (end - start))


def currents() -> Checks:
    def floating(mass: float) -> float:
        return float(optimize.brentq(lambda v: np.sqrt(mass) * np.exp(v) - (1 - v), -9, 0))

    def repelled(kappa: float, depth: float) -> float:
        at_zero = np.sqrt(kappa - 1.5) * special.gamma(kappa - 1) / special.gamma(kappa - 0.5)
        return float(FLUX * at_zero * (1 + depth / (kappa - 1.5)) ** (1 - kappa))

    values = {
        "orbital_limit": {"current": pi / 2 * 0.01**2 * FLUX * 101},
        "kappa_sphere": {"current": -pi / 2 * 3**2 * repelled(2.5, 2)},
        "floating_hydrogen": {"potential": floating(1836.15)},
        "floating_sphere": {"potential": floating(25)},
        "needle_probe": {"current": -2 * pi * 0.025 * 2 * FLUX * (2 * np.sqrt(3 / pi) + special.erfcx(np.sqrt(3)))},
        "child_langmuir": {"current": -4 / 9 * np.sqrt(2), "field energy": 8 / 15},
        "uneven": {"velocity": 0.5 + 0.01 / 0.5},
        "boltzmann": {"ram current": pi * 24**2 * 0.4668, "potential": np.log(0.4668 / 4 / FLUX)},
    }
    for deck in ("balanced", "strong_1", "strong_16", "strong_256"):
        values[deck] = {"current": 4 * pi * 9.6**2 * 0.25 * 0.25 * FLUX}
    for cell in (1, 10, 20):
        for shape, area in (("plate", (6 * cell) ** 2), ("sphere", 4 * pi * (2.5 * cell) ** 2)):
            values[f"repelled_{shape}_{cell}"] = {f"at {v} kT/e": -area * FLUX * np.exp(v) for v in (-1, -3, -5)}
    return values


def surfaces() -> Checks:
    def coating(time: float) -> float:
        return float(1e-3 * 0.1 / 0.2 * np.expm1(-time / 20.5))

    plate = epsilon_0 / 0.1
    series = 1 / (1 / plate + 1 / 1e-10)

    def charge(time: float) -> float:
        return float(-5 * series * np.expm1(-time / (1e4 * series)))

    def sunlit(volts: float) -> float:
        electrons = e * 1e7 * FLUX * np.sqrt(e * 10 / m_e)
        arriving = electrons * (1 + volts / 10 - np.exp(-volts / 10) / np.sqrt(1836.15))
        return float(4e-5 / 4 * (1 + volts / 2) * np.exp(-volts / 2) - arriving)

    photoelectrons = 4e-5 / e / FLUX / np.sqrt(e * 2 / m_e)  # the field's pressure at the surface is theirs
    return {
        "free_sphere": {"capacitance": 4 * pi * 4},
        "coated_plate": {"rising": mean(coating, 15, 25), "nearly full": mean(coating, 50, 60)},
        "rc_circuit": {"potential": mean(charge, 4e-7, 6e-7) / plate, "current": charge(1e-6) / 1e-6},
        "emitting_wall": {"potential": -np.log(0.5 * np.sqrt(1836.15) * FLUX / 1.2)},
        "sunlit_sphere": {"potential": optimize.brentq(sunlit, 0, 50), "photocurrent": -4e-5 * pi * 0.01**2},
        "photoelectron_sheath": {"field at the surface": np.sqrt(2 * epsilon_0 * photoelectrons * e * 2)},
    }


def devices() -> Checks:
    def on_axis(z: float, radius: float) -> float:
        """A coil's field, over that at its centre."""
        return float((1 + (z / radius) ** 2) ** -1.5)

    # The beam's own field makes the slab leak while the beam is still on its way.
    charge = 1e-4 * 200 * np.expm1(-100 / 200)
    mirror_ratio = (1 + on_axis(24, 8)) / (2 * on_axis(12, 8))
    resistance, passing = 0.014 / (1.5e-4 * pi * 0.005**2), 1.2e-5 / 2 * on_axis(0.04931, 0.04)
    volts = optimize.brentq(lambda v: v + resistance * passing * np.exp(v / 2), -9, 0)
    return {
        "cathode": {"current": -4 / 9 * np.sqrt(2)},
        "dielectric_slab": {"energy": 0.5 / (9.7 + 6.3 / 4)},
        "charged_slab": {
            "potential": charge * 6.4 / 4 * mean(lambda t: np.exp((100 - t) / 200), 200, 400),
            "leak": -0.02 / 4,
        },
        "mirror": {"share lost": 1 - np.sqrt(1 - 1 / mirror_ratio)},
        "mirror_collector": {"current": volts / resistance, "potential": volts},
    }


def rate_coefficient(area: Callable[[float], float], volts: float, reduced_mass: float) -> float:
    """The mean of σv, for energies in eV in the frame of the centre of mass."""
    weighted = integrate.quad(lambda x: 1e20 * area(volts * x) * x * np.exp(-x), 0, 40, limit=200)[0]
    return float(1e-20 * weighted * np.sqrt(8 * e * volts / (pi * reduced_mass)))


def collisions() -> Checks:
    def electrons(x: float) -> float:  # Phelps and Petrović 1999
        slow = 6 / (1 + x / 0.1 + (x / 0.6) ** 2) ** 3.3
        fast = 1.1 * x**1.4 / (1 + (x / 15) ** 1.2) / np.sqrt(1 + (x / 5.5) ** 2.5 + (x / 60) ** 4.1)
        return float(1e-20 * (abs(slow - fast) + 0.05 / (1 + x / 10) ** 2 + 0.01 * x**3 / (1 + (x / 12) ** 6)))

    def ions(x: float) -> float:  # Phelps 1994
        return float(2e-19 / np.sqrt(2 * x) / (1 + 2 * x) + 3e-19 * 2 * x / (1 + 2 * x / 3) ** 2.3)

    pairs = 1e15 * 6.2e21 * 0.064 * 0.008**2
    helium = 7322 * m_e
    drift = e * 20 / (helium / 2 * 1e21 * 7.63e-20 * np.sqrt(2 * e / (helium / 2)))
    # The NRL formulary's rate of isotropization, at which the difference of the temperatures falls by a third.
    along, across = 5.62, 5.1
    excess = 1 - across / along
    shape = (-3 + (3 - excess) * np.arctanh(np.sqrt(excess)) / np.sqrt(excess)) / excess**2
    rate = 2 * np.sqrt(pi) * (e**2 / (4 * pi * epsilon_0)) ** 2 * 1.116e28 * 2 / np.sqrt(m_e * (e * along) ** 3) * shape
    return {
        "swarm": {"drift": drift, "temperature across it": 0.025852 + helium * drift**2 / (6 * e) * 4 / 3},
        "isotropization": {"hot axis": along + 2 / 3 * (along - across) * np.expm1(-3 * rate * 50 * 2.2289e-18)},
        "discharge": {
            "electrons' collisions": pairs * rate_coefficient(electrons, 3, m_e),
            "ions' collisions": pairs * rate_coefficient(ions, 0.030161, 72821 * m_e / 2),
        },
    }


if __name__ == "__main__":
    print(json.dumps(currents() | surfaces() | devices() | collisions(), indent=1))
