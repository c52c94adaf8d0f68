# SPDX-License-Identifier: GPL-2.0-or-later
"""Reads the three timeline exports into lanes of events, and checks what viewers rely on."""

import codecs
import collections
import json
from pathlib import Path

from harness import need_program, run

Event = collections.namedtuple("Event", "time kind name category", defaults=[None])
Lane = collections.namedtuple("Lane", "pid tid name events")


def _decode_perfetto(path):
    """protoc's text form as nested dicts, in which every field is a list."""
    text = run(need_program("protoc"), "--decode=Trace", "perfetto.proto", text=False,
               input=Path(path).read_bytes(), cwd=Path(__file__).parent)
    assert not text.stderr
    stack = [collections.defaultdict(list)]
    for line in map(str.strip, text.stdout.decode().splitlines()):
        key, _, value = line.partition(" ")
        assert not key[0].isdigit(), "a field that the schema does not have"
        if value == "{":
            stack.append(collections.defaultdict(list))
            stack[-2][key].append(stack[-1])
        elif key == "}":
            stack.pop()
        elif value.startswith('"'):
            stack[-1][key[:-1]].append(codecs.escape_decode(value[1:-1])[0].decode())
        else:
            stack[-1][key[:-1]].append(int(value) if value.isdigit() else value)
    return stack[0]["packet"]


def _perfetto_lane(track, lanes):
    for process in track["process"]:
        return Lane(*process["pid"], None, *process["process_name"], [])
    for thread in track["thread"]:
        return Lane(*thread["pid"], *thread["tid"], *thread["thread_name"], [])
    return Lane(lanes[track["parent_uuid"][0]].pid, -track["uuid"][0], *track["name"], [])


def perfetto(path):
    packets = _decode_perfetto(path)
    assert packets[0]["sequence_flags"] == [1]
    lanes, tables = {}, {"event_names": {}, "event_categories": {}}
    for packet in packets:
        for interned in packet["interned_data"]:
            for table, entry in ((tables[key], entry) for key in tables for entry in interned[key]):
                assert entry["iid"][0] not in table
                table[entry["iid"][0]] = entry["name"][0]
        for track in packet["track_descriptor"]:
            assert track["uuid"][0] not in lanes
            lanes[track["uuid"][0]] = _perfetto_lane(track, lanes)
        for event in packet["track_event"]:
            assert packet["sequence_flags"] == [2]
            names = event["name"] + [tables["event_names"][iid] for iid in event["name_iid"]]
            categories = [tables["event_categories"][iid] for iid in event["category_iids"]]
            kind = event["type"][0].lower()
            lanes[event["track_uuid"][0]].events.append(
                Event(*packet["timestamp"], kind, *names or [None], *categories))
    return list(lanes.values())


def chrome(path):
    lanes = {}
    for event in json.loads(Path(path).read_text())["traceEvents"]:
        of_process = event["name"] == "process_name" or event.get("s") == "p"
        key = event["pid"], None if of_process else event["tid"]
        if event["ph"] == "M":
            assert key not in lanes
            lanes[key] = Lane(*key, event["args"]["name"], [])
        else:
            kind = {"B": "begin", "E": "end", "i": "instant"}[event["ph"]]
            lanes[key].events.append(
                Event(round(event["ts"] * 1000), kind, event["name"], event["cat"]))
    return list(lanes.values())


def speedscope(path):
    file = json.loads(Path(path).read_text())
    names = [frame["name"] for frame in file["shared"]["frames"]]
    lanes = []
    for profile in file["profiles"]:
        # speedscope saves microseconds as sums of floats, so compare whole nanoseconds.
        scale = 1000 if profile["unit"] == "microseconds" else 1
        events = [Event(round(event["at"] * scale), {"O": "begin", "C": "end"}[event["type"]],
                        names[event["frame"]]) for event in profile["events"]]
        assert round(profile["startValue"] * scale) <= events[0].time
        assert events[-1].time <= round(profile["endValue"] * scale)
        lanes.append(Lane(None, None, profile["name"], events))
    return lanes


def stacks(lanes):
    """Gives each stack of names with the time spent in it, leaving out waits."""
    for lane in lanes:
        names, now = [], 0
        for event in lane.events:
            assert event.time >= now
            if names and not names[-1].startswith(("<waiting: ", "<suspended>")):
                yield tuple(names), event.time - now
            now = event.time
            if event.kind == "begin":
                names.append(event.name)
            elif event.kind == "end":
                assert event.name in (None, names.pop())
        assert not names
