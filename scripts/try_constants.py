#!/usr/bin/env python3
"""Runs validation decks with each constant of physics/tuned.hpp at half and at twice its value, and prints a table.

An entry is the largest change of any check, over that check's tolerance. It is empty if no deck's history changes in
its first steps. Without --only, the last row shows what another seed does. The script builds a program of its own in
build-trial/, whose constants can be scaled when it starts. It goes on where it was stopped.
"""

import argparse
import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from common.runs import ROOT, Report

BUILD = ROOT / "build-trial"
CONSTANT = r"inline constexpr double (\w+) = (.*);"
FACTOR = """#include <cstdlib>
inline double trial_factor(const char* name) {
  const char* given = std::getenv(name);
  return given != nullptr ? std::atof(given) : 1;
}
"""
PILOT = ["time.steps=45", "time.average_from=1", "checks=[]"]  # past two Gauss corrections


class Trial(NamedTuple):
    name: str
    """A constant's, or "seed"."""
    factor: float


def build() -> list[str]:
    """Returns the names of the constants."""
    header = (ROOT / "physics/tuned.hpp").read_text()
    scaled = re.sub(CONSTANT, r'inline const double \1 = \2 * trial_factor("TRIAL_\1");', header)
    scaled = scaled.replace("#pragma once\n", "#pragma once\n" + FACTOR)
    path = BUILD / "scaled/physics/tuned.hpp"
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text() != scaled:
        path.write_text(scaled)
    flags = [f"-DCMAKE_CXX_FLAGS=-iquote {BUILD}/scaled", "-DTUISKU_TESTS=OFF", "--no-warn-unused-cli"]
    for words in (["--preset", "cpu", "-B", str(BUILD), *flags], ["--build", str(BUILD), "--target", "tuisku"]):
        subprocess.run(["cmake", *words], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    return [name for name, _ in re.findall(CONSTANT, header)]


def run(case: str, trial: Trial | None, output: Path, words: list[str]) -> Path:
    directory = output / case / ("base" if trial is None else f"{trial.name}_{trial.factor}")
    if not (directory / "report.json").exists():
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        if trial is not None and trial.name == "seed":
            words = [*words, f"seed={trial.factor}"]
        elif trial is not None:
            environment[f"TRIAL_{trial.name}"] = str(trial.factor)
        command = [str(BUILD / "bin/tuisku"), str(ROOT / f"inputs/validation/{case}.yaml"), f"--output={directory}"]
        result = subprocess.run([*command, *(f"--set={word}" for word in words)], env=environment, capture_output=True)
        if result.returncode not in (0, 2):
            raise RuntimeError(f"{directory}: {result.stderr.decode()}")
    return directory


def checks(directory: Path) -> list[Report]:
    report = json.loads((directory / "report.json").read_text())
    names = {check["name"] for check in report["deck"]["checks"]}
    return [check for check in report["checks"] if check["name"] in names]


def largest_change(cases: list[str], trial: Trial, output: Path) -> str:
    changes = []
    for case in cases:
        pilots = [run(case, own, output / "pilots", PILOT) / "history.csv" for own in (None, trial)]
        if pilots[0].read_bytes() == pilots[1].read_bytes():
            continue
        base, tried = (checks(run(case, own, output, [])) for own in (None, trial))
        if len(tried) < len(base) or any(check["value"] is None for check in tried):
            return f"**{case} stops**"
        changes += [
            (not b["passed"], abs(b["value"] - a["value"]) / a["tolerance"], case)
            for a, b in zip(base, tried, strict=True)
        ]
    if not changes:
        return ""
    fails, change, case = max(changes)
    return f"**{change:.2f}, {case} fails**" if fails else f"{change:.2f}, {case}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="deck names; all by default")
    parser.add_argument("--only", nargs="+", metavar="CONSTANT", help="try these, and not all")
    parser.add_argument("--output", type=Path, default=Path("constants.out"))
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="runs at a time, each on one thread")
    options = parser.parse_args()
    cases = options.cases or sorted(deck.stem for deck in ROOT.glob("inputs/validation/*.yaml"))
    names = build()
    if unknown := set(options.only or []) - set(names):
        parser.error(f"physics/tuned.hpp has no {', '.join(sorted(unknown))}")
    rows = [(Trial(name, 0.5), Trial(name, 2)) for name in options.only or names]
    rows += [] if options.only else [(Trial("seed", 2), Trial("seed", 3))]

    print("| Constant | Half | Twice |\n|---|---|---|")
    with ThreadPoolExecutor(options.jobs) as pool:
        for output, words in ((options.output / "pilots", PILOT), (options.output, [])):
            for started in [pool.submit(run, case, None, output, words) for case in cases]:
                started.result()
        entries = pool.map(lambda trial: largest_change(cases, trial, options.output), [t for row in rows for t in row])
        for row in rows:
            print(f"| `{row[0].name}` | {next(entries)} | {next(entries)} |", flush=True)


if __name__ == "__main__":
    main()
