# SPDX-License-Identifier: GPL-2.0-or-later
"""Names and refusals in x86 and ppc64le guests, under the Valgrinds that packager.py installs."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

GUESTS = Path(__file__).resolve().parents[1] / "guests/platforms"
PLACE = Path(os.environ["JITREG_PACKAGES"])
COMPILERS = {"x86": ["gcc", "-m32", f"-I{PLACE}/include"], "ppc64le": ["powerpc64le-linux-gnu-gcc"],
             "amd64": ["gcc"]}
REFUSAL = "only on amd64 and arm64 Linux"


@dataclass
class Platform:
    name: str
    directory: Path

    @property
    def prefix(self):
        return PLACE / ("ppc64le" if self.name == "ppc64le" else "x86")

    def compile(self, source, *flags):
        """Static programs need neither a root for qemu nor the symbols of a foreign ld.so."""
        subprocess.run([*COMPILERS[self.name], "-g", "-fno-pie", "-static", *flags,
                        f"-I{self.prefix}/include", GUESTS / f"{source}.c", "-o", source],
                       cwd=self.directory, check=True)

    def run(self, *command, status=0, env=None):
        done = subprocess.run(command, cwd=self.directory, env=env, capture_output=True, text=True,
                              timeout=300)
        assert done.returncode == status, done.stderr
        return done

    def valgrind(self, *arguments, tool="none", status=0):
        launcher = self.prefix / "bin/valgrind"
        arguments = f"--tool={tool}", "-q", *arguments
        if self.name != "ppc64le":
            return self.run(launcher, *arguments, status=status)
        # The launcher could not exec a tool unless the kernel knew about qemu.
        return self.run("qemu-ppc64le", "-cpu", "power9",
                        self.prefix / f"libexec/valgrind/{tool}-ppc64le-linux", *arguments,
                        status=status, env={**os.environ, "VALGRIND_LAUNCHER": str(launcher)})

    def load(self, channel, *options, **keywords):
        return self.valgrind(*options, "./loader", "generated", channel, **keywords)


@pytest.fixture(scope="module", params=["x86", "ppc64le"])
def platform(request, tmp_path_factory):
    platform = Platform(request.param, tmp_path_factory.mktemp(request.param))
    platform.compile("generated", "-c")
    platform.compile("loader")
    return platform


def callers_of_report(done):
    """The frame between report and main, in each backtrace."""
    return re.findall(r": report .*\n.* by 0x\w+: (.*)\n.*: main ", done.stderr)


@pytest.mark.parametrize("options", [[], ["--jit=yes", "--jit-private-stacks=yes"]], ids=" ".join)
@pytest.mark.parametrize("channel, position", [
    ("requests", "(script.js:42)"), ("perf-map", ""), ("jitdump", ""), ("gdb", "(generated.c:7)")])
def test_code_is_named_until_it_is_unmapped(platform, channel, position, options):
    named, unmapped = callers_of_report(platform.load(channel, *options))
    assert named.startswith(f"generated {position}")
    assert unmapped.startswith("???")


@pytest.mark.parametrize("tool", ["memcheck", "helgrind", "drd", "massif", "dhat", "callgrind",
                                  "cachegrind", "lackey"])
def test_every_tool_has_names(platform, tool):
    done = platform.load("gdb", "--jit=yes", "--jit-private-stacks=yes", tool=tool)
    assert callers_of_report(done)[0] == "generated (generated.c:7)"


def test_tracked_calls_are_refused(platform):
    message = platform.load("requests", "--jit-unwind=calls", status=1).stderr
    assert "--jit-unwind=calls" in message and REFUSAL in message


def test_unwind_data_is_refused(platform):
    done = platform.load("unwind-request")
    assert done.stdout == "accepted: 0\n"
    assert re.search(f"VALGRIND_JIT_REGISTER_UNWIND .* refused: .*{REFUSAL}", done.stderr)
    assert re.search(f"__register_frame: .*{REFUSAL}", platform.load("unwind-call").stderr)
    assert re.search(f".eh_frame dropped: .*{REFUSAL}", platform.load("gdb").stderr)


def test_a_program_that_offers_no_unwind_data_gets_no_warning(platform):
    assert "Warning" not in platform.load("requests", "--jit=yes").stderr


def test_x86_code_gets_the_care_of_jit_yes(tmp_path):
    x86 = Platform("x86", tmp_path)
    x86.compile("x86_care")
    native = x86.run("./x86_care").stdout
    assert native == "eax 1\neax 2\necx 7\n"
    assert x86.valgrind("--jit=yes", "./x86_care").stdout == native


def test_the_same_installation_tracks_calls_on_amd64(tmp_path):
    amd64 = Platform("amd64", tmp_path)
    amd64.compile("generated", "-c", "-fomit-frame-pointer")
    amd64.compile("loader")
    done = amd64.load("perf-map", "--jit-unwind=calls")
    assert callers_of_report(done)[0].startswith("generated ")
