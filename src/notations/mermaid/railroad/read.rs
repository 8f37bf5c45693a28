//! Reads the ABNF, EBNF and call dialects of railroad diagrams.
//!
//! Each is narrower than the notation that it is named after, and every rule ends in `;`. The PEG
//! dialect is refused, since ordered choice has no counterpart in a grammar.

use crate::base::{Code, Diagnostic, Limit, Limits};
use crate::models::Grammar;
use crate::models::grammar::{Count, Definition, Expr, ExprKind};
use crate::notations::mermaid::body::Body;
use crate::notations::mermaid::cursor::Cursor;
use crate::notations::mermaid::label::without_codes;
use crate::notations::mermaid::words::is_word;

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Abnf,
    Ebnf,
    /// `sequence(terminal("a"), nonterminal("b"))`.
    Calls,
}

pub fn read(body: &Body, limits: &Limits) -> Result<Grammar, Diagnostic> {
    let mut cursor = Cursor::new(body);
    let header = cursor.take_while(|c| is_word(c) || c == '-');
    let dialect = match header.strip_suffix("-beta").unwrap_or(header) {
        "railroad-abnf" => Dialect::Abnf,
        "railroad-ebnf" => Dialect::Ebnf,
        "railroad" => Dialect::Calls,
        other => {
            let (code, message) = match other {
                "railroad-peg" => (Code::Unsupported, "a PEG's ordered choice cannot be compared"),
                _ => (Code::Syntax, "this is not a type of railroad diagram"),
            };
            let error = Diagnostic::error(code, message).at(cursor.since(body.start), "");
            return Err(error.help("use `railroad-abnf-beta` or `railroad-ebnf-beta`"));
        }
    };
    let mut reader = Reader { cursor, limits, dialect, end: cursor.at, tokens: 0 };
    reader.skip()?;
    while reader.cursor.accessibility()? || reader.title() {
        reader.skip()?;
    }
    let mut definitions = Vec::new();
    while reader.cursor.peek().is_some() {
        definitions.push(reader.rule()?);
    }
    if definitions.is_empty() {
        let error = Diagnostic::error(Code::Syntax, "this grammar has no rules");
        return Err(error.at(body.span(body.start..body.start), ""));
    }
    Ok(Grammar { definitions })
}

/// Between steps, the cursor is past any blanks and comments.
struct Reader<'a> {
    cursor: Cursor<'a>,
    limits: &'a Limits,
    dialect: Dialect,
    /// Where the last token ended.
    end: usize,
    tokens: usize,
}

impl<'a> Reader<'a> {
    fn skip(&mut self) -> Result<(), Diagnostic> {
        self.end = self.cursor.at;
        self.limits.check(Limit::Tokens, self.tokens, self.cursor.since(self.end))?;
        self.tokens += 1;
        loop {
            let cursor = self.cursor.spaced();
            let start = cursor.at;
            let abnf_comment = self.dialect == Dialect::Abnf
                && cursor.attempt(|it| it.eat(";") && !it.at_line_end());
            if abnf_comment || cursor.sees("%%") {
                cursor.take_line();
            } else if self.dialect != Dialect::Abnf && cursor.eat("/*") {
                cursor.take_until("*/", start)?;
            } else if self.dialect == Dialect::Ebnf && cursor.eat("(*") {
                cursor.take_until("*)", start)?;
            } else {
                return Ok(());
            }
        }
    }

    fn eat(&mut self, mark: &str) -> Result<bool, Diagnostic> {
        let found = self.cursor.eat(mark);
        if found {
            self.skip()?;
        }
        Ok(found)
    }

    fn expect(&mut self, mark: &str) -> Result<(), Diagnostic> {
        if self.eat(mark)? { Ok(()) } else { Err(self.cursor.expected(&format!("`{mark}`"))) }
    }

    fn expr(&self, kind: ExprKind, start: usize) -> Expr {
        Expr::new(kind, self.cursor.body.span(start..self.end))
    }

    fn title(&mut self) -> bool {
        let found = self.cursor.attempt(|it| it.eat("title") && (it.at_line_end() || it.blanks()));
        if found {
            self.cursor.take_line();
        }
        found
    }

    fn name(&mut self) -> Result<&'a str, Diagnostic> {
        let underscores = self.dialect != Dialect::Abnf;
        if !self
            .cursor
            .rest()
            .starts_with(|c: char| c.is_ascii_alphabetic() || (underscores && c == '_'))
        {
            return Err(self.cursor.expected("a rule's name"));
        }
        if self.cursor.sees("title") {
            return Err(self
                .cursor
                .expected("a rule's name")
                .help("Mermaid takes no name that begins with `title`"));
        }
        let name = self
            .cursor
            .take_while(|c| c.is_ascii_alphanumeric() || c == '-' || (underscores && c == '_'));
        self.skip()?;
        Ok(name)
    }

    fn rule(&mut self) -> Result<Definition, Diagnostic> {
        let start = self.cursor.at;
        let name = self.name()?.to_owned();
        let name_span = self.cursor.body.span(start..self.end);
        if self.dialect != Dialect::Ebnf || !self.eat("::=")? {
            self.expect("=")?;
        }
        let body = if self.dialect == Dialect::Calls { self.call(0)? } else { self.choice(0)? };
        let end = self.cursor.body.span(self.end..self.end);
        if !self.eat(";")? {
            let error =
                Diagnostic::error(Code::Syntax, format!("the rule `{name}` does not end in `;`"))
                    .at(end, "");
            return Err(match self.dialect {
                Dialect::Abnf => error.help("put `;` last on its line: with anything after it, even a blank, it begins a comment"),
                _ => error,
            });
        }
        Ok(Definition { name, name_span, incremental: false, body })
    }

    fn choice(&mut self, depth: usize) -> Result<Expr, Diagnostic> {
        let start = self.cursor.at;
        self.limits.check(Limit::Nesting, depth, self.cursor.since(start))?;
        let mut items = vec![self.sequence(depth)?];
        while self.eat(if self.dialect == Dialect::Abnf { "/" } else { "|" })? {
            items.push(self.sequence(depth)?);
        }
        Ok(Expr::choice(items, self.cursor.body.span(start..self.end)))
    }

    fn sequence(&mut self, depth: usize) -> Result<Expr, Diagnostic> {
        let start = self.cursor.at;
        let mut items = Vec::new();
        loop {
            items.push(if self.dialect == Dialect::Abnf {
                self.prefixed(depth)?
            } else {
                self.suffixed(depth)?
            });
            let comma = self.dialect == Dialect::Ebnf && self.eat(",")?;
            if !comma && self.sees_sequence_end() {
                return Ok(Expr::sequence(items, self.cursor.body.span(start..self.end)));
            }
        }
    }

    fn sees_sequence_end(&self) -> bool {
        let mut ahead = self.cursor;
        let named = !ahead.take_while(|c| is_word(c) || c == '-').is_empty();
        let next_rule = named && (ahead.spaced().sees("=") || ahead.sees("::="));
        next_rule || self.cursor.peek().is_none_or(|byte| b";/|)]}".contains(&byte))
    }

    /// An item of ABNF, with its count.
    fn prefixed(&mut self, depth: usize) -> Result<Expr, Diagnostic> {
        let start = self.cursor.at;
        let min = self.bound()?;
        let max = if self.cursor.eat("*") { self.bound()? } else { min };
        if self.cursor.at == start {
            return self.primary(depth);
        }
        let count = Count { min: min.unwrap_or(0), max };
        if max.is_some_and(|max| max < count.min) {
            let error =
                Diagnostic::error(Code::Unsupported, "this count allows no number of repeats");
            return Err(error
                .at(self.cursor.since(start), "")
                .help("write the smaller number first"));
        }
        self.skip()?;
        let item = self.primary(depth)?;
        Ok(self.expr(ExprKind::Repeat(count, Box::new(item)), start))
    }

    /// An item of EBNF, with the marks after it.
    fn suffixed(&mut self, depth: usize) -> Result<Expr, Diagnostic> {
        let start = self.cursor.at;
        let mut item = self.primary(depth)?;
        let (unmarked, end) = (item.span, self.end);
        while self.special().is_none() {
            let count = match self.cursor.peek() {
                Some(b'?') => Count::OPTIONAL,
                Some(b'*') => Count::ANY,
                Some(b'+') => Count::SOME,
                Some(b'-') => {
                    let error =
                        Diagnostic::error(Code::Unsupported, "an exception cannot be compared");
                    let at = self.cursor.at;
                    return Err(error
                        .at(self.cursor.body.span(at..at + 1), "")
                        .help("list what is allowed"));
                }
                _ => break,
            };
            self.cursor.take_char();
            self.skip()?;
            // Stacked marks fold into one, so they add no depth.
            let kind = match item.kind {
                ExprKind::Repeat(inner, item) if inner == count => ExprKind::Repeat(count, item),
                ExprKind::Repeat(_, item) => ExprKind::Repeat(Count::ANY, item),
                _ => ExprKind::Repeat(count, Box::new(item)),
            };
            item = Expr::new(kind, unmarked);
        }
        // Finding a span takes as long as its text, so that is done once for all the marks.
        Ok(if self.end == end { item } else { self.expr(item.kind, start) })
    }

    /// The inside of the `? words ?` that is here, if one is.
    fn special(&self) -> Option<&'a str> {
        let rest =
            self.cursor.rest().strip_prefix('?').filter(|_| self.dialect == Dialect::Ebnf)?;
        let (inside, after) = rest.split_at(rest.find(['?', ';'])?);
        (after.starts_with('?') && !inside.trim().is_empty()).then_some(inside)
    }

    fn primary(&mut self, depth: usize) -> Result<Expr, Diagnostic> {
        let start = self.cursor.at;
        let is_abnf = self.dialect == Dialect::Abnf;
        let groups =
            [("(", ")", None), ("[", "]", Some(Count::OPTIONAL)), ("{", "}", Some(Count::ANY))];
        for (open, close, count) in groups.into_iter().take(if is_abnf { 2 } else { 3 }) {
            if self.eat(open)? {
                let inner = self.choice(depth + 1)?;
                self.expect(close)?;
                let Some(count) = count else { return Ok(inner) };
                return Ok(self.expr(ExprKind::Repeat(count, Box::new(inner)), start));
            }
        }
        let kind = match (self.cursor.peek(), self.special()) {
            (_, Some(inside)) => {
                self.cursor.take(inside.len() + 2);
                self.skip()?;
                ExprKind::Prose(inside.trim().to_owned())
            }
            (Some(b'"'), _) => ExprKind::String { text: self.string()?, exact_case: !is_abnf },
            (Some(b'\''), _) if !is_abnf => {
                ExprKind::String { text: self.string()?, exact_case: true }
            }
            (Some(b'%'), _) if is_abnf => self.numeric()?,
            (Some(byte), _) if is_word(byte.into()) => ExprKind::Name(self.name()?.to_owned()),
            _ => return Err(self.cursor.expected("a name, a string or a group")),
        };
        Ok(self.expr(kind, start))
    }

    fn string(&mut self) -> Result<String, Diagnostic> {
        let start = self.cursor.at;
        if !self.cursor.sees("\"") && !self.cursor.sees("'") {
            return Err(self.cursor.expected("a string"));
        }
        let quote = self.cursor.take_char();
        let mut text = String::new();
        while !self.cursor.eat(quote) {
            let escaped = self.dialect != Dialect::Abnf && self.cursor.eat("\\");
            text.push_str(match self.cursor.take_char() {
                "" => return Err(self.cursor.unclosed(start..start + 1, quote)),
                "n" if escaped => "\n",
                "r" if escaped => "\r",
                "t" if escaped => "\t",
                other => other,
            });
        }
        self.skip()?;
        Ok(without_codes(&text))
    }

    fn bound(&mut self) -> Result<Option<u32>, Diagnostic> {
        let start = self.cursor.at;
        let digits = self.cursor.take_while(|c| c.is_ascii_digit());
        (!digits.is_empty())
            .then(|| self.limits.count(digits, self.cursor.since(start)))
            .transpose()
    }

    fn number(&mut self, radix: u32) -> Result<Option<u32>, Diagnostic> {
        let start = self.cursor.at;
        let digits = self.cursor.take_while(|c| c.is_digit(radix));
        let too_large = |_| {
            Diagnostic::error(Code::Syntax, "this is no 32-bit number")
                .at(self.cursor.since(start), "")
        };
        (!digits.is_empty())
            .then(|| u32::from_str_radix(digits, radix).map_err(too_large))
            .transpose()
    }

    /// `%x41`, `%x41-5A` or `%d13.10`.
    fn numeric(&mut self) -> Result<ExprKind, Diagnostic> {
        let start = self.cursor.at;
        let Some((_, radix)) = [("%x", 16), ("%d", 10), ("%b", 2)]
            .into_iter()
            .find(|(base, _)| self.cursor.eat_any_case(base))
        else {
            return Err(self
                .cursor
                .expected("`%x`, `%d` or `%b`")
                .help("a railroad diagram has no `%s` or `%i`"));
        };
        let code = |reader: &mut Self| {
            reader.number(radix)?.ok_or_else(|| reader.cursor.expected("a digit"))
        };
        let mut codes = vec![code(self)?];
        let kind = if self.cursor.eat("-") {
            let (first, last) = (codes[0], code(self)?);
            (first <= last).then_some(ExprKind::Range(first, last))
        } else {
            while self.cursor.eat(".") {
                codes.push(code(self)?);
            }
            let text: Option<String> = codes.into_iter().map(char::from_u32).collect();
            text.map(|text| ExprKind::String { text, exact_case: true })
        };
        let well_formed =
            self.cursor.take_while(|c| c.is_ascii_hexdigit() || c == '.' || c == '-').is_empty();
        let span = self.cursor.since(start);
        self.skip()?;
        kind.filter(|_| well_formed).ok_or_else(|| {
            Diagnostic::error(Code::Unsupported, "this value names no characters").at(span, "")
        })
    }

    /// An expression of the call dialect.
    fn call(&mut self, depth: usize) -> Result<Expr, Diagnostic> {
        let start = self.cursor.at;
        self.limits.check(Limit::Nesting, depth, self.cursor.since(start))?;
        let unknown = self.cursor;
        let function = self.name()?;
        self.expect("(")?;
        let mut repeat =
            |count| Ok::<_, Diagnostic>(ExprKind::Repeat(count, Box::new(self.call(depth + 1)?)));
        let kind = match function {
            "optional" => repeat(Count::OPTIONAL)?,
            "zeroOrMore" => repeat(Count::ANY)?,
            "oneOrMore" => repeat(Count::SOME)?,
            "terminal" => ExprKind::String { text: self.string()?, exact_case: true },
            "nonterminal" => ExprKind::Name(self.string()?),
            "special" => ExprKind::Prose(self.string()?),
            "sequence" | "choice" => {
                let mut items = vec![self.call(depth + 1)?];
                while self.eat(",")? {
                    items.push(self.call(depth + 1)?);
                }
                let gather = if function == "choice" { Expr::choice } else { Expr::sequence };
                gather(items, self.cursor.since(start)).kind
            }
            _ => return Err(unknown.expected("a call such as `terminal(\"a\")` or `sequence(…)`")),
        };
        self.expect(")")?;
        Ok(self.expr(kind, start))
    }
}
