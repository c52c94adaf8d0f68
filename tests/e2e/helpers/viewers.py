# SPDX-License-Identifier: GPL-2.0-or-later
"""Opens each export with a program that is not ours, and gives {name: (self, total)}."""

import collections
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import timelines
from harness import BIN, need_program, run
from subject import report

SVG = "{http://www.w3.org/2000/svg}"
FLAMEGRAPH_PL = Path("/usr/share/perl5/Devel/NYTProf/flamegraph.pl")


def add_up(stacks):
    selves, totals = collections.Counter(), collections.Counter()
    for names, amount in stacks:
        selves[names[-1]] += amount
        totals.update(dict.fromkeys(names, amount))
    return {name: (selves[name], total) for name, total in totals.items() if total}


def _merged_total(rows, shown):
    """The nearest to `shown` that they can have together: they may run inside one another."""
    least = max(sum(row["self"] for row in rows), *(row["total"] for row in rows))
    return min(max(shown, least), sum(row["total"] for row in rows))


def assert_equals_report(found, *arguments):
    """Most viewers merge functions of one name."""
    namesakes = collections.defaultdict(list)
    for row in report(*arguments)["functions"]:
        namesakes[row["name"]] += [row] if row["total"] else []
    expected = {name: (sum(row["self"] for row in rows), _merged_total(rows, found[name][1]))
                for name, rows in namesakes.items() if rows}
    assert expected and found == expected


def _number(text):
    return int(text.replace(",", ""))


def _nest(boxes):
    """Turns a flame graph's (start, width, y, name) into stacks, without the root."""
    path = []
    for start, width, y, name in sorted(boxes, key=lambda box: (box[0], -box[2]))[1:]:
        while path and path[-1][0] <= y:
            path.pop()
        if path:
            yield tuple(name for _, name in path), -width
        path.append((y, name))
        yield tuple(name for _, name in path), width


def frames(path):
    """The elements of our flame graph."""
    return list(ElementTree.parse(path).find(f"{SVG}svg[@id='frames']"))


def flamegraph(path):
    return add_up(_nest((int(frame.get("data-start")), int(frame.get("data-total")),
                         int(frame.get("y")), frame.findtext(f"{SVG}title").split("\n")[0])
                        for frame in frames(path)))


def folded(path):
    if not FLAMEGRAPH_PL.exists():
        pytest.skip("flamegraph.pl is not installed")
    drawn = run("perl", FLAMEGRAPH_PL, "--minwidth=0", "--width=1000000000000", path)
    assert not drawn.stderr
    boxes = []
    for group in ElementTree.fromstring(drawn.stdout).iter(f"{SVG}g"):
        title = re.fullmatch(r"(.*) \(([\d,]+) samples, .*%\)", group.findtext(f"{SVG}title", ""))
        if title:
            box = group.find(f"{SVG}rect")
            name = title[1].replace(r"\x3b", ";").replace(r"\x20", " ")
            boxes.append((float(box.get("x")), _number(title[2]), float(box.get("y")), name))
    return add_up(_nest(boxes))


def pprof(path, *options):
    table = run(need_program("go"), "tool", "pprof", "-top", "-nodefraction=0", "-unit=ns",
                "-symbolize=none", *options, path).stdout
    rows = re.findall(r"(?m)^ *(\d+)(?:ns)? +\S+% +\S+% +(\d+)(?:ns)? +\S+%  (.*)", table)
    return {name: (int(own), int(total)) for own, total, name in rows if int(total)}


def callgrind(path):
    columns = []
    for inclusive in "no", "yes":
        table = run(BIN / "callgrind_annotate", "--threshold=100", "--auto=no", "--show-percs=no",
                    f"--inclusive={inclusive}", Path(path).resolve(), cwd="/")
        assert not table.stderr
        columns.append(collections.Counter())
        for cost, name in re.findall(r"(?m)^ *([\d,]+) +[^:\n]+:(.*?)(?: \[\S*\])?$", table.stdout):
            columns[-1][name] += _number(cost)
    del columns[1]["<all>"]
    return {name: (columns[0][name], total) for name, total in columns[1].items() if total}


def _timeline(reader):
    return lambda path: add_up(timelines.stacks(reader(path)))


READERS = {"perfetto": _timeline(timelines.perfetto), "chrome": _timeline(timelines.chrome),
           "speedscope": _timeline(timelines.speedscope), "folded": folded,
           "flamegraph": flamegraph, "pprof": pprof, "callgrind": callgrind}
