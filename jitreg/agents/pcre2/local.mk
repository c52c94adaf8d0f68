## SPDX-License-Identifier: GPL-2.0-or-later

if HAVE_PCRE2
agent_objects += libexec/jitreg/pcre2.so
libexec_jitreg_pcre2_so_SOURCES = jitreg/agents/pcre2/naming.c \
	jitreg/agents/pcre2/pattern_name.c jitreg/agents/pcre2/patterns.c
libexec_jitreg_pcre2_so_CPPFLAGS = $(agent_cppflags)
libexec_jitreg_pcre2_so_CFLAGS = $(agent_cflags) -fvisibility=hidden
libexec_jitreg_pcre2_so_LDFLAGS = $(agent_ldflags) -pthread

agent_objects += libexec/jitreg/pcre2-memcheck.so
libexec_jitreg_pcre2_memcheck_so_SOURCES = jitreg/agents/pcre2/subjects.c
libexec_jitreg_pcre2_memcheck_so_CPPFLAGS = $(agent_cppflags)
libexec_jitreg_pcre2_memcheck_so_CFLAGS = $(agent_cflags)
libexec_jitreg_pcre2_memcheck_so_LDFLAGS = $(agent_ldflags)
endif
