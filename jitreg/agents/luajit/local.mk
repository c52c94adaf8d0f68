## SPDX-License-Identifier: GPL-2.0-or-later

agent_scripts += jitreg/agents/luajit/luajit.lua

## Bound at once, so that a host that hides Lua's functions gets a message and not a crash.
agent_objects += libexec/jitreg/luajit.so
libexec_jitreg_luajit_so_SOURCES = jitreg/agents/luajit/requests.c
libexec_jitreg_luajit_so_CPPFLAGS = $(agent_cppflags)
libexec_jitreg_luajit_so_CFLAGS = $(agent_cflags)
libexec_jitreg_luajit_so_LDFLAGS = $(agent_ldflags) -Wl,-z,now
