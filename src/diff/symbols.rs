//! What the text that a grammar matches does not show: its directives, and the names of its states.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::runs::ended;
use super::{Change, How, Item, NEW, OLD, Part};
use crate::automata::{Edge, Ends, Graph, Key, Nfa, State, Symbol, texts, witness};
use crate::base::wording::quoted;
use crate::base::{Diagnostic, Limit, Limits};
use crate::comparison::Member;
use crate::documents::{Directives, Word};
use crate::meaning::{Detail, Keying, Level, Machine, Rules};

/// Spans are left in their own side's sources, and a refusal says which that is.
pub fn compare(
    members: &[Member; 2],
    limits: &Limits,
) -> Result<Option<Change>, (usize, Diagnostic)> {
    let [Some(old), Some(new)] = members.each_ref().map(|member| member.subject.rules()) else {
        return Ok(None);
    };
    let rules = [old, new];
    let is_state = |rules: &Rules, name: &str| {
        rules.find(name).is_some_and(|rule| rules.recursion.state[rule])
    };
    let in_both = |name: &str| rules.iter().all(|rules| is_state(rules, name));
    let directives = members.each_ref().map(|member| steering(member.encoding.directives()));
    if directives[OLD] == directives[NEW] && !new.rules.iter().any(|rule| in_both(&rule.name)) {
        return Ok(None);
    }
    let machine = |side: usize| {
        let level = Level::alone(rules[side], &Detail::default());
        members[side].machine(None, None, &level, limits).map_err(|error| (side, error))
    };
    let machines = [machine(OLD)?, machine(NEW)?];
    let keying = Keying::of(machines.iter().map(|machine| &**machine));
    let graph = |side: usize| machines[side].graph(&keying, limits).map_err(|error| (side, error));
    if graph(OLD)? != graph(NEW)? {
        // Without a directive to explain it, the rules were rewritten, and their text decides.
        let items = [OLD, NEW].map(|side| {
            let encoding = members[side].encoding;
            Item::new(&directives[side], encoding.directives().first.unwrap_or(encoding.span()))
        });
        let differ = directives[OLD] != directives[NEW];
        return Ok(differ.then(|| match items {
            [old, new] if old.name.is_empty() => Change::only(Part::Directive, NEW, new),
            [old, new] if new.name.is_empty() => Change::only(Part::Directive, OLD, old),
            items => Change::between(Part::Directive, How::Changed, items),
        }));
    }

    let named = |side: usize| {
        let entries = machines[side]
            .entries
            .iter()
            .map(|&(rule, state)| (state, &*rules[side].rules[rule].name));
        let entries = entries.filter(|&(_, name)| in_both(name)).collect();
        let refusal =
            || (side, limits.refusal(Limit::States).at(members[side].encoding.span(), ""));
        with_states(&machines[side], &keying, &entries, limits.get(Limit::States))
            .ok_or_else(refusal)
    };
    let graphs = [named(OLD)?, named(NEW)?];
    let graphs = graphs.each_ref().map(ended);
    let Some(difference) = witness(&graphs[OLD], &graphs[NEW], Ends::Compared) else {
        return Ok(None);
    };
    let mut run = difference.run;
    // The run may go on in the version that enters no state here, while the other must enter one.
    if run.last().is_none_or(|key| !key.is_state()) || difference.on_ending {
        run.truncate(run.len() - usize::from(!difference.on_ending));
        let [old, new] = graphs.each_ref().map(|graph| states_after(graph, &run));
        let entered = old.symmetric_difference(&new).chain(&old).next();
        run.extend(entered.map(|&key| key.clone()));
    }
    let (states, steps): (Vec<_>, Vec<_>) = run.into_iter().partition(|key| key.is_state());
    let items = rules.map(|rules| {
        let entered = states.last().and_then(|key| rules.find(key.text()));
        let rule = &rules.rules[entered.unwrap_or(rules.start)];
        Item::new(&rule.name, rule.span)
    });
    let remark =
        format!("the run {} enters it in one version only", quoted(&texts(&steps).join(" → ")));
    Ok(Some(Change::between(Part::State, How::Changed, items).remark(remark)))
}

/// The keys of the states that may be entered after `run`.
fn states_after<'a>(graph: &'a Graph, run: &[Key]) -> BTreeSet<&'a Key> {
    let exits = |state| {
        graph
            .dfa()
            .transitions(state)
            .iter()
            .map(|&(symbol, to)| (&graph.keys()[symbol as usize], to))
    };
    let state =
        run.iter().try_fold(0, |state, key| Some(exits(state).find(|exit| exit.0 == key)?.1));
    state.into_iter().flat_map(exits).map(|(key, _)| key).filter(|key| key.is_state()).collect()
}

/// The directives that change which runs a grammar stands for.
fn steering(directives: &Directives) -> String {
    let Directives { start, end, hide, alias, .. } = directives;
    let listed = |(name, words): (&str, &Vec<Word>)| {
        let words: Vec<_> = words.iter().map(|word| &*word.text).collect();
        (!words.is_empty()).then(|| format!("{name} {}", words.join(", ")))
    };
    let lists = [("start", start), ("end", end), ("hide", hide)].into_iter().filter_map(listed);
    let aliases =
        alias.iter().map(|(label, meaning)| format!("alias \"{}\" = {meaning}", label.text));
    lists.chain(aliases).collect::<Vec<_>>().join("; ")
}

/// The graph of a machine in which leaving each of `entries` takes a step, keyed as a state's name.
fn with_states(
    machine: &Machine,
    keying: &Keying,
    entries: &FxHashMap<State, &str>,
    budget: usize,
) -> Option<Graph> {
    let (mut keys, mut ends, mut edges) =
        (machine.alphabet(keying), machine.nfa.ends.clone(), Vec::new());
    for state in 0..machine.nfa.states() as State {
        let mut from = state;
        if let Some(name) = entries.get(&state) {
            from = ends.len() as State;
            let may_end = std::mem::take(&mut ends[state as usize]);
            ends.push(may_end);
            edges.push(Edge { symbol: keys.len() as Symbol, ..Edge::silent(state, from) });
            keys.push(Key::state(name.to_lowercase()));
        }
        edges.extend(machine.nfa.edges(state).iter().map(|edge| Edge { from, ..*edge }));
    }
    Graph::new(&Nfa::new(machine.nfa.starts.clone(), ends, &edges), &keys, budget).ok()
}
