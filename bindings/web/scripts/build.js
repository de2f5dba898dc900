// Builds the package into dist. With --no-wasm it leaves the WebAssembly as it is.

import { buildSync } from "esbuild";
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cargo, packageFolder, targetFolder, WASM } from "./rust.js";

/**
 * Drops the names of functions, after sorting by them. That puts the copies of each generic function side by side, where
 * gzip finds them. Binaryen's optimising passes would only make the gzipped file larger.
 *
 * @param {string} from
 * @param {string} to
 */
function shrink(from, to) {
  if (existsSync(to) && statSync(to).mtimeMs > statSync(from).mtimeMs) return;
  const passes = ["--reorder-functions-by-name", "--strip-debug", "--strip-producers"];
  execFileSync(process.execPath, ["node_modules/binaryen/bin/wasm-opt", from, ...passes, "-o", to], {
    stdio: "inherit",
  });
}

function buildWasm() {
  cargo("build", "--locked", "--release", "--target", WASM);
  const built = join(targetFolder, WASM, "release");
  shrink(join(built, "kke_web_physics.wasm"), "dist/kke.wasm");
  shrink(join(built, "kke_web_model.wasm"), "dist/model/model.wasm");
}

function buildScripts() {
  const [worker] = buildSync({
    entryPoints: ["src/worker.ts"],
    bundle: true,
    minify: true,
    target: "es2022",
    write: false,
  }).outputFiles;
  writeFileSync("dist/worker-source.js", `export const workerSource = ${JSON.stringify(worker.text)};\n`);
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
}

process.chdir(packageFolder);
mkdirSync("dist/model", { recursive: true });
if (!process.argv.includes("--no-wasm")) buildWasm();
buildScripts();
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(join("../..", licence), join("dist", licence));
