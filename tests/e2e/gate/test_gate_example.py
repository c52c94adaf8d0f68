# SPDX-License-Identifier: GPL-2.0-or-later
"""The script and the workflow of docs/examples/gate/, on real repositories."""

import json
import os
import shutil
from pathlib import Path
from subprocess import CompletedProcess

import pytest
import yaml

from harness import BIN, ROOT, need_program, not_emulated, run

EXAMPLE = ROOT / "docs/examples/gate"
LOOP = """local function sum(n) local s = 0 for i = 1, n do s = (s + i * i) %% 7919 end return s end
print(sum(%d))
"""

pytestmark = not_emulated(reason="there are no runtimes there")


def shell(command: str, status: int | None = 0, **variables: str) -> CompletedProcess:
    identity = {f"GIT_{who}_{what}": value for who in ("AUTHOR", "COMMITTER")
                for what, value in (("NAME", "Test"), ("EMAIL", "test@example.org"))}
    return run("sh", "-ec", command, status=status, timeout=600, env={
        "PATH": f"{BIN}:{os.environ['PATH']}", "GIT_CONFIG_GLOBAL": Path("settings").resolve(),
        **identity, **variables})


def commit(path: str, text: str) -> None:
    Path(path).write_text(text)
    shell(f"git init -q; git add {path}; git commit -qm Change")


def test_the_script():
    need_program("luajit")
    for text in LOOP % 200000, LOOP % 220000, "error 'broken'":
        commit("bench.lua", text)
    script = EXAMPLE / "compare-commits"
    result = shell(f"{script} HEAD~2 HEAD~1 luajit bench.lua", status=3, GATE_RESULTS="a b")
    assert "the whole grew" in result.stderr and "warning" not in result.stderr
    assert "bench.lua:1" in json.loads(Path("a b/diff.json").read_text())["functions"][0]["name"]
    assert "gate failed" in Path("a b/comment.md").read_text() and Path("a b/changes.svg").exists()
    broken = shell(f"{script} HEAD HEAD~1 luajit bench.lua", status=1)
    assert "the benchmark failed" in broken.stderr
    assert "no commit absent" in shell(f"{script} absent HEAD true", status=1).stderr


@pytest.mark.full
@pytest.mark.parametrize("old, new, status", [("= 100", "= 125", 3), ("\nfunc", "\n\nfunc", 0)],
                         ids=["slower", "lines-added"])
def test_the_workflow(old, new, status):
    """Runs its commands on what its first step would leave: a shallow clone of a merge."""
    need_program("node")
    source = (ROOT / "tests/bench/work/gate/orders.js").read_text().replace("process.argv[2]", "20")
    commit("bench.js", source)
    shell("git checkout -qb change")
    commit("bench.js", source.replace(old, new))
    shell("git checkout -q -; git merge -q --no-ff -m Merge change")
    workflow = yaml.safe_load((EXAMPLE / "workflow.yml").read_text())
    checkout, *steps = workflow["jobs"]["gate"]["steps"]
    shell(f"git clone -q --depth={checkout['with']['fetch-depth']} file://{Path.cwd()} runner")
    os.chdir("runner")
    Path("ci").mkdir()
    shutil.copy(EXAMPLE / "compare-commits", "ci")
    statuses = [shell(step["run"], None, GITHUB_STEP_SUMMARY="summary", **step.get("env", {}))
                .returncode for step in steps if "run" in step]
    assert statuses == [0, status, 0]
    heading, *lines = Path("summary").read_text().splitlines()
    assert ("failed" if status else "passed") in heading
    assert Path(steps[-1]["with"]["path"]).is_dir()
    assert not status or [line for line in lines if line.startswith("| `")][0].startswith(
        "| `JS:checksum ")
