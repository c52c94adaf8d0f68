// SPDX-License-Identifier: GPL-2.0-or-later
// Builds, sorts and serialises objects.
function build(count, round) {
    const records = [];
    for (let i = 0; i < count; i++) {
        const key = (i * 7919 + round) % 10007;
        records.push({ key, name: `record ${key}`, tags: [i & 3, i & 7], weight: key / 8 });
    }
    return records;
}

let total = 0;
for (let round = 0; round < Number(process.argv[2]); round++) {
    const records = build(5000, round).sort((a, b) => a.key - b.key);
    total += JSON.parse(JSON.stringify(records))[round].key;
}
console.log(total);
