// SPDX-License-Identifier: GPL-2.0-or-later
// No bug, and enough garbage for full collections.
const crypto = require("crypto"), fs = require("fs"), zlib = require("zlib");
const {Worker, isMainThread} = require("worker_threads");

function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

async function main() {
    const text = await fs.promises.readFile(__filename, "utf8");
    const packed = zlib.gzipSync(text);
    console.log(crypto.createHash("sha256").update(zlib.gunzipSync(packed)).digest("hex"));
    let kept = [];
    for (let i = 0; i < 40; i++)
        kept = [kept[1], new Array(1 << 18).fill(i), Buffer.alloc(1 << 22)];
    console.log(fib(25), text.match(/\w+\(/g).length, kept.length, (1e6).toLocaleString("de"));
    await new Promise(done => new Worker(__filename).on("exit", done));
}

if (isMainThread)
    main();
