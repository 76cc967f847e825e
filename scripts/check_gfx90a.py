#!/usr/bin/env python3
"""Reads the machine code of a HIP build, and fails if it has one of the faults that docs/gpus.md lists."""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def kernels(program: Path, suffix: str) -> Iterator[tuple[str, int, int, str]]:
    """Yields each of Tuisku's kernels: its symbol, its registers, how many it spills, and its instructions."""
    image = program.read_bytes()
    for offset, size in re.findall(r"gfx90a.*#offset=(\d+)&size=(\d+)", output_of("roc-obj-ls", program)):
        with tempfile.NamedTemporaryFile() as code:
            Path(code.name).write_bytes(image[int(offset) : int(offset) + int(size)])
            notes = output_of(f"llvm-readelf{suffix}", "--notes", code.name)
            listing = output_of(f"llvm-objdump{suffix}", "--disassemble", "--mcpu=gfx90a", code.name)
        bodies = dict(re.findall(r"^\w+ <(_Z\w+)>:\n(.*?)(?=^\w+ <_Z|\Z)", listing, re.M | re.S))
        pattern = r"\.symbol: +(\w+)\.kd.*?\.vgpr_count: +(\d+).*?\.vgpr_spill_count: +(\d+)"
        for symbol, registers, spilled in re.findall(pattern, notes, re.S):
            if "tuisku" in symbol:
                yield symbol, int(registers), int(spilled), bodies[symbol]


def faults_of(symbol: str, spilled: int, body: str) -> list[str]:
    faults = []
    if spilled > 0:
        faults.append(f"it spills {spilled} registers")
    elif re.search("TeamPass|TeamAssembly|OnNodes|WarpColumns", symbol) and re.search("(buffer|scratch)_store", body):
        faults.append("it keeps an array in memory, and not in registers")
    # Kokkos takes a lock on its global scratch memory at the start of every team kernel, with one such loop.
    if len(re.findall(r"atomic_cmpswap|ds_cmpst", body)) > ("TeamPolicy" in symbol):
        faults.append("it has a compare-and-swap loop")
    if "launch_local_memory" not in symbol:
        faults.append("its parameters do not go as the launch's arguments")
    if "WarpColumns" in symbol and len(re.findall(r"(?:global|flat)_load_dwordx4", body)) < 8:
        faults.append("it does not load 16 bytes at a time")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--llvm-suffix", default="-15", help="of the LLVM tools' names; Debian's by default")
    options = parser.parse_args()

    found = list(kernels(options.program, options.llvm_suffix))
    faults = [
        f"{fault}: {output_of(f'llvm-cxxfilt{options.llvm_suffix}', symbol)[:300].strip()}"
        for symbol, _, spilled, body in found
        for fault in faults_of(symbol, spilled, body)
    ]
    if not any("WarpColumns" in symbol for symbol, *_ in found):
        faults.append("the SYMV was not found")
    atomic = sum("atomic_add_f" in body for *_, body in found)
    if atomic == 0:
        faults.append("no kernel has a floating-point atomic; is this a build for gfx90a?")
    if faults:
        sys.exit("\n".join(faults))
    most = max(registers for _, registers, _, _ in found)
    print(f"{len(found)} kernels, {atomic} with hardware atomics; none spills, and the largest has {most} registers")


if __name__ == "__main__":
    main()
