import { readFileSync } from "node:fs";
import { Breakable, init } from "kke";
import { difference, expect, type Site, test } from "./site.ts";

const MARKUP = "<img src=x onerror=alert(1)>";

/** The OBJ lines of a box, with corners counted from the end so that boxes can follow each other. */
function box(name: string, material: string, [x, y, z]: number[], [width, height, depth]: number[]) {
  const corners = Array.from(
    { length: 8 },
    (_, at) => `v ${x + (at & 1) * width} ${y + ((at >> 1) & 1) * height} ${z + (at >> 2) * depth}`,
  );
  const faces = ["0231", "4576", "0154", "2673", "0462", "1375"].map(
    (face) => `f ${[...face].map((at) => `${Number(at) - 8}/1`).join(" ")}`,
  );
  return [`o ${name}`, `usemtl ${material}`, "vt 0.5 0.5", ...corners, ...faces, ""].join("\r\n");
}

const monument = `mtllib m.mtl\n${box("base", "granite stone", [0, 0, 0], [1, 0.5, 1])}${box("top", MARKUP, [0.25, 0.5, 0.25], [0.5, 0.5, 0.5])}`;

async function pick(site: Site, files: Record<string, string | Buffer>) {
  const chooser = site.page.waitForEvent("filechooser");
  await site.press("Open a model");
  await (
    await chooser
  ).setFiles(Object.entries(files).map(([name, data]) => ({ name, mimeType: "", buffer: Buffer.from(data) })));
  await site.baked();
}

const mass = async (site: Site) => (await site.pieces()).reduce((sum, piece) => sum + piece.mass, 0);

test("a model is guessed at, changed, sized, exploded, broken and downloaded", async ({ site }) => {
  const { page } = site;
  await pick(site, {
    [`${MARKUP}.OBJ`]: monument,
    "m.mtl": `newmtl granite stone\nKd .6 .6 .6\nnewmtl ${MARKUP}\nKd .8 .4 .1`,
  });
  await expect(page.locator("#model-name")).toHaveText(MARKUP);
  await expect(page.locator("#parts label span")).toHaveText(["All parts", "base · granite stone", `top · ${MARKUP}`]);
  await expect(page.locator("main img")).toHaveCount(0);
  await expect(page.locator("#parts option:checked")).toHaveText(["As below", "stone (guessed)", "wood (guessed)"]);
  expect(await mass(site)).toBeCloseTo(0.5 * 2500 + 0.125 * 600, -1);

  await page.locator("#parts select").nth(2).selectOption("stone");
  await expect(page.locator("#model-facts")).toContainText("1,560 kg");
  await page.getByLabel("Longest side").fill("0.5");
  await page.getByLabel("Longest side").blur();
  await expect(page.locator("#model-facts")).toContainText("195 kg");
  expect(await mass(site)).toBeCloseTo(195.3, 0);

  const whole = await site.picture();
  await page.getByLabel("Exploded view").fill("1");
  expect(difference(whole, await site.picture())).toBeGreaterThan(0.02);
  await site.shot("exploded");

  await site.step(40);
  await site.press("Break it");
  await site.step(20);
  await expect(page.getByLabel("Exploded view")).toHaveValue("0");
  expect(await site.count()).toBeGreaterThan(8);
  await site.shot("broken");

  const download = page.waitForEvent("download");
  await site.press("Download the baked asset");
  await init();
  expect(Breakable.load(readFileSync(await (await download).path())).mass).toBeCloseTo(195.3, 0);
});

test("a dropped glTF of several things shows its texture", async ({ site }) => {
  const positions = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1);
  const buffer = Buffer.concat(
    [positions, new Float32Array(8), Uint16Array.of(0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3)].map((array) =>
      Buffer.from(array.buffer),
    ),
  );
  const gltf = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0, 1] }],
    nodes: [{ mesh: 0 }, { mesh: 0, translation: [1.5, 0, 0] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, indices: 2, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: "magenta.png" }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 4, type: "VEC3", min: [0, 0, 0], max: [1, 1, 1] },
      { bufferView: 0, byteOffset: 48, componentType: 5126, count: 4, type: "VEC2" },
      { bufferView: 0, byteOffset: 80, componentType: 5123, count: 12, type: "SCALAR" },
    ],
    bufferViews: [{ buffer: 0, byteLength: buffer.length }],
    buffers: [{ byteLength: buffer.length, uri: `data:application/octet-stream;base64,${buffer.toString("base64")}` }],
  };
  const dataTransfer = await site.page.evaluateHandle(async (text) => {
    const context = new OffscreenCanvas(2, 2).getContext("2d")!;
    context.fillStyle = "magenta";
    context.fillRect(0, 0, 2, 2);
    const transfer = new DataTransfer();
    transfer.items.add(new File([await context.canvas.convertToBlob()], "magenta.png"));
    transfer.items.add(new File([text], "rocks.gltf"));
    return transfer;
  }, JSON.stringify(gltf));
  await site.page.dispatchEvent("canvas", "drop", { dataTransfer });
  await expect(site.page.locator("#model-facts")).toContainText("2 separate things");
  await expect(site.page.getByRole("alert")).toBeHidden();
  const picture = await site.picture();
  expect(picture.filter((red, at) => at % 4 === 0 && red > 80 && red > 3 * picture[at + 1]).length).toBeGreaterThan(20);
});

test("a texture that cannot be read is a warning, and a model in millimetres is brought to a metre", async ({
  site,
}) => {
  await pick(site, {
    "big.obj": `mtllib m.mtl\n${box("a", "b", [0, 0, 0], [800, 400, 400])}`,
    "m.mtl": "newmtl b\nmap_Kd b.png",
    "b.png": "not a picture",
  });
  await expect(site.page.getByRole("alert")).toContainText("b.png cannot be read");
  await expect(site.page.getByLabel("Longest side")).toHaveValue("1");
});

test("a bad file gets a plain message, and the scene goes on", async ({ site }) => {
  await site.open("Range");
  await site.step(5);
  const state = await site.state();
  const bad: [string, string, RegExp][] = [
    [`${MARKUP}.fbx`, "Kaydara", /only glTF, GLB and OBJ/],
    ["cut.glb", "glTF\x02\0\0\0\x7f\x7f\0\0", /./],
    ["empty.gltf", "", /./],
    ["points.obj", "v 0 0 0\nv 1 0 0", /triangle/],
    ["line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3", /triangle/],
    ["wrong.obj", "v 0 0 0\nf 1 2 9", /line 2/],
  ];
  for (const [name, text, cause] of bad) {
    await pick(site, { [name]: text });
    await expect(site.page.getByRole("alert")).toContainText(`${name} cannot be used: `);
    await expect(site.page.getByRole("alert")).toContainText(cause);
  }
  await expect(site.page.locator("main img")).toHaveCount(0);
  await site.shot("refused");
  await site.press("Dismiss");
  expect(await site.state()).toEqual(state);
  await site.press("Step");
  expect((await site.state()).tick).toBe(6);
});
