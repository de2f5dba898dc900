import type { Playground } from "../playground.ts";
import { sourceOf } from "../scenes/index.ts";
import { byId } from "./dom.ts";

/** The panel with the scene's source. */
export function setUpCode(playground: Playground): void {
  const [panel, button] = [byId("code"), byId("show-code")];
  const fill = async (): Promise<void> => {
    if (panel.hidden) return;
    const { scene } = playground;
    const [source, { default: highlighter }, { default: typescript }] = await Promise.all([
      sourceOf(scene),
      import("highlight.js/lib/core"),
      import("highlight.js/lib/languages/typescript"),
    ]);
    if (scene !== playground.scene) return;
    highlighter.registerLanguage("typescript", typescript);
    byId("code-name").textContent = `src/scenes/${scene.id}.ts`;
    panel.querySelector("code")!.innerHTML = highlighter.highlight(source, { language: "typescript" }).value;
  };
  button.onclick = () => {
    button.ariaPressed = String(panel.hidden);
    panel.hidden = !panel.hidden;
    void fill();
  };
  playground.addEventListener("scene", () => void fill());
}
