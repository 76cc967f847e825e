"""Each shortcut beside each feature is tested or refused. test_pairs_in_full.py has the runs."""

from pathlib import Path

import pairs
import pytest


def test_every_pair_is_listed_and_the_manual_has_that_list():
    assert list(pairs.PAIRS) == list(pairs.SHORTCUTS)
    assert all(list(row) == list(pairs.FEATURES) for row in pairs.PAIRS.values())
    tested = (pairs.PLAIN, pairs.ORBITS, pairs.RESOLVED)
    assert pairs.of_kind(lambda kind: kind not in tested and not isinstance(kind, pairs.Refused)) == []
    assert pairs.table() in (Path(__file__).parents[2] / "docs/steady.md").read_text()


@pytest.mark.parametrize(("shortcut", "feature"), pairs.of_kind(lambda kind: isinstance(kind, pairs.Refused)))
def test_a_pair_is_refused_by_name(program, shortcut, feature):
    log = pairs.prepare(program).run("out", *pairs.SHORTCUTS[shortcut], *pairs.FEATURES[feature], "--dry-run", status=1)
    assert pairs.PAIRS[shortcut][feature].words in log
