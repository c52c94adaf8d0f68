-- SPDX-License-Identifier: GPL-2.0-or-later
local ffi = require("ffi")
ffi.cdef("int helper(int);")
local library = ffi.load("./helper.so")
-- No branch, which would leave the trace for the one call that matters.
for i = 1, 1000 do library.helper(math.floor(i / 1000)) end
