import { test } from "@playwright/test";
import { distance, expect, Site } from "./site.ts";

test.use({ viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true });

test("a phone follows a link, fits every control, and walks and throws by touch", async ({ page }) => {
  const site = new Site(page);
  await site.load("scene=Room&seed=7&tool=throw&view=<b>x");
  await expect(page.getByRole("alert")).toHaveText('There is no view "<b>x".');
  await page.getByRole("button", { name: "Dismiss" }).tap();
  await expect(page).toHaveURL(/\?scene=room&seed=7$/);
  await expect(page.locator("#hint")).toContainText("Tap to throw");
  for (const control of await page.locator(":is(#viewport, footer) :is(button, input):visible, #stick, #open").all()) {
    await expect(control).toBeInViewport({ ratio: 0.99 });
  }

  await site.step(40);
  await page.touchscreen.tap(...(await site.pixel([-0.4, 0.85, -0.7])));
  await site.step(15);
  expect(await site.count("glass")).toBeGreaterThan(14);
  await site.shot("phone");

  const [eye, stick, touch] = [
    await site.eye(),
    (await page.locator("#stick").boundingBox())!,
    await page.context().newCDPSession(page),
  ];
  await touch.send("Input.dispatchTouchEvent", {
    type: "touchStart",
    touchPoints: [{ x: stick.x + stick.width / 2, y: stick.y + 8 }],
  });
  await site.step(30);
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  const walked = await site.eye();
  expect(distance(eye, walked)).toBeGreaterThan(0.9);
  await site.step(10);
  expect(distance(walked, await site.eye())).toBeLessThan(0.02);

  await page.locator("#reseed").tap();
  await expect(page).toHaveURL(/seed=8$/);
  expect(site.complaints).toEqual([]);
});
