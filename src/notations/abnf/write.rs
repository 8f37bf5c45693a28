//! Writes a grammar as ABNF, keeping what it can of the text that it replaces.

use rustc_hash::FxHashMap;

use crate::base::wording::quoted;
use crate::base::{Diagnostic, Excerpt, Limits, Span};
use crate::models::grammar::{Count, Definition, Expr, ExprKind, Grammar, quote, range};
use crate::notations::Context;
use crate::notations::errors::lossy;
use crate::notations::spelling::{Binding, prefix};
use crate::notations::splice::{Body, splice};

/// An RFC's lines hold 72 characters, of which 3 are its margin.
const WIDTH: usize = 69;

/// Longer names do not push every `=` to the right.
const ALIGNED: usize = 20;

/// The comments of `old` are kept, and so is the text of all that has not changed.
pub fn write(
    grammar: &Grammar,
    old: Option<&Excerpt>,
    limits: &Limits,
) -> Result<String, Diagnostic> {
    for definition in &grammar.definitions {
        check_name(&definition.name, definition.name_span)?;
        check(&definition.body)?;
    }
    let old = old.map_or("", Excerpt::text);
    let (chunks, tail) = chunks(old, limits);
    let margin = chunks
        .first()
        .map_or("", |chunk| &chunk.text[..chunk.text.len() - chunk.text.trim_start().len()]);
    let lengths = grammar.definitions.iter().map(|definition| definition.name.len());
    let column = lengths.filter(|&length| length <= ALIGNED).max().unwrap_or(0);
    let mut unused: Vec<_> = chunks.iter().map(Some).collect();
    let mut by_name: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (at, chunk) in chunks.iter().enumerate().rev() {
        by_name.entry(chunk.definition.name.to_lowercase()).or_default().push(at);
    }
    let before = |new: &Definition| {
        by_name.get_mut(&new.name.to_lowercase())?.pop().and_then(|at| unused[at].take())
    };
    let befores: Vec<_> = grammar.definitions.iter().map(before).collect();

    let mut out = String::new();
    let mut gone = unused.into_iter().flatten().peekable();
    for (definition, before) in grammar.definitions.iter().zip(befores) {
        // The comments of a rule that is gone stay where it stood.
        let place = |chunk: &Chunk| chunk.definition.name_span;
        while let Some(chunk) = gone.next_if(|it| before.is_none_or(|own| place(it) < place(own))) {
            out += &chunk.comments(margin);
        }
        match before.and_then(|chunk| Some((chunk.lead, chunk.saying(definition, limits)?))) {
            Some((lead, text)) => out.extend([lead, &text]),
            None => {
                out.extend(before.map(|chunk| chunk.comments(margin)));
                out.extend(rule(definition, column).iter().map(|line| format!("{margin}{line}\n")));
            }
        }
        out.extend((!out.ends_with('\n')).then_some('\n'));
    }
    out.extend(gone.map(|chunk| chunk.comments(margin)));
    Ok(out + tail)
}

/// Refuses what another notation can say and ABNF cannot.
fn check(expr: &Expr) -> Result<(), Diagnostic> {
    let refuse = |message| Err(lossy(message, expr.span));
    match &expr.kind {
        ExprKind::Name(name) => check_name(name, expr.span),
        ExprKind::Prose(text) if text.contains('>') => refuse("a prose value cannot hold `>`"),
        ExprKind::Choice(items) if items.is_empty() => {
            refuse("this matches nothing, which ABNF has no way to say")
        }
        ExprKind::Sequence(items) | ExprKind::Choice(items) => items.iter().try_for_each(check),
        ExprKind::Repeat(_, item) | ExprKind::List(_, item) => check(item),
        _ => Ok(()),
    }
}

fn check_name(name: &str, span: Span) -> Result<(), Diagnostic> {
    let is_inner = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(is_inner) {
        return Ok(());
    }
    let message = format!("ABNF has no way to write the name {}", quoted(name));
    let help = "begin it with an ASCII letter, and use only those, digits and `-`";
    Err(lossy(message, span).help(help))
}

/// One definition of the old text.
struct Chunk<'a> {
    definition: Definition,
    /// The comments and empty lines above it.
    lead: &'a str,
    /// Its own lines.
    text: &'a str,
}

impl Chunk<'_> {
    /// Its text, changed as little as can be to say `new`.
    fn saying(&self, new: &Definition, limits: &Limits) -> Option<String> {
        let [before, after] = [&self.definition, new].map(alternatives);
        let sign =
            self.text.find('=').filter(|_| self.definition.incremental == new.incremental)?;
        if before == after {
            return Some(self.text.to_owned());
        }
        let (head, text) = self.text.split_at_checked(sign + 1 + usize::from(new.incremental))?;
        let line_end = |at: usize| text[at..].find('\n').map_or(text.len(), |length| at + length);
        let comment_end = &|at: usize| text[at..].starts_with(';').then(|| line_end(at));
        let body = Body { text, comment_end, bar: "/", columns: head.len() - 1..WIDTH };
        let text = head.to_owned() + &splice(&body, &before, &after);
        let read =
            super::read(&Excerpt::detached(&text), &mut Context::new(limits, &mut Vec::new()));
        matches!(&read.ok()?.definitions[..], [only] if alternatives(only) == after).then_some(text)
    }

    fn comments(&self, margin: &str) -> String {
        let comment = |line: &str| {
            let mut closer = None;
            let start = line.find(|c| {
                closer = match (closer, c) {
                    (None, '"') => Some('"'),
                    (None, '<') => Some('>'),
                    (open, _) => open.filter(|&closer| closer != c),
                };
                c == ';' && closer.is_none()
            });
            start.map(|start| format!("{margin}{}\n", &line[start..]))
        };
        [self.lead.to_owned()].into_iter().chain(self.text.lines().filter_map(comment)).collect()
    }
}

/// The definitions of `old`, and what follows the last. Text that cannot be read has none.
fn chunks<'a>(old: &'a str, limits: &Limits) -> (Vec<Chunk<'a>>, &'a str) {
    let Ok(grammar) =
        super::read(&Excerpt::detached(old), &mut Context::new(limits, &mut Vec::new()))
    else {
        return (Vec::new(), "");
    };
    let mut done = 0;
    let chunk = |definition: Definition| {
        let start = old[..definition.name_span.start as usize].rfind('\n').map_or(0, |at| at + 1);
        // Closing brackets and indented comments may follow the body.
        let mut end = definition.body.span.end as usize;
        let mut lines = old[end..].split_inclusive('\n');
        end += lines.next().map_or(0, str::len);
        let is_own = |line: &&str| {
            let indent = line.len() - line.trim_start().len();
            line.trim_start().starts_with([')', ']'])
                || (line.trim_start().starts_with(';')
                    && indent > definition.name_span.start as usize - start)
        };
        end += lines.take_while(is_own).map(str::len).sum::<usize>();
        let lead = &old[std::mem::replace(&mut done, end).min(start)..start];
        Chunk { definition, lead, text: &old[start..end] }
    };
    let chunks = grammar.definitions.into_iter().map(chunk).collect();
    (chunks, &old[done..])
}

fn alternatives(definition: &Definition) -> Vec<String> {
    let spelled = |item| words(item, Binding::Sequence).join(" ");
    match &definition.body.kind {
        ExprKind::Choice(items) => items.iter().map(spelled).collect(),
        _ => vec![spelled(&definition.body)],
    }
}

/// On one line if it fits, else an alternative to a line.
fn rule(definition: &Definition, column: usize) -> Vec<String> {
    let head =
        format!("{:column$} {}", definition.name, if definition.incremental { "=/" } else { "=" });
    let whole = words(&definition.body, Binding::Choice);
    let fits = whole.iter().map(|word| word.len() + 1).sum::<usize>() + head.len() <= WIDTH;
    let alternatives = match &definition.body.kind {
        ExprKind::Choice(items) if !fits => {
            items.iter().map(|item| words(item, Binding::Sequence)).collect()
        }
        _ => vec![whole],
    };
    let mut lines = Vec::new();
    for words in alternatives {
        let mut line =
            if lines.is_empty() { head.clone() } else { format!("{:>1$}", "/", head.len()) };
        for word in words {
            if line.len() > head.len() && line.len() + 1 + word.len() > WIDTH {
                lines.push(std::mem::replace(&mut line, " ".repeat(head.len())));
            }
            line = line + " " + &word;
        }
        lines.push(line);
    }
    lines
}

/// The pieces between which a line may break, in brackets if they bind less tightly than `needed`.
fn words(expr: &Expr, needed: Binding) -> Vec<String> {
    let around = |open: &str, mut words: Vec<String>, close: &str| {
        words.first_mut().into_iter().for_each(|first| first.insert_str(0, open));
        words.last_mut().into_iter().for_each(|last| last.push_str(close));
        words
    };
    let (words, binding) = match &expr.kind {
        ExprKind::Sequence(items) if items.is_empty() => return vec![quote("", false)],
        ExprKind::Sequence(items) => {
            let words = items.iter().flat_map(|item| words(item, Binding::Repeat));
            (words.collect(), Binding::Sequence)
        }
        ExprKind::Choice(items) => {
            let branch = |(index, item)| {
                around(if index == 0 { "" } else { "/ " }, words(item, Binding::Sequence), "")
            };
            (items.iter().enumerate().flat_map(branch).collect(), Binding::Choice)
        }
        ExprKind::Repeat(Count::OPTIONAL, item) => {
            return around("[", words(item, Binding::Choice), "]");
        }
        ExprKind::Repeat(count, item) | ExprKind::List(count, item) => {
            let sign = if matches!(expr.kind, ExprKind::List(..)) { "#" } else { "*" };
            (around(&prefix(*count, sign), words(item, Binding::Element), ""), Binding::Repeat)
        }
        ExprKind::Name(name) => return vec![name.clone()],
        ExprKind::Range(first, last) => return vec![range(*first, *last)],
        ExprKind::Prose(text) => return vec![format!("<{}>", text.replace('\n', " "))],
        // Only quoted letters match in either case, so they are parted from what quotes cannot hold.
        ExprKind::String { text, exact_case: false } if text.contains(needs_number) => {
            let chars = Vec::from_iter(text.chars());
            let runs = chars.chunk_by(|&a, &b| needs_number(a) == needs_number(b));
            let words: Vec<_> =
                runs.map(|run| quote(&String::from_iter(run), needs_number(run[0]))).collect();
            let binding = if words.len() > 1 { Binding::Sequence } else { Binding::Element };
            (words, binding)
        }
        ExprKind::String { text, exact_case } => return vec![quote(text, *exact_case)],
    };
    if binding < needed { around("(", words, ")") } else { words }
}

fn needs_number(c: char) -> bool {
    c == '"' || c.is_control() || (c.is_whitespace() && c != ' ')
}
