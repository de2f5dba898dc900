/**
 * Makes three.js objects breakable, soft or jiggly, and keeps the scene in step with the world.
 *
 * ```ts
 * await init();
 * const physics = new Physics(scene);
 * physics.addGround();
 * physics.add(gltf.scene, { kind: "ceramic" });
 * renderer.setAnimationLoop(() => {
 *   physics.update(timer.update().getDelta());
 *   renderer.render(scene, camera);
 * });
 * ```
 *
 * @module
 */

export * from "./jiggle.js";
export { bakeObject, bakeObjectInWorker, BreakableModel, type ModelOptions } from "./model.js";
export * from "./physics.js";
export type { Surface } from "./surface.js";
