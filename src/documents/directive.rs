//! Directives: comments that tell triglot how to group and read a block.

use std::ops::Range;

use crate::base::{Code, Diagnostic, Span, wording};
use crate::models::Reading;

pub const PREFIX: &str = "triglot:";

/// Each directive, and how it is written.
const FORMS: [(&str, &str); 15] = [
    ("spec", "spec NAME"),
    ("authority", "authority"),
    ("skip", "skip"),
    ("include", "include PATH"),
    ("start", "start NAME, …"),
    ("end", "end NAME, …"),
    ("columns", "columns FROM, EVENT, TO"),
    ("read", "read arrows`, `read boxes` or `read both"),
    ("alias", "alias \"LABEL\" = EXPR"),
    ("hide", "hide NAME, …"),
    ("open", "open RULE, …"),
    ("keep", "keep RULE, …"),
    ("guards", "guards ignore"),
    ("exit", "exit any"),
    ("allow", "allow CODE"),
];

/// Errors that an author may wish away, but that `allow` never silences.
const FAILURES: [Code; 6] =
    [Code::Mismatch, Code::Names, Code::Unmatched, Code::Spelling, Code::StalePin, Code::Syntax];

/// Text that a user gave, and the directive in which they gave it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

/// All the directives of one block.
#[derive(Debug, Clone, Default)]
pub struct Directives {
    pub spec: Option<Word>,
    pub authority: Option<Span>,
    pub skip: bool,
    pub include: Vec<Word>,
    pub start: Vec<Word>,
    pub end: Vec<Word>,
    /// The headings of the from, event and to columns. The event's may be empty.
    pub columns: Option<[Word; 3]>,
    pub read: Option<(Reading, Span)>,
    /// A label, and what it stands for.
    pub alias: Vec<(Word, String)>,
    pub hide: Vec<Word>,
    pub open: Vec<Word>,
    pub keep: Vec<Word>,
    pub guards_ignore: Option<Span>,
    pub exit_any: Option<Span>,
    pub allow: Vec<Code>,
    /// Where the first directive stands.
    pub first: Option<Span>,
    /// Directives that could not be understood.
    pub errors: Vec<Diagnostic>,
}

impl Directives {
    /// Adds the text of a comment, if it is a directive. `span` places a range of `comment`.
    pub fn add(&mut self, comment: &str, span: impl Fn(Range<usize>) -> Span) -> bool {
        let Some(rest) = comment.trim_start().strip_prefix(PREFIX) else { return false };
        let start = comment.len() - rest.trim_start().len();
        let text = without_closer(&comment[start..]);
        let span = span(start..start + text.len());
        self.first.get_or_insert(span);
        let (name, argument) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        if let Err(error) = self.apply(name, argument.trim(), span) {
            self.errors.push(error.at(span, ""));
        }
        true
    }

    fn apply(&mut self, name: &str, argument: &str, span: Span) -> Result<(), Diagnostic> {
        let error = |message: String| Diagnostic::error(Code::Directive, message);
        let Some((_, form)) = FORMS.iter().find(|(known, _)| *known == name) else {
            let known = FORMS.map(|(known, _)| known);
            return Err(error(format!("there is no directive {}", wording::quoted(name))).help(
                match wording::nearest(name, known) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!("the directives are {}", known.join(", ")),
                },
            ));
        };
        let malformed = || {
            error(format!("this `{name}` directive is malformed")).help(format!("write `{form}`"))
        };
        let repeated = || error(format!("this block has two `{name}` directives"));
        let word = |text: &str| Word { text: unquoted(text).to_owned(), span };
        let words = || {
            let words: Vec<_> = split_list(argument).into_iter().map(word).collect();
            words.iter().all(|word| !word.text.is_empty()).then_some(words).ok_or_else(malformed)
        };
        match (name, argument) {
            ("authority", "") => self.authority = Some(span),
            ("skip", "") => self.skip = true,
            ("guards", "ignore") => self.guards_ignore = Some(span),
            ("exit", "any") => self.exit_any = Some(span),
            (_, "") => return Err(malformed()),
            ("spec", _) if self.spec.is_some() => return Err(repeated()),
            ("read", _) if self.read.is_some() => return Err(repeated()),
            ("columns", _) if self.columns.is_some() => return Err(repeated()),
            ("spec", _) => self.spec = Some(word(argument)),
            ("include", _) => self.include.push(word(argument)),
            ("start", _) => self.start.extend(words()?),
            ("end", _) => self.end.extend(words()?),
            ("hide", _) => self.hide.extend(words()?),
            ("open", _) => self.open.extend(words()?),
            ("keep", _) => self.keep.extend(words()?),
            ("columns", _) => match split_list(argument)[..] {
                [from, event, to] => self.columns = Some([from, event, to].map(word)),
                [from, to] => self.columns = Some([from, "", to].map(word)),
                _ => return Err(malformed()),
            },
            ("read", _) => {
                let reading = Reading::ALL.into_iter().find(|reading| reading.name() == argument);
                self.read = Some((reading.ok_or_else(malformed)?, span));
            }
            ("alias", _) => {
                let (label, expr) = split_alias(argument).ok_or_else(malformed)?;
                self.alias.push((Word { text: label.to_owned(), span }, expr.to_owned()));
            }
            ("allow", _) => {
                for Word { text, .. } in words()? {
                    let unknown = || error(format!("no diagnostic has the code `{text}`"));
                    let code = Code::named(&text).ok_or_else(unknown)?;
                    if FAILURES.contains(&code) {
                        return Err(error(format!("`{text}` is no lint, and cannot be allowed")));
                    }
                    self.allow.push(code);
                }
            }
            _ => return Err(malformed()),
        }
        Ok(())
    }
}

/// The text of a comment without what closes it in EBNF.
pub fn without_closer(comment: &str) -> &str {
    let comment = comment.trim_end();
    comment.strip_suffix("*)").or(comment.strip_suffix("*/")).unwrap_or(comment).trim_end()
}

/// Splits at the commas that are not in quotes.
fn split_list(text: &str) -> Vec<&str> {
    let mut quoted = false;
    let is_break = |c| {
        quoted ^= c == '"';
        c == ',' && !quoted
    };
    text.split(is_break).map(str::trim).collect()
}

/// Splits `"LABEL" = EXPR`. The label may itself hold quotes and equals signs.
fn split_alias(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('"')?;
    let split = text.match_indices('"').find_map(|(at, _)| {
        Some((&text[..at], text[at + 1..].trim_start().strip_prefix('=')?.trim()))
    });
    split.filter(|(label, expr)| !label.is_empty() && !expr.is_empty())
}

fn unquoted(text: &str) -> &str {
    text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text)
}
