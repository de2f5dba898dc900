import type { Choices, Playground } from "../playground.ts";
import { TOOLS } from "../tools/index.ts";
import { VIEWS } from "../views/index.ts";

/** What the address asks for. Whatever it gets wrong is left out, and named in `faults`. */
export function readUrl(sceneIds: readonly string[]): {
  scene: string;
  seed: number;
  choices: Partial<Choices>;
  faults: string[];
} {
  const query = new URLSearchParams(location.search);
  const faults: string[] = [];
  const read = <T>(name: string, parse: (text: string) => T | undefined): T | undefined => {
    const text = query.get(name);
    const value = text === null ? undefined : parse(text.trim().toLowerCase());
    if (text !== null && value === undefined) faults.push(`There is no ${name} "${text}".`);
    return value;
  };
  return {
    scene: read("scene", (text) => sceneIds.find((id) => id === text)) ?? sceneIds[0],
    seed: read("seed", (text) => (/^\d{1,9}$/.test(text) ? Number(text) : undefined)) ?? 1,
    choices: {
      tool: read("tool", (text) => TOOLS.find((tool) => tool.id === text)),
      view: read("view", (text) => VIEWS.find((view) => view.id === text)),
      paused: query.has("paused"),
    },
    faults,
  };
}

/** Keeps the address a link to what is on show. */
export function keepUrl(playground: Playground): void {
  const write = (): void => {
    const { scene, stage, choices } = playground;
    const query = new URLSearchParams({ scene: scene.id, seed: String(stage.seed) });
    if (choices.tool.id !== scene.tool[0]) query.set("tool", choices.tool.id);
    if (choices.view !== VIEWS[0]) query.set("view", choices.view.id);
    // Browsers limit how often this may be called.
    if (location.search !== `?${query}`) history.replaceState(null, "", `?${query}`);
  };
  playground.addEventListener("scene", write);
  playground.addEventListener("choice", write);
}
