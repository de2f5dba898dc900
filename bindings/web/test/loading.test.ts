import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { init, KkeError, Shape, World } from "kke";

const dist = new URL("../dist/", import.meta.url);
const failure = (code: string, message: RegExp) => (error: unknown) =>
  error instanceof KkeError && error.code === code && message.test(error.message);

test("before init every call says so, and a failed init can be tried again", async () => {
  assert.throws(() => new World(), failure("init", /await init\(\)/));
  await assert.rejects(init(new URL("absent.wasm", dist)), failure("init", /absent\.wasm/));
  await assert.rejects(init(new Response("", { status: 404 })), failure("init", /404/));
  await assert.rejects(
    init(new Response("<html>", { headers: { "content-type": "text/html" } })),
    failure("init", /web page/),
  );
  await Promise.all([init(readFileSync(new URL("kke.wasm", dist))), init()]);
  const world = new World();
  await init();
  assert.ok(world.contains(world.addBody({ shape: Shape.sphere(1) })));
});

test("the WebAssembly and its scripts do not grow past 1.85 MB gzipped", (context) => {
  const files = readdirSync(dist).filter((name) => /\.(js|wasm)$/.test(name));
  const size = files.reduce((sum, name) => sum + gzipSync(readFileSync(new URL(name, dist)), { level: 9 }).length, 0);
  context.diagnostic(`${size} bytes`);
  assert.ok(files.includes("kke.wasm") && size <= 1_850_000, `${size} bytes`);
});

test("when the memory runs out, the call says so, only its world is lost, and the others go on", () => {
  const script = `
    import { init, Shape, World } from "kke";
    await init();
    const [doomed, other] = [new World(), new World()];
    const ball = other.addBody({ shape: Shape.sphere(1) });
    other.step();
    const codeOf = (call) => { try { call(); } catch (error) { return error.code; } };
    const codes = [() => doomed.raycastBatch(new Float32Array(6e7)), () => doomed.step(), () => other.step()].map(codeOf);
    console.log(JSON.stringify([...codes, other.velocity(ball).linear[1] < -0.3]));`;
  const output = execFileSync(process.execPath, ["--wasm-max-mem-pages=1000", "--input-type=module", "--eval", script]);
  assert.deepEqual(JSON.parse(String(output)), ["internal", "internal", null, true]);
});
