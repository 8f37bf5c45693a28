/** What the engine found, as parts of the page. */

import { button, download, element, prose } from "./dom.ts";
import type { Editor } from "./editor.ts";
import type { Checked, Diagnostic, Picture, Place, Spec } from "./engine.ts";

export const MOST_FINDINGS = 100;
const MOST_ROWS = 20;
/** A picture shrinks to fit until its text would be too small to read, and then it scrolls. */
const LEAST_SCALE = 0.7;

export interface Verdict {
  /** The stylesheet has a colour and a sign for each. */
  tone: Spec["verdict"] | "error" | "none";
  headline: string;
  detail: string;
}

const and = new Intl.ListFormat("en-GB");

/** The worst news leads, and "Equivalent" is said only if there is no error at all. */
export function verdict({ report: { specs, diagnostics, summary } }: Checked): Verdict {
  const error = diagnostics.find(({ severity }) => severity === "error");
  const verdicts = [...new Set(specs.map((spec) => spec.verdict))].sort();
  const counts = verdicts.map((word) => `${specs.filter((spec) => spec.verdict === word).length} ${word}`);
  const totals = `Specs: ${and.format(counts)}.`;
  const reason = error?.message.split("\n")[0] ?? totals;
  const has = (wanted: Spec["verdict"]) => specs.some((spec) => spec.verdict === wanted);
  const [only] = specs.length === 1 ? specs : [];
  if (has("different")) {
    const run = /^run: (.+)$/m.exec(error?.message ?? "")?.[1];
    const drift = run ? `The copies disagree about the run \`${run}\`.` : "The copies have drifted apart.";
    return { tone: "different", headline: "Different", detail: only ? drift : totals };
  }
  if (has("undecided")) return { tone: "undecided", headline: "Undecided", detail: reason };
  if (error) {
    const headline = specs.length > 0 ? "The copies agree, but there is an error" : "Nothing was compared";
    return { tone: "error", headline, detail: reason };
  }
  if (specs.length > 0) {
    return { tone: "equivalent", headline: "Equivalent", detail: only ? coverage(only) : totals };
  }
  const detail = summary.lone > summary.unreadable
    ? "A check needs two copies of one machine. Convert can write the second."
    : "Paste a grammar, a diagram or a transition table, or a document that holds some.";
  return { tone: "none", headline: "Nothing to compare", detail };
}

function coverage({ verified, unverified }: Spec): string {
  const parts = [["Verified", verified], ["Unverified", unverified]] as const;
  const known = parts.filter(([, facets]) => facets.length > 0);
  return known.map(([word, facets]) => `${word}: ${and.format(facets)}.`).join(" ");
}

/** An image runs no script and loads nothing, whatever the SVG holds. */
export function canvas(svg: string, alt: string): HTMLElement {
  const image = element("img", { alt, src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  // With its size known at once, the page does not jump at each key.
  const [, width = "0", height = "0"] = /width="(\d+)" height="(\d+)"/.exec(svg) ?? [];
  Object.assign(image, { width: Number(width), height: Number(height) });
  image.style.minWidth = `${Number(width) * LEAST_SCALE}px`;
  image.style.minHeight = `${Number(height) * LEAST_SCALE}px`;
  return element("div", { class: "canvas", tabindex: "0", role: "group", "aria-label": "Picture" }, image);
}

export function figure({ svg, legend, partial }: Picture, name: string): HTMLElement {
  const key = (tone: string, sign: string, text: string) =>
    element("li", { "data-tone": tone }, ...prose(`${sign} ${text}`));
  const keys = legend
    ? [key("different", "(−)", legend[0]), key("equivalent", "(+)", legend[1])]
    : [element("li", {}, name)];
  const caption = element(
    "figcaption",
    {},
    element("ul", {}, ...keys, partial && element("li", {}, "Too large to draw whole")),
    button("Download SVG", () => download(`${name}.svg`, svg)),
  );
  return element("figure", {}, canvas(svg, `The graph of ${name}`), caption);
}

export function findings(all: Diagnostic[], editor: Editor): HTMLElement {
  const rest = all.length - MOST_FINDINGS;
  return element(
    "div",
    { class: "findings" },
    ...all.slice(0, MOST_FINDINGS).map((found) => finding(found, editor)),
    rest > 0 && element("p", { class: "aside" }, `… and ${rest} more.`),
  );
}

function finding(found: Diagnostic, editor: Editor): HTMLElement {
  const aside = (word: string, text: string, action?: Node) =>
    row(element("span", { class: "aside" }, word), text, action);
  const help = found.help.filter((text) => !found.fixes.some(({ title }) => title === text));
  const rows = [
    ...found.marks.slice(0, MOST_ROWS).map((mark) => row(link(mark, editor), mark.text)),
    ...found.notes.slice(0, MOST_ROWS).map((text) => aside("note", text)),
    ...help.map((text) => aside("help", text)),
    ...found.fixes.map((fix) => aside("fix", fix.title, button("Apply", () => editor.apply(fix), "fix"))),
    found.code === "limit" && aside("note", "the playground has lower limits than the command"),
  ];
  return element(
    "article",
    { class: "finding", "data-tone": found.severity },
    element("h3", {}, `${found.severity}[${found.code}]`),
    element("p", { class: "message" }, ...prose(found.message)),
    element("ul", {}, ...rows),
  );
}

/** The encodings that were compared, and the checksum of each. */
export function copies(spec: Spec, editor: Editor): HTMLElement {
  const rows = spec.encodings.map(({ notation, line, authority, checksum }) => {
    const facts = [notation, checksum ? `checksum \`${checksum}\`` : "not compared", authority && "the authority"];
    return row(link({ line, column: 1, end_line: line, end_column: 1 }, editor), facts.filter(Boolean).join(", "));
  });
  const title = element("h3", {}, ...prose(`The copies of \`${spec.name}\``));
  return element("div", { class: "copies" }, title, element("ul", {}, ...rows));
}

function row(lead: Node, text: string, action?: Node): HTMLElement {
  return element("li", {}, lead, element("span", {}, ...prose(text)), action);
}

function link(place: Place, editor: Editor): HTMLElement {
  return button(`line ${place.line}`, () => editor.select(place), "place");
}
