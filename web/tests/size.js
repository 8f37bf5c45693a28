// Holds the built site to the size that a visitor downloads.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";

const files = readdirSync("site").map((name) => readFileSync(`site/${name}`));
/** @param {(file: Buffer) => Buffer} compress */
const size = (compress) => files.reduce((sum, file) => sum + compress(file).length, 0);

const [brotli, gzip] = [size(brotliCompressSync), size(gzipSync)];
console.log(`the playground takes ${brotli} bytes with Brotli, and ${gzip} with gzip`);
assert.ok(brotli < 1_500_000);
