//! What the targets in `fuzz/` run. Each function takes any bytes, and panics only on a fault.
//!
//! The tests replay the inputs that once did.

#[cfg(test)]
mod tests;

use clap::ValueEnum;

use crate::base::{Code, Diagnostic, Limit, Limits, Source};
use crate::comparison::{self, Options, Verdict};
use crate::documents::Format;
use crate::generate::{self, Request, SyncOptions, Target, WIDTH};
use crate::lints::{self, Levels};
use crate::meaning::Detail;
use crate::notations::Notation;
use crate::notations::code::Language;
use crate::project::{Input, Project, Sift, Subjects};
use crate::reports::{self, Report, Results, human, parsed};

/// No limit is higher than this, so that a run is short and the refusals are reached.
const MOST: usize = 10_000;

const SOURCES: [&str; 12] =
    ["py", "ts", "js", "go", "java", "rs", "cs", "kt", "rb", "php", "json", "yaml"];
const NOTATIONS: [&str; 8] =
    ["abnf", "ebnf", "ascii", "mermaid", "table", "arrows", "plantuml", "dot"];
const DOCUMENTS: [&str; 5] = ["md", "xml", "txt", "adoc", "rst"];

/// Reads one encoding, named as `--from` names it, as `parse`, `lint` and `sum` do.
pub fn encoding(notation: &str, bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    // Text of no stated notation goes through the code that recognises one.
    load(&[("txt", &text)]);
    let project = load(&[(notation, &text)]);
    let defined = parsed::defined(&project);
    for (id, encoding) in project.encodings.iter().enumerate() {
        if let Some(model) = encoding.model() {
            parsed::human(&project, id, model, &defined[encoding.file]);
        }
    }
    show(&lints::lint(&project, &Levels::default(), true).diagnostics, &project);
    canonical(&project);
    if ["ascii", "table", "arrows"].contains(&notation) {
        let project = load(&[("md", &beside_twin(&text))]);
        let check = comparison::check(&project, &Options::default());
        check.diagnostics().for_each(|found| assert_located(found, &project));
    }
}

/// A document that holds `text`, and a diagram with its first words as states, for it to borrow.
fn beside_twin(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words = Vec::from_iter(words.take(12));
    let arrows = words.windows(2).map(|pair| format!("{} --> {}: go\n", pair[0], pair[1]));
    let twin = String::from_iter(arrows);
    format!("# States\n\n```mermaid\nstateDiagram-v2\n{twin}```\n\n~~~~\n{text}\n~~~~\n")
}

/// Reads source code as a link and as `--code` do. The first byte chooses its language.
pub fn code(bytes: &[u8]) {
    const DRAWN: &str = "stateDiagram-v2\n[*] --> aa\naa --> bb: go\nbb --> cc\nbb --> aa\n";
    let [kind, text @ ..] = bytes else { return };
    let (kind, text) = (choose(&SOURCES, *kind), String::from_utf8_lossy(text));
    let check = |project: &Project| {
        let found = comparison::check(project, &Options { verbose: true, ..Options::default() });
        show(&Vec::from_iter(found.diagnostics().cloned()), project);
    };
    check(&load(&[(kind, &text), ("mermaid", DRAWN)]));
    let (mut project, name) = (load(&[("mermaid", DRAWN)]), format!("a.{kind}"));
    let search = |sift: Sift| {
        Vec::from_iter(
            Language::of_file(&name).map(|it| sift(Source::new(&name, &*text), it, true)),
        )
    };
    project.search(&search, &|_, _| Err("there are no files".to_owned()));
    check(&project);
}

/// Checks a document and syncs it. The first byte chooses its format, and the second the report's.
pub fn document(bytes: &[u8]) {
    let [kind, report, text @ ..] = bytes else { return };
    let (kind, text) = (choose(&DOCUMENTS, *kind), String::from_utf8_lossy(text));
    let mut project = load(&[(kind, &text)]);
    let check = comparison::check(&project, &Options::default());
    check.diagnostics().for_each(|found| assert_located(found, &project));
    Report {
        project: &project,
        results: Results::Check(&check),
        folder: "".as_ref(),
        top: "".as_ref(),
    }
    .write(choose(reports::Format::value_variants(), *report));

    let (mut rewrites, found) =
        generate::sync(&mut project, &SyncOptions { force: true, width: None }, &|_, _| false);
    found.iter().for_each(|found| assert_located(found, &project));
    let Some(after) = rewrites.first().map(|rewrite| load(&[(kind, &rewrite.text)])) else {
        return;
    };
    generate::confirm(&project, &mut rewrites, &after);
    for rewrite in rewrites {
        let blocks = [&project, &after].map(|project| project.files[0].block_count(project));
        assert_eq!(blocks[0], blocks[1], "sync changed the number of blocks:\n{}", rewrite.text);
    }
}

/// Converts an encoding, and reads the copy. The first byte chooses the notation that is read, and
/// the second the one that is written.
pub fn conversion(bytes: &[u8]) {
    let [from, to, text @ ..] = bytes else { return };
    let (from, target) = (choose(&NOTATIONS, *from), choose(&Vec::from_iter(Target::all()), *to));
    let text = String::from_utf8_lossy(text);
    let project = load(&[(from, &text)]);
    let Some(source) = project.encodings.first() else { return };
    if !source.directives().errors.is_empty() {
        return;
    }
    let request = Request {
        target,
        rule: None,
        whole_document: false,
        detail: Detail::default(),
        width: WIDTH,
    };
    let mut found = Vec::new();
    let written = generate::convert(&Subjects::new(&project), 0, &request, &mut found);
    found.extend(written.clone().err());
    show(&found, &project);
    assert!(!found.iter().any(|found| found.is_own_fault), "miswritten: {target:?}: {found:?}");

    // Grammars are compared by the text that they match, which `convert` itself has just done.
    let (Ok(copy), Some(notation)) = (written, target.notation()) else { return };
    if source.grammar().is_some() && target.is_grammar() {
        return;
    }
    let to = if copy.starts_with("<!--") {
        "md"
    } else if notation == Notation::Code {
        target.name()
    } else {
        notation.name()
    };
    // A checksum covers a guard in a label, and not one in a column.
    let has_columns = source.drawing().is_some_and(|drawing| !drawing.clauses.is_empty());
    if let ([Some(ours), Some(theirs)], false) =
        ([&project, &load(&[(to, &copy)])].map(canonical), has_columns)
    {
        assert!(ours == theirs, "another meaning: {target:?}:\n{copy}\n{ours}\n{theirs}");
    }
    let both = load(&[(from, &text), (to, &copy)]);
    let check = comparison::check(&both, &Options::default());
    let differs = check.specs.iter().any(|spec| spec.verdict == Verdict::Different);
    let mismatch = check.diagnostics().find(|found| differs && found.code == Code::Mismatch);
    assert!(mismatch.is_none(), "fails check: {target:?}:\n{copy}\n{mismatch:?}");
}

/// The digit `0` chooses the first.
fn choose<T: Copy>(choices: &[T], byte: u8) -> T {
    choices[usize::from(byte.wrapping_sub(b'0')) % choices.len()]
}

/// Each text comes with the name of its format.
fn load(texts: &[(&str, &str)]) -> Project {
    let mut limits = Limits::default();
    for limit in Limit::ALL {
        // A step of work is far cheaper than anything else that is counted.
        limits.set(
            limit,
            limits.get(limit).min(if limit == Limit::Work { 100 * MOST } else { MOST }),
        );
    }
    let inputs = texts.iter().enumerate().map(|(at, &(format, text))| {
        Input::new(Source::new(format!("input{at}.{format}"), text), Format::named(format), true)
    });
    Project::load(inputs.collect(), limits, &|_, _| Err("there are no files".to_owned()))
}

fn canonical(project: &Project) -> Option<String> {
    let (outcomes, _) = comparison::sum(project, &Detail::default());
    Some(outcomes.first()?.encodings.first()?.canonical.as_ref()?.0.text())
}

fn show(diagnostics: &[Diagnostic], project: &Project) {
    for found in diagnostics {
        assert_located(found, project);
        human::diagnostic(found, &project.sources);
    }
}

/// The reports would forgive a place that is not in its source.
fn assert_located(found: &Diagnostic, project: &Project) {
    for span in found.marks.iter().map(|mark| mark.span) {
        let (text, range) = (project.sources[span.source].text(), span.range());
        let is_inside = range.start <= range.end && range.end <= text.len();
        assert!(is_inside && text.is_char_boundary(range.start), "misplaced: {found:?}");
    }
}
