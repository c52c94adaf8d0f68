# SPDX-License-Identifier: GPL-2.0-or-later
"""What `jitreg diff` decides, what it warns of, and the forms in which it says so."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

from costs import costs, diff
from harness import jitreg, need_program, run

OLD = [("big", 9000), ("grows", 500), ("falls", 500), ("tiny", 10)]
NEW = [("big", 9000), ("grows", 600), ("falls", 370), ("tiny", 40)]


def failures(*options: str, status: int = 3) -> list[str]:
    result = diff("--jit-only", "--sort=calls", *options, "old", "new", status=status)
    assert result["verdict"] == ("fail" if status else "pass") and not result["warnings"]
    return [row["name"] for row in result["functions"] if row["failed"]]


def test_a_function_fails_unless_it_is_too_small():
    costs("old", OLD), costs("new", NEW)
    assert failures("--fail-above=0", status=0) == []
    assert failures("--fail-above=0", "--fail-function-above=19.9") == ["grows"]
    assert failures("--fail-function-above=20%", status=0) == []
    assert failures("--fail-function-above=20", "--min-share=0.39") == ["tiny"]
    assert failures("--fail-function-above=20", "--min-share=0.4", status=0) == []
    assert "+20.00%  grows" in jitreg("diff", "--fail-function-above=5", "old", "new", "-n", "1",
                                      status=3).stderr
    assert diff("old", "new")["verdict"] is None
    for misuse in "--fail-function-above=-1", "--min-share=1", "--format=csv":
        assert misuse.split("=")[0] in jitreg("diff", misuse, "old", "new", status=2).stderr


def test_a_gate_does_not_pass_for_lack_of_figures():
    whole = costs("whole", OLD)
    empty = costs("empty", OLD, "--repeatable", "--start-at=absent")
    Path("cut").write_bytes(Path(whole).read_bytes()[:-100])
    for gate in "--fail-above=50", "--fail-function-above=50":
        for traces in (whole, empty), (empty, empty), (whole, "cut"), ("cut", whole):
            assert diff(gate, *traces, status=1)["verdict"] == "unjudged"
        assert diff(gate, empty, whole, status=3)["verdict"] == "fail"
    jitreg("diff", "--fail-above=1", whole, empty, "-o", "comment.md", status=1)
    assert Path("comment.md").read_text().startswith("### Performance gate failed")


def test_a_gate_warns_of_runs_that_may_differ_by_chance():
    def warnings(old: str, new: str) -> str:
        assert not jitreg("diff", old, new).stderr
        return jitreg("diff", "--fail-above=1000", old, new).stderr

    steady = costs("steady", OLD)
    plain, timed = costs("plain", OLD, "--clock=instr"), costs("timed", OLD, "--clock=time")
    assert re.search("runs are not repeatable.*jitreg record --repeatable", warnings(plain, plain))
    assert re.search("measure time.*jitreg record --repeatable", warnings(timed, timed))
    assert re.search(r"new run is not rep.*\n.*old has --repeatable\)", warnings(steady, plain))
    other = costs("other", OLD, "--repeatable", "--mode=profile", "--fn-skip=a b", "--stats=no")
    assert re.search(r"old has --mode=trace; only the new has --mode=profile, '?--fn-skip='?a b'\)",
                     warnings(steady, other))
    jitreg("record", "--repeatable", "-o", "failed", "false", status=1)
    assert "new run failed or was killed" in warnings(steady, "failed")
    assert not warnings(steady, steady)
    assert not warnings(*[costs("no-generated-code", [], "--clock=instr")] * 2)


def test_the_processes_of_a_run_are_added_up():
    for side in "old", "new":
        Path(side).mkdir()
        costs(f"{side}/run", OLD[:1])
    shutil.copy("new/run", "new/run.123")
    alone = diff("--fail-above=1", "old/run", "new/run")
    assert "new/run.123 may be a child" in alone["warnings"][0]
    together = diff("--fail-above=1", "old", "new", status=3)
    assert together["new"] == 2 * alone["new"] and not together["warnings"]
    Path("none").mkdir()
    assert "holds no recording" in jitreg("diff", "old", "none", status=1).stderr


def test_markdown_has_the_verdict_first_and_keeps_names_as_text():
    names = ["a|b", "`x``", "<img src=x>", "[l](http://example.org) @all #1", "*e* &amp; \\", "\\|"]
    old = costs("old", [("big", 1000), *((name, 10) for name in names)])
    new = costs("new", [("big", 1000), *((name, 90 - i) for i, name in enumerate(names)),
                        ("é" * 2000, 20)], "--repeatable", "--fn-skip=`<b>")
    text = jitreg("diff", "--jit-only", "--fail-function-above=5", "--format=markdown", old, new,
                  status=3).stdout
    assert re.match(r"### Performance gate failed: \+[\d.]+%\n\n7 functions grew by more", text)
    html = run(need_program("cmark-gfm"), "--unsafe", "-e", "table", "-e", "autolink",
               input=text).stdout
    page = ElementTree.fromstring(f"<page>{html}</page>")
    assert {element.tag for element in page.iter()} == set(
        "page h3 p strong code table thead tbody tr th td".split())
    assert [row.find("td/code").text for row in page.iterfind("table/tbody/tr")] == [
        *names[:-1], "\\\\x7c", "é" * 100 + "..."]
    assert "`<b>" in page.find("p/code").text


def test_the_flame_graph_of_changes():
    old = costs("old", [("JS:~f /o/a.js:1:1", 5000), ("<falls>", 5000), ("same", 5000),
                        ("gone", 9)])
    new = costs("new", [("JS:*f /n/a.js:2:1", 7500), ("<falls>", 4000), ("same", 5000)])
    jitreg("diff", "--jit-only", old, new, "-o", "changes.svg")
    frames = {}
    for frame in ElementTree.parse("changes.svg").find("{*}svg[@id='frames']"):
        name, figures = frame.find("{*}title").text.split("\n")
        colour = [int(number) for number in re.findall(r"\d+", frame.find("{*}rect").get("fill"))]
        frames[name] = figures, *colour[:2], int(frame.get("data-total"))
    assert set(frames) == {"<all>", "JS:f /n/a.js:2:1", "<falls>", "same"}
    grew, fell, same = frames["JS:f /n/a.js:2:1"], frames["<falls>"], frames["same"]
    assert "(+50.00%)" in grew[0] and "(-20.00%)" in fell[0] and "+" not in same[0]
    assert (grew[1:3], fell[1:3], same[2]) == ((0, 90), (215, 90), 0)
    assert grew[3] == 1.5 * same[3] and "frames that are gone" in Path("changes.svg").read_text()


def test_a_category_that_is_left_out_cannot_hide_a_regression():
    Path("rules").write_text("compiler calls [jit] compile\n")
    old = costs("old", [("work", 1000), ("compile", 0), (">compile", 3000)])
    new = costs("new", [("work", 1100), ("compile", 0), (">compile", 1000)])
    gate = "--jit-only", "--fail-above=1", old, new
    assert diff(*gate)["change"] < 0
    for measure in "self", "total":
        result = diff(*gate, "--categories=rules", "--not-category=naming,compiler", "-s", measure,
                      status=3)
        assert [(row["name"], row["change"]) for row in result["functions"]] == [
            ("work", result["change"])]
    assert "no category 'jit'" in jitreg("diff", "--not-category=jit", old, new, status=2).stderr
