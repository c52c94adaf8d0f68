# SPDX-License-Identifier: GPL-2.0-or-later
"""The manual's commands run, its links lead somewhere, and it has every option.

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
    (check, error), (trace, _), (report, table) = transcript("README.md")
    shown, printed = (re.findall(r"0x\w+: (\S+ \(.*?\))", text)
                      for text in ("\n".join(error), shell(check).stderr))
    assert len(shown) == 5 and shown == printed[:5]
    shell(trace)
    assert comparable(shell(report).stdout.splitlines()[:len(table)]) == comparable(table)
    examples = transcript("docs/reader.md")
    assert len(examples) == 4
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


def test_every_option_is_described():
    usage = valgrind("--help", tool="jitreg").stdout
    core, own = usage.split("user options for jitreg")
    options = re.findall(r"^ +(--jit[\w-]*)=", core, re.M)
    options += re.findall(r"^ +(--[\w-]+)=", own, re.M)
    man_page = (ROOT / "docs/valgrind-jitreg.1").read_text().replace("\\-", "-")
    manual = "".join(page.read_text() for page in PAGES)
    assert len(options) > 20
    assert set(options) - set(re.findall(r"(--[\w-]+)=", man_page)) == set()
    assert set(options) - set(re.findall(r"--[\w-]+", manual)) == set()
