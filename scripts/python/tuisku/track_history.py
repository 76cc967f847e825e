"""The history's file: a line of JSON for each report, only ever appended to. docs/tracking.md gives the format."""

import codecs
import contextlib
import fcntl
import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from tuisku.results import ResultsError
from tuisku.track_record import Key, Record

FORMAT = 1
OPENING = b'{"format":'


def encode(record: Record) -> bytes:
    return json.dumps({"format": FORMAT, **vars(record), "key": record.key._asdict()}).encode() + b"\n"


def decode(content: bytes, path: Path) -> dict[str, Record]:
    """By id, in the file's order. Of two lines with one id the first counts."""
    records: dict[str, Record] = {}
    damaged = {}
    for number, raw in enumerate(content.splitlines(), 1):
        if not (line := raw.removeprefix(codecs.BOM_UTF8).strip()):
            continue
        try:
            row = json.loads(line)
            if row["format"] > FORMAT:
                raise ResultsError(f"{path}:{number}: format {row['format']} needs a later release of tuisku-track")
            key = Key(*(row["key"][name] for name in Key._fields))
            context = dict(row["context"])
            record = Record(row["id"], row["commit"], key, row["seconds"], row["peers"], context, row.get("day"))
            records.setdefault(record.id, record)
        except (ValueError, KeyError, TypeError, AttributeError):
            damaged[number] = line
    torn = all(OPENING.startswith(line.rstrip(b"\0")[: len(OPENING)]) for line in damaged.values())
    if not records and not torn:
        raise ResultsError(f"{path} is not a history as tuisku-track writes it, in UTF-8")
    for number in damaged:
        print(f"Warning: {path}:{number} is damaged, and is passed over.", file=sys.stderr)
    return records


def load(path: Path) -> list[Record]:
    if not path.is_file():
        raise ResultsError(f"there is no history {path}; `tuisku-track add` starts one")
    with path.open("rb") as file:
        with contextlib.suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_SH)
        return list(decode(file.read(), path).values())


def append(path: Path, records: Iterable[Record]) -> tuple[int, dict[str, Record]]:
    """Adds those that it lacks. Returns their number, and all that it now holds, by id."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX)
        except OSError:
            print(f"Warning: {path} cannot be locked here, so add from one node at a time.", file=sys.stderr)
        file.seek(0)
        content = file.read()
        held = decode(content, path)
        lines = [encode(held.setdefault(record.id, record)) for record in records if record.id not in held]
        if lines:
            file.write(b"".join([b"\n" if content and not content.endswith(b"\n") else b"", *lines]))
            file.flush()
            os.fsync(file.fileno())
    return len(lines), held
