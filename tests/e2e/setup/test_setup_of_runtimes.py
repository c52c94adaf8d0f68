# SPDX-License-Identifier: GPL-2.0-or-later
"""Each real runtime under `jitreg record` and `jitreg run`, with no flag from the user."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from harness import GUESTS, guest, jitreg, need_program, not_emulated, run
from profiles import CALLGRIND_OPTIONS, read_profile, read_trace
from runtimes import prepare

pytestmark = [pytest.mark.full, not_emulated(reason="the runtimes are the host's")]

# The user's command, what the name of the hot function holds, and the file of its lines.
RUNTIMES = {
    "Node": ("node fib.js", r"\bfib\b(?!\.)", "fib.js"),
    "HotSpot": ("java Fib", r"Fib\.fib", "Fib.java"),
    ".NET": ("dotnet Fib.dll", "Fib::fib", None),
    "Mono": ("mono Fib.exe", "Fib:fib", None),
    "PHP": ("php fib.php", r"\bfib\b(?!\.)", None),
    "CPython": ("python3 fib.py", "py::fib", None),
    "Ruby": ("ruby fib.rb", r"\bfib\b(?!\.)", None),
    "Erlang": ("erl -noshell -s fib main -s init stop", "fib:fib/1", "fib.erl"),
    "Julia": ("julia fib.jl", "fib", "fib.jl"),
    "LLVM": ("lli fib.ll", "^fib$", "fib.c"),
    "LuaJIT": ("luajit hot.lua", r"hot\.lua:4", "hot.lua"),
    "PyPy": ("pypy3 hot.py", r"\bhot\b(?!\.)", "hot.py"),
    "PCRE2": ("grep -cP b+\\d numbers", r"b\+\\d", None),
    "JavaScriptCore": ("jsc fib-jsc.js", r"\bfib\b(?!\.)", None),
}


def left_in_tmp():
    return {*Path("/tmp").glob("perf*-*.map"), *Path("/tmp").glob("jit-*")}


def launch(ours, command):
    """The program must print what it does natively, and leave no map, dump or log behind."""
    Path("numbers").write_text("".join(f"abbb{number}\n" for number in range(30000)))
    native = run(*command)
    here, in_tmp = set(os.listdir()), left_in_tmp()
    result = jitreg(*ours, "--", *command, timeout=1800)
    assert re.search(r"\d{5}", native.stdout) and result.stdout == native.stdout
    assert all(name.startswith(("out", "jitreg.out")) for name in set(os.listdir()) - here)
    pids = set(re.findall(r"==(\d+)==", result.stderr))
    assert not pids & set(re.findall(r"\d+", " ".join(map(str, left_in_tmp() - in_tmp))))
    return result


@pytest.mark.parametrize("label", RUNTIMES)
def test_the_report_names_the_hot_function(label):
    line, hot, _ = RUNTIMES[label]
    launch(["record", "--clock=instr"], prepare(line.split()))
    costs, total = read_trace()
    unnamed = sum(cost for (_, name), cost in costs.items() if name.startswith("0x"))
    in_hot = sum(cost for (_, name), cost in costs.items() if re.search(hot, name))
    print(f"{label}: {unnamed:,} of {total:,} instructions unnamed; {in_hot:,} in the hot function")
    assert unnamed <= total / 100 and in_hot > 100_000


@pytest.mark.parametrize("label", [label for label, row in RUNTIMES.items() if row[2]])
def test_callgrind_has_lines(label):
    line, hot, source = RUNTIMES[label]
    launch(["run", "--tool=callgrind", *CALLGRIND_OPTIONS], prepare(line.split()))
    assert any(re.search(hot, name) for _, name in read_profile()[0])
    assert re.search(rf"^f[lie]=.*\b{re.escape(source)}\n(fn=.*\n)?[1-9]\d* [1-9]",
                     Path("out").read_text(errors="replace"), re.M)


@pytest.mark.parametrize("label, options", [
    (".NET", []), ("Julia", []), ("Ruby", ["--undef-value-errors=no"])])
def test_memcheck_is_quiet(label, options):
    launch(["run", "--error-exitcode=9", *options], prepare(RUNTIMES[label][0].split()))


def test_npm_test():
    command = prepare(["npm", "--silent", "--no-update-notifier", "test"])
    Path("package.json").write_text(json.dumps({"scripts": {"test": "node fib.js"}}))
    launch(["record", "--mode=profile", "--clock=instr"], command)
    assert "JS:*fib" in jitreg("report", *Path().glob("jitreg.out.*")).stdout


def test_php_sees_the_files_that_it_rewrites_and_compiles_a_new_script():
    Path("part.php").write_text("<?php return 1;")
    os.utime("part.php", (1, 1))
    Path("app.php").write_text("""<?php echo include "part.php";
        foreach ([2, 3, 4] as $n) {
            file_put_contents("part.php", "<?php return $n;");
            echo include "part.php";
        }
        echo opcache_is_script_cached(__FILE__) ? " compiled" : "";""")
    assert jitreg("run", "--tool=none", need_program("php"), "app.php").stdout == "1234 compiled"


def test_a_tool_of_the_jdk_prints_what_it_does_natively():
    native = run(need_program("javac"), "--version")
    result = jitreg("run", "-q", "--tool=none", need_program("javac"), "--version", timeout=600)
    assert (result.stdout, result.stderr) == (native.stdout, native.stderr)


def test_a_worker_takes_the_arguments_of_its_node():
    Path("app.js").write_text("""const {Worker} = require("worker_threads");
        new Worker("console.log(12345)",
                   {eval: true, execArgv: process.execArgv, env: process.env});""")
    launch(["run", "--tool=none"], [need_program("node"), "app.js"])


def test_the_log_of_node_that_the_user_asked_for_stays():
    jitreg("run", "--tool=none", need_program("node"), "--log-code", "-e", "1")
    assert Path(*Path().glob("isolate-*-v8.log")).stat().st_size


def test_monos_names_come_before_an_error():
    shutil.copy(guest("backtraces/helper.c", "-shared", "-fPIC"), "helper.so")
    run(need_program("mcs"), "-out:calls.exe", GUESTS / "backtraces/calls.cs")
    result = jitreg("run", "--undef-value-errors=no", "--num-callers=50", need_program("mono"),
                    "calls.exe", timeout=600)
    stack = re.search(r"at 0x\w+: read_past.*?Address", result.stderr, re.S)[0]
    assert re.search(r"Calls:helper.*Inner.*Outer.*Main", stack, re.S)


def test_nodes_dump_comes_before_the_code_runs():
    launch(["run", "--tool=callgrind", *CALLGRIND_OPTIONS, "--toggle-collect=JS:?fib *"],
           prepare(["node", "fib.js"]))
    assert sum(read_profile()[0].values()) > 1_000_000
