// This module makes the whole window a target for dropped files.

import { byId, h } from "./dom";

const hasFiles = ({ dataTransfer }: DragEvent) =>
  Boolean(dataTransfer?.types.some((type) => type === "Files"));

/** Shows the `invitation` while files are dragged over the page, and passes on the dropped ones. */
export function onFileDrop(invitation: string, receive: (files: File[]) => void) {
  const overlay = h("div", { id: "drop-target", hidden: "" }, h("p", {}, invitation));
  byId("messages").append(overlay);

  // By default, a browser leaves the page to open a file or a link that is dropped on it. Only text
  // that is dropped into a field is left to the browser.
  function intercept(event: DragEvent) {
    if (hasFiles(event) || !(event.target instanceof HTMLInputElement)) event.preventDefault();
  }
  window.ondragenter = window.ondragover = (event) => {
    intercept(event);
    overlay.hidden = !hasFiles(event);
  };
  window.ondragleave = ({ relatedTarget }) => {
    if (!relatedTarget) overlay.hidden = true;
  };
  window.ondrop = (event) => {
    intercept(event);
    overlay.hidden = true;
    receive([...(event.dataTransfer?.files ?? [])]);
  };
}
