//! Gathers the rules that are spread over the blocks of a document.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Request;
use crate::base::wording::{list, quoted};
use crate::base::{Code, Diagnostic, Span};
use crate::meaning::Rules;
use crate::models::Grammar;
use crate::models::grammar::Definition;
use crate::project::{Encoding, EncodingId, Project, Subjects};

/// The definitions that are asked for. `rules` are those of the block `id`.
pub fn definitions(
    subjects: &Subjects,
    id: EncodingId,
    rules: &Rules,
    request: &Request,
    warnings: &mut Vec<Diagnostic>,
) -> Grammar {
    let mut grammar = subjects.definitions(id, rules, request.rule.is_none());
    if request.whole_document {
        add_other_rules(&mut grammar, subjects.project, id, warnings);
    }
    grammar
}

/// Adds to `grammar`, which is that of the block `id`, every other rule of its document. A rule that
/// is stated again is written once.
fn add_other_rules(
    grammar: &mut Grammar,
    project: &Project,
    id: EncodingId,
    warnings: &mut Vec<Diagnostic>,
) {
    let chosen = &project.encodings[id];
    let mut known: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for definition in &grammar.definitions {
        known.entry(definition.name.to_lowercase()).or_default().push(definition);
    }
    let (mut added, mut restated) = (Vec::new(), Vec::new());
    let is_other = |block: &&Encoding| block.file == chosen.file && block.span() != chosen.span();
    for block in project.encodings.iter().filter(is_other) {
        if block.notation.is_grammar() && block.grammar().is_none() {
            let message = "the output leaves out this block, which cannot be read";
            warnings.push(Diagnostic::warning(Code::Lossy, message).at(block.span(), ""));
        }
        for definition in block.grammar().iter().flat_map(|grammar| &grammar.definitions) {
            let earlier = known.entry(definition.name.to_lowercase()).or_default();
            if earlier.iter().any(|earlier| is_same(earlier, definition)) {
                continue;
            }
            if definition.incremental || earlier.iter().all(|earlier| earlier.incremental) {
                earlier.push(definition);
                added.push(definition.clone());
            } else if block.notation == chosen.notation {
                restated.push(definition);
            }
        }
    }
    if let Some(first) = restated.first() {
        let names: BTreeSet<_> = restated.iter().map(|definition| &definition.name).collect();
        let names = list(names, "and");
        let message = format!("the output has only one of the ways in which this defines {names}");
        let label = format!("this definition of {} is left out", quoted(&first.name));
        warnings.push(Diagnostic::warning(Code::Lossy, message).at(first.name_span, label));
    }
    if !added.is_empty() {
        grammar.definitions.append(&mut added);
        grammar.definitions.sort_by_key(|definition| definition.name_span);
    }
}

fn is_same(one: &Definition, other: &Definition) -> bool {
    let [one, other] =
        [one, other].map(|rule| (rule.incremental, rule.body.clone().placed_at(Span::default())));
    one == other
}
