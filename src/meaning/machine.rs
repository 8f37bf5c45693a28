//! An encoding as an automaton, with the way back from each edge to its place in the source.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::builder::NO_ARROW;
use super::expand::Expander;
use super::{
    Figure, Flow, Form, Guards, Keying, Keys, Level, RuleId, Rules, Show, Symbol, Unrolled, View,
    script,
};
use crate::automata::{
    Closure, Edge, Exhausted, Graph, Key, Marking, Nfa, SILENT, State, interleave,
};
use crate::base::{Diagnostic, Limit, Limits, Span};

#[derive(Debug)]
pub struct Machine {
    pub nfa: Nfa,
    /// Rules that stayed symbols, in order, and whether that was because they nest.
    pub kept: Vec<(RuleId, bool)>,
    /// The entry of each opened state rule.
    pub entries: Vec<(RuleId, State)>,
    /// Whether some run reaches each state.
    pub reached: Vec<bool>,
    /// Arrows that no run reaches.
    pub unreached: Vec<usize>,
    /// For a grammar, the state rule that each state lies in.
    pub zones: Vec<u32>,
    /// If its counters were unrolled, the machine with the loops as they are drawn.
    pub rolled: Option<Arc<Machine>>,
    /// If several states can be active at once, or counters were unrolled, the places that each
    /// state of `nfa` stands for.
    markings: Option<Vec<Marking>>,
    /// In order, the states from which a box's name is read.
    box_entries: Vec<State>,
    symbols: Vec<Symbol>,
    /// Whether some run has each symbol.
    used: Vec<bool>,
    origins: Vec<Span>,
    /// For each origin, the arrow that its edge begins.
    arrows: Vec<u32>,
    /// The last graph that was made, and the keys that it was made with.
    graph: Mutex<Option<(Vec<Key>, Arc<Graph>)>>,
    span: Span,
}

/// Where a run has come to.
#[derive(Debug, Default)]
pub struct Standing<'a> {
    /// An edge by which each symbol of the run was taken, as its symbol and its place.
    pub taken: Vec<(&'a Symbol, Span)>,
    /// What may come next.
    pub next: Vec<(&'a Symbol, Span)>,
    pub may_end: bool,
    /// An arrow to an end, if the run may end by one.
    pub end: Option<Span>,
}

impl Machine {
    /// `span` is where a refusal points.
    pub fn of_rules(
        rules: &Rules,
        level: &Level,
        limits: &Limits,
        span: Span,
    ) -> Result<Self, Diagnostic> {
        let mut expander = Expander::new(Some((rules, level)), limits.get(Limit::States));
        let start = expander.start(rules).map_err(|Exhausted| refusal(limits, span))?;
        Self::new(expander, vec![start], &[], limits, span)
    }

    pub fn of_figure(
        figure: &Figure,
        view: &View,
        grammar: Option<(&Rules, &Level)>,
        limits: &Limits,
        span: Span,
    ) -> Result<Self, Diagnostic> {
        let mut expander = Expander::new(grammar, limits.get(Limit::States));
        let expanded = match &figure.drawing.script {
            Some(steps) => script::expand(&mut expander, figure, view, steps)
                .map(|start| (vec![start], Vec::new())),
            None => expand_flow(&mut expander, figure, view, Flow::new(figure, view.merge)?),
        };
        let (starts, sources) = expanded.map_err(|Exhausted| refusal(limits, span))?;
        Ok(Self { zones: Vec::new(), ..Self::new(expander, starts, &sources, limits, span)? })
    }

    /// `sources` has the state that each arrow leaves.
    fn new(
        expander: Expander,
        starts: Vec<State>,
        sources: &[State],
        limits: &Limits,
        span: Span,
    ) -> Result<Self, Diagnostic> {
        let Expander { builder, entries, kept, .. } = expander;
        let mut nfa = Nfa::new(starts, builder.ends, &builder.edges);
        drop(builder.edges);
        let mut markings = None;
        let mut active = vec![false; nfa.states()];
        if !builder.syncs.is_empty() {
            let budget = limits.get(Limit::Concurrency);
            let (flat, all) = interleave(&nfa, &builder.syncs, &builder.zones, budget)
                .map_err(|Exhausted| limits.refusal(Limit::Concurrency).at(span, ""))?;
            all.iter()
                .flat_map(|marking| marking.iter())
                .for_each(|&state| active[state as usize] = true);
            (nfa, markings) = (flat, Some(all));
        }
        let reached = nfa.reachable();
        let used = used(&nfa, &reached, builder.symbols.len());
        let active = if markings.is_some() { &active } else { &reached };
        let (mut kept, mut entries) = (Vec::from_iter(kept), Vec::from_iter(entries));
        kept.sort_unstable();
        entries.sort_unstable();
        Ok(Self {
            nfa,
            kept,
            entries,
            unreached: (0..sources.len())
                .filter(|&arrow| !active[sources[arrow] as usize])
                .collect(),
            reached,
            zones: builder.zones,
            // Interleaving numbers the states anew.
            box_entries: if markings.is_none() { builder.box_entries } else { Vec::new() },
            markings,
            symbols: builder.symbols,
            used,
            origins: builder.origins,
            arrows: builder.arrows,
            rolled: None,
            graph: Mutex::default(),
            span,
        })
    }

    /// The machine that allows only the runs which the counters of `guards` do.
    pub fn unrolled(self, guards: &Guards, limits: &Limits) -> Result<Self, Diagnostic> {
        let Unrolled { states, starts, edges, refusal } =
            Unrolled::new(&self, guards, limits, limits.get(Limit::States));
        if let Some(refusal) = refusal {
            return Err(refusal.at(self.span, ""));
        }
        let ends = states.iter().map(|&(state, _)| self.nfa.ends[state as usize]);
        let (nfa, reached) = (Nfa::new(starts, ends.collect(), &edges), vec![true; states.len()]);
        let mut unreached = BTreeSet::from_iter(self.arrows.iter().map(|&arrow| arrow as usize));
        unreached.remove(&(NO_ARROW as usize));
        edges.iter().filter_map(|edge| self.arrow(edge)).for_each(|it| _ = unreached.remove(&it));
        Ok(Self {
            used: used(&nfa, &reached, self.symbols.len()),
            nfa,
            kept: self.kept.clone(),
            entries: Vec::new(),
            reached,
            unreached: Vec::from_iter(unreached),
            zones: Vec::new(),
            markings: Some(states.iter().map(|(state, _)| self.nodes(state).into()).collect()),
            box_entries: Vec::new(),
            symbols: self.symbols.clone(),
            origins: self.origins.clone(),
            arrows: self.arrows.clone(),
            graph: Mutex::default(),
            span: self.span,
            rolled: Some(Arc::new(self)),
        })
    }

    /// The symbols that some run has.
    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().zip(&self.used).filter(|(_, used)| **used).map(|(symbol, _)| symbol)
    }

    /// The keys of those that are not states, before any are told apart.
    pub fn keys(&self) -> Keys {
        let events = self.symbols().filter(|symbol| symbol.form != Form::State);
        events.map(|symbol| symbol.key.clone()).collect()
    }

    /// The key of each symbol number.
    pub fn alphabet(&self, keying: &Keying) -> Vec<Key> {
        self.symbols.iter().map(|symbol| keying.key(symbol)).collect()
    }

    /// The symbol of an edge and its place, unless it is silent.
    pub fn step(&self, edge: &Edge) -> Option<(&Symbol, Span)> {
        Some((self.symbols.get(edge.symbol as usize)?, *self.origins.get(edge.origin as usize)?))
    }

    /// The index of the arrow that an edge begins, if it does. Its guard is tried there.
    pub fn arrow(&self, edge: &Edge) -> Option<usize> {
        self.arrows.get(edge.origin as usize).filter(|&&it| it != NO_ARROW).map(|&it| it as usize)
    }

    /// Where an edge comes from, or else the whole encoding.
    pub fn place(&self, edge: &Edge) -> Span {
        self.origins.get(edge.origin as usize).copied().unwrap_or(self.span)
    }

    /// The places that are active in `state`. Those below the number of nodes are nodes.
    pub fn nodes<'a>(&'a self, state: &'a State) -> &'a [State] {
        self.markings.as_ref().map_or(std::slice::from_ref(state), |all| &all[*state as usize])
    }

    pub fn graph(&self, keying: &Keying, limits: &Limits) -> Result<Arc<Graph>, Diagnostic> {
        self.graph_expecting(None, keying, limits)
    }

    /// The same graph, which is found sooner if it is the `expected` one.
    pub fn graph_expecting(
        &self,
        expected: Option<&Arc<Graph>>,
        keying: &Keying,
        limits: &Limits,
    ) -> Result<Arc<Graph>, Diagnostic> {
        let (keys, budget) = (self.alphabet(keying), limits.get(Limit::States));
        let mut last = self.graph.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, graph)) = last.as_ref().filter(|(made_with, _)| *made_with == keys) {
            return Ok(graph.clone());
        }
        let graph = match expected {
            Some(expected) => Graph::expecting(expected, &self.nfa, &keys, budget),
            None => Graph::new(&self.nfa, &keys, budget).map(Arc::new),
        };
        let graph = graph.map_err(|Exhausted| refusal(limits, self.span))?;
        *last = Some((keys, graph.clone()));
        Ok(graph)
    }

    /// The steps among `open` edges. A box's name is placed at the arrow that leads to the box,
    /// since a box stands on many runs and the arrow shows which is meant.
    fn steps<'a>(
        &'a self,
        open: &[&'a Edge],
    ) -> impl Iterator<Item = (&'a Edge, (&'a Symbol, Span))> {
        let enters_box = |edge: &&&Edge| {
            edge.symbol == SILENT && self.box_entries.binary_search(&edge.to).is_ok()
        };
        let arrows = open.iter().rev().filter(enters_box);
        let arrows: FxHashMap<_, _> = arrows
            .filter_map(|arrow| Some((arrow.to, *self.origins.get(arrow.origin as usize)?)))
            .collect();
        open.iter().filter_map(move |&edge| {
            let (symbol, span) = self.step(edge)?;
            Some((edge, (symbol, arrows.get(&edge.from).copied().unwrap_or(span))))
        })
    }

    /// Follows a run of keys for as long as it is allowed.
    pub fn follow(&self, run: &[Key], keying: &Keying) -> Standing<'_> {
        let keys = self.alphabet(keying);
        let mut closure = Closure::new(&self.nfa);
        let mut states = closure.of(self.nfa.starts.iter().copied()).to_vec();
        let mut standing = Standing::default();
        let (mut open, mut targets) = (Vec::new(), Vec::new());
        for key in run {
            open.clear();
            open.extend(states.iter().flat_map(|&state| self.nfa.edges(state)));
            let mut first = None;
            for (edge, step) in self.steps(&open) {
                if keys[edge.symbol as usize] == *key {
                    first.get_or_insert(step);
                    targets.push(edge.to);
                }
            }
            let Some(step) = first else { break };
            standing.taken.push(step);
            closure.of(targets.drain(..)).clone_into(&mut states);
        }
        let edges = Vec::from_iter(states.iter().flat_map(|&state| self.nfa.edges(state)));
        standing.next = self.steps(&edges).map(|(_, step)| step).collect();
        standing.next.sort_by_key(|&(_, span)| span);
        standing.may_end = states.iter().any(|&state| self.nfa.ends[state as usize]);
        let ending =
            edges.iter().filter(|edge| edge.symbol == SILENT && self.nfa.ends[edge.to as usize]);
        standing.end =
            ending.filter_map(|edge| self.origins.get(edge.origin as usize)).copied().next();
        standing
    }
}

impl Keying {
    pub fn of<'a>(machines: impl IntoIterator<Item = &'a Machine>) -> Self {
        Self::of_symbols(machines.into_iter().map(Machine::symbols))
    }
}

/// Whether some run has each of the `symbols`.
fn used(nfa: &Nfa, reached: &[bool], symbols: usize) -> Vec<bool> {
    let mut used = vec![false; symbols];
    for state in (0..nfa.states() as State).filter(|&state| reached[state as usize]) {
        let steps = nfa.edges(state).iter().filter(|edge| edge.symbol != SILENT);
        steps.for_each(|edge| used[edge.symbol as usize] = true);
    }
    used
}

fn refusal(limits: &Limits, span: Span) -> Diagnostic {
    limits.refusal(Limit::States).at(span, "")
}

/// State `n` is where a run stands once it is in place `n`. Gives the starts, and the state that
/// each arrow leaves.
fn expand_flow<'a>(
    expander: &mut Expander<'a>,
    figure: &'a Figure,
    view: &View,
    flow: Flow,
) -> Result<(Vec<State>, Vec<State>), Exhausted> {
    let mut entries = Vec::with_capacity(flow.zones.len());
    for &zone in &flow.zones {
        entries.push(expander.builder.state(zone)?);
    }
    expander.builder.ends.copy_from_slice(&flow.ends);
    for (node, &show) in figure.ids().zip(&view.boxes) {
        let Some(name) = figure.name(node).filter(|_| show != Show::Silent) else { continue };
        let (entry, span) = (expander.builder.state(flow.zones[node])?, figure.span(node));
        entries[node] = entry;
        expander.builder.box_entries.push(entry);
        if show == Show::Symbol {
            expander.label(name.meaning(), entry, node.0, span)?;
        } else {
            let symbol = expander.builder.symbol(Symbol::new(&name.text, Form::State, span));
            expander.builder.edge(entry, node.0, symbol, span);
        }
    }
    let mut sources = vec![0; figure.arrows().len()];
    expander.builder.reserve(flow.links.len());
    for link in &flow.links {
        let (from, to) = (link.from, entries[link.to as usize]);
        let Some(index) = link.arrow else {
            expander.builder.silent(from, to);
            continue;
        };
        sources[index as usize] = from;
        let (arrow, first) = (figure.arrow(index as usize), expander.builder.edges.len());
        match view.label(figure, arrow) {
            Some(label) => expander.label(label.meaning(), from, to, arrow.span)?,
            None => expander.builder.edge(from, to, SILENT, arrow.span),
        }
        expander.builder.begin(index, first, from, arrow.span);
    }
    expander.builder.syncs = flow.syncs;
    Ok((flow.starts.iter().map(|&start| entries[start as usize]).collect(), sources))
}
