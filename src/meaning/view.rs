//! Which texts of a figure count as symbols.

use rustc_hash::FxHashMap;

use super::figure::Arrow;
use super::{Figure, Keys, Label, Role};
use crate::models::Reading;
use crate::models::drawing::NodeId;
use crate::models::grammar::Expr;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct View {
    /// How each node shows.
    pub boxes: Vec<Show>,
    pub labels: Labels,
    /// Whether boxes of one name are one state.
    pub merge: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Show {
    Silent,
    Symbol,
    /// As the name of a state, for the check on names.
    State,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    None,
    ButAnswers,
    /// All but those that leave a question which is not itself shown.
    ButUnshown,
    All,
    /// All, and in a sequence diagram each with its sender and receiver.
    Addressed,
}

impl View {
    /// Every text that the reading counts, even a `start` box, a question or its `yes`.
    pub fn whole(figure: &Figure, reading: Reading) -> Self {
        let counts = |node| reading != Reading::Arrows && figure.name(node).is_some();
        let show = |node| if counts(node) { Show::Symbol } else { Show::Silent };
        Self {
            boxes: figure.ids().map(show).collect(),
            labels: if reading == Reading::Boxes { Labels::None } else { Labels::All },
            merge: Self::merges(figure, reading),
        }
    }

    pub fn merges(figure: &Figure, reading: Reading) -> bool {
        figure.merges || reading == Reading::Arrows && figure.notation.repeats_states()
    }

    /// As if the drawing stood alone: all but its `start` and `end` boxes.
    pub fn alone(figure: &Figure, reading: Reading) -> Self {
        let mut view = Self::whole(figure, reading);
        for (show, node) in view.boxes.iter_mut().zip(&figure.nodes) {
            if node.role == Role::Terminus {
                *show = Show::Silent;
            }
        }
        view
    }

    /// Without the `start` and `end` boxes, questions and answers that the authority does not name.
    /// Its symbols are `known`. So `Valid?` with its `yes` and `no` is only a fork in the way.
    pub fn without_scaffolding(figure: &Figure, reading: Reading, known: &Keys) -> Self {
        let mut view = Self::whole(figure, reading);
        if figure.nodes.iter().all(|node| node.role == Role::Plain) {
            return view;
        }
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        let names = figure.ids().filter_map(|node| figure.name(node));
        for label in names.chain(figure.arrow_labels().map(|(label, _)| label)) {
            if known.contains(&*label.key) {
                *uses.entry(&label.key).or_default() += 1;
            }
        }
        for (id, node) in figure.ids().zip(&figure.nodes) {
            let named = figure.name(id).is_some_and(|name| uses.get(&*name.key) == Some(&1));
            if node.role != Role::Plain && !named {
                view.boxes[id] = Show::Silent;
            }
        }
        let answers = figure.arrows().filter(|&arrow| figure.is_answer(arrow));
        let mut answers = answers.filter_map(|arrow| figure.label(arrow)).peekable();
        let any = answers.peek().is_some();
        if view.labels == Labels::All && any && !answers.any(|answer| known.contains(&*answer.key))
        {
            view.labels = Labels::ButAnswers;
        }
        view
    }

    /// An arrow's label, if it counts.
    pub fn label<'a>(&self, figure: &'a Figure, arrow: Arrow) -> Option<&'a Label> {
        match self.labels {
            Labels::None => None,
            Labels::ButAnswers if figure.is_answer(arrow) => None,
            Labels::ButUnshown if self.is_unshown_question(figure, arrow.from) => None,
            _ => figure.label(arrow),
        }
    }

    fn is_unshown_question(&self, figure: &Figure, node: NodeId) -> bool {
        let own = &figure.nodes[node];
        own.role == Role::Decision && own.name.is_some() && self.boxes[node] == Show::Silent
    }

    /// What the names and labels that count stand for.
    pub fn meanings<'a>(&self, figure: &'a Figure) -> Vec<&'a Expr> {
        let boxes = figure.ids().filter(|&node| self.boxes[node] == Show::Symbol);
        let labels = figure.arrow_labels().filter(|_| self.labels != Labels::None);
        let all = boxes.filter_map(|node| figure.name(node)).chain(labels.map(|(label, _)| label));
        all.map(Label::meaning).collect()
    }
}
