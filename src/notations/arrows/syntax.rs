//! One line of a list, taken apart by `grammars/arrows.pest`.

use std::ops::Range;

use pest::Parser;
use pest::iterators::Pair;
use unicode_width::UnicodeWidthChar;

#[derive(pest_derive::Parser)]
#[grammar = "../grammars/arrows.pest"]
struct Syntax;

/// `event: first --> terms --> terms tail`. Ranges are in the text of the whole list.
#[derive(Debug, Default)]
pub struct Statement<'a> {
    pub event: Option<&'a str>,
    /// Empty where the line begins with an arrow.
    pub first: Vec<Term<'a>>,
    pub steps: Vec<Step<'a>>,
    /// All that follows the last state, and where it starts.
    pub tail: (&'a str, usize),
}

#[derive(Debug)]
pub struct Step<'a> {
    pub sign: Sign<'a>,
    /// Empty where the arrow points at nothing.
    pub terms: Vec<Term<'a>>,
}

/// An arrow as it is typed.
#[derive(Debug, Clone)]
pub struct Sign<'a> {
    pub range: Range<usize>,
    pub column: usize,
    pub label: Option<(&'a str, Range<usize>)>,
    pub points_right: bool,
    pub points_left: bool,
    /// Whether it begins with a corner, as `└─→` does.
    pub is_branch: bool,
}

/// What stands where a state may.
#[derive(Debug, Clone, Default)]
pub struct Term<'a> {
    /// With its brackets or quotes.
    pub name: &'a str,
    pub range: Range<usize>,
    pub columns: Range<usize>,
    pub form: Form,
    /// The bracketed text after the name, and where it starts.
    pub remark: (&'a str, usize),
    /// What joins it to the term before it in a list.
    pub separator: &'a str,
    /// Whether a backtick closes it.
    pub is_code: bool,
    /// Whether it is in a list within parentheses, such as `(Idle, start)`.
    pub in_parentheses: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Bare,
    /// In double backticks: one name, exactly as it stands.
    Literal,
    Square,
    Round,
    Quoted,
    /// A sign such as `[*]` or `*`.
    Marker,
}

impl Term<'_> {
    /// Its range with that of its remark.
    pub fn extent(&self) -> Range<usize> {
        self.range.start..self.remark.1 + self.remark.0.len()
    }

    /// Whether a comma or a semicolon stands before it, which may also part two statements.
    pub fn follows_comma(&self) -> bool {
        self.separator.starts_with([',', '，', '、', ';', '；'])
    }
}

/// Parses `content`, a range of `text` in the line that begins at `line_start`.
pub fn parse(text: &str, line_start: usize, content: Range<usize>) -> Option<Statement<'_>> {
    let pairs = Syntax::parse(Rule::line, &text[content.clone()]).ok()?;
    let mut lowering = Lowering { text, offset: content.start, at: line_start, column: 0 };
    let mut statement = Statement { tail: ("", content.end), ..Statement::default() };
    let (states, rest): (Vec<_>, Vec<_>) = pairs
        .partition(|pair| matches!(pair.as_rule(), Rule::state | Rule::separator | Rule::pair));
    lowering.terms(states.into_iter(), false, &mut statement.first);
    for pair in rest {
        match pair.as_rule() {
            Rule::event => statement.event = pair.into_inner().next().map(|event| event.as_str()),
            Rule::step | Rule::branch => statement.steps.extend(lowering.step(pair)),
            Rule::tail => statement.tail = (pair.as_str(), lowering.range(&pair).start),
            _ => {}
        }
    }
    Some(statement)
}

/// Whether `text` holds anything that could be an arrow. It is much quicker than parsing.
pub fn has_arrow(text: &str) -> bool {
    find_arrow(text).is_some()
}

/// Where the head of some arrow stands.
pub fn find_arrow(text: &str) -> Option<usize> {
    const HEADS: &str = "→⟶⇒⟹➜➔➡⇢↳↔⇄⇆⇌⟷⇔▶►▸▷◄◀";
    const SHAFTS: [char; 8] = ['-', '=', '~', '─', '━', '═', '—', '–'];
    let bytes = text.as_bytes();
    // 0xE2 is the first byte of each of the heads, and 0xC2 that of `»`.
    let usual = memchr::memchr3_iter(b'>', b'<', 0xE2, bytes);
    let spelled = memchr::memchr3_iter(b'&', b'$', 0xC2, bytes);
    usual.chain(spelled).find(|&at| {
        let (before, rest) = text.split_at(at);
        let starts = |signs: &[&str]| signs.iter().any(|sign| rest.starts_with(sign));
        before.ends_with(SHAFTS) && starts(&[">", "&gt;", "»"])
            || starts(&["<-", "<─", "&rarr;", "$\\to$", "$\\rightarrow$"])
            || rest.starts_with(|c| HEADS.contains(c))
    })
}

/// The column after `c`, which stands at `column`.
pub fn advance(column: usize, c: char) -> usize {
    if c == '\t' { column / 8 * 8 + 8 } else { column + c.width().unwrap_or(0) }
}

/// Takes pairs from left to right, so that columns are counted once.
struct Lowering<'a> {
    text: &'a str,
    /// Where the parsed text starts.
    offset: usize,
    at: usize,
    column: usize,
}

impl<'a> Lowering<'a> {
    fn step(&mut self, pair: Pair<'a, Rule>) -> Option<Step<'a>> {
        let mut inner = pair.into_inner();
        let sign = self.sign(inner.next()?);
        let mut terms = Vec::new();
        self.terms(inner, false, &mut terms);
        Some(Step { sign, terms })
    }

    fn sign(&mut self, pair: Pair<'a, Rule>) -> Sign<'a> {
        let range = self.range(&pair);
        let mut sign = Sign {
            column: self.column_of(range.start),
            range,
            label: None,
            points_right: true,
            points_left: false,
            is_branch: pair.as_rule() == Rule::twig,
        };
        let mut has_lone_back = false;
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::both => sign.points_left = true,
                Rule::back => (sign.points_left, has_lone_back) = (true, true),
                Rule::label => {
                    // A label in the shaft has a head after it.
                    has_lone_back = false;
                    sign.label = Some((part.as_str().trim_end(), self.range(&part)));
                }
                _ => sign.label = Some((part.as_str().trim(), self.range(&part))),
            }
        }
        Sign { points_right: !has_lone_back, ..sign }
    }

    fn terms(
        &mut self,
        pairs: impl Iterator<Item = Pair<'a, Rule>>,
        in_parentheses: bool,
        terms: &mut Vec<Term<'a>>,
    ) {
        let mut separator = "";
        for pair in pairs {
            match pair.as_rule() {
                Rule::separator => separator = pair.as_str(),
                Rule::pair => self.terms(pair.into_inner(), true, terms),
                _ => terms.extend(self.term(pair).map(|term| Term {
                    separator,
                    in_parentheses,
                    ..term
                })),
            }
        }
    }

    fn term(&mut self, pair: Pair<'a, Rule>) -> Option<Term<'a>> {
        let mut inner = pair.into_inner();
        let name = inner.next()?;
        let form = match name.as_rule() {
            Rule::literal => Form::Literal,
            Rule::square => Form::Square,
            Rule::round => Form::Round,
            Rule::quoted => Form::Quoted,
            Rule::marker => Form::Marker,
            _ => Form::Bare,
        };
        let start = self.range(&name).start;
        let name = name.as_str().trim_end();
        let range = start..start + name.len();
        let mut remarks = inner.flat_map(Pair::into_inner).map(|remark| self.range(&remark));
        let remark = remarks.next().map(|first| first.start..remarks.last().unwrap_or(first).end);
        let remark = remark.unwrap_or(range.end..range.end);
        Some(Term {
            name,
            columns: self.column_of(range.start)..self.column_of(range.end),
            form,
            remark: (&self.text[remark.clone()], remark.start),
            is_code: self.text[range.end..].starts_with('`'),
            range,
            ..Term::default()
        })
    }

    fn range(&self, pair: &Pair<Rule>) -> Range<usize> {
        self.offset + pair.as_span().start()..self.offset + pair.as_span().end()
    }

    fn column_of(&mut self, offset: usize) -> usize {
        self.column = self.text[self.at..offset].chars().fold(self.column, advance);
        self.at = offset;
        self.column
    }
}
