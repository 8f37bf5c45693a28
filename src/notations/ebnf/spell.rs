//! Spells expressions in one dialect.

use rustc_hash::FxHashMap;

use super::literals;
use super::tokens::{self, Kind, Token};
use crate::base::{Code, Diagnostic, Span, wording};
use crate::models::grammar::{Count, Expr, ExprKind};
use crate::notations::errors::lossy;
use crate::notations::spelling::Binding;

/// Where a dialect has no counts, an item is written out this many times at most.
const MOST_COPIES: u32 = 12;
/// `x, { x }` is how people write one or more, but not where `x` is longer than this.
const LONGEST_COPY: usize = 60;
/// Counts within counts multiply the text, so one expression's length is bounded.
const LONGEST_TEXT: usize = 16 << 20;

#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub defines: &'a str,
    /// What stands between the items of a sequence.
    pub then: &'a str,
    pub ends: &'a str,
    /// `x?` and `[a-z]`, rather than `[ x ]` and `"a".."z"`.
    pub is_w3c: bool,
    pub has_angles: bool,
}

impl<'a> Style<'a> {
    pub const ISO: Self =
        Self { defines: "=", then: ", ", ends: " ;", is_w3c: false, has_angles: false };

    /// The style of a grammar with these tokens.
    pub fn of(text: &'a str, tokens: &[Token]) -> Self {
        let find = |test: &dyn Fn(&Kind) -> bool| tokens.iter().find(|token| test(&token.kind));
        let Some(sign) = find(&|kind| *kind == Kind::Defines) else { return Self::ISO };
        let defines = &text[sign.range.clone()];
        let is_spaced = |token: &Token| text[..token.range.start].ends_with(char::is_whitespace);
        let ends = match find(&|kind| matches!(kind, Kind::Sign(';' | '.'))) {
            Some(end) if end.kind == Kind::Sign('.') => " .",
            Some(end) if is_spaced(end) => " ;",
            Some(_) => ";",
            None => "",
        };
        let has_brackets = find(&|kind| matches!(kind, Kind::Sign('[' | '{'))).is_some();
        let has_postfixes = find(&|kind| {
            matches!(kind, Kind::Class(_) | Kind::Postfix(Count::OPTIONAL | Count::SOME))
        })
        .is_some();
        let comma = find(&|kind| *kind == Kind::Sign(','));
        Self {
            defines,
            then: comma.map_or(" ", |comma| if is_spaced(comma) { " , " } else { ", " }),
            ends,
            is_w3c: !has_brackets && comma.is_none() && (has_postfixes || defines == "::="),
            has_angles: matches!(tokens[0].kind, Kind::Angled(_)),
        }
    }
}

#[derive(Clone)]
struct Text(String, Binding);

impl Text {
    fn within(self, needed: Binding) -> String {
        if self.1 < needed { format!("( {} )", self.0) } else { self.0 }
    }
}

pub struct Speller<'a> {
    pub style: Style<'a>,
    /// The one spelling of each name, by its lower case.
    pub names: &'a FxHashMap<String, &'a str>,
}

impl Speller<'_> {
    /// The alternatives that an expression offers.
    pub fn alternatives(&self, expr: &Expr) -> Result<Vec<String>, Diagnostic> {
        match &expr.kind {
            ExprKind::Choice(items) if !items.is_empty() => {
                let each = items.iter().map(|item| self.alternatives(item));
                Ok(each.collect::<Result<Vec<_>, _>>()?.concat())
            }
            _ => Ok(vec![self.text(expr)?.0]),
        }
    }

    pub fn name(&self, name: &str, span: Span) -> Result<String, Diagnostic> {
        let name = self.names.get(&name.to_lowercase()).copied().unwrap_or(name);
        let is_word =
            |word: &str| !word.is_empty() && tokens::word_length(word) == word.len() && word != "ε";
        if is_word(name) && !self.style.has_angles {
            Ok(name.to_owned())
        } else if tokens::is_name(name) {
            Ok(format!("<{name}>"))
        } else {
            Err(lossy(format!("EBNF has no way to write the name {}", wording::quoted(name)), span))
        }
    }

    fn text(&self, expr: &Expr) -> Result<Text, Diagnostic> {
        let primary = |text| Text(text, Binding::Element);
        let text = match &expr.kind {
            ExprKind::Name(name) => primary(self.name(name, expr.span)?),
            ExprKind::String { text, .. } => primary(self.string(text)),
            ExprKind::Range(first, last) if first > last => return Err(matches_nothing(expr.span)),
            ExprKind::Range(first, last) => self.range(*first, *last),
            ExprKind::Prose(text) if text.contains('?') => {
                return Err(lossy("a special sequence of EBNF cannot hold `?`", expr.span));
            }
            ExprKind::Prose(text) => {
                Text(format!("? {} ?", text.trim().replace('\n', " ")), Binding::Repeat)
            }
            ExprKind::Choice(items) if items.is_empty() => return Err(matches_nothing(expr.span)),
            ExprKind::Choice(_) => Text(self.alternatives(expr)?.join(" | "), Binding::Choice),
            ExprKind::Sequence(items) => {
                self.sequence(items.iter().map(|item| self.text(item)).collect::<Result<_, _>>()?)
            }
            ExprKind::Repeat(count, _) | ExprKind::List(count, _)
                if count.max.is_some_and(|max| max < count.min) =>
            {
                return Err(matches_nothing(expr.span));
            }
            ExprKind::Repeat(count, item) => self.repeat(*count, self.text(item)?),
            ExprKind::List(count, item) => self.list(*count, self.text(item)?)?,
        };
        if text.0.len() > LONGEST_TEXT {
            let message = "these counts make too long a rule in EBNF";
            return Err(Diagnostic::error(Code::Limit, message).at(expr.span, ""));
        }
        Ok(text)
    }

    fn sequence(&self, mut items: Vec<Text>) -> Text {
        if items.len() < 2 {
            return items.pop().unwrap_or_else(|| Text(self.string(""), Binding::Element));
        }
        let items: Vec<_> = items.into_iter().map(|item| item.within(Binding::Sequence)).collect();
        Text(items.join(self.style.then), Binding::Sequence)
    }

    fn repeat(&self, Count { min, max }: Count, item: Text) -> Text {
        let factor = |text| Text(text, Binding::Repeat);
        let bare = || item.clone().within(Binding::Element);
        let times = |count: u32, item: Text| match count {
            0 => None,
            1 => Some(item),
            _ => Some(factor(format!("{count} * {}", item.within(Binding::Element)))),
        };
        let optional = max.map(|max| max - min);
        if !self.style.is_w3c {
            let element = |text| Text(text, Binding::Element);
            let is_long = min > 0 && item.0.len() > LONGEST_COPY;
            let (fixed, rest) = match optional {
                // Without a comma, what follows `{x}-` would be an exception.
                None if is_long && self.style.then == " " => {
                    (min - 1, Some(element(format!("( {{ {} }}- )", item.0))))
                }
                None if is_long => (min - 1, Some(factor(format!("{{ {} }}-", item.0)))),
                None => (min, Some(element(format!("{{ {} }}", item.0)))),
                Some(count) => (min, times(count, element(format!("[ {} ]", item.0)))),
            };
            return self.sequence(times(fixed, item).into_iter().chain(rest).collect());
        }
        if max.unwrap_or(min) > MOST_COPIES {
            let bound = max.filter(|&max| max > min).map(|max| max.to_string()).unwrap_or_default();
            let comma = if max == Some(min) { "" } else { "," };
            return factor(format!("{}{{{min}{comma}{bound}}}", bare()));
        }
        let (fixed, rest, sign) = match optional {
            None if min == 0 => (0, 1, '*'),
            None => (min - 1, 1, '+'),
            Some(count) => (min, count, '?'),
        };
        let mut items = vec![item.clone(); fixed as usize];
        items.extend((0..rest).map(|_| factor(format!("{}{sign}", bare()))));
        self.sequence(items)
    }

    fn list(&self, Count { min, max }: Count, item: Text) -> Result<Text, Diagnostic> {
        if max == Some(0) {
            return Ok(self.sequence(Vec::new()));
        }
        let name = |name| self.name(name, Span::default());
        let blank = Text(format!("{} | {}", name("SP")?, name("HTAB")?), Binding::Choice);
        let blanks = self.repeat(Count::ANY, blank);
        let comma = Text(self.string(","), Binding::Element);
        let next = self.sequence(vec![blanks.clone(), comma, blanks, item.clone()]);
        let more = Count { min: min.saturating_sub(1), max: max.map(|max| max - 1) };
        let list = self.sequence(vec![item, self.repeat(more, next)]);
        Ok(if min == 0 { self.repeat(Count::OPTIONAL, list) } else { list })
    }

    fn range(&self, first: u32, last: u32) -> Text {
        let shown = |code| char::from_u32(code).filter(char::is_ascii_graphic);
        let end = |code| match shown(code) {
            Some(c) if !self.style.is_w3c && c != '\\' => self.string(&c.to_string()),
            _ => format!("#x{code:02X}"),
        };
        match shown(first).zip(shown(last)) {
            _ if !self.style.is_w3c => {
                Text(format!("{}..{}", end(first), end(last)), Binding::Repeat)
            }
            Some((a, z)) if a < z && a.is_alphanumeric() && z.is_alphanumeric() => {
                Text(format!("[{a}-{z}]"), Binding::Element)
            }
            _ => Text(format!("[{}-{}]", end(first), end(last)), Binding::Element),
        }
    }

    fn string(&self, text: &str) -> String {
        let is_unseen = |c: char| c.is_control() || c.is_whitespace() && c != ' ';
        if let Ok(c) = text.parse::<char>()
            && is_unseen(c)
            && self.style.is_w3c
        {
            return format!("#x{:02X}", u32::from(c));
        }
        let quoted = ['"', '\''].map(|quote| format!("{quote}{text}{quote}"));
        let reads_back =
            |quoted: &String| literals::string(quoted) == Some((text.to_owned(), quoted.len()));
        let plain = quoted.into_iter().find(|it| !text.contains(is_unseen) && reads_back(it));
        let escape = |c: char| match c {
            '\n' | '\r' | '\t' | '\\' => c.escape_default().to_string(),
            '"' => "\\x22".to_owned(),
            _ if is_unseen(c) => format!("\\u{:04X}", u32::from(c)),
            _ => c.to_string(),
        };
        plain.unwrap_or_else(|| format!("\"{}\"", String::from_iter(text.chars().map(escape))))
    }
}

fn matches_nothing(span: Span) -> Diagnostic {
    lossy("this matches nothing, which EBNF has no way to say", span)
}
