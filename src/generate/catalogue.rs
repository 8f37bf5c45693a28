//! A Markdown document that shows each rule of a grammar beside its diagrams.

use std::fmt::Write;

use super::{Request, Target, convert, extract};
use crate::base::{Code, Diagnostic, Severity};
use crate::meaning::{Level, Machine};
use crate::models::Grammar;
use crate::notations::spelling::backticks;
use crate::notations::{Notation, abnf};
use crate::project::{EncodingId, Subject, Subjects};

/// Each rule is a spec of its own, so the document passes `check`.
pub fn catalogue(
    subjects: &Subjects,
    id: EncodingId,
    targets: &[Target],
    mut request: Request,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Diagnostic> {
    let (limits, span) = (&subjects.project.limits, subjects.project.encodings[id].span());
    let Subject::Grammar(rules) = subjects.starting_at(id, request.rule.as_deref())? else {
        return Err(Diagnostic::error(
            Code::Usage,
            "`--all` is for grammars, and this is a drawing",
        )
        .at(span, ""));
    };
    let grammar = extract::definitions(subjects, id, &rules, &request, warnings);
    let mut out = format!("# The rules of `{}`\n", rules.rules[rules.start].name);
    for rule in grammar.rules() {
        let own =
            grammar.definitions.iter().filter(|other| other.name.eq_ignore_ascii_case(&rule.name));
        let mut blocks = vec![(
            Notation::Abnf,
            abnf::write(&Grammar { definitions: own.cloned().collect() }, None, limits)?,
        )];
        request.rule = Some(rule.name.clone());
        let targets = if has_symbols(subjects, id, &request) { targets } else { &[] };
        for &target in targets {
            request.target = target;
            let mut found = Vec::new();
            match convert(subjects, id, &request, &mut found) {
                Ok(text) => blocks.extend(target.notation().map(|notation| (notation, text))),
                // One rule that cannot be drawn should not cost the reader all the others.
                Err(error) => found.push(
                    Diagnostic { severity: Severity::Warning, ..error }
                        .at(rule.name_span, "this rule has no such diagram"),
                ),
            }
            warnings.extend(found.into_iter().filter(|found| found.code != Code::Shallow));
        }
        _ = write!(out, "\n## `{}`\n", rule.name);
        for (notation, text) in &blocks {
            if blocks.len() > 1 {
                _ = write!(out, "\n<!-- triglot: spec {} -->", rule.name);
            }
            let fence = backticks(text, 3);
            _ = match notation.is_fenced() {
                true => write!(out, "\n{fence}{}\n{text}{fence}\n", notation.name()),
                false => write!(out, "\n\n{text}"),
            };
        }
    }
    Ok(out)
}

/// A rule such as `done = ""` has nothing to draw.
fn has_symbols(subjects: &Subjects, id: EncodingId, request: &Request) -> bool {
    let Ok(Subject::Grammar(rules)) = subjects.starting_at(id, request.rule.as_deref()) else {
        return true;
    };
    let (limits, span) = (&subjects.project.limits, subjects.project.encodings[id].span());
    let machine = Machine::of_rules(&rules, &Level::alone(&rules, &request.detail), limits, span);
    machine.map_or(true, |machine| machine.symbols().next().is_some())
}
