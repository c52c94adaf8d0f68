# SPDX-License-Identifier: GPL-2.0-or-later
# Prints the program counters of the stack at each breakpoint, up to the one in read_past.
set breakpoint pending on
set backtrace past-main on
set debuginfod enabled off
handle SIGSEGV SIGPWR SIGXCPU SIG35 SIG36 SIG37 nostop noprint pass
python
def print_stacks(anchor):
    for name in {anchor, "read_past"}:
        gdb.Breakpoint(name)
    gdb.execute("run")
    print("pid", gdb.selected_inferior().pid)
    while True:
        frame, counters = gdb.newest_frame(), []
        name = frame.name()
        while frame and len(counters) < 500:
            if frame.type() == gdb.NORMAL_FRAME:
                counters.append(frame.pc())
            frame = frame.older()
        print("stack", name, *counters)
        if name == "read_past":
            break
        gdb.execute("continue")
end
