"""A scaling study's figures, by count."""

import csv
import math
from pathlib import Path
from statistics import median

from tuisku.drawing import PHASES
from tuisku.results import Json
from tuisku.study import Run
from tuisku.study_outcome import SIZES, SPREAD, TRAFFIC, Outcome

TIMES = [f"{phase}_seconds" for phase in PHASES]
LOADS = {"particles": "particles_max", "sparse": "cells_max", "symv": "matrix_bytes_max"}
RANGED = ("fom", "step_seconds")
MEDIANS = [
    *TIMES,
    *["setup_seconds", "iterations_mean", "iterations_max"],
    *[f"{name}_{kind}" for name in (*TRAFFIC, *SIZES, *TIMES) for kind in SPREAD],
]
COLUMNS = [
    *["ranks", "nodes", "threads", "valid_runs", "invalid_runs", "class"],
    *[f"{name}_{kind}" for name in RANGED for kind in ("median", "min", "max")],
    *["speedup", "efficiency", *MEDIANS, "work"],
]


def summarise(ranks: int, outcomes: list[Outcome], per_node: int | None) -> Json:
    valid = [outcome for outcome in outcomes if outcome.state == "valid"]
    reports = [outcome.report for outcome in valid]
    hosts = max((len(set(report["provenance"]["hosts"])) for report in reports), default=None)
    row: Json = {
        "ranks": ranks,
        "nodes": math.ceil(ranks / per_node) if per_node else hosts,
        "threads": " ".join(map(str, sorted({report["threads"] for report in reports}))),
        "valid_runs": len(valid),
        "invalid_runs": sum(outcome.state == "invalid" for outcome in outcomes),
        "class": " ".join(sorted({report["rules"]["class"] for report in reports if report.get("rules")})),
    }
    for name in (*RANGED, *MEDIANS):
        values = [outcome.figures[name] for outcome in valid if name in outcome.figures]
        if values and name in RANGED:
            row |= {f"{name}_median": median(values), f"{name}_min": min(values), f"{name}_max": max(values)}
        elif values:
            row[name] = max(values) if name == "iterations_max" else median(values)
    return row


def relative_work(row: Json, first: Json) -> float:
    """How many times longer a step of the first count would take with the loads of this one's fullest rank."""
    more = sum(
        first[f"{phase}_seconds"] * (row[load] / first[load] - 1)
        for phase, load in LOADS.items()
        if first.get(load) and load in row
    )
    return float(1 + more / first["step_seconds_median"])


def tabulate(outcomes: dict[Run, Outcome], weak: bool, per_node: int | None) -> list[Json]:
    """A row for each count. The smallest count with a valid run has efficiency 1."""
    rows = [
        summarise(ranks, [outcome for run, outcome in outcomes.items() if run.ranks == ranks], per_node)
        for ranks in sorted({run.ranks for run in outcomes})
    ]
    measured = [row for row in rows if row["valid_runs"]]
    for row in measured:
        faster = measured[0]["step_seconds_median"] / row["step_seconds_median"]
        larger = row["ranks"] / measured[0]["ranks"]
        if weak:
            row["work"] = relative_work(row, measured[0])
            faster *= row["work"]
        row["speedup"], row["efficiency"] = (faster * larger, faster) if weak else (faster, faster / larger)
    return rows


def write_table(rows: list[Json], path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, COLUMNS)
        table.writeheader()
        table.writerows(rows)
    print(path)


def print_table(rows: list[Json]) -> None:
    print(f"\n{'ranks':>8}{'valid':>7}{'s a step':>12}{'FOM':>12}{'speed-up':>10}{'efficiency':>12}")
    for row in rows:
        line = f"{row['ranks']:>8}{row['valid_runs']:>7}"
        if row["valid_runs"]:
            line += f"{row['step_seconds_median']:>12.4g}{row.get('fom_median', math.nan):>12.4g}"
            line += f"{row['speedup']:>10.2f}{row['efficiency']:>12.1%}  {row['class']}"
        print(line.rstrip())
