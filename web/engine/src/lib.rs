//! The library, as the playground's worker calls it. Each function takes one document and gives
//! JSON, whose shapes `page/engine.ts` states.

use serde_json::json;
use triglot::{ConvertOptions, Options, Source, Spec, SyncOptions, Verdict, Workspace, Written};
use wasm_bindgen::prelude::wasm_bindgen;

/// Lower than the command's, since a phone has little memory and the answer is awaited key by key.
const LIMITS: [(&str, usize); 6] = [
    ("file-size", 2_000_000),
    ("cells", 1_000_000),
    ("states", 200_000),
    ("concurrency", 50_000),
    ("layout-size", 1_000),
    ("work", 10_000_000),
];

/// Checks a document, and draws one spec within `width` columns: the one at `spec`, or else the
/// first that does not hold.
#[wasm_bindgen]
pub fn check(name: &str, text: &str, spec: Option<usize>, width: usize) -> String {
    let workspace = workspace(name, text);
    let report = workspace.check();
    let specs = report.specs();
    let failing = || specs.iter().position(|spec| spec.verdict() != Verdict::Equivalent);
    let shown = spec.filter(|&at| at < specs.len()).or_else(failing).unwrap_or(0);
    // With no difference to show, the author's own names say more than the graph's numbers.
    let own = match specs.get(shown) {
        Some(spec) if spec.verdict() != Verdict::Equivalent => None,
        spec => converted(&workspace, spec.map(Spec::name), "svg", width)
            .text()
            .map(|svg| json!({ "svg": svg })),
    };
    let picture = own.unwrap_or_else(|| match report.picture(shown, width) {
        Ok(picture) => json!(picture),
        Err(refusal) => json!({ "refusal": refusal.message() }),
    });
    json!({ "report": report, "shown": shown, "picture": picture }).to_string()
}

#[wasm_bindgen]
pub fn convert(name: &str, text: &str, spec: Option<String>, to: &str, width: usize) -> String {
    json!(converted(&workspace(name, text), spec.as_deref(), to, width)).to_string()
}

#[wasm_bindgen]
pub fn sync(name: &str, text: &str) -> String {
    json!(workspace(name, text).sync(&SyncOptions::default())).to_string()
}

#[wasm_bindgen]
pub fn targets() -> String {
    json!(Vec::from_iter(ConvertOptions::targets())).to_string()
}

fn workspace(name: &str, text: &str) -> Workspace<'static> {
    let limit = |options: Options, (name, most)| options.limit(name, most);
    // Whoever pastes a block wants to hear why it was not read.
    let options = LIMITS.into_iter().try_fold(Options::default().verbose(true), limit);
    // `Source::decode` would drop the byte order mark too, but it brings large tables with it.
    Workspace::new([Source::new(name, text.trim_start_matches('\u{feff}'))])
        .with_options(options.expect("each is the name of a limit"))
        .with_loader(|_, _| Err("the playground has only this one document".to_owned()))
}

fn converted(workspace: &Workspace, spec: Option<&str>, to: &str, width: usize) -> Written {
    let mut options = ConvertOptions::to(to);
    (options.spec, options.width) = (spec.map(str::to_owned), Some(width));
    workspace.convert(&options)
}
