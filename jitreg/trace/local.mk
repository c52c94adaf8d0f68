## SPDX-License-Identifier: GPL-2.0-or-later
## Pure: all is built for the host; the tool leaves out the decoder.

## Used by both sides.
trace_sources =
trace_sources += jitreg/trace/checksum.c

trace_encoder_sources =
trace_encoder_sources += jitreg/trace/encoder.c

trace_decoder_sources =
