// Text reaches the page only as text nodes, since much of it comes from users' files.

import { icon } from "./icons.ts";

export function byId<Tag extends keyof HTMLElementTagNameMap = "div">(id: string): HTMLElementTagNameMap[Tag] {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as HTMLElementTagNameMap[Tag];
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Fills a container with a button for each option. Returns what marks one of them as chosen. */
export function choices(
  container: HTMLElement,
  options: readonly { title: string; icon?: string }[],
  choose: (index: number) => void,
): (chosen: number) => void {
  const buttons = options.map((option, index) => {
    const button = element("button", ...(option.icon ? [icon(option.icon)] : []), element("span", option.title));
    button.ariaLabel = option.title;
    button.onclick = () => choose(index);
    return button;
  });
  container.replaceChildren(...buttons);
  return (chosen) => buttons.forEach((button, index) => (button.ariaPressed = String(index === chosen)));
}

/** Tells the user something, or with no text takes the last message away. */
export function say(text?: string): void {
  const message = byId("message");
  message.hidden = !text;
  message.firstElementChild!.textContent = text ?? "";
}

/** Shows what the page is waiting for, or with no text that it is not. */
export function showBusy(text?: string): void {
  Object.assign(byId("busy"), { hidden: !text, textContent: text ?? "" });
}

export const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
