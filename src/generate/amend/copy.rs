//! Makes one grammar follow another, rule by rule.

use rustc_hash::FxHashMap;

use super::reached;
use crate::base::wording::quoted;
use crate::base::{Diagnostic, Mark};
use crate::matcher::{Language, Scope, changes};
use crate::models::Grammar;
use crate::models::grammar::Definition;
use crate::project::{EncodingId, Subjects};

/// The grammars to try for the second of `pair`: with only the rules that are at fault replaced,
/// and then with all that the first has too. Each comes with the rules that it deletes uncompared.
pub fn follow(
    subjects: &Subjects,
    pair: [EncodingId; 2],
    old: &Grammar,
) -> Result<Vec<(Grammar, Vec<Mark>)>, Diagnostic> {
    let [right, stale] = pair.map(|id| Language::of(subjects, id, None));
    let (right, stale) = (right?, stale?);
    let wanted = subjects.definitions(pair[0], &right.rules, true);
    let found = changes([&right, &stale], Scope::All, &subjects.project.limits)?;
    let names = |[new, old]: [usize; 2]| (stale.name(old).to_lowercase(), right.name(new));
    let faulty = found.pairs.iter().filter(|it| it.is_innermost).map(|it| names(it.rules));
    let all = wanted.definitions.iter().map(|rule| (rule.name.to_lowercase(), &*rule.name));
    let all = all.chain([names([right.rules.start, stale.rules.start])]);

    let (by_name, start) = (wanted.by_name(), stale.name(stale.rules.start));
    let was_used = reached(old, [start], |_| true);
    let in_reach = reached(&wanted, [right.name(right.rules.start)], |_| true);
    let apart = wanted.definitions.iter().map(|rule| &*rule.name);
    let apart = Vec::from_iter(apart.filter(|name| !in_reach.contains(&name.to_lowercase())));
    let replacing = |mut sources: FxHashMap<String, &str>| {
        let replaced = sources.clone();
        let mut new = Grammar::default();
        for rule in &old.definitions {
            let name = rule.name.to_lowercase();
            let source = sources.remove(&name).and_then(|it| by_name.get(&it.to_lowercase()));
            let renamed = |&it: &&Definition| Definition { name: rule.name.clone(), ..it.clone() };
            new.definitions.extend(source.into_iter().flatten().map(renamed));
            new.definitions.extend((!replaced.contains_key(&name)).then(|| rule.clone()));
        }
        let is_new = |rule: &&Definition| {
            stale.rules.find(&rule.name).is_none_or(|id| stale.rules.rules[id].core)
        };
        new.definitions.extend(wanted.definitions.iter().filter(is_new).cloned());
        let used = reached(&new, apart.iter().copied().chain([start]), |_| true);
        let gone = new.definitions.extract_if(.., |rule| !used.contains(&rule.name.to_lowercase()));
        let lost =
            gone.filter(|rule| !is_new(&rule) && !was_used.contains(&rule.name.to_lowercase()));
        let lost = lost
            .map(|it| Mark { span: it.name_span, text: format!("the rule {}", quoted(&it.name)) });
        let lost = lost.collect();
        (new, lost)
    };
    Ok(vec![replacing(faulty.collect()), replacing(all.collect())])
}
