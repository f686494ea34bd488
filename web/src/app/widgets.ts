import { make } from "../dom.js";

export function button(label: string, onclick: () => void): HTMLButtonElement {
  return make("button", { onclick }, label);
}

/** Its choices are labels by their values. */
export function menu(
  label: string,
  choices: Record<string, string>,
  choose: (value: string) => void,
): HTMLSelectElement {
  const select = make(
    "select",
    { ariaLabel: label },
    ...Object.entries(choices).map(([value, text]) => new Option(text, value)),
  );
  select.onchange = () => choose(select.value);
  return select;
}
