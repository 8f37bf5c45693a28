//! Finds the old rule that each rule of a written-up drawing stands for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Stale, alternatives, items};
use crate::base::Span;
use crate::meaning::Symbol;
use crate::models::grammar::{Definition, Expr, ExprKind};
use crate::models::{Grammar, key};

/// Gives each rule of `wanted` the name of its old rule, if it has one: that of the same name, or
/// else the one that the same events lead to. Gives those names, in lower case.
pub fn pair(stale: Stale, wanted: &mut Grammar) -> FxHashSet<String> {
    let states = stale.rules.rules.iter().filter(|rule| stale.is_state(&rule.name));
    let mut free: FxHashMap<_, _> = states.map(|rule| (key(&rule.name), rule)).collect();
    let bodies: FxHashMap<_, _> =
        wanted.definitions.iter().map(|it| (&*it.name, &it.body)).collect();
    let by_name =
        wanted.definitions.iter().filter_map(|it| Some((&*it.name, free.remove(&key(&it.name))?)));
    let mut pairs = Vec::from_iter(by_name);
    let mut taken: FxHashSet<_> = pairs.iter().map(|&(name, _)| name).collect();
    let first = &*wanted.definitions[0].name;
    let start = free.remove(&key(stale.start()));
    let is_wrapper = start.is_some() && taken.contains(first);
    pairs.extend(start.filter(|_| taken.insert(first)).map(|start| (first, start)));
    let mut done = 0;
    while let Some(&(name, old)) = pairs.get(done) {
        let old: FxHashMap<_, _> = alternatives(&old.body).iter().filter_map(step).collect();
        for (events, next) in alternatives(bodies[name]).iter().filter_map(step) {
            let is_free = bodies.contains_key(next) && !taken.contains(next);
            let old = old.get(&events).filter(|_| is_free).and_then(|it| free.remove(&key(it)));
            pairs.extend(old.filter(|_| taken.insert(next)).map(|old| (next, old)));
        }
        done += 1;
    }

    let names: FxHashMap<_, _> =
        pairs.into_iter().map(|(new, old)| (new.to_owned(), old.name.clone())).collect();
    let rename = |name: &mut String| names.get(name).into_iter().for_each(|it| name.clone_from(it));
    for rule in &mut wanted.definitions {
        rename(&mut rule.name);
        rule.body.for_each_leaf_mut(&mut |leaf| {
            if let ExprKind::Name(name) = &mut leaf.kind {
                rename(name);
            }
        });
    }
    // In `door = closed` the start rule is no state of the drawing, and only leads to the first.
    if is_wrapper {
        let body = Expr::new(ExprKind::Name(wanted.definitions[0].name.clone()), Span::default());
        let (name, name_span) = (stale.start().to_owned(), Span::default());
        wanted.definitions.insert(0, Definition { name, name_span, incremental: false, body });
    }
    let wrapper = is_wrapper.then(|| stale.start());
    names.values().map(String::as_str).chain(wrapper).map(str::to_lowercase).collect()
}

/// The key of an alternative's first symbol, and the name that it ends with.
fn step(alternative: &Expr) -> Option<(Option<String>, &str)> {
    let (last, events) = items(alternative).split_last()?;
    Some((events.first().and_then(Symbol::of).map(|symbol| symbol.key), last.name()?))
}
