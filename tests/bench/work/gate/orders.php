<?php
// SPDX-License-Identifier: GPL-2.0-or-later
// Builds, sorts and sums records.
function build(int $count, int $round): array
{
    $records = [];
    for ($i = 0; $i < $count; $i++)
        $records["record $i"] = ($i * 7919 + $round) % 10007;
    return $records;
}

function checksum(array $records): int
{
    sort($records);
    $sum = 0;
    foreach ($records as $key)
        $sum = ($sum * 31 + $key) % 1000003;
    return $sum;
}

$total = 0;
for ($round = 0; $round < (int)$argv[1]; $round++)
    $total += checksum(build(2000, $round));
echo "$total\n";
