import { type Material, MeshLambertMaterial, type Object3D } from "three";
import type { View } from "./view.ts";

const COLORS = { awake: "#ff9a30", asleep: "#4f86e8", held: "#b8bcc4", frozen: "#7fe0dc", debris: "#d864d8" };

const plain = (color: string): Material => new MeshLambertMaterial({ color });
const [white, awake, asleep, debris] = ["white", COLORS.awake, COLORS.asleep, COLORS.debris].map(plain);

export const sleep: View = {
  id: "sleep",
  title: "Sleep",
  legend: Object.entries(COLORS).map(([state, color]) => [color, state]),

  show({ physics, world }) {
    for (const { id, state, body } of world.pieces()) {
      physics.tint(id, COLORS[state !== "free" ? state : body && world.isAsleep(body) ? "asleep" : "awake"]);
    }
    const materials = new Map<Object3D, Material>();
    for (const body of [...world.bodies(), ...world.softBodies()]) {
      physics.objectOf(body)?.traverse((part) => materials.set(part, world.isAsleep(body) ? asleep : awake));
    }
    return (mesh) => materials.get(mesh) ?? ("isBatchedMesh" in mesh ? white : debris);
  },

  leave({ physics, world }) {
    for (const { id } of world.pieces()) physics.tint(id, "white");
  },
};
