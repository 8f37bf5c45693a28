//! The states of a machine, as few as can be drawn while each state rule stays a state.

use rustc_hash::FxHashMap;

use crate::automata::{Edge, Graph, Key, Nfa, SILENT, State};
use crate::base::{Diagnostic, Limit, Limits, Span};
use crate::meaning::{Machine, RuleId, Symbol};

/// Repeating fewer arrows than this reads better than a silent arrow to the state that has them.
const WORTH_SHARING: usize = 4;

/// State 0 is the start.
#[derive(Debug, Clone, Default)]
pub struct Chart {
    pub states: Vec<Stop>,
}

#[derive(Debug, Clone, Default)]
pub struct Stop {
    pub name: Option<String>,
    pub end: bool,
    /// The state rule that it lies in.
    zone: u32,
    /// Each label, empty if silent, and the state that it leads to. In source order.
    pub steps: Vec<(String, usize)>,
}

/// What a symbol of the automaton below stands for. Marking each state with its rule keeps
/// minimisation from merging the states of two rules.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Step {
    Label(String),
    Within(u32),
    Enter(RuleId),
}

impl Chart {
    /// `names` has the state rules, if the machine is of a grammar that has any.
    pub fn new(
        machine: &Machine,
        label: impl Fn(&Symbol) -> String,
        names: &FxHashMap<RuleId, String>,
        limits: &Limits,
        span: Span,
    ) -> Result<Self, Diagnostic> {
        let mut chart = Self::whole(machine, label, names, limits, span)?;
        chart.share_steps();
        Ok(chart.in_order())
    }

    /// As [`Self::new`], but each state has all its steps itself.
    pub fn whole(
        machine: &Machine,
        label: impl Fn(&Symbol) -> String,
        names: &FxHashMap<RuleId, String>,
        limits: &Limits,
        span: Span,
    ) -> Result<Self, Diagnostic> {
        let named = machine.entries.iter().filter(|(rule, _)| names.contains_key(rule));
        let entered: FxHashMap<_, _> = named.map(|&(rule, entry)| (entry, rule)).collect();
        let mut steps: Vec<(Step, Span)> = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut number = |step: Step, span: Span| {
            let number = *numbers.entry(step.clone()).or_insert(steps.len());
            steps.extend((number == steps.len()).then_some((step, span)));
            steps[number].1 = steps[number].1.min(span);
            number as u32
        };
        let mut edges = Vec::new();
        for state in 0..machine.nfa.states() as State {
            if !names.is_empty() {
                let symbol = number(Step::Within(machine.zones[state as usize]), span);
                edges.push(Edge { symbol, ..Edge::silent(state, state) });
            }
            for edge in machine.nfa.edges(state) {
                let symbol = match (machine.step(edge), entered.get(&edge.to)) {
                    (Some((symbol, span)), _) => number(Step::Label(label(symbol)), span),
                    (None, Some(&rule)) => number(Step::Enter(rule), span),
                    (None, None) => SILENT,
                };
                edges.push(Edge { symbol, ..*edge });
            }
        }
        let nfa = Nfa::new(machine.nfa.starts.clone(), machine.nfa.ends.clone(), &edges);
        let keys: Vec<_> = (0..steps.len()).map(|number| Key::event(number.to_string())).collect();
        let graph = Graph::new(&nfa, &keys, limits.get(Limit::States));
        let graph = graph.map_err(|_| limits.refusal(Limit::States).at(span, ""))?;
        let steps: Vec<_> = graph
            .keys()
            .iter()
            .filter_map(|key| steps.get(key.text().parse::<usize>().ok()?))
            .collect();

        let mut states = vec![Stop::default(); graph.dfa().states()];
        let first = machine.nfa.starts.first().and_then(|start| entered.get(start));
        states[0].name = first.map(|rule| names[rule].clone());
        for state in 0..states.len() {
            let mut transitions = graph.dfa().transitions(state as State).to_vec();
            transitions.sort_by_key(|&(symbol, _)| steps[symbol as usize].1);
            for (symbol, to) in transitions {
                match &steps[symbol as usize].0 {
                    Step::Label(label) => states[state].steps.push((label.clone(), to as usize)),
                    Step::Within(zone) => states[state].zone = *zone,
                    Step::Enter(rule) => {
                        states[to as usize].name = Some(names[rule].clone());
                        states[state].steps.push((String::new(), to as usize));
                    }
                }
            }
            states[state].end = graph.dfa().may_end(state as State);
        }
        let mut chart = Self { states };
        chart.skip_handovers();
        Ok(chart)
    }

    /// Leads past each state that does nothing but enter a rule.
    fn skip_handovers(&mut self) {
        let onward = |stop: &Stop| match &stop.steps[..] {
            [(label, to)] if label.is_empty() && stop.name.is_none() && !stop.end => Some(*to),
            _ => None,
        };
        let onward: Vec<_> = self.states.iter().map(onward).collect();
        for (_, to) in self.states.iter_mut().flat_map(|stop| &mut stop.steps) {
            *to = onward[*to].unwrap_or(*to);
        }
    }

    /// A row of `n` options has n² transitions. Where a state can do all that the next one can, one
    /// silent arrow says so.
    fn share_steps(&mut self) {
        let whole = self.states.clone();
        for (state, stop) in self.states.iter_mut().enumerate() {
            let own: rustc_hash::FxHashSet<_> = whole[state].steps.iter().collect();
            let covered = |&next: &usize| {
                let Stop { steps, end, .. } = &whole[next];
                (WORTH_SHARING..own.len()).contains(&steps.len())
                    && whole[next].zone == whole[state].zone
                    && (stop.end || !end)
                    && steps.iter().all(|step| own.contains(step))
            };
            let mut nexts: Vec<_> = stop.steps.iter().map(|&(_, to)| to).collect();
            nexts.sort_by_key(|&next| (std::cmp::Reverse(whole[next].steps.len()), next));
            nexts.dedup();
            if let Some(next) = nexts.into_iter().find(covered) {
                let shared: rustc_hash::FxHashSet<_> = whole[next].steps.iter().collect();
                stop.steps.retain(|step| !shared.contains(step));
                stop.steps.push((String::new(), next));
                stop.end &= !whole[next].end;
            }
        }
    }

    /// The states that the start reaches, breadth-first.
    pub fn in_order(mut self) -> Self {
        let mut numbers = FxHashMap::from_iter([(0, 0)]);
        let mut order = vec![0];
        let mut states = Vec::new();
        while let Some(&old) = order.get(states.len()) {
            let mut stop = std::mem::take(&mut self.states[old]);
            for (_, to) in &mut stop.steps {
                *to = *numbers.entry(*to).or_insert_with(|| {
                    order.push(*to);
                    order.len() - 1
                });
            }
            states.push(stop);
        }
        Self { states }
    }
}
