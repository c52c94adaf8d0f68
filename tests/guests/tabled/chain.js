// SPDX-License-Identifier: GPL-2.0-or-later
// Needs --allow-natives-syntax.
const vm = require('vm');
const library = {exports: {}};
process.dlopen(library, process.argv[2]);

const outer = vm.runInThisContext(`
function inner(callee) {
    callee();
    return 1;
}
function outer(callee) {
    return inner(callee) + 1;
}
for (const f of [inner, outer]) {
    %PrepareFunctionForOptimization(f);
    f(() => 0), f(() => 1);
    %OptimizeFunctionOnNextCall(f);
    f(() => 2);
}
outer`, {filename: 'hot.js'});

// Their records push ours out of V8's buffer.
for (let i = 0; i < 30; i++) {
    const f = new Function(`return ${i}`);
    %PrepareFunctionForOptimization(f);
    %OptimizeFunctionOnNextCall(f);
    f();
}
outer(library.exports);
