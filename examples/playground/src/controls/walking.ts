import { MathUtils, Vector2, Vector3 } from "three";
import type { Playground } from "../playground.ts";
import { byId } from "../ui/dom.ts";
import type { CameraControl } from "./camera.ts";

/** In m/s. */
const PACE = 2.6;

/** Steers a scene's player or car by the keys that are `held`, or by the stick on a touch screen. */
export function listenToWalking(playground: Playground, camera: CameraControl, held: ReadonlySet<string>): void {
  const [stick, tilt] = [byId("stick"), new Vector2()];
  const knob = stick.firstElementChild as HTMLElement;
  // A jump is remembered until the next step, which on a slow display may be after the key is up again.
  let wantsJump = false;

  const lean = (event?: PointerEvent): void => {
    const { left, top, width } = stick.getBoundingClientRect();
    if (event)
      tilt
        .set(event.clientX - left, event.clientY - top)
        .divideScalar(width / 2)
        .subScalar(1)
        .clampLength(0, 1);
    else tilt.set(0, 0);
    knob.style.translate = `${0.3 * width * tilt.x}px ${0.3 * width * tilt.y}px`;
  };
  stick.addEventListener("pointerdown", (event) => {
    stick.setPointerCapture(event.pointerId);
    lean(event);
  });
  stick.addEventListener("pointermove", (event) => {
    if (stick.hasPointerCapture(event.pointerId)) lean(event);
  });
  stick.addEventListener("lostpointercapture", () => lean());
  byId("jump").addEventListener("pointerdown", () => (wantsJump = true));
  addEventListener("keydown", (event) => (wantsJump ||= event.code === "Space" && held.has("Space")));

  playground.inputs.push(() => {
    const axis = (less: string, more: string): number => Number(held.has(more)) - Number(held.has(less));
    const [right, ahead] = [tilt.x + axis("KeyA", "KeyD"), axis("KeyS", "KeyW") - tilt.y].map((amount) =>
      MathUtils.clamp(amount, -1, 1),
    );
    const [{ player, car }, jump] = [playground.stage, wantsJump];
    wantsJump = false;
    if (!(player ?? car) || (right === 0 && ahead === 0 && !(jump && player))) return undefined;
    const walk = new Vector3(right, 0, -ahead).clampLength(0, 1).applyAxisAngle(new Vector3(0, 1, 0), camera.gaze.y);
    const velocity = walk.multiplyScalar(PACE).toArray();
    return (stage) => (stage.wish = { stick: [right, ahead], velocity, jump });
  });
}
