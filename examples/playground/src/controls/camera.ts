import { Euler, MathUtils, MOUSE, type Object3D, TOUCH } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Playground } from "../playground.ts";
import type { Scene } from "../scenes/scene.ts";

/** Radians for each pixel of a drag, in the first person. */
const LOOK_RATE = 0.005;

/** How far above a car the camera looks, in metres. */
const CHASE_HEIGHT = 1.2;

/** Orbits a scene, or looks out of its player's eyes. */
export class CameraControl {
  /** Where the player looks. */
  readonly gaze = new Euler(0, 0, 0, "YXZ");
  readonly #playground: Playground;
  readonly #orbit: OrbitControls;
  #framed: Scene["camera"] | undefined;

  constructor(playground: Playground) {
    const { camera, renderer } = playground.display;
    this.#playground = playground;
    this.#orbit = new OrbitControls(camera, renderer.domElement);
    this.#orbit.maxPolarAngle = Math.PI / 2 - 0.02;
    this.#orbit.screenSpacePanning = false;
    this.#orbit.addEventListener("change", () => playground.redraw());
    playground.addEventListener("scene", () => this.#frame(playground.scene.camera));
    playground.addEventListener("reset", () => {
      if (!playground.stage.car && !playground.stage.player) return;
      this.forget();
      this.#frame(playground.scene.camera);
    });
    playground.addEventListener("choice", () => {
      // A tool that draws lines has the left button and one finger to itself.
      const isTaken = playground.choices.tool.swipe !== undefined;
      this.#orbit.mouseButtons = {
        LEFT: isTaken ? null : MOUSE.ROTATE,
        MIDDLE: MOUSE.DOLLY,
        RIGHT: isTaken ? MOUSE.ROTATE : MOUSE.PAN,
      };
      this.#orbit.touches = { ONE: isTaken ? null : TOUCH.ROTATE, TWO: isTaken ? TOUCH.DOLLY_ROTATE : TOUCH.DOLLY_PAN };
    });
    playground.addEventListener("frame", () => {
      if (playground.stage.car) this.#chase(playground.stage.car);
      const eyes = playground.stage.player?.eyes;
      if (!eyes) return;
      eyes.getWorldPosition(camera.position);
      camera.quaternion.setFromEuler(this.gaze);
    });
  }

  /** Keeps the view still while a tool has the pointer. */
  set isHeld(isHeld: boolean) {
    this.#orbit.enabled = !isHeld && !this.#playground.stage.player;
  }

  /** Has the next scene start from its own view, even if it is the same scene. */
  forget(): void {
    this.#framed = undefined;
  }

  /** A drag of so many pixels. The orbit sees drags for itself. */
  drag(right: number, down: number): void {
    if (this.#playground.stage.player) this.turn(-LOOK_RATE * right, -LOOK_RATE * down);
  }

  turn(left: number, up: number): void {
    if (this.#playground.stage.player) {
      this.gaze.y += left;
      this.gaze.x = MathUtils.clamp(this.gaze.x + up, -1.5, 1.5);
      this.#playground.redraw();
    } else {
      this.#orbit.rotateLeft(left);
      this.#orbit.rotateUp(up);
    }
  }

  /** The camera is towed at the distance that it has, and so swings in behind. */
  #chase(car: Object3D): void {
    const [{ position }, { target }] = [this.#playground.display.camera, this.#orbit];
    const offset = position.clone().sub(target);
    car.getWorldPosition(target).y += CHASE_HEIGHT;
    const behind = position.clone().sub(target).setY(0).setLength(Math.hypot(offset.x, offset.z));
    position.copy(target).add(behind.setY(offset.y));
    this.#playground.display.camera.lookAt(target);
    this.#playground.display.centerShadows(target);
  }

  /** A new seed for the same scene leaves the view as it is. */
  #frame(view: Scene["camera"]): void {
    this.isHeld = false;
    if (JSON.stringify(view) === JSON.stringify(this.#framed)) return;
    const { camera } = this.#playground.display;
    this.#framed = view;
    camera.position.set(...view.position);
    Object.assign(this.#orbit, {
      minDistance: view.radius / 20,
      maxDistance: 4 * view.radius,
      maxTargetRadius: this.#playground.stage.car ? Infinity : 2 * view.radius,
    });
    this.#orbit.target.set(...view.target);
    this.#orbit.update();
    this.gaze.setFromQuaternion(camera.quaternion);
  }
}
