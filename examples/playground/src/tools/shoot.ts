import { isCloth } from "kke";
import { Ray, Vector3 } from "three";
import { hash } from "../content/textures.ts";
import type { Stage } from "../stage/stage.ts";
import type { Tool } from "./tool.ts";

interface Bullet {
  /** In joules, m/s and metres. */
  energy: number;
  speed: number;
  radius: number;
}

const GUNS = [
  { name: "Pistol", pellets: 1, spread: 0, energy: 500, speed: 360, radius: 0.0045 },
  { name: "Rifle", pellets: 1, spread: 0, energy: 3300, speed: 830, radius: 0.004 },
  { name: "Shotgun", pellets: 9, spread: 0.06, energy: 280, speed: 400, radius: 0.0042 },
];
/** A bullet is followed through at most this many things. */
const MOST_WALLS = 8;
/** What it gives a cloth on its way through, in N·s. */
const TWITCH = 0.05;

export const shoot: Tool = {
  id: "shoot",
  title: "Shoot",
  hint: "{Click} to shoot",
  levels: GUNS.map((gun) => gun.name),

  use(stage, aim, level) {
    const { pellets, spread, energy, speed, radius } = GUNS[level];
    for (let pellet = 0; pellet < pellets; pellet++) {
      const stray = new Vector3(...[0, 1, 2].map((axis) => spread * (hash(stage.tick, pellet, axis) - 0.5)));
      fire(stage, new Ray(aim.origin, stray.add(aim.direction).normalize()), { energy, speed, radius }, MOST_WALLS);
    }
  },
};

function fire(stage: Stage, path: Ray, bullet: Bullet, walls: number): void {
  const hit = stage.raycast(path);
  if (!hit || walls === 0) return;
  const { world, effects } = stage;
  effects.hit(hit.point);
  if (isCloth(hit.body)) {
    world.applyImpulse(hit.body, path.direction.clone().multiplyScalar(TWITCH), hit.point);
    return fire(stage, path.clone().recast(hit.distance + 0.01), bullet, walls - 1);
  }
  if (!hit.piece) {
    const momentum = (2 * bullet.energy) / bullet.speed;
    if (stage.isLoose(hit.body))
      world.applyImpulse(hit.body, path.direction.clone().multiplyScalar(momentum), hit.point);
    return;
  }
  const { onward } = world.strike(hit.piece, { ...bullet, point: hit.point, direction: path.direction });
  if (!onward) return;
  const behind = new Ray(new Vector3(...onward.point), new Vector3(...onward.direction)).recast(0.01);
  fire(stage, behind, { energy: onward.energy, speed: onward.speed, radius: onward.radius }, walls - 1);
}
