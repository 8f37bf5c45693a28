//! Cuts EBNF into tokens, and decides what each sign means in the dialect at hand.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::literals;
use crate::base::{Code, Diagnostic, Excerpt, Limit, Limits};
use crate::models::characters::Characters;
use crate::models::grammar::Count;
use crate::notations::errors::syntax;

/// Longest first.
const DEFINING_SIGNS: [&str; 6] = ["::=", ":=", "->", "→", "=", ":"];
/// How far a look ahead for the end of a class, a name or a count goes.
const LOOK_AHEAD: usize = 1000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// `<a name>`.
    Angled(String),
    String(String),
    CodePoint(u32),
    Class(Vec<(u32, u32)>),
    /// `? words for a person ?`.
    Special(String),
    Number,
    Defines,
    /// `?`, `*`, `+` or `{2,5}` after an element.
    Postfix(Count),
    /// `..`, `...` or `…`.
    Ellipsis,
    /// A bracket, or one of `,`, `|`, `-`, `;` and `.`.
    Sign(char),
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
    pub starts_line: bool,
}

#[derive(Default)]
pub struct Tokens {
    pub tokens: Vec<Token>,
    pub comments: Vec<Range<usize>>,
    pub warnings: Vec<Diagnostic>,
}

impl Kind {
    fn ends_element(&self) -> bool {
        match self {
            Self::Sign(sign) => matches!(sign, ')' | ']' | '}'),
            other => !matches!(other, Self::Defines | Self::Ellipsis),
        }
    }
}

pub fn cut(excerpt: &Excerpt, limits: &Limits) -> Result<Tokens, Diagnostic> {
    let text = excerpt.text();
    let names = text.lines().filter_map(defined_name);
    let names: Vec<_> = names.take(limits.get(Limit::Tokens) + 1).collect();
    limits.check(Limit::Tokens, names.len(), excerpt.span(0..0))?;
    let mut cutter = Cutter {
        excerpt,
        limits,
        defined: names.into_iter().collect(),
        is_iso: !text.contains("::="),
        ambiguous: Vec::new(),
        found: Tokens::default(),
    };
    let (mut at, mut starts_line) = (0, true);
    loop {
        let rest = text[at..].trim_start();
        let start = text.len() - rest.len();
        starts_line |= text[at..start].contains('\n');
        if rest.is_empty() {
            cutter.resolve_dots();
            return cutter.resolve_brackets();
        }
        if let Some(length) = cutter.comment(start, starts_line)? {
            at = start + length;
            cutter.found.comments.push(start..at);
            continue;
        }
        let (kind, length) = cutter.token(start)?;
        at = start + length;
        limits.check(Limit::Tokens, cutter.found.tokens.len() + 1, excerpt.span(start..at))?;
        cutter.found.tokens.push(Token { kind, range: start..at, starts_line });
        starts_line = false;
    }
}

/// The length of the name that `text` begins with.
pub fn word_length(text: &str) -> usize {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let ends = |&(at, c): &(usize, char)| {
        !(is_letter(c) || c == '-' && text[at + 1..].starts_with(is_letter))
    };
    let is_word = text.starts_with(|c: char| c.is_alphabetic() || c == '_');
    if is_word { text.char_indices().find(ends).map_or(text.len(), |(at, _)| at) } else { 0 }
}

fn defined_name(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let line = line[production_number(line).unwrap_or(0)..].trim_start();
    let (name, rest) = line.split_at(word_length(line));
    let is_rule = rest.trim().is_empty()
        || DEFINING_SIGNS.iter().any(|sign| rest.trim_start().starts_with(sign));
    (is_rule && !name.is_empty()).then_some(name)
}

/// The length of the `[4a]` with which the W3C numbers a rule.
fn production_number(text: &str) -> Option<usize> {
    let inside =
        text.strip_prefix('[').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))?;
    let rest = inside.trim_start_matches(|c: char| c.is_ascii_alphanumeric()).strip_prefix(']')?;
    let name = rest.trim_start();
    name[word_length(name)..].trim_start().starts_with("::=").then_some(text.len() - rest.len())
}

struct Cutter<'a> {
    excerpt: &'a Excerpt,
    limits: &'a Limits,
    /// The one-word names that lines begin to define.
    defined: FxHashSet<&'a str>,
    is_iso: bool,
    /// The tokens that open a `[word]`, which is a class or an option according to the rest.
    ambiguous: Vec<usize>,
    found: Tokens,
}

impl Cutter<'_> {
    fn comment(&self, start: usize, starts_line: bool) -> Result<Option<usize>, Diagnostic> {
        let rest = &self.excerpt.text()[start..];
        let unclosed = || self.error(start..start + 2, "this comment is never closed");
        let inside = rest.strip_prefix('[').map_or("", str::trim_start);
        let is_constraint = ["wfc:", "vc:"].iter().any(|kind| {
            inside.get(..kind.len()).is_some_and(|word| word.eq_ignore_ascii_case(kind))
        });
        Ok(if rest.starts_with("(*") {
            // ISO's comments nest.
            let (mut depth, mut at) = (1, 2);
            while depth > 0 {
                let step = rest.as_bytes().get(at..at + 2).ok_or_else(unclosed)?;
                depth += i32::from(step == b"(*") - i32::from(step == b"*)");
                at += if step == b"(*" || step == b"*)" { 2 } else { 1 };
            }
            Some(at)
        } else if let Some(inside) = rest.strip_prefix("/*") {
            Some(inside.find("*/").ok_or_else(unclosed)? + 4)
        } else if is_constraint {
            Some(rest.find(']').ok_or_else(unclosed)? + 1)
        } else if ["//", "# ", "#\n", "-- "].iter().any(|opener| rest.starts_with(opener)) {
            Some(rest.find('\n').unwrap_or(rest.len()))
        } else {
            production_number(rest).filter(|_| starts_line)
        })
    }

    fn token(&mut self, start: usize) -> Result<(Kind, usize), Diagnostic> {
        let rest = &self.excerpt.text()[start..];
        // Few tokens need the rest of the line, so it is found only when it is asked for.
        let line = || rest[..rest.floor_char_boundary(LOOK_AHEAD)].split('\n').next().unwrap_or("");
        let first = rest.chars().next().unwrap_or_default();
        let here = start..start + first.len_utf8();
        let last = self.found.tokens.last().filter(|last| last.kind.ends_element());
        let (follows, touches) = (last.is_some(), last.is_some_and(|last| last.range.end == start));
        if let Some(sign) = DEFINING_SIGNS.iter().find(|sign| rest.starts_with(*sign)) {
            return Ok((Kind::Defines, sign.len()));
        }
        if let Some(dots) = ["...", "..", "…"].iter().find(|dots| rest.starts_with(*dots)) {
            return Ok((Kind::Ellipsis, dots.len()));
        }
        Ok(match first {
            '"' | '\'' | '`' => {
                let unclosed = || self.error(here, "this string is never closed");
                let (text, length) = literals::string(rest).ok_or_else(unclosed)?;
                (Kind::String(text), length)
            }
            'ε' if word_length(rest) == first.len_utf8() => {
                (Kind::String(String::new()), first.len_utf8())
            }
            '#' if let Some((code, length)) = literals::code_point(rest) => {
                (Kind::CodePoint(code), length)
            }
            '<' if let Some((name, _)) =
                line()[1..].split_once('>').filter(|(name, _)| is_name(name)) =>
            {
                (Kind::Angled(name.trim().to_owned()), name.len() + 2)
            }
            '?' => {
                let inside = if follows { line() } else { rest }[1..]
                    .split_once('?')
                    .map(|(inside, _)| inside);
                let is_even = |inside: &&str| inside.starts_with(' ') == inside.ends_with(' ');
                // The W3C has no special sequences, so in `a ? b ? c` each `?` is an option.
                let is_prose = |inside: &str| {
                    let inside = inside.trim_start();
                    self.is_iso
                        || word_length(inside) > 0
                            && !self.defined.contains(&inside[..word_length(inside)])
                };
                match inside.filter(|it| !follows || !touches && is_even(it) && is_prose(it)) {
                    Some(inside) => (Kind::Special(inside.trim().to_owned()), inside.len() + 2),
                    None => (Kind::Postfix(Count::OPTIONAL), 1),
                }
            }
            '*' => (Kind::Postfix(Count::ANY), 1),
            '+' => (Kind::Postfix(Count::SOME), 1),
            '{' if let Some((min, max, length)) = bounds(rest).filter(|_| follows) => {
                let span = self.excerpt.span(start..start + length);
                let count = |digits| self.limits.count(digits, span);
                let count = Count { min: count(min)?, max: max.map(count).transpose()? };
                (Kind::Postfix(count), length)
            }
            '[' => return self.bracket(start, line()),
            // Unspaced, a slash is more likely to open a regular expression.
            '/' if follows && rest[1..].starts_with(char::is_whitespace) => (Kind::Sign('|'), 1),
            '(' | ')' | ']' | '{' | '}' | ',' | '|' | '-' | ';' | '.' => (Kind::Sign(first), 1),
            '0'..='9' => (Kind::Number, rest.bytes().take_while(u8::is_ascii_digit).count()),
            _ if word_length(rest) > 0 => (Kind::Word, word_length(rest)),
            _ => {
                let error = self.error(here, format!("EBNF does not allow `{first}` here"));
                return Err(error.help(advice(first)));
            }
        })
    }

    /// A class, or the bracket that opens an option.
    fn bracket(&mut self, start: usize, line: &str) -> Result<(Kind, usize), Diagnostic> {
        let option = Ok((Kind::Sign('['), 1));
        let closers = || line.match_indices(']').map(|(at, _)| at);
        let is_escaped = |&at: &usize| line[..at].ends_with('\\') && !line[..at].ends_with("\\\\");
        // The W3C has no escapes. Others write `[^"\]` too, or mean an escaped bracket.
        let goes_on = |at: &usize| {
            line[at + 1..].split([' ', '[']).next().is_some_and(|word| word.contains(']'))
        };
        let Some(end) = closers().find(|at| !(self.is_iso && is_escaped(at) && goes_on(at))) else {
            return option;
        };
        let inside = &line[1..end];
        let word = &inside[..word_length(inside)];
        // The W3C's own tools link to a rule that is defined elsewhere.
        if inside[word.len()..].starts_with("://") && !word.is_empty() && !inside.contains(' ') {
            return Ok((Kind::Special(inside.to_owned()), end + 1));
        }
        let is_class = match inside.chars().next() {
            None => false,
            Some(' ' | '\t') => {
                inside.trim_start().starts_with(['\\', '#']) && !inside.ends_with(' ')
                    || !self.is_iso
                        && (inside == " " || !inside.ends_with(' ') && is_ranges(inside))
            }
            Some(quote @ ('"' | '\'' | '`')) => {
                !inside[1..].contains(quote) && !line[end + 1..].starts_with(quote)
            }
            Some('(' | '[' | '{' | '<' | '?') => {
                !inside.contains(|c: char| c.is_alphabetic() || c == '"' || c == '\'')
            }
            Some('0'..='9') => !inside.contains('*') || !self.is_iso && is_ranges(inside),
            _ if self.defined.contains(word) => false,
            _ if word.is_empty() || is_ranges(inside) || is_both_cases(inside) => true,
            _ if word == inside => {
                self.ambiguous.extend((!self.is_iso).then_some(self.found.tokens.len()));
                false
            }
            _ => !self.is_iso && !is_expression(inside),
        };
        if !is_class {
            return option;
        }
        Ok((self.class(start..start + end + 1)?, end + 1))
    }

    /// The class that stands at `range`, with its brackets.
    fn class(&mut self, range: Range<usize>) -> Result<Kind, Diagnostic> {
        let inside = &self.excerpt.text()[range.start + 1..range.end - 1];
        let seems_escaped = inside
            .split('\\')
            .skip(1)
            .any(|it| it.starts_with(['n', 'r', 't', 'x', 'u', 'd', 's', 'w']));
        if !self.is_iso && seems_escaped && self.found.warnings.is_empty() {
            let message = "the W3C's classes have no escapes, so this `\\` stands for itself";
            let warning = Diagnostic::warning(Code::Nonstandard, message)
                .at(self.excerpt.span(range.clone()), "");
            self.found.warnings.push(warning.help("write a character by its number, as in `#xA`"));
        }
        literals::class(inside, self.is_iso)
            .map(Kind::Class)
            .map_err(|reason| self.error(range, reason))
    }

    /// In a `::=` grammar a dot is any character, unless dots end most of its rules.
    fn resolve_dots(&mut self) {
        let tokens = &mut self.found.tokens;
        let is = |at: usize, kind: Kind| tokens.get(at).is_some_and(|token| token.kind == kind);
        let dots =
            Vec::from_iter((0..tokens.len()).filter(|&at| !self.is_iso && is(at, Kind::Sign('.'))));
        let is_last = |&at: &usize| {
            let mut rest = tokens[at + 1..]
                .iter()
                .skip_while(|it| matches!(it.kind, Kind::Word | Kind::Angled(_)));
            at + 1 == tokens.len()
                || tokens[at + 1].starts_line
                    && rest.next().is_some_and(|it| it.kind == Kind::Defines)
                || is(at + 2, Kind::Defines)
        };
        let rules = tokens.iter().filter(|token| token.kind == Kind::Defines).count();
        let ends_rules = dots.iter().filter(|at| is_last(at)).count() * 2 > rules;
        let is_prose = |at: usize| {
            is(at + 1, Kind::Word) && at > 0 && tokens[at - 1].range.end == tokens[at].range.start
        };
        let is_alone = |at: usize| rules == 1 && at > 0 && !tokens[at - 1].kind.ends_element();
        let is_any =
            |&at: &usize| if is_last(&at) { !ends_rules || is_alone(at) } else { !is_prose(at) };
        for at in Vec::from_iter(dots.into_iter().filter(is_any)) {
            tokens[at].kind = Kind::Class(Characters::all().ranges().to_vec());
        }
    }

    /// Reads each `[word]` as the grammar's other brackets suggest.
    fn resolve_brackets(mut self) -> Result<Tokens, Diagnostic> {
        let Some(&first) = self.ambiguous.first() else { return Ok(self.found) };
        let (tokens, ambiguous) = (std::mem::take(&mut self.found.tokens), self.ambiguous.clone());
        let sure =
            || tokens.iter().enumerate().filter(|(at, _)| ambiguous.binary_search(at).is_err());
        let has_options = sure().any(|(_, token)| matches!(token.kind, Kind::Sign('[' | '{')));
        let has_classes = sure().any(|(_, token)| {
            matches!(token.kind, Kind::Class(_) | Kind::Postfix(Count::OPTIONAL))
        });
        // Where every other name is defined, this word is hardly the only one that is not.
        let is_complete = sure().all(|(at, token)| {
            let is_bracketed = at > 0 && ambiguous.binary_search(&(at - 1)).is_ok();
            token.kind != Kind::Word
                || is_bracketed
                || self.defined.contains(&self.excerpt.text()[token.range.clone()])
        });
        let has_classes = has_classes || is_complete && !has_options;
        let whole =
            |at: usize| tokens[at].range.start..tokens.get(at + 2).unwrap_or(&tokens[at]).range.end;
        match (has_options, has_classes) {
            (true, false) => self.found.tokens = tokens,
            (false, true) => {
                let mut resolved = Vec::new();
                let mut done = 0;
                for &at in &ambiguous {
                    let (kind, range) = (self.class(whole(at))?, whole(at));
                    resolved.extend_from_slice(&tokens[done..at]);
                    resolved.push(Token { kind, range, starts_line: tokens[at].starts_line });
                    done = at + 3;
                }
                resolved.extend(tokens.iter().skip(done).cloned());
                self.found.tokens = resolved;
            }
            _ => {
                return Err(Diagnostic::error(Code::Ambiguous, "this is an optional name, or one of these letters")
                    .at(self.excerpt.span(whole(first)), "")
                    .help("write `[ name ]` or `name?` for the first, and `(\"a\" | \"b\")` for the second"));
            }
        }
        Ok(self.found)
    }

    fn error(&self, range: Range<usize>, message: impl Into<String>) -> Diagnostic {
        syntax(message, self.excerpt.span(range))
    }
}

/// What the author of a character that begins no token probably meant.
fn advice(stray: char) -> &'static str {
    match stray {
        '“' | '”' | '‘' | '’' => "strings have straight quotes: `\"` or `'`",
        '%' => "a code point looks like `#x41`; if this is ABNF, tag the block `abnf`",
        '/' => "regular expressions are not read; write classes such as `[a-z]+` bare",
        '!' | '&' | '~' => "a test of what comes next has no meaning in a grammar",
        _ => "put it in quotes if it stands for itself",
    }
}

pub fn is_name(angled: &str) -> bool {
    angled.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && !angled.contains(['<', '>', '\n'])
}

/// Whether text such as `a-zA-Z_` begins with a range, and has no two letters outside one.
fn is_ranges(inside: &str) -> bool {
    let mut rest: Vec<char> = inside.chars().collect();
    let (mut ranges, mut loose) = (0, 0);
    while let Some(last) = rest.pop() {
        match rest[..] {
            [.., first, '-'] if first < last && first.is_alphanumeric() => {
                rest.truncate(rest.len() - 2);
                ranges += 1;
            }
            _ => loose += usize::from(last.is_alphabetic()),
        }
    }
    ranges > 0 && loose < ranges
}

/// Whether text between brackets has the look of `start|stop`, `a "b"` or `item*`, and not of
/// `a,b` or `tn"'`.
fn is_expression(inside: &str) -> bool {
    let pairs = |c| inside.matches(c).count() % 2 == 0;
    let are_words = inside.split([',', '|']).all(|it| it.len() > 1 && word_length(it) > 1);
    inside.contains(' ')
        || inside.contains(['"', '\'']) && pairs('"') && pairs('\'')
        || inside.contains([',', '|']) && are_words
        || inside.contains(['(', '[', '{'])
        || inside
            .strip_suffix(['*', '+', '?'])
            .is_some_and(|it| word_length(it) == it.len() && !is_both_cases(it))
}

/// Whether text is one letter in its two cases, as `eE` is.
fn is_both_cases(inside: &str) -> bool {
    matches!(inside.as_bytes(), [a, b] if a != b && a.eq_ignore_ascii_case(b))
}

/// The digits of the two bounds in `{2}`, `{2,}` or `{2,5}`, and its length.
fn bounds(text: &str) -> Option<(&str, Option<&str>, usize)> {
    let after = text[1..].trim_start_matches(|c: char| c.is_ascii_digit() || ", \t".contains(c));
    let length = text.len() - after.strip_prefix('}')?.len();
    let inside = &text[1..length - 1];
    let (min, max) = inside.split_once(',').unwrap_or((inside, inside));
    let max = (!max.is_empty()).then(|| max.trim());
    let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit());
    (is_number(min) && max.is_none_or(is_number)).then_some((min, max, length))
}
