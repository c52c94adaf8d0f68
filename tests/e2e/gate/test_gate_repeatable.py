# SPDX-License-Identifier: GPL-2.0-or-later
"""`jitreg record --repeatable` fixes the seeds that have no flag, and no others."""

from pathlib import Path

import pytest

from harness import jitreg, need_program, not_emulated, run

LUA = """
local ffi = require "ffi"
ffi.cdef "long syscall(long, void *, size_t, size_t);"
local keys, bytes = {}, ffi.new "uint64_t[4]"
for i = 1, 50 do keys["key" .. i] = true end
for key in pairs(keys) do io.write(key, " ") end
assert(ffi.C.syscall(jit.arch == "x64" and 318 or 278, bytes, 32, 0) == 32)
print("\\n" .. tostring(bytes[0]))
"""

JAVA = """
public class Order {
    public static void main(String[] arguments) {
        System.out.println(java.util.Set.of("a b c d e f g h i j k l m n o p".split(" ")));
        if (arguments.length > 0)
            System.exit(7);
    }
}
"""


@not_emulated(reason="there is no LuaJIT there")
def test_luajit():
    results = [jitreg("record", "--repeatable", need_program("luajit"), "-e", LUA) for _ in "12"]
    (order, random), (order_again, random_again) = (each.stdout.splitlines() for each in results)
    assert order == order_again and random != random_again
    assert "no settings" not in results[0].stderr


@pytest.mark.full
@not_emulated(reason="there is no Java there")
def test_hotspot():
    Path("Order.java").write_text(JAVA)
    run(need_program("javac"), "Order.java")
    record = "record", "--repeatable", "--mode=profile", "-o", "trace", "java", "Order"
    assert jitreg(*record).stdout == jitreg(*record, "exit", status=7).stdout
    apart = jitreg("report", "-F", "catch_up_apart", "trace").stdout
    on_main = jitreg("report", "--tid=2", "trace").stdout
    assert "on_method_load" in apart
    assert "pthread_join" in on_main and "on_method_load" not in on_main
