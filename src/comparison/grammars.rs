//! Grammar against grammar: the verdict on the text that they match, and how to say it.

use super::Verdict;
use super::marks::Marks;
use crate::automata::Key;
use crate::base::wording::{count, list, quoted};
use crate::base::{Code, Diagnostic, Limits, Severity};
pub use crate::matcher::Scope;
use crate::matcher::{Change, Changes, Doubt, Language, Witness, changes};
use crate::models::key;

/// A longer text is shown by this many characters at either end.
const SHOWN: usize = 60;

#[derive(Clone, Copy)]
pub struct Party<'a> {
    pub language: &'a Language,
    /// What messages call it, such as "the old grammar".
    pub title: &'a str,
}

#[derive(Debug)]
pub struct Compared {
    pub verdict: Verdict,
    /// The innermost rules that changed come first, and then the rules that they affect.
    pub diagnostics: Vec<Diagnostic>,
    pub changes: Vec<RuleChange>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RuleChange {
    pub rule: String,
    pub kind: Kind,
    pub evidence: Option<Evidence>,
}

/// A text that only one party matches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Evidence {
    pub side: usize,
    pub keys: Vec<Key>,
    pub shown: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Changed,
    /// It matches other texts because a rule that it uses does.
    Affected,
    Undecided,
    /// Only the second party has it.
    Added,
    Removed,
}

/// A difference is reported under `code`.
pub fn compare(parties: [Party; 2], scope: Scope, code: Code, limits: &Limits) -> Compared {
    let by_text = compare_marked(parties, scope, code, limits, &Marks::default());
    let undecided = by_text.verdict == Verdict::Undecided;
    let marks = Marks::new(parties.map(|party| &party.language.rules), undecided);
    if by_text.verdict == Verdict::Different || marks.is_empty() {
        return by_text;
    }
    let marked = match parties.map(|party| marks.apply(party.language, limits)) {
        [Ok(left), Ok(right)] => [left, right],
        [Err(error), _] | [_, Err(error)] => return Compared::refused(error),
    };
    let parties = [0, 1].map(|side| Party { language: &marked[side], ..parties[side] });
    let by_marks = compare_marked(parties, scope, code, limits, &marks);
    if by_marks.verdict == Verdict::Equivalent || by_marks.verdict == by_text.verdict {
        by_text
    } else {
        by_marks
    }
}

impl Compared {
    fn refused(error: Diagnostic) -> Self {
        Self { verdict: Verdict::Undecided, diagnostics: vec![error], changes: Vec::new() }
    }
}

fn compare_marked(
    parties: [Party; 2],
    scope: Scope,
    code: Code,
    limits: &Limits,
    marks: &Marks,
) -> Compared {
    let sides = parties.map(|party| party.language);
    let found = match scope {
        Scope::Rule(name) if sides.iter().all(|side| side.rules.find(name).is_none()) => {
            Err(Diagnostic::error(Code::Usage, format!("there is no rule {}", quoted(name))))
        }
        _ => changes(sides, scope, limits),
    };
    let found = match found {
        Ok(found) => found,
        Err(error) => return Compared::refused(error),
    };
    let mut asked = found.pairs.iter().filter(|change| change.is_asked);
    let verdict = if asked.clone().any(|change| change.evidence.is_ok())
        || found.unpaired.iter().flatten().any(|&(_, is_unused)| is_unused)
    {
        Verdict::Different
    } else if asked.next().is_some() {
        Verdict::Undecided
    } else {
        Verdict::Equivalent
    };
    let diagnostics = Wording { parties, code, limits, verdict, marks }.diagnostics(&found, scope);
    let mut changes: Vec<_> =
        found.pairs.iter().map(|change| rule_change(parties, change, marks)).collect();
    for (side, kind) in [Kind::Removed, Kind::Added].into_iter().enumerate() {
        let names = found.unpaired[side].iter().map(|&(rule, _)| sides[side].name(rule).to_owned());
        changes.extend(names.map(|rule| RuleChange { rule, kind, evidence: None }));
    }
    Compared { verdict, diagnostics, changes }
}

fn rule_change(parties: [Party; 2], change: &Change, marks: &Marks) -> RuleChange {
    let witness = change.evidence.as_ref().ok();
    RuleChange {
        rule: name(parties, change).to_owned(),
        kind: match witness {
            Some(_) if change.is_innermost => Kind::Changed,
            Some(_) => Kind::Affected,
            None => Kind::Undecided,
        },
        evidence: witness.map(|Witness { side, text, .. }| Evidence {
            side: *side,
            keys: marks.keys(text),
            shown: shown(text, marks),
        }),
    }
}

fn name<'a>(parties: [Party<'a>; 2], change: &Change) -> &'a str {
    parties[1].language.name(change.rules[1])
}

struct Wording<'a> {
    parties: [Party<'a>; 2],
    code: Code,
    limits: &'a Limits,
    verdict: Verdict,
    marks: &'a Marks,
}

impl Wording<'_> {
    fn diagnostics(&self, found: &Changes, scope: Scope) -> Vec<Diagnostic> {
        // Of many rules that follow from others, a list is enough.
        let is_few = matches!(scope, Scope::Rule(_) | Scope::Whole);
        let explains = |change: &&Change| {
            change.is_innermost && change.evidence.is_ok() == (self.verdict == Verdict::Different)
        };
        let is_explained = found.pairs.iter().any(|change| explains(&change));
        let (shown, listed): (Vec<_>, Vec<_>) = found.pairs.iter().partition(|change| {
            change.is_innermost || change.is_asked && (is_few || !is_explained)
        });
        let mut diagnostics: Vec<_> = shown.iter().map(|change| self.change(change)).collect();
        let (affected, undecided): (Vec<_>, Vec<_>) =
            listed.into_iter().partition(|change| change.evidence.is_ok());
        for (changes, what) in [(affected, "affected"), (undecided, "possibly affected")] {
            let Some(outermost) = changes.last() else { continue };
            let names = changes.iter().rev().map(|change| name(self.parties, change));
            let message =
                format!("{} {what}: {}", count(changes.len(), "rule"), list(names, "and"));
            let mut note = Diagnostic::new(Severity::Note, self.code, message);
            if let Ok(witness) = &outermost.evidence {
                note = note.note(format!(
                    "{}: {}",
                    quoted(name(self.parties, outermost)),
                    self.claim(witness)
                ));
            }
            diagnostics.push(note);
        }
        diagnostics.extend(
            (0..2)
                .flat_map(|side| {
                    [true, false].map(|is_unused| self.unpaired(found, side, is_unused))
                })
                .flatten(),
        );
        if self.verdict == Verdict::Equivalent && !found.unknowns.is_empty() {
            let message = format!(
                "both grammars are taken to mean the same by {}",
                list(&found.unknowns, "and")
            );
            diagnostics.push(Diagnostic::new(Severity::Note, Code::Undefined, message));
        }
        diagnostics
    }

    /// Only what bears out the verdict is an error, so that the exit status follows from it.
    fn change(&self, change: &Change) -> Diagnostic {
        let (mut diagnostic, verdict) = match &change.evidence {
            Ok(witness) => (self.difference(change, witness), Verdict::Different),
            Err(reason) => (self.undecided(change, reason), Verdict::Undecided),
        };
        if verdict != self.verdict {
            diagnostic.severity = Severity::Warning;
        }
        diagnostic
    }

    fn difference(&self, change: &Change, witness: &Witness) -> Diagnostic {
        let message = format!("{}: {}", self.subject(change), self.claim(witness));
        let after = match &witness.text[..witness.stop] {
            [] => "at the start".to_owned(),
            read => format!("after {}", shown(read, self.marks)),
        };
        let instead = if self.marks.is_empty() { &witness.expected } else { "it goes another way" };
        let remarks = [
            (witness.side, "matches it".to_owned()),
            (1 - witness.side, format!("{after}, {instead}")),
        ];
        let mut error = Diagnostic::error(self.code, message);
        for (side, remark) in remarks {
            error = match self.parties[side].language.place(change.rules[side]) {
                Some(span) => error.at(span, remark),
                None => error
                    .note(format!("{} has the core rule of RFC 5234", self.parties[side].title)),
            };
        }
        if change.is_only_case {
            error = error
                .note("the two differ only in the case of letters")
                .help("ABNF's \"text\" matches either case; its %s\"text\" and the strings of EBNF are exact");
        }
        error
    }

    fn subject(&self, change: &Change) -> String {
        let names = [0, 1].map(|side| self.parties[side].language.name(change.rules[side]));
        if key(names[0]) == key(names[1]) {
            format!("rule {}", quoted(names[1]))
        } else {
            format!("rules {}", list(names, "and"))
        }
    }

    fn claim(&self, witness: &Witness) -> String {
        format!(
            "only {} matches {}",
            self.parties[witness.side].title,
            shown(&witness.text, self.marks)
        )
    }

    fn undecided(&self, change: &Change, reason: &Doubt) -> Diagnostic {
        let [first, second] = self.parties.map(|party| party.title);
        let rule = self.subject(change);
        let message =
            format!("{rule}: cannot tell whether {first} and {second} match the same texts");
        let places = [1, 0]
            .into_iter()
            .filter_map(|side| self.parties[side].language.place(change.rules[side]));
        let mut error = places
            .fold(Diagnostic::error(Code::Undecided, message), |error, span| error.at(span, ""));
        match reason {
            Doubt::Limit(limit) => {
                let refusal = self.limits.refusal(*limit);
                error.help = refusal.help;
                error.note(format!("comparing them takes {}", refusal.message))
            }
            Doubt::Unknown(unknowns) => error
                .note(format!("only one of them leaves {} undefined", list(unknowns, "and")))
                .help("define each in both grammars, or leave it undefined in the same words"),
            Doubt::BehindUnknown => {
                error.note("they differ only where an undefined rule or prose may match")
            }
            Doubt::Recursion => error
                .note(
                    "the rule is recursive: no proof was found, nor any text that tells them apart",
                )
                .help("a proof pairs rules by name, so a rewrite in smaller steps may be proved"),
        }
    }

    /// A rule that a compared rule uses was compared as part of it. Any other is a difference.
    fn unpaired(&self, found: &Changes, side: usize, is_unused: bool) -> Option<Diagnostic> {
        let Party { language, title } = self.parties[side];
        let rules =
            found.unpaired[side].iter().filter(|rule| rule.1 == is_unused).map(|rule| rule.0);
        let first = rules.clone().next()?;
        let message =
            format!("only {title} has {}", list(rules.map(|rule| language.name(rule)), "and"));
        let severity = if is_unused { Severity::Error } else { Severity::Note };
        let mut diagnostic = Diagnostic::new(severity, self.code, message);
        if !is_unused {
            diagnostic =
                diagnostic.note("such rules are compared as part of the rules that use them");
        }
        Some(
            language
                .place(first)
                .into_iter()
                .fold(diagnostic, |diagnostic, span| diagnostic.at(span, "")),
        )
    }
}

/// A text between quotes, with escapes for what cannot be seen.
fn shown(text: &[u32], marks: &Marks) -> String {
    if let Some(run) = marks.run(text) {
        return format!("the run {}", quoted(&run));
    }
    let escaped = |codes: &[u32]| -> String {
        let escape = |&code: &u32| match char::from_u32(code) {
            Some('\'') => "'".to_owned(),
            Some(c) => c.escape_debug().to_string(),
            None => format!("\\u{{{code:x}}}"),
        };
        codes.iter().map(escape).collect()
    };
    match text.len() {
        0 => "the empty text".to_owned(),
        length if length <= 2 * SHOWN => format!("\"{}\"", escaped(text)),
        length => format!(
            "\"{}\" … \"{}\" ({length} characters)",
            escaped(&text[..SHOWN]),
            escaped(&text[length - SHOWN..])
        ),
    }
}
