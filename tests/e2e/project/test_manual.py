# SPDX-License-Identifier: GPL-2.0-or-later
"""The manual's commands run, and its links lead somewhere. See also test_recipes.py.

Those that need a runtime of docs/runtimes.md, MPI or a fresh clone are run with their subjects.
"""

import os
import re
import shutil
from pathlib import Path

import pytest

from harness import BIN, BUILD, MACHINE, ROOT, need_program, not_emulated, run, valgrind

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def scripts(*names):
    return [pytest.param(script, id=f"{name}-{number}") for name in names for number, script in
            enumerate(re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / name).read_text(), re.S))]


def shell(script, **options):
    return run("sh", "-ec", script, env={"PATH": f"{BIN}:{os.environ['PATH']}"}, **options)


def transcript(page):
    """Each command that follows a prompt, with the lines that the page says it prints."""
    found = re.findall(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", (ROOT / page).read_text(), re.M)
    return [(command, shown.strip("\n").splitlines()) for command, shown in found]


@pytest.mark.skipif(MACHINE != "x86_64", reason="the pages show what amd64 code gives")
def test_the_output_shown_is_real():
    """Counts of C code depend on the compiler, so figures are compared only for generated code."""
    def comparable(lines):
        return [re.sub(r"[\d.]+%|\s", "", line) if "[jit]" in line or "|" in line
                else re.sub(r"[\d.,%\s]", "", line) for line in lines]

    shutil.copy(BUILD / "minijit", ".")
    shutil.copy(ROOT / "docs/examples/minijit/sample.mini", ".")
    shell("valgrind --tool=jitreg --clock=instr --collect-atstart=no ./minijit sample.mini")
    examples = transcript("docs/reader.md")
    assert len(examples) == 3
    for command, shown in examples:
        assert comparable(shell(command).stdout.splitlines()) == comparable(shown)


@pytest.mark.full
@not_emulated(reason="there is no Node there")
def test_the_flame_graph_of_the_readme():
    need_program("node")
    shutil.copy(ROOT / "docs/examples/orders.js", ".")
    [script] = (each.values[0] for each in scripts("../README.md") if "flame" in each.values[0])
    assert "Warning" not in shell(script, timeout=600).stderr
    assert "roundTrip" in Path("flame.svg").read_text()


@not_emulated(reason="there is no sqlite3 there")
@pytest.mark.parametrize("script", scripts("tool.md", "modes.md", "exports.md"))
def test_commands_run(script):
    if "valgrind" not in script:
        valgrind("true", tool="jitreg")
    need_program("sqlite3")
    before = set(os.listdir())
    result = shell(script)
    assert set(os.listdir()) > before and "Warning" not in result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for link in re.findall(r"\]\((?!https?:)(.*?)\)", page.read_text()):
        target, _, anchor = link.partition("#")
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
