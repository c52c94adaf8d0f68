# SPDX-License-Identifier: GPL-2.0-or-later
"""--jit-unwind=calls on chains of functions with every kind of frame: see guests/chains/chain.c."""

import random
import re

import pytest
from harness import MACHINE, guest, valgrind

# What each kind of link leaves in a backtrace, in frames.
FRAMES = {"frameless": 1, "huge": 1, "framed": 1, "decoy": 1, "forgery": 1, "alloca": 1,
          "tail": 0, "twice": 2, "uncalled": 2, "adapter": 1, "catch": 1, "trace": 1}
PLAIN_KINDS = [kind for kind in FRAMES if kind != "trace"]

# Where a signal handler returns to. On arm64 that is not in the C library.
RESTORER = "libc" if MACHINE == "x86_64" else r"\S+"


def chain_program(*flags):
    return guest("chains/chain.c", "chains/chain_links.S", "-O2", *flags)


def stacks(*links, options=("--jit-unwind=calls",), tool="none", flags=(), start="here"):
    """Each backtrace that the chain prints, as names. Frames of the C library are "libc"."""
    output = valgrind("-q", "--num-callers=100", "--fullpath-after=", *options,
                      chain_program(*flags), *links, tool=tool).stderr
    found = []
    for text in re.findall(rf"{start}.*\n((?:.* (?:at|by) 0x.*\n)+)", output):
        names = [name if "chain" in place or not place or "[jit]" in place else "libc"
                 for name, place in re.findall(r"0x\w+: (\S+)(.*)", text)]
        found.append([name for name in names if name != "VALGRIND_PRINTF_BACKTRACE"])
    return [stack[stack[0] == "libc":] for stack in found]


def expected(*links):
    """The frames of links that simply nest, innermost first."""
    names = []
    for link in reversed(links):
        place, _, kind = link.partition("_")
        count = FRAMES[kind] if place in ("jit", "anon", "elf") else link != "c_tail"
        names += ["???" if place == "anon" else link] * count
    return names


def joined(chains):
    return [link for chain in chains for link in [",", *chain]][1:]


@pytest.mark.parametrize("place", ["jit", "anon", "elf"])
def test_every_kind_of_frame_leads_back_to_main(place):
    chains = [["c_alloca", f"{place}_{kind}", "show"] for kind in PLAIN_KINDS]
    assert stacks(*joined(chains)) == [expected(*chain) + ["main"] for chain in chains]


@pytest.mark.parametrize("options", [["--jit=no"], ["--jit-unwind=info"],
                                     ["--jit=yes", "--jit-unwind=info"],
                                     ["--jit-unwind=calls", "--jit=no"]])
def test_tracking_can_be_turned_off(options):
    assert "c_call" not in stacks("c_call", "jit_frameless", "show", options=options)[0][:3]


def test_a_bad_value_is_refused():
    assert "Expected info or calls" in valgrind("--jit-unwind=fp", "true", status=1).stderr


@pytest.mark.parametrize("tool", ["memcheck", "helgrind", "drd", "massif", "dhat", "callgrind",
                                  "cachegrind", "lackey"])
def test_every_tool_gets_through(tool):
    chain = ["c_alloca", "elf_framed", "c_compile", "c_jump", "jit_trace", "jit_twice", "jit_decoy",
             "jit_uncalled", "show"]
    assert stacks(*chain, tool=tool, options=[]) == [expected(*chain) + ["main"]]


@pytest.mark.parametrize("before", [
    ["c_compile"], ["elf_framed", "c_alloca", "elf_uncalled", "c_compile"],
    ["elf_framed", "c_compile_elsewhere"], ["elf_framed", "c_compile_on_stack"],
    ["elf_framed", "c_fork", "c_compile"], ["c_compile", "c_fork"],
    ["c_altstack", "c_compile"], ["c_signal", "c_compile"], ["c_thread", "c_compile"]],
    ids=" ".join)
def test_the_first_backtrace_needs_no_option(before):
    chain = [*before, "jit_frameless", "c_jump", "jit_trace", "show"]
    flags = ["-Wl,-z,execstack"] * ("c_compile_on_stack" in before)
    [stack] = stacks(*chain, options=[], flags=flags)
    assert stack[:5] == expected(*chain)[:5]
    assert stack[-1] == ("libc" if "c_thread" in before else "main")
    assert [stack] == stacks(*chain, options=["--jit=yes"], flags=flags)


def test_backtraces_are_valgrinds_own_until_generated_code_runs():
    chain = ["c_call", "elf_frameless", "show"]
    whole = expected(*chain) + ["main"]
    [guessed] = stacks(*chain, options=["--jit=no"])
    assert guessed != whole
    # Nothing follows a "show", so the link after the first is made but does not run.
    assert stacks(*chain, "jit_tail", ",", "jit_tail", *chain, options=[]) == [guessed, whole]


def test_a_stack_of_compiled_code_is_the_same_before_and_after():
    """Otherwise its blocks are listed twice, and DHAT's viewer refuses the file."""
    log = valgrind("-q", "--show-below-main=yes", "--num-callers=100", chain_program(), "show", ",",
                   "jit_tail", "c_call", "show", ",", "show", tool="none").stderr
    before, _, after = (re.findall(r"0x\w+", text) for text in log.split("here")[1:])
    assert before == after


@pytest.mark.parametrize("options", [[], ["--jit-private-stacks=yes"]], ids=" ".join)
def test_translations_from_before_and_after_are_both_cached(options):
    chain = ["c_call", "c_compile", "c_call", "jit_frameless", "show"]
    options = [*options, "--translation-cache=cache"]
    for _ in "cold", "warm":
        assert stacks(*chain, options=options) == [expected(*chain) + ["main"]]
    log = valgrind("--num-callers=100", "--fullpath-after=", *options,
                   "--translation-cache-check=yes", chain_program(), *chain, tool="none").stderr
    assert "found, 0 not found" in log and "Of those found, 0 differed" in log


@pytest.mark.parametrize("tool", ["callgrind", "cachegrind"])
def test_counts_survive_the_start_of_tracking(tool):
    def total(jit):
        log = valgrind(f"--jit={jit}", chain_program(), "c_call", "c_compile", "c_call",
                       "jit_frameless", "show", tool=tool).stderr
        return re.search(r"I +refs: +([\d,]+)", log)[1]
    assert total("auto") == total("no")


def test_memcheck_shows_where_the_error_and_the_block_came_from():
    chain = ["c_call", "jit_frameless", "anon_frameless", "overrun"]
    whole = expected(*chain) + ["main"]
    assert stacks(*chain, tool="memcheck", start="(?:Invalid read|Address)") == [whole, whole]


def test_code_entered_by_a_jump_shows_who_jumped_if_that_kept_its_frame():
    assert stacks("c_alloca", "c_jump", "jit_trace", "c_tail", "jit_frameless", "show") == [
        ["show", "jit_frameless", "jit_trace", "c_jump", "c_alloca", "main"]]


@pytest.mark.parametrize("raiser", ["c_signal", "c_altstack"])
def test_a_handler_leads_to_the_interrupted_code(raiser):
    [stack] = stacks("jit_frameless", raiser, "jit_decoy", "show")
    # The way back from the handler, and then as many frames as this C library has in raise().
    assert re.fullmatch(f"show jit_decoy handler {RESTORER} (libc )+{raiser} jit_frameless main",
                        " ".join(stack))


def test_a_fault_in_generated_code_leads_to_its_callers():
    [stack] = stacks("jit_frameless", "c_guard", "jit_fault", "jit_frameless", "show")
    assert re.fullmatch(
        f"show jit_frameless handler {RESTORER} jit_fault c_guard jit_frameless main",
        " ".join(stack))


def test_frames_that_longjmp_left_stay_gone():
    assert stacks("c_try", "jit_twice", "jit_twice", "c_call", "jit_framed", "c_throw",
                  "jit_frameless", "jit_decoy", "show") == [
        ["show", "jit_decoy", "jit_frameless", "c_try", "main"]]


@pytest.mark.parametrize("first", ["c_call", "jit_frameless"])
def test_a_fibre_does_not_run_into_its_neighbour(first):
    [stack] = stacks("c_fibre", "jit_twice", "c_fibre", first, "jit_frameless", "show")
    # makecontext() plants the fibre's last return address with no call. Only unwind data finds it.
    assert stack[:3] == ["show", "jit_frameless", first]
    if MACHINE == "x86_64":
        assert stack[3:] == ["libc"] * (first == "c_call")
    else:  # it is in the link register, and the fibre's first function may leave a note of it
        assert stack[3:] in ([], ["libc"])


@pytest.mark.parametrize("switch", ["jit_switch", "jit_hasty_switch"])
def test_a_stack_that_generated_code_switched_to_ends_there(switch):
    assert stacks(switch, "jit_twice", switch, "jit_frameless", "show") == [
        ["show", "jit_frameless", switch]]


def test_a_thread_may_start_in_generated_code():
    [stack] = stacks("jit_frameless", "c_thread", "jit_frameless", "show")
    assert stack == ["show", "jit_frameless", "libc", "libc"]


def test_recursive_frames_can_be_merged():
    [stack] = stacks(*["elf_frameless"] * 5, "show",
                     options=["--jit-unwind=calls", "--merge-recursive-frames=1"])
    assert stack == ["show", "elf_frameless", "main"]


def random_links(generator):
    links = []
    for _ in range(generator.randrange(6)):
        place = generator.choice(["jit", "anon", "elf", "elf"])
        links += generator.choice([["c_call"], ["c_tail"], ["c_alloca"], ["c_jump", "jit_trace"],
                                   *([f"{place}_{kind}"] for kind in PLAIN_KINDS)])
    return links


@pytest.mark.parametrize("seed, flags", [(1, []), (2, ["-fno-omit-frame-pointer"]),
                                         (3, ["-fomit-frame-pointer"])])
def test_random_chains_over_the_remains_of_earlier_ones(seed, flags):
    generator = random.Random(seed)
    chains, wanted = [], []
    for _ in range(300):
        outer, thrown, inner = (random_links(generator) for _ in range(3))
        chains.append([*outer, "c_try", *thrown, "c_throw", *inner, "show"])
        wanted.append(expected(*outer, "c_try", *inner, "show") + ["main"])
    found = stacks(*joined(chains), flags=flags)
    assert len(found) == len(wanted)
    for chain, stack, whole in zip(chains, found, wanted):
        assert stack == whole, " ".join(chain)


def test_frame_records_alone_lead_through_generated_code():
    """amd64 has always done this. On arm64 the record does not say where the caller begins."""
    chain = ["c_call", "jit_framed", "anon_uncalled", "c_alloca", "jit_framed", "show"]
    assert stacks(*chain, options=["--jit=no"], flags=["-fno-omit-frame-pointer"]) == [
        expected(*chain) + ["main"]]
