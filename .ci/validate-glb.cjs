// Runs the Khronos validator on each file named, and fails on any error or warning.
// usage: NODE_PATH=<folder that holds gltf-validator> node .ci/validate-glb.cjs FILE...
// @ts-check
const { readFileSync } = require("node:fs");
const validator = require("gltf-validator");

/** @typedef {{ code: string, message: string, pointer?: string, severity: number }} Issue */
const WARNING = 1;

/** @param {string} path @returns {Promise<void>} */
async function validate(path) {
  /** @type {{ issues: { messages: Issue[] } }} */
  const report = await validator.validateBytes(new Uint8Array(readFileSync(path)));
  const faults = report.issues.messages.filter((issue) => issue.severity <= WARNING);
  for (const fault of faults.slice(0, 10)) {
    console.error(`${path}: ${fault.code} at ${fault.pointer}: ${fault.message}`);
  }
  console.log(`${path}: ${faults.length} faults`);
  if (faults.length > 0) process.exitCode = 1;
}

process.argv.slice(2).forEach(validate);
