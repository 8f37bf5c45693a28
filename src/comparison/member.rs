//! One encoding of a spec, and the machines that have been made from it.

use std::cell::RefCell;
use std::sync::Arc;

use crate::base::{Diagnostic, Limits};
use crate::meaning::{Figure, Level, Machine, Rules, View};
use crate::project::{Encoding, EncodingId, Subject, Subjects};

pub struct Member<'a> {
    pub id: EncodingId,
    pub encoding: &'a Encoding,
    pub subject: Subject<'a>,
    /// What messages call it: "the grammar", or "the grammar in a.abnf" if there are two.
    pub title: String,
    /// Whether its figure has taken names or markers from the other members.
    pub amended: bool,
    /// Trying readings asks for the same machine more than once.
    made: RefCell<Vec<Made>>,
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
        Self { id, encoding, subject, title, amended: false, made: RefCell::default() }
    }

    pub fn figure(&self) -> Option<&Figure<'a>> {
        self.subject.figure()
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

    /// A drawing needs a `view`. `grammar` is the spec's, whose rules its labels may name.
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
                Machine::of_figure(
                    figure,
                    &view,
                    grammar.map(|rules| (rules, level)),
                    limits,
                    span,
                )?
            }
        });
        made.push(Made { view: view.cloned(), level: level.clone(), machine: machine.clone() });
        Ok(machine)
    }
}
