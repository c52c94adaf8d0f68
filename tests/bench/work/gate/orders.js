// SPDX-License-Identifier: GPL-2.0-or-later
// Builds, sorts and sums records. The benchmark plants its regression by raising PASSES.
const PASSES = 100;

function build(count, round) {
    const records = [];
    for (let i = 0; i < count; i++) {
        const key = (i * 7919 + round) % 10007;
        records.push({ key, name: `record ${key}`, weight: key / 8 });
    }
    return records;
}

function checksum(records) {
    let sum = 0;
    for (let pass = 0; pass < PASSES; pass++)
        for (let i = 0; i < records.length; i++)
            sum = (sum * 31 + records[i].key) | 0;
    return sum;
}

let total = 0;
for (let round = 0; round < Number(process.argv[2]); round++)
    total += checksum(build(2000, round).sort((a, b) => a.key - b.key));
console.log(total);
