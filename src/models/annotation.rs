//! The notation in which a label can stand for an expression: `{x}*`, `[x]?`, `a → b | c`.

use super::grammar::{Count, Expr, ExprKind};
use crate::base::Span;

/// Brackets nested deeper than this are no annotation.
const DEPTH: usize = 32;

/// The expression that `line` stands for, if all of it is in the annotation notation.
///
/// A bare name is no annotation. Every part of the result has `span`.
pub fn parse(line: &str, span: Span) -> Option<Expr> {
    if !line.contains(['{', '[', '+', '"', '|', '→', '↵', '␣', '%']) {
        return None;
    }
    let mut parser = Parser { rest: line, span, depth: 0 };
    parser.choice().filter(|_| parser.rest.trim().is_empty())
}

struct Parser<'a> {
    rest: &'a str,
    span: Span,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn choice(&mut self) -> Option<Expr> {
        Some(Expr::choice(self.joined("|", Self::sequence)?, self.span))
    }

    fn sequence(&mut self) -> Option<Expr> {
        Some(Expr::sequence(self.joined("→", Self::item)?, self.span))
    }

    fn joined(&mut self, joiner: &str, part: fn(&mut Self) -> Option<Expr>) -> Option<Vec<Expr>> {
        let mut parts = vec![part(self)?];
        while self.eat(joiner) {
            parts.push(part(self)?);
        }
        Some(parts)
    }

    fn item(&mut self) -> Option<Expr> {
        let (item, count) = if let Some(literal) = self.literal() {
            (literal, self.count())
        } else if self.eat("{") {
            (self.inner("}")?, Some(self.count()?))
        } else if self.eat("[") {
            (self.inner("]")?, Some(self.eat("?").then_some(Count::OPTIONAL)?))
        } else {
            let name = self.name()?;
            // After a bare name, `?` asks a question and `*` points to a footnote.
            let plain = self.rest.trim_start().starts_with(['?', '*']);
            (name, if plain { None } else { self.count() })
        };
        Some(match count {
            Some(count) => Expr::repeat(count, item, self.span),
            None => item,
        })
    }

    fn inner(&mut self, closer: &str) -> Option<Expr> {
        self.depth += 1;
        let inner = if self.depth > DEPTH { None } else { self.choice() };
        self.depth -= 1;
        inner.filter(|_| self.eat(closer))
    }

    fn name(&mut self) -> Option<Expr> {
        let name = self.take(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | ' ')).trim();
        let is_name = name.starts_with(char::is_alphanumeric);
        is_name.then(|| Expr::new(ExprKind::Name(name.to_owned()), self.span))
    }

    fn literal(&mut self) -> Option<Expr> {
        let before = self.rest;
        let literal = if self.eat("%x") {
            self.numeric()
        } else {
            self.spelled().map(|kind| Expr::new(kind, self.span))
        };
        if literal.is_none() {
            self.rest = before;
        }
        literal
    }

    fn spelled(&mut self) -> Option<ExprKind> {
        if self.eat("↵") {
            return Some(ExprKind::Name("CRLF".into()));
        }
        if self.eat("␣") {
            return Some(ExprKind::Name("SP".into()));
        }
        let exact_case = self.eat("%s\"");
        if exact_case || self.eat("\"") {
            let (text, rest) = self.rest.split_once('"')?;
            self.rest = rest;
            return Some(ExprKind::String { text: text.to_owned(), exact_case });
        }
        let mut chars = self.rest.trim_start().chars();
        match [(); 5].map(|()| chars.next()) {
            [Some('['), Some(first), Some('-'), Some(last), Some(']')] if first <= last => {
                self.rest = chars.as_str();
                Some(ExprKind::Range(first.into(), last.into()))
            }
            _ => None,
        }
    }

    fn numeric(&mut self) -> Option<Expr> {
        let digits = self.take(|c| c.is_ascii_hexdigit() || matches!(c, '.' | '-'));
        let code = |digits| u32::from_str_radix(digits, 16).ok();
        if let Some((first, last)) = digits.split_once('-') {
            return Some(Expr::new(ExprKind::Range(code(first)?, code(last)?), self.span));
        }
        let codes: Option<Vec<_>> = digits.split('.').map(code).collect();
        Some(Expr::code_points(&codes?, self.span))
    }

    fn count(&mut self) -> Option<Count> {
        for (sign, count) in [("*", Count::ANY), ("+", Count::SOME), ("?", Count::OPTIONAL)] {
            if self.eat(sign) {
                return Some(count);
            }
        }
        let (bounds, rest) = self.rest.strip_prefix('{')?.split_once('}')?;
        let (min, max) = bounds.split_once(',').unwrap_or((bounds, bounds));
        let max = if max.trim().is_empty() { None } else { Some(bound(max)?) };
        let min = bound(min).filter(|&min| max.is_none_or(|max| min <= max))?;
        self.rest = rest;
        Some(Count { min, max })
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }
}

/// A number that is too large stands as the largest, so that a limit refuses it.
fn bound(digits: &str) -> Option<u32> {
    let digits = digits.trim();
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u32::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::shown;

    #[test]
    fn each_form_is_read() {
        for (line, expected) in [
            ("{x}*", "0*x"),
            ("{add item}+", "1*add·item"),
            ("x+", "1*x"),
            ("[x]?", "0*1x"),
            ("x{2,5}", "2*5x"),
            ("x{1,99999999999}", "1*4294967295x"),
            ("{a → b}{3}", "3*3(a b)"),
            ("\"a | b\"", "%i\"a | b\""),
            ("%s\"Get\"", "\"Get\""),
            ("%x0D.0A", "\"\\r\\n\""),
            ("[A-Z]+", "1*%x41-5A"),
            ("%x00-1F", "%x00-1F"),
            ("a → ␣ | b → ↵", "((a SP) / (b CRLF))"),
        ] {
            assert_eq!(parse(line, Span::default()).map(|e| shown(&e)).as_deref(), Some(expected));
        }
    }

    #[test]
    fn other_text_is_left_alone() {
        let deep = format!("{}x{}", "{".repeat(1000), "}*".repeat(1000));
        for line in [
            "begin",
            "i++",
            "event [guard] / action",
            "[guard]",
            "{x}",
            "STREAM + FIN",
            "ok? | fail",
            "(Rust→Node)",
            "x{5,2}",
            "say \"hi\"",
            "50%",
            &deep,
        ] {
            assert_eq!(parse(line, Span::default()), None, "{line}");
        }
    }
}
