//! Writes a grammar as a `railroad-abnf-beta` diagram.
//!
//! That dialect has no `=/`, so a rule's parts are joined, and no `%s`, so a string whose case
//! counts is written in numbers. Its recursion follows the expression, which a reader has bounded.

use rustc_hash::FxHashMap;

use crate::base::{Code, Diagnostic, Span};
use crate::models::Grammar;
use crate::models::grammar::{Count, Expr, ExprKind, numeric, range};
use crate::notations::mermaid::words::{entity_code, is_word};
use crate::notations::mermaid::writing::{guard_colons, push_code};
use crate::notations::spelling::{Binding, prefix};

/// A rule that is longer has one alternative on each line.
const WIDTH: usize = 80;

pub fn write(grammar: &Grammar) -> Result<String, Diagnostic> {
    let mut rules: Vec<(String, Vec<String>)> = Vec::new();
    let mut places = FxHashMap::default();
    for definition in &grammar.definitions {
        let alternatives = match &definition.body.kind {
            ExprKind::Choice(items) if !items.is_empty() => all(items, Binding::Sequence)?,
            _ => vec![expression(&definition.body, Binding::Choice)?],
        };
        let place = *places.entry(definition.name.to_ascii_lowercase()).or_insert(rules.len());
        match rules.get_mut(place).filter(|_| definition.incremental) {
            Some((_, earlier)) => earlier.extend(alternatives),
            None => rules.push((name(&definition.name, definition.name_span)?, alternatives)),
        }
    }
    let mut text = "railroad-abnf-beta\n".to_owned();
    for (name, alternatives) in rules {
        let length =
            name.len() + alternatives.iter().map(|it| it.len() + " / ".len()).sum::<usize>();
        let between = if length > WIDTH {
            format!("\n    {:1$} / ", "", name.len())
        } else {
            " / ".to_owned()
        };
        for line in format!("    {name} = {} ;", alternatives.join(&between)).lines() {
            text.extend([&guard_colons(line), "\n"]);
        }
    }
    Ok(text)
}

fn all(items: &[Expr], place: Binding) -> Result<Vec<String>, Diagnostic> {
    items.iter().map(|item| expression(item, place)).collect()
}

fn expression(expr: &Expr, place: Binding) -> Result<String, Diagnostic> {
    let (text, binding) = match &expr.kind {
        ExprKind::Name(text) => (name(text, expr.span)?, Binding::Element),
        ExprKind::String { text, exact_case: true } if !text.is_empty() => {
            (numeric(text), Binding::Element)
        }
        ExprKind::String { text, .. } => (quoted(text), Binding::Element),
        ExprKind::Range(first, last) => (range(*first, *last), Binding::Element),
        ExprKind::Sequence(items) if items.is_empty() => (quoted(""), Binding::Element),
        ExprKind::Sequence(items) => (all(items, Binding::Repeat)?.join(" "), Binding::Sequence),
        ExprKind::Choice(items) if items.is_empty() => {
            return Err(beyond("a choice of nothing", expr.span, "give it an alternative"));
        }
        ExprKind::Choice(items) => (all(items, Binding::Sequence)?.join(" / "), Binding::Choice),
        // RFC 3986 says "nothing" as `0<pchar>`.
        ExprKind::Repeat(Count { min: 0, max: Some(0) }, item)
            if matches!(item.kind, ExprKind::Prose(_)) =>
        {
            (quoted(""), Binding::Element)
        }
        ExprKind::Repeat(Count::OPTIONAL, item) => {
            (format!("[{}]", expression(item, Binding::Choice)?), Binding::Element)
        }
        ExprKind::Repeat(count, item) => {
            (prefix(*count, "*") + &expression(item, Binding::Element)?, Binding::Repeat)
        }
        ExprKind::Prose(_) => {
            return Err(beyond("a prose value", expr.span, "put a rule's name in its place"));
        }
        ExprKind::List(..) => {
            return Err(beyond(
                "a `#` list",
                expr.span,
                "spell it out, as in `item *(\",\" item)`",
            ));
        }
    };
    Ok(if binding < place { format!("({text})") } else { text })
}

fn name(name: &str, span: Span) -> Result<String, Diagnostic> {
    let well_formed = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    if !well_formed {
        return Err(beyond(
            &format!("the name `{name}`"),
            span,
            "use only letters, digits and `-`",
        ));
    }
    // Mermaid takes these for keywords only in lower case, and a name's case means nothing.
    let keyword = name.starts_with("title") || name.starts_with("railroad-abnf");
    Ok(if keyword { name[..1].to_ascii_uppercase() + &name[1..] } else { name.to_owned() })
}

fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for (at, c) in text.char_indices() {
        let after = &text[at + c.len_utf8()..];
        let is_taken = match c {
            '"' => true,
            '#' => entity_code(&text[at..]).is_some(),
            '%' => after.starts_with("%{"),
            '<' => after.starts_with(is_word),
            _ => c.is_control() || (c.is_whitespace() && c != ' '),
        };
        if is_taken { push_code(&mut out, c) } else { out.push(c) }
    }
    out + "\""
}

fn beyond(what: &str, span: Span, help: &str) -> Diagnostic {
    Diagnostic::error(Code::Unsupported, format!("a railroad diagram cannot hold {what}"))
        .at(span, "")
        .help(help)
}
