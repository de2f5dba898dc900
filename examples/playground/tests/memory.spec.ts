import { expect, type Site, test } from "./site.ts";

/** `RESETS=10000` is the full run. */
const RESETS = Number(process.env.RESETS ?? 200);

/** All that the GPU and the WebAssembly hold, once the picture is drawn. */
const memory = (site: Site) =>
  site.page.evaluate(() => {
    playground.render();
    const { memory, programs } = playground.display.renderer.info;
    let [bytes, instances] = [0, 0];
    playground.display.scene.traverse((object) => {
      const { geometry, maxInstanceCount } = object as Partial<import("three").BatchedMesh>;
      for (const attribute of [geometry?.index, ...Object.values(geometry?.attributes ?? {})])
        bytes += attribute?.array.byteLength ?? 0;
      instances += maxInstanceCount ?? 0;
    });
    return { gpu: { ...memory, programs: programs?.length, bytes, instances }, wasm: kkeMemory() };
  });

test(`${RESETS} breaks and resets leave memory flat`, async ({ site }) => {
  test.setTimeout(180_000 + 500 * RESETS);
  await site.open("Range");
  // Each round shoots the next of seven bottles at another height, so that the glass is cut anew.
  const rounds = (first: number, count: number) =>
    site.page.evaluate(
      ([first, count]) => {
        const { world } = playground.stage;
        let fewest = Infinity;
        for (let round = first; round < first + count; round++) {
          playground.reset();
          const bottle = world.pieces()[round % 7];
          const point = [bottle.position[0], 0.72 + 0.15 * ((round * 0.618) % 1), 1.043];
          playground.do(() => world.strike(bottle.id, { point, direction: [0, 0, -1], energy: 2000 }));
          playground.step(2);
          fewest = Math.min(fewest, world.pieces(bottle.prop).length);
          if (round % 50 === 0) playground.render();
          else playground.stage.draw(1);
        }
        playground.reset();
        return fewest;
      },
      [first, count],
    );

  await rounds(0, 100);
  const warm = await memory(site);
  for (let done = 0; done < RESETS; done += 100) expect(await rounds(100 + done, 100)).toBeGreaterThan(5);
  const after = await memory(site);
  console.log(JSON.stringify({ warm, after }));
  expect({ ...after.gpu, bytes: 0 }).toEqual({ ...warm.gpu, bytes: 0 });
  expect(after.gpu.bytes).toBeLessThan(1.2 * warm.gpu.bytes);
  expect(after.wasm.used).toBeLessThan(warm.wasm.used + 65_536);
  expect(after.wasm.reserved).toBeLessThanOrEqual(warm.wasm.reserved + 2 ** 20);
});

test("a scene that is left gives all its memory back", async ({ site }) => {
  const tour = async () => {
    for (const scene of ["Jelly", "Figure", "Your model", "Range"]) {
      await site.open(scene);
      await site.click([0, 0.3, 0]);
      await site.step(12);
    }
    return memory(site);
  };
  const [first, second] = [await tour(), await tour()];
  expect(second.gpu).toEqual(first.gpu);

  // kke keeps idle assets until 4 MB of new ones have come, so the WebAssembly's use goes up and down.
  const used = await site.page.evaluate(() =>
    Array.from({ length: 24 }, (_, seed) => {
      playground.open(playground.scene, 24 - seed);
      return kkeMemory().used;
    }),
  );
  expect(Math.min(...used.slice(-8))).toBeLessThan(Math.max(...used.slice(0, 8)));
});

test("the timeline keeps only its last fifteen seconds", async ({ site }) => {
  await site.open("Figure");
  await site.step(1000);
  const full = await memory(site);
  await site.step(500);
  expect((await memory(site)).wasm.used).toBeLessThan(full.wasm.used + 65_536);
  await expect(site.page.getByLabel("Timeline")).toHaveAttribute("min", "600");
});
