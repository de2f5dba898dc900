// Packs the package, installs it in a new project outside the checkout, and uses it there as a newcomer would.
// It needs the registry and Chromium, so `npm test` leaves it out: run `npm run test:tarball`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

interface Server {
  resolvedUrls: { local: string[] };
  listen(): Promise<Server>;
  close(): Promise<void>;
}

const project = mkdtempSync(join(tmpdir(), "kke-consumer-"));
const inProject = (program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd: project, encoding: "utf8" });
after(() => rmSync(project, { recursive: true }));

cpSync("test/consumer", project, { recursive: true });
const tarball = execFileSync("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", project], {
  encoding: "utf8",
});
inProject(
  "npm",
  "install",
  "--silent",
  "--no-audit",
  "--prefer-offline",
  `./${tarball.trim()}`,
  "typescript@5",
  "vite@8",
);
const tsc = (...args: string[]) => inProject("npx", "tsc", "--strict", "--target", "es2022", ...args);
tsc("--module", "nodenext", "--outDir", "out", "page.ts");
const script = "import('./out/scene.js').then((scene) => scene.breakModel()).then(console.log)";
const inNode = inProject(process.execPath, "--eval", script).trim();

const vite = (await import(pathToFileURL(join(project, "node_modules/vite/dist/node/index.js")).href)) as Record<
  "build" | "preview" | "createServer",
  (config: object) => Promise<Server>
>;
const config = { root: project, logLevel: "warn", server: { host: "127.0.0.1" }, preview: { host: "127.0.0.1" } };

async function assertSameInBrowser(server: Server, path = "") {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage();
    const failed = new Promise((_, reject) => {
      page.on("pageerror", reject);
      page.on("console", (message) => message.type() === "error" && reject(new Error(message.text())));
    });
    const loaded = page.goto(server.resolvedUrls.local[0] + path).then(() => page.waitForFunction("document.title"));
    await Promise.race([failed, loaded]);
    assert.equal(await page.title(), inNode);
  } finally {
    await browser.close();
    await server.close();
  }
}

test("it breaks a model in Node, without three.js installed", () => {
  assert.ok(parseInt(inNode) > 5, inNode);
});

test("it does the same from a plain script tag", async () => {
  await assertSameInBrowser(await vite.preview({ ...config, logLevel: "error", build: { outDir: "." } }), "plain.html");
});

test("it does the same in a Vite build", async () => {
  await vite.build(config);
  await assertSameInBrowser(await vite.preview(config));
});

test("it does the same under Vite's development server", async () => {
  await assertSameInBrowser(await (await vite.createServer(config)).listen());
});

test("the examples in the manual pass `tsc --strict`, and those that need no page run", () => {
  inProject("npm", "install", "--silent", "--no-audit", "--prefer-offline", "three", "@types/three");
  const manual = readFileSync("../../docs/web.md", "utf8");
  // The section on three.js is checked with the playground, in a browser.
  const examples = [...manual.replace(/^## three\.js[^]*?(?=^## )/m, "").matchAll(/^```ts\n([^]*?)^```/gm)];
  assert.ok(examples.length > 5);
  writeFileSync(join(project, "manual.ts"), examples.map(([, code]) => code).join("\n"));
  writeFileSync(join(project, "with-three.ts"), 'export * from "kke/three";');
  tsc("--module", "preserve", "--outDir", "out", "manual.ts", "with-three.ts");
  inProject(process.execPath, "out/manual.js");
  inProject(process.execPath, "out/with-three.js");
});
