//! One encoding of a spec, and the machines that have been made from it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::{Diagnostic, Limits, Text};
use crate::documents::Directives;
use crate::meaning::{Figure, Guards, Level, Machine, Rules, View};
use crate::project::{Encoding, EncodingId, Subject, Subjects};

pub struct Member<'a> {
    pub id: EncodingId,
    pub encoding: &'a Encoding,
    pub directives: &'a Directives,
    pub subject: Subject<'a>,
    /// The guards and actions of a figure's arrows, by their indexes, once its labels are split.
    pub clauses: BTreeMap<usize, Clauses>,
    /// What messages call it: "the grammar", or "the grammar in a.abnf" if there are two.
    pub title: String,
    /// Whether its figure has taken names or markers from the other members.
    pub amended: bool,
    /// The arrows that its `except` directives took out of the comparison.
    pub waived: Vec<[String; 2]>,
    /// The state of a table in code that only says where runs begin.
    pub taken_for_start: Option<String>,
    /// Trying readings asks for the same machine more than once.
    made: RefCell<Vec<Made>>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Clauses {
    /// All of them must hold.
    pub guards: Vec<Text>,
    pub action: Text,
    /// Whether they stand in the label, rather than in a column.
    pub in_label: bool,
    /// Whether that label stays whole, so that a checksum covers them.
    pub is_symbol: bool,
}

struct Made {
    view: Option<View>,
    level: Level,
    machine: Arc<Machine>,
}

impl<'a> Member<'a> {
    pub fn new(subjects: &Subjects<'a>, id: EncodingId) -> Result<Self, Diagnostic> {
        Ok(Self::of(id, &subjects.project.encodings[id], subjects.get(id)?))
    }

    /// A member that stands in the place of `encoding`, and may say something else.
    pub fn of(id: EncodingId, encoding: &'a Encoding, subject: Subject<'a>) -> Self {
        let title = format!("the {}", encoding.notation.noun());
        Self {
            id,
            encoding,
            directives: encoding.directives(),
            clauses: BTreeMap::new(),
            subject,
            title,
            amended: false,
            waived: Vec::new(),
            taken_for_start: None,
            made: RefCell::default(),
        }
    }

    /// Whether it shows only a part of the machine: it is a sketch, or has spots that are unclear.
    pub fn is_partial(&self) -> bool {
        self.encoding.sketch.is_some() || self.encoding.model().is_none()
    }

    pub fn figure(&self) -> Option<&Figure<'a>> {
        self.subject.figure()
    }

    pub fn guards(&self) -> Guards {
        let written = self.clauses.iter().map(|(&at, it)| (at, &it.guards[..], &*it.action));
        self.figure().map(|figure| Guards::new(figure, written)).unwrap_or_default()
    }

    /// A machine that has been made with the paths which the figure has alone, to save the lints
    /// making one. Labels have no bearing on those paths, unless they open a grammar's rules.
    pub fn paths(&self) -> Option<Arc<Machine>> {
        let figure = self.figure()?;
        let merge = View::merges(figure, figure.own_reading());
        let serves = |made: &&Made| {
            made.level == Level::default() && made.view.as_ref().is_some_and(|it| it.merge == merge)
        };
        self.made.borrow().iter().find(serves).map(|made| made.machine.clone())
    }

    /// A drawing needs a `view`. `grammar` is the spec's, whose rules its labels may name. A grammar
    /// has no guards, so beside one the drawing's counters are unrolled.
    pub fn machine(
        &self,
        view: Option<&View>,
        grammar: Option<&Rules>,
        level: &Level,
        limits: &Limits,
    ) -> Result<Arc<Machine>, Diagnostic> {
        let mut made = self.made.borrow_mut();
        if let Some(made) =
            made.iter().find(|made| made.view.as_ref() == view && made.level == *level)
        {
            return Ok(made.machine.clone());
        }
        let span = self.encoding.span();
        let machine = Arc::new(match &self.subject {
            Subject::Grammar(rules) => Machine::of_rules(rules, level, limits, span)?,
            Subject::Drawing(figure) => {
                let own = || View::alone(figure, figure.own_reading());
                let view = view.cloned().unwrap_or_else(own);
                let opened = grammar.map(|rules| (rules, level));
                let machine = Machine::of_figure(figure, &view, opened, limits, span)?;
                match grammar.map(|_| self.guards()).filter(|it| !it.counters.is_empty()) {
                    Some(guards) => machine.unrolled(&guards, limits)?,
                    None => machine,
                }
            }
        });
        made.push(Made { view: view.cloned(), level: level.clone(), machine: machine.clone() });
        Ok(machine)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::{Limit, Source, Span};
    use crate::lints::drawing::Paths;
    use crate::models::Reading;
    use crate::project::{Input, Project};

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn the_lints_find_the_same_paths_in_a_borrowed_machine(
            lines in "((a|b|c|failed|fork|\\[\\*\\]) --> (a|b|c|failed|\\[\\*\\]|fork)(|: x|: x\\+|: \\[y\\]\\?)\n){1,7}",
            reading in prop::sample::select(&Reading::ALL[..]),
        ) {
            let text = format!("stateDiagram\nstate fork <<fork>>\n{lines}");
            let mut limits = Limits::default();
            limits.set(Limit::Concurrency, 200);
            let input = Input::new(Source::new("a.mmd", text), None, true);
            let project = Project::load(vec![input], Limits::default(), &|_, _| Err(String::new()));
            let member = Member::new(&Subjects::new(&project), 0).unwrap();
            let figure = member.figure().unwrap();
            let made = member.machine(Some(&View::alone(figure, reading)), None, &Level::default(), &limits);
            prop_assume!(made.is_ok());
            let [borrowed, own] = [Some(member.paths().unwrap()), None].map(|machine| {
                let paths = Paths::new(figure, machine, &limits, Span::default()).unwrap();
                [paths.unreachable(), paths.isolated(), paths.endless(), paths.stuck_errors()]
            });
            prop_assert_eq!(borrowed, own);
        }
    }
}
