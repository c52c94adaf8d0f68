# SPDX-License-Identifier: GPL-2.0-or-later
"""Reads an intact file of --mode=code as docs/format.md describes it, without our reader."""

from __future__ import annotations

import collections
import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

FUNCTION, PATH = 2, 3
INLINED, BODY, BYTES, INSTRUCTIONS, COUNTS, CALLS = range(65, 71)
BRANCH, REPEATS = 1, 8

Frame = tuple[str, str, int]  # an inlined function, and the file and line of its call


class Fields(io.BytesIO):
    def number(self) -> int:
        value = shift = 0
        for byte in iter(lambda: self.read(1), b""):
            value |= (byte[0] & 0x7F) << shift
            shift += 7
            if byte[0] < 0x80:
                break
        return value

    def numbers(self, count: int) -> list[int]:
        return [self.number() for _ in range(count)]

    def data(self) -> bytes:
        return self.read(self.number())

    def has_more(self) -> bool:
        return self.tell() < len(self.getbuffer())


@dataclass
class Instruction:
    address: int
    code: bytes
    flags: int
    file: str
    line: int
    inlined: list[Frame]  # innermost first
    count: int = 0
    taken: int = 0
    calls: collections.Counter[str] = field(default_factory=collections.Counter)


@dataclass
class Body:
    name: str
    object: str
    start: int
    bias: int
    code: bytes = b""
    calls: int = 0
    instructions: list[Instruction] = field(default_factory=list)

    @property
    def counts(self) -> list[int]:
        return [instruction.count for instruction in self.instructions]


def _records(path: str | Path) -> Iterator[tuple[int, Fields]]:
    file = io.BytesIO(Path(path).read_bytes()[32:])
    while header := file.read(24):
        operations = Fields(file.read(struct.unpack_from("<H", header, 12)[0]))
        while operations.has_more():
            if operations.number() == 0x20:
                operations.number()
            else:
                yield operations.number(), Fields(operations.data())


def _instructions(items: Fields, address: int, paths: dict[int, str],
                  inlined: dict[int, list[Frame]]) -> Iterator[Instruction]:
    size = file = line = call = 0
    while items.has_more():
        head, = items.read(1)
        address += items.number() if head & 0x20 else size
        flags = items.read(1)[0] if head & 0x40 else 0
        if head & 0x80:
            file, line, call = items.numbers(3)
        size = head & 0x1F
        yield Instruction(address, items.read(size), flags, paths[file], line, inlined[call])


def _add_counts(items: Fields, body: Body) -> None:
    index, count = -1, 0
    while items.has_more():
        head = items.number()
        index += 1 + (head >> 2)
        count = items.number() if head & 1 else count
        body.instructions[index].count += count
        body.instructions[index].taken += items.number() if head & 2 else 0


def read_bodies(path: str | Path = "trace", name: str | None = None) -> list[Body]:
    """All of the file's bodies, or those of one function, with the counts of all threads."""
    paths, functions = {0: ""}, {}
    for kind, fields in _records(path):
        if kind == PATH:
            key = fields.number()
            paths[key] = fields.data().decode()
        elif kind == FUNCTION:
            key, _, _, where, _, _ = fields.numbers(6)
            functions[key] = fields.data().decode(), where
    inlined: dict[int, list[Frame]] = {0: []}
    bodies: dict[int, Body] = {}
    for kind, fields in _records(path):
        if kind in (COUNTS, CALLS):
            fields.number()
        key = fields.number()
        if kind == INLINED:
            outer, file, line = fields.numbers(3)
            inlined[key] = [(fields.data().decode(), paths[file], line), *inlined[outer]]
        elif kind == BODY:
            function, start, _, _, _, _, bias = fields.numbers(7)
            own_name, where = functions[function]
            if name in (None, own_name):
                bodies[key] = Body(own_name, paths[where], start, bias)
        elif key not in bodies:
            continue
        elif kind == BYTES:
            fields.number()
            bodies[key].code += fields.data()
        elif kind == INSTRUCTIONS:
            fields.numbers(2)
            bodies[key].instructions += _instructions(Fields(fields.data()), bodies[key].start,
                                                      paths, inlined)
        elif kind == COUNTS:
            bodies[key].calls += fields.number()
            _add_counts(Fields(fields.data()), bodies[key])
        elif kind == CALLS:
            index, _, function, _, count = fields.numbers(5)
            bodies[key].instructions[index].calls[functions[function][0]] += count
    return list(bodies.values())
