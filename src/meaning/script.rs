//! Expands the script of a sequence diagram.

use super::expand::Expander;
use super::{Figure, Form, Labels, Symbol, View};
use crate::automata::{Exhausted, SILENT, State, Sync};
use crate::models::drawing::Step;
use crate::models::label;

/// A sequence diagram has no parts that can be left separately.
const ZONE: u32 = 0;

/// Gives the start.
pub fn expand<'a>(
    expander: &mut Expander<'a>,
    figure: &'a Figure,
    view: &View,
    steps: &[Step],
) -> Result<State, Exhausted> {
    let (start, end) = (expander.builder.state(ZONE)?, expander.builder.end(ZONE)?);
    let mut script = Script { expander, figure, view, end };
    let last = script.steps(steps, start, false)?;
    script.expander.builder.silent(last, end);
    Ok(start)
}

struct Script<'e, 'a> {
    expander: &'e mut Expander<'a>,
    figure: &'a Figure<'a>,
    view: &'e View,
    end: State,
}

impl Script<'_, '_> {
    /// Gives the state after the steps.
    fn steps(&mut self, steps: &[Step], from: State, parallel: bool) -> Result<State, Exhausted> {
        steps.iter().try_fold(from, |from, step| {
            let to = self.expander.builder.state(ZONE)?;
            self.step(step, from, to, parallel).map(|()| to)
        })
    }

    fn between(
        &mut self,
        steps: &[Step],
        from: State,
        to: State,
        parallel: bool,
    ) -> Result<(), Exhausted> {
        let last = self.steps(steps, from, parallel)?;
        self.expander.builder.silent(last, to);
        Ok(())
    }

    fn step(
        &mut self,
        step: &Step,
        from: State,
        to: State,
        parallel: bool,
    ) -> Result<(), Exhausted> {
        if matches!(step, Step::Opt(_) | Step::Break(_)) {
            self.expander.builder.silent(from, to);
        }
        match step {
            Step::Message(arrow) => self.message(*arrow, from, to)?,
            Step::Alt(branches) => {
                branches.iter().try_for_each(|branch| self.between(branch, from, to, parallel))?;
            }
            Step::Opt(steps) => self.between(steps, from, to, parallel)?,
            Step::Loop(steps) => {
                let top = self.expander.builder.state(ZONE)?;
                self.expander.builder.silent(from, top);
                self.expander.builder.silent(top, to);
                self.between(steps, top, top, parallel)?;
            }
            Step::Break(steps) if parallel => {
                let needs = vec![self.steps(steps, from, parallel)?];
                let stop = Sync { needs, clears: vec![ZONE], waits: false, puts: vec![self.end] };
                self.expander.builder.syncs.push(stop);
            }
            Step::Break(steps) => self.between(steps, from, self.end, parallel)?,
            Step::Par(branches) if branches.is_empty() => self.expander.builder.silent(from, to),
            Step::Par(branches) => {
                let mut fork = Sync { needs: vec![from], ..Sync::default() };
                let mut join = Sync { puts: vec![to], ..Sync::default() };
                for branch in branches {
                    let first = self.expander.builder.state(ZONE)?;
                    fork.puts.push(first);
                    join.needs.push(self.steps(branch, first, true)?);
                }
                self.expander.builder.syncs.extend([fork, join]);
            }
        }
        Ok(())
    }

    fn message(&mut self, arrow: usize, from: State, to: State) -> Result<(), Exhausted> {
        let arrow = self.figure.arrow(arrow);
        let builder = &mut self.expander.builder;
        match self.view.label(self.figure, arrow).filter(|label| !label.is_hidden()) {
            None => builder.edge(from, to, SILENT, arrow.span),
            Some(label) if self.view.labels == Labels::Addressed => {
                let [sender, receiver] = [arrow.from, arrow.to].map(|node| {
                    let node = &self.figure.drawing.nodes[node];
                    label::title(&node.label, &node.body).name
                });
                let text = format!("{sender} → {receiver}: {}", label.text);
                let symbol = builder.symbol(Symbol::new(&text, Form::State, arrow.span));
                builder.edge(from, to, symbol, arrow.span);
            }
            Some(label) => self.expander.label(label.meaning(), from, to, arrow.span)?,
        }
        Ok(())
    }
}
