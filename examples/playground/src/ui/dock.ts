import type { Playground } from "../playground.ts";
import { TOOLS } from "../tools/index.ts";
import type { Tool } from "../tools/tool.ts";
import { VIEWS } from "../views/index.ts";
import { byId, choices, element } from "./dom.ts";

/** What lies over the scene: tools, views and what they say about themselves. */
export function setUpDock(playground: Playground): void {
  const markTool = choices(
    byId("tools"),
    TOOLS.map(({ id, title }) => ({ title, icon: id })),
    (index) => playground.choose({ tool: TOOLS[index], level: 1 }),
  );
  const markView = choices(byId("views"), VIEWS, (index) => playground.choose({ view: VIEWS[index] }));
  let levels: { of: Tool; mark: (level: number) => void } | undefined;

  playground.addEventListener("choice", () => {
    const { tool, level, view } = playground.choices;
    if (levels?.of !== tool) {
      byId("hint").classList.remove("known");
      const titles = tool.levels.map((title) => ({ title }));
      levels = { of: tool, mark: choices(byId("levels"), titles, (index) => playground.choose({ level: index })) };
    }
    levels.mark(level);
    markTool(TOOLS.indexOf(tool));
    markView(VIEWS.indexOf(view));

    const isTouch = matchMedia("(pointer: coarse)").matches;
    const zoom = playground.stage.player ? "" : isTouch ? ", pinch to zoom" : ", scroll to zoom";
    const how = tool.swipe ? (isTouch ? "with two fingers " : "with the right button ") : tool.hold ? "elsewhere " : "";
    const look = `Drag ${how}to look${tool.swipe ? "" : zoom}.`;
    byId("hint").textContent = `${tool.hint.replace("{Click}", isTouch ? "Tap" : "Click")}. ${look}`;
    byId("legend").replaceChildren(
      ...view.legend.map(([color, meaning]) => {
        const entry = element("span", meaning);
        entry.style.setProperty("--swatch", color);
        return entry;
      }),
    );
  });

  // On a small screen, the hint makes room once it has been followed.
  playground.addEventListener("command", () => byId("hint").classList.add("known"));

  playground.addEventListener("scene", () => {
    const { about, stunt } = playground.scene;
    byId("about").textContent = about;
    const { player, car } = playground.stage;
    byId("pad").hidden = !(player ?? car);
    byId("jump").hidden = byId("crosshair").hidden = !player;
    Object.assign(byId("stunt"), {
      hidden: !stunt,
      textContent: stunt?.title,
      onclick: stunt ? () => playground.do(stunt.run) : null,
    });
  });
}
