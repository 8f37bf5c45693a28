//! Writes a grammar as EBNF, afresh or over an older version of itself.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::spell::{Speller, Style};
use super::{lower, parse, tokens};
use crate::base::{Code, Diagnostic, Excerpt, Limits, wording};
use crate::models::grammar::{Definition, Expr, ExprKind, Grammar};
use crate::notations::Context;
use crate::notations::splice::{Body, splice};

/// A longer rule gets a line for each alternative.
const WIDTH: usize = 80;

/// EBNF has no core rules, so a grammar that uses one of ABNF's is given its definition.
const CORE: &str = r#"
ALPHA = "A".."Z" | "a".."z"; BIT = "0" | "1"; CHAR = #x01..#x7F; CR = #x0D; CRLF = CR, LF;
CTL = #x00..#x1F | #x7F; DIGIT = "0".."9"; DQUOTE = '"'; HEXDIG = DIGIT | "A".."F" | "a".."f";
HTAB = #x09; LF = #x0A; LWSP = { WSP | CRLF, WSP }; OCTET = #x00..#xFF; SP = " ";
VCHAR = "!".."~"; WSP = SP | HTAB;
"#;

/// With `old`, the result is in its dialect and keeps its comments and its unchanged rules.
pub fn write(
    grammar: &Grammar,
    old: Option<&Excerpt>,
    limits: &Limits,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Diagnostic> {
    let text = old.map_or("", Excerpt::text);
    let found = old.and_then(|old| tokens::cut(old, limits).ok()).unwrap_or_default();
    let parsed = old.and_then(|old| parse::rules(old, &found.tokens, limits, &mut Vec::new()).ok());
    let parsed = parsed.unwrap_or_default();
    let before = lower::lower(&parsed, limits).unwrap_or_default();
    let rules = rules(grammar, &before)?;
    warnings.extend(loss_of_case(grammar));

    let mut names = FxHashMap::default();
    for definition in before.definitions.iter().chain(&rules) {
        names.entry(definition.name.to_lowercase()).or_insert(definition.name.as_str());
    }
    for_each_name(before.definitions.iter().chain(&rules), |name| {
        _ = names.entry(name.to_lowercase()).or_insert(name)
    });
    let speller = Speller { style: Style::of(text, &found.tokens), names: &names };
    let comments = |within: Range<usize>| {
        let first = found.comments.partition_point(|comment| comment.start < within.start);
        let inside =
            found.comments[first..].iter().take_while(move |comment| comment.end <= within.end);
        inside.map(|comment| &text[comment.clone()])
    };

    let mut unwritten: FxHashMap<_, _> =
        rules.iter().map(|rule| (rule.name.to_lowercase(), rule)).collect();
    let mut written = String::new();
    let mut done = 0;
    for (number, old) in parsed.iter().enumerate() {
        written += &text[done..old.range.start];
        done = old.range.end;
        let line = &written[written.rfind('\n').map_or(0, |at| at + 1)..];
        let margin = if line.trim().is_empty() { line.to_owned() } else { String::new() };
        let new_line = format!("\n{margin}");
        let mut parts = Vec::new();
        // On a tie the first rule is the start, so a new first rule goes first.
        let is_new = |first: &&Definition| {
            !parsed.iter().any(|old| old.name.to_lowercase() == first.name.to_lowercase())
        };
        if let Some(first) = rules.first().filter(|first| number == 0 && is_new(first)) {
            unwritten.remove(&first.name.to_lowercase());
            parts.push(rule(&speller, first, 0)?);
        }
        let new = unwritten.remove(&old.name.to_lowercase());
        let said = |rule: &Definition| speller.alternatives(&rule.body).ok();
        let edited = new.zip(before.definitions.get(number)).and_then(|(new, own)| {
            let alternatives = [said(own)?, said(new)?];
            let rule = OldRule { text, range: old.range.clone(), comments: &found.comments };
            rule.saying(&alternatives, &speller, limits)
        });
        if let Some(edited) = edited {
            written.extend(parts.iter().map(|part| format!("{part}{new_line}")));
            written += &edited;
            continue;
        }
        let head = text[old.range.clone()].split_once(speller.style.defines);
        let width = head.map_or(0, |(name, _)| name.chars().count());
        let new = new.map(|new| rule(&speller, new, width.saturating_sub(1))).transpose()?;
        let parts = parts.iter().map(|part| part.replace('\n', &new_line));
        let new = new.map(|new| new.replace('\n', &new_line));
        let parts: Vec<_> =
            parts.chain(comments(old.range.clone()).map(str::to_owned)).chain(new).collect();
        written += &parts.join(&new_line);
        if parts.is_empty()
            && text[done..].starts_with('\n')
            && (written.len() == margin.len()
                || written[..written.len() - margin.len()].ends_with('\n'))
        {
            written.truncate(written.len() - margin.len());
            done += 1;
        }
    }
    match parsed.is_empty() {
        true => written.extend(comments(0..text.len()).map(|comment| format!("{comment}\n"))),
        false => written += &text[done..],
    }
    if !written.is_empty() && !written.ends_with('\n') {
        written.push('\n');
    }
    let rest: Vec<_> =
        rules.iter().filter(|rule| unwritten.contains_key(&rule.name.to_lowercase())).collect();
    let width =
        rest.iter().map(|rule| rule.name.chars().count()).filter(|&width| width < WIDTH / 3).max();
    let width = width.unwrap_or(0) + 2 * usize::from(speller.style.has_angles);
    for definition in rest {
        written += &(rule(&speller, definition, width)? + "\n");
    }
    Ok(written)
}

struct OldRule<'a> {
    /// That of the whole grammar.
    text: &'a str,
    range: Range<usize>,
    comments: &'a [Range<usize>],
}

impl OldRule<'_> {
    /// Its text, changed as little as can be to have the alternatives `after`.
    fn saying(
        &self,
        [before, after]: &[Vec<String>; 2],
        speller: &Speller,
        limits: &Limits,
    ) -> Option<String> {
        let (whole, Style { defines, ends, .. }) = (&self.text[self.range.clone()], speller.style);
        if before == after {
            return Some(whole.to_owned());
        }
        let (head, rest) = whole.split_at(whole.find(defines)? + defines.len());
        let (text, tail) = rest.split_at(rest.strip_suffix(ends.trim()).unwrap_or(rest).len());
        let start = self.range.start + head.len();
        let comment_end = &|at: usize| {
            let found = self.comments.binary_search_by_key(&(start + at), |it| it.start).ok()?;
            Some(text.len().min(self.comments[found].end - start))
        };
        let body = Body { text, comment_end, bar: "|", columns: head.chars().count() - 1..WIDTH };
        let text = [head, &splice(&body, before, after), tail].concat();
        let read =
            lower::read(&Excerpt::detached(&text), &mut Context::new(limits, &mut Vec::new()));
        let is_right = |rule: &Definition| speller.alternatives(&rule.body).as_ref() == Ok(after);
        matches!(&read.ok()?.definitions[..], [only] if is_right(only)).then_some(text)
    }
}

/// One definition for each name, then those of the core rules that `before` did not do without.
fn rules(grammar: &Grammar, before: &Grammar) -> Result<Vec<Definition>, Diagnostic> {
    let mut rules: Vec<Definition> = Vec::new();
    let mut bodies: Vec<Vec<Expr>> = Vec::new();
    let mut places = FxHashMap::default();
    for definition in &grammar.definitions {
        let place = *places.entry(definition.name.to_lowercase()).or_insert(rules.len());
        if place == rules.len() {
            rules.push(definition.clone());
            bodies.push(Vec::new());
        } else if !definition.incremental && !std::mem::take(&mut rules[place].incremental) {
            let message = format!("{} is defined twice", wording::quoted(&definition.name));
            return Err(Diagnostic::error(Code::Duplicate, message)
                .at(definition.name_span, "")
                .at(rules[place].name_span, "first here"));
        }
        bodies[place].push(definition.body.clone());
    }
    for (rule, bodies) in rules.iter_mut().zip(bodies) {
        rule.body = Expr::choice(bodies, rule.body.span);
    }

    let (limits, warnings) = (Limits::default(), &mut Vec::new());
    let core = lower::read(&Excerpt::detached(CORE), &mut Context::new(&limits, warnings))?;
    let mut known = FxHashSet::default();
    for_each_name(&before.definitions, |name| _ = known.insert(name.to_lowercase()));
    for rule in &before.definitions {
        known.remove(&rule.name.to_lowercase());
    }
    known.extend(places.into_keys());
    let mut done = 0;
    while done < rules.len() {
        let mut needed = Vec::new();
        for_each_name(&rules[done..], |name| {
            let rule = core.definitions.iter().find(|rule| rule.name.eq_ignore_ascii_case(name));
            needed.extend(rule.filter(|_| known.insert(name.to_lowercase())).cloned());
        });
        done = rules.len();
        rules.append(&mut needed);
    }
    Ok(rules)
}

fn for_each_name<'a>(
    rules: impl IntoIterator<Item = &'a Definition>,
    mut visit: impl FnMut(&'a str),
) {
    fn walk<'a>(expr: &'a Expr, visit: &mut impl FnMut(&'a str)) {
        match &expr.kind {
            ExprKind::Name(name) => visit(name),
            ExprKind::Sequence(items) | ExprKind::Choice(items) => {
                items.iter().for_each(|item| walk(item, visit));
            }
            ExprKind::Repeat(_, item) => walk(item, visit),
            // A list is written out, with blanks around its commas.
            ExprKind::List(_, item) => {
                walk(item, visit);
                ["SP", "HTAB"].into_iter().for_each(visit);
            }
            _ => {}
        }
    }
    rules.into_iter().for_each(|rule| walk(&rule.body, &mut visit));
}

/// A rule with its name padded to `width`.
fn rule(speller: &Speller, rule: &Definition, width: usize) -> Result<String, Diagnostic> {
    let Style { defines, ends, .. } = speller.style;
    let head =
        format!("{:1$} {defines}", speller.name(&rule.name, rule.name_span)?, width.min(WIDTH));
    let alternatives = speller.alternatives(&rule.body)?;
    let line = format!("{head} {}{ends}", alternatives.join(" | "));
    if line.chars().count() <= WIDTH {
        return Ok(line);
    }
    let margin = " ".repeat((head.chars().count() - 1).min(WIDTH));
    Ok(format!("{head} {}{ends}", alternatives.join(&format!("\n{margin}| "))))
}

fn loss_of_case(grammar: &Grammar) -> Option<Diagnostic> {
    let mut spans = Vec::new();
    for rule in &grammar.definitions {
        rule.body.for_each_leaf(&mut |leaf| match &leaf.kind {
            ExprKind::String { text, exact_case: false }
                if text.contains(|c: char| c.is_ascii_alphabetic()) =>
            {
                spans.push(leaf.span)
            }
            _ => {}
        });
    }
    let message =
        "this string matches in either case, but in EBNF it will match only as it is written";
    let warning = Diagnostic::warning(Code::Lossy, message)
        .at(*spans.first()?, wording::first_of(spans.len()));
    Some(warning.help("write `%s\"…\"` in ABNF if that is what is meant"))
}
