#!/usr/bin/env python3
"""Draws speed against order from the reports of `tuisku bench symv`, a panel for each. Needs matplotlib."""

import argparse
import json
from pathlib import Path

import matplotlib.pyplot as plt


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path)
    parser.add_argument("reports", type=Path, nargs="+", metavar="report.json")
    options = parser.parse_args()

    count = len(options.reports)
    figure, panels = plt.subplots(1, count, figsize=(3.4 * count, 3.4), layout="constrained", squeeze=False)
    for panel, path in zip(panels.flat, options.reports, strict=True):
        report = json.loads(path.read_text())
        kernels = [kernel for kernel in report["kernels"] if kernel["name"] == "symv" or kernel["variant"] == "read"]
        for variant in dict.fromkeys(kernel["variant"] for kernel in kernels):
            points = [(kernel["n"], kernel["gb_per_s"]) for kernel in kernels if kernel["variant"] == variant]
            panel.plot(*zip(*points, strict=True), "k:" if variant == "read" else ".-", label=variant)
        panel.set_xscale("log", base=2)
        title = f"{kernels[0]['precision']}, threads: {report['threads']}"
        panel.set(title=title, xlabel="n", ylabel="GB/s of one triangle", ylim=(0, None))
    panels[0, 0].legend()
    figure.savefig(options.image, dpi=80)


if __name__ == "__main__":
    main()
