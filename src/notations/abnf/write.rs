//! Writes a grammar as ABNF, keeping what it can of the text that it replaces.

use rustc_hash::FxHashMap;

use crate::base::{Excerpt, Limits, Span};
use crate::models::grammar::{Count, Definition, Expr, ExprKind, Grammar, numeric, quote, range};

/// An RFC's lines hold 72 characters, of which 3 are its margin.
const WIDTH: usize = 69;

/// Longer names do not push every `=` to the right.
const ALIGNED: usize = 20;

/// The comments of `old` are kept, and its rules that have not changed stay as they were written.
pub fn write(grammar: &Grammar, old: Option<&Excerpt>, limits: &Limits) -> String {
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

    // The comments of the rules that are gone lead the rules that took their place.
    let mut out: String =
        unused.into_iter().flatten().map(|chunk| chunk.comments(margin)).collect();
    for (definition, before) in grammar.definitions.iter().zip(befores) {
        let placeless = |definition: &Definition| {
            (definition.incremental, definition.body.clone().placed_at(Span::default()))
        };
        match before {
            Some(chunk) if placeless(&chunk.definition) == placeless(definition) => {
                out.extend([chunk.lead, chunk.text])
            }
            _ => {
                out.extend(before.map(|chunk| chunk.comments(margin)));
                out.extend(rule(definition, column).iter().map(|line| format!("{margin}{line}\n")));
            }
        }
        out.extend((!out.ends_with('\n')).then_some('\n'));
    }
    out + tail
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
    let Ok(grammar) = super::read(&Excerpt::detached(old), limits, &mut Vec::new()) else {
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

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Choice,
    Sequence,
    Repeat,
    Element,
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
        ExprKind::Sequence(items) => (
            items.iter().flat_map(|item| words(item, Binding::Repeat)).collect(),
            Binding::Sequence,
        ),
        ExprKind::Choice(items) => {
            let branch = |(index, item)| {
                around(if index == 0 { "" } else { "/ " }, words(item, Binding::Sequence), "")
            };
            (items.iter().enumerate().flat_map(branch).collect(), Binding::Choice)
        }
        ExprKind::Repeat(Count::OPTIONAL, item) => {
            return around("[", words(item, Binding::Choice), "]");
        }
        ExprKind::Repeat(count, item) => {
            (around(&prefix(*count, "*"), words(item, Binding::Element), ""), Binding::Repeat)
        }
        ExprKind::List(count, item) => {
            (around(&prefix(*count, "#"), words(item, Binding::Element), ""), Binding::Repeat)
        }
        ExprKind::Name(name) => return vec![name.clone()],
        ExprKind::Range(first, last) => return vec![range(*first, *last)],
        ExprKind::Prose(text) => return vec![format!("<{text}>")],
        ExprKind::String { text, .. } if text.contains(['"', '\n']) => return vec![numeric(text)],
        ExprKind::String { text, exact_case } => return vec![quote(text, *exact_case)],
    };
    if binding < needed { around("(", words, ")") } else { words }
}

fn prefix(Count { min, max }: Count, sign: &str) -> String {
    if max == Some(min) && sign == "*" {
        return min.to_string();
    }
    let bound = |bound: Option<u32>| bound.map(|bound| bound.to_string()).unwrap_or_default();
    format!("{}{sign}{}", bound(Some(min).filter(|&min| min > 0)), bound(max))
}
