import { difference, distance, expect, type Site, test } from "./site.ts";

const VASE: [number, number, number] = [0.9, 0.35, 1.1];

async function yard(site: Site) {
  await site.open("Yard");
  await site.step(40);
}

test("each tool says how to use it", async ({ site }) => {
  await site.open("Yard");
  for (const [tool, hint] of Object.entries({
    Shoot: /Click to shoot/,
    Blast: /Click to set off/,
    Slice: /Drag a line/,
    Grab: /Drag anything/,
    Throw: /Click to throw/,
  })) {
    await site.press(tool);
    await expect(site.page.locator("#hint")).toHaveText(hint);
  }
});

test("a thrown ball hits what was clicked, and a drag only turns the view", async ({ site }) => {
  await yard(site);
  await site.click(VASE);
  await site.step(25);
  expect(await site.count("ceramic")).toBeGreaterThan(10);
  await site.shot("throw");

  const eye = await site.eye();
  await site.drag([0, 2, 0], [0.3, 2, 0]);
  await site.page.mouse.up();
  expect(distance(eye, await site.eye())).toBeGreaterThan(0.3);
  expect(await site.page.evaluate(() => playground.stage.balls.live.length)).toBe(1);
});

test("a rifle shatters a bottle, and goes through three panes into a vase", async ({ site }) => {
  await site.open("Range");
  await site.step(40);
  const [glass, china] = [await site.count("glass"), await site.count("ceramic")];
  await site.click([0, 0.8, 1]);
  expect(await site.count("glass")).toBeGreaterThan(glass + 5);
  await site.click([-2.6, 1, -2]);
  expect(await site.count("ceramic")).toBeGreaterThan(china + 5);

  const wood = await site.count("wood");
  await site.press("Shotgun");
  await site.click([1.9, 1.4, -1.2]);
  await site.step(8);
  expect(await site.count("wood")).toBeGreaterThan(wood);
  await site.shot("shoot");
});

test("a charge breaks what is near it, and leaves what is far", async ({ site }) => {
  await yard(site);
  await site.press("Blast", "200 g");
  await site.click(VASE);
  await site.step(4);
  expect(await site.count("ceramic")).toBeGreaterThan(10);
  expect(await site.count("stone")).toBe(3);
  await site.shot("blast");
});

test("a line cuts what it crosses where it was drawn, and the right button still turns the view", async ({ site }) => {
  await yard(site);
  await site.press("Slice");
  const [eye, [whole]] = [await site.eye(), await site.pieces("ceramic")];
  await site.drag([0.55, 0.25, 1.1], [1.25, 0.5, 1.1]);
  await expect(site.page.locator("#stroke")).toBeVisible();
  await site.page.mouse.up();
  const parts = async () => (await site.pieces()).filter((piece) => piece.prop === whole.prop);
  const halves = await parts();
  expect(halves).toHaveLength(2);
  for (const half of halves) expect(half.mass / whole.mass).toBeGreaterThan(0.3);
  expect(await site.eye()).toEqual(eye);
  await site.step(15);
  const [top, bottom] = await parts();
  expect(distance(top.position, bottom.position)).toBeGreaterThan(0.2);
  await site.shot("slice");

  await site.page.mouse.down({ button: "right" });
  await site.page.mouse.move(300, 300);
  await site.page.mouse.up({ button: "right" });
  expect(distance(eye, await site.eye())).toBeGreaterThan(0.3);
});

test("a grabbed vase follows the pointer, and breaks when it is dropped", async ({ site }) => {
  await yard(site);
  await site.press("Grab");
  const eye = await site.eye();
  await site.drag(VASE, [0.9, 2.2, 1.1]);
  await site.step(60);
  const pots = await site.pieces("ceramic");
  expect(pots).toHaveLength(3);
  expect(pots[0].position[1]).toBeGreaterThan(1.5);
  expect(await site.eye()).toEqual(eye);
  await site.shot("grab");
  await site.page.mouse.up();
  await site.step(60);
  expect(await site.count("ceramic")).toBeGreaterThan(3);
});

test("the timeline goes back through a break, repeats it exactly, and branches", async ({ site }) => {
  const timeline = site.page.getByLabel("Timeline");
  await yard(site);
  const whole = await site.count();
  await site.press("Volley");
  await site.step(17);
  const [middle, picture] = [await site.state(), await site.picture()];
  await site.press("Shoot");
  await site.click([2.1, 0.15, 1.3]);
  await site.step(20);
  const end = await site.state();

  await timeline.fill(String(middle.tick));
  expect(await site.state()).toEqual(middle);
  expect(difference(picture, await site.picture())).toBe(0);
  await timeline.fill("33");
  await site.press("Step back", "Step", "Step");
  expect([(await site.state()).tick, await site.count()]).toEqual([34, whole]);
  await site.step(end.tick - 34);
  expect(await site.state()).toEqual(end);

  await timeline.fill("35");
  await site.click(VASE);
  await site.step(end.tick - 35);
  expect(await site.count("stone"), "the volley was never thrown").toBe(3);

  await site.press("Reset");
  expect([(await site.state()).tick, await site.count()]).toEqual([0, whole]);
  await expect(timeline).toHaveAttribute("max", "0");
});

test("slow motion takes an eighth of the steps, and a slow display takes them all", async ({ site }) => {
  // Frames of a stated length, all within one turn of the event loop, so that no real one comes between.
  const stepsIn = (frames: number, seconds: number) =>
    site.page.evaluate(
      ([frames, seconds]) => {
        const [start, now] = [playground.stage.tick, performance.now()];
        Object.defineProperty(performance, "now", { value: () => now, configurable: true });
        playground.choose({ paused: false });
        for (let frame = 0; frame < frames; frame++) playground.frame(seconds);
        playground.choose({ paused: true });
        Reflect.deleteProperty(performance, "now");
        return playground.stage.tick - start;
      },
      [frames, seconds],
    );
  await site.open("Figure");
  expect(await stepsIn(2, 0.195)).toBe(24);
  await site.press("Slow motion");
  expect(await stepsIn(2, 0.195)).toBe(3);
  await site.press("Slow motion", "Play");
  await expect.poll(() => site.page.evaluate(() => playground.stage.tick)).toBeGreaterThan(27);
  await site.press("Pause");
});

for (const scene of ["Yard", "Jelly"]) {
  test(`${scene}: each view shows something else, and changes nothing`, async ({ site }) => {
    await site.open(scene);
    await site.step(20);
    const [state, pictures] = [await site.state(), [await site.picture()]];
    for (const view of ["Stress", "Colliders", "Sleep"]) {
      await site.press(view);
      const picture = await site.picture();
      for (const other of pictures) expect(difference(other, picture), view).toBeGreaterThan(0.002);
      pictures.push(picture);
      await expect(site.page.locator("#legend")).not.toBeEmpty();
      await site.shot(view);
    }
    await site.press("Plain");
    expect(difference(pictures[0], await site.picture())).toBe(0);
    expect(await site.state()).toEqual(state);
    await expect(site.page.locator("#stats")).toContainText(
      new RegExp(`Step[\\d.]+ msPieces${await site.count()}Awake`),
    );
  });
}

test("the keyboard alone aims, fires, steps and resets", async ({ site }) => {
  const { keyboard } = site.page;
  await site.open("Range");
  const [eye, whole] = [await site.eye(), await site.count()];
  await keyboard.down("ArrowLeft");
  await expect.poll(async () => distance(eye, await site.eye())).toBeGreaterThan(0);
  await keyboard.up("ArrowLeft");
  for (const key of "1f..") await keyboard.press(key);
  expect(await site.page.evaluate(() => [playground.stage.balls.live.length, playground.stage.tick])).toEqual([1, 2]);
  await keyboard.press("R");
  expect([(await site.state()).tick, await site.count()]).toEqual([0, whole]);
});
