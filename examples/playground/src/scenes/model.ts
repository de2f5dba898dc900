import type { BreakableModel } from "kke/three";
import { Box3, MathUtils, Quaternion, Vector3 } from "three";
import type { Scene } from "./scene.ts";

/** In m/s, for the first try. */
const SPEEDS = { glass: 12, ceramic: 12, stone: 20, wood: 26, metal: 30 };
const TRIES = 6;

/** The scene for a model of your own, from `bakeObjectInWorker(object, { seed, kindOf })`. */
export function modelScene(model: BreakableModel): Scene {
  const corners = model.assets.flatMap(({ bounds }) => [...bounds.min, ...bounds.max]);
  const bounds = new Box3().setFromArray(corners);
  const center = bounds.getCenter(new Vector3());
  const size = bounds.getSize(new Vector3()).length();

  const heaviest = model.assets.reduce((a, b) => (b.mass > a.mass ? b : a));
  const chunks = heaviest.chunks().map((chunk) => new Vector3(...chunk.center));

  return {
    id: "model",
    title: "Your model",
    about: "Drop a model on the page, check its materials, and break it.",
    camera: {
      position: new Vector3(1, 0.7, 1.7).multiplyScalar(size).add(center).toArray(),
      target: center.toArray(),
      radius: 3 * size,
    },
    tool: ["throw", model.mass < 3 ? 0 : model.mass < 100 ? 1 : 2],

    build({ physics }) {
      physics.add(model, { armAfter: 0.2 });
    },

    stunt: {
      title: "Break it",
      // Tries ever harder throws and takes each back, until it has one that is worth watching.
      run(stage) {
        const { world, balls } = stage;
        const wanted = world.stats().pieces + 8;

        // The middle of a piece may be empty, so balls are aimed at the chunks that are nearest to it.
        const piece = world
          .pieces()
          .sort((a, b) => b.mass - a.mass)
          .at(0);
        if (!piece) return;
        const middle = new Vector3(...piece.center);
        const targets = chunks.toSorted((a, b) => a.distanceTo(middle) - b.distanceTo(middle));
        const launch = (attempt: number) => {
          const target = targets[attempt % targets.length].clone();
          target.applyQuaternion(new Quaternion(...piece.rotation)).add(new Vector3(...piece.position));
          const from = new Vector3(-0.4, 0.5 + 0.2 * attempt, 0.9).setLength(size).add(target);
          const mass = MathUtils.clamp(heaviest.mass / 2, 0.2, 3000) * 1.3 ** attempt;
          const speed = SPEEDS[heaviest.kind] * 1.25 ** attempt;
          balls.throw(mass, speed, from, target);
          return size / speed;
        };
        const works = (attempt: number) => {
          for (let left = launch(attempt) + 0.3; left > 0; left -= 1 / 60) {
            world.step();
            if (world.stats().pieces >= wanted) return true;
          }
          return world.pieces().some((piece) => piece.dent > 0.04 * size);
        };

        stage.snapshot("trial");
        let attempt = 0;
        for (; attempt < TRIES - 1; attempt++) {
          const isEnough = works(attempt);
          stage.restore("trial");
          if (isEnough) break;
        }
        stage.forget("trial");
        launch(attempt);
      },
    },
  };
}
