import { building } from "./building.ts";
import { drive } from "./drive.ts";
import { figure } from "./figure.ts";
import { range } from "./range.ts";
import { room } from "./room.ts";
import type { Scene } from "./scene.ts";
import { soft } from "./soft.ts";
import { yard } from "./yard.ts";

/** To add a scene, write its file and list it here. */
export const SCENES: readonly Scene[] = [yard, building, range, room, drive, soft, figure];

const sources = import.meta.glob<string>(["./*.ts", "!./index.ts", "!./scene.ts"], {
  query: "?raw",
  import: "default",
});

/** The very file that the scene runs from. */
export const sourceOf = (scene: Scene): Promise<string> => sources[`./${scene.id}.ts`]();
