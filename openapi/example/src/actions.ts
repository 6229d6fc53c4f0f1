// This module makes sure that one gesture, such as a double click or a held key, is one action.

import { clearError, showError } from "./messages";

/** Runs an action when the button is pressed. The button looks busy until the action has ended. */
export function onClick(button: HTMLElement, action: () => unknown) {
  button.onclick = async ({ detail: clickCount }) => {
    // A double click must not create two games or two races.
    if (button.ariaBusy || clickCount > 1) return;
    button.ariaBusy = "true";
    clearError();
    try {
      await action();
    } catch (error) {
      showError(error);
    }
    button.ariaBusy = null;
  };
}

/** Works like `onClick` for a form's submit button, and runs the action only for valid fields. */
export function onSubmit(form: HTMLFormElement, button: HTMLButtonElement, action: () => unknown) {
  // Pressing Enter in a field clicks the button too.
  onClick(button, () => form.reportValidity() && action());
  form.onsubmit = (event) => event.preventDefault();
}

/**
 * An action often puts something else under the pointer, or moves the focus. This keeps the rest of
 * a double click, and the repeats of a held key, from pressing whatever is there now.
 */
export function ignoreRepeats() {
  let first: { target: EventTarget | null; x: number; y: number } | undefined;
  const ignore = (event: Event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  const onAnyClick = (event: MouseEvent) => {
    if (event.detail < 2) first = { target: event.target, x: event.clientX, y: event.clientY };
    // Compare at the first click's place, because quick taps on two cells count as a double click.
    else if (!first || document.elementFromPoint(first.x, first.y) !== first.target) ignore(event);
  };
  const onAnyKey = (event: KeyboardEvent) => {
    const isOnButton = event.target instanceof HTMLButtonElement;
    const presses = event.key === "Enter" || (event.key === " " && isOnButton);
    if (event.repeat && presses) ignore(event);
  };
  addEventListener("click", onAnyClick, { capture: true });
  addEventListener("keydown", onAnyKey, { capture: true });
}
