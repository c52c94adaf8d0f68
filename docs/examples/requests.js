// SPDX-License-Identifier: GPL-2.0-or-later
// Handles 100 requests. One of them asks for a price that is not in the table yet.
let prices = [1];

function loadPrices() {
    return JSON.parse(`[${"7,".repeat(50000)}7]`);
}

function handle(item) {
    if (item >= prices.length)
        prices = loadPrices();
    return prices[item];
}

for (let request = 0; request < 100; request++)
    handle(request === 60 ? 1234 : 0);
