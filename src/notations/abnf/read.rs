//! Reads ABNF into a grammar.

use std::num::IntErrorKind;

use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;

use super::brackets;
use super::departures::{Departure, Departures};
use crate::base::{Diagnostic, Excerpt, Limits, Span};
use crate::models::grammar::{Count, Definition, Expr, ExprKind, Grammar};
use crate::notations::Context;
use crate::notations::errors::{syntax, unsupported};

#[derive(pest_derive::Parser)]
#[grammar = "../grammars/abnf.pest"]
struct Syntax;

pub fn read(excerpt: &Excerpt, context: &mut Context) -> Result<Grammar, Diagnostic> {
    let Context { limits, warnings, .. } = context;
    brackets::check(excerpt, limits)?;
    let pairs = Syntax::parse(Rule::grammar, excerpt.text()).map_err(|e| explain(excerpt, &e))?;
    let mut reader =
        Reader { excerpt, limits, departures: Departures::default(), margin: None, end: 0 };
    let definitions = pairs.filter(|pair| pair.as_rule() == Rule::definition);
    let definitions: Vec<_> =
        definitions.map(|pair| reader.definition(pair)).collect::<Result<_, _>>()?;
    if definitions.is_empty() {
        return Err(syntax("this grammar has no rules", excerpt.span(0..0)));
    }
    warnings.extend(reader.departures.warnings());
    Ok(Grammar { definitions })
}

struct Reader<'a> {
    excerpt: &'a Excerpt,
    limits: &'a Limits,
    departures: Departures,
    /// The column at which the first rule starts, and that at which the current one does.
    margin: Option<(usize, usize)>,
    /// Where the last token ended.
    end: usize,
}

impl Reader<'_> {
    fn definition(&mut self, pair: Pair<Rule>) -> Result<Definition, Diagnostic> {
        let whole = self.span(&pair);
        let mut parts = pair.into_inner();
        let (Some(name), Some(sign), Some(body)) = (parts.next(), parts.next(), parts.next())
        else {
            return Err(syntax("this rule is incomplete", whole));
        };
        let name_span = self.span(&name);
        let Some(column) = self.indent(name.as_span().start()) else {
            return Err(syntax("a rule must start on a line of its own", self.span(&sign))
                .at(name_span, "this would be its name")
                .help("write `/` to go on with the rule above, or `\"=\"` for an equals sign"));
        };
        let first = self.margin.map_or(column, |(first, _)| first);
        if column != first {
            self.departures.add(Departure::Margin, name_span);
        }
        self.margin = Some((first, column));
        self.end = name.as_span().end();
        let name = self.name(&name);
        self.token(&sign)?;
        if sign.as_str() == ":=" {
            self.departures.add(Departure::Colon, self.span(&sign));
        }
        let incremental = sign.as_rule() == Rule::adds;
        Ok(Definition { name, name_span, incremental, body: self.expr(body)? })
    }

    /// Each kind has a function of its own, so that deep nesting takes little stack.
    fn expr(&mut self, pair: Pair<Rule>) -> Result<Expr, Diagnostic> {
        match pair.as_rule() {
            Rule::choice | Rule::sequence => self.list(pair),
            Rule::repetition => self.repetition(pair),
            Rule::group | Rule::option => self.bracketed(pair),
            _ => self.leaf(&pair),
        }
    }

    fn list(&mut self, pair: Pair<Rule>) -> Result<Expr, Diagnostic> {
        let gather = if pair.as_rule() == Rule::choice { Expr::choice } else { Expr::sequence };
        let start = pair.as_span().start();
        self.items(pair).map(|items| gather(items, self.excerpt.span(start..self.end)))
    }

    fn bracketed(&mut self, pair: Pair<Rule>) -> Result<Expr, Diagnostic> {
        self.token(&pair)?;
        let (rule, span, end) = (pair.as_rule(), self.span(&pair), pair.as_span().end());
        self.end = pair.as_span().start() + 1;
        let inner = Expr::sequence(self.items(pair)?, span);
        self.end = end;
        Ok(if rule == Rule::option { Expr::repeat(Count::OPTIONAL, inner, span) } else { inner })
    }

    fn leaf(&mut self, pair: &Pair<Rule>) -> Result<Expr, Diagnostic> {
        self.token(pair)?;
        let span = self.span(pair);
        let kind = match pair.as_rule() {
            Rule::name => ExprKind::Name(self.name(pair)),
            Rule::string => {
                let exact_case = matches!(pair.as_str().get(..2), Some("%s" | "%S"));
                ExprKind::String { text: self.delimited(pair, '"'), exact_case }
            }
            Rule::prose => ExprKind::Prose(self.delimited(pair, '<')),
            _ => return number(pair.as_str(), span),
        };
        Ok(Expr::new(kind, span))
    }

    fn items(&mut self, pair: Pair<Rule>) -> Result<Vec<Expr>, Diagnostic> {
        let in_sequence = pair.as_rule() == Rule::sequence;
        let mut items = Vec::new();
        for part in pair.into_inner() {
            if part.as_rule() == Rule::or {
                self.token(&part)?;
                if part.as_str() == "|" {
                    self.departures.add(Departure::Bar, self.span(&part));
                }
                continue;
            }
            if in_sequence && !items.is_empty() && part.as_span().start() == self.end {
                self.departures.add(Departure::NoBlank, self.span(&part));
            }
            items.push(self.expr(part)?);
        }
        Ok(items)
    }

    fn repetition(&mut self, pair: Pair<Rule>) -> Result<Expr, Diagnostic> {
        let whole = self.span(&pair);
        let mut parts = pair.into_inner();
        let element = parts.next_back().ok_or_else(|| syntax("an element is missing", whole))?;
        let Some(repeat) = parts.next() else { return self.expr(element) };
        self.token(&repeat)?;
        let (text, span) = (repeat.as_str(), self.span(&repeat));
        if element.as_span().start() != self.end {
            self.departures.add(Departure::BlankAfterRepeat, span);
        }
        let bound = |digits: &str| match digits {
            "" => Ok(None),
            _ => self.limits.count(digits, span).map(Some),
        };
        let (min, max) = text.split_once(['*', '#']).unwrap_or((text, text));
        let count = Count { min: bound(min)?.unwrap_or(0), max: bound(max)? };
        let whole = span.to(self.span(&element));
        let kind = if text.contains('#') { ExprKind::List } else { ExprKind::Repeat };
        Ok(Expr::new(kind(count, Box::new(self.expr(element)?)), whole))
    }

    fn name(&mut self, pair: &Pair<Rule>) -> String {
        if pair.as_str().contains('_') {
            self.departures.add(Departure::Underscore, self.span(pair));
        }
        pair.as_str().to_owned()
    }

    /// The text from `opener` to the last character, without either.
    fn delimited(&mut self, pair: &Pair<Rule>, opener: char) -> String {
        let (_, rest) = pair.as_str().split_once(opener).unwrap_or_default();
        let text = &rest[..rest.len().saturating_sub(1)];
        if !text.chars().all(|c| matches!(c, ' '..='~')) {
            self.departures.add(Departure::Unprintable, self.span(pair));
        }
        text.to_owned()
    }

    /// Moves past a token of a rule, checking the layout if it is the first on its line.
    fn token(&mut self, pair: &Pair<Rule>) -> Result<(), Diagnostic> {
        let start = pair.as_span().start();
        let gap = &self.excerpt.text()[self.end.min(start)..start];
        self.end = pair.as_span().end();
        let (Some((above, _)), Some(column)) = (gap.rsplit_once('\n'), self.indent(start)) else {
            return Ok(());
        };
        let after_empty = above.split('\n').skip(1).any(|line| line.trim().is_empty());
        let unindented = self.margin.is_some_and(|(_, margin)| column <= margin);
        let span = self.span(pair);
        if after_empty && unindented && pair.as_rule() == Rule::name {
            return Err(syntax("this line is not a rule", span)
                .help("a rule is `name = elements`, and a comment begins with `;`"));
        } else if unindented {
            self.departures.add(Departure::Unindented, span);
        } else if after_empty {
            self.departures.add(Departure::EmptyLine, span);
        }
        Ok(())
    }

    /// The column of `offset`, if only blanks stand before it on its line.
    fn indent(&self, offset: usize) -> Option<usize> {
        let before = &self.excerpt.text()[..offset];
        let above = before.trim_end_matches([' ', '\t', '\x0c']);
        let column = before[above.len()..].chars().fold(0, |column, blank| match blank {
            '\t' => column / 8 * 8 + 8,
            _ => column + usize::from(blank == ' '),
        });
        (above.is_empty() || above.ends_with('\n')).then_some(column)
    }

    fn span(&self, pair: &Pair<Rule>) -> Span {
        self.excerpt.span(pair.as_span().start()..pair.as_span().end())
    }
}

fn number(text: &str, span: Span) -> Result<Expr, Diagnostic> {
    let (base, digits) = text.split_at(2);
    let radix = match base {
        "%b" | "%B" => 2,
        "%d" | "%D" => 10,
        _ => 16,
    };
    let code = |digits| {
        u32::from_str_radix(digits, radix).map_err(|error| match error.kind() {
            IntErrorKind::PosOverflow => unsupported("this number has more than 32 bits", span)
                .help("no character is above `%x10FFFF`"),
            _ => syntax(format!("this is no number in base {radix}"), span),
        })
    };
    if let Some((first, last)) = digits.split_once('-') {
        return Ok(Expr::new(ExprKind::Range(code(first)?, code(last)?), span));
    }
    Ok(Expr::code_points(&digits.split('.').map(code).collect::<Result<Vec<_>, _>>()?, span))
}

/// Says what stands where the parser stopped, and what its author probably meant.
fn explain(excerpt: &Excerpt, failure: &pest::error::Error<Rule>) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = failure.location;
    let (before, rest) = excerpt.text().split_at(at);
    let is_name = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    let starts_rule =
        rest.starts_with(is_name) && rest.trim_start_matches(is_name).trim_start().starts_with('=');
    let Some(found) = rest.chars().next().filter(|_| !starts_rule) else {
        let end = before.trim_end().len();
        return syntax("the rule stops short", excerpt.span(end..end))
            .help("add an element, or write `\"\"` for nothing");
    };
    let help = match found {
        '“' | '”' | '‘' | '’' | '\'' => {
            "ABNF quotes strings with straight double quotes: `\"`"
        }
        '{' | '}' => "ABNF repeats with `*(…)`; if this is EBNF, tag the block `ebnf`",
        ':' => "ABNF defines a rule with `=`; if this is EBNF, tag the block `ebnf`",
        '+' => "ABNF writes one or more as `1*element`",
        '?' => "ABNF writes an option as `[element]`",
        '%' => "a number looks like `%x41`, `%x41-5A` or `%d13.10`",
        '/' | '|' | ')' | ']' => "an element must come before it; `*` goes before what it repeats",
        _ => "a rule is `name = elements`, strings are quoted, and a comment begins with `;`",
    };
    let span = excerpt.span(at..at + found.len_utf8());
    syntax(format!("ABNF does not allow `{found}` here"), span).help(help)
}
