/** Keeps a document in the tab's storage, or in the fragment of a link, which goes to no server. */

import { notify } from "./dom.ts";

export interface Draft {
  /** An extension, or nothing if the text is to say what it is. */
  format: string;
  text: string;
}

/** A short link can inflate to gigabytes. The engine refuses a document long before this. */
const MOST_BYTES = 4_000_000;
/** Browsers refuse much longer links. */
const LONGEST_FRAGMENT = 1_000_000;

let wasKept = true;

/** Storage may be full, or switched off. */
export function remember(draft: Draft): void {
  try {
    sessionStorage.setItem("triglot", JSON.stringify(draft));
    wasKept = true;
  } catch {
    if (wasKept) notify("The browser will not keep this document, so a reload would lose it.");
    wasKept = false;
  }
}

export function recall(): Draft | null {
  try {
    return JSON.parse(sessionStorage.getItem("triglot") ?? "null");
  } catch {
    return null;
  }
}

export async function toFragment({ format, text }: Draft): Promise<string> {
  const plain = new Blob([text]);
  const packed = await new Response(plain.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  if (plain.size > MOST_BYTES || packed.byteLength * 4 / 3 > LONGEST_FRAGMENT) {
    throw new Error("This document is too large for a link.");
  }
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const z = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#${new URLSearchParams(format ? { as: format, z } : { z })}`;
}

/** Gives nothing for a fragment that holds no document, and fails on a damaged one. */
export async function fromFragment(fragment: string): Promise<Draft | undefined> {
  const fields = new URLSearchParams(fragment.slice(1));
  const base64 = fields.get("z")?.replaceAll("-", "+").replaceAll("_", "/");
  if (base64 === undefined) return undefined;
  const packed = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((size += chunk.length) > MOST_BYTES) throw new RangeError("too large");
      output.enqueue(chunk);
    },
  });
  const plain = packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded);
  return { format: fields.get("as") ?? "", text: await new Response(plain).text() };
}
