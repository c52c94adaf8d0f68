# SPDX-License-Identifier: GPL-2.0-or-later
"""Leaves out the tests marked `full` unless --full is given."""


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the slow tests")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        items[:] = [item for item in items if not item.get_closest_marker("full")]
