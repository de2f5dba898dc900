import { Color, MathUtils } from "three";
import { ghost } from "./lines.ts";
import type { View } from "./view.ts";

/** A colour for each power of ten, up to the stress at which the material fails. */
const SCALE = [
  ["#3d7bff", "0.01%"],
  ["#22d3ee", "0.1%"],
  ["#5ee06a", "1%"],
  ["#ffd83d", "10%"],
  ["#ff3b30", "100% of strength"],
] as const;
const COLORS = SCALE.map(([color]) => new Color(color));
/** Two ends, and the stress as a share of the strength. */
const BOND_STRIDE = 7;

export const stress: View = {
  id: "stress",
  title: "Stress",
  legend: SCALE,

  show({ world }, lines) {
    const bonds = world.bondStresses();
    for (let at = 0; at < bonds.length; at += BOND_STRIDE)
      lines.add(bonds.subarray(at, at + 6), colorOf(bonds[at + 6]));
    for (const body of world.softBodies()) {
      const [stresses, { strength, young }] = [world.softStresses(body), world.material(body)];
      // What never tears is measured against the stress that would double its length.
      lines.addTets(world, body, (tet) => colorOf(stresses[tet] / Math.min(strength, young)));
    }
    return () => ghost;
  },
};

function colorOf(share: number): Color {
  const last = COLORS.length - 1;
  const place = MathUtils.clamp(last + Math.log10(share), 0, last);
  return COLORS[Math.floor(place)].clone().lerp(COLORS[Math.ceil(place)], place % 1);
}
