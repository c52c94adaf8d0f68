# SPDX-License-Identifier: GPL-2.0-or-later
"""Builds, sorts and sums records."""

import sys


def build(count: int, number: int) -> dict[str, int]:
    return {f"record {i}": (i * 7919 + number) % 10007 for i in range(count)}


def checksum(records: dict[str, int]) -> int:
    total = 0
    for key in sorted(records.values()):
        total = (total * 31 + key) % 1000003
    return total


print(sum(checksum(build(2000, number)) for number in range(int(sys.argv[1]))))
