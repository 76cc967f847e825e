"""Which steps in a history are regressions, and how they are told."""

import math
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Literal

import numpy as np

from tuisku.track_order import Commit
from tuisku.track_record import Key, shown
from tuisku.track_series import Table
from tuisku.track_steps import Levels, Step

Measure = Literal["ratio", "seconds"]


@dataclass(frozen=True)
class Limits:
    tolerance: float = 0.05
    alpha: float = 0.01
    drift: float = 0.2


@dataclass
class Finding:
    verdict: Literal["Regression", "Mended", "Unsure"]
    measure: Measure
    commit: int
    text: str


@dataclass
class Track:
    """One kernel, phase or figure."""

    name: str
    levels: dict[Measure, Levels]
    steps: dict[Measure, list[Step]] = field(default_factory=dict)
    reach: dict[Measure, float] = field(default_factory=dict)
    """The least step at the next commit that would raise an alarm."""
    findings: list[Finding] = field(default_factory=list)


def percent(logarithm: float) -> str:
    return f"{100 * math.expm1(logarithm):.0f} %" if logarithm < math.log(1e6) else "any amount"


class Trend:
    """The runs with one key. Its `unit` is what each of its commits stands for: a commit or a day."""

    def __init__(self, key: Key, commits: list[Commit], unit: str) -> None:
        self.key, self.unit = key, unit
        self.commits = [replace(c, runs=runs) for c in commits if (runs := [r for r in c.runs if r.key == key])]
        self.commit_of_run = np.repeat(np.arange(len(self.commits)), [len(commit.runs) for commit in self.commits])
        self.table = Table([run for commit in self.commits for run in commit.runs])
        self.tracks = []
        for name, seconds in self.table.seconds.items():
            levels: dict[Measure, Levels] = {"seconds": Levels(seconds, self.commit_of_run, drifts=True)}
            if self.table.peers[name]:
                levels = {"ratio": Levels(self.table.ratio(name), self.commit_of_run), **levels}
            self.tracks.append(Track(name, levels))

    @property
    def regressed(self) -> bool:
        return any(finding.verdict == "Regression" for track in self.tracks for finding in track.findings)

    def judge(self, track: Track, limits: Limits, chance: float) -> None:
        least = math.log1p(limits.tolerance)
        for measure, levels in track.levels.items():
            if len(levels) < 2:
                continue
            drift = math.log1p(limits.drift) if measure == "seconds" and not levels.shows_drift else 0
            steps = track.steps[measure] = levels.steps(chance, least)
            last = levels.steps_at(sorted({*(step.at for step in steps), len(levels) - 1}))[-1]
            track.reach[measure] = max(least, drift + last.margin(chance))
            for n, step in enumerate(steps):
                commit = int(levels.commits[step.at])
                places = {commit, *levels.commits[levels.rivals(step)]}
                if step.size < 0 or step.chance(drift) > chance or any(f.commit in places for f in track.findings):
                    continue
                if measure == "ratio" and not self.is_its_own(track, step, least):
                    continue
                stands = min(accumulate(later.size for later in steps[n:])) > least
                text = self.describe(measure, levels, step)
                track.findings.append(Finding("Regression" if stands else "Mended", measure, commit, text))
        if len(seconds := track.levels["seconds"]) > 1 and not track.findings:
            step = seconds.steps_at([1 + int(seconds.gains(0, len(seconds)).argmax())])[0]
            if step.size > least and (step.freedom == 0 or step.chance() < 0.1):
                commit = int(seconds.commits[step.at])
                text = f"takes {percent(step.size)} more seconds from {self.commits[commit].name} on, as noise might"
                track.findings.append(Finding("Unsure", "seconds", commit, text))

    def is_its_own(self, track: Track, step: Step, least: float) -> bool:
        """A ratio also rises when the peers get faster."""
        commits, seconds = track.levels["ratio"].commits, track.levels["seconds"]
        before, after = (
            np.isin(self.commit_of_run, part).astype(float)
            for part in (commits[step.begin : step.at], commits[step.at : step.end])
        )
        if self.table.beside_most(track.name, before, after) <= least:
            return False
        ends = np.searchsorted(seconds.commits, commits[[step.begin, step.at, step.end - 1]]) + [0, 0, 1]
        own = next(s for s in seconds.steps_at(sorted({*ends.tolist()} - {0, len(seconds)})) if s.at == ends[1])
        if own.size > step.size / 2:
            return True
        return len(self.table.peers[track.name]) > 1 and own.size + own.margin(0.01) > step.size

    def describe(self, measure: Measure, levels: Levels, step: Step) -> str:
        good, bad = (self.commits[n] for n in levels.commits[[step.at - 1, step.at]])
        span = " to ".join(percent(step.size + sign * step.margin(0.025)) for sign in (-1, 1))
        how = "beside its peers" if measure == "ratio" else "in seconds"
        notes = [f"is {percent(step.size)} slower {how} ({span})"]
        notes.append(f"first bad {self.unit} {bad.name}, last good {good.name}")
        if good.position is not None and bad.position is not None and (gap := bad.position - good.position - 1) > 0:
            notes.append(f"commits between them with no run: {gap}")
        if rivals := levels.commits[levels.rivals(step)].tolist():
            notes.append(f"within the noise, it may be {' or '.join(self.commits[n].name for n in rivals)}")
        if levels.counts[step.at : step.end].sum() == 1:
            notes.append("this rests on one run")
        old, new = good.runs[-1].context, bad.runs[0].context
        if changed := [name for name in new if new[name] != old.get(name)]:
            notes.append(f"the {' and '.join(changed)} changed there too")
        return "; ".join(notes)

    def summary(self) -> str:
        text = f"{self.unit}s: {len(self.commits)}, runs: {len(self.commit_of_run)}, series: {len(self.tracks)}. "
        measures: dict[Measure, str] = {"ratio": "beside its peers", "seconds": "in seconds"}
        reaches = {how: [t.reach[m] for t in self.tracks if m in t.reach] for m, how in measures.items()}
        middles = {how: float(np.median(values)) for how, values in reaches.items() if values}
        if sizes := [f"{percent(size)} {how}" for how, size in middles.items() if size < math.log(100)]:
            return f"{text}One new {self.unit} raises an alarm when a typical series loses {', or '.join(sizes)}."
        return f"{text}Not judged: it needs more {self.unit}s or repeats."


def check(commits: list[Commit], limits: Limits, unit: str = "commit") -> list[Trend]:
    trends = [Trend(key, commits, unit) for key in sorted({run.key for commit in commits for run in commit.runs})]
    places = sum(max(len(levels) - 1, 0) for t in trends for track in t.tracks for levels in track.levels.values())
    for trend in trends:
        for track in trend.tracks:
            trend.judge(track, limits, limits.alpha / max(places, 1))  # Bonferroni's share
    return trends


def conclusion(trends: list[Trend]) -> str:
    tracks = [track for trend in trends for track in trend.tracks]
    regressed = sum(any(finding.verdict == "Regression" for finding in track.findings) for track in tracks)
    judged = sum(any(map(math.isfinite, track.reach.values())) for track in tracks)
    rest = f"; {len(tracks) - judged} have too few runs to judge" if judged < len(tracks) else ""
    return f"{regressed} of {judged} series have regressed{rest}."


def print_trends(trends: list[Trend]) -> None:
    for trend in trends:
        print(shown(" | ".join(trend.key)), f"  {trend.summary()}", sep="\n")
        for track in trend.tracks:
            for finding in track.findings:
                print(shown(f"  {finding.verdict}: {track.name} {finding.text}"))
    print(conclusion(trends))
