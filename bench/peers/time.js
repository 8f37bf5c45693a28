// Prints the CPU seconds that a peer takes once Node has started and warmed up.
//
//   node time.js mermaid FILE...
//   node time.js apg GRAMMAR RULE FILE
import { readFileSync } from "node:fs";
import process from "node:process";

/** @param {string} path */
const read = (path) => readFileSync(path, "utf8");

/** @param {string[]} files */
async function mermaid(files) {
  const { default: mermaid } = await import("mermaid");
  const texts = files.map(read);
  return async () => {
    for (const text of texts) await mermaid.parse(text, { suppressErrors: true });
  };
}

/** @param {string[]} operands */
async function apg([grammar, rule, file]) {
  const { apgApi, apgLib } = (await import("apg-js")).default;
  const api = new apgApi(read(grammar));
  api.generate();
  const [rules, text] = [api.toObject(), read(file)];
  return async () => {
    if (!new apgLib.parser().parse(rules, rule, text).success) throw new Error("no match");
  };
}

const [peer, ...operands] = process.argv.slice(2);
const work = await (peer === "mermaid" ? mermaid : apg)(operands);
const seconds = [];
for (let round = 0; round < (peer === "mermaid" ? 20 : 3); round++) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  seconds.push((user + system) / 1e6);
}
console.log(Math.min(...seconds));
