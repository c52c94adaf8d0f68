-- SPDX-License-Identifier: GPL-2.0-or-later
-- Builds and sums records.
local function build(count, round)
    local records = {}
    for i = 1, count do
        records[i] = { key = (i * 7919 + round) % 10007, name = "record " .. i }
    end
    return records
end

local function checksum(records)
    local sum = 0
    for i = 1, #records do
        sum = (sum * 31 + records[i].key + #records[i].name) % 1000003
    end
    return sum
end

local total = 0
for round = 1, tonumber(arg[1]) do
    total = total + checksum(build(2000, round))
end
print(total)
