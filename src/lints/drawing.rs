//! The rules for drawings.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::at_each;
use crate::automata::State;
use crate::base::wording::{count, list, quoted};
use crate::base::{Code, Diagnostic, Excerpt, Limits, Severity, Span};
use crate::meaning::{Arrow, Figure, Labels, Machine, Role, Show, View};
use crate::models::drawing::{Heads, Kind, NodeId};
use crate::models::{Reading, key};
use crate::notations::Notation;
use crate::notations::mermaid::{self, Form};
use crate::project::Encoding;

/// What Mermaid draws unless a site allows more: UTF-16 code units, and links in a flowchart.
const MOST_TEXT: usize = 50_000;
const MOST_LINKS: usize = 500;

const ERROR_WORDS: [&str; 5] = ["error", "fail", "exception", "timeout", "timedout"];

/// Where the runs of a drawing can go, whatever their symbols.
pub struct Paths<'a> {
    figure: &'a Figure<'a>,
    pub machine: Arc<Machine>,
    /// Whether some run gets to each node.
    reached: Vec<bool>,
}

impl<'a> Paths<'a> {
    /// `machine` has the figure's paths, if one was at hand. `span` is where a refusal points.
    pub fn new(
        figure: &'a Figure,
        machine: Option<Arc<Machine>>,
        limits: &Limits,
        span: Span,
    ) -> Result<Self, Diagnostic> {
        let silent = || {
            let mut view = View::alone(figure, figure.own_reading());
            view.boxes.fill(Show::Silent);
            view.labels = Labels::None;
            Machine::of_figure(figure, &view, None, limits, span).map(Arc::new)
        };
        let machine = machine.map_or_else(silent, Ok)?;
        let reached = nodes_of(figure, &machine, &machine.reached);
        Ok(Self { figure, machine, reached })
    }

    pub fn unreachable(&self) -> Option<Diagnostic> {
        unreachable(self.figure, &self.machine, Severity::Warning)
    }

    /// The states that no run gets to, and that [`Self::unreachable`] has no arrow to point at for.
    /// Without a start marker a drawing may be no machine, and a box on its own is a legend.
    pub fn isolated(&self) -> Option<Diagnostic> {
        let figure = self.figure;
        figure.nodes.iter().find(|node| node.kind == Kind::Start)?;
        self.reached.iter().find(|&&reached| !reached)?;
        let mut connected = self.reached.clone();
        for arrow in figure.arrows() {
            connected[arrow.to] = true;
            connected[arrow.from] |= counts(figure, arrow);
        }
        let is_state = |id: NodeId| figure.nodes[id].linked || !figure.notation.is_traced();
        let alone = boxes(figure, |id| !connected[id] && is_state(id));
        let found = about(figure, alone, Code::Isolated, |names| format!("no run gets to {names}"));
        Some(found?.help("draw the way there, or remove what is left over"))
    }

    /// Nothing, if no run ends: such a machine is meant to go on for ever.
    pub fn endless(&self) -> Option<Diagnostic> {
        let nfa = &self.machine.nfa;
        let ending = nfa.ending();
        nfa.starts.iter().find(|&&start| ending[start as usize])?;
        let ending = nodes_of(self.figure, &self.machine, &ending);
        let trapped = boxes(self.figure, |id| self.reached[id] && !ending[id]);
        let message = |names: &str| format!("no end can be reached from {names}");
        let found = about(self.figure, trapped, Code::Endless, message)?;
        Some(found.help("draw the way out, or let runs stop there with `triglot: end NAME, …`"))
    }

    pub fn stuck_errors(&self) -> Option<Diagnostic> {
        let (figure, nfa) = (self.figure, &self.machine.nfa);
        let moves = |state| !nfa.edges(state as State).is_empty();
        let moving = nodes_of(figure, &self.machine, &Vec::from_iter((0..nfa.states()).map(moves)));
        let is_error = |id: NodeId| {
            figure.name(id).is_some_and(|name| ERROR_WORDS.iter().any(|w| name.key.contains(w)))
        };
        let stuck = boxes(figure, |id| {
            self.reached[id] && !moving[id] && !figure.nodes[id].terminal && is_error(id)
        });
        let message = |names: &str| format!("there is no way on from {names}");
        let found = about(figure, stuck, Code::StuckError, message)?;
        Some(found.help("draw the recovery, or an arrow to an end marker"))
    }
}

/// Whether each node is active in any of the chosen states.
fn nodes_of(figure: &Figure, machine: &Machine, chosen: &[bool]) -> Vec<bool> {
    let mut nodes = vec![false; figure.nodes.len()];
    for state in (0..chosen.len() as State).filter(|&state| chosen[state as usize]) {
        for &node in machine.nodes(&state) {
            nodes.get_mut(node as usize).into_iter().for_each(|active| *active = true);
        }
    }
    nodes
}

/// The chosen boxes that have text.
fn boxes(figure: &Figure, chosen: impl Fn(NodeId) -> bool) -> impl Iterator<Item = NodeId> {
    let nodes = figure.drawing.iter().filter(move |&(id, _)| chosen(id));
    let boxes = nodes.filter(|(_, node)| matches!(node.kind, Kind::Box | Kind::Decision));
    boxes.filter(|(_, node)| !node.label.trim().is_empty()).map(|(id, _)| id)
}

/// What a message calls a node.
pub fn called<'a>(figure: &'a Figure, id: NodeId) -> &'a str {
    let node = &figure.drawing.nodes[id];
    match (figure.name(id), node.kind) {
        (Some(name), _) => &name.text,
        (None, Kind::Start | Kind::End) => "[*]",
        (None, _) if node.label.is_empty() => &node.id,
        (None, _) => &node.label,
    }
}

/// One warning for all of `nodes`, if there are any.
fn about(
    figure: &Figure,
    nodes: impl Iterator<Item = NodeId>,
    code: Code,
    message: impl Fn(&str) -> String,
) -> Option<Diagnostic> {
    let nodes: Vec<_> = nodes.collect();
    let names = list(nodes.iter().map(|&id| called(figure, id)), "or");
    let places = nodes.iter().map(|&id| (figure.span(id), String::new()));
    (!nodes.is_empty()).then(|| at_each(Diagnostic::warning(code, message(&names)), places))
}

/// Whether an arrow says more than where runs start or end.
fn counts(figure: &Figure, arrow: Arrow) -> bool {
    let is_marker = |node: NodeId| matches!(figure.nodes[node].kind, Kind::Start | Kind::End);
    arrow.label.is_some() || !(is_marker(arrow.from) || is_marker(arrow.to))
}

pub fn unreachable(figure: &Figure, machine: &Machine, severity: Severity) -> Option<Diagnostic> {
    let arrows = machine.unreached.iter().map(|&arrow| figure.arrow(arrow));
    let lost: Vec<_> = arrows.filter(|&arrow| counts(figure, arrow)).collect();
    let message = match lost.len() {
        0 => return None,
        1 => "no run reaches this arrow, so nothing verifies it".to_owned(),
        many => format!("no run reaches {}, so nothing verifies them", count(many, "arrow")),
    };
    let places = lost.iter().map(|arrow| {
        let source =
            figure.name(arrow.from).map(|name| format!("no run gets to {}", quoted(&name.text)));
        (arrow.span, source.unwrap_or_default())
    });
    Some(at_each(Diagnostic::new(severity, Code::Unreachable, message), places).help(
        "draw the way there, or name the boxes where runs begin with `triglot: start NAME, …`",
    ))
}

pub fn headless(figure: &Figure) -> Option<Diagnostic> {
    if figure.one_headed || figure.drawing.script.is_some() {
        return None;
    }
    let mut links = figure.drawing.arrows.iter().filter(|arrow| arrow.heads == Heads::None);
    let first = links.next()?;
    let more = match links.count() {
        0 => String::new(),
        more => format!("and {}", count(more, "more link")),
    };
    let message = "this link has no head, so it is taken to run in reading order";
    Some(
        Diagnostic::warning(Code::Headless, message).at(first.span, more).help("draw a head on it"),
    )
}

/// Labels count as they are written, so that a guard tells two arrows apart even where it is
/// ignored. `text` is the block's.
pub fn two_ways(figure: &Figure, text: &Excerpt) -> Vec<Diagnostic> {
    // In a flowchart a label names a relation, such as `uses`, more often than an event.
    let is_machine = match figure.notation {
        Notation::Mermaid => mermaid::form(text) == Some(Form::State),
        _ => figure.own_reading() == Reading::Arrows,
    };
    let chooses = |id: NodeId| {
        let node = &figure.nodes[id];
        node.role == Role::Decision || (is_machine && node.kind != Kind::Fork)
    };
    let target = |id: NodeId| figure.name(id).map(|name| &name.key).ok_or(id);
    let mut firsts = FxHashMap::default();
    let mut found = Vec::new();
    for (index, spelling) in repeated_labels(figure) {
        let arrow = figure.arrow(index);
        let entry = firsts.entry((arrow.from, spelling)).or_insert(Some(arrow));
        let diverges = |first: &mut Arrow| target(first.to) != target(arrow.to);
        let Some(first) = entry.take_if(diverges).filter(|_| chooses(arrow.from)) else { continue };
        let [label, from, to, other] = [
            figure.written(index),
            called(figure, arrow.from),
            called(figure, arrow.to),
            called(figure, first.to),
        ]
        .map(quoted);
        found.push(
            Diagnostic::warning(Code::TwoWays, format!("{label} leads two ways from {from}"))
                .at(arrow.span, format!("to {to}"))
                .at(first.span, format!("and to {other}"))
                .help("tell them apart with guards, as in `retry [n < 3]`"),
        );
    }
    found
}

/// The key of an arrow's label as it is written, with a guard that has a column of its own.
pub fn spelling(figure: &Figure, arrow: usize) -> String {
    let guard = figure.drawing.clauses_of(arrow).map_or("", |clauses| &clauses.guard);
    key(figure.written(arrow)) + &key(guard)
}

/// The labelled arrows of each node that may have one label twice. Each comes with a number that
/// stands for the key of its label as written.
fn repeated_labels(figure: &Figure) -> Vec<(usize, usize)> {
    let mut of_key = FxHashMap::default();
    let mut of_label = FxHashMap::default();
    let mut number = |(index, arrow): (usize, Arrow)| {
        let guard = figure.drawing.clauses_of(index).map(|clauses| &clauses.guard);
        let number = *of_label.entry((arrow.label?, guard)).or_insert_with(|| {
            let next = of_key.len();
            *of_key.entry(spelling(figure, index)).or_insert(next)
        });
        Some((index, number))
    };
    // One word for each node sifts out most of them, far faster than a table of pairs would.
    let mut seen = vec![0u64; figure.nodes.len()];
    let mut suspects = FxHashSet::default();
    for (index, number) in figure.arrows().enumerate().filter_map(&mut number) {
        let (from, bit) = (figure.arrow(index).from, 1 << (number % 64));
        if seen[from] & bit != 0 {
            suspects.insert(from);
        }
        seen[from] |= bit;
    }
    let arrows = figure.arrows().enumerate().take_while(|_| !suspects.is_empty());
    arrows.filter(|(_, arrow)| suspects.contains(&arrow.from)).filter_map(number).collect()
}

/// A diamond with one plain way out may be no more than a shape, or a place where ways meet. So a
/// decision must ask a question, or have half of its answers, to lack one.
pub fn unanswered(figure: &Figure) -> Vec<Diagnostic> {
    let decides =
        |id: &NodeId| figure.nodes[*id].role == Role::Decision && figure.nodes[*id].linked;
    let decisions = figure.ids().filter(decides);
    let mut exits: BTreeMap<NodeId, Vec<Arrow>> = decisions.map(|id| (id, Vec::new())).collect();
    if exits.is_empty() {
        return Vec::new();
    }
    for arrow in figure.arrows() {
        exits.entry(arrow.from).and_modify(|exits| exits.push(arrow));
    }
    let affirms = |arrow: Arrow| {
        let answer = figure.label(arrow).filter(|_| figure.is_answer(arrow));
        answer.map(|answer| answer.key.starts_with(['y', 't']))
    };
    let reports = exits.into_iter().filter_map(|(id, exits)| {
        let name = called(figure, id);
        let lack = match exits.first().and_then(|&first| affirms(first)) {
            Some(yes) if exits.iter().all(|&exit| affirms(exit) == Some(yes)) => {
                if yes {
                    "has a way out for yes, and none for no"
                } else {
                    "has a way out for no, and none for yes"
                }
            }
            _ if !name.ends_with('?') || exits.len() > 1 => return None,
            // The state asks, and the choice after it holds the answers.
            _ if exits.iter().any(|exit| figure.nodes[exit.to].kind == Kind::Choice) => {
                return None;
            }
            _ if exits.is_empty() => "has no way out",
            _ => "has only one way out",
        };
        let message = format!("the decision {} {lack}", quoted(name));
        let found = Diagnostic::warning(Code::Unanswered, message).at(figure.span(id), "");
        Some(found.help("draw an arrow for each answer"))
    });
    reports.collect()
}

pub fn mermaid_size(encoding: &Encoding) -> Option<Diagnostic> {
    let text = Some(&encoding.block.text).filter(|_| encoding.notation == Notation::Mermaid)?;
    // Mermaid takes comments out before it measures.
    let units = |text: &str| if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
    let mut length = units(text.text());
    if text.text().contains("%%") {
        let lines = text.text().split_inclusive('\n');
        length -=
            lines.filter(|line| line.trim_start().starts_with("%%")).map(units).sum::<usize>();
    }
    let arrows = encoding.drawing().map_or(0, |drawing| drawing.arrows.len());
    let message = if length > MOST_TEXT {
        format!("this diagram has {length} characters, and Mermaid draws at most {MOST_TEXT}")
    } else if arrows > MOST_LINKS && mermaid::form(text) == Some(Form::Flowchart) {
        format!("this flowchart has {arrows} arrows, and Mermaid 11 draws at most {MOST_LINKS}")
    } else {
        return None;
    };
    let found = Diagnostic::warning(Code::MermaidSize, message).at(encoding.span(), "");
    Some(found.help("split it, or draw less detail"))
}
