// Drives the built site as a user would. It stays paused, and the tests step it by hand.

import { test as base, expect, type Page } from "@playwright/test";

export type Point = [number, number, number];

export class Site {
  readonly page: Page;
  /** What the page has logged as an error or a warning, or has thrown. */
  readonly complaints: string[] = [];

  constructor(page: Page) {
    this.page = page;
    page.on("pageerror", (error) => this.complaints.push(String(error)));
    page.on("console", (message) => {
      // The software renderer remarks on each screenshot, and on an extension that it lacks.
      const isNoise = /GPU stall due to ReadPixels|KHR_parallel_shader_compile/.test(message.text());
      if (["error", "warning"].includes(message.type()) && !isNoise) this.complaints.push(message.text());
    });
  }

  async load(query = "") {
    await this.page.goto(`/?paused&${query}`);
    await this.page.waitForFunction(() => globalThis.playground);
  }

  async press(...names: string[]) {
    for (const name of names) await this.page.getByRole("button", { name, exact: true }).click();
  }

  async open(scene: string) {
    await this.press(scene);
    await this.baked();
  }

  baked() {
    return expect(this.page.locator("#busy")).toBeHidden();
  }

  step(count: number) {
    return this.page.evaluate((count) => playground.step(count), count);
  }

  /** Where a point of the scene is on the page. */
  pixel(point: Point) {
    return this.page.evaluate((point): [number, number] => {
      const { camera, renderer } = playground.display;
      playground.render();
      const { x, y } = camera.position.clone().fromArray(point).project(camera);
      const { left, top, width, height } = renderer.domElement.getBoundingClientRect();
      return [left + ((1 + x) * width) / 2, top + ((1 - y) * height) / 2];
    }, point);
  }

  async click(point: Point) {
    await this.page.mouse.click(...(await this.pixel(point)));
  }

  /** Presses on one point, and moves to another without letting go. */
  async drag(from: Point, to: Point) {
    const [start, end] = [await this.pixel(from), await this.pixel(to)];
    await this.page.mouse.move(...start);
    await this.page.mouse.down();
    await this.page.mouse.move(...end, { steps: 2 });
  }

  pieces(kind?: string) {
    return this.page.evaluate(
      (kind) => playground.stage.world.pieces().filter((piece) => !kind || piece.kind === kind),
      kind,
    );
  }

  async count(kind?: string) {
    return (await this.pieces(kind)).length;
  }

  state() {
    return this.page.evaluate(() => {
      playground.render();
      return { tick: playground.stage.tick, hash: playground.stage.world.stateHash() };
    });
  }

  eye() {
    return this.page.evaluate(() => {
      playground.render();
      return playground.display.camera.position.toArray();
    });
  }

  /** What the canvas shows, as RGBA at 64 by 48. */
  picture() {
    return this.page.evaluate(() => {
      playground.render();
      const context = new OffscreenCanvas(64, 48).getContext("2d", { willReadFrequently: true })!;
      context.drawImage(playground.display.renderer.domElement, 0, 0, 64, 48);
      return Array.from(context.getImageData(0, 0, 64, 48).data);
    });
  }

  /** Keeps a screenshot in test-results, for a person to look at. */
  async shot(name: string) {
    await this.page.screenshot({ path: base.info().outputPath(`${name}.png`) });
  }
}

/** The share of two pictures in which they plainly differ. */
export const difference = (a: number[], b: number[]) =>
  a.filter((value, at) => Math.abs(value - b[at]) > 24).length / a.length;

export const distance = (a: number[], b: number[]) => Math.hypot(...a.map((value, axis) => value - b[axis]));

/** The tests share one page, because compiling shaders in software takes longer than most of them do. */
export const test = base.extend<{ site: Site }, { shared: Site }>({
  shared: [
    async ({ browser }, use, { project }) => {
      const site = new Site(
        await browser.newPage({
          baseURL: project.use.baseURL,
          viewport: { width: 800, height: 600 },
          deviceScaleFactor: 0.5,
        }),
      );
      await site.load();
      await use(site);
    },
    { scope: "worker", timeout: 180_000 },
  ],
  site: async ({ shared }, use) => {
    await use(shared);
    expect(shared.complaints.splice(0)).toEqual([]);
  },
});

export { expect };
