//! Directives: comments that tell triglot how to group and read a block.

use std::ops::Range;

use super::Reading;
use crate::base::{Code, Diagnostic, Span, wording};

pub const PREFIX: &str = "triglot:";

/// Every directive: how it is written, where it may stand, and what it sets.
const TABLE: &[(&str, Scope, Setter)] = &[
    ("spec NAME", Scope::Any, |to, given| given.once(&mut to.spec, given.word()?)),
    ("authority", Scope::Any, |to, given| given.is("").map(|span| to.authority = Some(span))),
    ("partial", Scope::Drawings, |to, given| given.is("").map(|span| to.partial = Some(span))),
    ("skip", Scope::Any, |to, given| given.is("").map(|_| to.skip = true)),
    ("include PATH", Scope::Any, |to, given| given.word().map(|path| to.include.push(path))),
    ("with PATH", Scope::Grammars, |to, given| given.word().map(|path| to.with.push(path))),
    ("start NAME, …", Scope::Any, |to, given| given.add_words(&mut to.start)),
    ("end NAME, …", Scope::Any, |to, given| given.add_words(&mut to.end)),
    ("columns FROM, EVENT, TO", Scope::Drawings, columns),
    ("read arrows`, `read boxes` or `read both", Scope::Drawings, read),
    ("alias \"LABEL\" = EXPR", Scope::Any, alias),
    ("hide NAME, …", Scope::Any, |to, given| given.add_words(&mut to.hide)),
    ("open RULE, …", Scope::Grammars, |to, given| given.add_words(&mut to.open)),
    ("keep RULE, …", Scope::Grammars, |to, given| given.add_words(&mut to.keep)),
    ("guards ignore", Scope::Drawings, |to, given| {
        given.is("ignore").map(|span| to.guards_ignore = Some(span))
    }),
    ("exit any", Scope::Drawings, |to, given| given.is("any").map(|span| to.exit_any = Some(span))),
    ("except FROM -> TO, …", Scope::Any, except),
    ("allow CODE", Scope::Any, allow),
];

type Setter = fn(&mut Directives, &Given) -> Result<(), Diagnostic>;

/// The blocks that a directive is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Any,
    Grammars,
    Drawings,
}

/// Errors that an author may wish away, but that `allow` never silences.
const FAILURES: [Code; 7] = [
    Code::Mismatch,
    Code::Names,
    Code::Unmatched,
    Code::Guards,
    Code::Spelling,
    Code::StalePin,
    Code::Syntax,
];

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
    pub partial: Option<Span>,
    pub skip: bool,
    pub include: Vec<Word>,
    pub with: Vec<Word>,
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
    /// The source and the target of each arrow that is waived.
    pub except: Vec<[Word; 2]>,
    pub allow: Vec<Code>,
    /// Where the first directive stands.
    pub first: Option<Span>,
    pub count: usize,
    /// Each directive that only one kind of block can have.
    pub scoped: Vec<(Scope, Span)>,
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
        self.count += 1;
        let (name, argument) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        if let Err(error) = self.apply(name, argument.trim(), span) {
            self.errors.push(error.at(span, ""));
        }
        true
    }

    /// Refuses the first directive that is not for a block of this `kind`.
    pub fn fit(&self, kind: Scope) -> Result<(), Diagnostic> {
        let message = match kind {
            Scope::Grammars => "this directive is for drawings, and the block is a grammar",
            _ => "this directive is for grammars, and the block is a drawing",
        };
        let misplaced = self.scoped.iter().find(|(scope, _)| *scope != kind);
        misplaced.map_or(Ok(()), |&(_, span)| Err(error(message.to_owned()).at(span, "")))
    }

    fn apply(&mut self, name: &str, argument: &str, span: Span) -> Result<(), Diagnostic> {
        let known = TABLE.iter().map(|(form, ..)| form.split(' ').next().unwrap_or(form));
        let Some(at) = known.clone().position(|known| known == name) else {
            let unknown = error(format!("there is no directive {}", wording::quoted(name)));
            return Err(match wording::nearest(name, known.clone()) {
                Some(near) => {
                    let mended = format!("{near} {argument}");
                    unknown.fix(format!("did you mean `{near}`?"), span, mended.trim_end())
                }
                None => {
                    unknown.help(format!("the directives are {}", Vec::from_iter(known).join(", ")))
                }
            });
        };
        let (form, scope, set) = TABLE[at];
        set(self, &Given { name, form, argument, span })?;
        self.scoped.extend((scope != Scope::Any).then_some((scope, span)));
        Ok(())
    }
}

/// One directive, as a user wrote it.
struct Given<'a> {
    name: &'a str,
    /// How it ought to be written.
    form: &'a str,
    argument: &'a str,
    span: Span,
}

impl Given<'_> {
    fn is(&self, argument: &str) -> Result<Span, Diagnostic> {
        (self.argument == argument).then_some(self.span).ok_or_else(|| self.malformed())
    }

    fn word(&self) -> Result<Word, Diagnostic> {
        (!self.argument.is_empty())
            .then(|| self.part(self.argument))
            .ok_or_else(|| self.malformed())
    }

    fn add_words(&self, to: &mut Vec<Word>) -> Result<(), Diagnostic> {
        let words: Vec<_> = split_list(self.argument).iter().map(|text| self.part(text)).collect();
        if words.iter().any(|word| word.text.is_empty()) {
            return Err(self.malformed());
        }
        to.extend(words);
        Ok(())
    }

    fn part(&self, text: &str) -> Word {
        Word { text: unquoted(text).to_owned(), span: self.span }
    }

    /// Sets what a block can have only one of.
    fn once<T>(&self, field: &mut Option<T>, value: T) -> Result<(), Diagnostic> {
        if field.is_some() {
            return Err(error(format!("this block has two `{}` directives", self.name)));
        }
        *field = Some(value);
        Ok(())
    }

    fn malformed(&self) -> Diagnostic {
        error(format!("this `{}` directive is malformed", self.name))
            .help(format!("write `{}`", self.form))
    }
}

fn columns(to: &mut Directives, given: &Given) -> Result<(), Diagnostic> {
    let headings = match split_list(given.argument)[..] {
        [from, event, to] => [from, event, to],
        [from, to] => [from, "", to],
        _ => return Err(given.malformed()),
    };
    given.once(&mut to.columns, headings.map(|text| given.part(text)))
}

fn read(to: &mut Directives, given: &Given) -> Result<(), Diagnostic> {
    let reading = Reading::ALL.into_iter().find(|reading| reading.name() == given.argument);
    given.once(&mut to.read, (reading.ok_or_else(|| given.malformed())?, given.span))
}

fn alias(to: &mut Directives, given: &Given) -> Result<(), Diagnostic> {
    let (label, expr) = split_alias(given.argument).ok_or_else(|| given.malformed())?;
    to.alias.push((Word { text: label.to_owned(), span: given.span }, expr.to_owned()));
    Ok(())
}

fn except(to: &mut Directives, given: &Given) -> Result<(), Diagnostic> {
    for arrow in split_list(given.argument) {
        let ends = ["-->", "->", "→"].iter().find_map(|sign| arrow.split_once(sign));
        let ends = ends.map(|(from, to)| [from, to].map(|name| given.part(name.trim())));
        let ends = ends.filter(|ends| ends.iter().all(|end| !end.text.is_empty()));
        to.except.push(ends.ok_or_else(|| given.malformed())?);
    }
    Ok(())
}

fn allow(to: &mut Directives, given: &Given) -> Result<(), Diagnostic> {
    let mut names = Vec::new();
    given.add_words(&mut names)?;
    for Word { text, .. } in names {
        let unknown = || error(format!("no diagnostic has the code `{text}`"));
        let code = Code::named(&text).ok_or_else(unknown)?;
        if FAILURES.contains(&code) {
            return Err(error(format!("`{text}` is no lint, and cannot be allowed")));
        }
        to.allow.push(code);
    }
    Ok(())
}

fn error(message: String) -> Diagnostic {
    Diagnostic::error(Code::Directive, message)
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
