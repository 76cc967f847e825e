"""The order of a history's runs: by their commits or, for one build, by their days."""

import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from tuisku.results import ResultsError
from tuisku.track_record import Record, shown

Place = tuple[int, bool]
"""In the order, and whether the tree had changes on top of that commit."""


@dataclass
class Commit:
    """The runs of one commit or, in the order of `by_day`, of one day."""

    name: str
    position: int | None
    """In git's history, if that is known."""
    runs: list[Record] = field(default_factory=list)


def git(checkout: Path, *words: str, text: str = "") -> list[str]:
    result = subprocess.run(
        ["git", "-C", str(checkout), *words], input=text, capture_output=True, encoding="utf-8", errors="replace"
    )
    if result.returncode != 0:
        raise ResultsError(f"cannot read the commits of {checkout}: {result.stderr.strip()}")
    return result.stdout.splitlines()


def places_in_git(names: list[str], checkout: Path) -> dict[str, Place]:
    """Of those names that lead to HEAD."""
    history = git(checkout, "rev-list", "--topo-order", "--reverse", "HEAD", "--")
    positions = {commit: position for position, commit in enumerate(history)}
    questions = "".join(f"{shown(name.removesuffix('-dirty'))}^{{commit}}\n" for name in names)
    answers = git(checkout, "cat-file", "--batch-check=%(objectname)", text=questions)
    return {
        name: (positions[answer], name.endswith("-dirty"))
        for name, answer in zip(names, answers, strict=True)
        if answer in positions
    }


def by_commit(records: list[Record], checkout: Path | None, since: str | None) -> list[Commit]:
    """The oldest first. Without a checkout, in the order of their first appearance."""
    names = list(dict.fromkeys(record.commit for record in records))
    if checkout is None:
        places = {name: (position, False) for position, name in enumerate(names)}
    else:
        places = places_in_git([*names, since] if since else names, checkout)
        if strangers := [name for name in names if name not in places]:
            print(shown(f"Warning: left out, as not in {checkout}'s history: {', '.join(strangers)}"), file=sys.stderr)
    if since is not None and since not in places:
        raise ResultsError(f"--since: {checkout or 'the history'} has no commit {shown(since)}")
    commits: dict[Place, Commit] = {}
    for record in records:
        if (place := places.get(record.commit)) is not None and (since is None or place >= places[since]):
            commits.setdefault(place, Commit(record.commit, place[0] if checkout else None)).runs.append(record)
    if not commits:
        raise ResultsError("no run is left to check")
    return [commits[place] for place in sorted(commits)]


def by_day(records: list[Record], commit: str | None, since: str | None) -> list[Commit]:
    """The runs of one commit, by default that of the newest run, with the oldest day first."""
    dated = sorted((record for record in records if record.day), key=lambda record: record.day or "")
    if not dated:
        raise ResultsError("no run has a date; add older reports to a new history with --date")
    commit = commit or dated[-1].commit
    own = [record for record in dated if record.commit == commit]
    for count, why in ((len(records) - len(dated), "no date"), (len(dated) - len(own), f"not the commit {commit}")):
        if count:
            print(shown(f"Warning: runs left out, since they have {why}: {count}"), file=sys.stderr)
    days: dict[str, Commit] = {}
    for record in own:
        if record.day and record.day >= (since or ""):
            days.setdefault(record.day, Commit(record.day, None)).runs.append(record)
    if not days:
        raise ResultsError("no run is left to check")
    return list(days.values())
