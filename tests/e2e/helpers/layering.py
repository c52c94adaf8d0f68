# SPDX-License-Identifier: GPL-2.0-or-later
"""What depends on what under jitreg/, by includes and by the symbols of the compiled objects.

A module is X.h with X.c. X_more.c and X_more.h belong to it too, unless X_more.h is included from
outside, which makes them a module of their own. Each method that finds faults gives lines of text.
"""

import os
import re
import subprocess
from collections import defaultdict, deque
from functools import cached_property
from pathlib import Path, PurePath

FREESTANDING = {"stdbool.h", "stddef.h", "stdint.h", "stdarg.h", "limits.h",
                "elf.h"}  # the system's elf.h has only constants and types

CHECKS = ("cycles", "cycles_of_folders", "uses_against_the_table", "included_sources",
          "reaches_into_the_core", "crowded_folders")

MAX_FILES_IN_A_FOLDER = 32  # the aim is about 30

# Those of Valgrind's headers, and of the core's, that any tool may include.
FOR_TOOLS = re.compile(r"(.*/)?(pub_tool_\w+|libvex\w*|valgrind|valgrind/jitreg)\.h")


def layer_of(path):
    return path.parts[1]


def is_core_access(path):
    return any(part.startswith("core_access") for part in path.parts)


def shortest_cycle(graph, start):
    paths, seen = deque([[start]]), set()
    while paths:
        path = paths.popleft()
        for module in sorted(graph.get(path[-1], ())):
            if module == start:
                return path
            if module not in seen:
                seen.add(module)
                paths.append([*path, module])
    return None


class Tree:
    def __init__(self, root, build):
        self.root, self.build = Path(root), Path(build)
        self.texts = {PurePath(path.relative_to(root)): path.read_text()
                      for path in sorted(self.root.glob("jitreg/**/*.[ch]"))}

    @cached_property
    def includes(self):
        """(file, header as written, its path if it is ours, whether it is written in <>)."""
        found = []
        for path, text in self.texts.items():
            for quote, name in re.findall(r'^\s*#\s*include\s*([<"])(.*?)[>"]', text, re.M):
                places = [PurePath(os.path.normpath(base / name))
                          for base in (path.parent, PurePath(), PurePath("jitreg/core"))]
                ours = next((place for place in places if place in self.texts), None)
                found.append((path, name, ours, quote == "<"))
        return found

    def _object_of(self, source):
        """Automake puts the name of the program or library before that of some objects."""
        objects = [path for base in (self.build, self.build / "valgrind")
                   for name in (f"{source.stem}.o", f"*-{source.stem}.o")
                   for path in (base / source.parent).glob(name) if "sanitized" not in path.name]
        if not objects and layer_of(source) == "agents":
            return None  # configure has left it out
        if not objects:
            raise FileNotFoundError(f"{source} has not been compiled in {self.build}")
        return max(objects, key=os.path.getmtime)

    @cached_property
    def references(self):
        """(source, symbol that its object needs, the source of ours that defines it or None)."""
        sources = {str(compiled): path for path in self.texts
                   if path.suffix == ".c" and (compiled := self._object_of(path))}
        listing = subprocess.check_output(["nm", "-APg", *sources], text=True)
        needed, defined = [], defaultdict(list)
        for name, symbol, kind in re.findall(r"^(.*): (\S+) (\w)", listing, re.M):
            if kind in "Uwv":
                needed.append((sources[name], symbol))
            else:
                defined[symbol].append(sources[name])
        # The tool and the reader are separate programs, and may each have a symbol of one name.
        # Nothing links with an agent, which may stand in for a function of the C library.
        return [(path, symbol, min((other for other in defined[symbol]
                                    if layer_of(other) != "agents" or other.parent == path.parent),
                                   default=None,
                                   key=lambda other: layer_of(other) != layer_of(path)))
                for path, symbol in needed]

    @cached_property
    def uses(self):
        """(file, file of ours that it depends on, how)."""
        return [*((path, ours, f"{path} includes {ours.name}")
                  for path, _, ours, _ in self.includes if ours),
                *((path, ours, f"{path} uses {symbol} of {ours.name}")
                  for path, symbol, ours in self.references if ours)]

    def module_of(self, path):
        own = path.with_suffix("")
        users = [user for user, _, ours, _ in self.includes if ours == path.with_suffix(".h")]
        words = own.name.split("_")
        for count in range(len(words) - 1, 0, -1):
            parent = own.with_name("_".join(words[:count]))
            if parent.with_suffix(".h") in self.texts and all(
                    f"{user.with_suffix('')}_".startswith(f"{parent}_") for user in users):
                return self.module_of(parent)
        return str(own)

    def _cycles_between(self, groups):
        """The shortest cycle through each group of files, with a cause for each step."""
        graph = defaultdict(dict)
        for user, used, how in self.uses:
            if user in groups and used in groups and groups[user] != groups[used]:
                graph[groups[user]].setdefault(groups[used], how)
        cycles = {frozenset(cycle): cycle for group in sorted(graph, reverse=True)
                  if (cycle := shortest_cycle(graph, group))}
        return ["; ".join(graph[a][b] for a, b in zip(cycle, [*cycle[1:], cycle[0]]))
                for cycle in sorted(cycles.values(), key=len)]

    def cycles(self):
        return self._cycles_between({path: self.module_of(path) for path in self.texts})

    def cycles_of_folders(self):
        """Between the folders of one layer, such as core/host and core/channels."""
        return self._cycles_between({path: path.parts[1:3] for path in self.texts
                                     if len(path.parts) > 3})

    def uses_against_the_table(self):
        """The table is the one in docs/design.md."""
        page = (self.root / "docs/design.md").read_text()
        allowed = {name: {name, *re.findall(r"\w+", cell)}
                   for name, cell in re.findall(r"^\| `jitreg/(\w+)/` \|.*\| (.*) \|$", page, re.M)}
        uses = [(user, layer_of(used), how) for user, used, how in self.uses]
        uses += [(path, "libraries" if is_system else "Valgrind", f"{path} includes {name}")
                 for path, name, ours, is_system in self.includes
                 if not ours and not (is_system and name in FREESTANDING)]
        return [how for user, layer, how in uses if layer not in allowed.get(layer_of(user), ())]

    def included_sources(self):
        patches = [(path.relative_to(self.root), name)
                   for path in sorted(self.root.glob("patches/**/*.patch"))
                   for name in re.findall(r'^\+\s*#\s*include\s*"(.*)"', path.read_text(), re.M)]
        return [f"{path} includes {name}" for path, name, *_ in [*self.includes, *patches]
                if name.endswith(".c")]

    def reaches_into_the_core(self):
        """Where the tool, outside core_access, uses what the core does not offer to all tools."""
        def is_bound(path):
            return layer_of(path) == "tool" and not is_core_access(path)

        # What core_access.h has inline is compiled into the objects of its users.
        offered = "".join([
            *(path.read_text() for path in self.build.glob("valgrind/include/pub_tool_*.h")),
            *(text for path, text in self.texts.items() if path.suffix == ".h"
              and (is_core_access(path) or FOR_TOOLS.fullmatch(path.name)))])
        offered = re.sub(r"/\*.*?\*/|//[^\n]*", "", offered, flags=re.S)
        words = set(re.findall(r"\w+", re.sub(r"VG_\(\s*", "vgPlain_", offered)))
        return [*(f"{path} includes {name}" for path, name, ours, is_system in self.includes
                  if is_bound(path) and not FOR_TOOLS.fullmatch(name)
                  and (layer_of(ours) == "core" if ours else not is_system)),
                *(f"{path} uses {symbol}" for path, symbol, ours in self.references
                  if is_bound(path) and symbol not in words
                  and (layer_of(ours) == "core" if ours
                       else symbol.startswith(("vgPlain_", "vgModuleLocal_"))))]

    def crowded_folders(self):
        """What a build in the source directory leaves there does not count."""
        counts = {Path(folder).relative_to(self.root):
                  sum(not name.endswith((".o", ".a", ".pyc", ".dirstamp", ".Po")) for name in names)
                  for top in ("docs", "include", "jitreg", "patches", "tests", ".scripts")
                  for folder, _, names in os.walk(self.root / top)}
        return [f"{folder} holds {count} files" for folder, count in counts.items()
                if count > MAX_FILES_IN_A_FOLDER]
