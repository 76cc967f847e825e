"""What `cmake --install` gives: the program away from its build, the decks, and the schema for editors."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator
from outputs import report

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    staged = tmp_path_factory.mktemp("install")
    subprocess.run(["cmake", "--install", Path(os.environ["TUISKU"]).parents[1], "--prefix", staged / "a"], check=True)
    return (staged / "a").rename(staged / "moved here")


@pytest.fixture(scope="module")
def schema(prefix):
    return json.loads((prefix / "share/tuisku/deck.schema.json").read_bytes())


def test_the_installed_program_runs_an_installed_deck_with_its_profiler(program, prefix):
    program.path = str(prefix / "bin/tuisku")
    deck = prefix / "share/tuisku/inputs/spacecraft.yaml"
    assert "surface points" in program.run("out", "--dry-run", deck=deck)
    probe = prefix / "share/tuisku/inputs/probe.yaml"
    short = ["time.steps=2", "time.average_from=0", "allow=unsettled"]
    program.run("out", "--profile", *short, deck=probe)
    assert "tuisku::particles::advance" in (program.directory / "out/profile.json").read_text()


def test_the_installed_manuals_links_lead_somewhere(prefix):
    pages = list((prefix / "share/doc/tuisku").glob("**/*.md"))
    links = [(page, to) for page in pages for to in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())]
    assert links and [link for link in links if not (link[0].parent / link[1]).exists()] == []


def test_the_installed_job_scripts_find_the_installed_program(prefix, tmp_path):
    (tmp_path / ".info").mkdir()
    (tmp_path / ".info/version").write_text("6.3.4")
    script = 'module() { :; } && source "$0/share/tuisku/scripts/sites/lumi/job.sh" && command -v tuisku'
    found = subprocess.check_output(["bash", "-c", script, prefix], env=os.environ | {"ROCM_PATH": str(tmp_path)})
    assert found.decode().strip() == str(prefix / "bin/tuisku")


def test_the_schema_takes_every_deck_and_a_reports_own(program, prefix, schema):
    Draft7Validator.check_schema(schema)
    decks = list((prefix / "share/tuisku/inputs").rglob("*.yaml"))
    assert len(decks) == len(list((ROOT / "inputs").rglob("*.yaml")))
    for deck in decks:
        Draft7Validator(schema).validate(yaml.safe_load(deck.read_bytes()))
    program.run("out", "time.steps=4")
    Draft7Validator(schema).validate(report(program)["deck"])


@pytest.mark.parametrize(
    "change",
    [
        {"sede": 1},
        {"seed": 1.5},
        {"scheme": "leapfrog"},
        {"array": [1, 1]},
        {"time": {"dt": 1}},
        {"name": "=a"},
        {"solver": {"tolerance": 0}},
    ],
)
def test_the_schema_and_the_program_refuse_alike(program, schema, change):
    deck = yaml.safe_load(program.deck.read_bytes()) | change
    assert not Draft7Validator(schema).is_valid(deck)
    program.deck.write_text(yaml.safe_dump(deck))
    assert next(iter(change)) in program.run("out", "--dry-run", status=1)


def keys_in(node):
    if isinstance(node, dict):
        yield from node.get("properties", {})
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else []:
        yield from keys_in(child)


def test_the_manual_names_every_key(schema):
    pages = "".join((ROOT / f"docs/{page}.md").read_text() for page in ("deck", "surfaces", "collisions", "devices"))
    code = " ".join(re.findall(r"`+([^`]+)`+", pages))
    assert set(keys_in(schema)) - set(re.findall(r"\w+", code)) == set()
