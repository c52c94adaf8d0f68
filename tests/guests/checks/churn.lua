-- SPDX-License-Identifier: GPL-2.0-or-later
-- Traces that call C, leave by side exits and errors, and are flushed and made again in one place.
local ffi = require("ffi")
ffi.cdef("int abs(int); void qsort(void *, size_t, size_t, int (*)(const int *, const int *));")
local sum = 0
for round = 1, 30 do
    for i = 1, 400 do
        sum = sum + ffi.C.abs(round - i) + math.floor(math.sin(i) * 2 ^ (i % 5)) + #tostring(i)
        if not pcall(string.rep, i % 90 > 0 and "x" or nil, 2) then sum = sum + 1 end
    end
    ffi.C.qsort(ffi.new("int[3]", 3, 1, 2), 3, 4, function(a, b) return a[0] - b[0] end)
    jit.flush()
end
print(sum)
