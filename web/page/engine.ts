/** The page's side of the worker, and the JSON that the engine answers with. */

/** Lines and columns count from 1, and columns count characters. */
export interface Place {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}
export type Mark = Place & { text: string };
export type Edit = Place & { title: string; text: string };

export interface Diagnostic {
  code: string;
  severity: "error" | "warning" | "note";
  message: string;
  marks: Mark[];
  notes: string[];
  help: string[];
  fixes: Edit[];
}

export interface Spec {
  name: string;
  verdict: "equivalent" | "different" | "undecided";
  encodings: { notation: string; line: number; authority: boolean; checksum: string | null }[];
  verified: string[];
  unverified: string[];
}

export interface Picture {
  svg: string;
  legend?: [removed: string, added: string] | null;
  partial?: boolean;
}

export interface Checked {
  report: { specs: Spec[]; diagnostics: Diagnostic[]; summary: { lone: number; unreadable: number } };
  /** The index of the spec that is drawn. */
  shown: number;
  picture: Picture | { refusal: string } | null;
}

interface Answers {
  check: Checked;
  convert: { text: string | null; diagnostics: Diagnostic[] };
  sync: { files: { edit: Edit; changes: Mark[] }[]; diagnostics: Diagnostic[] };
  targets: string[];
}
export type Job = keyof Answers;
type Exports = typeof import("../generated/engine.js");

/** The work was stopped because the document has changed since. */
export class Outdated extends Error {}

const PATIENCE_SECONDS = 20;
const compiled = fetch("engine_bg.wasm")
  .then((response) => response.arrayBuffer())
  .then(WebAssembly.compile);

let worker: Worker | undefined;
/** The worker answers in the order in which it was asked. */
const waiting: { resolve: (json: string) => void; reject: (reason: Error) => void }[] = [];

export async function ask<J extends Job>(job: J, ...input: Parameters<Exports[J]>): Promise<Answers[J]> {
  const module = await compiled;
  (worker ??= start(module)).postMessage({ job, input });
  const late = new Error(`There was no answer in ${PATIENCE_SECONDS} seconds.`);
  const timer = setTimeout(stop, PATIENCE_SECONDS * 1000, late);
  try {
    return JSON.parse(await new Promise((resolve, reject) => waiting.push({ resolve, reject })));
  } finally {
    clearTimeout(timer);
  }
}

/** Ends any work that is under way, so that the next answer does not wait for it. */
export function interrupt(): void {
  if (waiting.length > 0) stop(new Outdated());
}

function start(module: WebAssembly.Module): Worker {
  const started = new Worker("worker.js", { type: "module" });
  started.postMessage(module);
  started.addEventListener("message", ({ data }) => {
    if (worker === started) waiting.shift()?.resolve(data);
  });
  // After a trap, such as running out of memory, the instance cannot be used again.
  started.addEventListener("error", (event) => {
    event.preventDefault();
    if (worker === started) stop(new Error("The engine stopped, perhaps for lack of memory."));
  });
  return started;
}

function stop(reason: Error): void {
  worker?.terminate();
  worker = undefined;
  for (const { reject } of waiting.splice(0)) reject(reason);
}
