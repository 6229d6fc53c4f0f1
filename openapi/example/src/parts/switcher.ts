import { h } from "../dom";

/** Creates a row of buttons, of which one is pressed. */
export function switcher<Value extends string>(
  label: string,
  values: Value[],
  texts: Record<Value, Node | string>,
  choose: (value: Value) => void,
) {
  const buttons = values.map((value) => {
    const button = h("button", {}, texts[value]);
    button.onclick = () => choose(value);
    return button;
  });
  return {
    element: h("div", { class: "switcher", role: "group", "aria-label": label }, ...buttons),
    show: (chosen: Value) =>
      buttons.forEach((button, n) => (button.ariaPressed = `${values[n] === chosen}`)),
  };
}
