## SPDX-License-Identifier: GPL-2.0-or-later

agent_objects += libexec/jitreg/pypy.so
libexec_jitreg_pypy_so_SOURCES = jitreg/agents/pypy/agent.c jitreg/agents/pypy/log.c
libexec_jitreg_pypy_so_CPPFLAGS = $(agent_cppflags)
libexec_jitreg_pypy_so_CFLAGS = $(agent_cflags) -fvisibility=hidden
libexec_jitreg_pypy_so_LDFLAGS = $(agent_ldflags)
libexec_jitreg_pypy_so_LDADD = -ldl
