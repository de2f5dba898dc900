import { type Ray, Raycaster, Vector2 } from "three";
import type { Playground } from "../playground.ts";
import type { Pull } from "../tools/tool.ts";
import type { CameraControl } from "./camera.ts";

/** A press that strays further than this many pixels is a drag, and no click. */
const SLOP = 8;

/** The ray through a point of the view, which runs from -1 to 1. */
export function aimAt({ display: { camera } }: Playground, point = new Vector2()): Ray {
  const caster = new Raycaster();
  camera.updateMatrixWorld();
  caster.setFromCamera(point, camera);
  return caster.ray;
}

/** Mouse, pen and finger: a click uses the tool, and a drag holds something or else turns the view. */
export function listenToPointer(playground: Playground, camera: CameraControl): void {
  const canvas = playground.display.renderer.domElement;
  let press: { first: PointerEvent; last: PointerEvent; isClick: boolean; pull: Pull | undefined } | undefined;

  const aim = ({ clientX, clientY }: PointerEvent): Ray => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return aimAt(playground, new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height));
  };
  const release = (): void => {
    press = undefined;
    camera.isHeld = false;
  };

  // In the capture phase, so that a grab comes before the orbit.
  canvas.addEventListener(
    "pointerdown",
    (event) => {
      if (press) {
        press.isClick = false; // A second finger makes it a pinch.
      } else if (event.button === 0) {
        const pull = playground.choices.tool.hold?.(playground.stage, aim(event));
        press = { first: event, last: event, isClick: true, pull };
        camera.isHeld = pull !== undefined;
        canvas.setPointerCapture(event.pointerId);
      }
    },
    { capture: true },
  );
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerId !== press?.first.pointerId) return;
    const { first, last, pull } = press;
    press.isClick &&= Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < SLOP;
    press.last = event;
    if (!pull && !press.isClick) camera.drag(event.clientX - last.clientX, event.clientY - last.clientY);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (event.pointerId !== press?.first.pointerId) return;
    const { isClick } = press;
    release();
    if (isClick) playground.use(aim(event));
  });
  canvas.addEventListener("pointercancel", release);
  playground.addEventListener("scene", release);

  playground.inputs.push(() => {
    if (!press?.pull) return undefined;
    const [pull, pointer] = [press.pull, aim(press.last)];
    return (stage) => pull(stage, pointer);
  });
}
