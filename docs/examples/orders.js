// SPDX-License-Identifier: GPL-2.0-or-later
// A little of everything that Node does, for the flame graph in the README.
"use strict";

function makeOrder(id) {
    const items = [];
    for (let i = 0; i <= id % 4; i++)
        items.push({code: `item-${(id * 31 + i) % 97}`, price: (id * 7919 + i) % 1000});
    return {id, items};
}

function load(count) {
    return Array.from({length: count}, (_, id) => makeOrder(id));
}

function roundTrip(orders) {
    return JSON.parse(JSON.stringify(orders));
}

function worth(order) {
    return order.items.reduce((sum, item) => sum + item.price, 0);
}

function rank(orders) {
    return orders.sort(function byWorth(a, b) { return worth(b) - worth(a); });
}

function checksum(orders) {
    let hash = 0;
    for (const {items} of orders)
        for (const {code} of items)
            hash = (hash * 33 + Number(/\d+/.exec(code)[0])) >>> 0;
    return hash;
}

function main() {
    let hash = 0;
    for (let round = 0; round < 10; round++)
        hash += checksum(rank(roundTrip(load(2000))));
    return hash;
}

console.log(main());
