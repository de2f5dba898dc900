/**
 * Physics for games in which props bend, dent, break and jiggle.
 *
 * ```ts
 * await init();
 * const world = new World();
 * world.addBody({ shape: Shape.halfSpace() });
 * world.addProp({ asset: bake(cuboidMesh([0.4, 0.4, 0.4]), { name: "crate" }), position: [0, 0.4, 0] });
 * world.detonate({ center: [1, 0.2, 0], tnt: 0.2 });
 * world.step();
 * ```
 *
 * @module
 */

export type { Asset, Bytes } from "./asset.js";
export * from "./bake.js";
export * from "./bake-in-worker.js";
export type * from "./bodies.js";
export * from "./clock.js";
export type { WasmSource } from "./compile.js";
export { init, memoryUsage } from "./engine.js";
export * from "./error.js";
export type * from "./fabrics.js";
export * from "./jelly.js";
export * from "./jiggle.js";
export * from "./props.js";
export type * from "./settings.js";
export * from "./shape.js";
export type * from "./simulation.js";
export * from "./skeleton.js";
export * from "./soft.js";
export * from "./values.js";
export type * from "./vehicles.js";
export * from "./world.js";
