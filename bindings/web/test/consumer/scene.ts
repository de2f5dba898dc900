import { bakeInWorker, init, Shape, World } from "kke";
import { readModel } from "kke/model";

const WEDGE = `v 0 0 0
v 1 0 0
v 0 1 0
v 0 0 1
usemtl porcelain
f 1 3 2
f 1 2 4
f 1 4 3
f 2 3 4`;

/** Reads a model, bakes it in a worker and blows it up. Says into how many pieces, and how the world ended. */
export async function breakModel(): Promise<string> {
  await init();
  const model = await readModel("wedge.obj", new TextEncoder().encode(WEDGE));
  const world = new World();
  world.addBody({ shape: Shape.halfSpace() });
  world.addProp({ asset: await bakeInWorker(model.mesh, model.bakeOptions) });
  world.detonate({ center: [0.5, 0.5, 0.5], tnt: 2 });
  for (let step = 0; step < 30; step++) world.step();
  return `${world.pieces().length} pieces, ${world.stateHash()}`;
}

/** It is never called. It shows that the types came along, since each line must be an error. */
export function misuse(world: World): void {
  // @ts-expect-error: a body is no piece.
  world.piece(world.bodies()[0]);
  // @ts-expect-error: there is no such option.
  world.addBody({ shape: Shape.sphere(1), postion: [0, 0, 0] });
}
