// Finds a Rust that can build for WebAssembly. As a command, it runs that Rust's cargo: `node scripts/rust.js clippy`.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const WASM = "wasm32-unknown-unknown";
export const packageFolder = fileURLToPath(new URL("..", import.meta.url));

const repositoryTarget = resolve(process.env.CARGO_TARGET_DIR ?? join(packageFolder, "../../target"));
export const targetFolder = join(repositoryTarget, "web");
/** The same folder and packages as in .ci/cross-platform, so that they are installed once. */
const condaFolder = join(repositoryTarget, "tools/rust");
const condaPackages = ["rust", `rust-std-${WASM}`, "rust-std-aarch64-unknown-linux-gnu"].map(
  (name) => `${name}=1.94.0`,
);

/** @returns {boolean} */
function hasWasmTarget() {
  const { status, stdout } = spawnSync("rustc", ["--print", "target-libdir", "--target", WASM], { encoding: "utf8" });
  return status === 0 && existsSync(stdout.trim());
}

/** @returns {NodeJS.ProcessEnv} What to add to the environment for `cargo` to be the right one. */
function findToolchain() {
  if (hasWasmTarget()) return {};
  if (!existsSync(join(condaFolder, "bin/cargo"))) {
    if (spawnSync("rustup", ["target", "add", WASM], { timeout: 120_000 }).status === 0 && hasWasmTarget()) return {};
    const options = ["--quiet", "--yes", "--prefix", condaFolder, "--override-channels", "--channel", "conda-forge"];
    if (spawnSync("micromamba", ["create", ...options, ...condaPackages], { stdio: "inherit" }).status !== 0) {
      throw new Error(
        `No Rust for ${WASM}. Install rustup and run \`rustup target add ${WASM}\`, or install micromamba.`,
      );
    }
  }
  const PATH = join(condaFolder, "bin") + delimiter + process.env.PATH;
  return { PATH, CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER: "cc" };
}

/** @param {string[]} args */
export function cargo(...args) {
  /** @type {NodeJS.ProcessEnv} */
  const env = { ...process.env, ...findToolchain(), CARGO_TARGET_DIR: targetFolder };
  // These would replace the flags in .cargo/config.toml, without which the module does not start.
  delete env.RUSTFLAGS;
  delete env.CARGO_ENCODED_RUSTFLAGS;
  execFileSync("cargo", args, { cwd: packageFolder, env, stdio: "inherit" });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) cargo(...process.argv.slice(2));
