<?php // SPDX-License-Identifier: GPL-2.0-or-later
// No bug: compiled functions, regular expressions, sorting and JSON.
function fib($n) { return $n < 2 ? $n : fib($n - 1) + fib($n - 2); }
$words = [];
for ($i = 0; $i < 300; $i++)
    $words[] = preg_replace('/ab(\d)/', '$1', "word ab" . $i * 7919 % 1000);
sort($words);
echo fib(22), " ", md5(json_encode($words)), "\n";
