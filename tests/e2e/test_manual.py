# SPDX-License-Identifier: GPL-2.0-or-later
"""The manual's commands run, its links lead somewhere, and it has every option.

The commands that need a runtime, MPI or a fresh clone are run by those subjects' tests.
"""

import os
import re

import pytest

from harness import BIN, ROOT, need_program, not_emulated, run, valgrind

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def scripts(*names):
    return [pytest.param(script, id=f"{name}-{number}") for name in names for number, script in
            enumerate(re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / name).read_text(), re.S))]


@not_emulated(reason="there is no sqlite3 there")
@pytest.mark.parametrize("script", scripts("tool.md", "modes.md", "exports.md"))
def test_commands_run(script):
    if "valgrind" not in script:
        valgrind("true", tool="jitreg")
    need_program("sqlite3")
    before = set(os.listdir())
    result = run("sh", "-ec", script, env={"PATH": f"{BIN}:{os.environ['PATH']}"})
    assert set(os.listdir()) > before and "Warning" not in result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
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
    assert [name for name in options if f"{name}=" not in man_page or name not in manual] == []
