import { type Ray, Raycaster, Vector2 } from "three";
import type { Playground } from "../playground.ts";
import type { Pull } from "../tools/tool.ts";
import { byId } from "../ui/dom.ts";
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

interface Press {
  readonly first: PointerEvent;
  last: PointerEvent;
  /** It starts as a click, and is one of the others once it has moved. */
  gesture: "click" | "swipe" | "look";
  readonly pull: Pull | undefined;
}

/** Mouse, pen and finger: a click uses the tool, and a drag holds something, draws a line or else turns the view. */
export function listenToPointer(playground: Playground, camera: CameraControl): void {
  const [canvas, stroke] = [playground.display.renderer.domElement, byId("stroke")];
  let press: Press | undefined;

  const aim = ({ clientX, clientY }: PointerEvent): Ray => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return aimAt(playground, new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height));
  };
  const release = (): void => {
    press = undefined;
    camera.isHeld = false;
    stroke.hidden = true;
  };
  const showStroke = ({ first, last, gesture }: Press): void => {
    const line = new Vector2(last.clientX - first.clientX, last.clientY - first.clientY);
    const { left, top } = canvas.getBoundingClientRect();
    stroke.hidden = gesture !== "swipe";
    stroke.style.cssText = `left: ${first.clientX - left}px; top: ${first.clientY - top}px`;
    Object.assign(stroke.style, { width: `${line.length()}px`, rotate: `${line.angle()}rad` });
  };

  const begin = (event: PointerEvent): void => {
    if (press) {
      press.gesture = "look"; // A second finger makes it a pinch.
      return;
    }
    const isTool = event.button === 0;
    const pull = isTool ? playground.choices.tool.hold?.(playground.stage, aim(event)) : undefined;
    press = { first: event, last: event, gesture: isTool ? "click" : "look", pull };
    camera.isHeld = pull !== undefined;
    canvas.setPointerCapture(event.pointerId);
  };
  // In the capture phase, so that a grab comes before the orbit.
  canvas.addEventListener("pointerdown", begin, { capture: true });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerId !== press?.first.pointerId) return;
    const { first, last, pull } = press;
    if (press.gesture === "click" && Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) > SLOP) {
      press.gesture = playground.choices.tool.swipe ? "swipe" : "look";
    }
    press.last = event;
    showStroke(press);
    if (!pull && press.gesture === "look") camera.drag(event.clientX - last.clientX, event.clientY - last.clientY);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (event.pointerId !== press?.first.pointerId) return;
    const [{ first, gesture }, { tool, level }] = [press, playground.choices];
    const rays: [Ray, Ray] = [aim(first), aim(event)];
    release();
    if (gesture === "click") playground.use(rays[1]);
    // A line that has come back to its start sweeps nothing.
    else if (gesture === "swipe" && rays[0].direction.angleTo(rays[1].direction) > 0.005)
      playground.do((stage) => tool.swipe?.(stage, rays, level));
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("pointercancel", release);
  playground.addEventListener("scene", release);

  playground.inputs.push(() => {
    if (!press?.pull) return undefined;
    const [pull, pointer] = [press.pull, aim(press.last)];
    return (stage) => pull(stage, pointer);
  });
}
