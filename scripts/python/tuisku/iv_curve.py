"""A conductor's current against its potential: the points, their table, the fits and the picture."""

import csv
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from tuisku.drawing import literal, panels
from tuisku.results import Json, Results, ResultsError, Values, block_average
from tuisku.units import ELECTRON_MASS, ELEMENTARY_CHARGE

WORST_ERROR = 0.25
"""Of a point's electron current, relative to it, for the point to enter a fit."""


@dataclass
class Point:
    bias: float
    potential: float
    """The conductor's mean potential, which differs from the bias if that is relative."""
    currents: dict[str, tuple[float, float]]
    """Each species' mean and its error, of what is absorbed less what is emitted."""
    net: tuple[float, float]
    drifting: bool
    others: dict[str, float | None] = field(default_factory=dict)
    """The other conductors' potentials, net currents and errors, by their columns. None where they are withheld."""


class Withheld(Exception):
    """A run cannot vouch for a mean, for this reason."""


def withheld_of(results: Results, conductor: str) -> str | None:
    kinds = [f"{quantity}.{species}" for quantity in ("current", "emitted") for species in results.species()]
    means = results.means()
    reasons = (means.get(f"{conductor}.{kind}", {}).get("withheld") for kind in [*kinds, "potential"])
    return next(filter(None, reasons), None)


def measure(results: Results, conductor: str, bias: float) -> Point:
    assert results.report is not None
    averaged = results.history["step"] > results.average_from()
    by_species = results.net_currents().get(conductor)
    if by_species is None:
        raise ResultsError("the deck has no species, so no current")
    if reason := withheld_of(results, conductor):
        raise Withheld(reason)
    means = results.means()

    def potential_of(name: str) -> float:
        reported = means.get(f"{name}.potential")
        return float(reported["mean"] if reported else results.history[f"{name}.potential"][averaged].mean())

    def net_of(name: str) -> tuple[float, float]:
        return block_average(np.sum(list(results.net_currents()[name].values()), axis=0)[averaged])

    others: dict[str, float | None] = {}
    for name in (name for name in results.conductors() if name != conductor):
        values = (None, None, None) if withheld_of(results, name) else (potential_of(name), *net_of(name))
        others |= zip((f"{name}.potential", f"{name}.current", f"{name}.error"), values, strict=True)
    return Point(
        bias,
        potential_of(conductor),
        {species: block_average(values[averaged]) for species, values in by_species.items()},
        net_of(conductor),
        not results.report["settled"] and any(means[f"{conductor}.current.{kind}"]["drifting"] for kind in by_species),
        others,
    )


def write_table(points: list[Point], path: Path) -> None:
    """Replaces the file at once, so that a reader or an interruption never meets half of it."""
    draft = path.with_suffix(".part")
    with draft.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        species = [f"{kind}.{name}" for name in points[0].currents for kind in ("current", "error")]
        table.writerow(["bias", "current", "error", *species, "drifting", "potential", *points[0].others])
        for point in points:
            parts = [value for pair in point.currents.values() for value in pair]
            table.writerow(
                [point.bias, *point.net, *parts, int(point.drifting), point.potential, *point.others.values()]
            )
    draft.replace(path)


@dataclass
class Fit:
    """Each is a value and its standard error, in the deck's units, or None if the points do not give it."""

    temperature: tuple[float, float] | None = None
    density: tuple[float, float] | None = None
    floating_potential: tuple[float, float] | None = None


def repeats(potential: object) -> bool:
    """Whether any part of it is a sine, or a table that repeats."""
    if isinstance(potential, dict):
        return "frequency" in potential or bool(potential.get("repeat")) or repeats(list(potential.values()))
    return isinstance(potential, list) and any(map(repeats, potential))


class Curve:
    """Points in the order of their bias, with what one of their reports says of the plasma."""

    def __init__(self, points: list[Point], report: Json, conductor: str) -> None:
        deck = report["deck"]
        self.measured = points
        self.points = [point for point in points if not point.drifting]
        """Those that the fits use."""
        self.si = deck["units"] == "si"
        self.area = next((entry["area"] for entry in report["conductors"] if entry["name"] == conductor), 0)
        walls = [wall for wall in deck["walls"].values() if isinstance(wall, dict) and wall["particles"] == "open"]
        potentials = {wall["potential"] for wall in walls if isinstance(wall.get("potential"), int | float)}
        potentials |= {0 for wall in walls if wall.get("potential") == "far"}
        self.plasma_potential: float | None = potentials.pop() if len(potentials) == 1 else None
        self.is_driven = repeats(deck.get("conductors", {}).get(conductor, {}).get("potential"))
        ambient = {name: kind for name, kind in deck["species"].items() if kind.get("ambient", True)}
        negative = {name: kind for name, kind in ambient.items() if kind["charge"] < 0 < kind["density"]}
        lightest = min((kind["mass"] for kind in negative.values()), default=None)
        self.electrons = {name: kind for name, kind in negative.items() if kind["mass"] == lightest}

    def electron_current(self) -> tuple[Values, Values]:
        """Its magnitude at each point, and the error of that."""
        parts = np.array([[point.currents[name] for name in self.electrons] for point in self.points])
        parts = parts.reshape(len(self.points), len(self.electrons), 2)
        return -parts[..., 0].sum(axis=1), np.sqrt((parts[..., 1] ** 2).sum(axis=1))

    def retarded(self) -> list[int]:
        """The points that repel electrons and measure their current well."""
        current, error = self.electron_current()
        return [
            n
            for n, point in enumerate(self.points)
            if self.plasma_potential is not None
            and point.potential <= self.plasma_potential
            and error[n] < WORST_ERROR * current[n]
        ]

    def line(self) -> tuple[Values, Values] | None:
        """The slope and the intercept of ln |I| against the potential from the plasma's, and their errors."""
        used = self.retarded()
        has_kappa = any("kappa" in kind for kind in self.electrons.values())
        if len(used) < 2 or self.plasma_potential is None or self.is_driven or has_kappa:
            return None
        current, error = (values[used] for values in self.electron_current())
        x = np.array([self.points[n].potential - self.plasma_potential for n in used])
        # A point's error is itself uncertain, so none may outweigh the others without limit.
        weights = 1 / np.hypot(error / current, 0.003)
        line, covariance = np.polyfit(x, np.log(current), 1, w=weights, cov="unscaled")
        misfit = np.sum((weights * (np.polyval(line, x) - np.log(current))) ** 2) / max(len(used) - 2, 1)
        return (line, np.sqrt(np.diag(covariance) * max(misfit, 1))) if line[0] > 0 else None

    def floating_potential(self) -> tuple[float, float] | None:
        """Between the points where the net current changes sign, over which ln |I_electrons / I_others| is straight."""
        electrons, _ = self.electron_current()
        signs = [np.sign(net) * (abs(net) > 2 * error) for net, error in (point.net for point in self.points)]
        for n, (low, high) in enumerate(zip(self.points, self.points[1:], strict=False)):
            rises, falls = any(sign > 0 for sign in signs[: n + 1]), any(sign < 0 for sign in signs[n + 1 :])
            if not (low.net[0] > 0 >= high.net[0] and rises and falls):
                continue
            net, errors = np.transpose([low.net, high.net])
            others = net + electrons[n : n + 2]
            if min(*electrons[n : n + 2], *others) > 0:
                net, errors = np.log(others / electrons[n : n + 2]), errors / np.maximum(others, electrons[n : n + 2])
            share, per_unit = net[0] / (net[0] - net[1]), (high.bias - low.bias) / (net[0] - net[1])
            error = per_unit * np.hypot((1 - share) * errors[0], share * errors[1])
            return float(low.bias + share * (high.bias - low.bias)), float(error)
        return None

    def fit(self) -> Fit:
        found = Fit(floating_potential=self.floating_potential())
        if (line := self.line()) is None:
            return found
        (slope, intercept), (slope_error, intercept_error) = line
        kind = next(iter(self.electrons.values()))
        charge, mass = (ELEMENTARY_CHARGE, ELECTRON_MASS) if self.si else (1, 1)
        temperature = -kind["charge"] / slope
        found.temperature = float(temperature), float(temperature * slope_error / slope)
        if self.area > 0:
            flux = np.sqrt(charge * temperature / (2 * np.pi * mass * kind["mass"]))
            density = np.exp(intercept) / (-kind["charge"] * charge * self.area * flux)
            found.density = float(density), float(density * (intercept_error + slope_error / slope / 2))
        return found

    def describe(self) -> list[str]:
        fit = self.fit()
        needs_line = "needs two steady points below the potential of the open walls, and no drive or kappa"
        rows = [
            ("temperature", fit.temperature, " eV", needs_line),
            ("density", fit.density, " m⁻³", needs_line),
            ("floating potential", fit.floating_potential, " V", "needs points on both sides of it"),
        ]
        return [
            f"{name}: {value[0]:.4g} ± {value[1]:.2g}{unit * self.si}" if value else f"{name}: {needs}"
            for name, value, unit, needs in rows
        ]


def draw(curve: Curve, results: Results, conductor: str) -> Figure:
    figure, (panel, semilog) = panels(2, width=6, height=4.4)
    points = curve.measured
    biases = np.array([point.bias for point in points])
    panel.axhline(0, color="0.8", linewidth=0.8)
    for name in points[0].currents:
        means, errors = np.transpose([point.currents[name] for point in points])
        if len(points[0].currents) > 1:
            panel.errorbar(biases, means, errors, fmt=".--", label=literal(name))
        if means.any():
            shown = means != 0
            semilog.errorbar(biases[shown], abs(means[shown]), errors[shown], fmt="o", ms=4, label=literal(name))
            semilog.set_yscale("log")
    means, errors = np.transpose([point.net for point in points])
    panel.errorbar(biases, means, errors, fmt="k.-", capsize=3, label="net")
    if drifting := [(point.bias, point.net[0]) for point in points if point.drifting]:
        panel.plot(*np.transpose(drifting), "ro", markersize=11, fillstyle="none", label="still drifting")
    bias_label = results.label("bias", "V")
    panel.set(title=literal(conductor), xlabel=bias_label, ylabel=results.label("current absorbed", "A"))
    panel.legend()

    if (line := curve.line()) is not None and curve.plasma_potential is not None:
        used = [curve.points[n] for n in curve.retarded()]
        potentials = np.array([point.potential for point in used]) - curve.plasma_potential
        fitted = np.exp(np.polyval(line[0], potentials))
        semilog.plot([point.bias for point in used], fitted, "k", linewidth=1, label="fit")
    if floating := curve.floating_potential():
        semilog.axvline(floating[0], color="0.6", linestyle=":", label="floating")
    semilog.set(xlabel=bias_label, ylabel=results.label("magnitude of the current", "A"))
    semilog.set_title("\n".join(row for row in curve.describe() if "±" in row), fontsize="medium")
    if semilog.lines:
        semilog.legend()
    return figure
