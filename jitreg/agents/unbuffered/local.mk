## SPDX-License-Identifier: GPL-2.0-or-later

agent_objects += libexec/jitreg/unbuffered.so
libexec_jitreg_unbuffered_so_SOURCES = jitreg/agents/unbuffered/unbuffered.c
libexec_jitreg_unbuffered_so_CPPFLAGS = $(agent_cppflags)
libexec_jitreg_unbuffered_so_CFLAGS = $(agent_cflags)
libexec_jitreg_unbuffered_so_LDFLAGS = $(agent_ldflags)
libexec_jitreg_unbuffered_so_LDADD = -ldl
