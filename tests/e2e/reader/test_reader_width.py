# SPDX-License-Identifier: GPL-2.0-or-later
"""Tables fit the screen, and data keeps whole names."""

import re
from pathlib import Path

import pytest

from handmade import profile
from harness import jitreg, need_program

NARROW = {"COLUMNS": "80"}
TYPES = ", ".join(f"v8::internal::Handle<v8::internal::Type{number}>" for number in range(19))
FIRST, SECOND = (f"void v8::internal::Scavenger::Visit<{kind}>({TYPES})"
                 for kind in ("A, B", "C, D"))


@pytest.fixture(autouse=True)
def made_profile():
    deep = tuple((f"JS:*f{depth} /home/user/app/node_modules/lib/index.js:{depth}:1", None)
                 for depth in range(45))
    Path("made").write_bytes(profile({(*deep, (FIRST, "/usr/bin/node")): 123_456_789_012,
                                      (*deep, (SECOND, "/usr/bin/node")): 9_996_000_000}))


def widest(text):
    return max(map(len, text.splitlines()))


@pytest.mark.parametrize("command", ["report", "tree", "tree --callers", "backtrace -F *Visit*"])
def test_long_names_fit_and_stay_apart(command):
    text = jitreg(*command.split(), "made", env=NARROW).stdout
    assert widest(text) <= 80
    labels = re.findall(r"Scavenger::Visit.*", text)
    assert len(labels) == len(set(labels)) == 2 and " #2" in labels[1]
    whole = jitreg(*command.split(), "made").stdout
    assert FIRST in whole and SECOND in whole
    assert jitreg(*command.split(), "--wide", "made", env=NARROW).stdout == whole


def test_crowded_figures_give_way():
    text = jitreg("report", "-n", "2", "made", env=NARROW).stdout
    assert "123,456,789,012" in text and "Longest" not in text and "--wide shows them" in text
    text = jitreg("report", "--sort=longest", "made", env=NARROW).stdout
    assert " 123G " in text and "10.0G " in text and "Longest" in text


@pytest.mark.parametrize("command", ["report --format=csv", "report --format=json",
                                     "export --format=folded", "export --format=callgrind"])
def test_data_keeps_whole_names(command):
    assert FIRST in jitreg(*command.split(), "made", env=NARROW).stdout


def test_a_flame_graph_has_short_labels_and_whole_tips():
    text = jitreg("export", "--format=flamegraph", "made").stdout
    text = text.replace("&#60;", "<").replace("&#62;", ">")
    for part in (f"<title>{FIRST}\n", ">Scavenger::Visit<..>(..)</text>",
                 ">Scavenger::Visit<..>(..) #2</text>", ">JS:*f3 index.js:3:1</text>"):
        assert part in text


@pytest.mark.full
def test_every_table_of_node_fits():
    for name, count in (("old", 1000), ("new", 90000)):
        jitreg("record", "-q", "--clock=instr", "-o", name, "--", need_program("node"), "-e",
               f"let a; for (let i = 0; i < {count}; i++) a = [a, 'x' + i]",
               env={"NODE_EXTRA_CA_CERTS": ""})
    for command in ("report", "report --by=object", "report --by=line", "report --by=thread",
                    "report --by=category", "report --jit-only", "tree", "tree --callers -D 4",
                    "replay -t 100000", "replay --jit-only", "backtrace -F malloc -n 20",
                    "backtrace --at=90000000", "diff old", "diff --first old",
                    "calls -F *Scavenge*"):
        status = 3 if "--first" in command else 0
        text = jitreg(*command.split(), "new", env=NARROW, status=status).stdout
        lines = [line for line in text.splitlines() if "jitreg replay" not in line]  # to be pasted
        assert len(lines) > 3 and [line for line in lines if len(line) > 80] == [], command


@pytest.mark.full
def test_the_emitters_of_node_fit():
    jitreg("record", "-q", "--mode=code", "--track-emitters=yes", "-o", "code", "--",
           need_program("node"), "-e", "let s = 0; for (let i = 0; i < 3e6; i++) s ^= i",
           env={"NODE_EXTRA_CA_CERTS": ""})
    command = "report", "--by=emitter", "--jit-only", "-n", "10", "code"
    narrow, whole = jitreg(*command, env=NARROW).stdout, jitreg(*command).stdout
    assert widest(narrow) <= 80 < widest(whole) and narrow.split() == whole.split()
