import type { Playground } from "../playground.ts";
import { STEP } from "../stage/stage.ts";
import { byId, element } from "./dom.ts";
import { icon } from "./icons.ts";

/** The bar with the timeline, and the figures that change from step to step. */
export function setUpTransport(playground: Playground): void {
  const slider = byId<"input">("timeline");
  slider.oninput = () => playground.seek(slider.valueAsNumber);
  byId("reset").onclick = () => playground.reset();
  byId("back").onclick = () => playground.seek(playground.tick - 1);
  byId("step").onclick = () => playground.step();
  byId("pause").onclick = () => playground.choose({ paused: !playground.choices.paused });
  byId("slow").onclick = () => playground.choose({ slow: !playground.choices.slow });

  playground.addEventListener("choice", () => {
    const { paused, slow } = playground.choices;
    byId("pause").replaceChildren(icon(paused ? "play" : "pause"));
    byId("pause").ariaLabel = paused ? "Play" : "Pause";
    byId("slow").ariaPressed = String(slow);
  });

  const figures = ["Step", "Pieces", "Awake", "Contacts", "Draw calls"].map((name) => {
    const value = element("dd");
    byId("stats").append(element("div", element("dt", name), value));
    return value;
  });
  playground.addEventListener("frame", () => {
    const { stage, timeline, display } = playground;
    Object.assign(slider, { min: timeline.first, max: timeline.last, value: stage.tick });
    byId("clock").textContent = `${(stage.tick * STEP).toFixed(2)} s`;
    const { pieces, awakeBodies, contacts } = stage.world.stats();
    // Once the picture that is about to be drawn has been counted.
    queueMicrotask(() => {
      const values = [
        `${stage.stepTime.toFixed(1)} ms`,
        pieces,
        awakeBodies,
        contacts,
        display.renderer.info.render.calls,
      ];
      values.forEach((value, index) => (figures[index].textContent = String(value)));
    });
  });
}
