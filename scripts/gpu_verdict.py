#!/usr/bin/env python3
"""Judges the folder that check_gpu.sh has filled, and writes its verdict.md. Exits with 2 if any step failed."""

import csv
import json
import sys
from pathlib import Path
from typing import Any

STORED = Path(__file__).resolve().parents[1] / "tests/gpu"
TOLERANCE = 1e-8  # of a column's largest value; the decks solve to 1e-11
EXITS = {"2": "a wrong answer", "5": "slow", "124": "out of time", "137": "out of time"}

Report = dict[str, Any]


def read_columns(path: Path) -> dict[str, list[float]]:
    with path.open(newline="") as file:
        header, *rows = csv.reader(file)
    return {name: [float(row[n]) for row in rows] for n, name in enumerate(header)}


def history_fault(found: dict[str, list[float]], stored: dict[str, list[float]]) -> str:
    if found.keys() != stored.keys() or found["step"] != stored["step"]:
        return "other rows or columns than the CPU's"
    for name, expected in stored.items():
        allowed = TOLERANCE * max(map(abs, expected))
        if name in ("iterations", "residual"):
            continue
        for step, value, right in zip(found["step"], found[name], expected, strict=True):
            if not abs(value - right) <= allowed:
                return f"{name} is {value:.10g} at step {step:.0f}, and {right:.10g} on the CPU"
    return ""


def fault_of(folder: Path, name: str, status: str) -> str:
    if status != "0":
        return f"{EXITS.get(status, f'exit status {status}')}; see {name}.log"
    if not name.startswith("history_"):
        return ""
    deck = name.removeprefix("history_").rpartition("_")[0]
    return history_fault(read_columns(folder / name / "history.csv"), read_columns(STORED / f"{deck}.csv"))


def speed_rows(report: Report, variant: str) -> list[str]:
    """Each of Tuisku's kernels, beside the other variants and the speed of reading."""
    rows = []
    for own in (kernel for kernel in report["kernels"] if kernel["variant"] == variant):
        key, unit = ("gflop_per_s", "Gflop/s") if own["name"] == "cholesky" else ("gb_per_s", "GB/s")
        speed = f"{own[key]:.4g} {unit}"
        if own["name"] in ("particle_phases", "whole_step"):
            speed = f"{own['gb_per_s'] / 96:.3g} G particle-steps/s"
        peers = [
            f"{peer['variant']} {own[key] / peer[key]:.2f}"
            for peer in report["kernels"]
            if peer["name"] in (own["name"], "read") and peer["variant"] != variant
        ]
        rows.append(f"| {own['name']} | {own['n']} | {own['precision']} | {speed} | {', '.join(peers)} |")
    return rows


def run_rows(reports: dict[str, Report]) -> list[str]:
    """The speeds of the real decks and the suite's score."""
    speeds = {name: r["fom"]["particle_steps_per_second"] for name, r in reports.items() if name.startswith("deck_")}
    if "suite" in reports:
        speeds["suite"] = reports["suite"]["suite"]["score"]
    rows = [f"| {name} | {speed / 1e9:.3g} |" for name, speed in speeds.items()]
    return ["", "| Run | G particle-steps/s |", "|---|---|", *rows] if rows else []


def describe_machine(report: Report) -> str:
    origin = report["provenance"]
    return (
        f"{origin['devices'][0]}, {origin['runtime']}, Kokkos {origin['libraries']['kokkos']}, {origin['compiler']}; "
        f"Tuisku {origin['commit']}."
    )


def main() -> int:
    folder = Path(sys.argv[1])
    steps = [line.split("\t") for line in (folder / "steps.tsv").read_text().splitlines()]
    faults = {name: fault_of(folder, name, status) for name, status, _ in steps}
    failed = [name for name, fault in faults.items() if fault]
    paths = {name: folder / name / "report.json" for name in faults if name not in failed}
    reports = {name: json.loads(path.read_bytes()) for name, path in paths.items() if path.exists()}

    lines = [f"# FAILED: {', '.join(failed)}" if failed else "# Passed", ""]
    lines += [describe_machine(next(iter(reports.values()))), ""] if reports else []
    lines += ["| Step | Seconds | |", "|---|---|---|"]
    lines += [f"| {name} | {seconds} | {faults[name] or 'passed'} |" for name, _, seconds in steps]
    lines += ["", "| Kernel | Size | Precision | Speed | Tuisku's speed over that of |", "|---|---|---|---|---|"]
    for name, report in reports.items():
        if name.startswith("bench_"):
            lines += speed_rows(report, "kokkos" if name == "bench_models" else "tuisku")
    lines += run_rows(reports)
    text = "\n".join(lines) + "\n"
    (folder / "verdict.md").write_text(text)
    print(f"\n{text}\nThis is in {folder / 'verdict.md'}")
    return 2 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
