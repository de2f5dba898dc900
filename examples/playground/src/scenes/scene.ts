import type { Quat } from "kke";
import type { Vector3Tuple } from "three";
import type { Stage } from "../stage/stage.ts";
import type { Command } from "../stage/timeline.ts";

export interface Scene {
  /** Its name in the URL, and that of its file. */
  id: string;
  title: string;
  about: string;
  /** Where the camera starts and what it looks at. Shadows fall within `radius` metres of that. */
  camera: { position: Vector3Tuple; target: Vector3Tuple; radius: number };
  /** The tool in hand at the start, and its strength. */
  tool: [id: string, level: number];
  build(stage: Stage): void;
  /** What the scene's own button does. */
  stunt?: { title: string; run: Command };
}

/** A turn about the vertical, in radians. */
export const yaw = (angle: number): Quat => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
