## SPDX-License-Identifier: GPL-2.0-or-later
## The agents. They lie in libexec/jitreg/, in the build directory as when installed.
##
## Each has a folder whose local.mk is included below. For a shared object, that says:
##
##     agent_objects += libexec/jitreg/NAME.so
##     libexec_jitreg_NAME_so_SOURCES = jitreg/agents/NAME/NAME.c
##     libexec_jitreg_NAME_so_CPPFLAGS = $(agent_cppflags)
##     libexec_jitreg_NAME_so_CFLAGS = $(agent_cflags)
##     libexec_jitreg_NAME_so_LDFLAGS = $(agent_ldflags)
##
## For a file that needs no building, it says `agent_scripts += jitreg/agents/NAME/FILE`.

## The headers as a user gets them, and the agents' own.
agent_cppflags = -Iinclude -I$(srcdir) -D_GNU_SOURCE
agent_cflags = $(AM_CFLAGS) -fPIC
agent_ldflags = -shared

agent_objects =
agent_scripts =
include jitreg/agents/ruby/local.mk
include jitreg/agents/seeds/local.mk
include jitreg/agents/unbuffered/local.mk

include jitreg/agents/hotspot/local.mk
include jitreg/agents/luajit/local.mk
include jitreg/agents/pcre2/local.mk
include jitreg/agents/pypy/local.mk

noinst_PROGRAMS += $(agent_objects)
agentdir = $(pkglibexecdir)
agent_DATA = $(agent_objects) $(agent_scripts)

.PHONY: agent-links
agent-links: $(agent_scripts)
	@$(MKDIR_P) libexec/jitreg
	@for file in $(abspath $^); do \
		test "libexec/jitreg/$${file##*/}" -ef "$$file" || ln -sf "$$file" libexec/jitreg/; \
	done
