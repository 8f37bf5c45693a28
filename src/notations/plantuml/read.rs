//! Carries out the statements of `grammars/plantuml.pest`, in turn.

use std::ops::Range;

use pest::Parser;
use pest::iterators::Pair;
use rustc_hash::{FxHashMap, FxHashSet};

use super::states::States;
use super::text::{RULE, shown};
use crate::base::{Code, Diagnostic, Excerpt, Limit, Span};
use crate::models::drawing::{Direction, Drawing, Kind, NodeId};
use crate::notations::Context;
use crate::notations::errors::{syntax, unsupported};

#[derive(pest_derive::Parser)]
#[grammar = "../grammars/plantuml.pest"]
struct Syntax;

/// Where things are written, for the editor. Ranges are in the excerpt's text.
#[derive(Default)]
pub struct Layout {
    pub links: Vec<Link>,
    /// Each statement that only declares or describes a state, or is a note on it if the flag is set.
    pub about: Vec<(NodeId, Range<usize>, bool)>,
    /// Where the last statement begins, if it is `@enduml`.
    pub ending: Option<usize>,
}

pub struct Link {
    /// An index into the drawing's arrows. `None` if it is hidden, or leads to a note.
    pub arrow: Option<usize>,
    pub range: Range<usize>,
    /// Its source and its target, whichever is written first. A note is no node.
    pub ends: [(Option<NodeId>, Range<usize>); 2],
    pub label: Option<Range<usize>>,
    /// The `note on link` below it.
    pub note: Option<Range<usize>>,
    /// The composite state or the region that it is written in.
    pub scope: Option<NodeId>,
}

struct Reader<'a, 'c> {
    excerpt: &'a Excerpt,
    context: &'a mut Context<'c>,
    states: States<'c>,
    layout: Layout,
    /// The states whose braces are open, and where each statement begins.
    openings: Vec<(NodeId, usize)>,
    /// The names of the notes that stand alone.
    notes: FxHashSet<&'a str>,
    /// The preprocessor's names, and whether each is only a colour.
    macros: FxHashMap<&'a str, bool>,
}

pub fn read(
    excerpt: &Excerpt,
    context: &mut Context,
) -> Result<Option<(Drawing, Layout)>, Diagnostic> {
    let (text, start) = (excerpt.text(), excerpt.span(0..0));
    if !text.contains("[*]") && !text.to_lowercase().contains("state") {
        return Ok(None);
    }
    context.limits.check(Limit::Cells, text.len(), start)?;
    let all = Syntax::parse(Rule::file, text).map_err(|_| syntax("this is no PlantUML", start))?;
    let shows_states = |it: Pair<Rule>| match it.as_rule() {
        Rule::link => part(&it, Rule::marker).is_some(),
        Rule::unknown => it.as_str().starts_with("[*]"),
        rule => rule == Rule::state,
    };
    if !all.clone().any(shows_states) {
        return Ok(None);
    }
    let (states, (layout, openings, notes, macros)) =
        (States::new(context.limits), Default::default());
    let mut reader = Reader { excerpt, context, states, layout, openings, notes, macros };
    // What stands outside `@startuml` and `@enduml` is not drawn.
    let mut starts = all.clone().filter(|it| it.as_rule() == Rule::opening);
    let first = starts.next().map_or(0, |it| range(&it).start);
    if let Some(second) = starts.next() {
        return Err(unsupported(
            "only one diagram can be read from a block or a file",
            reader.span(&second),
        ));
    }
    for statement in all.filter(|it| range(it).start >= first) {
        if statement.as_rule() == Rule::ending {
            reader.layout.ending = Some(range(&statement).start);
            break;
        }
        reader.statement(statement)?;
    }
    if let Some(open) = reader.states.scope() {
        return Err(syntax(
            "this state is never closed by a `}`",
            reader.states.drawing.nodes[open].span,
        ));
    }
    let (drawing, histories) = reader.states.finish()?;
    let message = "a history is read as a way into any state beside it";
    let warning = |span| Diagnostic::warning(Code::Unsupported, message).at(span, "");
    reader.context.warnings.extend(histories.into_iter().map(warning));
    Ok(Some((drawing, reader.layout)))
}

impl<'a> Reader<'a, '_> {
    fn statement(&mut self, pair: Pair<'a, Rule>) -> Result<(), Diagnostic> {
        let span = self.span(&pair);
        if pair.as_rule() == Rule::unclosed || part(&pair, Rule::unclosed).is_some() {
            return Err(syntax(
                "a note, a comment or another block is still open at the end",
                span,
            ));
        }
        if matches!(pair.as_rule(), Rule::link | Rule::state | Rule::description) {
            self.refuse_macros(&pair)?;
        }
        match pair.as_rule() {
            Rule::link => self.link(pair)?,
            Rule::state | Rule::frame | Rule::description => self.state(&pair)?,
            Rule::close => {
                let (node, start) =
                    self.openings.pop().ok_or_else(|| syntax("no state is open here", span))?;
                self.states.open.pop();
                self.layout.about.push((node, start..range(&pair).end, false));
            }
            Rule::divider => self.states.divide(span)?,
            Rule::note => self.note(&pair),
            Rule::direction => self.states.drawing.direction = Direction::Right,
            Rule::define => {
                let [name, value] = [Rule::word, Rule::text]
                    .map(|rule| part(&pair, rule).map_or("", |it| it.as_str()));
                self.macros.insert(
                    name,
                    value.trim_start_matches([' ', '\t', '?', '=', '"']).starts_with('#'),
                );
            }
            Rule::include => {
                let message = "what this includes is not read, so any arrow in it is not compared";
                self.context
                    .warnings
                    .push(Diagnostic::warning(Code::Unsupported, message).at(span, ""));
            }
            Rule::program => return Err(unsupported("PlantUML's preprocessor is not run", span)),
            Rule::unknown => {
                return Err(syntax("this is no statement of a PlantUML state diagram", span)
                    .help("an arrow is `A --> B : label`, and a name with a blank is `state \"A B\" as AB`"));
            }
            _ => {}
        }
        Ok(())
    }

    /// A macro may stand for a colour, and for nothing else.
    fn refuse_macros(&self, statement: &Pair<Rule>) -> Result<(), Diagnostic> {
        for pair in statement.clone().into_inner() {
            let mut words =
                pair.as_str().split(|c: char| !c.is_alphanumeric() && !"_$".contains(c));
            match pair.as_rule() {
                Rule::word
                    if self.macros.get(pair.as_str()) != Some(&true)
                        && !pair.as_str().starts_with('$') =>
                {
                    return Err(syntax("a state's name is one word", self.span(&pair))
                        .help("write `state \"A B\" as AB`"));
                }
                Rule::name | Rule::title | Rule::text
                    if words.any(|it| self.macros.get(it) == Some(&false)) =>
                {
                    return Err(unsupported(
                        "this holds a macro, and PlantUML's preprocessor is not run",
                        self.span(&pair),
                    ));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn link(&mut self, pair: Pair<'a, Rule>) -> Result<(), Diagnostic> {
        let is_end = |it: &Pair<Rule>| {
            matches!(it.as_rule(), Rule::name | Rule::marker | Rule::history | Rule::bar)
        };
        let is_backward = part(&pair, Rule::backward).is_some();
        let mut ends = <[(Option<NodeId>, Range<usize>); 2]>::default();
        let (mut side, mut last) = (usize::from(is_backward), None);
        for end in pair.clone().into_inner() {
            if is_end(&end) {
                last = self.end(&end, side)?;
                ends[side] = (last, range(&end));
                side = 1 - side;
            } else if let Some(node) = last.filter(|_| end.as_rule() == Rule::stereotype) {
                self.stereotype(node, &end)?;
            }
        }
        let mut styles =
            pair.clone().into_inner().flatten().filter(|it| it.as_rule() == Rule::line_style);
        let is_hidden = styles.any(|style| style.as_str().contains("hidden"));
        let (label, span, mut arrow) = (part(&pair, Rule::text), self.span(&pair), None);
        if let (Some(from), Some(to), false) = (ends[0].0, ends[1].0, is_hidden) {
            let drawing = &mut self.states.drawing;
            self.context.limits.check(Limit::Arrows, drawing.arrows.len() + 1, span)?;
            let text = label.as_ref().map_or(String::new(), |label| shown(label.as_str()));
            let rule =
                text.lines().position(|line| line == RULE).and_then(|at| u8::try_from(at).ok());
            let text = Vec::from_iter(text.lines().filter(|line| *line != RULE)).join("\n");
            arrow = Some(drawing.arrows.len());
            drawing.connect(from, to, &text, span).rule = rule.unwrap_or(0);
        }
        let (label, scope) = (label.as_ref().map(range), self.states.scope());
        self.layout.links.push(Link { arrow, range: range(&pair), ends, label, note: None, scope });
        Ok(())
    }

    /// The node at the source of an arrow if `side` is 0, else at its target.
    fn end(&mut self, end: &Pair<Rule>, side: usize) -> Result<Option<NodeId>, Diagnostic> {
        let span = self.span(end);
        match end.as_rule() {
            Rule::marker => self.states.marker([Kind::Start, Kind::End][side], span),
            Rule::bar => self.states.bar(end.as_str(), span),
            Rule::history => {
                let named =
                    part(end, Rule::name).map(|name| self.states.mention(name.as_str(), span));
                self.states.history(named.transpose()?.or(self.states.scope()), span)
            }
            _ if self.notes.contains(end.as_str()) => return Ok(None),
            _ => self.states.mention(end.as_str(), span),
        }
        .map(Some)
    }

    fn state(&mut self, pair: &Pair<Rule>) -> Result<(), Diagnostic> {
        let (span, scope) = (self.span(pair), self.states.scope());
        let title = part(pair, Rule::title).map(|it| it.as_str().trim_matches('"'));
        let node = match (part(pair, Rule::name), title) {
            (Some(name), _) => self.states.mention(name.as_str(), self.span(&name))?,
            (None, title) => self.states.node(title.unwrap_or(""), Kind::Box, "", scope, span)?,
        };
        let drawn = &mut self.states.drawing.nodes[node];
        drawn.label = title.map_or(drawn.label.clone(), |title| shown(title).into());
        if let Some(text) =
            part(pair, Rule::text).map(|text| shown(text.as_str())).filter(|it| !it.is_empty())
        {
            drawn.body.push_str(if drawn.body.is_empty() { "" } else { "\n" });
            drawn.body.push_str(&text);
        }
        drawn.kind = if pair.as_rule() == Rule::frame { Kind::Subgraph } else { drawn.kind };
        if pair.as_rule() != Rule::description {
            self.states.declare(node, span)?;
        }
        for stereotype in pair.clone().into_inner().filter(|it| it.as_rule() == Rule::stereotype) {
            self.stereotype(node, &stereotype)?;
        }
        match part(pair, Rule::open) {
            Some(_) => {
                self.openings.push((node, range(pair).start));
                self.states.enter(node, span)?;
            }
            None => self.layout.about.push((node, range(pair), false)),
        }
        Ok(())
    }

    fn stereotype(&mut self, node: NodeId, pair: &Pair<Rule>) -> Result<(), Diagnostic> {
        let kind = match &*pair.as_str().trim_matches(['<', '>', ' ']).to_lowercase() {
            "start" => Kind::Start,
            "end" => Kind::End,
            "fork" => Kind::Fork,
            "join" => Kind::Join,
            "choice" | "entrypoint" | "exitpoint" | "inputpin" | "outputpin" => Kind::Choice,
            "expansioninput" | "expansionoutput" => Kind::Choice,
            "history" | "history*" => {
                let span = self.span(pair);
                let history = self.states.history(self.states.drawing.nodes[node].parent, span)?;
                self.states.drawing.connect(node, history, "", span);
                Kind::Choice
            }
            _ => return Ok(()),
        };
        let drawn = &mut self.states.drawing.nodes[node];
        (drawn.kind, drawn.label) = (kind, "".into());
        Ok(())
    }

    fn note(&mut self, pair: &Pair<'a, Rule>) {
        self.notes.extend(part(pair, Rule::alone).map(|name| name.as_str()));
        if let Some(link) =
            self.layout.links.last_mut().filter(|_| part(pair, Rule::on_link).is_some())
        {
            link.note = Some(range(pair));
        }
        let state = part(pair, Rule::name).and_then(|name| self.states.find(name.as_str()));
        self.layout.about.extend(state.map(|state| (state, range(pair), true)));
    }

    /// That of its first line.
    fn span(&self, pair: &Pair<Rule>) -> Span {
        let start = range(pair).start;
        self.excerpt.span(start..start + pair.as_str().lines().next().map_or(0, str::len))
    }
}

fn part<'a>(pair: &Pair<'a, Rule>, rule: Rule) -> Option<Pair<'a, Rule>> {
    pair.clone().into_inner().find(|part| part.as_rule() == rule)
}

fn range(pair: &Pair<Rule>) -> Range<usize> {
    let start = pair.as_span().start();
    start..start + pair.as_str().trim_end().len()
}
