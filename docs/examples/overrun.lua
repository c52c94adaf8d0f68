-- SPDX-License-Identifier: GPL-2.0-or-later
local ffi = require("ffi")
ffi.cdef("void *calloc(size_t, size_t);")
local values = ffi.cast("int *", ffi.C.calloc(1000, 4))
local total = 0
for i = 0, 1000 do total = total + values[i] end -- one too many
