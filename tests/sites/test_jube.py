"""The JUBE file, under JUBE itself."""

import csv

import pytest


def jube(login, flags, *tags):
    """Returns the rows of its table."""
    login.environment |= {"TUISKU_RANKS_PER_NODE": "2", "TUISKU_FLAGS": flags}
    login.call("jube", "run", login.sites / "jube/tuisku.xml", "--outpath", login.directory / "runs", *tags)
    login.wait_for_jobs()
    login.call("jube", "continue", "runs")
    return list(csv.DictReader(login.call("jube", "result", "--analyse", "--style", "csv", "runs").split()))


def test_the_suite_gives_its_score(login):
    (row,) = jube(login, "--size 100MB --repeats 1")
    suite = login.report("runs/000000/000000_run/work/suite.out")["suite"]
    assert [row[key] for key in ("exit_status", "size", "version", "class")] == ["0", "100MB", "1", "baseline"]
    assert float(row["score[particle-steps/s]"]) == pytest.approx(suite["score"], rel=1e-4)


def test_a_failed_acceptance_test_gives_its_status_and_no_figure(login):
    (row,) = jube(login, "--band 0.99 --inject flip:1", "--tag", "accept")
    assert (row["exit_status"], row["size"], row["fom[particle-steps/s]"]) == ("2", "small", "")
