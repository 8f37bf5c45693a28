//! From the blocks of a project to the language of one of them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Language;
use crate::base::{Code, Diagnostic, Limit, Limits, Severity};
use crate::documents::{Directives, Word};
use crate::meaning::Rules;
use crate::models::Grammar;
use crate::models::grammar::{Definition, ExprKind};
use crate::project::{Content, EncodingId, Subjects};

impl Language {
    /// The grammar in a block, with the rules that it sees in its document. Its start rule is
    /// `start`, if that is given. Other directives are about symbols, and text is not touched.
    pub fn of(
        subjects: &Subjects,
        id: EncodingId,
        start: Option<&str>,
    ) -> Result<Self, Diagnostic> {
        let encoding = &subjects.project.encodings[id];
        let Some(grammar) = encoding.grammar() else {
            let message = "this is a drawing, and only a grammar matches text";
            let error = Diagnostic::error(Code::Usage, message).at(encoding.span(), "");
            return Err(encoding.failure().unwrap_or(error));
        };
        let word = |text: &str| vec![Word { text: text.to_owned(), span: encoding.span() }];
        let start = start.map_or_else(|| encoding.directives().start.clone(), word);
        let directives = Directives { start, ..Directives::default() };
        let limits = &subjects.project.limits;
        let mut others = subjects.seen_by(id);
        others.is_for_text = true;
        Self::within(Rules::new(grammar, &others, &directives, limits)?, limits)
    }

    /// The blocks `ids` as one grammar, to which `spare` blocks give only the rules that it lacks.
    /// Where two define a rule, the first stands.
    pub fn completed(
        subjects: &Subjects,
        ids: &[EncodingId],
        spare: &[EncodingId],
    ) -> Result<Self, Diagnostic> {
        let encodings = ids.iter().chain(spare).map(|&id| &subjects.project.encodings[id]);
        let mut definer = FxHashMap::default();
        let mut merged = Grammar::default();
        for (at, encoding) in encodings.clone().enumerate() {
            let definitions = encoding.grammar().map_or(&[][..], |grammar| &grammar.definitions);
            let bases = definitions.iter().filter(|rule| !rule.incremental);
            let based: FxHashSet<_> = bases.map(|rule| rule.name.to_lowercase()).collect();
            for name in &based {
                definer.entry(name.clone()).or_insert(at);
            }
            let counts = |rule: &&Definition| {
                let name = rule.name.to_lowercase();
                let Some(&first) = definer.get(&name).filter(|&&first| first != at) else {
                    return true;
                };
                !based.contains(&name) && (at < ids.len() || first >= ids.len())
            };
            merged.definitions.extend(definitions.iter().filter(counts).cloned());
        }
        if merged.definitions.is_empty() {
            return Err(Diagnostic::error(Code::Usage, "no grammar was found"));
        }
        let start =
            encodings.flat_map(|encoding| &encoding.directives().start).take(1).cloned().collect();
        let directives = Directives { start, ..Directives::default() };
        let limits = &subjects.project.limits;
        Self::within(Rules::new(&merged, &Default::default(), &directives, limits)?, limits)
    }

    /// Each character of a string becomes a term, and then a state.
    pub fn within(rules: Rules, limits: &Limits) -> Result<Self, Diagnostic> {
        let mut characters = 0;
        for rule in rules.rules.iter().filter(|rule| !rule.core) {
            rule.body.for_each_leaf(&mut |leaf| {
                if let ExprKind::String { text, .. } = &leaf.kind {
                    characters += text.chars().count();
                }
            });
            limits.check(Limit::States, characters, rule.span)?;
        }
        Ok(Self::new(rules))
    }

    /// The grammar of a project that a user means by `rule`, or by no rule. `remarks` gets what
    /// was wrong with the other blocks; the language is not to be used if any is an error.
    pub fn chosen(
        subjects: &Subjects,
        rule: Option<&str>,
        remarks: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let encodings = &subjects.project.encodings;
        let grammars: Vec<_> =
            (0..encodings.len()).filter(|&id| encodings[id].grammar().is_some()).collect();
        let lent = subjects.project.lenders.iter().flat_map(|lender| &lender.grammars);
        for encoding in encodings.iter().chain(lent) {
            let is_grammar = encoding.notation.is_grammar();
            if encoding.grammar().is_some() {
                remarks.extend(encoding.directives().errors.iter().cloned());
            } else if let Content::Unreadable(error) = &encoding.content {
                // A rule that only this block defines is undefined, and so decides nothing. What
                // it adds to another's rule would go unnoticed.
                if grammars.is_empty() || is_grammar && encoding.block.text.text().contains("=/") {
                    remarks.push(error.clone());
                } else if is_grammar {
                    let warning = Diagnostic { severity: Severity::Warning, ..error.clone() };
                    remarks.push(warning.note("the rules of this block are left undefined"));
                }
            }
        }
        let defining = |name: &str, incremental| {
            let name = name.to_lowercase();
            let is_it =
                |it: &Definition| it.incremental == incremental && it.name.to_lowercase() == name;
            let defines = |grammar: &Grammar| grammar.definitions.iter().any(is_it);
            grammars.iter().find(|&&id| encodings[id].grammar().is_some_and(defines))
        };
        let marked = || grammars.iter().find(|&&id| !encodings[id].directives().start.is_empty());
        let id = match (rule, &grammars[..]) {
            (_, []) => return Err(Diagnostic::error(Code::Usage, "no grammar was found")),
            (_, [only]) => only,
            (Some(name), [first, ..]) => {
                defining(name, false).or(defining(name, true)).unwrap_or(first)
            }
            (None, _) => marked().ok_or_else(|| {
                Diagnostic::error(Code::Usage, format!("there are {} grammars", grammars.len()))
                    .help("name a rule with `--rule NAME`")
            })?,
        };
        Self::of(subjects, *id, rule)
    }
}
