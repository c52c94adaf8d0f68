## SPDX-License-Identifier: GPL-2.0-or-later

if HAVE_JDK
agent_objects += libexec/jitreg/hotspot.so
libexec_jitreg_hotspot_so_SOURCES = jitreg/agents/hotspot/agent.c jitreg/agents/hotspot/code.c \
	jitreg/agents/hotspot/methods.c jitreg/agents/hotspot/positions.c \
	jitreg/agents/hotspot/signatures.c jitreg/agents/hotspot/tiers.c
libexec_jitreg_hotspot_so_CPPFLAGS = $(agent_cppflags) $(JDK_CPPFLAGS)
libexec_jitreg_hotspot_so_CFLAGS = $(agent_cflags) -fvisibility=hidden -pthread
libexec_jitreg_hotspot_so_LDFLAGS = $(agent_ldflags)
libexec_jitreg_hotspot_so_LDADD = -ldl
endif
