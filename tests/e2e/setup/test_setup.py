# SPDX-License-Identifier: GPL-2.0-or-later
"""`jitreg run` and `jitreg record`, on a small program that takes the names of runtimes."""

import os
import re
import shlex
import shutil
import signal
from pathlib import Path

import pytest

from harness import BIN, BUILD, MACHINE, guest, jitreg, need_program, not_emulated, run, valgrind

pytestmark = not_emulated(reason="the reader starts Valgrind without the emulator")


def mimic(name, *flags):
    Path(name).parent.mkdir(exist_ok=True)
    shutil.copy(guest("mimic.c", *flags), name)
    return f"./{name}"


def script(name, text):
    Path(name).write_text(text)
    Path(name).chmod(0o755)
    return f"./{name}"


def launch(*arguments, **options):
    return jitreg("run", "--tool=none", *arguments, **options)


def said(result, key):
    return re.findall(rf"^{key}=(.*)", result.stdout, re.M)


def our_lines(result):
    return re.findall(r"^jitreg: (.*)", result.stderr, re.M)


def maps():
    return sorted(path.name for path in Path().glob("perf-*.map"))


def planned(*arguments, command="run", **options):
    """The variables, Valgrind's options and the guest's command of a dry run."""
    words = shlex.split(jitreg(command, "--dry-run", *arguments, **options).stdout)
    place = words.index(str(BIN / "valgrind"))
    end = next(i for i in range(place + 1, len(words)) if not words[i].startswith("-"))
    return dict(word.split("=", 1) for word in words[:place]), words[place + 1:end], words[end:]


def test_a_flag_is_added_and_told_and_its_map_removed():
    result = launch("--", mimic("mono"), "a b", "exit", 7, status=7)
    assert said(result, "arguments") == ["[--jitmap][a b][exit][7]"]
    [line] = our_lines(result)
    assert line.startswith("for Mono, added --jitmap") and not maps()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_passes_through_and_leaves_no_map(number):
    result = launch("-q", mimic("mono"), "raise", int(number), status=-number)
    assert "--jitmap" in result.stdout and result.stderr == "" and not maps()


def test_the_users_own_map_stays():
    result = launch(mimic("mono"), "--jitmap")
    assert said(result, "arguments") == ["[--jitmap]"] and not our_lines(result)
    assert maps() == [f"perf-{said(result, 'pid')[0]}.map"]


def test_a_map_that_was_there_before_stays():
    run("sh", "-c", 'echo 1 1 old >perf-$$.map; exec "$@"', "sh", BIN / "jitreg", "run",
        "--tool=none", mimic("mono"))
    assert Path(*maps()).read_text() == "1 1 old\n1000 10 function\n"


def test_unknown_programs_and_old_versions_get_nothing():
    Path("mono").symlink_to(mimic("other"))
    for program in "./other", "./mono", mimic("old/mono", "-DOLD"), mimic("old/node", "-DOLD"):
        assert planned(program, "x")[::2] == ({}, [program, "x"])
    assert planned("--no-setup", mimic("node")) == ({}, [], ["./node"])


def test_links_the_path_and_scripts_are_followed():
    Path("link").symlink_to(mimic("real/mono"))
    assert planned("link", env={"PATH": f"/nowhere:{Path.cwd()}"})[2] == ["link", "--jitmap"]
    inner = script("inner", "#! ./link  one argument \n")
    assert planned(script("outer", f"#!{inner}\n"), "x")[2] == [
        "./link", "--jitmap", "one argument", "./inner", "./outer", "x"]
    assert planned(script("loop", "#!./loop\n"))[2] == ["./loop"]


def test_children_are_set_up_even_with_no_environment():
    mimic("mono")
    app = script("app", "#!/usr/bin/env mono\n")
    result = launch("sh", "-c", f"env -i PATH=. {app} x; ./mono 2>&1; exit 3", status=3)
    assert said(result, "arguments") == ["[--jitmap][./app][x]", "[--jitmap]"]
    assert len(result.stdout.splitlines()) == 6, "a script may be reading a child's stderr"
    assert len(our_lines(result)) == 1 and not maps()


def test_settings_do_not_leak_into_children_or_pass_for_the_users():
    result = launch(mimic("node"), "exec", "./node", "exec", mimic("other"),
                    env={"NODE_OPTIONS": "--mine"})
    assert said(result, "NODE_OPTIONS") == ["--perf-basic-prof --mine"] * 2 + ["--mine"]
    assert not maps()
    assert said(launch("./node", "exec", "./other"), "NODE_OPTIONS")[1] == "unset"


def test_a_child_does_not_write_over_the_log():
    launch("--log-file=log", "sh", "-c", f"{mimic('mono')}; true")
    assert "Command: sh" in Path("log").read_text()
    assert "Command: ./mono" in Path(*Path().glob("log.*")).read_text()


def test_a_child_in_another_directory_keeps_to_the_runs_files():
    Path("a%b,c/sub").mkdir(parents=True)
    os.chdir("a%b,c")
    Path("mine.supp").touch()
    result = jitreg("run", "--tool=callgrind", "--log-file=log", "sh", "-c", "cd sub; ls; true")
    assert result.stdout == "" and not os.listdir("sub")
    assert len(list(Path().glob("callgrind.out.*"))) == 2
    assert len(list(Path().glob("log.*"))) == 1
    jitreg("record", "--suppressions=mine.supp", "sh", "-c", "cd sub; /bin/true")


def test_the_log_stays_out_of_a_file_that_has_taken_its_descriptor():
    result = run("sh", "-c", '"$@" 9>log', "sh", BIN / "jitreg", "run", "--tool=none", "-v",
                 "--log-fd=9", "sh", "-c", "/bin/true 9>data; /bin/true 9>&-; /bin/echo")
    assert Path("data").read_text() == "" and "descriptor" not in result.stderr
    assert "Command: /bin/echo" in Path("log").read_text()


def test_a_scripts_own_options_do_not_keep_the_log_of_node():
    removal = "--jit-remove=isolate-0x*-%p-v8.log"
    assert removal in planned(mimic("node"), "app.js", "--log-level=2", "--profile")[1]
    for option in "--prof", "--log_deopt", "--logfile=x":
        assert removal not in planned("./node", option, "app.js")[1]


def test_a_setuid_child_runs_natively():
    Path(mimic("other")).chmod(0o4755)
    assert said(launch("sh", "-c", "./other x"), "arguments") == ["[x]"]
    valgrind("--trace-children=yes", "sh", "-c", "./other x", tool="none", status=126)


@pytest.mark.skipif(MACHINE != "x86_64", reason="the program is for x86")
def test_a_32_bit_child_runs_natively():
    Path("old.s").write_text(".globl _start\n_start: mov $1, %eax; mov $9, %ebx; int $0x80\n")
    run("gcc", "-m32", "-nostdlib", "-static", "old.s", "-o", "old")
    if run("sh", "-c", "./old", status=None).returncode != 9:
        pytest.skip("this kernel runs no 32-bit programs")
    launch("sh", "-c", "./old", status=9)


def test_the_user_decides_about_children():
    assert "--trace-children=yes" in planned("true")[1]
    assert "--trace-children=yes" not in planned("--trace-children=no", "true")[1]
    assert "--trace-children=yes" not in planned(
        "true", env={"VALGRIND_OPTS": "--trace-children=no"})[1]


@pytest.mark.parametrize("name, arguments, env, absent", [
    ("node", ["--perf-prof"], {}, "--perf-basic-prof"),
    ("node", [], {"NODE_OPTIONS": "-r x --perf_prof"}, "--perf-basic-prof"),
    ("php", ["-d", "opcache.jit=off"], {}, "jit=tracing"),
    ("java", [], {"JDK_JAVA_OPTIONS": "-XX:-PreserveFramePointer"}, "+PreserveFramePointer"),
    ("dotnet", [], {"DOTNET_PerfMapEnabled": "0"}, "DOTNET_PerfMapEnabled=3"),
    ("dotnet", [], {"COMPlus_PerfMapEnabled": "1"}, "DOTNET_PerfMapEnabled=3")])
def test_the_users_settings_win(name, arguments, env, absent):
    assert absent in jitreg("run", "--dry-run", mimic(name)).stdout
    assert absent not in jitreg("run", "--dry-run", f"./{name}", *arguments, env=env).stdout


def test_programs_that_embed_a_runtime():
    shutil.copy(guest("plugin.c", "-shared", "-fPIC", "-Wl,-soname,libjvm.so"), "libjvm.so")
    host = shutil.copy(guest("mimic.c", "-Wl,--no-as-needed,-rpath,$ORIGIN",
                             guest("plugin.c", "-shared", "-fPIC", "-Wl,-soname,libjvm.so")), ".")
    variables, _, command = planned(host)
    assert "-XX:+PreserveFramePointer" in variables["JAVA_TOOL_OPTIONS"] and command == [host]
    variables, _, command = planned(shutil.copy(host, "./javac"), "-J-XX:-PreserveFramePointer")
    assert not variables and [word[:12] for word in command[1:]] == ["-J-agentpath", "-J-XX:-Prese"]
    Path("App.runtimeconfig.json").touch()
    assert planned(mimic("App"))[0]["DOTNET_PerfMapEnabled"]


def test_memcheck_alone_gets_suppressions():
    option = f"--suppressions={BUILD}/libexec/valgrind/hotspot.supp"
    assert option in planned(mimic("java"))[1]
    assert option not in planned("--tool=callgrind", "./java")[1]


def test_the_dry_run_is_a_command_that_works():
    line = jitreg("run", "--dry-run", "--tool=none", mimic("node"), "it's $x", "", "a=b c",
                  env={"NODE_OPTIONS": "--mine"}).stdout
    assert os.listdir() == ["node"]
    result = run("sh", "-c", line)
    assert said(result, "arguments") == ["[it's $x][][a=b c]"]
    assert said(result, "NODE_OPTIONS") == ["--perf-basic-prof --mine"]


def test_a_missing_agent_is_said_once_and_the_program_runs():
    for folder in "bin", "libexec/jitreg":
        Path(folder).mkdir(parents=True)
    shutil.copy(BIN / "jitreg", "bin")
    Path("bin/valgrind").symlink_to(BIN / "valgrind")
    result = run("bin/jitreg", "run", "-q", "--tool=none", mimic("luajit"), "exit", 5, status=5)
    [line] = our_lines(result)
    assert f"{Path.cwd()}/libexec/jitreg/luajit.lua is missing" in line


def test_another_valgrind_is_not_used():
    script("valgrind", "#!/bin/sh\nexit 9\n")
    jitreg("record", "-o", "trace", mimic("other"), env={"PATH": ".", "VALGRIND_LIB": "/nowhere"})
    assert "main" in jitreg("report", "trace").stdout


def test_repeatable():
    _, options, command = planned("--repeatable", mimic("java"), "-XX:+UseG1GC", command="record")
    assert "--clock=instr" in options and "-Xbatch" in command and "-XX:+UseSerialGC" not in command
    assert "-Xbatch" not in planned("./java", command="record")[2]
    assert "counts of Mono" in jitreg("record", "--dry-run", "--repeatable", mimic("mono")).stderr
    for other in "--no-setup", "--clock=time":
        assert other in jitreg("record", "--repeatable", other, "true", status=2).stderr


@pytest.mark.parametrize("options, name, shown", [
    ([], "node", []), (["--repeatable"], "node", ["yes"]),
    (["--repeatable"], "mono", ["clock-only"])])
def test_the_trace_says_whether_it_is_repeatable(options, name, shown):
    jitreg("record", *options, "env", mimic(name))
    info = jitreg("info").stdout
    assert re.findall(r"^Repeatable\W+(.*)", info, re.M) == shown and "--jit-setup" not in info


def test_misuse_and_a_program_that_is_not_there():
    assert "needs a program" in jitreg("run", "-q", "--", status=2).stderr
    assert "not found" in launch("no-such-program", status=127).stderr


def test_only_the_users_of_pcre2_count():
    """ls loads the library too, for libselinux."""
    def mentions(program):
        result = jitreg("run", "--dry-run", need_program(program))
        return "pcre2.so" in result.stdout + result.stderr

    assert mentions("grep") and not mentions("ls")
