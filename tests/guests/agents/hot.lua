-- SPDX-License-Identifier: GPL-2.0-or-later
-- Two loops with a flush between them, so that both become trace 1.
local sum = 0
for i = 1, 200000 do
    sum = sum + (i % 7 == 0 and 1 or i)
end
jit.flush()
for i = 1, 100000 do
    sum = sum + i % 5
end
print(sum)
