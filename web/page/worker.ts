/** Runs the engine away from the page. It is sent the compiled module first, and then jobs. */

import * as engine from "../generated/engine.js";
import type { Job } from "./engine.ts";

type Message = WebAssembly.Module | { job: Job; input: unknown[] };

addEventListener("message", ({ data }: MessageEvent<Message>) => {
  if ("job" in data) postMessage(Reflect.apply(engine[data.job], undefined, data.input));
  else engine.initSync({ module: data });
});
