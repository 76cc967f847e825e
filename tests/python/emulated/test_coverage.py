"""After the other tests: each line of kernels/ that a GPU build compiles has run."""

import json
import os
import re
import subprocess
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[3]
BUILD = Path(os.environ["TUISKU"]).parents[1]

# What no small run on a GPU can reach, by file and the text of its line.
UNREACHABLE = {
    "kernels/grid/block.hpp": r".",  # index arithmetic, of which the linker keeps the copies in src/
    "kernels/particles/store/movers.cpp": r"more than 2\^31",
    "kernels/tuning.cpp": r"^wait_for_device",  # for a tuning tool, which the emulator cannot load
}


def test_no_line_is_left_out():
    # Of an inline function that src/ also has, the linker may keep that copy, which counts nothing.
    symbols = subprocess.check_output(["nm", "--defined-only", "-j", BUILD / "libtuisku_core.a"], text=True)
    in_src = set(symbols.split())
    runs = Counter()
    for notes in (BUILD / "CMakeFiles/tuisku_kernels.dir").rglob("*.gcno"):
        text = subprocess.run(["gcov", "--json-format", "--stdout", notes], check=True, capture_output=True).stdout
        for source in json.loads(text)["files"]:
            path = (BUILD / source["file"]).resolve()
            if path.is_relative_to(ROOT / "kernels"):
                for line in source["lines"]:
                    if line["count"] > 0 or line.get("function_name") not in in_src:
                        runs[path, line["line_number"]] += line["count"]
    compiled = {path for path, _ in runs}
    of_others = {*(ROOT / "kernels/models/ports").iterdir(), ROOT / "kernels/device_sycl.cpp"}
    assert compiled >= set((ROOT / "kernels").rglob("*.cpp")) - of_others

    missed = []
    for path, number in sorted(place for place, count in runs.items() if count == 0):
        name, line = str(path.relative_to(ROOT)), path.read_text().splitlines()[number - 1].strip()
        if line != "}" and not re.search(UNREACHABLE.get(name, "$^"), line):
            missed.append(f"{name}:{number}: {line}")
    assert not missed, "\n".join(missed)
