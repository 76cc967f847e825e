#!/usr/bin/env python3
"""Reads the machine code of a CUDA build, and fails if it has one of the faults that docs/gpus.md lists."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

HOT = {
    "the pass": "TeamPass",
    "the assembly": "TeamAssembly",
    "the stencils": "OnNodes",
    "the small kernels": "BatchKernel",
    "the SYMV": "WarpColumns",
}
# A sweep on cubes with no added diagonal, in which a thread takes eight nodes.
SMOOTHER, NODES, MOST_FOR_NODE = r"SmoothingBodyILb1ELN\w+6SwitchE1EL\w{2,4}_0EEELi8E", 8, 130


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def kernels(program: Path) -> dict[str, list[str]]:
    """The operations of each of Tuisku's kernels, by its symbol."""
    functions = re.findall(r"Function : (\w+)\n(.*?)\.{10}", output_of("cuobjdump", "--dump-sass", program), re.S)
    operation = r"/\*[0-9a-f]{4,}\*/ +(?:@!?\w+ +)?([\w.]+)"
    return {symbol: re.findall(operation, body) for symbol, body in functions if "tuisku" in symbol}


def faults_of(symbol: str, operations: list[str]) -> list[str]:
    faults = []
    if "launch_local_memory" not in symbol:
        faults.append("its parameters do not go as the launch's arguments")
    if any(name in symbol for name in HOT.values()) and any(op.startswith(("STL", "LDL")) for op in operations):
        faults.append("it spills")
    if HOT["the pass"] in symbol and any(re.match(r"ATOM\.E\.(ADD|EXCH)", op) for op in operations):
        faults.append("it has atomics on generic addresses")
    if HOT["the SYMV"] in symbol and sum(bool(re.match(r"LDG.*\.128", op)) for op in operations) < 8:
        faults.append("it does not load 16 bytes at a time")
    return [f"{fault}: {output_of('c++filt', symbol)[:300].strip()}" for fault in faults]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="CUDA's cuobjdump and nvdisasm must be on PATH.")
    parser.add_argument("program", type=Path)
    found = kernels(parser.parse_args().program)

    faults = [fault for symbol, operations in found.items() for fault in faults_of(symbol, operations)]
    faults += [f"no kernel of {what} was found" for what, name in HOT.items() if not any(name in s for s in found)]
    smoothers = [operations for symbol, operations in found.items() if re.search(SMOOTHER, symbol)]
    if not smoothers:
        sys.exit("\n".join([*faults, "the smoother was not found"]))
    # Only padding follows the last exit.
    per_node = (len(smoothers[0]) - smoothers[0][::-1].index("EXIT")) / NODES
    if per_node > MOST_FOR_NODE:
        faults.append(f"the smoother has {per_node:.0f} instructions for a node, and may have {MOST_FOR_NODE}")
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(found)} kernels have no fault; the smoother has {per_node:.0f} instructions for a node")


if __name__ == "__main__":
    main()
