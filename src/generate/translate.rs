//! Chooses the way from a subject to the model that a target's writer takes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::chart::Chart;
use super::terms::Terms;
use super::{Target, draw, equations, flatten, fold, railroad, target};
use crate::base::{Diagnostic, Limits, Span};
use crate::meaning::{Figure, Flow, Level, Machine, RuleId, Rules, Symbol, View};
use crate::models::drawing::Kind;
use crate::models::{Drawing, Grammar, Reading, key};
use crate::notations::{Form, Notation};

pub struct Translator<'a> {
    pub target: Target,
    pub limits: &'a Limits,
    /// The place of the source, for errors.
    pub span: Span,
}

/// How a drawing is written up as rules.
#[derive(Clone, Copy)]
pub struct Rulebook {
    /// Whether each named state gets a rule, where the boxes are states.
    pub by_state: bool,
    /// Whether labels become names and not strings. With no choice made, only steps do.
    pub as_names: Option<bool>,
}

impl Rulebook {
    pub const FRESH: Self = Self { by_state: true, as_names: None };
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
        fold::fold(&mut rules, level, &[]);
        // A start rule that only leads back to itself is a loop, not a machine.
        let is_state = |rule: RuleId| rules.recursion.state[rule] && level.opens(rule);
        let of_states = matches!(self.target.form(), Form::Transitions | Form::StateDiagram)
            || (0..rules.rules.len()).any(|rule| rule != rules.start && is_state(rule));
        let blanks =
            if of_states { Default::default() } else { fold::fold_blanks(&mut rules, level) };
        let machine = Machine::of_rules(&rules, level, self.limits, self.span)?;
        let railroad = (!of_states).then(|| self.railroad(&machine, &rules, &blanks)).flatten();
        if let Some((mut drawing, reading)) = railroad {
            let boxes = drawing.nodes.len();
            self.finish(&mut drawing);
            drawing.railroad.take_if(|_| drawing.nodes.len() > boxes);
            return Ok((drawing, reading));
        }

        let opened = machine.entries.iter().filter(|(rule, _)| rules.recursion.state[*rule]);
        let names: FxHashMap<_, _> =
            opened.map(|&(rule, _)| (rule, rules.rules[rule].name.clone())).collect();
        // Events read better without quotes.
        let mut events = fold::needless_quotes(&machine, &rules);
        events.retain(|text| !names.is_empty() && text.starts_with(char::is_alphanumeric));
        let label = |symbol: &Symbol| fold::label_among(symbol, &events);
        let chart = Chart::new(&machine, label, &names, self.limits, self.span)?;
        self.choose_form(Reading::Arrows);
        let mut drawing = draw::as_states(&chart, self.span);
        draw::sort_arrows(&mut drawing);
        self.finish(&mut drawing);
        draw::sort_nodes(&mut drawing);
        Ok((drawing, Reading::Arrows))
    }

    /// `None` if the machine is no one expression of a size that can be drawn.
    fn railroad(
        &mut self,
        machine: &Machine,
        rules: &Rules,
        blanks: &FxHashSet<String>,
    ) -> Option<(Drawing, Reading)> {
        let shares_lines = self.target.form() == Form::Boxes;
        // A flowchart has to escape each quote, and shows by a box's shape that it holds a string.
        let is_flowchart = matches!(self.target.form(), Form::Flowchart | Form::StatesOrSteps);
        let bare =
            if is_flowchart { fold::needless_quotes(machine, rules) } else { Default::default() };
        let style = railroad::Style { shares_lines, bare, blanks };
        let drawing = railroad::draw(machine, &style, self.limits, self.span)?;
        let has_labels = drawing.arrows.iter().any(|arrow| !arrow.label.is_empty());
        let reading = if has_labels { Reading::Both } else { Reading::Boxes };
        self.choose_form(reading);
        Some((drawing, reading))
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
        flatten::keep_looks(&mut drawing, figure.drawing);
        // The arrows of a text diagram have no order but that of its rows.
        let is_marked = drawing.nodes.iter().any(|node| node.kind == Kind::Start);
        if figure.notation.is_traced() && reading == Reading::Arrows && is_marked {
            draw::sort_arrows(&mut drawing);
            draw::sort_nodes(&mut drawing);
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
        Rulebook { by_state, as_names }: Rulebook,
    ) -> Result<Grammar, Diagnostic> {
        let machine = self.machine(figure, reading)?;
        let flat =
            if by_state && reading == Reading::Arrows { self.flat(figure, reading)? } else { None };
        let mut terms = Terms::new(&machine, as_names.unwrap_or(flat.is_none()), kept);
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

    /// The same for a machine that no drawing shows state by state.
    pub fn write_up_runs(
        &self,
        machine: &Machine,
        title: &str,
        kept: &[&str],
        as_names: bool,
    ) -> Result<Grammar, Diagnostic> {
        let mut terms = Terms::new(machine, as_names, kept);
        let graph = machine.graph(terms.keying(), self.limits)?;
        Ok(target::cased(self.target, equations::compact(&graph, &mut terms, title)))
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
