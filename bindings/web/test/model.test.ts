import assert from "node:assert/strict";
import { test } from "node:test";
import { bake, cuboidMesh } from "kke";
import { readModel } from "kke/model";
import { near, refusal } from "./support.js";

const bytes = (text: string) => new TextEncoder().encode(text);
const box = cuboidMesh([0.5, 0.5, 0.5]);

function gltf() {
  const buffer = Buffer.concat([box.positions, box.indices].map((array) => new Uint8Array(array.buffer)));
  return {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [
      { name: "root", scale: [2, 2, 2], children: [1] },
      { name: "lid", translation: [0, 1, 0], mesh: 0 },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, material: 0 }] }],
    materials: [{ name: "Granite", pbrMetallicRoughness: { metallicFactor: 0 } }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 24, type: "VEC3" },
      { bufferView: 1, componentType: 5125, count: 36, type: "SCALAR" },
    ],
    bufferViews: [
      { buffer: 0, byteLength: 288 },
      { buffer: 0, byteOffset: 288, byteLength: 144 },
    ],
    buffers: [{ byteLength: buffer.length, uri: `data:application/octet-stream;base64,${buffer.toString("base64")}` }],
  };
}

test("a glTF file comes placed by its nodes, and ready to bake", async () => {
  const model = await readModel("props/Thing.gltf", bytes(JSON.stringify(gltf())).buffer);
  assert.deepEqual(
    [model.name, model.parts[0].name, model.parts[0].triangles, model.nodes[1].parent],
    ["Thing", "lid", [0, 12], 0],
  );
  const asset = bake(model.mesh, model.bakeOptions);
  near([...asset.bounds.min, ...asset.bounds.max], [-1, 1, -1, 1, 3, 1]);
  assert.equal(asset.kind, "stone");
});

test("an OBJ file finds its library and its texture among the files, and warns of what is missing", async () => {
  const obj = "mtllib Sail.MTL\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 2 0\r\nusemtl canvas\r\nf 1 2 3";
  const library = bytes("newmtl canvas\nd 0.5\nmap_Kd C:\\maps\\cloth.png");
  const model = await readModel("sail.obj", bytes(obj), {
    files: { "sail.mtl": library, "cloth.png": bytes("pixels") },
  });
  const { name, color, texture } = model.materials[model.parts[0].material];
  assert.deepEqual(
    [name, color[3], model.images[texture!].bytes, model.warnings],
    ["canvas", 0.5, bytes("pixels"), []],
  );
  assert.match((await readModel("sail.obj", bytes(obj))).warnings.join(), /Sail\.MTL/);
});

test("a bad file is refused with its cause", async () => {
  await assert.rejects(readModel("a.obj", bytes("v 0 0 0\nf 1 2 3")), refusal("model", /line 2/));
  await assert.rejects(readModel("a.fbx", bytes("")), refusal("model", /glb/i));
  await assert.rejects(readModel("a.glb", "text" as never), refusal("type", /^bytes: /));
});
