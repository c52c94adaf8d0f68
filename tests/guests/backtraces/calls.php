<?php // SPDX-License-Identifier: GPL-2.0-or-later
function inner($library, $now) { return $library->helper($now) + 1; }
function outer($library, $now) { return inner($library, $now) + 1; }
$library = FFI::cdef("int helper(int);", "./helper.so");
outer($library, 0);
outer($library, 1);
