-- SPDX-License-Identifier: GPL-2.0-or-later
local function hot(n)
  local sum = 0
  for i = 1, n do sum = (sum + i * i) % 1000003 end
  return sum
end
print(hot(2000000))
