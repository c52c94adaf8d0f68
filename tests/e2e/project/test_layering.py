# SPDX-License-Identifier: GPL-2.0-or-later
"""Who may include whom, as the table in docs/design.md says."""

import re

import pytest

from harness import ROOT

FREESTANDING = {"stdbool.h", "stddef.h", "stdint.h", "stdarg.h", "limits.h"}


def documented_layers():
    page = (ROOT / "docs/design.md").read_text()
    return {name: set(re.findall(r"\w+", allowed))
            for name, allowed in re.findall(r"^\| `jitreg/(\w+)/` \|.*\| (.*) \|$", page, re.M)}


def layer_of(header, is_system):
    if is_system:
        # The system's elf.h has only constants and types.
        return "freestanding" if header in FREESTANDING | {"elf.h"} else "libraries"
    if header.startswith("jitreg/"):
        return header.split("/")[1]
    return "Valgrind"


@pytest.mark.parametrize("layer", sorted(path.name for path in (ROOT / "jitreg").iterdir()
                                         if any(path.glob("*.[ch]"))))
def test_includes(layer):
    allowed = documented_layers()[layer] | {layer, "freestanding"}
    for path in (ROOT / "jitreg" / layer).rglob("*.[ch]"):
        for quote, header in re.findall(r'^#\s*include ([<"])(.*)[>"]', path.read_text(), re.M):
            assert layer_of(header, quote == "<") in allowed, f"{path} includes {header}"


def test_patches_reach_only_the_core_glue():
    patches = "".join(path.read_text() for path in (ROOT / "patches").glob("*.patch"))
    assert set(re.findall(r'^\+#\s*include "jitreg/(\w+)/', patches, re.M)) == {"core"}
