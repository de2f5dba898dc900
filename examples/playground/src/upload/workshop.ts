import { type Kind, KINDS } from "kke";
import { bakeObjectInWorker, type BreakableModel } from "kke/three";
import type { Material } from "three";
import type { Playground } from "../playground.ts";
import { modelScene } from "../scenes/model.ts";
import { byId, causeOf, element, say, showBusy } from "../ui/dom.ts";
import { ExplodedView } from "./exploded.ts";
import type { Files } from "./files.ts";
import { firstRecipe, type Part, readSpecimen, type Recipe, sample, type Specimen, standUp } from "./specimen.ts";

interface Baked {
  specimen: Specimen;
  recipe: Recipe;
  model: BreakableModel;
}

const rounded = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });

/** The user's own model and its panel. Whatever goes wrong, the last good model and the scene on show stay. */
export class Workshop {
  readonly #playground: Playground;
  #baked: Baked | undefined;
  /** The last recipe that was asked for, which may still be baking. */
  #wanted: Recipe | undefined;
  #job: AbortController | undefined;
  #exploded: ExplodedView | undefined;

  constructor(playground: Playground) {
    this.#playground = playground;
    const [size, explode] = [byId<"input">("size"), byId<"input">("explode")];
    size.onchange = () => {
      if (size.reportValidity()) this.#change(() => ({ size: size.valueAsNumber }));
    };
    explode.oninput = () => this.#explode(explode.valueAsNumber);
    byId("download").onclick = () => this.#download();
    playground.addEventListener("command", () => this.#explode(0));
    playground.addEventListener("scene", () => {
      this.#explode(0);
      byId("model").hidden = playground.scene.id !== "model";
    });
  }

  /** Shows the model, or a sample until there is one. */
  show(seed: number): Promise<void> {
    const specimen = this.#baked?.specimen ?? sample();
    return this.#bake(specimen.name, seed, () => specimen, this.#baked?.recipe);
  }

  open(files: Files): Promise<void> {
    const names = Array.from(files.values(), (file) => file.name);
    const name = names.find((each) => /\.(glb|gltf|obj)$/i.test(each)) ?? names.at(0) ?? "That";
    return this.#bake(name, this.#playground.stage.seed, () => readSpecimen(files));
  }

  /** Gives up any reading or baking that is under way. */
  cancel(): void {
    this.#job?.abort();
    this.#wanted = undefined;
    showBusy();
  }

  #change(edit: (recipe: Recipe) => Partial<Recipe>): void {
    if (!this.#baked) return;
    const [{ specimen }, recipe] = [this.#baked, this.#wanted ?? this.#baked.recipe];
    void this.#bake(specimen.name, this.#playground.stage.seed, () => specimen, { ...recipe, ...edit(recipe) });
  }

  async #bake(name: string, seed: number, read: () => Specimen | Promise<Specimen>, chosen?: Recipe): Promise<void> {
    this.cancel();
    const { signal } = (this.#job = new AbortController());
    this.#wanted = chosen;
    showBusy("Baking…");
    try {
      const specimen = await read();
      const recipe = chosen ?? firstRecipe(specimen);
      const kindOf = (_: unknown, material: Material): Kind | undefined => recipe.kinds.get(material);
      const model = await bakeObjectInWorker(standUp(specimen, recipe.size), { seed, kindOf }, { signal });
      signal.throwIfAborted();
      this.#playground.open(modelScene(model), seed);
      if (specimen !== this.#baked?.specimen) {
        this.#baked?.specimen.dispose();
        say(specimen.warnings.slice(0, 5).join(" "));
      }
      this.#baked = { specimen, recipe, model };
    } catch (error) {
      if (signal.aborted) return;
      say(`${name} cannot be used: ${causeOf(error)}`);
    }
    this.cancel();
    if (this.#baked) this.#describe(this.#baked);
  }

  #describe({ specimen, recipe, model }: Baked): void {
    const chunks = model.assets.reduce((sum, asset) => sum + asset.chunkCount, 0);
    const things = model.assets.length > 1 ? ` · ${model.assets.length} separate things` : "";
    byId("model-name").textContent = specimen.name;
    byId("model-facts").textContent =
      `${rounded(model.mass)} kg · ${chunks} ${chunks === 1 ? "chunk" : "chunks"}${things}`;
    byId<"input">("size").valueAsNumber = Number(recipe.size.toPrecision(3));

    const row = (title: string, parts: readonly Part[], guess: string): HTMLElement => {
      const kinds = new Set(parts.map((part) => recipe.kinds.get(part.material)));
      const select = element("select", new Option(guess, ""), ...KINDS.map((kind) => new Option(kind)));
      select.value = (kinds.size === 1 && [...kinds][0]) || "";
      select.onchange = () =>
        this.#setKind(
          parts,
          KINDS.find((kind) => kind === select.value),
        );
      return Object.assign(element("label", element("span", title), select), { title });
    };
    const rows = specimen.parts.map((part) => {
      const slot = model.surfaces.findIndex((surface) => surface.material === part.material);
      const kind = model.assets.map((asset) => asset.slotKinds[slot]).find(Boolean) ?? model.assets[0].kind;
      return row(part.title, [part], recipe.kinds.has(part.material) ? "Guess" : `${kind} (guessed)`);
    });
    byId("parts").replaceChildren(...(rows.length > 1 ? [row("All parts", specimen.parts, "As below")] : []), ...rows);
  }

  #setKind(parts: readonly Part[], kind: Kind | undefined): void {
    this.#change((recipe) => {
      const kinds = new Map(recipe.kinds);
      for (const { material } of parts) {
        if (kind) kinds.set(material, kind);
        else kinds.delete(material);
      }
      return { kinds };
    });
  }

  #explode(amount: number): void {
    byId<"input">("explode").valueAsNumber = amount;
    if (amount > 0 && this.#baked) {
      (this.#exploded ??= new ExplodedView(this.#playground.stage, this.#baked.model)).spread(amount);
    } else {
      this.#exploded?.close();
      this.#exploded = undefined;
    }
    this.#playground.redraw();
  }

  #download(): void {
    const { assets = [] } = this.#baked?.model ?? {};
    assets.forEach((asset, thing) => {
      const href = URL.createObjectURL(new Blob([asset.save()]));
      const download = `${this.#baked?.specimen.name}${assets.length > 1 ? `-${thing + 1}` : ""}.kke`;
      Object.assign(element("a"), { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
  }
}
