// Prints the report of kke-hashes from its WebAssembly build.
// @ts-check
const { readFileSync } = require("node:fs");

const compiled = new WebAssembly.Module(readFileSync(process.argv[2]));
const reportByte = /** @type {(index: number) => number} */ (new WebAssembly.Instance(compiled).exports.report_byte);

/** @type {number[]} */
const bytes = [];
for (let byte = reportByte(0); byte !== 0; byte = reportByte(bytes.length)) bytes.push(byte);
process.stdout.write(Buffer.from(bytes));
