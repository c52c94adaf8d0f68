-- SPDX-License-Identifier: GPL-2.0-or-later
local total = 0
for i = 1, 10000000 do
    total = bit.bxor(total + i, 0x5bd1)
end
print(total)
