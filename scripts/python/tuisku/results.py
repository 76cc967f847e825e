"""A run's history.csv and report.json."""

import csv
import itertools
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
Json = dict[str, Any]

WALLS = [f"{axis}_{side}" for axis in "xyz" for side in ("low", "high")]


class ResultsError(Exception):
    """Something that the user can mend, told without a traceback."""


def block_average(values: Values, blocks: int = 10) -> tuple[float, float]:
    """The mean, and its standard error from the means of blocks. The error is NaN if there are too few values."""
    if len(values) < blocks:
        return float(values.mean()) if len(values) else np.nan, np.nan
    means = [values[len(values) * b // blocks : len(values) * (b + 1) // blocks].mean() for b in range(blocks)]
    return float(values.mean()), float(np.std(means, ddof=1) / np.sqrt(blocks))


def read_history(path: Path) -> dict[str, Values]:
    """By column. A last line without its end, which a running or killed job leaves, is passed over."""
    try:
        names, *rows = csv.reader(path.read_text(encoding="utf-8-sig", errors="replace").split("\n")[:-1])
        table = np.array([row for row in rows if row], dtype=float).reshape(-1, len(names))
    except FileNotFoundError:
        raise ResultsError(f"{path.parent} has no {path.name}; give a run's output directory") from None
    except (OSError, ValueError) as error:
        raise ResultsError(f"{path} is not a history as Tuisku writes it: {error}") from None
    if names[:2] != ["step", "time"]:
        raise ResultsError(f"{path} is not a history as Tuisku writes it: it must start with 'step,time'")
    return dict(zip(names, table.T, strict=True))


def read_report(path: Path) -> Json | None:
    try:
        report: Json = json.loads(path.read_bytes())
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        raise ResultsError(f"{path} is not a report: {error}") from None
    return report


def means_of(report: Json) -> dict[str, Json]:
    return {
        mean["name"]: mean for kind in ("currents", "potentials", "rates", "forces") for mean in report.get(kind, [])
    }


class Results:
    """What an output directory holds. A run that is going on, or was killed, has no report."""

    def __init__(self, directory: Path | str) -> None:
        self.directory = Path(directory)
        self.history = read_history(self.directory / "history.csv")
        self.report = read_report(self.directory / "report.json")

    def label(self, quantity: str, si_unit: str) -> str:
        if self.report is None:
            return quantity
        return f"{quantity} ({si_unit if self.report['deck']['units'] == 'si' else 'normalized'})"

    def average_from(self) -> int:
        """The step after which the run averaged. Early reports have only the deck's."""
        assert self.report is not None
        return int(self.report.get("average_from", self.report["deck"]["time"]["average_from"]))

    def means(self) -> dict[str, Json]:
        """The report's, by their columns. One that the run withheld has its reason under "withheld"."""
        return means_of(self.report or {})

    def conductors(self) -> list[str]:
        return [name.removesuffix(".potential") for name in self.history if name.endswith(".potential")]

    def dielectrics(self) -> list[str]:
        surfaces = (name.rpartition(".") for name in self.history)
        return [
            name for name, _, quantity in surfaces if quantity == "surface_potential" and name not in self.conductors()
        ]

    def species(self) -> list[str]:
        return [name.removesuffix(".count") for name in self.history if name.endswith(".count")]

    def _by_target(self, quantity: str) -> dict[str, dict[str, Values]]:
        # Names may hold dots, and even ".current.", so columns are looked up and not taken apart.
        found: dict[str, dict[str, Values]] = {}
        for target, kind in itertools.product([*self.conductors(), *self.dielectrics(), *WALLS], self.species()):
            if (name := f"{target}.{quantity}.{kind}") in self.history:
                found.setdefault(target, {})[kind] = self.history[name]
        return found

    def currents(self) -> dict[str, dict[str, Values]]:
        """What is absorbed: by conductor, dielectric and wall, and within each by species."""
        return self._by_target("current")

    def emitted(self) -> dict[str, dict[str, Values]]:
        """The same for what is sent out."""
        return self._by_target("emitted")

    def net_currents(self) -> dict[str, dict[str, Values]]:
        """The same for what is absorbed, less what is sent out."""
        emitted = self.emitted()
        return {
            target: {kind: values - emitted.get(target, {}).get(kind, 0) for kind, values in by_species.items()}
            for target, by_species in self.currents().items()
        }
