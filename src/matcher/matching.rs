//! Holds texts to one rule, and says why one does not match.

use super::chart::{Answer, Chart, SetId};
use super::expected::expected;
use super::network::{Network, Opened};
use super::terms::{Language, Term, TermId};
use super::text::{CR, LF, Text, code_point};
use super::tree::{Branch, Parser};
use crate::automata::Exhausted;
use crate::base::wording::quoted;
use crate::base::{Code, Diagnostic, Limit, Limits, Span};
use crate::meaning::RuleId;

/// A message names at most this many enclosing rules.
const ENCLOSING: usize = 10;

pub struct Matcher<'a> {
    language: &'a Language,
    rule: RuleId,
    limits: &'a Limits,
    quick: Chart,
    /// A chart in which every rule keeps its name, for failures. Made on demand, as is the parser.
    named: Option<Chart>,
    parser: Option<Parser>,
}

impl<'a> Matcher<'a> {
    pub fn new(
        language: &'a Language,
        rule: RuleId,
        limits: &'a Limits,
    ) -> Result<Self, Diagnostic> {
        let quick = Chart::new(Network::new(language, &[rule], Opened::Small, limits)?);
        Ok(Self { language, rule, limits, quick, named: None, parser: None })
    }

    /// The error has [`Code::NoMatch`] only if no derivation can exist. `span` is where `text` is.
    pub fn judge(&mut self, text: Text, span: Span) -> Result<(), Diagnostic> {
        match self.answer(text).map_err(|Exhausted| refusal(self.limits, span))? {
            Answer::Match => Ok(()),
            Answer::NoMatch(offset, set) => Err(self.no_match(text, span, offset, set)),
            Answer::Open(offset, term) => Err(self.undecided(place(text, span, offset), term)),
        }
    }

    /// One parse of `text`, if it matches.
    pub fn parse(&mut self, text: Text, span: Span) -> Result<Vec<Branch>, Diagnostic> {
        self.judge(text, span)?;
        let (rule, limits) = (self.rule, self.limits);
        let parser =
            self.parser.take().map_or_else(|| Parser::new(self.language, rule, limits), Ok)?;
        self.parser.insert(parser).parse(rule, text, limits.get(Limit::Work)).map_err(|Exhausted| {
            refusal(limits, span).note("the text matches, but its parse is too large")
        })
    }

    pub(super) fn answer(&mut self, text: Text) -> Result<Answer, Exhausted> {
        self.quick.run(self.rule, text, self.limits.get(Limit::Work))
    }

    fn named(&mut self) -> Result<&mut Chart, Diagnostic> {
        let chart = match self.named.take() {
            Some(chart) => chart,
            None => {
                Chart::new(Network::new(self.language, &[self.rule], Opened::Core, self.limits)?)
            }
        };
        Ok(self.named.insert(chart))
    }

    /// The rules around the place where `text` fails. The answer stands without them, so at a
    /// limit there are none.
    fn enclosing(&mut self, text: Text) -> Vec<RuleId> {
        let (rule, budget) = (self.rule, self.limits.get(Limit::Work) / 2);
        let Ok(chart) = self.named() else { return Vec::new() };
        match chart.run(rule, text, budget) {
            Ok(Answer::NoMatch(_, set)) => chart.enclosing(set),
            _ => Vec::new(),
        }
    }

    fn no_match(&mut self, text: Text, span: Span, offset: usize, set: SetId) -> Diagnostic {
        let language = self.language;
        let found = text.at(offset);
        let wants_cr = self.quick.expected(set).any(|(first, last)| (first..=last).contains(&CR));
        let (may_end, expected) = (self.quick.accepts(set), expected(&mut self.quick, set));
        let fault = match found {
            Some((code, _)) => format!("{} cannot come here", code_point(code)),
            None => "it ends too soon".to_owned(),
        };
        let message =
            format!("the text does not match {}: {fault}", quoted(language.name(self.rule)));
        let mut error =
            Diagnostic::error(Code::NoMatch, message).at(place(text, span, offset), expected);

        let rules = self.enclosing(text);
        if let Some(definition) = rules.last().and_then(|&rule| language.place(rule)) {
            error = error.at(definition, "in this rule");
        }
        if rules.len() > 1 {
            let mut names: Vec<_> = rules.iter().map(|&rule| language.name(rule)).collect();
            if names.len() > ENCLOSING {
                names.splice(1..names.len() + 2 - ENCLOSING, ["…"]);
            }
            error = error.note(format!("within {}", names.join(" → ")));
        }
        match found {
            Some((LF, _)) if wants_cr && !text.lf => error.help("`--lf` lets LF stand for CRLF"),
            Some((LF, next)) if may_end && next == text.end() => {
                error.help("it matches without its last line break; `--lines` leaves those out")
            }
            _ => error,
        }
    }

    fn undecided(&self, place: Span, term: TermId) -> Diagnostic {
        let language = self.language;
        let message =
            format!("cannot tell whether the text matches {}", quoted(language.name(self.rule)));
        let error = Diagnostic::error(Code::Undecided, message);
        let Term::Unknown(written) = &language.terms[term] else { return error };
        let (what, help) = if written.starts_with('<') {
            (
                "this is prose, which only a person can apply",
                "put rules in its place, or give the file that it cites with `--with`".to_owned(),
            )
        } else {
            (
                "nothing defines this rule",
                format!("define {}, or give a file that does with `--with`", quoted(written)),
            )
        };
        let needed = format!("{} may begin here", quoted(written));
        error.at(place, needed).at(language.spans[term], what).help(help)
    }
}

/// The character at `offset` of a text that stands at `span`.
fn place(text: Text, span: Span, offset: usize) -> Span {
    let (start, end) = (span.start as usize, text.at(offset).map_or(offset, |(_, next)| next));
    Span::new(span.source, start + offset..start + end)
}

fn refusal(limits: &Limits, span: Span) -> Diagnostic {
    limits.refusal(Limit::Work).at(Span { end: span.start, ..span }, "")
}
