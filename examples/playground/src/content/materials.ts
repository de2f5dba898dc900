// Each material is made when it is first used, and then shared by every scene. kke reads the names.

import { DoubleSide, type MeshStandardMaterialParameters, MeshStandardMaterial } from "three";
import * as patterns from "./textures.ts";

type Lazy = () => MeshStandardMaterial;

function lazy(name: string, finish: MeshStandardMaterialParameters, pattern?: patterns.Pattern, side?: number): Lazy {
  let material: MeshStandardMaterial | undefined;
  return () =>
    (material ??= new MeshStandardMaterial({
      name,
      map: pattern ? patterns.paint(pattern, side) : null,
      roughness: 0.9,
      ...finish,
    }));
}

/** For parts that `shapes.ts` makes, each of which has a shade of its own. */
const shaded = { vertexColors: true };
const clear = { transparent: true, depthWrite: false, roughness: 0.06, envMapIntensity: 2 };

export const pine = lazy("pine wood", shaded, patterns.wood([222, 180, 122], [168, 116, 66]));
export const walnut = lazy("dark wood", { ...shaded, roughness: 0.5 }, patterns.wood([138, 90, 56], [84, 52, 32]));
export const target = lazy("painted wood", {}, patterns.bullseye);
export const sandstone = lazy("sandstone", shaded, patterns.stone([232, 216, 184], [176, 154, 120]));
export const concrete = lazy("concrete", shaded, patterns.stone([200, 198, 190], [166, 164, 160]));
export const brickwork = lazy("brick", shaded, patterns.brickwork);
export const clay = lazy("brick", shaded, patterns.brick, 64);
export const china = lazy("porcelain", { roughness: 0.18 }, patterns.delft);
export const terracotta = lazy("terracotta", {}, patterns.stone([212, 124, 80], [180, 96, 60]));
export const glass = lazy("glass", { ...clear, color: 0x9fd4e0, opacity: 0.38 });
export const greenGlass = lazy("green glass", { ...clear, color: 0x1f8a48, opacity: 0.75 });
export const brownGlass = lazy("brown glass", { ...clear, color: 0x9a5210, opacity: 0.8 });
export const redEnamel = lazy("red metal", { roughness: 0.38, metalness: 0.25 }, patterns.enamel([190, 48, 38]));
export const blueEnamel = lazy("blue metal", { roughness: 0.38, metalness: 0.25 }, patterns.enamel([34, 92, 160]));
export const steel = lazy("steel", { color: 0x8a9098, roughness: 0.32, metalness: 0.9 });
export const iron = lazy("iron", { color: 0x30343b, roughness: 0.55, metalness: 0.4 });
export const carPaint = lazy("painted metal", { color: 0xf0a818, roughness: 0.3, metalness: 0.3 });
export const tintedWindow = lazy("tinted", { color: 0x1c2c38, roughness: 0.1, metalness: 0.4 });
export const redLamp = lazy("red", { color: 0xc01818, emissive: 0x500000 });
export const tyre = lazy("tyre", { color: 0x1e1e20 });
export const water = lazy("water", { ...clear, color: 0x1d7890, opacity: 0.72 });
export const plainConcrete = lazy("concrete", {}, patterns.stone([196, 192, 182], [176, 172, 166]));
export const paving = lazy("paving", {}, patterns.paving, 512);
export const floorboards = lazy("floor", { roughness: 0.55 }, patterns.floorboards, 512);
export const plaster = lazy("plaster", {}, patterns.stone([230, 222, 204], [224, 215, 197]));
export const carpet = lazy("carpet", { roughness: 1 }, patterns.carpet, 512);
export const cloth = lazy("cloth", { roughness: 1 }, patterns.grit([70, 112, 122], [54, 92, 102]));
export const bunting = lazy("flag", { side: DoubleSide }, patterns.chequer([240, 236, 226], [200, 44, 40]));
export const hemp = lazy("rope", { roughness: 1 }, patterns.grit([196, 166, 112], [150, 120, 76]));
export const rubber = lazy("rubber", { roughness: 0.5 }, patterns.chequer([250, 196, 60], [232, 108, 40]));
export const foam = lazy("foam", { roughness: 0.7 }, patterns.chequer([96, 168, 232], [52, 112, 196]));
export const redJelly = lazy("jelly", { color: 0xe01e4a, emissive: 0x400410, roughness: 0.12 });
export const greenJelly = lazy("jelly", { color: 0x52c234, emissive: 0x0c2c04, roughness: 0.12 });

// What cracks lay bare.
export const splinters = lazy("splinters", {}, patterns.wood([244, 214, 164], [206, 164, 110]));
export const brokenStone = lazy("broken stone", {}, patterns.grit([240, 228, 204], [188, 170, 140]));
export const brokenConcrete = lazy("broken concrete", {}, patterns.grit([206, 204, 198], [130, 130, 128]));
export const brokenBrick = lazy("broken brick", {}, patterns.grit([214, 122, 82], [160, 78, 54]));
export const biscuit = lazy("biscuit", { color: 0xeee4d0 });
