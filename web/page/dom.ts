/** Builds the page from nodes. No string is ever parsed as HTML, so users' text stays text. */

type Child = Node | string | false | null | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  fill(made, ...children);
  return made;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function button(text: string, act: () => void, className = ""): HTMLButtonElement {
  const made = element("button", { class: className }, text);
  made.addEventListener("click", act);
  return made;
}

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** A sentence of triglot's, which sets names between backticks, and gives places as `FILE:LINE`. */
export function prose(text: string): Child[] {
  return text.split(/`([^`\n]+)`/).map((part, at) =>
    at % 2 ? element("code", {}, part) : part.replaceAll(/\bdocument(\.\w+)?:(?=\d)/g, "line "),
  );
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Says what was just done, until it is dismissed or the document is edited. */
export function notify(text: string, ...actions: Child[]): void {
  const close = button("✕", dismiss);
  close.ariaLabel = "Dismiss";
  fill(byId("notice"), element("div", {}, element("p", {}, ...prose(text)), ...actions, close));
}

export function dismiss(): void {
  fill(byId("notice"));
}
