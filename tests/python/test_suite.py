"""`tuisku suite`, at its smallest size, and the energy that runs report."""

import hashlib
import json
import math
import os
import re
import threading
from datetime import datetime, timezone
from pathlib import Path

import pytest
import yaml
from outputs import report
from program import Program
from tuisku.track_record import read_record

ROOT = Path(__file__).parents[2]


def suite(program, *words, status=0):
    return program.call([program.path, "suite", *words], status)


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    """On a node whose counter gains a joule each time that it is written."""
    program = Program(tmp_path_factory.mktemp("suite"))
    counter = program.directory / "cray/pm_counters/energy"
    counter.parent.mkdir(parents=True)
    program.environment["TUISKU_SYSFS"] = str(program.directory)
    program.joules, ended = 0, threading.Event()

    def count():
        while not ended.wait(0.01):
            program.joules += 1
            counter.with_name("next").write_text(f"{program.joules} J 0 us\n")
            counter.with_name("next").replace(counter)

    counter.write_text("0 J 0 us\n")
    threading.Thread(target=count, daemon=True).start()
    program.log = suite(program, "--size", "100mb")
    ended.set()
    return program


def test_the_score_is_the_weighted_geometric_mean_of_the_runs(scored):
    whole = report(scored, "suite.out")
    weights = {"wave_1": 0.2, "field_1": 0.2, "sheath_1": 0.3, "dust_1": 0.3}
    repeats = [{name: report(scored, f"suite.out/{name}.100MB{end}") for name in weights} for end in ("", ".2", ".3")]
    scores = [
        math.prod(runs[name]["fom"]["particle_steps_per_second"] ** weight for name, weight in weights.items())
        for runs in repeats
    ]
    runs, score = repeats[0], sorted(scores)[1]
    assert whole["suite"]["scores"] == pytest.approx(scores)
    assert whole["suite"]["spread"] == pytest.approx((max(scores) - min(scores)) / score)
    assert whole["status"] == "valid" and whole["suite"]["score"] == pytest.approx(score)
    assert f"Score: {score:.4e} particle-steps/s (suite 1, size 100MB, class baseline)\n" in scored.log
    assert whole["energy"] == {"joules": sum(run["energy"]["joules"] for run in runs.values()), "source": "pm_counters"}
    assert 0 < whole["energy"]["joules"] < scored.joules
    page = (scored.directory / "suite.out/report.html").read_text()
    assert page.count("<polyline") == 5 and "src=" not in page
    record = read_record(scored.directory / "suite.out/report.json")
    assert (record.key.deck, record.seconds["1 / score"]) == ("suite 1 100MB", pytest.approx(1 / score))


def test_a_run_says_when_it_started_and_why_it_has_no_energy(program):
    before = datetime.now(timezone.utc).replace(microsecond=0)
    log = program.run("out", "time.steps=4", TUISKU_SYSFS="nowhere", TZ="Asia/Tokyo")
    result = report(program, "out")
    assert before <= datetime.strptime(result["started"], "%Y-%m-%dT%H:%M:%S%z") <= datetime.now(timezone.utc)
    assert result["command"] == program.command("out", "time.steps=4")
    assert result["energy"] is None and result["energy_missing"].endswith("no pm_counters, and no RAPL")
    assert result["energy_missing"] in log


def test_a_score_compares_only_with_its_own_version_size_and_work(scored, program):
    def refusal(size="100MB", **changes):
        earlier = report(scored, "suite.out")
        earlier["suite"] |= changes
        (program.directory / "earlier.json").write_text(json.dumps(earlier))
        return suite(program, "--reference", "earlier.json", "--size", size, status=1)

    assert "version 2 of the suite" in refusal(version=2)
    assert "run with --size 100MB" in refusal("600MB")
    assert "class changed" in refusal(**{"class": "changed"})
    assert not (program.directory / "suite.out").exists()


def test_a_dry_run_times_the_same_suite_as_it_ran(scored):
    log = suite(scored, "--dry-run", "--size", "100MB", "--reference", "suite.out/report.json", "--repeats", "2")
    minutes, seconds = re.search(r"wall time +about 0:(\d+):(\d+)", log).groups()
    times = [run["timing"]["seconds"] for run in report(scored, "suite.out")["suite"]["runs"][:4]]
    took = 2 * sum(time[phase] for time in times for phase in ("setup", "loop", "output"))
    assert 60 * int(minutes) + int(seconds) == pytest.approx(took, abs=0.51)


@pytest.mark.parametrize(("device", "size"), [("64GB", "48GB"), ("40GB", "32GB"), ("6GB", "4GB")])
def test_the_default_size_fits_the_device_and_its_own_name(program, device, size):
    log = suite(program, "--dry-run", "--ranks", "8", "--device-memory", device, "--score-only")
    needs = [float(need) for need in re.findall(rf"_1 +{size} .* (\S+) GB  baseline", log)]
    assert len(needs) == 4 and all(0.7 < need / float(size[:-2]) <= 1 for need in needs)


@pytest.mark.parametrize(("ranks", "device"), [(4, "130MB"), (6, "1GB"), (23, "1GB"), (97, "6GB"), (23, "64GB")])
def test_the_default_size_gives_a_result_on_any_ranks(program, ranks, device):
    log = suite(program, "--dry-run", "--ranks", str(ranks), "--device-memory", device, "--score-only")
    assert "dust_1" in log and "changed" not in log


def test_a_size_that_leaves_the_grains_no_room_is_refused_with_those_that_do(program):
    log = suite(program, "--dry-run", "--ranks", "6", "--size", "100MB", "--device-memory", "64GB", status=1)
    assert "too flat" in log and "these work: 2GB, 4GB, 16GB, 32GB, 48GB" in log
    assert "these work: 1, 8" in suite(program, "--strong", "6", status=1)
    assert not (program.directory / "suite.out").exists()


def test_a_strong_suite_has_the_same_work_on_any_ranks_and_can_miss_a_pass_mark(program):
    words = ["suite", "--strong", "1", "--repeats", "1", "--pass-mark"]
    program.call([program.path, *words, "1", "--output", "one"])
    launcher = [os.environ["MPIEXEC"], "-n", "2", program.path]
    log = program.call([*launcher, *words, "1e20", "--reference", "one/report.json"], status=5)
    one, two = report(program, "one"), report(program, "suite.out")
    assert (two["status"], two["suite"]["class"], two["suite"]["size"]) == ("slow", "baseline", "strong1")
    assert "of the pass mark, 1e+20" in log
    assert two["suite"]["over_reference"] == pytest.approx(two["suite"]["score"] / one["suite"]["score"])
    assert (
        report(program, "one/dust_1.strong1")["deck"]["grid"]
        == report(program, "suite.out/dust_1.strong1")["deck"]["grid"]
    )
    assert "run with --strong 1" in suite(program, "--reference", "one/report.json", status=1)


def test_a_wrong_answer_leaves_no_score(program):
    assert "wave_1 at 100MB" in suite(program, "--size", "100MB", "--set", "solver.max_iterations=1", status=2)
    result = report(program, "suite.out")
    assert (result["status"], result["suite"]["score"]) == ("invalid", None)
    assert "choose a --size" in suite(program, "--set", "growth.factor=2", status=1)


def test_changed_work_has_no_score_and_no_older_runs_beside_it(program):
    older = program.directory / "suite.out/wave_1.4GB"
    older.mkdir(parents=True)
    (older / "report.json").write_text("{}")
    log = suite(program, "--size", "100MB", "--set", "time={dt: 1, steps: 1}", "--set", "checks=[]", "--repeats", "1")
    assert "No score" in log and "Score:" not in log
    assert [report(program, "suite.out")["suite"][key] for key in ("class", "score", "curve")] == ["changed", None, []]
    assert not older.exists() and (older.parent / "previous.1/wave_1.4GB/report.json").exists()


def test_the_decks_of_a_released_version_never_change():
    decks = {path.name: yaml.safe_load(path.read_bytes()) for path in ROOT.glob("inputs/suite/*_1.yaml")}
    assert {deck.pop("allow") for deck in decks.values()} == {"all"}  # which is no part of their work
    assert hashlib.sha256(json.dumps(decks, sort_keys=True).encode()).hexdigest()[:16] == "5b4082c5e4945d8c"


def test_the_sample_is_a_reference(program):
    sample = ROOT / "docs/suite_sample/report.json"
    assert "wall time   about" in suite(program, "--dry-run", "--size", "4GB", "--reference", str(sample))
