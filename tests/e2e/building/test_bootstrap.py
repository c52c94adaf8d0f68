# SPDX-License-Identifier: GPL-2.0-or-later
"""What bootstrap and configure say and do before any compiling. apt and sudo are stand-ins."""

import shutil
from pathlib import Path

import pytest

from harness import ROOT, run


def install_packages(status=0, **stand_ins):
    """Runs install-packages with only the stand-ins and a few text tools on the PATH."""
    directory = Path("path").resolve()
    directory.mkdir()
    for name in "awk", "dirname", "echo", "env", "sed", "xargs":
        (directory / name).symlink_to(shutil.which(name))
    for name, body in stand_ins.items():
        script = directory / name.replace("_", "-")
        script.write_text(f"#!/bin/sh\n{body}\n")
        script.chmod(0o755)
    return run(ROOT / ".scripts/install-packages", "build", env={"PATH": directory},
               status=status).stderr


ALL_BUT_BZIP2 = 'for p; do [ "$p" = bzip2 ] || echo "installed $p"; done'
NOTE_THE_CALL = 'echo "${0##*/} $*" >>calls'


def test_only_missing_packages_are_named_and_installed():
    message = install_packages(dpkg_query=ALL_BUT_BZIP2, apt_get=NOTE_THE_CALL, id="echo 0")
    assert message.endswith("packages: bzip2\n")
    assert Path("calls").read_text().endswith("install --no-install-recommends bzip2\n")


def test_an_ordinary_user_goes_through_sudo():
    install_packages(dpkg_query=ALL_BUT_BZIP2, apt_get=NOTE_THE_CALL, id="echo 1000",
                     sudo=NOTE_THE_CALL)
    assert [call.split()[0] for call in Path("calls").read_text().splitlines()] == ["sudo"] * 2


@pytest.mark.parametrize("user", [0, 1000])
def test_packages_that_cannot_be_installed_give_the_command(user):
    message = install_packages(1, dpkg_query=ALL_BUT_BZIP2, apt_get="exit 100", id=f"echo {user}")
    assert "apt-get install bzip2" in message


def test_other_systems_get_the_list():
    message = install_packages()
    assert "libzstd-dev" in message and "clang-tidy" not in message


@pytest.mark.parametrize("arguments", [
    [], ["dmeo"], ["demo", "check"], ["install", "--prefix"], ["deb", "--prefix=/opt"],
    ["conda", "--disable-reader"]])
def test_misuse(arguments):
    assert "Usage:" in run(ROOT / "bootstrap", *arguments, status=2).stderr


@pytest.mark.parametrize("option, cause", [
    ("--host=riscv64-linux-gnu", "amd64 Linux and arm64 Linux only"),
    ("--host=x86_64-apple-darwin", "amd64 Linux and arm64 Linux only"),
    ("--with-valgrind-version=3.5.0", "choose one of: 3.27.1"),
    ("--with-valgrind-source=absent.tar.bz2", "cannot read"),
])
def test_configure_refuses(option, cause):
    if (ROOT / "config.status").exists():
        pytest.skip("configure will not run elsewhere once the source directory is configured")
    assert cause in run(ROOT / "configure", option, status=1).stderr
