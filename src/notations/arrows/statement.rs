//! The arrows of one line, once it is known what the line goes on from.

use std::ops::Range;

use super::collected::Written;
use super::labels::{Tail, label};
use super::names::{Named, Names, Place, Side, no_state, undressed};
use super::rows::Stop;
use super::syntax::{Form, Sign, Statement, Step, Term, find_arrow};
use super::words::{self, CROSSES, Mark};
use crate::models::key;
use crate::notations::Words;

/// Arrows from each of some places to one place.
#[derive(Debug)]
pub struct Move {
    pub from: Vec<Place>,
    pub to: Place,
    pub label: String,
    pub sign: Direction,
    pub written: Written,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Right,
    Left,
    Both,
}

/// All that a line says. None of it counts unless the whole line is clear.
#[derive(Debug, Default)]
pub struct Said {
    pub moves: Vec<Move>,
    /// Each state in the order of the line, where it stands, and what is remarked of it.
    pub states: Vec<(String, Range<usize>, String)>,
    pub stops: Vec<Stop>,
    /// Whether words of the line are neither a name nor a label.
    pub has_aside: bool,
}

/// Where the first arrow of a line starts.
pub struct Origin<'a> {
    pub places: Vec<Place>,
    /// `None` if the places are named on another line.
    pub range: Option<Range<usize>>,
    /// An event that is written before the arrow.
    pub event: &'a str,
}

/// Reads one line. Its methods return the reason why the line is not clear.
pub struct LineReader<'a> {
    pub text: &'a str,
    pub names: &'a Names<'a>,
    pub said: Said,
}

impl<'a> LineReader<'a> {
    /// The origin of a line that names it. `owner` is a state that the line stands under, whose
    /// lines have the form `event → target`.
    pub fn origin(
        &mut self,
        statement: &'a Statement<'a>,
        owner: Option<Place>,
    ) -> Result<Origin<'a>, String> {
        let terms = &statement.first[..];
        let event = statement.event.unwrap_or("").trim_matches([' ', '`', '*']);
        let range = terms
            .first()
            .zip(terms.last())
            .map(|(first, last)| first.range.start..last.extent().end);
        let written = range.clone().map_or("", |range| &self.text[range]);
        let is_state = terms.iter().any(|term| self.names.is_known(undressed(term)));
        let from = |state: &str, event| Origin {
            places: vec![Place::State(state.to_owned())],
            range: range.clone(),
            event,
        };
        let sum = written
            .split_once(" + ")
            .filter(|_| terms.iter().all(|term| term.form != Form::Literal));
        let sum = sum.map(|(state, event)| (state.trim_matches(['`', '*']), event));
        Ok(match (terms, sum, owner) {
            // `Idle: → Busy` and `Idle: start → Busy`
            _ if terms.is_empty() || !is_state && self.names.stands_alone(event) => {
                from(event, written)
            }
            (_, _, Some(owner)) => Origin { places: vec![owner], range: None, event: written },
            // `Idle + start → Busy`
            (_, Some((state, event)), _) if !self.names.is_borrowed(written) => {
                let is_state = self.names.stands_alone(state)
                    || !self.names.stands_alone(event) && !state.contains(' ');
                is_state.then(|| from(state, event)).ok_or_else(|| no_state(written))?
            }
            // `(Idle, start) → Busy`
            ([state, event], ..)
                if event.in_parentheses
                    && event.follows_comma()
                    && !self.names.is_target(event.name) =>
            {
                from(state.name, event.name)
            }
            _ => Origin { places: self.stop(terms, Side::Source)?, range, event },
        })
    }

    /// The origin of `stop → Halted (from any state)`, which names it last.
    pub fn origin_after(&self, statement: &'a Statement<'a>) -> Option<Origin<'a>> {
        let ([event], [step]) = (&statement.first[..], &statement.steps[..]) else { return None };
        let rest =
            &self.text[step.terms.last()?.range.end..statement.tail.1 + statement.tail.0.len()];
        let sources = Words::From.strip(rest.trim_start_matches([' ', '`', '*', '(']))?;
        let places = vec![Place::Any(words::wildcard(sources.split(['.', ')']).next()?)??)];
        (!self.names.is_borrowed(undressed(event))).then_some(Origin {
            places,
            range: None,
            event: event.name,
        })
    }

    /// Reads the steps of a line and its tail, which may go on in the lines below as `wrapped`.
    pub fn steps(
        &mut self,
        origin: Origin<'a>,
        steps: &[(&Sign<'a>, &'a [Term<'a>])],
        (tail, tail_start): (&'a str, usize),
        wrapped: &str,
    ) -> Result<(), String> {
        let tail_range = tail_start..tail_start + tail.len();
        let tail = Tail::new(tail);
        let Origin { places: mut from, range: mut source, event } = origin;
        let mut sources = from.clone();
        // The index of the step that begins the chain, and a label that stands between two arrows.
        let (mut chain_start, mut between) = (0, None);
        for (at, &(sign, terms)) in steps.iter().enumerate() {
            let is_last = at + 1 == steps.len();
            if let [term] = terms
                && !is_last
                && between.is_none()
                && self.names.is_label(term, &from)
            {
                (between, chain_start) =
                    (Some((undressed(term), term.range.clone())), chain_start + 1);
                continue;
            }
            let (targets, next) =
                if is_last { (terms, &[][..]) } else { self.split(terms, &sources)? };
            let ends_chain = is_last || !next.is_empty();
            let drawn = between.take().or(sign.label.clone());
            let takes_remark = ends_chain && at == chain_start && drawn.is_none();
            let named = self.targets(targets, is_last, &from)?;
            // In `ping → no change`, what stands first is an event that nothing comes of.
            let is_event =
                |place: &Place| matches!(place, Place::State(name) if !self.names.is_known(name));
            if matches!(named[..], [Named { place: Place::Same, .. }]) && from.iter().all(is_event)
            {
                self.said = Said { has_aside: true, ..Said::default() };
                return Ok(());
            }
            let direction = match (sign.points_left, sign.points_right) {
                (true, true) => Direction::Both,
                (true, false) => Direction::Left,
                (false, _) => Direction::Right,
            };
            let is_single = steps.len() == 1 || takes_remark;
            self.said.has_aside |= !event.is_empty() && !is_single && source.is_some();
            let event = if is_single || at == 0 && source.is_none() { event } else { "" };
            for Named { place, term, remark } in &named {
                let is_label = takes_remark
                    && Mark::of(remark).is_none()
                    && !matches!(place, Place::Nothing | Place::Terminal);
                let mut written = Written {
                    source: source.clone(),
                    sign: sign.range.clone(),
                    label: drawn.as_ref().map(|(_, range)| range.clone()),
                    target: term.range.clone(),
                };
                let label = match &drawn {
                    Some((drawn, _)) if is_last => self.with_guard(drawn, &tail),
                    Some((drawn, _)) => (*drawn).to_owned(),
                    None => {
                        let remark = if is_label { *remark } else { "" };
                        // After `stop → Halted.` a new sentence begins, which is no part of the event.
                        let is_over = !event.is_empty() && tail.is_sentence;
                        self.said.has_aside |= is_last && is_over && !tail.text.is_empty();
                        let [tail, wrapped] =
                            if is_last && !is_over { [tail.text, wrapped] } else { ["", ""] };
                        let end = if tail.is_empty() { term.extent().end } else { tail_range.end };
                        let start = if remark.is_empty() {
                            tail_range.end - tail.len()
                        } else {
                            term.extent().end - remark.len()
                        };
                        written.label = (start < end).then_some(start..end);
                        self.check_label(remark, true)?;
                        label([event, remark, tail, wrapped])
                    }
                };
                if words::denies(&label) && !tail.is_literal() {
                    return Err(DENIED.to_owned());
                }
                self.note(place, term, if is_label { "" } else { remark });
                self.said.moves.push(Move {
                    from: from.clone(),
                    to: place.clone(),
                    label,
                    sign: direction,
                    written,
                });
            }
            from = named.into_iter().map(|named| named.place).collect();
            self.said
                .stops
                .extend(columns(targets).map(|columns| Stop { columns, places: from.clone() }));
            let mut last = targets;
            if !next.is_empty() {
                (from, chain_start, last) = (self.stop(next, Side::Source)?, at + 1, next);
                sources.extend(from.clone());
            }
            source = last
                .first()
                .zip(last.last())
                .map(|(first, last)| first.range.start..last.range.end);
        }
        if tail.is_literal() {
            return Ok(());
        }
        self.check_label(wrapped, true)?;
        self.check_label(tail.text, tail.is_introduced)
    }

    /// The places of terms that no arrow of this line leads to.
    pub fn stop(&mut self, terms: &'a [Term<'a>], side: Side) -> Result<Vec<Place>, String> {
        let named = self.names.places(self.text, terms, side)?;
        named.iter().for_each(|named| self.note(&named.place, named.term, named.remark));
        let places: Vec<_> = named.into_iter().map(|named| named.place).collect();
        self.said
            .stops
            .extend(columns(terms).map(|columns| Stop { columns, places: places.clone() }));
        Ok(places)
    }

    fn note(&mut self, place: &Place, term: &Term, remark: &str) {
        if let Place::State(name) = place {
            self.said.states.push((name.clone(), term.range.clone(), remark.to_owned()));
        }
    }

    fn targets(
        &self,
        terms: &'a [Term<'a>],
        is_last: bool,
        from: &[Place],
    ) -> Result<Vec<Named<'a>>, String> {
        let named = self.names.places(self.text, terms, Side::Target)?;
        for Named { place, term, .. } in &named {
            let is_unknown = matches!(place, Place::State(name) if !self.names.is_known(name));
            // `[retry]` among plain names may be an event, or a state that can be passed over.
            let is_set_off = !is_last && term.form == Form::Square && !self.names.is_all_square;
            if is_unknown && (is_set_off || self.names.lacks_marks(term)) {
                return Err(no_state(term.name));
            }
            if !is_last && !matches!(place, Place::State(_)) || from.is_empty() {
                return Err(no_state(term.name));
            }
        }
        match named.is_empty() && !is_last {
            true => Err("there is no state between two of its arrows".to_owned()),
            false => Ok(named),
        }
    }

    /// Parts the targets of one arrow from the sources of the next, as in `A → B, C → D`. Where
    /// there is no such break, as in `A → B | C → D`, the second list is empty.
    fn split(
        &self,
        terms: &'a [Term<'a>],
        sources: &[Place],
    ) -> Result<(&'a [Term<'a>], &'a [Term<'a>]), String> {
        let is_source = |term: &Term| {
            let is_it = |place: &Place| matches!(place, Place::State(name) if key(name) == key(undressed(term)));
            sources.first().into_iter().chain(sources.last()).any(is_it)
        };
        let semicolon = terms.iter().position(|term| term.separator.starts_with([';', '；']));
        let at = match terms {
            _ if semicolon.is_some() => semicolon,
            [_, .., last] if is_source(last) => Some(terms.len() - 1),
            [_, second] if second.follows_comma() => Some(1),
            _ if terms.iter().any(Term::follows_comma) => {
                return Err("it is not clear which of the states in its list go on".to_owned());
            }
            _ => None,
        };
        Ok(terms.split_at(at.unwrap_or(terms.len())))
    }

    /// The label in an arrow's shaft, with the condition that follows the target.
    fn with_guard(&mut self, drawn: &str, tail: &Tail) -> String {
        let guard = tail.guard();
        self.said.has_aside |= guard.is_none() && !tail.text.is_empty() && !tail.is_comment;
        guard.map_or(drawn.to_owned(), |guard| format!("{drawn} {guard}"))
    }

    /// Refuses text after a target that may hold further arrows or targets.
    fn check_label(&self, text: &str, is_introduced: bool) -> Result<(), String> {
        let names_state = |text: &str| {
            let start = Vec::from_iter(text.split_whitespace().take(3)).join(" ");
            !self.names.mentioned(&start).is_empty()
        };
        let joiners = ["(or ", "or ", "and ", "then ", "`"];
        let is_listed = joiners.iter().any(|joiner| text.starts_with(joiner))
            && (!is_introduced || text.starts_with('('));
        let first = text.split_whitespace().next().unwrap_or("");
        let goes_on = match find_arrow(text) {
            Some(at) => !is_introduced || names_state(&text[at..]),
            None => {
                is_listed && names_state(text) || !is_introduced && self.names.stands_alone(first)
            }
        };
        if goes_on {
            Err("the text after its target may hold another arrow".to_owned())
        } else {
            Ok(())
        }
    }
}

pub const DENIED: &str = "it may say that this arrow must not happen";

/// Whether a line has a sign such as ❌, outside double backticks.
pub fn is_crossed_out(line: &str) -> bool {
    line.contains(CROSSES) && !line.contains("``")
}

/// The steps of a statement, as [`LineReader::steps`] takes them.
pub fn steps<'a>(steps: &'a [Step<'a>]) -> impl Iterator<Item = (&'a Sign<'a>, &'a [Term<'a>])> {
    steps.iter().map(|step| (&step.sign, &step.terms[..]))
}

fn columns(terms: &[Term]) -> Option<Range<usize>> {
    Some(terms.first()?.columns.start..terms.last()?.columns.end)
}
