# SPDX-License-Identifier: GPL-2.0-or-later
def hot(n):
    total = 0
    for i in range(n):
        total = (total + i * i) % 1000003
    return total


print(hot(2000000))
