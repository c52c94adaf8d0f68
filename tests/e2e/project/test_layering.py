# SPDX-License-Identifier: GPL-2.0-or-later
"""Dependencies run one way, as the table in docs/design.md says. See helpers/layering.py."""

import re

import pytest

from harness import BUILD, ROOT
from layering import CHECKS, Tree

TREE = Tree(ROOT, BUILD)


@pytest.mark.parametrize("check", CHECKS)
def test_there_are_no(check):
    faults = getattr(TREE, check)()
    assert not faults, "\n".join(faults)


def test_patches_reach_only_the_core():
    patches = "".join(path.read_text() for path in (ROOT / "patches").rglob("*.patch"))
    assert set(re.findall(r'^\+#\s*include "jitreg/(\w+)/', patches, re.M)) == {"core"}
