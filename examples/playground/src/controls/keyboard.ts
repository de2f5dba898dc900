import type { Playground } from "../playground.ts";
import { TOOLS } from "../tools/index.ts";
import { byId } from "../ui/dom.ts";
import { VIEWS } from "../views/index.ts";
import type { CameraControl } from "./camera.ts";
import { aimAt } from "./pointer.ts";

/** Keys that press a button of the page. */
const BUTTONS: Partial<Record<string, string>> = {
  p: "pause",
  r: "reset",
  t: "slow",
  c: "show-code",
  g: "stunt",
  ",": "back",
  ".": "step",
};
/** In radians a second. */
const TURN_RATE = 1.6;

export class Keyboard {
  /** By their place on the keyboard, so that walking works on any layout. */
  readonly held = new Set<string>();
  readonly #playground: Playground;
  readonly #camera: CameraControl;

  constructor(playground: Playground, camera: CameraControl) {
    this.#playground = playground;
    this.#camera = camera;
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return;
      this.held.add(event.code);
      if (!event.repeat || ",.".includes(event.key)) this.#press(event.key.toLowerCase());
    });
    addEventListener("keyup", (event) => this.held.delete(event.code));
    addEventListener("blur", () => this.held.clear());
  }

  /** Turns the view by the arrow keys, for a frame of `seconds`. */
  frame(seconds: number): void {
    const axis = (less: string, more: string): number => Number(this.held.has(more)) - Number(this.held.has(less));
    const [left, up] = [axis("ArrowRight", "ArrowLeft"), axis("ArrowDown", "ArrowUp")];
    const angle = TURN_RATE * Math.min(seconds, 0.2);
    if (left !== 0 || up !== 0) this.#camera.turn(left * angle, up * angle);
  }

  #press(key: string): void {
    const playground = this.#playground;
    const { tool, level, view } = playground.choices;
    const button = key === " " && !playground.stage.player ? "pause" : BUTTONS[key];
    const picked = TOOLS.find((_, index) => key === String(index + 1));
    if (button) byId(button).click();
    else if (key === "f") playground.use(aimAt(playground));
    else if (key === "v") playground.choose({ view: VIEWS[(VIEWS.indexOf(view) + 1) % VIEWS.length] });
    else if (picked)
      playground.choose({ tool: picked, level: picked === tool ? (level + 1) % (tool.levels.length || 1) : 1 });
  }
}

/** Whether the control that has the focus has its own use for a key. */
function belongsToControl({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches("select, input[type=number]")) return true;
  return key === " " ? target.matches("button") : key.startsWith("Arrow") && target.matches("input, pre");
}
