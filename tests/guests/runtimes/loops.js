// SPDX-License-Identifier: GPL-2.0-or-later
// Forty calls of a long loop, which is replaced on the stack, and deoptimised by a change of type.
function spin(n, step) {
  let sum = 0;
  for (let i = 0; i < n; i++) sum = (sum + (i == n - 9 ? step : i)) % 1000003;
  return sum;
}
let total = 0;
for (let i = 0; i < 40; i++) total += spin(100000, i < 20 ? 1 : 0.5);
console.log(total);
