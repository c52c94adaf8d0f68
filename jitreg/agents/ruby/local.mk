## SPDX-License-Identifier: GPL-2.0-or-later

agent_objects += libexec/jitreg/ruby.so
libexec_jitreg_ruby_so_SOURCES = jitreg/agents/ruby/ruby.c
libexec_jitreg_ruby_so_CPPFLAGS = $(agent_cppflags)
libexec_jitreg_ruby_so_CFLAGS = $(agent_cflags)
libexec_jitreg_ruby_so_LDFLAGS = $(agent_ldflags)
libexec_jitreg_ruby_so_LDADD = -ldl
