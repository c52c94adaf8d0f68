// SPDX-License-Identifier: GPL-2.0-or-later
// An async function whose work, as much as the argument says, is all done after its first await.
function startMeasuring() {}
function stopMeasuring() {}

function crunch(rounds) {
  let sum = 0;
  for (let i = 0; i < rounds; i++) sum = (sum * 31 + i) | 0;
  return sum;
}

function later(rounds) {
  return new Promise((resolve) => setImmediate(() => resolve(crunch(rounds))));
}

async function handle(batches) {
  let sum = 0;
  for (let i = 0; i < batches; i++) sum ^= await later(20000);
  return sum;
}

async function main() {
  await handle(50);
  startMeasuring();
  const sum = await handle(Number(process.argv[2]));
  stopMeasuring();
  console.log(sum);
}

main();
