-- SPDX-License-Identifier: GPL-2.0-or-later
-- Numeric loops, and a recursion.
local function fib(n)
    if n < 2 then return n end
    return fib(n - 1) + fib(n - 2)
end

local function sieve(limit)
    local composite, count = {}, 0
    for i = 1, limit do composite[i] = false end
    for i = 2, limit do
        if not composite[i] then
            count = count + 1
            for multiple = 2 * i, limit, i do composite[multiple] = true end
        end
    end
    return count
end

local function integrate(steps)
    local sum = 0
    for i = 1, steps do
        local x = (i - 0.5) / steps
        sum = sum + 4 / (1 + x * x)
    end
    return sum / steps
end

local total = 0
for _ = 1, tonumber(arg[1]) do
    total = total + fib(27) + sieve(200000) + integrate(1000000)
end
print(string.format("%.3f", total))
