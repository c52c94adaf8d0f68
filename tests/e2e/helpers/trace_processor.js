// SPDX-License-Identifier: GPL-2.0-or-later
// Runs the engine of Perfetto's UI, which expects to be a browser's worker, in Node. Passes it
// standard input and writes its replies, both in its own protocol.
//
// Usage: node trace_processor.js DIRECTORY-OF-THE-UI
'use strict';
const fs = require('fs');
const path = require('path');
const vm = require('vm');

const directory = process.argv[2];
globalThis.self = globalThis;
globalThis.location = {href: ''};
globalThis.importScripts = () => {};
globalThis.XMLHttpRequest = class {
    open(method, name) {
        this.response = fs.readFileSync(path.join(directory, name));
    }
    send() {}
};
vm.runInThisContext(fs.readFileSync(path.join(directory, 'engine_bundle.js'), 'utf8'));

const port = {postMessage: bytes => process.stdout.write(bytes)};
globalThis.onmessage({data: port});
setImmediate(() => port.onmessage({data: new Uint8Array(fs.readFileSync(0))}));
