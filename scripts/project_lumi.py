#!/usr/bin/env python3
"""A model of the balanced benchmark on all of LUMI-G, from a dry run's counts and from measured rates."""

import argparse
import json
import math
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common.runs import CROWDED, ROOT, launcher

DECK = str(ROOT / "inputs/benchmark/balanced.yaml")
Json = dict[str, Any]

# Assumed of one GCD and its share of the network. None of these was measured with Tuisku.
MEMORY_BYTES_PER_SECOND = 1.3e12
GEMM_PER_SECOND = 20e12
PEAK_PER_SECOND = 47.9e12
LINK_BYTES_PER_SECOND = 12.5e9
LAUNCH_SECONDS = 5e-6
DEVICE_WAIT_SECONDS = 15e-6
HOP_SECONDS = 3e-6
MESSAGE_SECONDS = 1e-6

# Measured on an H200, with prototypes of the kernels and with cuSOLVER. A GCD is given the same shares of its limits.
H200_READ_BYTES_PER_SECOND = 4368e9
H200_PEAK_PER_SECOND = 67e12  # from its data sheet
H200_PARTICLES_PER_SECOND = 9.6e9
H200_SYMV_BYTES_PER_SECOND = {8192: 3046e9, 16384: 3679e9, 32768: 4149e9, 49152: 4262e9}  # by order, in double
H200_INVERSION_PER_SECOND = 16384**3 / (0.037 + 0.224)

OF_H200 = MEMORY_BYTES_PER_SECOND / H200_READ_BYTES_PER_SECOND
WINDOW_MARGINS = 8  # the nodes that a multigrid window adds along a divided axis


@dataclass
class Rates:
    """Measured here. The first is the bytes that a triad would move in the time of that work."""

    cell_iteration: float
    iterations: float
    rounds: float
    """How many iterations' worth a whole step sends, with its particles, residuals and checks."""
    placing_seconds_per_point: float
    pivot_seconds: float


class Program:
    def __init__(self, path: Path, directory: Path) -> None:
        self.path, self.directory = path.resolve(), directory

    def result(self, file: str, *words: str, ranks: int = 1) -> tuple[Json, float]:
        start = time.monotonic()
        command = [*launcher(ranks), str(self.path), *words]
        subprocess.run(command, cwd=self.directory, env=os.environ | CROWDED, check=True, stdout=subprocess.DEVNULL)
        return json.loads((self.directory / file).read_bytes()), time.monotonic() - start

    def bench(self, name: str, kernel: str, *flags: str) -> Json:
        kernels = self.result("bench.out/report.json", "bench", name, *flags)[0]["kernels"]
        return next(entry for entry in kernels if entry["name"] == kernel)

    def plan(self, ranks: int, factor: int, conductors: str) -> tuple[Json, float]:
        growth = f"--set=growth={{factor: {factor}, conductors: {conductors}}}"
        return self.result("plan.json", DECK, "--weak", "--dry-run", f"--ranks={ranks}", growth, "--plan=plan.json")


def measure(program: Program) -> Rates:
    triad = 1e9 * program.bench("stream", "triad")["gb_per_s"]
    run = program.result("balanced.out/report.json", DECK)[0]
    per_step = {phase: triad * seconds / run["steps"] for phase, seconds in run["seconds"].items()}
    held, iterations = run["over_ranks"], run["solver"]["iterations_mean"]
    placed, placing_seconds = program.plan(1, 64, "enlarge")
    spread = program.result("balanced.out/report.json", DECK, "--weak", ranks=8)[0]
    planned = program.plan(8, 1, "enlarge")[0]["per_iteration"]
    rounds = max(
        spread["over_ranks"][sent]["max"] / spread["steps"] / planned[counted]
        for sent, counted in (("messages", "messages"), ("bytes", "bytes"), ("collectives", "reductions"))
    )
    return Rates(
        per_step["sparse"] / held["cells"]["max"] / iterations,
        iterations,
        rounds,
        placing_seconds / placed["matrix"]["order"],
        program.bench("cholesky", "cholesky", "--n=256")["seconds"],
    )


def set_up(plan: Json, rates: Rates) -> dict[str, float]:
    matrix = plan["matrix"]
    order, (height, width) = matrix["order"], matrix["grid"]
    pivots, spread = order / matrix["tile_order"], height * width
    panel = (matrix["row_blocks"] + matrix["column_blocks"]) * matrix["tile_order"] ** 2 * 8 if spread > 1 else 0
    piece = 64**2 * math.sqrt(3) * len(plan["deck"]["conductors"])  # the most points in a piece with its margin
    products = order**3 / spread / (H200_INVERSION_PER_SECOND * PEAK_PER_SECOND / H200_PEAK_PER_SECOND)
    collectives = 6 * (2 * math.log2(spread) * HOP_SECONDS + DEVICE_WAIT_SECONDS)
    copies = 2 * (matrix["row_blocks"] + matrix["column_blocks"]) * LAUNCH_SECONDS  # of the tiles that turn
    in_turn = pivots * (rates.pivot_seconds + collectives + copies + 2 * panel / LINK_BYTES_PER_SECOND)
    return {
        "Placing a piece's points": (min(order, piece) if spread > 1 else order) * rates.placing_seconds_per_point,
        "Inverting C: products": products,
        "Inverting C: pivots and panels, beyond those": max(0, in_turn - products),
    }


def work(plan: Json, rates: Rates) -> dict[str, float]:
    """What the fullest rank's share would take on a GPU of its own."""
    matrix = plan["matrix"]
    copies = math.ceil(matrix["copies"] / math.prod(plan["parts"]))
    products = 2 * copies * matrix["order"] ** 2 / GEMM_PER_SECOND if matrix["copies"] > 1 else 0
    nearest = min(H200_SYMV_BYTES_PER_SECOND, key=lambda order: abs(4 * order**2 - matrix["bytes"]))
    symv = max(matrix["bytes"] / (OF_H200 * H200_SYMV_BYTES_PER_SECOND[nearest]), products)
    return {
        "Particles": plan["particles"] / (OF_H200 * H200_PARTICLES_PER_SECOND),
        "Sparse solver": rates.iterations * plan["cells"] * rates.cell_iteration / MEMORY_BYTES_PER_SECOND,
        "SYMV": rates.iterations * plan["per_iteration"]["symvs"] * symv,
    }


def overheads(plan: Json, rates: Rates) -> dict[str, float]:
    counts = plan["per_iteration"]
    each_round = {
        "Launches": counts["launches"] * LAUNCH_SECONDS,
        "Waits for the device": counts["device_waits"] * DEVICE_WAIT_SECONDS,
        "Exchanges": counts["exchanges"] * HOP_SECONDS
        + counts["messages"] * MESSAGE_SECONDS
        + counts["bytes"] / LINK_BYTES_PER_SECOND,
        "Reductions": 2 * (counts["reduction_depth"] * HOP_SECONDS + counts["reduction_bytes"] / LINK_BYTES_PER_SECOND),
    }
    return {name: rates.rounds * seconds for name, seconds in each_round.items()}


def repeated_share(plan: Json) -> float:
    """The nodes that a rank sweeps for others, in its windows and on merged levels, beside its own."""
    swept = sum(
        math.prod(n + WINDOW_MARGINS * (n < whole) for n, whole in zip(level["block"], level["cells"], strict=True))
        for level in plan["levels"]
    )
    own = sum(math.prod(level["cells"]) for level in plan["levels"]) / math.prod(plan["parts"])
    return float(swept / own - 1)


def step(plan: Json, rates: Rates) -> dict[str, float]:
    parts = work(plan, rates)
    return parts | {"Repeated sweeps": parts["Sparse solver"] * repeated_share(plan)} | overheads(plan, rates)


def efficiency(plan: Json, alone: Json, rates: Rates) -> float:
    """Against one GPU that has the fullest rank's work. Idle ranks count as lost."""
    ideal = sum(work(plan, rates).values()) + sum(overheads(alone, rates).values())
    return float(ideal / sum(step(plan, rates).values()) * math.prod(plan["parts"]) / plan["ranks"])


def print_table(title: str, columns: dict[str, dict[str, float]], scale: float) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n" + "|---" * (1 + len(columns)) + "|")
    for parts in columns.values():
        parts["All"] = sum(parts.values())
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(f'{scale * parts[name]:.1f}' for parts in columns.values())} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ranks", type=int, default=23_824)
    parser.add_argument("--factor", type=int, default=294, help="a rank's share, in decks; 294 half fills a GCD")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/tuisku")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        program = Program(options.program, Path(directory))
        rates = measure(program)
        plans = {kind: program.plan(options.ranks, options.factor, kind)[0] for kind in ("enlarge", "repeat")}
        alone = {kind: program.plan(1, options.factor, kind)[0] for kind in plans}
    print(f"A MODEL of {options.ranks} GCDs, and no measurement of them. Measured here:")
    for name, value in vars(rates).items():
        print(f"  {name:<28}{value:.3g}")
    print_table("Set-up, s", {kind: set_up(plan, rates) for kind, plan in plans.items()}, 1)
    print_table("A step, ms", {kind: step(plan, rates) for kind, plan in plans.items()}, 1e3)
    for kind, plan in plans.items():
        print(
            f"\n{kind}: {plan['bytes'] / 1e9:.1f} GB a rank, weak efficiency {efficiency(plan, alone[kind], rates):.1%}"
        )
        print(f"  an iteration: {', '.join(f'{count:.0f} {name}' for name, count in plan['per_iteration'].items())}")


if __name__ == "__main__":
    main()
