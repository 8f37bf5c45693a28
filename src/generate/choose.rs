//! Finds the encoding that `convert` is meant to start from.

use std::cmp::Reverse;

use crate::base::wording::list;
use crate::base::{Code, Diagnostic};
use crate::comparison::{Verdict, verify};
use crate::meaning::Detail;
use crate::models::{Grammar, key};
use crate::notations::Notation;
use crate::project::{EncodingId, Groups, Subjects};

/// The one encoding that a user can mean, who may have named a rule or a spec.
pub fn choose(
    subjects: &Subjects,
    rule: Option<&str>,
    spec_name: Option<&str>,
) -> Result<EncodingId, Diagnostic> {
    let project = subjects.project;
    let all = 0..project.encodings.len();
    if let Some(name) = rule {
        project.known_rule(name)?;
        let grammars = all.filter_map(|id| Some((id, project.encodings[id].grammar()?)));
        let defines = |(_, grammar): &(_, &Grammar)| {
            grammar
                .definitions
                .iter()
                .any(|rule| !rule.incremental && rule.name.eq_ignore_ascii_case(name))
        };
        let found = grammars.clone().find(defines).or(grammars.into_iter().next());
        return found
            .map(|(id, _)| id)
            .ok_or_else(|| usage("`--rule` is for grammars, and there is none"));
    }
    if all.len() == 1 && spec_name.is_none() {
        return Ok(0);
    }
    let groups = Groups::new(subjects);
    let mut specs: Vec<_> =
        groups.specs.iter().map(|spec| verify(subjects, spec, &Detail::default())).collect();
    let names = list(specs.iter().map(|spec| &spec.name), "or");
    specs.retain(|spec| spec_name.is_none_or(|name| key(&spec.name) == key(name)));
    match (&specs[..], spec_name) {
        ([only], _) => {
            let authority = only.authority.unwrap_or(only.encodings[0].id);
            let encoding = &project.encodings[authority];
            let is_certain = only.verdict == Verdict::Equivalent
                || encoding.grammar().is_some()
                || encoding.notation == Notation::Code
                || encoding.directives().authority.is_some();
            let doubt = || {
                usage("the encodings of this spec are not known to agree")
                    .at(encoding.span(), "")
                    .help("add `triglot: authority` to the one that is right")
            };
            is_certain.then_some(authority).ok_or_else(doubt)
        }
        ([], None) => whole_grammar(subjects),
        _ if names.is_empty() => Err(usage("this file holds no spec")),
        _ => Err(usage("say which spec to convert")
            .help(format!("give `--spec` with {names}, or `--rule`"))),
    }
}

/// In a document of grammar blocks, the block whose start rule reaches most.
fn whole_grammar(subjects: &Subjects) -> Result<EncodingId, Diagnostic> {
    let encodings = &subjects.project.encodings;
    let mut reaches = Vec::new();
    for (id, encoding) in encodings.iter().enumerate() {
        // A block that cannot be read may hold rules of the same grammar.
        if encoding.grammar().is_some() || encoding.notation.is_grammar() {
            let subject = subjects.get(id)?;
            let reached = subject.rules().into_iter().flat_map(|rules| &rules.recursion.reached);
            reaches.push((reached.filter(|&&reached| reached).count(), Reverse(id)));
        }
    }
    match reaches.into_iter().max() {
        Some((_, Reverse(id))) => Ok(id),
        None if encodings.is_empty() => Err(usage("no grammar, diagram or table was found")),
        None => Err(usage("this document holds several drawings that are in no spec")
            .help("mark all but one `triglot: skip`, or save that one as a file")),
    }
}

fn usage(message: &str) -> Diagnostic {
    Diagnostic::error(Code::Usage, message)
}
