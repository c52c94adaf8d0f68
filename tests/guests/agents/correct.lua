-- SPDX-License-Identifier: GPL-2.0-or-later
-- No bug: strings to and from C's heap, a callback, coroutines and errors.
local ffi = require("ffi")
ffi.cdef([[char *strdup(const char *); void free(void *);
           void qsort(void *, size_t, size_t, int (*)(const int *, const int *));]])
local words, sum = {}, 0
for i = 1, 300 do words[i] = ("x%d"):format(i * 7919 % 1000) end
table.sort(words)
for _, word in ipairs(words) do
    local copy = ffi.C.strdup(word)
    sum = sum + #ffi.string(copy)
    ffi.C.free(copy)
end
local numbers = ffi.new("int[5]", 5, 3, 2, 4, 1)
ffi.C.qsort(numbers, 5, 4, function(a, b) return a[0] - b[0] end)
for i in coroutine.wrap(function() for i = 1, 300 do coroutine.yield(i) end end) do
    sum = sum + (pcall(error, "no") and 0 or i)
end
print(sum, numbers[0])
