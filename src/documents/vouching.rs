//! Which paragraphs of a plain RFC are its grammar.
//!
//! `x = the first octet` and `filter=name eq "joe"` have the form of rules, and `id = nstring` has
//! no more than that. So a paragraph that does not plainly show it needs a tie to those that do,
//! and then vouches for others in turn.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::{Paragraph, Rule};
use crate::models::grammar::CORE_NAMES;

/// Each round goes through the whole document, forwards or backwards.
const MOST_ROUNDS: usize = 32;
const PROSE_WORDS: [&str; 4] = ["the", "of", "is", "an"];

/// For each paragraph, whether it holds rules.
pub fn grammar(paragraphs: &[Paragraph]) -> Vec<bool> {
    let all = Definitions::new(paragraphs);
    let is_doubtful = |paragraph: &Paragraph| all.is_example(paragraph);
    let mut names = Names::default();
    names.defined.extend(CORE_NAMES.map(str::to_lowercase));
    let mut chosen =
        Vec::from_iter(paragraphs.iter().map(|it| it.is_telling() && !is_doubtful(it)));
    paragraphs.iter().zip(&chosen).filter(|(_, chosen)| **chosen).for_each(|(it, _)| names.add(it));

    let mut pending =
        Vec::from_iter((0..chosen.len()).filter(|&at| !chosen[at] && paragraphs[at].is_sound()));
    for _ in 0..MOST_ROUNDS {
        let before = pending.len();
        pending.retain(|&at| {
            let paragraph = &paragraphs[at];
            let mut beside = [at.wrapping_sub(1), at + 1]
                .into_iter()
                .filter(|&it| chosen.get(it) == Some(&true));
            let is_beside = beside.any(|other| paragraphs[other].indent == paragraph.indent);
            chosen[at] = paragraph.rules.iter().any(|rule| match is_doubtful(paragraph) {
                true => names.lacks(rule) || is_beside && names.knows_most(rule),
                false => names.ties(rule, is_beside),
            });
            if chosen[at] {
                names.add(paragraph);
            }
            !chosen[at]
        });
        if pending.len() == before {
            break;
        }
        pending.reverse();
    }
    // A rule that the grammar needs is reported where it is broken, and not as undefined.
    for (paragraph, chosen) in paragraphs.iter().zip(&mut chosen) {
        let is_needed = |rule: &Rule| !rule.is_cramped && names.lacks(rule);
        *chosen |= !paragraph.is_sound() && paragraph.rules.iter().any(is_needed);
    }
    chosen
}

/// The names in the paragraphs that are chosen so far, in lower case.
#[derive(Default)]
struct Names {
    defined: FxHashSet<String>,
    used: FxHashSet<String>,
}

impl Names {
    fn add(&mut self, paragraph: &Paragraph) {
        let bases = paragraph.rules.iter().filter(|rule| !rule.is_incremental);
        self.defined.extend(bases.map(|rule| rule.name.to_lowercase()));
        self.used.extend(paragraph.rules.iter().flat_map(Rule::names).map(|it| it.to_lowercase()));
    }

    fn lacks(&self, rule: &Rule) -> bool {
        let name = rule.name.to_lowercase();
        self.used.contains(&name) && !self.defined.contains(&name)
    }

    fn knows_most(&self, rule: &Rule) -> bool {
        let known = rule.names().iter().filter(|name| self.defined.contains(&name.to_lowercase()));
        !rule.names().is_empty() && known.count() * 2 >= rule.names().len()
    }

    fn ties(&self, rule: &Rule, is_beside: bool) -> bool {
        let names = rule.names();
        let is_worded = rule.name.contains('-') && names.iter().any(|name| name.contains('-'));
        let is_used = self.used.contains(&rule.name.to_lowercase());
        !names.is_empty()
            && !names.iter().any(|name| PROSE_WORDS.contains(name))
            && (self.knows_most(rule)
                || self.lacks(rule)
                || is_worded
                || (is_used || is_beside) && (names.len() < 3 || rule.is_choice()))
    }
}

/// How many rules of the whole document define each name.
struct Definitions(FxHashMap<String, usize>);

impl Definitions {
    fn new(paragraphs: &[Paragraph]) -> Self {
        let mut all = FxHashMap::from_iter(CORE_NAMES.map(|name| (name.to_lowercase(), 1)));
        for rule in paragraphs.iter().filter(|it| it.is_sound()).flat_map(|it| &it.rules) {
            *all.entry(rule.name.to_lowercase()).or_default() += usize::from(!rule.is_incremental);
        }
        Self(all)
    }

    /// Whether it has the look of `charset="utf-8"`, with no blank before the `=` and no rule after
    /// it. Or it is one rule that is also defined elsewhere, in plain words that are no rules.
    fn is_example(&self, paragraph: &Paragraph) -> bool {
        let of = |name: &str| self.0.get(&name.to_lowercase()).copied().unwrap_or_default();
        let is_strange = |rule: &Rule| rule.names().iter().all(|name| of(name) == 0);
        let restates = |rule: &Rule| {
            let is_plain =
                rule.names().len() > 1 && !rule.names().iter().any(|it| it.contains('-'));
            of(rule.name) > 1 && is_plain && !rule.is_incremental && !rule.is_choice()
        };
        let is_setting = |rule: &Rule| {
            let known = rule.names().iter().filter(|name| of(name) > 0).count();
            rule.is_cramped && known * 2 <= rule.names().len()
        };
        paragraph.rules.iter().all(is_setting)
            || matches!(&paragraph.rules[..], [rule] if is_strange(rule) && restates(rule))
    }
}
