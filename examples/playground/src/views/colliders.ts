import { Color, SRGBColorSpace } from "three";
import { ghost } from "./lines.ts";
import type { View } from "./view.ts";

const TETS = "#5ee06a";

export const colliders: View = {
  id: "colliders",
  title: "Colliders",
  legend: [
    ["#ffb340", "awake"],
    ["#7890b0", "asleep"],
    ["#ff3b30", "contact"],
    [TETS, "deformable"],
  ],

  show({ world }, lines) {
    const { positions, colors } = world.debugLines();
    const color = new Color();
    for (let line = 0; 6 * line < positions.length; line++) {
      color.setRGB(colors[8 * line] / 255, colors[8 * line + 1] / 255, colors[8 * line + 2] / 255, SRGBColorSpace);
      lines.add(positions.subarray(6 * line, 6 * line + 6), color);
    }
    for (const body of world.softBodies()) lines.addTets(world, body, () => color.set(TETS));
    return () => ghost;
  },
};
