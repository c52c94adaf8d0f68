# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs every test in an empty directory of its own. What tests share is in helpers/."""

import pytest

pytest.register_assert_rewrite("harness", "timelines", "viewers")


@pytest.fixture(autouse=True)
def empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
