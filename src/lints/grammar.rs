//! The rules for grammars.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::at_each;
use crate::base::wording::{first_of, list, nearest, quoted};
use crate::base::{Code, Diagnostic, Sources, Span};
use crate::meaning::{RuleId, Rules};
use crate::models::Grammar;
use crate::models::citation::Citation;
use crate::models::grammar::{CORE_NAMES, Count, Expr, ExprKind};
use crate::project::{Encoding, EncodingId, Project};

/// The most pairs of names that are compared for one document in search of a likely slip.
const COMPARISONS: usize = 500_000;

/// The names in all the grammars of one document, in lower case.
pub struct Names<'a> {
    /// The spelling of each name that `=` or a core rule defines.
    defined: BTreeMap<String, &'a str>,
    /// The grammars that use each name.
    users: FxHashMap<String, Vec<&'a Grammar>>,
    /// The names that blocks which cannot be read seem to define.
    unread: FxHashSet<String>,
    /// How many names of each grammar are compared with all the defined ones.
    searches: usize,
}

impl<'a> Names<'a> {
    pub fn new(document: &'a [Encoding]) -> Self {
        let broken =
            document.iter().filter(|it| it.notation.is_grammar() && it.grammar().is_none());
        let heads =
            broken.flat_map(|it| it.block.text.text().lines()).filter_map(|it| it.split_once('='));
        let unread =
            heads.map(|(name, _)| name.trim_end_matches(':').trim().to_lowercase()).collect();
        let mut defined = BTreeMap::from(CORE_NAMES.map(|name| (name.to_lowercase(), name)));
        let mut users: FxHashMap<_, Vec<&Grammar>> = FxHashMap::default();
        let mut count = 0;
        for grammar in document.iter().filter_map(Encoding::grammar) {
            count += 1;
            for rule in &grammar.definitions {
                if !rule.incremental {
                    defined.insert(rule.name.to_lowercase(), &rule.name);
                }
                // A block that adds to a rule uses the block that defines it.
                let mut used = Vec::from_iter(rule.incremental.then_some(&*rule.name));
                rule.body.for_each_leaf(&mut |leaf| match &leaf.kind {
                    ExprKind::Prose(text) => used.extend(
                        Citation::new(text, None).map(|it| it.name).filter(|it| *it != rule.name),
                    ),
                    _ => used.extend(leaf.name()),
                });
                for name in used {
                    let users = users.entry(name.to_lowercase()).or_default();
                    if !users.last().is_some_and(|&last| std::ptr::eq(last, grammar)) {
                        users.push(grammar);
                    }
                }
            }
        }
        Self { searches: COMPARISONS / defined.len() / count.max(1), defined, users, unread }
    }

    /// The rule that `name` is likely a slip for, other than the one that uses it.
    fn meant(&self, name: &str, user: &str) -> Option<&'a str> {
        let others = self.defined.values().copied().filter(|&other| other != user);
        nearest(name, others).filter(|near| is_slip(name, near))
    }

    pub fn is_used_outside(&self, name: &str, grammar: &Grammar) -> bool {
        let mut users = self.users.get(&name.to_lowercase()).into_iter().flatten();
        users.any(|&user| !std::ptr::eq(user, grammar))
    }
}

/// The first use of each name that nothing defines, and that no drawing has as a symbol.
pub fn undefined(
    grammar: &Grammar,
    rules: &Rules,
    names: &Names,
    is_drawn: impl Fn(&str) -> bool,
) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    let (mut uses, mut searches) = (Vec::new(), 0..names.searches);
    for rule in &rules.rules[..grammar.rules().len()] {
        rule.body.for_each_leaf(&mut |leaf| {
            let lacking = leaf.name().filter(|name| {
                rules.find(name).is_none() && !names.unread.contains(&name.to_lowercase())
            });
            let first = lacking.filter(|name| seen.insert(name.to_lowercase()) && !is_drawn(name));
            uses.extend(first.map(|name| (name, rule.name.as_str(), leaf.span)));
        });
    }
    let report = |(name, user, span): (&str, &str, Span)| {
        let help = match searches.next().and_then(|_| names.meant(name, user)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!(
                "define it, take it from another file with `--with`, or cite it: `{name} = <see …>`"
            ),
        };
        Diagnostic::warning(Code::Undefined, format!("{} is not defined", quoted(name)))
            .at(span, "")
            .help(help)
    };
    uses.into_iter().map(report).collect()
}

/// Rule names share long parts, as `error-type` and `param-type` do, so few letters may differ.
fn is_slip(name: &str, other: &str) -> bool {
    let distance = strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    distance <= (name.len() / 4).clamp(1, 3)
}

/// The rules that nothing uses, beside the start rule and those that `is_excused`.
pub fn unused(rules: &Rules, is_excused: impl Fn(&str) -> bool) -> Option<Diagnostic> {
    let others = rules.other_starts.iter().map(|&rule| &rules.rules[rule]);
    let others: Vec<_> = others.filter(|rule| !is_excused(&rule.name)).collect();
    let start = &rules.rules[rules.start];
    let names = list(others.iter().map(|rule| &rule.name), "or");
    let found = Diagnostic::warning(Code::Unused, format!("the start rule does not reach {names}"));
    let places = others.iter().map(|rule| (rule.span, "no other rule uses this".to_owned()));
    (!others.is_empty())
        .then(|| at_each(found, places).at(start.span, "this is taken as the start rule"))
}

pub fn duplicates(grammar: &Grammar) -> Vec<Diagnostic> {
    let mut firsts = FxHashMap::default();
    let bases = grammar.definitions.iter().filter(|rule| !rule.incremental);
    let again = bases.filter_map(|rule| {
        let first = *firsts.entry(rule.name.to_lowercase()).or_insert(rule.name_span);
        (first != rule.name_span).then(|| {
            let message = format!("{} is defined twice, and is read as either", quoted(&rule.name));
            Diagnostic::warning(Code::Duplicate, message)
                .at(rule.name_span, "")
                .at(first, "first defined here")
                .help("remove one, or add alternatives with `=/`")
        })
    });
    again.collect()
}

/// One warning for each set of rules that only lead back to one another. The rules that merely use
/// them are not at fault. If the grammar is `drawn`, its state rules are left to the drawing.
pub fn never_ending(grammar: &Grammar, rules: &Rules, drawn: bool) -> Vec<Diagnostic> {
    let finishes = finishing(rules);
    let mut sets: BTreeMap<usize, Vec<RuleId>> = BTreeMap::new();
    for rule in (0..grammar.rules().len()).filter(|&rule| !finishes[rule]) {
        if !(drawn && rules.recursion.state[rule]) {
            sets.entry(rules.recursion.component[rule]).or_default().push(rule);
        }
    }
    let report = |set: Vec<RuleId>| {
        let names = list(set.iter().map(|&rule| &rules.rules[rule].name), "and");
        let found = Diagnostic::warning(Code::NeverEnding, format!("{names} can never finish"));
        let said = "every alternative leads round again";
        at_each(found, set.iter().map(|&rule| (rules.rules[rule].span, said.to_owned())))
            .help("add an alternative that stops, or put the recursion in `[…]`")
    };
    sets.into_values().map(report).collect()
}

/// Whether each rule can finish, given that all rules outside its own cycle can.
///
/// Each rule and each part of a body is a goal that waits for a number of others, as in unit
/// propagation on Horn clauses, so every part is visited twice at most.
fn finishing(rules: &Rules) -> Vec<bool> {
    let mut waits = vec![1; rules.rules.len()];
    let mut waiting: Vec<Vec<usize>> = vec![Vec::new(); waits.len()];
    let mut met = Vec::new();
    for (id, rule) in rules.rules.iter().enumerate() {
        let component = &rules.recursion.component;
        let mut pending = vec![(&rule.body, id)];
        while let Some((expr, goal)) = pending.pop() {
            match &expr.kind {
                ExprKind::Choice(items) => pending.extend(items.iter().map(|item| (item, goal))),
                ExprKind::Sequence(items) if !items.is_empty() => {
                    let all = waits.len();
                    waits.push(items.len());
                    waiting.push(vec![goal]);
                    for item in items {
                        pending.push((item, waits.len()));
                        waits.push(1);
                        waiting.push(vec![all]);
                    }
                }
                ExprKind::Repeat(count, item) if count.min > 0 => pending.push((item, goal)),
                _ => match expr.name().and_then(|name| rules.find(name)) {
                    Some(used) if component[used] == component[id] => waiting[used].push(goal),
                    _ => met.push(goal),
                },
            }
        }
    }
    while let Some(goal) = met.pop() {
        waits[goal] = waits[goal].saturating_sub(1);
        if waits[goal] == 0 {
            met.append(&mut waiting[goal]);
        }
    }
    waits[..rules.rules.len()].iter().map(|&waits| waits == 0).collect()
}

/// `is_lent` says whether another file defines a name.
pub fn no_base(
    grammar: &Grammar,
    names: &Names,
    is_lent: impl Fn(&str) -> bool,
) -> Vec<Diagnostic> {
    let rules = grammar.rules().into_iter();
    let baseless = rules.filter(|rule| {
        !names.defined.contains_key(&rule.name.to_lowercase()) && !is_lent(&rule.name)
    });
    let reports = baseless.map(|rule| {
        let name = &rule.name;
        Diagnostic::warning(Code::NoBase, format!("`=/` adds to `{name}`, which is not defined"))
            .at(rule.name_span, "")
            .help(format!("write `=`, or say where it comes from: `{name} = <see …>`"))
    });
    reports.collect()
}

pub fn empty_ranges(grammar: &Grammar) -> Vec<Diagnostic> {
    let reports = parts(grammar).filter_map(|expr| {
        let message = match expr.kind {
            ExprKind::Range(first, last) if first > last => {
                "this range runs backwards, so nothing matches it".to_owned()
            }
            ExprKind::Repeat(Count { min, max: Some(max) }, _)
            | ExprKind::List(Count { min, max: Some(max) }, _)
                if min > max =>
            {
                format!("nothing is repeated at least {min} times and at most {max}")
            }
            _ => return None,
        };
        Some(Diagnostic::warning(Code::EmptyRange, message).at(expr.span, "").help("swap the two"))
    });
    reports.collect()
}

/// The first use of each extension of RFC 5234.
pub fn extensions(grammar: &Grammar, sources: &Sources) -> Vec<Diagnostic> {
    let mut uses: BTreeMap<&str, (Span, usize)> = BTreeMap::new();
    for expr in parts(grammar) {
        let written = sources[expr.span.source].text().get(expr.span.range()).unwrap_or_default();
        let message = match (&expr.kind, written.get(..2)) {
            (ExprKind::List(..), _) => "`#` lists are from RFC 9110, not RFC 5234",
            (ExprKind::String { .. }, Some("%s" | "%S" | "%i" | "%I")) => {
                "`%s` and `%i` strings are from RFC 7405, not RFC 5234"
            }
            _ => continue,
        };
        uses.entry(message).or_insert((expr.span, 0)).1 += 1;
    }
    let reports = uses.into_iter().map(|(message, (span, number))| {
        Diagnostic::warning(Code::Extension, message).at(span, first_of(number))
    });
    reports.collect()
}

/// Every part of every definition, in source order.
fn parts(grammar: &Grammar) -> impl Iterator<Item = &Expr> {
    let mut pending: Vec<_> = grammar.definitions.iter().rev().map(|rule| &rule.body).collect();
    std::iter::from_fn(move || {
        let expr = pending.pop()?;
        match &expr.kind {
            ExprKind::Sequence(items) | ExprKind::Choice(items) => {
                pending.extend(items.iter().rev());
            }
            ExprKind::Repeat(_, item) | ExprKind::List(_, item) => pending.push(item),
            _ => {}
        }
        Some(expr)
    })
}

/// Adds to an `unused` warning the directive that confirms the start rule.
pub fn offer_start(
    found: Diagnostic,
    project: &Project,
    id: EncodingId,
    rules: &Rules,
) -> Diagnostic {
    let Encoding { file, block, notation, .. } = &project.encodings[id];
    let start = format!("start {}", rules.rules[rules.start].name);
    project.hint(*file, block, Some(*notation), &[start]).briefly(found, "if that is right")
}
