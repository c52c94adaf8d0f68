// SPDX-License-Identifier: GPL-2.0-or-later
// Builds, walks and sorts small objects, long enough for V8 to optimise the functions.
function grow(depth) {
    return depth === 0 ? null : { depth, left: grow(depth - 1), right: grow(depth - 1) };
}

function weigh(tree) {
    return tree === null ? 0 : tree.depth + weigh(tree.left) + weigh(tree.right);
}

let total = 0;
for (let round = 0; round < Number(process.argv[2]); round++) {
    const numbers = Array.from({ length: 500 }, (_, i) => (i * 7919 + round) % 1009);
    total += weigh(grow(14)) + numbers.sort((a, b) => a - b)[round % 500];
}
console.log(total);
