//! Parses tokens into rules. Recursion follows brackets only, and stops at the nesting limit.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::tokens::{Kind, Token};
use crate::base::{Code, Diagnostic, Excerpt, Limit, Limits, Span};
use crate::models::grammar::{Count, Expr, ExprKind};
use crate::notations::errors::syntax;

pub struct Rule {
    pub name: String,
    pub name_span: Span,
    pub body: Term,
    /// From the name to the terminator.
    pub range: Range<usize>,
}

/// An expression that may still hold exceptions.
pub struct Term {
    pub shape: Shape,
    pub span: Span,
}

pub enum Shape {
    Name(String),
    /// A string, a range or prose.
    Literal(ExprKind),
    Sequence(Vec<Term>),
    Choice(Vec<Term>),
    Repeat(Count, Box<Term>),
    /// The first without any of the others.
    Except(Box<Term>, Vec<Term>),
}

impl Term {
    /// The code point, if this is one character.
    pub fn character(&self) -> Option<u32> {
        match &self.shape {
            Shape::Literal(ExprKind::String { text, .. }) => {
                text.parse::<char>().ok().map(u32::from)
            }
            Shape::Literal(ExprKind::Range(first, last)) => (first == last).then_some(*first),
            _ => None,
        }
    }

    fn range(first: u32, last: u32, span: Span) -> Self {
        Self { shape: Shape::Literal(characters(first, last, span).kind), span }
    }

    fn string(text: &str, span: Span) -> Self {
        let kind = ExprKind::String { text: text.to_owned(), exact_case: true };
        Self { shape: Shape::Literal(kind), span }
    }

    fn gather(mut items: Vec<Self>, span: Span, shape: fn(Vec<Self>) -> Shape) -> Self {
        match items.len() {
            0 | 1 => items.pop().unwrap_or_else(|| Self::string("", span)),
            _ => Self { shape: shape(items), span },
        }
    }
}

/// A range, or the string of its only character.
pub fn characters(first: u32, last: u32, span: Span) -> Expr {
    match first == last {
        true => Expr::code_points(&[first], span),
        false => Expr::new(ExprKind::Range(first, last), span),
    }
}

pub fn rules(
    excerpt: &Excerpt,
    tokens: &[Token],
    limits: &Limits,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Rule>, Diagnostic> {
    let error = |token: &Token, message: &str| syntax(message, excerpt.span(token.range.clone()));
    let mut heads: Vec<Range<usize>> = Vec::new();
    for (sign, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Defines)
    {
        let mut start = sign.saturating_sub(1);
        while start > 0 && continues_name(&tokens[start]) && is_word(&tokens[start - 1]) {
            start -= 1;
        }
        let is_apart = start == 0
            || tokens[start].starts_line
            || matches!(tokens[start - 1].kind, Kind::Sign(';' | '.'));
        if !is_apart || !matches!(tokens[start].kind, Kind::Word | Kind::Angled(_)) {
            return Err(error(token, "no rule's name stands before this sign")
                .help("start each rule on a line of its own, or put the sign in quotes"));
        }
        // `Note: …` must not pass for a rule among rules that are written otherwise.
        let is_colon = |token: &Token| &excerpt.text()[token.range.clone()] == ":";
        if is_colon(token) && heads.first().is_some_and(|first| !is_colon(&tokens[first.end])) {
            return Err(not_a_rule(excerpt, &tokens[start]));
        }
        heads.push(start..sign);
    }
    if heads.first().is_none_or(|head| head.start > 0) {
        return Err(tokens.first().map_or_else(
            || syntax("this grammar has no rules", excerpt.span(0..0)),
            |token| not_a_rule(excerpt, token),
        ));
    }
    let mut parser = Parser {
        excerpt,
        limits,
        defined: heads.iter().map(|head| name(excerpt, &tokens[head.clone()])).collect(),
        longest_name: heads.iter().map(Range::len).max().unwrap_or(1).min(LONGEST_NAME),
        has_commas: tokens.iter().any(|token| token.kind == Kind::Sign(',')),
        rest: &[],
        end: 0,
        depth: 0,
        leading_bar: None,
    };
    let ends = heads.iter().skip(1).map(|head| head.start).chain([tokens.len()]);
    let rules =
        heads.iter().zip(ends).map(|(head, end)| parser.rule(&tokens[head.start..end], head.len()));
    let rules = rules.collect::<Result<_, _>>()?;
    if let Some(bar) = parser.leading_bar {
        let message = "this `|` is read as layout, and not as an empty alternative";
        let help = "remove it, or write `\"\"` before it";
        warnings.push(Diagnostic::warning(Code::Nonstandard, message).at(bar, "").help(help));
    }
    Ok(rules)
}

/// The most words of a name that a rule without commas can use.
const LONGEST_NAME: usize = 12;

struct Parser<'a> {
    excerpt: &'a Excerpt,
    limits: &'a Limits,
    defined: FxHashSet<String>,
    /// In words.
    longest_name: usize,
    has_commas: bool,
    /// What is left of the current rule.
    rest: &'a [Token],
    /// Where the last token ended.
    end: usize,
    depth: usize,
    leading_bar: Option<Span>,
}

impl<'a> Parser<'a> {
    fn rule(&mut self, tokens: &'a [Token], head: usize) -> Result<Rule, Diagnostic> {
        let start = tokens[0].range.start;
        (self.rest, self.end) = (&tokens[head + 1..], tokens[head].range.end);
        if let Some(bar) =
            self.rest.first().filter(|bar| bar.starts_line && bar.kind == Kind::Sign('|'))
        {
            self.leading_bar.get_or_insert(self.span(bar));
            self.next();
        }
        let body = self.choice()?;
        let is_closed = self.eat(';') || self.eat('.');
        let name = name(self.excerpt, &tokens[..head]);
        let name_span = self.excerpt.span(start..tokens[head - 1].range.end);
        let is_cut_off = tokens.last().is_some_and(|last| match last.kind {
            Kind::Defines => self.text(last) != "::=",
            _ => last.kind == Kind::Sign('|'),
        });
        match self.rest.first() {
            Some(token) if is_closed => Err(not_a_rule(self.excerpt, token)),
            Some(token) => Err(self.unexpected(token)),
            None if is_cut_off => Err(self.stops_short()),
            None => Ok(Rule { name, name_span, body, range: start..self.end }),
        }
    }

    fn choice(&mut self) -> Result<Term, Diagnostic> {
        let start = self.start();
        let mut items = vec![self.sequence()?];
        while self.eat('|') {
            if self.sees(&Kind::Ellipsis) {
                // `"a" | … | "z"`
                let dots = self.next().map(|dots| self.span(dots)).unwrap_or_default();
                self.eat('|');
                let last = self.sequence()?;
                let first = items.pop().unwrap_or_else(|| Term::string("", dots));
                items.push(range(&first, &last, dots)?);
            } else {
                items.push(self.sequence()?);
            }
        }
        Ok(Term::gather(items, self.since(start), Shape::Choice))
    }

    fn sequence(&mut self) -> Result<Term, Diagnostic> {
        let start = self.start();
        let mut items = Vec::new();
        while let Some(token) = self.rest.first().filter(|token| starts_element(token)) {
            let gap = &self.excerpt.text()[self.end..token.range.start];
            if !items.is_empty() && token.kind == Kind::Word && gap.ends_with("\n\n") {
                return Err(not_a_rule(self.excerpt, token));
            }
            items.push(self.exception()?);
            if self.eat(',') && !self.rest.first().is_some_and(starts_element) {
                return Err(self.stops_short());
            }
        }
        Ok(Term::gather(items, self.since(start), Shape::Sequence))
    }

    fn exception(&mut self) -> Result<Term, Diagnostic> {
        let start = self.start();
        let mut term = self.factor()?;
        let mut excepted = Vec::new();
        while self.eat('-') {
            match &mut term.shape {
                _ if self.rest.first().is_some_and(starts_element) => excepted.push(self.factor()?),
                // `{x}-` leaves out the empty sequence, which is ISO's way to say one or more.
                Shape::Repeat(count, _) if *count == Count::ANY && excepted.is_empty() => {
                    *count = Count::SOME
                }
                _ => return Err(self.stops_short()),
            }
        }
        let span = self.since(start);
        match &excepted[..] {
            [] => Ok(term),
            // To take `"z"` from `"a"` would do nothing, so `"a"-"z"` is a range.
            [last] if term.character().zip(last.character()).is_some_and(|(a, z)| a < z) => {
                range(&term, last, span)
            }
            _ => Ok(Term { shape: Shape::Except(Box::new(term), excepted), span }),
        }
    }

    fn factor(&mut self) -> Result<Term, Diagnostic> {
        let start = self.start();
        let mut times = None;
        if let [number, star, element, ..] = self.rest
            && (&number.kind, &star.kind) == (&Kind::Number, &Kind::Postfix(Count::ANY))
            && starts_element(element)
        {
            times = Some(self.limits.count(self.text(number), self.span(number))?);
            self.rest = &self.rest[2..];
        }
        let is_braced = self.sees(&Kind::Sign('{'));
        let mut term = self.primary()?;
        if let [dots, last, ..] = self.rest
            && dots.kind == Kind::Ellipsis
            && starts_element(last)
        {
            self.next();
            term = range(&term, &self.primary()?, self.span(dots))?;
        }
        if let Some(Token { kind: Kind::Postfix(count), .. }) = self.rest.first() {
            self.next();
            let item = match term.shape {
                // In `{x}+` the braces only group.
                Shape::Repeat(_, item) if is_braced && *count == Count::SOME => item,
                _ => Box::new(term),
            };
            term = Term { shape: Shape::Repeat(*count, item), span: self.since(start) };
        }
        let Some(min) = times else { return Ok(term) };
        let shape = Shape::Repeat(Count { min, max: Some(min) }, Box::new(term));
        Ok(Term { shape, span: self.since(start) })
    }

    fn primary(&mut self) -> Result<Term, Diagnostic> {
        let words = self.rest;
        let token = self.next().ok_or_else(|| self.stops_short())?;
        let span = self.span(token);
        let shape = match &token.kind {
            Kind::Word => {
                let count = self.name_length(words);
                (1..count).for_each(|_| _ = self.next());
                let span = self.since(token.range.start);
                return Ok(Term { shape: Shape::Name(name(self.excerpt, &words[..count])), span });
            }
            Kind::Angled(name) => Shape::Name(name.clone()),
            Kind::String(text) => return Ok(Term::string(text, span)),
            Kind::Number => return Ok(Term::string(self.text(token), span)),
            Kind::CodePoint(code) => return Ok(Term::range(*code, *code, span)),
            Kind::Special(text) => Shape::Literal(ExprKind::Prose(text.clone())),
            Kind::Class(ranges) if ranges.is_empty() => {
                return Err(syntax("this class holds no character", span));
            }
            Kind::Class(ranges) => {
                let items = ranges.iter().map(|&(first, last)| Term::range(first, last, span));
                return Ok(Term::gather(items.collect(), span, Shape::Choice));
            }
            Kind::Sign('(') => return self.bracketed(token, ')'),
            Kind::Sign('[') => {
                Shape::Repeat(Count::OPTIONAL, Box::new(self.bracketed(token, ']')?))
            }
            Kind::Sign('{') => Shape::Repeat(Count::ANY, Box::new(self.bracketed(token, '}')?)),
            _ => return Err(self.unexpected(token)),
        };
        Ok(Term { shape, span: self.since(token.range.start) })
    }

    fn bracketed(&mut self, opener: &Token, closer: char) -> Result<Term, Diagnostic> {
        let (written, span) = (self.text(opener), self.span(opener));
        self.depth += 1;
        self.limits.check(Limit::Nesting, self.depth, span)?;
        let inside = self.choice()?;
        self.depth -= 1;
        match self.rest.first() {
            _ if self.eat(closer) => Ok(inside),
            Some(token) if !matches!(token.kind, Kind::Sign(')' | ']' | '}' | ';')) => {
                Err(self.unexpected(token))
            }
            _ => Err(syntax(format!("this `{written}` is never closed"), span)),
        }
    }

    /// How many of these tokens make one name. ISO lets a name hold blanks, but others put
    /// nothing else between two names.
    fn name_length(&self, tokens: &[Token]) -> usize {
        let run =
            1 + tokens[1..].iter().take(LONGEST_NAME).take_while(|it| continues_name(it)).count();
        let is_defined = |words: &[Token]| self.defined.contains(&name(self.excerpt, words));
        let longest = (1..=run.min(self.longest_name)).rfind(|&count| is_defined(&tokens[..count]));
        let is_one = self.has_commas && !tokens[..run].chunks(1).all(is_defined);
        match longest {
            Some(count) if count == run => count,
            _ if is_one && !tokens[..run].chunks(1).any(is_defined) => run,
            _ if is_one && self.longest_name > 1 => run,
            _ => longest.unwrap_or(1),
        }
    }

    fn next(&mut self) -> Option<&'a Token> {
        let token = self.rest.split_off_first()?;
        self.end = token.range.end;
        Some(token)
    }

    fn sees(&self, kind: &Kind) -> bool {
        self.rest.first().is_some_and(|token| token.kind == *kind)
    }

    fn eat(&mut self, sign: char) -> bool {
        self.sees(&Kind::Sign(sign)) && self.next().is_some()
    }

    fn start(&self) -> usize {
        self.rest.first().map_or(self.end, |token| token.range.start)
    }

    fn since(&self, start: usize) -> Span {
        self.excerpt.span(start.min(self.end)..self.end)
    }

    fn span(&self, token: &Token) -> Span {
        self.excerpt.span(token.range.clone())
    }

    fn text(&self, token: &Token) -> &'a str {
        &self.excerpt.text()[token.range.clone()]
    }

    fn stops_short(&self) -> Diagnostic {
        syntax("the rule stops short", self.since(self.end))
            .help("add an element, or write `\"\"` for nothing")
    }

    fn unexpected(&self, token: &Token) -> Diagnostic {
        let help = match token.kind {
            Kind::Postfix(_) => "it follows one element; put brackets round what it repeats",
            Kind::Ellipsis => "a range runs between two characters, as in `\"a\"..\"z\"`",
            _ => "put it in quotes if it stands for itself",
        };
        syntax(format!("EBNF does not allow `{}` here", self.text(token)), self.span(token))
            .help(help)
    }
}

fn is_word(token: &Token) -> bool {
    matches!(token.kind, Kind::Word | Kind::Number)
}

/// Whether a token can be a later word of a name, as `number` is in `whole number`.
fn continues_name(token: &Token) -> bool {
    is_word(token) && !token.starts_line
}

fn starts_element(token: &Token) -> bool {
    match token.kind {
        Kind::Sign(sign) => matches!(sign, '(' | '[' | '{'),
        Kind::Defines | Kind::Postfix(_) | Kind::Ellipsis => false,
        _ => true,
    }
}

fn range(first: &Term, last: &Term, sign: Span) -> Result<Term, Diagnostic> {
    match first.character().zip(last.character()) {
        Some((a, z)) if a <= z => Ok(Term::range(a, z, first.span.to(last.span))),
        Some(_) => Err(syntax("this range runs backwards", first.span.to(last.span))),
        None => Err(syntax("a range runs between two single characters", sign)),
    }
}

fn name(excerpt: &Excerpt, words: &[Token]) -> String {
    let word = |token: &Token| match &token.kind {
        Kind::Angled(name) => name.clone(),
        _ => excerpt.text()[token.range.clone()].to_owned(),
    };
    words.iter().map(word).collect::<Vec<_>>().join(" ")
}

fn not_a_rule(excerpt: &Excerpt, token: &Token) -> Diagnostic {
    syntax("this is not a rule", excerpt.span(token.range.clone()))
        .help("a rule is `name = …;` or `name ::= …`, and a comment is `(* … *)` or `/* … */`")
}
