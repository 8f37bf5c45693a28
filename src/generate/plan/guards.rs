//! Which guards of a stale drawing must give way to the authority's.
//!
//! One that is only worded differently stays, since nothing says that it is wrong.

use std::collections::BTreeSet;

use super::routes::Drawn;
use crate::models::action::counters;
use crate::models::guard::Guard;

#[derive(Default)]
pub struct Guards {
    counters: BTreeSet<String>,
    /// The variables that both drawings use.
    shared: BTreeSet<String>,
    /// Whether the authority has any guard, and any action. If not, the others were not compared.
    pub compared: [bool; 2],
}

impl Guards {
    pub fn new(stale: Drawn, authority: Drawn) -> Self {
        let [own, right] = [stale, authority].map(|drawn| {
            let guards = drawn.clauses.values().flat_map(|it| &it.guards).map(|it| Guard::new(it));
            let variables =
                |it: Guard| Vec::from_iter(it.variables().into_iter().map(String::from));
            BTreeSet::from_iter(guards.flat_map(variables))
        });
        let all = stale.clauses.values().chain(authority.clauses.values());
        let has_actions = authority.clauses.values().any(|it| !it.action.is_empty());
        Self {
            counters: all.flat_map(|it| counters(&it.action)).collect(),
            shared: &own & &right,
            compared: [!right.is_empty(), has_actions],
        }
    }

    pub fn are_same(&self, a: &str, b: &str) -> bool {
        a == b || self.equal(&[a], &[b]) == Some(true)
    }

    /// Whether the guards that two drawings put on one step are proved to say different things.
    pub fn clash(&self, own: &[&str], right: &[&str]) -> bool {
        let is_known =
            |guard: &str| Guard::new(guard).variables().iter().all(|it| self.shared.contains(*it));
        let differ =
            |a: &str, b: &str| is_known(a) && is_known(b) && self.equal(&[a], &[b]) == Some(false);
        self.equal(own, right) == Some(false)
            && own.iter().any(|a| right.iter().any(|b| differ(a, b)))
    }

    /// Whether any of `a` holds just when any of `b` does. `None` if one is no guard.
    fn equal(&self, a: &[&str], b: &[&str]) -> Option<bool> {
        let [a, b] = [a, b].map(|all| {
            let guards = all.iter().map(|text| (!text.is_empty()).then(|| Guard::new(text)));
            guards.collect::<Option<_>>().map(Guard::Any)
        });
        a?.equals(&b?, &self.counters)
    }
}
