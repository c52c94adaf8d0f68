# SPDX-License-Identifier: GPL-2.0-or-later
"""Chooses and orders the tests, by the marks that pytest.ini describes."""


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the slow tests")
    parser.addoption("--repeating", action="store_true",
                     help="for a further Valgrind or architecture: one case of each portable test")


def first_cases(items):
    first = {}
    return [item for item in items if not item.get_closest_marker("portable")
            or first.setdefault(item.function, item) is item]


def spread(slow, quick):
    """Deals the slow tests among the first half of the quick ones.

    A worker takes long runs of neighbours, so it could be left alone with all the slow tests.
    """
    places = {item: index / len(quick) for index, item in enumerate(quick)}
    places.update({item: index / len(slow) / 2 for index, item in enumerate(slow)})
    return sorted(places, key=places.get)


def pytest_collection_modifyitems(config, items):
    if config.getoption("--repeating"):
        items[:] = first_cases(items)
    slow = [item for item in items if item.get_closest_marker("full")]
    quick = [item for item in items if not item.get_closest_marker("full")]
    items[:] = spread(slow, quick) if config.getoption("--full") else quick
