# SPDX-License-Identifier: GPL-2.0-or-later
"""A program in a real pseudo-terminal, whose screen is read by the pyte terminal emulator."""

import contextlib
import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import termios
import time
from collections.abc import Callable

import pyte

from harness import BIN

TERM = "screen"  # pyte lacks several of the sequences that xterm's description uses
UP, DOWN, RIGHT, LEFT = (f"\033O{letter}" for letter in "ABCD")
HOME, END, PAGE_UP, PAGE_DOWN = (f"\033[{number}~" for number in (1, 4, 5, 6))
ENTER, ERASE = "\r", "\x7f"
ALTERNATE_SCREEN, KEYPAD = ("\033[?1049h", "\033[?1049l"), ("\033[?1h", "\033[?1l")


class Screen(pyte.Screen):
    """Adds the two sequences for scrolling that ncurses sends and pyte lacks."""

    def scroll_up(self, count: int = 1) -> None:
        self._scroll(count, self.index, "bottom")

    def scroll_down(self, count: int = 1) -> None:
        self._scroll(count, self.reverse_index, "top")

    def _scroll(self, count: int, step: Callable[[], None], edge: str) -> None:
        place = self.cursor.y
        self.cursor.y = getattr(self.margins or pyte.screens.Margins(0, self.lines - 1), edge)
        for _ in range(count or 1):
            step()
        self.cursor.y = place


class Stream(pyte.ByteStream):
    csi = {**pyte.ByteStream.csi, "S": "scroll_up", "T": "scroll_down"}
    events = pyte.ByteStream.events | {"scroll_up", "scroll_down"}


class Terminal:
    """Use it in a `with`. The command leads a session, and has the terminal as its own."""

    def __init__(self, *command: object, size: tuple[int, int] = (100, 30),
                 stdin: object = None, **env: str | None) -> None:
        self.ours, self.theirs = pty.openpty()
        self.screen = Screen(*size)
        self.stream = Stream(self.screen)
        self.output = b""
        self.resize(*size)
        self.settings = termios.tcgetattr(self.theirs)
        env = {"PATH": f"{BIN}:{os.environ['PATH']}", "TERM": TERM, "LC_ALL": "C.UTF-8", **env}
        self.process = subprocess.Popen(
            list(map(str, command)), stdin=stdin or self.theirs, stdout=self.theirs,
            stderr=self.theirs, env={name: text for name, text in env.items() if text is not None},
            start_new_session=True, preexec_fn=self._take_terminal)

    @staticmethod
    def _take_terminal() -> None:
        fcntl.ioctl(1, termios.TIOCSCTTY, 0)
        for number in signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGTSTP:
            signal.signal(number, signal.SIG_DFL)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        for descriptor in self.ours, self.theirs:
            with contextlib.suppress(OSError):
                os.close(descriptor)

    def resize(self, columns: int, lines: int) -> None:
        """What was on the screen is lost, so whatever is seen next was drawn afterwards."""
        self.read(0)
        self.screen.resize(lines, columns)
        self.screen.erase_in_display(2)
        fcntl.ioctl(self.ours, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))

    def read(self, patience: float) -> None:
        while select.select([self.ours], [], [], patience)[0]:
            part = os.read(self.ours, 65536)
            self.output += part
            self.stream.feed(part)
            patience = 0

    @property
    def lines(self) -> list[str]:
        """The second half of a wide character takes no room in these."""
        return ["".join(self.screen.buffer[y][x].data for x in range(self.screen.columns)).rstrip()
                for y in range(self.screen.lines)]

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def chosen(self) -> str:
        """The row that the cursor marks."""
        return "".join(line for y, line in enumerate(self.lines[1:-1], 1)
                       if self.screen.buffer[y][0].reverse)

    def until(self, condition: str | Callable[[], object], timeout: float = 60) -> None:
        """Waits until the screen shows a text, or a function gives true."""
        deadline = time.monotonic() + timeout
        while not (condition in self.text if isinstance(condition, str) else condition()):
            assert time.monotonic() < deadline, f"no {condition!r} in\n{self.text}"
            self.read(0.01)

    def type(self, keys: str) -> None:
        os.write(self.ours, keys.encode())

    def settle(self) -> None:
        """Waits until the command sleeps with no keys left to read, and takes what it wrote."""
        def is_idle() -> bool:
            # This also moves what we have typed into the terminal's queue.
            if select.select([self.theirs], [], [], 0)[0]:
                return False
            with open(f"/proc/{self.process.pid}/stat") as stat:
                state = stat.read().rpartition(")")[2].split()[0]
            assert state != "Z", f"it has ended:\n{self.text}"
            return state == "S" and not select.select([self.ours], [], [], 0.002)[0]

        self.until(is_idle)

    def press(self, keys: str) -> str:
        self.type(keys)
        self.settle()
        return self.text

    def escape(self) -> str:
        """The key alone is told from the start of a sequence only by the silence after it."""
        before = self.text
        self.type("\033")
        self.until(lambda: self.text != before)
        return self.press("")

    def status(self) -> int:
        self.until(lambda: self.process.poll() is not None)
        self.read(0)
        return self.process.returncode

    def is_restored(self) -> bool:
        modes_are_off = all(self.output.rfind(on.encode()) <= self.output.rfind(off.encode())
                            for on, off in (ALTERNATE_SCREEN, KEYPAD))
        return (modes_are_off and not self.screen.cursor.hidden
                and not self.screen.cursor.attrs.reverse
                and termios.tcgetattr(self.theirs) == self.settings)


def browse(*arguments: object, **options: object) -> Terminal:
    """`jitreg browse`, once it shows its first screen."""
    terminal = Terminal("jitreg", "browse", *arguments, **options)
    terminal.until(lambda: terminal.screen.cursor.hidden or terminal.process.poll() is not None)
    terminal.settle()
    return terminal
