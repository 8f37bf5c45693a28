//! The level of detail: which rules are opened, and which are kept as one symbol.

use super::recursion::{reach, users};
use super::{Form, Keys, RuleId, Rules, Symbol};
use crate::models::grammar::{Expr, ExprKind};

/// The keys of the core rules for white space.
const BLANKS: [&str; 7] = ["sp", "htab", "wsp", "lwsp", "cr", "lf", "crlf"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Level {
    opened: Vec<bool>,
    /// The keys of the rules for white space, if they are no symbols.
    silent: Vec<&'static str>,
}

/// How far the command line asks to open a grammar that no drawing accompanies.
#[derive(Debug, Clone, Default)]
pub struct Detail {
    /// How many rules deep to open, below the start rule and the state rules.
    pub depth: usize,
    /// Rules to open or keep whatever their depth. Names that the grammar lacks are passed over.
    pub fixed: Vec<(String, bool)>,
}

impl Level {
    pub fn alone(rules: &Rules, detail: &Detail) -> Self {
        let named = detail.fixed.iter().filter_map(|(name, open)| Some((rules.find(name)?, *open)));
        let fixed: Vec<_> = rules.fixed.iter().copied().chain(named).collect();
        let mut opened = rules.recursion.state.clone();
        opened[rules.start] = true;
        let mut frontier: Vec<_> = (0..opened.len()).filter(|&rule| opened[rule]).collect();
        for _ in 0..detail.depth.min(opened.len()) {
            let used = frontier.iter().flat_map(|&rule| &rules.recursion.uses[rule]);
            // No drawing could show that a rule which nests, or is empty, has been opened.
            let plain = |&id: &RuleId| {
                let rule = &rules.rules[id];
                !rule.core && !rule.body.is_empty() && !rules.recursion.nests[id]
            };
            let used = used.map(|&(rule, _)| rule).filter(plain);
            frontier = used.filter(|&rule| !std::mem::replace(&mut opened[rule], true)).collect();
        }
        Self::fix(rules, opened, &fixed, Vec::new())
    }

    /// The level that some drawings show. Each is given as the labels that it counts.
    pub fn shown(rules: &Rules, drawings: &[Vec<&Expr>]) -> Self {
        let users = users(&rules.recursion.uses);
        let mut opened = rules.recursion.state.clone();
        let mut needed = Vec::new();
        let mut silent = blanks(rules);
        for labels in drawings {
            let drawn = Drawn::new(rules, labels);
            if drawn.blanks.iter().any(|blank| silent.contains(blank)) {
                silent.clear();
            }
            drawn.rules.iter().for_each(|&rule| opened[rule] = false);
            let in_reach = (0..opened.len()).filter(|&rule| rules.recursion.reached[rule]);
            let holders = in_reach.filter(|&rule| drawn.is_in(rules, &rules.rules[rule].body));
            let above = reach(&users, holders, |_| true);
            needed.extend(above.into_iter().filter(|rule| !drawn.rules.contains(rule)));
        }
        needed.into_iter().for_each(|rule| opened[rule] = true);
        Self::fix(rules, opened, &rules.fixed, silent)
    }

    fn fix(
        rules: &Rules,
        mut opened: Vec<bool>,
        fixed: &[(RuleId, bool)],
        silent: Vec<&'static str>,
    ) -> Self {
        // `open c` shows nothing in `a = b`, `b = c "x"` unless `b` is opened too.
        let asked = fixed.iter().filter(|(_, open)| *open).map(|&(rule, _)| rule);
        let above = reach(&users(&rules.recursion.uses), asked, |_| true);
        above.into_iter().for_each(|rule| opened[rule] = true);
        fixed.iter().for_each(|&(rule, open)| opened[rule] = open);
        opened[rules.start] = true;
        Self { opened, silent }
    }

    pub fn opens(&self, rule: RuleId) -> bool {
        self.opened.get(rule) == Some(&true)
    }

    /// Whether a name in the grammar with this key is no symbol.
    pub fn silences(&self, key: &str) -> bool {
        self.silent.contains(&key)
    }
}

/// The names for white space that mean just that. A grammar may restate `CRLF`, but its own
/// `cr = "create" title` is a step, which a drawing must not be able to leave out.
fn blanks(rules: &Rules) -> Vec<&'static str> {
    let is_word = |leaf: &Expr| match &leaf.kind {
        ExprKind::String { text, .. } => text.contains(char::is_alphanumeric),
        ExprKind::Name(name) => !BLANKS.contains(&&*name.to_lowercase()),
        _ => false,
    };
    let is_blank = |name: &&str| {
        let mut has_word = false;
        if let Some(rule) = rules.spelled(name) {
            rules.rules[rule].body.for_each_leaf(&mut |leaf| has_word |= is_word(leaf));
        }
        !has_word
    };
    BLANKS.into_iter().filter(is_blank).collect()
}

/// The symbols of one drawing, in the grammar's terms.
#[derive(Default)]
struct Drawn {
    rules: rustc_hash::FxHashSet<RuleId>,
    /// The keys of its symbols that name no rule.
    others: Keys,
    blanks: Vec<&'static str>,
}

impl Drawn {
    fn new(rules: &Rules, labels: &[&Expr]) -> Self {
        let mut drawn = Self::default();
        for label in labels {
            label.for_each_leaf(&mut |leaf| {
                let Some(symbol) = Symbol::of(leaf) else { return };
                if symbol.form == Form::Name {
                    drawn.blanks.extend(BLANKS.iter().find(|&&blank| blank == symbol.key));
                }
                match leaf.name().and_then(|name| rules.named_by(name)) {
                    Some(rule) => drawn.rules.insert(rule),
                    None => drawn.others.insert(symbol.key),
                };
            });
        }
        drawn
    }

    fn is_in(&self, rules: &Rules, body: &Expr) -> bool {
        let mut found = false;
        body.for_each_leaf(&mut |leaf| {
            found |= match leaf.name().and_then(|name| rules.find(name)) {
                Some(rule) => self.rules.contains(&rule),
                None => Symbol::of(leaf).is_some_and(|symbol| self.others.contains(&symbol.key)),
            };
        });
        found
    }
}
