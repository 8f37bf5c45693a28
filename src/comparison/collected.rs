//! A document that gives its rules twice: where they are explained, and collected in one block.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Verdict;
use super::grammars::{self, Party, Scope};
use crate::base::wording::{count, list};
use crate::base::{Code, Diagnostic, Severity};
use crate::matcher::Language;
use crate::project::{EncodingId, Project, Spec, Subjects};

/// A heading with one of these words says that its grammar is the whole.
const HEADINGS: [&str; 7] =
    ["collected", "complete", "consolidated", "full", "summary", "appendix", "formal"];

struct Collection {
    block: EncodingId,
    body: Vec<EncodingId>,
    repeated: Vec<String>,
}

/// Holds each document's collected grammar to the rules that it repeats.
pub fn compare(subjects: &Subjects, specs: &[Spec]) -> Vec<Diagnostic> {
    let project = subjects.project;
    let members = specs
        .iter()
        .enumerate()
        .flat_map(|(at, spec)| spec.members.iter().map(move |&id| (id, at)));
    let spec_of = members.collect();
    let collections =
        project.files.iter().filter_map(|file| find(project, file.encodings.clone(), &spec_of));
    collections
        .flat_map(|collection| check(subjects, &collection).unwrap_or_else(|error| vec![error]))
        .collect()
}

/// The largest grammar is a collection if it repeats half of the other rules, and either gathers
/// them from several blocks or has a heading that says so. Variants of one grammar do neither.
fn find(
    project: &Project,
    document: std::ops::Range<EncodingId>,
    spec_of: &FxHashMap<EncodingId, usize>,
) -> Option<Collection> {
    let encodings = &project.encodings;
    let names = |id: EncodingId| {
        let definitions =
            encodings[id].grammar().into_iter().flat_map(|grammar| &grammar.definitions);
        definitions.filter(|rule| !rule.incremental).map(|rule| rule.name.to_lowercase())
    };
    let grammars = document.filter(|&id| encodings[id].grammar().is_some());
    let block = grammars.clone().max_by_key(|&id| names(id).count())?;
    let named = |id: EncodingId| encodings[id].directives().spec.as_ref().map(|name| &name.text);
    // Within a spec the two are compared anyway, and specs with two names are meant to be two.
    let is_body = |&id: &EncodingId| {
        id != block
            && spec_of.get(&id).is_none_or(|spec| spec_of.get(&block) != Some(spec))
            && (named(id).is_none() || named(block).is_none())
    };
    let body: Vec<_> = grammars.filter(is_body).collect();
    let mut definers = FxHashMap::default();
    for &id in &body {
        names(id).for_each(|name| _ = definers.entry(name).or_insert(id));
    }
    let repeated: Vec<_> = names(block).filter(|name| definers.contains_key(name)).collect();
    let sources: FxHashSet<_> = repeated.iter().filter_map(|name| definers.get(name)).collect();
    let heading =
        project.files[encodings[block].file].outline.title(encodings[block].block.section);
    let mut words = heading.split(|c: char| !c.is_alphabetic());
    let says_so = words.any(|word| HEADINGS.iter().any(|known| word.eq_ignore_ascii_case(known)));
    let is_collection =
        2 * repeated.len() >= definers.len() && sources.len() >= if says_so { 1 } else { 2 };
    is_collection.then_some(Collection { block, body, repeated })
}

fn check(subjects: &Subjects, collection: &Collection) -> Result<Vec<Diagnostic>, Diagnostic> {
    let Collection { block, body, repeated } = collection;
    let span = subjects.project.encodings[*block].span();
    let explained = Language::completed(subjects, body, &[*block])?;
    let mut collected = Language::completed(subjects, &[*block], body)?;
    let cited = explained.share_citations(&mut collected);
    let parties = [
        Party { language: &explained, title: "the body of the document" },
        Party { language: &collected, title: "the collected grammar" },
    ];
    let limits = &subjects.project.limits;
    let compared = grammars::compare(parties, Scope::Shared(repeated), Code::Mismatch, limits);
    if compared.verdict == Verdict::Equivalent {
        let rules = count(repeated.len(), "rule");
        let message = format!("the collected grammar agrees with the {rules} that it repeats");
        let mut note = Diagnostic::new(Severity::Note, Code::Duplicate, message).at(span, "");
        if !cited.is_empty() {
            note = note
                .note(format!("the prose that defines {} was not compared", list(cited, "and")));
        }
        return Ok(vec![note]);
    }
    let mut diagnostics = compared.diagnostics;
    // Nobody asked for this comparison, so only a difference fails the check.
    for found in diagnostics.iter_mut().filter(|found| found.code != Code::Mismatch) {
        found.severity = found.severity.min(Severity::Warning);
    }
    Ok(diagnostics)
}
