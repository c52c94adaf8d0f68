## SPDX-License-Identifier: GPL-2.0-or-later
## Pure: all is built for the host; the tool leaves out what only reading needs.

## Used by both sides.
trace_sources =
trace_sources += jitreg/trace/checksum.c
trace_sources += jitreg/trace/code_items.c
trace_sources += jitreg/trace/decoder.c
trace_sources += jitreg/trace/lz4.c
trace_sources += jitreg/trace/signature.c
trace_sources += jitreg/trace/values.c

trace_encoder_sources =
trace_encoder_sources += jitreg/trace/encoder.c
trace_encoder_sources += jitreg/trace/ring.c
trace_encoder_sources += jitreg/trace/ring_snapshot.c

trace_decoder_sources =
trace_decoder_sources += jitreg/trace/code.c
trace_decoder_sources += jitreg/trace/functions.c
trace_decoder_sources += jitreg/trace/playing/player.c
trace_decoder_sources += jitreg/trace/scanner.c
trace_decoder_sources += jitreg/trace/playing/stacks.c
trace_decoder_sources += jitreg/trace/playing/sums.c
trace_decoder_sources += jitreg/trace/trace.c
trace_decoder_sources += jitreg/trace/playing/tree.c
