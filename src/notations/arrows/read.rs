//! Reads the lines of a list in turn, each in the light of those above it.

use super::collected::{Collected, Written};
use super::lines::{Line, LineKind, is_bulleted};
use super::names::{Names, Place, Side, undressed};
use super::rows::Rows;
use super::statement::{self, DENIED, Direction, LineReader, Move, Origin, Said};
use super::syntax::{Sign, Statement, Step};
use super::words::{self, Mark};
use crate::base::wording::count;
use crate::base::{Code, Diagnostic, Excerpt};
use crate::models::key;
use crate::notations::{Context, Words};

/// Adds the states and arrows of one list to those `collected`.
pub fn read<'a>(
    excerpt: &'a Excerpt,
    lines: &[Line],
    context: &mut Context,
    collected: &mut Collected<'a>,
) -> Result<(), Diagnostic> {
    let names = Names::new(lines, context.vocabulary);
    let mut reader = Reader {
        text: excerpt.text(),
        lines,
        names: &names,
        section_state: [context.introduction, context.heading]
            .into_iter()
            .find_map(|title| names.titled(title))
            .filter(|_| is_bulleted(lines)),
        is_bulleted: is_bulleted(lines),
        has_events: names.has_twin
            && statements(lines)
                .flat_map(|s| &s.first)
                .all(|term| !names.is_borrowed(undressed(term))),
        rows: Rows::default(),
        bullets: Vec::new(),
        unfinished: None,
        aside: None,
        has_events_first: statements(lines).filter_map(|it| it.event).any(|it| !words::refuses(it)),
    };
    reader.rows.fans_out = fans_out(lines);
    reader.rows.is_chain = is_chain(lines);
    collected.excerpt = excerpt;
    let (mut asides, mut at) = (Vec::new(), 0);
    while let Some(line) = lines.get(at) {
        let span = excerpt.span(line.range.clone());
        let wrapped = reader.wrapped(at);
        match reader.line(at, wrapped) {
            Ok(said) => {
                asides.extend(said.has_aside.then_some(span));
                let is_prose = said.has_aside && said.moves.is_empty() && !reader.is_bulleted;
                collected.prose_lines += usize::from(is_prose);
                add(said, collected)?;
            }
            Err(reason) => {
                let error =
                    Diagnostic::error(Code::Ambiguous, "this line of the list is not clear");
                let help = "write it as `Source --> Target: label`, or begin it with `#`";
                let help = if reader.is_bulleted {
                    "write it as `Source → Target: label`"
                } else {
                    help
                };
                collected.unclear_lines += 1;
                let doubt = &mut collected.drawing.unclear;
                doubt.add(error.at(span, reason).help(help));
                [line].into_iter().chain(wrapped).for_each(|line| doubt.touch(line.text));
                // Its source may be on another line, and its target a phrase.
                if names.mentioned(line.text).is_empty() {
                    doubt.touch_all();
                }
            }
        }
        at += 1 + wrapped.len();
    }
    if let Some(&first) = asides.first() {
        let message =
            format!("words on {} of this list were not compared", count(asides.len(), "line"));
        context.warnings.push(Diagnostic::warning(Code::Aside, message).at(first, ""));
    }
    Ok(())
}

struct Reader<'a> {
    text: &'a str,
    lines: &'a [Line<'a>],
    names: &'a Names<'a>,
    /// The one state that the introduction or the heading above the list names.
    section_state: Option<Place>,
    is_bulleted: bool,
    /// Whether the lines have the form `event → target`, since none begins with a known state.
    has_events: bool,
    rows: Rows,
    /// The bullets that hold the line, outermost first, each with its column.
    bullets: Vec<(usize, Bullet)>,
    /// The sources and the arrow of a line whose targets are in the next.
    unfinished: Option<(Vec<Place>, Sign<'a>)>,
    /// The column of a caption such as `Invalid:` or `Side effects:`, below which arrows are no
    /// transitions.
    aside: Option<usize>,
    /// Whether the lines have the form `event: source → target`, so that `blocked:` may be an event.
    has_events_first: bool,
}

enum Bullet {
    State(Place),
    Arrows,
    Words,
}

impl<'a> Reader<'a> {
    fn line(&mut self, at: usize, wrapped: &[Line]) -> Result<Said, String> {
        let line = &self.lines[at];
        if !line.text.is_empty() {
            while self.bullets.pop_if(|(column, _)| *column >= line.indent).is_some() {}
            let is_beside = |&column: &usize| self.is_bulleted && line.indent <= column;
            self.aside = self.aside.filter(|column| !is_beside(column));
        }
        let describes = self.bullets.iter().any(|(_, bullet)| matches!(bullet, Bullet::Arrows));
        let mut bullet = Bullet::Words;
        let said = match &line.kind {
            LineKind::Rails => Ok(Said::default()),
            LineKind::Blank => {
                self.rows.clear();
                Ok(Said::default())
            }
            LineKind::Comment => {
                self.caption(line);
                Ok(Said::default())
            }
            LineKind::Words(Some(statement)) if self.unfinished.is_some() => {
                self.arrows(at, statement, wrapped)
            }
            LineKind::Arrows(statement) if !describes || self.is_of_states(statement) => {
                bullet = Bullet::Arrows;
                let is_refused =
                    !self.has_events_first && statement.event.is_some_and(words::refuses);
                match self.aside.is_some() || is_refused {
                    true => Ok(Said { has_aside: true, ..Said::default() }),
                    false => self.arrows(at, statement, wrapped),
                }
            }
            LineKind::Words(_) if describes => Ok(Said::default()),
            LineKind::Words(statement) => self.words(at, statement.as_ref(), &mut bullet),
            // Bullets are prose, in which an arrow need not have to do with states.
            _ if self.is_bulleted
                && self.names.mentioned(line.text).len() <= usize::from(describes) =>
            {
                Ok(Said { has_aside: !describes, ..Said::default() })
            }
            _ => Err("it has an arrow, but not between names".to_owned()),
        };
        if said.is_err() {
            // Nothing may go on from a line that was not understood.
            self.rows.push(line.leading_sign(), Vec::new());
            self.unfinished = None;
        }
        self.bullets.extend(line.has_bullet.then_some((line.indent, bullet)));
        said
    }

    fn arrows(
        &mut self,
        at: usize,
        statement: &'a Statement<'a>,
        wrapped: &[Line],
    ) -> Result<Said, String> {
        let line = &self.lines[at];
        if statement::is_crossed_out(line.text) || statement.event.is_some_and(words::forbids) {
            return Err(DENIED.to_owned());
        }
        let mut reader = LineReader { text: self.text, names: self.names, said: Said::default() };
        let mut steps: Vec<_> = statement::steps(&statement.steps).collect();
        let elsewhere = |places| Origin { places, range: None, event: "" };
        let unfinished = self.unfinished.take();
        // The arrow is on the line above, so here it takes no room.
        let place = line.range.start..line.range.start;
        let carried = unfinished.as_ref().map(|(_, sign)| Sign { range: place, ..sign.clone() });
        let mut tail = statement.tail;
        let origin = match (unfinished, line.leading_sign()) {
            (Some((places, _)), None) => {
                steps.splice(0..0, carried.as_ref().map(|sign| (sign, &statement.first[..])));
                elsewhere(places)
            }
            (Some((places, _)), Some(_)) => elsewhere(places),
            (None, Some(sign)) => elsewhere(self.continued(line, sign)?),
            (None, None) if let Some(origin) = reader.origin_after(statement) => {
                // The words that name the sources are no part of the label.
                let end = tail.0.find('.').unwrap_or(tail.0.len());
                tail = (&tail.0[end..], tail.1 + end);
                origin
            }
            (None, None) => reader.origin(statement, self.owner().filter(|_| self.has_events))?,
        };
        let first = origin.places.clone();
        let wrapped = Vec::from_iter(wrapped.iter().map(|line| line.text)).join(" ");
        reader.steps(origin, &steps, tail, &wrapped)?;
        let mut said = reader.said;
        if let Some(&(sign, terms)) = steps.last().filter(|_| line.is_unfinished()) {
            let sources = match terms {
                [] => said.stops.last().map_or(first, |stop| stop.places.clone()),
                _ => said.moves.last().map_or(first, |last| last.from.clone()),
            };
            if self.goes_on(at, steps.len() > 1, terms.is_empty()) {
                self.unfinished = Some((sources, sign.clone()));
            } else if terms.is_empty() {
                said.moves.push(self.open_end(sources, sign, statement)?);
            }
        }
        self.rows.push(line.leading_sign(), std::mem::take(&mut said.stops));
        Ok(said)
    }

    /// The sources of a line that begins with an arrow.
    fn continued(&mut self, line: &Line, sign: &Sign) -> Result<Vec<Place>, String> {
        let is_at_margin = || {
            self.lines
                .iter()
                .find(|line| !line.text.is_empty())
                .is_some_and(|first| line.indent <= first.indent)
        };
        let sources = match self.rows.is_empty() {
            _ if line.has_bullet => self.owner().map(|owner| vec![owner]),
            true => (!sign.is_branch && is_at_margin()).then(|| vec![Place::Marker]),
            false => self.rows.sources(sign, ends_path(line)),
        };
        sources.ok_or_else(|| "it is not clear which state its arrow leaves".to_owned())
    }

    /// The state that a bullet stands under.
    fn owner(&self) -> Option<Place> {
        match self.bullets.iter().rfind(|(_, bullet)| !matches!(bullet, Bullet::Words)) {
            Some((_, Bullet::State(place))) => Some(place.clone()),
            Some(_) => None,
            None => self.section_state.clone(),
        }
    }

    /// Whether the next line has the targets of one that breaks off after an arrow or a comma.
    fn goes_on(&self, at: usize, is_chain: bool, after_arrow: bool) -> bool {
        let Some(next) = self.lines.get(at + 1).filter(|next| !next.has_bullet) else {
            return false;
        };
        match &next.kind {
            LineKind::Words(Some(_)) => is_chain || next.indent > self.lines[at].indent,
            LineKind::Arrows(_) => {
                after_arrow
                    && (is_chain
                        || next.indent > self.lines[at].indent && next.leading_sign().is_none())
            }
            _ => false,
        }
    }

    /// An arrow that points at nothing leads to the end, as in a text diagram.
    fn open_end(
        &self,
        from: Vec<Place>,
        sign: &Sign,
        statement: &Statement,
    ) -> Result<Move, String> {
        if self.is_bulleted
            || sign.is_branch
            || sign.points_left
            || !statement.tail.0.trim().is_empty()
        {
            return Err("its last arrow points at no state".to_owned());
        }
        let (label, range) = sign.label.clone().unzip();
        let target = sign.range.end..sign.range.end;
        let written = Written { source: None, sign: sign.range.clone(), label: range, target };
        Ok(Move {
            from,
            to: Place::Marker,
            label: label.unwrap_or("").to_owned(),
            sign: Direction::Right,
            written,
        })
    }

    /// A line without an arrow: a source for the lines below it, a marked state, or prose.
    fn words(
        &mut self,
        at: usize,
        statement: Option<&'a Statement<'a>>,
        bullet: &mut Bullet,
    ) -> Result<Said, String> {
        let line = &self.lines[at];
        let mut reader = LineReader { text: self.text, names: self.names, said: Said::default() };
        let below = self.lines[at + 1..].iter().find(|line| !matches!(line.kind, LineKind::Rails));
        self.rows.clear();
        if let Some(Statement { first, tail, .. }) = statement {
            let is_known = first.iter().all(|term| self.names.is_known(undressed(term)));
            let is_caption = line.has_bullet && self.names.has_twin
                || line.is_caption() && first[0].name.contains(' ');
            let leads = below.is_some_and(|below| match line.has_bullet {
                true => below.indent > line.indent && (is_known || below.leading_sign().is_some()),
                false => below.leading_sign().is_some(),
            });
            let is_marked =
                first.iter().all(|term| Mark::of(term.remark.0).is_some()) && tail.0.is_empty();
            if leads && (is_known || !is_caption) || is_marked {
                let places = reader.stop(first, Side::Source)?;
                if let [place] = &places[..] {
                    *bullet = Bullet::State(place.clone());
                }
                self.rows.push(None, std::mem::take(&mut reader.said.stops));
                return Ok(reader.said);
            }
        }
        self.caption(line);
        if self.names.mentioned(line.text).len() > 1 && !words::speaks_of_ends(line.text) {
            return Err("it names states, but has no arrow".to_owned());
        }
        Ok(Said { has_aside: !line.is_caption() && self.bullets.is_empty(), ..Said::default() })
    }

    fn caption(&mut self, line: &Line) {
        if self.aside.is_none_or(|column| line.indent <= column) {
            let text = line.text.trim_end_matches('*');
            self.aside =
                (words::forbids(text) || words::heads_effects(text)).then_some(line.indent);
        }
    }

    fn is_of_states(&self, statement: &Statement) -> bool {
        let terms =
            statement.first.iter().chain(statement.steps.iter().flat_map(|step| &step.terms));
        terms.into_iter().all(|term| self.names.is_known(undressed(term)))
    }

    /// The lines that hold the rest of a bullet's text.
    fn wrapped(&self, at: usize) -> &'a [Line<'a>] {
        let (line, rest) = (&self.lines[at], &self.lines[at + 1..]);
        let is_text = |next: &&Line| {
            !next.has_bullet
                && match &next.kind {
                    LineKind::Arrows(statement) => {
                        next.leading_sign().is_none() && !self.is_of_states(statement)
                    }
                    kind => !matches!(kind, LineKind::Blank | LineKind::Rails),
                }
        };
        let may_wrap = self.is_bulleted
            && line.has_bullet
            && matches!(line.kind, LineKind::Arrows(_))
            && !line.is_unfinished();
        &rest[..if may_wrap { rest.iter().take_while(is_text).count() } else { 0 }]
    }
}

fn add(said: Said, collected: &mut Collected) -> Result<(), Diagnostic> {
    for (name, range, remark) in said.states {
        let node = collected.state(&name, range);
        collected.remark(node, &remark);
    }
    for Move { from, to, label, sign, written } in said.moves {
        for from in &from {
            if sign != Direction::Left {
                collected.arrow(from, &to, &label, &written)?;
            }
            if sign != Direction::Right {
                collected.arrow(&to, from, &label, &written)?;
            }
        }
    }
    Ok(())
}

/// Whether the list gives each state a line of its own, with its arrows below it. Then a good part
/// of all its names stand alone, and some of those are targets too.
fn fans_out(lines: &[Line]) -> bool {
    let name = |term| key(undressed(term));
    let heads = lines.windows(2).filter(|pair| pair[1].leading_sign().is_some());
    let heads = heads.filter_map(|pair| match &pair[0].kind {
        LineKind::Words(statement) => statement.as_ref()?.first.first().map(name),
        _ => None,
    });
    let heads = rustc_hash::FxHashSet::from_iter(heads);
    let targets =
        statements(lines).flat_map(|statement| &statement.steps).flat_map(|step| &step.terms);
    let targets = rustc_hash::FxHashSet::from_iter(targets.map(name));
    heads.len() > 1
        && !heads.is_disjoint(&targets)
        && 3 * heads.len() > heads.union(&targets).count()
}

/// Whether the list is one path, written downwards: a state, and then an arrow and a state on each
/// line. Arrows that are set in could as well all leave the first state, so there it takes a long
/// column with nothing like `failed` before its end.
fn is_chain(lines: &[Line]) -> bool {
    const LONG: usize = 4;
    let lines = Vec::from_iter(lines.iter().filter(|line| !matches!(line.kind, LineKind::Blank)));
    let [first, steps @ ..] = &lines[..] else { return false };
    let is_step = |line: &&Line| {
        let is_single = |it: &Statement| it.steps.iter().all(|step| step.terms.len() == 1);
        !line.has_bullet
            && line.indent == steps[0].indent
            && line.leading_sign().is_some_and(|sign| !sign.is_branch && sign.label.is_none())
            && matches!(&line.kind, LineKind::Arrows(it) if is_single(it))
    };
    let is_outcome = |line: &&Line| Words::Outcome.is_in(line.text.split('(').next().unwrap_or(""));
    matches!(first.kind, LineKind::Words(Some(_)))
        && !first.is_caption()
        && steps.len() > 1
        && steps.iter().all(is_step)
        && (steps.len() >= LONG || steps[0].indent == first.indent)
        && !steps[..steps.len() - 1].iter().any(is_outcome)
}

/// Whether a line goes by ordinary states to one such as `done`, as the rest of a long chain does.
fn ends_path(line: &Line) -> bool {
    let LineKind::Arrows(Statement { steps, .. }) = &line.kind else { return false };
    let is_outcome = |step: &Step| step.terms.iter().any(|term| Words::Outcome.is_in(term.name));
    steps.len() > 1 && steps.iter().position(is_outcome) == Some(steps.len() - 1)
}

fn statements<'a>(lines: &'a [Line<'a>]) -> impl Iterator<Item = &'a Statement<'a>> {
    lines.iter().filter_map(|line| match &line.kind {
        LineKind::Arrows(statement) => Some(statement),
        _ => None,
    })
}
