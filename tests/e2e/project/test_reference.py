# SPDX-License-Identifier: GPL-2.0-or-later
"""`--help`, the manual pages and docs/reference.md have the same commands and options."""

import re
from typing import Dict, List, Set

import pytest

from harness import ROOT, jitreg, valgrind

OPTION = r"(?<![\w-])--[a-z][a-z-]*"
CORE_OPTION = r"--(?:jit\b|precise-faults|translation-cache)"


def rows(heading: str) -> List[List[str]]:
    """The cells of a table in the reference."""
    section = (ROOT / "docs/reference.md").read_text().split(f"## {heading}\n")[1].split("\n## ")[0]
    return [[cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row)[1:-1]]
            for row in re.findall(r"^\| `.*", section, re.M)]


def man_entries(name: str, *sections: str) -> Dict[str, str]:
    """The text under each tag in these sections of a manual page."""
    page = re.sub(r"\\f[BIR]", "", (ROOT / "docs" / name).read_text().replace("\\-", "-"))
    text = "".join(page.split(f"\n.SH {section}\n")[1].split("\n.SH ")[0] + "\n"
                   for section in sections)
    return dict(re.findall(r"^\.TP\n(?:\.B )?(.*)\n((?:(?!\.TP).*\n)*)", text, re.M))


def options_in(tags: List[str]) -> List[str]:
    """Sorted. One that has two entries is there twice."""
    return sorted(name for tag in tags for name in set(re.findall(OPTION, tag)))


def default_in(text: str) -> str:
    """The first word in the last brackets."""
    return "".join(re.findall(r"\[([^\] ,]+)[^\]]*\]", text)[-1:]).lower()


def choices_in(tag: str) -> Set[str]:
    return set(re.findall(r"\w+(?=\|)|(?<=\|)\w+", tag))


@pytest.mark.parametrize("heading, section", [
    ("Options of every Valgrind tool", "OPTIONS OF EVERY TOOL"),
    ("Options of `valgrind --tool=jitreg`", "OPTIONS")], ids=["core", "tool"])
def test_the_options_of_valgrind(heading: str, section: str) -> None:
    core, own = valgrind("--help", tool="jitreg").stdout.split("user options for jitreg")
    text, start = (own, "--") if section == "OPTIONS" else (core, CORE_OPTION)
    usage = dict(re.findall(rf"^    ({start}\S*)(.*(?:\n {{5,}}.*)*)", text, re.M))
    reference = {tag.strip("`"): default for tag, default, _ in rows(heading)}
    man_page = man_entries("valgrind-jitreg.1", section)
    assert len(usage) > 10
    assert options_in([row[0] for row in rows(heading)]) == options_in([*usage])
    assert options_in([*man_page]) == options_in([*usage])
    for tag, help_text in usage.items():
        name = tag.partition("=")[0] + "="
        [(listed, default)] = (row for row in reference.items() if name in row[0])
        [(tagged, described)] = (entry for entry in man_page.items() if name in entry[0])
        assert choices_in(tag) == choices_in(listed) == choices_in(tagged), name
        assert (default_in(help_text) == default_in(f"[{default.strip('`')}]")
                == default_in(described)), name


def test_the_commands_and_options_of_the_reader() -> None:
    commands = re.findall(r"^  ([a-z]+) ", jitreg("--help").stdout, re.M)
    assert sorted(commands) == sorted(
        row[0].strip("`").split()[0] for row in rows("Commands of `jitreg`")) == sorted(
        tag.split()[0] for tag in man_entries("jitreg.1", "COMMANDS"))

    takers: Dict[str, Set[str]] = {}
    for command in commands:
        for tag in re.findall(r"^ +((?:-., )?--[a-z-]+)", jitreg(command, "--help").stdout, re.M):
            takers.setdefault(tag, set()).add(command)
    reference = rows("Options of `jitreg`")
    man_page = man_entries("jitreg.1", "FILTERS", "OPTIONS")
    assert options_in([row[0] for row in reference]) == options_in([*takers])
    assert options_in([*man_page]) == options_in([*takers, "--version"])

    groups = {"Readers": set(commands) - {"run", "record"}, "All": set(commands)}
    for tag, cell, _ in reference:
        named = set(re.findall(r"`(\w+)`", cell))
        tag = tag.replace("`", "").partition("=")[0]
        group = groups.get(cell.split()[0].rstrip(","))
        assert takers[tag] == (group - named if group else named), tag
        assert any(tagged.startswith(tag) for tagged in man_page), tag


def test_no_other_page_has_a_table_of_options() -> None:
    """building.md has those of configure, which are in no reference."""
    assert [page.name for page in sorted(ROOT.glob("docs/*.md"))
            if re.search(r"^\| Option \|", page.read_text(), re.M)] == [
        "building.md", "reference.md"]
