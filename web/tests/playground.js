// Drives the built site in Chromium. SCREENSHOTS names a folder to keep pictures in.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import axe from "axe-core";
import { context as bundler } from "esbuild";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };
const DESKTOP = { viewport: { width: 1280, height: 800 } };

const server = await bundler({});
const { port } = await server.serve({ servedir: "site", host: "127.0.0.1", port: 0 });
const SITE = `http://127.0.0.1:${port}/`;
const executablePath = execFileSync("which", [process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
after(() => Promise.all([browser.close(), server.dispose()]));

/**
 * A test on a fresh page, which must log no error, and ask for nothing but the site's own files.
 * @param {string} title
 * @param {(page: Page) => Promise<void>} steps
 * @param {import("playwright-core").BrowserContextOptions} device
 */
function visit(title, steps, device = DESKTOP) {
  void test(title, async () => {
    const context = await browser.newContext({ ...device, permissions: ["clipboard-read", "clipboard-write"] });
    context.setDefaultTimeout(60_000);
    /** @type {string[]} */
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (line) => line.type() === "error" && faults.push(line.text()));
    context.on("request", (request) => {
      const isOwn = request.url().startsWith(SITE) && /^[\w.]*$/.test(request.url().slice(SITE.length));
      if (!isOwn || request.method() !== "GET") faults.push(request.url());
    });
    try {
      const page = await context.newPage();
      await page.goto(SITE);
      await headline(page, "Different");
      await steps(page);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

/** @param {Page} page @param {string} expected */
async function headline(page, expected) {
  await page.locator("body:not(.checking) #headline", { hasNotText: "Loading" }).waitFor();
  assert.equal(await page.locator("#headline").innerText(), expected, await page.locator("#results").innerText());
}

/** @param {Page} page @param {string} text */
async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.locator("#editor .cm-content").focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");
}

/** @param {Page} page */
async function documentText(page) {
  return (await page.locator("#editor .cm-line").allTextContents()).join("\n");
}

/** @param {Page} page @param {string} name */
async function downloaded(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

/** A grammar, and a diagram whose last arrow it lacks. @param {string} last */
function drifted(last) {
  return `\`\`\`abnf\nt = a b\n\`\`\`\n\`\`\`mermaid\nstateDiagram-v2\n[*] --> X: a\nX --> [*]: b\n${last}\n\`\`\`\n`;
}

visit("drift is shown in the text and in the picture", async (page) => {
  assert.match(await page.locator(".finding").first().innerText(), /Shipped.*Cancelled/s);
  assert.ok(await page.locator("#editor .cm-lintRange-error").count());
  const { name, text } = await downloaded(page, "Download SVG");
  assert.equal(name, "Order.svg");
  assert.match(text, /class="added"[^>]*>\(\+\) refund/);
  assert.match(text, /class="removed"[^>]*>\(−\) refund/);
  assert.ok(await page.locator("#check img").evaluate((/** @type {HTMLImageElement} */ it) => it.naturalWidth));
});

visit("sync and its undo work by keyboard, and Tab leaves the editor", async (page) => {
  const before = await documentText(page);
  /** @param {string} selector */
  const tabTo = async (selector) => {
    for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
      assert.ok(presses < 30, `Tab never reaches ${selector}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("#sync");
  await page.keyboard.press("Enter");
  await page.getByText("Synced.").waitFor();
  await headline(page, "Equivalent");
  assert.equal(await documentText(page), before.replace("Shipped --> Cancelled", "Paid --> Cancelled"));
  await page.keyboard.press("Enter");
  await headline(page, "Different");
  assert.equal(await documentText(page), before);
  await tabTo("#check-tab");
  await page.keyboard.press("ArrowRight");
  await page.locator("#written").getByText("stateDiagram-v2").waitFor();
});

visit("a finding selects its text, after wide characters and in CRLF too", async (page) => {
  const charts = ["A[𠮷𠮷] --> B[𩸽] --> C; C --> A", "A[𠮷𠮷] --> B[𩸽] --> C; C --> A; C --> D"];
  const blocks = charts.map((chart) => ["```mermaid", "%% triglot: spec s", "flowchart LR", chart, "```", ""]);
  await paste(page, blocks.flat().join("\r\n"));
  await headline(page, "Different");
  await page.locator(".finding .place").first().click();
  assert.equal(await page.evaluate(() => String(getSelection())), "C --> D");
});

visit("a hint is applied with one press", async (page) => {
  const states = "stateDiagram-v2\n[*] --> New\nNew --> Shut\nShut --> Open\nOpen --> Gone\nOpen --> Ajar\n";
  const labelled = states.replace("Gone", "Gone: burn").replace("Ajar", "Ajar: pull");
  await paste(page, [states, labelled].map((chart) => `\`\`\`mermaid\n${chart}\`\`\`\n`).join("\n"));
  await page.getByRole("button", { name: "Apply" }).click();
  await headline(page, "Equivalent");
  assert.match(await page.locator("#editor .fresh").innerText(), /%% triglot: read boxes/);
  assert.equal(await page.locator(".finding").count(), 0);
});

visit("a grammar converts to every notation", async (page) => {
  await paste(page, "job = fetch 1*build ship\n");
  await headline(page, "Nothing to compare");
  await page.getByRole("tab", { name: "Convert" }).click();
  await page.getByLabel("svg").waitFor();
  for (const choice of await page.getByRole("radio").all()) {
    await choice.check();
    await headline(page, "Nothing to compare");
    const { name, text } = await downloaded(page, "Download");
    assert.match(text, /build/i, name);
    assert.equal(text.startsWith("<svg"), name.endsWith(".svg"), name);
    // Chromium drops the eleventh download within one second.
    await page.waitForTimeout(120);
  }
});

visit("each example gives its verdict", async (page) => {
  const expected = ["Different", "Different", "Equivalent", "Equivalent", "Nothing to compare", "Nothing to compare"];
  assert.equal(await page.locator("#example option").count(), expected.length + 1);
  for (const [at, verdict] of expected.entries()) {
    await page.locator("#example").selectOption({ index: at + 1 });
    await headline(page, verdict);
  }
});

visit("one spec that differs decides the verdict, and each can be drawn", async (page) => {
  await paste(page, `# One\n${drifted("")}# Two\n${drifted("X --> [*]: c").replace("t =", "u =")}`);
  await headline(page, "Different");
  assert.equal((await downloaded(page, "Download SVG")).name, "u.svg");
  await page.getByLabel("Spec").selectOption("t: equivalent");
  await headline(page, "Different");
  assert.equal((await downloaded(page, "Download SVG")).name, "t.svg");
});

visit("the user's text outlasts a reload, an example and a link", async (page) => {
  const text = drifted("X --> [*]: 門🚪");
  await paste(page, text);
  await page.reload();
  await headline(page, "Different");
  assert.equal(await documentText(page), text);
  await page.locator("#example").selectOption({ index: 3 });
  await page.getByRole("button", { name: "Undo" }).click();
  assert.equal(await documentText(page), text);

  await page.getByLabel("Read as").selectOption("md");
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByText("Link copied").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  const other = await page.context().newPage();
  await other.goto(link);
  await headline(other, "Different");
  assert.equal(await documentText(other), text);
  assert.equal(await other.getByLabel("Read as").inputValue(), "md");

  const tooLarge = `${SITE}#z=${deflateSync(Buffer.alloc(5_000_000, "a")).toString("base64url")}`;
  for (const bad of [link.slice(0, -12), tooLarge]) {
    await other.goto(bad);
    await other.getByText("cut short or damaged").waitFor();
    await other.getByRole("button", { name: "Dismiss" }).click();
    assert.equal(await documentText(other), text);
  }
});

visit("markup in a label stays text", async (page) => {
  await paste(page, drifted("X --> [*]: #lt;u id=mine#gt;x#lt;/u#gt; #lt;/text#gt;"));
  await headline(page, "Different");
  assert.match(await page.locator(".finding").first().innerText(), /<u id=mine>/);
  assert.equal(await page.locator("#mine").count(), 0);
  assert.match((await downloaded(page, "Download SVG")).text, /&#60;u id=mine&#62;/);
});

visit("input past a limit gets the limit's message, and the page goes on", async (page) => {
  const choices = Array.from({ length: 24 }, () => "(a / b)").join(" ");
  for (const [text, message] of /** @type {const} */ ([
    ["A line of prose.\n".repeat(400_000), /more than 2000000 bytes/],
    [drifted("").replace("a b", `*(a / b) a ${choices}`), /more than 200000 states/],
    [drifted("").replace("a b", `${"(".repeat(5000)}a b${")".repeat(5000)}`), /levels of nesting/],
  ])) {
    await paste(page, text);
    await page.locator("body:not(.checking) #check").getByText(message).first().waitFor();
    assert.notEqual(await page.locator("#headline").innerText(), "Equivalent");
  }
  await paste(page, drifted("").replace("a b", `${"(".repeat(98)}a b${")".repeat(98)}`));
  await headline(page, "Equivalent");
});

visit("a check that never ends leaves the page alive, and the next edit ends it", async (page) => {
  const [worker] = page.workers();
  assert.ok(worker);
  const closed = new Promise((resolve) => worker.once("close", resolve));
  await worker.evaluate(() => void (globalThis.postMessage = () => { for (;;); }));
  await paste(page, drifted("X --> [*]: c"));
  await page.waitForFunction(() => sessionStorage.triglot.includes("t = a b"));
  await paste(page, drifted(""));
  await headline(page, "Equivalent");
  await closed;
});

for (const [name, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    visit(`it fits and is accessible: ${name}, ${colorScheme}`, async (page) => {
      /** @param {string} scene */
      const inspect = async (scene) => {
        const folder = process.env.SCREENSHOTS;
        if (folder) await page.screenshot({ path: `${folder}/${name}-${colorScheme}-${scene}.png`, fullPage: true });
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), device.viewport.width);
        /** @type {import("axe-core").AxeResults} */
        const { violations } = await page.evaluate(`${axe.source}; axe.run({ preload: false })`);
        assert.deepEqual(violations.map(({ id, nodes }) => `${scene}: ${id}: ${nodes[0]?.html}`), []);
      };
      await inspect("drift");
      await page.locator("#sync").click();
      await page.getByText("Synced.").waitFor();
      await headline(page, "Equivalent");
      await inspect("synced");
      await page.locator("#example").selectOption({ index: 3 });
      await page.getByRole("tab", { name: "Convert" }).click();
      await page.getByLabel("unicode").check();
      await headline(page, "Equivalent");
      await inspect("convert");
    }, { ...device, colorScheme });
  }
}
