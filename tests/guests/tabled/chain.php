<?php // SPDX-License-Identifier: GPL-2.0-or-later
function inner($library) {
    return $library->probe() + 1;
}
function outer($library) {
    return inner($library) + 1;
}
outer(FFI::cdef("int probe(void);", $argv[1]));
