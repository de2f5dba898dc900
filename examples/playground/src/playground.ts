import type { Material, Mesh, Ray } from "three";
import { Vector3 } from "three";
import type { Scene } from "./scenes/scene.ts";
import { Display } from "./stage/display.ts";
import { Stage, STEP } from "./stage/stage.ts";
import { type Command, Timeline } from "./stage/timeline.ts";
import { TOOLS } from "./tools/index.ts";
import type { Tool } from "./tools/tool.ts";
import { VIEWS } from "./views/index.ts";
import { Lines } from "./views/lines.ts";
import type { View } from "./views/view.ts";

const SLOW_MOTION = 1 / 8;
/** A frame counts for at most this many seconds, so a display of 5 frames a second still runs at full speed. */
const LONGEST_FRAME = 0.2;
/** A frame takes no further step after this many milliseconds. The scene then slows down, and the page does not. */
const STEP_BUDGET = 25;

/** What the player has chosen. */
export interface Choices {
  tool: Tool;
  level: number;
  view: View;
  paused: boolean;
  slow: boolean;
}

/** Runs one scene at a time. It fires `scene` when that is replaced, `choice`, `command`, `reset`, and `frame` before each picture. */
export class Playground extends EventTarget {
  readonly display: Display;
  scene!: Scene;
  timeline!: Timeline;
  choices: Readonly<Choices> = { tool: TOOLS[0], level: 0, view: VIEWS[0], paused: false, slow: false };
  /** Each is asked before every step what the player is doing. */
  readonly inputs: (() => Command | undefined)[] = [];

  readonly #lines = new Lines();
  #materialOf: ((mesh: Mesh) => Material) | undefined;
  /** How much of the last step is on show. */
  #alpha = 1;
  #wanted: number | undefined;
  #isStale = true;
  #needsPicture = true;

  constructor(canvas: HTMLCanvasElement) {
    super();
    this.display = new Display(canvas);
    this.display.scene.add(this.#lines.object);
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
    new ResizeObserver(() => {
      this.display.resize();
      // At once, since resizing has wiped the canvas.
      if (this.timeline) this.render();
    }).observe(canvas);
  }

  get stage(): Stage {
    return this.timeline.stage;
  }

  /** Replaces the scene. If the new one cannot be built, the old one goes on. */
  open(scene: Scene, seed: number): void {
    const stage = new Stage(seed);
    try {
      scene.build(stage);
    } catch (error) {
      stage.dispose();
      throw error;
    }
    const isAnother = scene !== this.scene;
    this.timeline?.stage.dispose();
    [this.scene, this.timeline, this.#wanted] = [scene, new Timeline(stage), undefined];
    this.display.scene.add(stage.scene);
    this.display.frame(new Vector3(...scene.camera.target), scene.camera.radius, stage.player ? 0.65 : 1);
    this.#changed();
    this.dispatchEvent(new Event("scene"));
    if (isAnother) this.choose({ tool: TOOLS.find((tool) => tool.id === scene.tool[0]), level: scene.tool[1] });
  }

  choose({
    tool = this.choices.tool,
    level = this.choices.level,
    view = this.choices.view,
    ...rest
  }: Partial<Choices>): void {
    if (view !== this.choices.view) this.choices.view.leave?.(this.stage);
    const isNewPicture = view !== this.choices.view || (rest.paused && this.#alpha < 1);
    this.choices = {
      ...this.choices,
      ...rest,
      tool,
      view,
      level: Math.max(Math.min(level, tool.levels.length - 1), 0),
    };
    if (isNewPicture) this.#changed();
    this.dispatchEvent(new Event("choice"));
  }

  /** Uses the tool in hand along a ray. */
  use(aim: Ray): void {
    const { tool, level } = this.choices;
    if (tool.use) this.do((stage) => tool.use?.(stage, aim, level));
  }

  do(command: Command): void {
    this.#arrive();
    this.timeline.do(command);
    this.dispatchEvent(new Event("command"));
    if (!this.choices.paused) return;
    this.stage.physics.refresh();
    this.#changed();
  }

  /** Pauses, and takes some steps. */
  step(count = 1): void {
    this.choose({ paused: true });
    this.#arrive();
    for (let step = 0; step < count; step++) this.#step();
    this.#changed();
  }

  /** Pauses, and goes to a step by the next frame. A drag asks for many, and only the last is worth the work. */
  seek(tick: number): void {
    this.choose({ paused: true });
    this.#wanted = tick;
  }

  /** The step on show, or the one that is about to be. */
  get tick(): number {
    return this.#wanted ?? this.stage.tick;
  }

  reset(): void {
    this.#wanted = undefined;
    this.timeline.reset();
    this.#changed();
    this.dispatchEvent(new Event("reset"));
  }

  /** Asks for a new picture. None is drawn while nothing changes. */
  redraw(): void {
    this.#needsPicture = true;
  }

  /** Lets a frame of `seconds` pass. */
  frame(seconds: number): void {
    this.#arrive();
    const start = performance.now();
    const isMoving = !this.choices.paused && this.#play(Math.min(seconds, LONGEST_FRAME), start + STEP_BUDGET);
    if (isMoving) this.display.adapt(seconds - (performance.now() - start) / 1000);
    if (isMoving || this.#needsPicture) this.render();
  }

  render(): void {
    const { stage, display } = this;
    this.#arrive();
    stage.draw(this.#alpha);
    if (this.#isStale) {
      this.#materialOf = this.choices.view.show?.(stage, this.#lines);
      this.#lines.commit();
    }
    this.dispatchEvent(new Event("frame"));
    const meshes = this.#materialOf ? (stage.physics.root.getObjectsByProperty("isMesh", true) as Mesh[]) : [];
    const own = meshes.map((mesh) => mesh.material);
    for (const mesh of meshes) mesh.material = this.#materialOf!(mesh);
    display.render();
    meshes.forEach((mesh, index) => (mesh.material = own[index]));
    this.#isStale = this.#needsPicture = false;
  }

  /** Takes the steps that are due, and says whether anything moves. */
  #play(seconds: number, deadline: number): boolean {
    const before = this.#alpha;
    let hasStepped = false;
    this.#alpha += ((this.choices.slow ? SLOW_MOTION : 1) * seconds) / STEP;
    while (this.#alpha > 1) {
      const isLate = hasStepped && performance.now() > deadline;
      if (!isLate) this.#poll();
      if (isLate || this.timeline.isIdle) {
        this.#alpha = 1;
      } else {
        this.timeline.step();
        this.#alpha--;
        this.#isStale = hasStepped = true;
      }
    }
    return hasStepped || this.#alpha !== before;
  }

  #step(): void {
    this.#poll();
    this.timeline.step();
  }

  #poll(): void {
    for (const command of this.inputs.map((input) => input())) if (command) this.timeline.do(command);
  }

  #arrive(): void {
    if (this.#wanted === undefined) return;
    this.timeline.seek(this.#wanted);
    this.#wanted = undefined;
    this.#changed();
  }

  #changed(): void {
    this.#alpha = 1;
    this.#isStale = this.#needsPicture = true;
  }
}
