// Typed access to the elements of index.html.

export function element<T>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`The page has no ${kind.name} #${id}`);
}

export const button = (id: string) => element(id, HTMLButtonElement);

export function setShown(id: string, isShown: boolean) {
  element(id, HTMLElement).hidden = !isShown;
}

// Never innerHTML: what the server sends stays text.
export function setText(id: string, text: string) {
  const target = element(id, HTMLElement);
  // A screen reader would repeat an unchanged text that is set again.
  if (target.textContent !== text) target.textContent = text;
}
