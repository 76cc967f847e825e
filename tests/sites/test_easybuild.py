"""The recipes, under EasyBuild itself. LUMI's toolchain is not part of it, so a class of that name stands in."""

import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
RECIPES = ROOT / "scripts/sites/easybuild"
(RECIPE,) = RECIPES.glob("Tuisku-*.eb")
TOOLCHAIN = """
from easybuild.toolchains.craygnu import CrayGNU
class cpeGNU(CrayGNU):
    NAME = "cpeGNU"
"""
TOOLCHAIN_RECIPE = """
easyblock = 'Toolchain'
name, version, toolchain = 'cpeGNU', '25.03', SYSTEM
homepage = description = '(none)'
"""


@pytest.fixture
def eb(tmp_path):
    (tmp_path / "cpegnu.py").write_text(TOOLCHAIN)
    path = [str(Path(sys.executable).parent), "/usr/share/lmod/lmod/libexec", os.environ["PATH"]]
    settings = [f"--prefix={tmp_path}/eb", f"--include-toolchains={tmp_path}/cpegnu.py"]
    settings += ["--allow-use-as-root-and-accept-consequences", "--ignore-osdeps"]

    def call(*words):
        environment = {**os.environ, "PATH": os.pathsep.join(path)}
        result = subprocess.run(
            ["eb", *settings, *words], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return call


def test_the_recipes_parse_keep_the_style_and_find_each_other(eb, tmp_path):
    (tmp_path / "cpeGNU-25.03.eb").write_text(TOOLCHAIN_RECIPE)
    recipes = sorted(RECIPES.glob("*.eb"))
    assert eb("--check-style", *recipes).count("PASS") == len(recipes) + 1
    of_lumi = "--filter-deps=buildtools,nlohmann-json,Kokkos,Kokkos-kernels,yaml-cpp"
    listed = eb(RECIPE, "--dry-run", f"--robot={RECIPES}:{tmp_path}", of_lumi)
    assert all(recipe.name in listed for recipe in recipes), listed


def test_the_recipe_builds_and_installs_with_this_machines_libraries(eb, tmp_path):
    version = re.search(r"project\(Tuisku VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    with tarfile.open(tmp_path / f"tuisku-{version}.tar.gz", "w:gz") as archive:
        for name in subprocess.check_output(["git", "-C", ROOT, "ls-files"], text=True).splitlines():
            archive.add(ROOT / name, f"tuisku/{name}")
    kokkos = Path.home() / ".cache/tuisku/kokkos"
    text = RECIPE.read_text().replace("+ local_for_lumi", f"+ ['-DCMAKE_PREFIX_PATH={kokkos}']")
    text += (
        "toolchain = SYSTEM\nbuilddependencies = []\ndependencies = []\nsanity_check_commands = ['tuisku --version']\n"
    )
    (tmp_path / "here.eb").write_text(text)
    assert "COMPLETED" in eb("here.eb", "--disable-rpath")
    assert list(tmp_path.glob(f"eb/modules/all/Tuisku/{version}*"))
