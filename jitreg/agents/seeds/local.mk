## SPDX-License-Identifier: GPL-2.0-or-later

agent_objects += libexec/jitreg/hotspot-seed.so
libexec_jitreg_hotspot_seed_so_SOURCES = jitreg/agents/seeds/hotspot_seed.c
libexec_jitreg_hotspot_seed_so_CPPFLAGS = $(agent_cppflags)
libexec_jitreg_hotspot_seed_so_CFLAGS = $(agent_cflags)
libexec_jitreg_hotspot_seed_so_LDFLAGS = $(agent_ldflags)

agent_objects += libexec/jitreg/luajit-seed.so
libexec_jitreg_luajit_seed_so_SOURCES = jitreg/agents/seeds/luajit_seed.c
libexec_jitreg_luajit_seed_so_CPPFLAGS = $(agent_cppflags)
libexec_jitreg_luajit_seed_so_CFLAGS = $(agent_cflags)
libexec_jitreg_luajit_seed_so_LDFLAGS = $(agent_ldflags)
libexec_jitreg_luajit_seed_so_LDADD = -ldl
