"""Keeps a history of reports, finds regressions in it, and compares two sets of reports."""

import argparse
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

from tuisku import track_history
from tuisku.results import ResultsError
from tuisku.track_record import Key, read_records, shown

SLOW = 5  # the program's own status for a right answer that came too slowly
LABELS = ("machine", "toolchain", "runtime", "deck")


def labels(options: argparse.Namespace) -> dict[str, str]:
    return {name: value for name in LABELS if (value := getattr(options, name)) is not None}


def add(options: argparse.Namespace) -> int:
    found, refusals = read_records(options.reports)
    records = {}
    for path, record in found.items():
        if commit := options.commit or record.commit:
            key = Key(**record.key._asdict() | labels(options))
            records[path] = replace(record, commit=commit, key=key, day=options.date or record.day)
        else:
            refusals.append(f"{shown(str(path))} names no commit; give one with --commit")
    if records:
        added, held = track_history.append(options.history, records.values())
        for path, record in records.items():
            if (old := held[record.id]) != replace(record, day=old.day) or options.date not in (None, old.day):
                where = f"commit {old.commit} of {' | '.join(old.key)}"
                print(shown(f"Warning: {path} is there already, and stays, as {where}"), file=sys.stderr)
        print(f"{options.history}: {added} added, {len(records) - added} there already, {len(refusals)} refused")
    if refusals:
        raise ResultsError("\n".join(refusals))
    return 0


def check(options: argparse.Namespace) -> int:
    from tuisku import track_check, track_order, track_page  # SciPy is slow to load, and `add` has no need of it

    page = options.page or options.history.with_suffix(".html")
    records = track_history.load(options.history)
    if page.exists() and page.samefile(options.history):
        raise ResultsError(f"the page would replace the history {page}; give another --page")
    records = [record for record in records if labels(options).items() <= record.key._asdict().items()]
    if not records:
        raise ResultsError(f"{options.history} has no run{' with that key' if labels(options) else ''}")
    limits = track_check.Limits(options.tolerance, options.alpha, options.drift)
    if options.by_date:
        trends = track_check.check(track_order.by_day(records, options.commit, options.since), limits, "day")
    else:
        trends = track_check.check(track_order.by_commit(records, options.git, options.since), limits)
    track_check.print_trends(trends)
    track_page.write_page(trends, page)
    return SLOW if any(trend.regressed for trend in trends) else 0


def compare(options: argparse.Namespace) -> int:
    from tuisku import track_compare

    (before, refused_before), (after, refused_after) = read_records(options.before), read_records(options.after)
    if refusals := refused_before + refused_after:
        raise ResultsError("\n".join(refusals))
    track_compare.print_comparison(list(before.values()), list(after.values()))
    return 0


def fraction(text: str) -> float:
    if not 0 <= float(text) < 1:
        raise argparse.ArgumentTypeError("must be 0 or more and under 1, as 0.05 for 5 %")
    return float(text)


def name(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("must not be empty")
    return text


def day(text: str) -> str:
    return date.fromisoformat(text).isoformat()


def parse(words: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tuisku-track", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="add|check|compare")
    reports = "a report, an output directory, or a directory of those"

    adding = commands.add_parser("add", help="add reports to a history")
    adding.add_argument("history", type=Path, help="a file, which is made if there is none")
    adding.add_argument("reports", type=Path, nargs="+", metavar="report", help=reports)
    for label in ("commit", *LABELS):
        adding.add_argument(f"--{label}", type=name, metavar="NAME", help="in place of the report's own")
    adding.add_argument("--date", type=day, metavar="YYYY-MM-DD", help="in place of the report's own")
    adding.set_defaults(run=add)

    checking = commands.add_parser("check", help=f"find regressions, with status {SLOW}, and draw the trends")
    checking.add_argument("history", type=Path)
    order = checking.add_mutually_exclusive_group()
    order.add_argument("--git", type=Path, metavar="CHECKOUT", help="order the commits as the history of its HEAD")
    order.add_argument("--by-date", action="store_true", help="follow one build from day to day, to watch a machine")
    checking.add_argument("--commit", type=name, metavar="NAME", help="that build; the newest run's by default")
    checking.add_argument("--since", type=name, metavar="COMMIT|DATE", help="leave out what comes before this")
    checking.add_argument("--page", type=Path, metavar="FILE", help="the history's name with .html by default")
    for flag, default, meaning in (
        ("--tolerance", 0.05, "the least slowdown that counts"),
        ("--alpha", 0.01, "the chance of a false alarm, over all series"),
        ("--drift", 0.2, "of the machine's speed, until five commits have shown it"),
    ):
        checking.add_argument(flag, type=fraction, default=default, metavar="F", help=f"{meaning}; {default}")
    for label in LABELS:
        checking.add_argument(f"--{label}", type=name, metavar="NAME", help="only the runs that have it")
    checking.set_defaults(run=check)

    comparing = commands.add_parser("compare", help="set two sets of reports side by side")
    for flag in ("--before", "--after"):
        comparing.add_argument(flag, type=Path, nargs="+", required=True, metavar="REPORT", help=reports)
    comparing.set_defaults(run=compare)

    options = parser.parse_args(words)
    if options.run is check and options.alpha == 0:
        checking.error("--alpha must be over 0")
    if options.run is check and options.commit and not options.by_date:
        checking.error("--commit needs --by-date")
    if options.run is check and options.by_date and options.since:
        try:
            options.since = day(options.since)
        except ValueError:
            checking.error("with --by-date, --since takes a date such as 2027-01-31")
    return options


def main(words: list[str] | None = None) -> None:
    options = parse(words)
    try:
        sys.exit(options.run(options))
    except (ResultsError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
