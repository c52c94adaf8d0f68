# SPDX-License-Identifier: GPL-2.0-or-later
"""Exports opened and clicked in Chromium."""

import json
import re
from pathlib import Path

import pytest

import viewers
from browser import (as_speedscope_reads, chromium, click, click_text, keep_screenshot,
                     open_in_speedscope, press, speedscope_files, wait_until)
from harness import ROOT, jitreg, need_program
from subject import report, subject

pytestmark = pytest.mark.full

ESCAPE = "\ue00c"
MAIN = "*main /*/orders.js:*"  # what goes before a name depends on the version of Node


@pytest.fixture
def driver():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="session")
def node_trace(tmp_path_factory):
    directory = tmp_path_factory.mktemp("node")
    jitreg("record", "--clock=instr", "-o", "trace", "--", need_program("node"),
           "--perf-basic-prof", "--interpreted-frames-native-stack",
           ROOT / "docs/examples/orders.js", cwd=directory, timeout=600)
    yield directory / "trace"
    (directory / "trace").unlink()


def text_of(driver, identifier):
    return driver.find_element("id", identifier).text


def widest(driver, name):
    """The widest of the flame graph's frames that contain `name`, and its share of the page."""
    return driver.execute_script("""
        const width = frame => frame.querySelector("rect").getBoundingClientRect().width;
        const frames = [...document.querySelectorAll("#frames > svg")];
        const [found] = frames.filter(frame => frame.firstChild.textContent.includes(arguments[0]))
                              .sort((a, b) => width(b) - width(a));
        return [found.querySelector("rect"), width(found) / width(frames[0])]""", name)


@pytest.mark.parametrize("kind", ["speedscope", "chrome"])
@pytest.mark.parametrize("clock", ["instr", "time"])
def test_speedscope_reads_the_totals_of_the_report(driver, kind, clock):
    subject(n=8, clock=clock, name='a;"b\\ <i>é\n')
    jitreg("export", f"--format={kind}", "-o", "export.json")
    viewers.assert_equals_report(
        viewers.READERS["speedscope"](as_speedscope_reads(driver, "export.json")))


def test_the_speedscope_export_follows_its_schema():
    subject()
    schema = json.loads((speedscope_files() / "file-format-schema.json").read_text())
    exported = json.loads(jitreg("export", "--format=speedscope", "-F", "main").stdout)
    pytest.importorskip("jsonschema").validate(exported, schema)


def test_a_name_is_never_markup_in_a_flame_graph(driver):
    name = "</title></svg>]]><script>document.title='run'</script><image onerror='x'/>(["
    subject(name=name)
    jitreg("export", "-F", "outer", "-o", "flame.svg")
    driver.get(Path("flame.svg").resolve().as_uri())
    click(driver, widest(driver, "script")[0])
    assert text_of(driver, "details").startswith(f"{name}: ")
    press(driver, "/SCRIPT*/>?[")
    assert "% in the frames that match" in text_of(driver, "matched")
    assert driver.execute_script("return document.querySelectorAll('script, image').length") == 1
    assert driver.title != "run" and not driver.get_log("browser")


def test_the_flame_graph_of_a_node_run(driver, node_trace):
    filters = "-F", MAIN, node_trace
    jitreg("export", "-o", "flame.svg", *filters)
    summary = report(*filters)
    assert int(viewers.frames("flame.svg")[0].get("data-total")) == summary["total"]
    driver.get(Path("flame.svg").resolve().as_uri())
    keep_screenshot(driver, "flame-graph")

    frame, share = widest(driver, "rank ")
    assert 0.05 < share < 0.95
    assert frame.find_element("xpath", "..").get_attribute("class") == "JIT"
    click(driver, frame)
    assert widest(driver, "rank ")[1] == pytest.approx(1) and "rank " in text_of(driver, "details")
    assert widest(driver, "roundTrip ")[1] == 0
    keep_screenshot(driver, "flame-graph-zoomed")

    press(driver, ESCAPE)
    assert widest(driver, "rank ")[1] == pytest.approx(share)
    press(driver, "/round*trip")
    expected = 100 * report("-F", "*roundTrip *", node_trace)["total"] / summary["total"]
    assert float(text_of(driver, "matched").partition("%")[0]) == pytest.approx(expected, abs=0.1)
    keep_screenshot(driver, "flame-graph-searched")
    assert not driver.get_log("browser")


def test_the_speedscope_export_of_a_node_run(driver, node_trace):
    filters = "-F", MAIN, "--jit-only", "-N", "*byWorth *", node_trace
    assert not jitreg("export", "-o", "node.speedscope.json", *filters).stderr
    open_in_speedscope(driver, "node.speedscope.json")
    keep_screenshot(driver, "speedscope-left-heavy")
    click_text(driver, "Sandwich")
    body = driver.find_element("tag name", "body")
    wait_until(driver, lambda: "Symbol Name" in body.text)
    shown = {name: int(own.replace(",", ""))
             for own, name in re.findall(r"\)\n([\d,]+) \(.*\)\n(.*)", body.text)}
    top = report("-n", 5, *filters)["functions"]
    assert len(top) == 5 and [shown[row["name"]] for row in top] == [row["self"] for row in top]
    click_text(driver, "roundTrip")
    wait_until(driver, lambda: "Callees" in body.text)
    keep_screenshot(driver, "speedscope-sandwich")
    assert not driver.get_log("browser")
