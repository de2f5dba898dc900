import { init, memoryUsage } from "kke";
import { CameraControl } from "./controls/camera.ts";
import { Keyboard } from "./controls/keyboard.ts";
import { listenToPointer } from "./controls/pointer.ts";
import { listenToWalking } from "./controls/walking.ts";
import { Playground } from "./playground.ts";
import { SCENES } from "./scenes/index.ts";
import { setUpCode } from "./ui/code.ts";
import { setUpDock } from "./ui/dock.ts";
import { byId, causeOf, choices, element, say, showBusy } from "./ui/dom.ts";
import { icon } from "./ui/icons.ts";
import { setUpTransport } from "./ui/transport.ts";
import { keepUrl, readUrl } from "./ui/url.ts";
import { droppedFiles, pickedFiles } from "./upload/files.ts";
import { Workshop } from "./upload/workshop.ts";

declare global {
  /** For the browser's console, and for the tests. */
  var playground: Playground;
  var kkeMemory: typeof memoryUsage;
}

const TABS = [...SCENES, { id: "model", title: "Your model" }];

async function start(): Promise<void> {
  for (const button of document.querySelectorAll<HTMLElement>("[data-icon]"))
    button.prepend(icon(button.dataset.icon!));
  byId("message").querySelector("button")!.onclick = () => say();
  await init();

  const canvas = document.querySelector("canvas")!;
  const playground = new Playground(canvas);
  const camera = new CameraControl(playground);
  const keyboard = new Keyboard(playground, camera);
  const workshop = new Workshop(playground);
  const asked = readUrl(TABS.map((tab) => tab.id));
  listenToPointer(playground, camera);
  listenToWalking(playground, camera, keyboard.held);
  for (const setUp of [setUpDock, setUpTransport, setUpCode, keepUrl]) setUp(playground);
  // After a click the keys are the scene's again, or Space would press that button once more.
  addEventListener("click", (event) => {
    if (event.detail > 0 && (event.target as Element).closest("button")) canvas.focus();
  });

  const open = async (id: string, seed: number): Promise<void> => {
    const scene = SCENES.find((each) => each.id === id);
    say();
    if (!scene) return workshop.show(seed);
    workshop.cancel();
    playground.open(scene, seed);
  };
  const markTab = choices(byId("scenes"), TABS, (index) => {
    camera.forget();
    void open(TABS[index].id, playground.stage.seed);
  });
  byId("reseed").onclick = () => void open(playground.scene.id, playground.stage.seed + 1);
  playground.addEventListener("scene", () => {
    markTab(TABS.findIndex((tab) => tab.id === playground.scene.id));
    byId("scenes").querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    byId("reseed").replaceChildren(icon("seed"), element("span", `Seed ${playground.stage.seed}`));
  });

  await open(asked.scene, asked.seed);
  playground.choose(asked.choices);
  if (asked.faults.length > 0) say(asked.faults.join(" "));
  acceptFiles(workshop);
  Object.assign(globalThis, { playground, kkeMemory: memoryUsage });

  let last: number | undefined;
  playground.display.renderer.setAnimationLoop((now) => {
    const seconds = Math.max(now - (last ?? now), 0) / 1000;
    last = now;
    try {
      keyboard.frame(seconds);
      playground.frame(seconds);
    } catch (error) {
      playground.choose({ paused: true });
      reportError(error);
    }
  });
}

function acceptFiles(workshop: Workshop): void {
  const picker = byId<"input">("files");
  byId("open").onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files?.length) void workshop.open(pickedFiles(picker.files));
    picker.value = ""; // or picking the same file again would do nothing
  };
  const hover = (event: DragEvent, isOver: boolean): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", isOver);
  };
  addEventListener("dragover", (event) => hover(event, true));
  addEventListener("dragleave", (event) => hover(event, event.relatedTarget !== null));
  addEventListener("drop", (event) => {
    hover(event, false);
    if (event.dataTransfer?.files.length) void droppedFiles(event.dataTransfer).then((files) => workshop.open(files));
  });
}

addEventListener("error", (event) => say(`Something went wrong: ${event.message}`));
addEventListener("unhandledrejection", (event) => say(`Something went wrong: ${causeOf(event.reason)}`));
start().catch((error: unknown) => {
  showBusy();
  say(`The playground cannot start. It needs WebGL 2 and WebAssembly SIMD. ${causeOf(error)}`);
});
