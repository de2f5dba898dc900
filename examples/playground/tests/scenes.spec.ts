import { readFileSync } from "node:fs";
import { difference, distance, expect, test } from "./site.ts";

for (const scene of ["Yard", "Building", "Range", "Room"]) {
  test(`${scene}: nothing breaks or falls by itself`, async ({ site }) => {
    await site.open(scene);
    const placed = await site.pieces();
    await site.step(180);
    const settled = await site.pieces();
    expect(settled.map((piece) => piece.id)).toEqual(placed.map((piece) => piece.id));
    expect(Math.max(...settled.map((piece, at) => distance(piece.position, placed[at].position)))).toBeLessThan(0.02);
    expect(await site.page.evaluate(() => playground.timeline.isIdle)).toBe(true);
    await site.shot(scene);
  });
}

test("Yard: the volley breaks each brittle kind, and dents a drum", async ({ site }) => {
  await site.open("Yard");
  await site.step(40);
  const before = await site.picture();
  await site.press("Volley");
  await site.step(30);
  for (const kind of ["wood", "stone", "glass", "ceramic"]) expect(await site.count(kind), kind).toBeGreaterThan(12);
  expect(Math.max(...(await site.pieces("metal")).map((drum) => drum.dent))).toBeGreaterThan(0.02);
  expect(difference(before, await site.picture())).toBeGreaterThan(0.01);
  await site.shot("volley");
});

test("Building: it comes down, in a few draw calls", async ({ site }) => {
  await site.open("Building");
  await site.press("Demolish");
  await site.step(300);
  const { top, calls } = await site.page.evaluate(() => {
    playground.render();
    const { world } = playground.stage;
    // A splinter of glass may still be in the air.
    const masonry = world.pieces().filter(({ kind }) => kind === "stone");
    const tops = masonry.map(({ body }) => (body ? world.bounds(body).max[1] : 0));
    return { top: Math.max(...tops), calls: playground.display.renderer.info.render.calls };
  });
  expect(await site.count()).toBeGreaterThan(500);
  expect(top).toBeLessThan(6);
  expect(calls).toBeLessThan(30);
  await site.shot("collapse");
});

test("Room: the player walks, jumps, stops at a wall, looks round and pushes the door open", async ({ site }) => {
  const { keyboard, mouse } = site.page;
  const hold = async (key: string, steps: number) => {
    await keyboard.down(key);
    await site.step(steps);
    await keyboard.up(key);
    return site.eye();
  };
  await site.open("Room");
  await site.step(10);
  expect((await site.eye())[1]).toBeCloseTo(1.65, 1);
  expect((await hold("Space", 15))[1]).toBeGreaterThan(2);
  expect((await hold("s", 45))[2]).toBeCloseTo(2.7, 1);

  // Facing the doorway, which is almost straight ahead from here.
  const [x, , z] = await site.eye();
  const heading = await site.page.evaluate(() => playground.display.camera.rotation.clone().reorder("YXZ").y);
  await mouse.move(300, 300);
  await mouse.down();
  await mouse.move(300 + (heading - Math.atan2(x - 2.35, z + 3.1)) / 0.005, 300);
  await mouse.up();
  const whole = await site.count();
  expect((await hold("w", 220))[2]).toBeLessThan(-3.6);
  expect(await site.count()).toBe(whole);
});

test("Drive: the car goes through the fence and onto the bridge, which is cut and floats", async ({ site }) => {
  const { keyboard } = site.page;
  const car = () =>
    site.page.evaluate(() => {
      playground.render();
      return playground.stage.car!.position.toArray();
    });
  await site.open("Drive");
  const whole = await site.count();
  await site.step(160);
  expect(await site.count()).toBe(whole);

  await keyboard.down("w");
  await site.step(120);
  const pastFence = await site.count();
  expect(pastFence).toBeGreaterThan(whole + 5);
  expect(distance(await car(), await site.eye())).toBeLessThan(11);
  await site.shot("fence");
  await keyboard.up("w");
  for (let tries = 0; tries < 60 && (await car())[2] < 7; tries++) await site.step(4);
  expect((await car())[1]).toBeGreaterThan(1);
  await site.shot("bridge");
  await site.page.getByRole("button", { name: "Cut the ropes" }).click();
  await site.step(240);
  const afloat = await site.page.evaluate(() => {
    const { world } = playground.stage;
    const boxes = world
      .pieces()
      .flatMap(({ body, state, kind }) => (body && state === "free" && kind === "wood" ? [world.bounds(body)] : []));
    return boxes.filter(
      ({ min, max }) => Math.abs(min[0]) < 2.5 && min[2] > 6 && max[2] < 11 && min[1] < 1 && max[1] > 1,
    ).length;
  });
  expect(afloat).toBeGreaterThan(4);
  await site.shot("afloat");
});

test("Jelly: the pudding stretches after the pointer, and springs back", async ({ site }) => {
  const reach = () =>
    site.page.evaluate(() => playground.stage.world.bounds(playground.stage.world.softBodies()[0]).max[0]);
  await site.open("Jelly");
  await site.step(20);
  const [atRest, before] = [await reach(), await site.picture()];
  await site.drag([0.15, 0.68, 0.25], [0.65, 0.85, 0.25]);
  await site.step(30);
  expect(await reach()).toBeGreaterThan(atRest + 0.15);
  expect(difference(before, await site.picture())).toBeGreaterThan(0.002);
  await site.shot("pulled");
  await site.page.mouse.up();
  await site.step(120);
  expect(await reach()).toBeCloseTo(atRest, 1);
  await site.press("Rain");
  await site.step(40);
});

test("Figure: its tail, hair and ears swing, and do the same again after a scrub", async ({ site }) => {
  const turns = () =>
    site.page.evaluate(() => {
      playground.render();
      return ["tail_2", "ponytail_2", "ear_l_2"].map((bone) =>
        playground.stage.scene.getObjectByName(bone)!.quaternion.toArray(),
      );
    });
  await site.open("Figure");
  await site.step(45);
  const then = await turns();
  await site.step(17);
  (await turns()).forEach((turn, bone) => expect(distance(turn, then[bone])).toBeGreaterThan(0.005));
  await site.shot("dance");
  await site.page.getByLabel("Timeline").fill("45");
  (await turns()).forEach((turn, bone) => expect(distance(turn, then[bone])).toBeLessThan(1e-3));
});

test("the code on show is the scene's own file", async ({ site }) => {
  await site.press("Code");
  for (const [scene, file] of [
    ["Jelly", "soft"],
    ["Your model", "model"],
  ]) {
    await site.open(scene);
    await expect
      .poll(() => site.page.locator("#code code").textContent())
      .toBe(readFileSync(`src/scenes/${file}.ts`, "utf8"));
  }
  await site.shot("code");
  await site.press("Code");
});
