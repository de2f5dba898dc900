import assert from "node:assert/strict";
import { type BodyId, type ErrorCode, init, KkeError, Shape, World, type WorldSettings } from "kke";

await init();

export const STEP = 1 / 60;

export function onGround(settings?: WorldSettings): { world: World; ground: BodyId } {
  const world = new World(settings);
  return { world, ground: world.addBody({ shape: Shape.halfSpace() }) };
}

export function run(world: { step(dt: number): void }, steps: number): void {
  for (let step = 0; step < steps; step++) world.step(STEP);
}

export function near(actual: number | ArrayLike<number>, expected: number | ArrayLike<number>, tolerance = 1e-4): void {
  const [found, wanted] = [actual, expected].map((value) => (typeof value === "number" ? [value] : Array.from(value)));
  const fits = found.length === wanted.length && found.every((value, at) => Math.abs(value - wanted[at]) <= tolerance);
  assert.ok(fits, `${found.join(", ")} is not within ${tolerance} of ${wanted.join(", ")}`);
}

/** For `assert.throws` and `assert.rejects`. */
export function refusal(code: ErrorCode, message: RegExp): (error: unknown) => true {
  return (error) => {
    assert.ok(error instanceof KkeError, String(error));
    assert.match(error.message, message);
    assert.equal(error.code, code);
    return true;
  };
}
