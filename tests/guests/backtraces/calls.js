// SPDX-License-Identifier: GPL-2.0-or-later
const helper = require(process.cwd() + "/helper.node");
function inner() { helper(); return 1; }
function outer() { return inner() + 1; }
outer();
