/** Ties the editor, the engine and the controls together. */

import { button, byId, dismiss, download, element, fill, notify, prose } from "./dom.ts";
import { type Draft, fromFragment, recall, remember, toFragment } from "./draft.ts";
import { Editor, viewer } from "./editor.ts";
import { type Checked, Outdated, ask, interrupt } from "./engine.ts";
import { EXAMPLES, FIRST } from "./examples.ts";
import { MOST_FINDINGS, type Verdict, canvas, copies, figure, findings, verdict } from "./results.ts";

const TYPING_PAUSE_MS = 200;
/** The pixels that a picture gives each column of text. */
const COLUMN = 8;

const format = byId<HTMLSelectElement>("format");
const specChoice = byId<HTMLSelectElement>("spec");
const tabs = [...document.querySelectorAll<HTMLElement>("[role=tab]")];
const showWritten = viewer(byId("written"));

const restored = recall() ?? { format: "", text: FIRST };
format.value = restored.format;
const editor = new Editor(byId("editor"), restored.text, edited);

/** Counts changes to the input, so that an answer about an earlier one is dropped. */
let version = 0;
let pause: ReturnType<typeof setTimeout> | undefined;
let checked: Checked | undefined;
let chosenSpec: number | undefined;
let target = "mermaid";
let written = "";

function draft(): Draft {
  return { format: format.value, text: editor.text };
}

/** The engine knows a format by the extension of a name. Only as a document may a text be blank. */
function input(): [name: string, text: string] {
  const { format, text } = draft();
  const extension = text.trim() ? format : "md";
  return [extension ? `document.${extension}` : "document", text];
}

function columns(): number {
  return Math.max(50, Math.floor((byId("results").clientWidth - 56) / COLUMN));
}

function edited(): void {
  dismiss();
  // The link is to the text as it was.
  if (location.hash) history.replaceState(null, "", location.pathname);
  outdate();
  clearTimeout(pause);
  pause = setTimeout(refresh, TYPING_PAUSE_MS);
}

function outdate(): void {
  version++;
  document.body.classList.add("checking");
  // A fix is for the very text that was checked.
  for (const fix of document.querySelectorAll<HTMLButtonElement>(".fix")) fix.disabled = true;
}

/** Gives the answer, unless the input has changed meanwhile. */
async function current<Answer>(answer: Promise<Answer>): Promise<Answer> {
  const asked = version;
  const given = await answer;
  if (asked !== version) throw new Outdated();
  return given;
}

async function refresh(): Promise<void> {
  outdate();
  interrupt();
  remember(draft());
  try {
    showCheck(await current(ask("check", ...input(), chosenSpec, columns())));
    if (!byId("convert").hidden) await convert();
  } catch (failure) {
    if (failure instanceof Outdated) return;
    showFailure(failure as Error);
  }
  document.body.classList.remove("checking");
}

function showVerdict({ tone, headline, detail }: Verdict): void {
  byId("verdict").dataset.tone = tone;
  fill(byId("headline"), headline);
  fill(byId("detail"), ...prose(detail));
  byId("sync").hidden = tone === "equivalent" || !checked?.report.specs.length;
}

function showCheck(answer: Checked): void {
  checked = answer;
  const { report: { specs, diagnostics }, shown, picture } = answer;
  const spec = specs[shown];
  showVerdict(verdict(answer));
  editor.mark(diagnostics.slice(0, MOST_FINDINGS));
  byId("spec-choice").hidden = specs.length < 2;
  fill(specChoice, ...specs.map(({ name, verdict }) => new Option(`${name}: ${verdict}`)));
  specChoice.selectedIndex = shown;
  fill(
    byId("check"),
    picture && ("svg" in picture
      ? figure(picture, spec?.name ?? "diagram")
      : element("p", { class: "aside" }, `The graph is not drawn: ${picture.refusal}.`)),
    findings(diagnostics, editor),
    spec && copies(spec, editor),
  );
}

/** Nothing may stay on the page that was said of an earlier text. */
function showFailure({ message }: Error): void {
  checked = undefined;
  showVerdict({ tone: "undecided", headline: "No verdict", detail: message });
  editor.mark([]);
  fill(byId("check"));
  showConverted("");
}

async function convert(): Promise<void> {
  if (!byId("targets").hasChildNodes()) fill(byId("targets"), ...(await ask("targets")).map(targetChoice));
  const spec = checked?.report.specs[checked.shown]?.name;
  const { text, diagnostics } = await current(ask("convert", ...input(), spec, target, columns()));
  showConverted(text ?? "", findings(diagnostics, editor));
}

function showConverted(text: string, losses?: Node): void {
  written = text;
  const isDrawn = target === "svg" && text !== "";
  showWritten(isDrawn ? "" : text);
  byId("written").hidden = isDrawn || !text;
  fill(byId("drawn"), isDrawn && element("figure", {}, canvas(text, "The converted picture")));
  fill(byId("losses"), losses);
  for (const id of ["copy", "save"]) byId<HTMLButtonElement>(id).disabled = !text;
}

function targetChoice(name: string): HTMLElement {
  const radio = element("input", { type: "radio", name: "target" });
  radio.checked = name === target;
  radio.addEventListener("change", () => {
    target = name;
    void refresh();
  });
  return element("label", {}, radio, name);
}

async function sync(): Promise<void> {
  const { files: [file], diagnostics } = await current(ask("sync", ...input()));
  // The first error says why a block was left alone. The check shows all that is still wrong.
  const error = diagnostics.find(({ severity }) => severity === "error");
  const refusals = error ? [error.message, ...error.help] : [];
  if (!file) return notify(["Sync changed nothing.", ...refusals].join("\n"));
  editor.apply(file.edit);
  const changes = file.changes.map(({ line, text }) => `line ${line}: ${text}`);
  const undo = button("Undo", () => editor.undo());
  notify(["Synced.", ...changes, ...refusals].join("\n"), undo);
  // The button that has the focus is about to go.
  undo.focus();
}

async function share(): Promise<void> {
  history.replaceState(null, "", await toFragment(draft()));
  const copied = await copy(location.href);
  const where = copied ? "Link copied." : "The link is in the address bar.";
  notify(`${where} The document is in the link itself, and on no server.`);
}

/** A browser may refuse, and has no clipboard at all for a site without HTTPS. */
async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** Puts another document in the editor, and offers the way back if the user's own was there. */
function open(next: Draft): void {
  const former = draft();
  if (former.text === next.text && former.format === next.format) return;
  format.value = [...format.options].some(({ value }) => value === next.format) ? next.format : "";
  chosenSpec = undefined;
  editor.replace(next.text);
  if (Object.values(EXAMPLES).includes(former.text)) return;
  const undo = () => {
    format.value = former.format;
    editor.undo();
  };
  notify("Your document was replaced.", button("Undo", undo));
}

async function openLink(): Promise<void> {
  const fragment = location.hash;
  const linked = await fromFragment(fragment).catch(() => {
    notify("This link is cut short or damaged, or its document is too large.");
  });
  if (!linked) return;
  open(linked);
  history.replaceState(null, "", fragment);
}

function selectTab(selected: HTMLElement): void {
  for (const tab of tabs) {
    tab.ariaSelected = String(tab === selected);
    tab.tabIndex = tab === selected ? 0 : -1;
    byId(tab.getAttribute("aria-controls") ?? "").hidden = tab !== selected;
  }
  selected.focus();
  void refresh();
}

/** Runs `act` on an event of a control, and says why if it fails. */
function on(id: string, event: string, act: () => void | Promise<void>): void {
  byId(id).addEventListener(event, async () => {
    try {
      await act();
    } catch (failure) {
      if (!(failure instanceof Outdated)) notify((failure as Error).message);
    }
  });
}

const example = byId<HTMLSelectElement>("example");
example.append(...Object.keys(EXAMPLES).map((title) => new Option(title)));
on("example", "change", () => open({ format: "", text: EXAMPLES[example.value] ?? "" }));
// Not sooner, or the arrow keys could never get past the first example.
on("example", "blur", () => void (example.value = ""));
on("format", "change", edited);
on("spec", "change", () => {
  chosenSpec = specChoice.selectedIndex;
  return refresh();
});
on("sync", "click", sync);
on("share", "click", share);
on("copy", "click", async () => notify((await copy(written)) ? "Copied." : "The browser would not copy it."));
on("save", "click", () => download(`${checked?.report.specs[checked.shown]?.name ?? "converted"}.${target}`, written));
tabs.forEach((tab, at) => {
  tab.addEventListener("click", () => selectTab(tab));
  tab.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") selectTab(tabs[1 - at] ?? tab);
  });
});
addEventListener("hashchange", openLink);
addEventListener("pagehide", () => remember(draft()));

await openLink();
await refresh();
