//! The spec that `triglot new` prints.

use super::{SyncOptions, sync};
use crate::base::{Code, Diagnostic, Source};
use crate::project::Project;

/// Its drawings and its pin are filled in by `sync`, so it is right by construction.
pub fn starter(name: &str) -> Result<String, Diagnostic> {
    let plain = |c: char| c.is_alphanumeric() || " -_.".contains(c);
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(plain) || name.contains("--") {
        let message =
            "a spec's name is words of letters and digits, joined by blanks, `-`, `_` or `.`";
        return Err(Diagnostic::error(Code::Usage, message));
    }
    let text = format!(
        "# {name}\n\n\
         Change the grammar, and `triglot sync` redraws the diagrams and renews the pin.\n\n\
         ```abnf\n\
         ; triglot: spec {name}\n\
         idle    = \"start\" running\n\
         running = \"fail\" idle / \"finish\" done\n\
         done    = \"\"\n\
         ```\n\n\
         ```ascii\n```\n\n\
         ```mermaid\n```\n\n\
         VERIFY: [checksum]\n"
    );
    let mut project = Project::in_memory([Source::new("new.md", &text)]);
    let (mut rewrites, mut diagnostics) =
        sync(&mut project, &SyncOptions { force: false, width: None }, &|_, _| false);
    diagnostics.pop().map_or_else(
        || Ok(rewrites.pop().map_or(text, |rewrite| rewrite.text)),
        |error| Err(Diagnostic { marks: Vec::new(), ..error }),
    )
}
