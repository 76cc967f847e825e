"""What tracking keeps of one report: where it ran, what it ran, and its times."""

import hashlib
import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path, PurePath
from statistics import geometric_mean
from typing import Any, NamedTuple

from tuisku.results import Json, ResultsError, read_report

PCI_ID = re.compile(r"\s+[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\.[0-9a-f]$", re.IGNORECASE)
SET_ASIDE = re.compile(r"previous\.\d+")

# The keys of a deck that set its work. They are listed, so that a release which adds a key to every resolved deck
# does not cut every history in two. Stored digests rest on this: count a new key only where it is not at its default.
WORK = "units scheme grid walls magnetic_field electric_field background conductors"
WORK_OF_SECTION = {
    "time": "dt steps",
    "solver": "tolerance gauss_every symv_precision reproducible surface_fit",
    "parallel": "ranks shares gpu_aware_mpi",
}
WORK_OF_SPECIES = "charge mass density temperature drift particles_per_cell loading same_places_as fill perturbation"
# Those that count only where they are not these.
LATER_WORK: Json = {"array": [1, 1, 1], "collisions": [], "gases": {}, "materials": {}, "sunlight": None}
LATER_WORK |= {"dielectrics": {}, "sources": [], "thinning": "auto"}
LATER_WORK_OF_TIME: Json = {"charging_speedup": 1}
LATER_WORK_OF_SPECIES: Json = {"model": "kinetic", "speedup": 1, "ambient": True, "profile": None}


class Key(NamedTuple):
    """Only runs with equal keys make a trend."""

    machine: str
    toolchain: str
    runtime: str
    deck: str
    case: str


@dataclass
class Record:
    id: str
    commit: str
    key: Key
    seconds: dict[str, float]
    peers: list[list[str]]
    """Sets of names in `seconds` that were timed in turns, and so met the same machine."""
    context: Json
    """What may explain a change, but does not start a new trend."""
    day: str | None = None
    """When it started, in UTC, as 2027-01-31."""

    def __post_init__(self) -> None:
        if not all(isinstance(text, str) for text in (self.id, self.commit, *self.key, *self.seconds)):
            raise ValueError("a name is not text")
        if not self.seconds or not all(0 < value < math.inf for value in self.seconds.values()):
            raise ValueError("its times are missing, or not positive and finite")
        if not all(name in self.seconds for names in self.peers for name in names):
            raise ValueError("a peer has no time")
        if self.day is not None:
            self.day = date.fromisoformat(self.day).isoformat()


def shown(text: str) -> str:
    """A user's text, on one line and without a terminal's control codes."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def deck_digest(deck: Json) -> str:
    def pick(section: Json, keys: str) -> Json:
        return {key: section[key] for key in keys.split() if key in section}

    def unusual(section: Json, defaults: Json) -> Json:
        return {key: section[key] for key, default in defaults.items() if section.get(key, default) != default}

    def of_species(kind: Json) -> Json:
        work = pick(kind, WORK_OF_SPECIES) | unusual(kind, LATER_WORK_OF_SPECIES)
        return work | ({"loading": "random"} if work.get("loading") == "even" else {})  # the steps cost the same

    def portable(value: Any) -> Any:
        """A file's directory differs from job to job."""
        if isinstance(value, list):
            return [portable(element) for element in value]
        if not isinstance(value, dict):
            return value
        return {k: PurePath(v).name if k == "file" and isinstance(v, str) else portable(v) for k, v in value.items()}

    work = pick(deck, WORK) | {name: pick(deck.get(name, {}), keys) for name, keys in WORK_OF_SECTION.items()}
    work |= unusual(deck, LATER_WORK)
    work["time"] |= unusual(deck.get("time", {}), LATER_WORK_OF_TIME)
    work["species"] = {name: of_species(kind) for name, kind in (deck.get("species") or {}).items()}
    return digest(portable(work))[:8]


def key_of(report: Json) -> Key:
    origin, deck = report["provenance"], report.get("deck")
    levels = [flag for flag in origin["flags"].split() if re.fullmatch(r"-O\w*", flag)] or ["-O0"]
    case = f"ranks={report['ranks']} nodes={len(set(origin['hosts']))} threads={report['threads']}"
    name = "bench"
    if deck:
        name = f"accept {report['accept']['size']}" if "accept" in report else deck["name"]
        case += f" cells={'x'.join(map(str, deck['grid']['cells']))} work={deck_digest(deck)}"
    if "suite" in report:
        name = "suite {version} {size}".format_map(report["suite"])
        case += f" class={report['suite']['class']}"
    elif report["first_step"]:
        case += f" first_step={report['first_step']}"
    return Key(
        machine=" + ".join(sorted({PCI_ID.sub("", device) for device in origin["devices"]})),
        toolchain=f"{origin['compiler']} {levels[-1]}, Kokkos {origin['libraries']['kokkos']} {origin['backend']}",
        runtime=origin.get("runtime") or "unknown",
        deck=name,
        case=case,
    )


def times_of(report: Json) -> tuple[dict[str, float], list[list[str]]]:
    """Every figure as seconds for a unit of work, so that more is always worse; and the sets of peers."""
    samples: dict[str, list[float]] = defaultdict(list)
    peers: dict[object, set[str]] = defaultdict(set)

    def note(name: str, seconds: float, work: float, race: object = None) -> None:
        if seconds != 0 and work != 0:
            if not 0 < seconds / work < math.inf:
                raise ValueError(f"{name} has no positive, finite time")
            samples[name].append(seconds / work)
            peers[race].add(name)

    if suite := report.get("suite"):
        note("1 / score", 1, suite["score"])
        for run in suite["runs"]:
            note("1 / {name} at {size}".format_map(run), 1, run["fom"])
    for kernel in [] if suite else report["kernels"]:
        name = "{name} {variant} n={n} {precision}".format_map(kernel)
        note(name, kernel["seconds"], kernel["calls"], None if report["deck"] else kernel["n"])
    if not suite and report["deck"]:
        if (steps := report["steps"] - report["first_step"]) <= 0:
            raise ValueError("the run took no step")
        for phase in ("particles", "sparse", "symv", "mpi_wait"):
            note(f"phase {phase}", report["seconds"][phase], steps, None if phase == "mpi_wait" else "loop")
        note("1 / figure of merit", 1, report["fom"]["particle_steps_per_second"] or 0)
        # An acceptance test's set-up holds its retests, whose number varies.
        note("phase setup", 0 if "accept" in report else report["seconds"]["setup"], 1)
    for test in report.get("accept", {}).get("speeds", []):
        note(f"1 / {test['name']} in {test['unit']}", 1, test["median"] or 0)
    seconds = {name: values[0] if len(values) == 1 else geometric_mean(values) for name, values in samples.items()}
    return seconds, [sorted(names) for race, names in peers.items() if race is not None and len(names) > 1]


def read_record(path: Path) -> Record:
    if not path.is_file():
        raise ResultsError(f"there is no report {path}")
    report = read_report(path) or {}
    try:
        if report["schema"] != 1:
            raise ValueError(f"this release does not know schema {report['schema']}")
        if report["status"] not in ("valid", "slow"):  # a slow machine's answers are right
            raise ValueError(f"its status is '{report['status']}': {report.get('message', '')}".rstrip(": "))
        if report.get("accept", {}).get("injected"):
            raise ValueError("it is of a drill with --inject")
        if report.get("suite", {}).get("class") == "changed":
            raise ValueError("it is of a suite whose work was changed")
        origin, day = report["provenance"], report.get("started", "")[:10] or None
        context = {"flags": origin["flags"], "libraries": origin["libraries"], "shapes": report.get("shapes")}
        return Record(digest(report)[:32], origin["commit"], key_of(report), *times_of(report), context, day)
    except ValueError as error:
        raise ResultsError(f"{path} is refused: {error}") from None
    except (KeyError, TypeError, AttributeError, OverflowError) as error:
        raise ResultsError(f"{path} is not a report as Tuisku writes it: {error!r}") from None


def read_records(paths: Iterable[Path]) -> tuple[dict[Path, Record], list[str]]:
    """Of reports, output directories and directories of those; and why each of the others is refused."""
    records, refusals = {}, []
    for given in paths:
        own = given / "report.json" if given.is_dir() else given
        below = [] if own.exists() else sorted(given.rglob("report.json"))
        # Results that a later run moved aside may be another commit's.
        below = [path for path in below if not any(map(SET_ASIDE.fullmatch, path.relative_to(given).parts))]
        for path in below or [own]:
            try:
                records[path] = read_record(path)
            except ResultsError as error:
                refusals.append(shown(str(error)))
    return records, refusals
