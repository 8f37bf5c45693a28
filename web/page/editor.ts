/** The document and the converted text, in CodeMirror. */

import { defaultKeymap, history, historyKeymap, isolateHistory, undo } from "@codemirror/commands";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Diagnostic, Edit, Place } from "./engine.ts";

/** One light colouring for every notation, since a document mixes them. */
const colouring = StreamLanguage.define({
  token(line) {
    if (line.sol() && line.match(/^#{1,6} .*/)) return "heading";
    if (line.sol() && line.match(/^\s*(```|~~~|;|%%|<!--).*/)) return "comment";
    if (line.match(/^"[^"]*"/)) return "string";
    if (line.match(/^(<?[-=.]{1,8}>>?|\[\*\]|::=|[←-↓▲▶▼◀●◉=/*])/)) return "operator";
    if (line.match(/^([|\u2500-\u257f]|[-+]{2,})/)) return "meta";
    if (!line.eatWhile(/\w/)) line.next();
    return null;
  },
});

const markFresh = StateEffect.define<number[]>();
/** The lines that a sync or a fix has just written. */
const fresh = StateField.define({
  create: () => Decoration.none,
  update(lines, change) {
    const starts = change.effects.find((effect) => effect.is(markFresh))?.value as number[] | undefined;
    if (!starts) return change.docChanged ? Decoration.none : lines;
    return Decoration.set(starts.map((start) => Decoration.line({ class: "fresh" }).range(start)));
  },
  provide: (field) => EditorView.decorations.from(field),
});

function common(label: string) {
  return [
    highlightSpecialChars(),
    colouring,
    syntaxHighlighting(classHighlighter),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

/** Shows text that can be selected and not changed. Gives the function that sets it. */
export function viewer(parent: Element): (text: string) => void {
  const extensions = [common("Converted text"), EditorState.readOnly.of(true)];
  const view = new EditorView({ parent, extensions });
  return (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
}

export class Editor {
  readonly #view: EditorView;

  /** Tab is left to the browser, so that the keyboard can leave the editor. */
  constructor(parent: Element, doc: string, edited: () => void) {
    const extensions = [
      common("Document"),
      lineNumbers(),
      lintGutter(),
      history(),
      fresh,
      placeholder("Paste a document, a grammar or a diagram."),
      keymap.of([...defaultKeymap, ...historyKeymap, { key: "F8", run: nextDiagnostic }]),
      EditorView.updateListener.of((update) => update.docChanged && edited()),
    ];
    this.#view = new EditorView({ parent, doc, extensions });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** One step of undo brings the former text back. */
  replace(insert: string): void {
    const changes = { from: 0, to: this.#view.state.doc.length, insert };
    const annotations = isolateHistory.of("full");
    this.#view.dispatch({ changes, annotations, selection: { anchor: 0 }, scrollIntoView: true });
  }

  apply(edit: Edit): void {
    const { from, to } = this.#range(edit);
    const old = new Set(this.#view.state.sliceDoc(from, to).split("\n"));
    this.#view.dispatch({ changes: { from, to, insert: edit.text }, annotations: isolateHistory.of("full") });
    const { doc } = this.#view.state;
    const lines = edit.text.split("\n").flatMap((line, at) => (line && !old.has(line) ? [edit.line + at] : []));
    const starts = lines.map((line) => doc.line(line).from);
    const scroll = EditorView.scrollIntoView(starts[0] ?? from, { yMargin: 60 });
    this.#view.dispatch({ effects: [markFresh.of(starts), scroll] });
  }

  undo(): void {
    undo(this.#view);
    this.#view.focus();
  }

  select(place: Place): void {
    const { from, to } = this.#range(place);
    const effects = EditorView.scrollIntoView(from, { yMargin: 60 });
    this.#view.dispatch({ selection: { anchor: to, head: from }, effects });
    this.#view.dom.scrollIntoView({ block: "nearest" });
    this.#view.focus();
  }

  /** Underlines each finding, and tints its counterparts in the other encodings. */
  mark(diagnostics: Diagnostic[]): void {
    const marks = diagnostics.flatMap(({ severity, message, marks }) =>
      marks.map((mark, at) => ({
        ...this.#range(mark),
        severity: at > 0 ? ("hint" as const) : severity === "note" ? ("info" as const) : severity,
        message: at > 0 && mark.text ? mark.text : [message, mark.text].join("\n").trim(),
      })),
    );
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  #range(place: Place): { from: number; to: number } {
    return { from: this.#offset(place.line, place.column), to: this.#offset(place.end_line, place.end_column) };
  }

  /** triglot counts characters, and CodeMirror counts UTF-16 units. */
  #offset(number: number, column: number): number {
    const { doc } = this.#view.state;
    if (number > doc.lines) return doc.length;
    const { from, text } = doc.line(number);
    let units = 0;
    for (let at = 1; at < column && units < text.length; at++) {
      units += (text.codePointAt(units) ?? 0) > 0xffff ? 2 : 1;
    }
    return from + units;
  }
}
