# SPDX-License-Identifier: GPL-2.0-or-later
"""Turns a thousand records into JSON and back, as often as the argument says."""

import json
import sys

records = [{"id": i, "name": f"item {i}", "tags": ["a", "b", str(i % 7)], "price": i / 8}
           for i in range(1000)]
for _ in range(int(sys.argv[1])):
    records = json.loads(json.dumps(records))
print(sum(record["id"] for record in records))
