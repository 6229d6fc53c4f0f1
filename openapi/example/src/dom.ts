import { t } from "./text";

/** Creates an element. Strings become text and never markup, so untrusted input is safe here. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Returns the element of index.html that has this id. */
export function byId(id: string) {
  const found = document.getElementById(id);
  if (found) return found;
  throw new Error(`The page has no #${id}`);
}

export function setText(target: HTMLElement, text: string) {
  // If the same text were set again, a screen reader would announce it again.
  if (target.textContent !== text) target.textContent = text;
}

export function setTitle(screen: string) {
  document.title = t.title(screen);
}

export const note = (text: string) => h("p", { class: "note" }, text);

/** Creates a narrow card with a heading. */
export function sideCard(title: string, ...children: (Node | string)[]) {
  const heading = h("h2", { dir: "auto" }, title);
  return h("section", { class: "card side", "aria-label": title }, heading, ...children);
}

export function saveFile(name: string, file: Blob) {
  h("a", { href: URL.createObjectURL(file), download: name }).click();
}

/** Scrolls past the menu on a phone, where the menu would push a card's text out of sight. */
export function scrollToOnPhone(card: HTMLElement) {
  if (matchMedia("(width < 700px), (height < 500px)").matches) card.scrollIntoView();
}

/** Creates a field that shows a link, and selects it on focus so that it is easy to copy. */
export function linkField(value = "") {
  const field = h("input", { readonly: "", value });
  field.onfocus = () => field.select();
  return field;
}
