/** usage: npm start -- [SCENE...] [--quick] [--json] [--engine NAME]... */

import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { engines } from "./engines.js";
import { type Body, type Outcome, scenes } from "./scenes.js";

interface Job {
  engine: string;
  bodies: Body[];
  steps: number;
}

type Run = Outcome & { awake: number; mean_us: number; worst_us: number; poses_us: number };

/** Steps in a world that is thrown away, so that the timed ones run as optimised code. */
const WARM_UP_STEPS = 40;

async function measure({ engine, bodies, steps }: Job): Promise<Run> {
  const spare = await engines[engine](bodies.slice(0, 800));
  for (let step = 0; step < WARM_UP_STEPS; step++) spare.step();
  const world = await engines[engine](bodies);
  let [total, worst, reading] = [0, 0, 0];
  for (let step = 0; step < steps; step++) {
    const start = performance.now();
    world.step();
    const stepped = performance.now();
    world.readPoses();
    reading += performance.now() - stepped;
    total += stepped - start;
    worst = Math.max(worst, stepped - start);
  }
  return {
    ...world.outcome(),
    mean_us: (1e3 * total) / steps,
    worst_us: 1e3 * worst,
    poses_us: (1e3 * reading) / steps,
  };
}

/** Each run has a process of its own, so that no engine pays for another's garbage. */
async function measureApart(job: Job): Promise<Run> {
  const child = fork(fileURLToPath(import.meta.url), { serialization: "advanced" });
  child.send(job);
  const [run] = (await Promise.race([once(child, "message"), once(child, "exit")])) as [Run | number];
  child.kill();
  if (typeof run !== "object" || !run) throw new Error(`${job.engine} crashed`);
  if (!run.positions.every((position) => Math.hypot(...position) < 1e3)) throw new Error(`${job.engine} lost a body`);
  if (run.awake !== job.bodies.length) throw new Error(`bodies slept in ${job.engine}`);
  return run;
}

async function main(): Promise<void> {
  const options = {
    quick: { type: "boolean" },
    json: { type: "boolean" },
    engine: { type: "string", multiple: true },
  } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [sceneNames, engineNames] = [
    positionals.length > 0 ? positionals : Object.keys(scenes),
    values.engine ?? Object.keys(engines),
  ];
  const unknown = sceneNames.find((name) => !(name in scenes)) ?? engineNames.find((name) => !(name in engines));
  if (unknown) throw new Error(`there is no ${unknown}, only ${Object.keys({ ...scenes, ...engines }).join(", ")}`);

  for (const name of sceneNames) {
    const scene = scenes[name]();
    const best = new Map<string, Run>();
    // The engines take turns, so that a drift in the machine's speed reaches all alike. Noise only adds time.
    for (let round = 0; round < (values.quick ? 1 : 3); round++) {
      for (const engine of engineNames) {
        const run = await measureApart({
          engine,
          bodies: scene.bodies,
          steps: values.quick && name === "pyramid" ? 30 : 300,
        });
        if (run.mean_us < (best.get(engine)?.mean_us ?? Infinity)) best.set(engine, run);
      }
    }
    const rows = [...best].map(([engine, run]) => {
      const { mean_us, worst_us, poses_us } = run;
      const numbers = {
        mean_us,
        worst_us,
        poses_us,
        ratio: mean_us / best.get(engineNames[0])!.mean_us,
        ...scene.figures(run),
      };
      const rounded = Object.entries(numbers).map(([key, value]) => [key, Number(value.toPrecision(3))] as const);
      return { scene: name, engine, ...Object.fromEntries(rounded) };
    });
    if (values.json) rows.forEach((row) => console.log(JSON.stringify(row)));
    else console.table(rows);
  }
}

if (process.send) process.once("message", (job: Job) => void measure(job).then((run) => process.send?.(run)));
else await main();
