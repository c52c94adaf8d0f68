# SPDX-License-Identifier: GPL-2.0-or-later
"""The README, the quick start and the recipes: each command runs as written, after the quick
start's set-up, and prints what the page shows."""

import re
from pathlib import Path
from typing import Iterator, List, NamedTuple

import pytest

from harness import BUILD, MACHINE, ROOT, need_program, run

PAGES = "README.md", "docs/quickstart.md", "docs/recipes.md"
END = "end of a step, with status"

pytestmark = pytest.mark.skipif(MACHINE != "x86_64", reason="the pages show what amd64 code gives")


class Step(NamedTuple):
    command: str
    shown: str


def steps_in(block: str) -> Iterator[Step]:
    """What follows GDB's prompt is given to GDB on its standard input."""
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        typed = "".join(re.findall(r"^\(gdb\) (.*\n)", shown, re.M))
        yield Step(f"{command} <<'EOF'\n{typed}EOF" if typed else command,
                   re.sub(r"^\(gdb\) .*\n", "", shown, flags=re.M))


def programs_of(steps: List[Step]) -> List[str]:
    return re.findall(r"\b(?:node|luajit|gdb)(?= )", " ".join(step.command for step in steps))


def transcripts() -> Iterator:
    for page in PAGES:
        for section in re.split(r"^#+ ", (ROOT / page).read_text(), flags=re.M):
            for block in re.findall(r"^```\n(\$ .*?)^```", section, re.M | re.S):
                steps = list(steps_in(block))
                yield pytest.param(steps, id=section.splitlines()[0],
                                   marks=[pytest.mark.full] if programs_of(steps) else [])


def follow(steps: List[Step]) -> Iterator[str]:
    """Runs the steps in one shell, and gives all that each one printed."""
    Path("build").symlink_to(BUILD)
    Path("docs").symlink_to(ROOT / "docs")
    place = str(Path("try").resolve())
    [set_up] = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/quickstart.md").read_text(), re.S)
    script = f"exec 2>&1; unset COLUMNS; set -e\n{set_up.replace('/tmp/try', place)}set +e\n"
    script += "".join(f"{step.command}\necho {END} $?\n" for step in steps)
    output = run("sh", "-c", script, timeout=900).stdout.replace(place, "/tmp/try")
    results = re.findall(rf"(.*?){END} (\d+)\n", output, re.S)
    assert len(results) == len(steps)
    for step, (printed, status) in zip(steps, results):
        assert int(status) == (3 if step.command.startswith("jitreg diff") else 0), printed
        yield re.sub(r"==\d+== ?|\(gdb\) ", "", printed)


def without_figures(line: str) -> str:
    """The star after a share is one: it marks the instructions with the highest counts."""
    return re.sub(r"(?<=%) \*(?= )|[\d,.<\s]", "", line)


def steady_part(text: str) -> str:
    """Addresses, and the lines and costs of C code, depend on the compiler and its library."""
    text = re.sub(r"0x\w{5,}|(?<=\.c):\d+|[\d.]+%(?=.*\[jit\])| +$", "", text, flags=re.M)
    return re.sub(r"^.* instr, .*|^\.\.\. and .*", lambda line: without_figures(line[0]), text,
                  flags=re.M)


@pytest.mark.parametrize("steps", transcripts())
def test_a_transcript_is_real(steps: List[Step]) -> None:
    programs = programs_of(steps)
    for program in programs:
        need_program(program)
    outputs = list(follow(steps))
    if "node" in programs and not run("node", "--version").stdout.startswith("v20."):
        pytest.skip("the commands ran, but the pages show what Node 20 prints")
    for step, printed in zip(steps, outputs):
        if "node" in programs:  # Its counts vary from run to run, and with them the order of rows.
            missing = {*map(without_figures, step.shown.splitlines())} - {
                "", *map(without_figures, printed.splitlines())}
            assert not missing and (step.shown or not printed), printed
        else:
            parts = re.split(r"^\.\.\.\n", steady_part(step.shown), flags=re.M)
            assert re.fullmatch("(?:.*\n)*".join(map(re.escape, parts)),
                                steady_part(printed)), printed


def test_the_c_of_a_recipe_is_in_its_example() -> None:
    [code] = re.findall(r"```c\n(.*?)```", (ROOT / "docs/recipes.md").read_text(), re.S)
    example = (ROOT / "docs/examples/tiny.c").read_text()
    assert [line for line in code.splitlines() if line not in example] == []
