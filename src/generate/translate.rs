//! Chooses the way from a subject to the model that a target's writer takes.

use rustc_hash::FxHashMap;

use super::chart::Chart;
use super::terms::Terms;
use super::{Target, draw, equations, flatten, fold, target};
use crate::base::{Diagnostic, Limits, Span};
use crate::meaning::{self, Figure, Flow, Keying, Level, Machine, Rules, Symbol, View};
use crate::models::{Drawing, Grammar, Reading, key};
use crate::notations::{Form, Notation};

pub struct Translator<'a> {
    pub target: Target,
    pub limits: &'a Limits,
    /// The place of the source, for errors.
    pub span: Span,
}

impl Translator<'_> {
    /// Chooses between a state diagram and a flowchart, where the target leaves that open.
    fn choose_form(&mut self, reading: Reading) {
        if self.target.form() == Form::StatesOrSteps {
            let is_states = reading == Reading::Arrows;
            let form = if is_states { Form::StateDiagram } else { Form::Flowchart };
            self.target = self.target.in_form(form);
        }
    }

    /// The drawing of a grammar, and how it is to be read.
    pub fn draw_rules(
        &mut self,
        mut rules: Rules,
        level: &Level,
    ) -> Result<(Drawing, Reading), Diagnostic> {
        let folded = fold::fold(&mut rules, level, &[]);
        let machine = Machine::of_rules(&rules, level, self.limits, self.span)?;
        let opened = machine.entries.iter().filter(|(rule, _)| rules.recursion.state[*rule]);
        let names: FxHashMap<_, _> =
            opened.map(|&(rule, _)| (rule, rules.rules[rule].name.clone())).collect();

        // Events read better without quotes, where they mean the same.
        let keying = Keying::of([&machine]);
        let is_event = |symbol: &Symbol| {
            let words = symbol.spelling.split(' ').all(|word| {
                word.starts_with(char::is_alphanumeric)
                    && word.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
            });
            symbol.form == meaning::Form::String { exact_case: false }
                && words
                && keying.key(symbol).text() == symbol.key
                && rules.named_by(&symbol.spelling).is_none()
        };
        let unquoted = !names.is_empty() && !folded;
        let label = |symbol: &Symbol| {
            if unquoted && is_event(symbol) {
                symbol.spelling.clone()
            } else {
                fold::label_of(symbol)
            }
        };
        let chart = Chart::new(&machine, label, &names, self.limits, self.span)?;

        let of_states = !names.is_empty()
            || matches!(self.target.form(), Form::Transitions | Form::StateDiagram);
        let reading = if of_states { Reading::Arrows } else { Reading::Boxes };
        self.choose_form(reading);
        let draw = if of_states { draw::as_states } else { draw::as_steps };
        let mut drawing = draw(&chart, self.span);
        draw::sort_arrows(&mut drawing);
        self.finish(&mut drawing);
        draw::sort_nodes(&mut drawing);
        Ok((drawing, reading))
    }

    /// A drawing again, and how it is to be read.
    pub fn redraw(
        &mut self,
        figure: &Figure,
        reading: Reading,
    ) -> Result<(Drawing, Reading), Diagnostic> {
        self.choose_form(reading);
        let is_table = self.target.form() == Form::Transitions;
        let kept = match flatten::unchanged(figure, reading, self.target) {
            Some(drawing) => Some(drawing),
            None => self.flat(figure, reading)?,
        };
        // A table has one state to a name, and a box that is a symbol cannot be renamed.
        let fits = |drawing: &Drawing| {
            !is_table || reading == Reading::Arrows || flatten::namesakes(drawing, true).is_empty()
        };
        let (mut drawing, reading) = match kept.filter(fits) {
            Some(drawing) => (drawing, reading),
            None => {
                let machine = self.machine(figure, reading)?;
                let chart = Chart::new(
                    &machine,
                    fold::label_of,
                    &FxHashMap::default(),
                    self.limits,
                    self.span,
                )?;
                (draw::as_states(&chart, self.span), Reading::Arrows)
            }
        };
        let merges = self.target.notation().is_some_and(Notation::repeats_states)
            && reading == Reading::Arrows;
        if merges || is_table {
            let namesakes = flatten::namesakes(&drawing, is_table);
            flatten::name_apart(&mut drawing, &namesakes);
        }
        self.finish(&mut drawing);
        Ok((drawing, reading))
    }

    fn finish(&self, drawing: &mut Drawing) {
        if self.target.form() == Form::Flowchart {
            draw::spell_out_markers(drawing);
        }
    }

    /// The grammar of a drawing. `title` names its start rule if no state does, and `kept` are the
    /// names of rules that will stand beside it.
    pub fn write_up(
        &self,
        figure: &Figure,
        reading: Reading,
        title: &str,
        kept: &[&str],
    ) -> Result<Grammar, Diagnostic> {
        let machine = self.machine(figure, reading)?;
        let flat = if reading == Reading::Arrows { self.flat(figure, reading)? } else { None };
        let mut terms = Terms::new(&machine, flat.is_none(), kept);
        let grammar = match flat {
            Some(drawing) => equations::by_state(&drawing, &mut terms, title),
            None => {
                figure.drawing.nodes.iter().for_each(|node| terms.reserve(key(&node.id)));
                equations::compact(&*machine.graph(terms.keying(), self.limits)?, &mut terms, title)
            }
        };
        // A label says nothing about case, so there is none to lose.
        Ok(target::cased(self.target, grammar))
    }

    pub fn machine(&self, figure: &Figure, reading: Reading) -> Result<Machine, Diagnostic> {
        Machine::of_figure(figure, &View::alone(figure, reading), None, self.limits, self.span)
    }

    /// `None` if several boxes can be active at once, or if the boxes are no states at all.
    fn flat(&self, figure: &Figure, reading: Reading) -> Result<Option<Drawing>, Diagnostic> {
        if figure.drawing.script.is_some() {
            return Ok(None);
        }
        let flow = Flow::new(figure, View::alone(figure, reading).merge)?;
        let decoration = self.target.form() != Form::Transitions;
        Ok(flow
            .syncs
            .is_empty()
            .then(|| flatten::flatten(figure, &flow, reading, decoration, self.span)))
    }
}
