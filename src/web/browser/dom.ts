/** Builds elements. A string always becomes text, so no name can become markup. */

type Attributes = Readonly<Record<string, string | number>>;
type Child = Node | string;

function filled<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(text: string, press: () => void, label?: string): HTMLButtonElement {
  const element = html("button", label ? { "aria-label": label, title: label } : {}, text);
  element.addEventListener("click", press);
  return element;
}

/** Writing the same value again would still cost a layout, and a screen reader would repeat it. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setAttribute(element: Element, name: string, value: string): void {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

export function shortened(text: string, most: number): string {
  return text.length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;
}
