//! Changes the alternatives of a rule in its text, so that its layout and its comments stay.
//!
//! It knows only what all grammars share: quotes, brackets, and a bar between alternatives. So the
//! caller reads the result back.

use std::ops::Range;

use similar::{Algorithm, capture_diff_slices};

use super::unsaid::words;

/// The text of a rule, after its `=`.
pub struct Body<'a> {
    pub text: &'a str,
    /// Where the comment that begins at an offset ends, if one does.
    pub comment_end: &'a dyn Fn(usize) -> Option<usize>,
    pub bar: &'a str,
    /// The column of the `=`, and the one that a line should not pass.
    pub columns: Range<usize>,
}

/// A word or a sign of the new text.
struct Token<'a> {
    text: &'a str,
    /// What stands before it, unless the old text has more to say.
    gap: &'a str,
    /// The old token whose place it takes.
    place: Option<usize>,
}

/// `before` has the alternatives of `body` as the writer spells them, and `after` the new ones.
pub fn splice(body: &Body, before: &[String], after: &[String]) -> String {
    let (old, last_gap) = tokens(body.text, body.comment_end);
    let mut groups = groups(&old, body.bar);
    let whole = [before, after].map(|all| [all.join(&format!(" {} ", body.bar))]);
    let [before, after] = match groups.len() == before.len() {
        true => [before, after],
        false => {
            groups = vec![Range { start: 0, end: old.len() }];
            [&whole[0][..], &whole[1]]
        }
    };
    let mut new: Vec<Token> = Vec::new();
    for (from, to) in pairs(before, after) {
        // An alternative that has nothing of the old one does not take over its comment.
        let from =
            from.filter(|&from| before.len() == 1 || share_a_word(&before[from], &after[to]));
        let group = from.map_or(0..0, |from| groups[from].clone());
        if !new.is_empty() {
            new.push(Token { text: body.bar, gap: " ", place: group.start.checked_sub(1) });
        }
        let spelled = from.map_or("", |from| &before[from]);
        new.extend(alternative(&old, group, spelled, &after[to]));
    }
    layout(body, &old, last_gap, &new)
}

/// The tokens of the alternative `after`, where `group` has the old ones of `before`.
fn alternative<'a>(
    old: &[Token<'a>],
    group: Range<usize>,
    before: &'a str,
    after: &'a str,
) -> Vec<Token<'a>> {
    let own = &old[group.clone()];
    if before == after {
        return own.iter().map(|it| Token { gap: " ", ..*it }).collect();
    }
    let [spelled, mut new] = [before, after].map(|text| tokens(text, &|_| None).0);
    // Token for token, the author's `%d13` is known by the writer's `%x0D`.
    let known = if spelled.len() == own.len() { &spelled } else { own };
    let [known, wanted] = [known, &new].map(|all| Vec::from_iter(all.iter().map(|it| it.text)));
    for (from, to) in pairs(&known, &wanted) {
        new[to].place = from.map(|from| group.start + from);
        if let Some(from) = from.filter(|&from| known[from] == wanted[to]) {
            new[to].text = own[from].text;
        }
    }
    new.iter_mut().take(1).for_each(|first| first.gap = " ");
    new
}

fn share_a_word(a: &str, b: &str) -> bool {
    words(a).any(|(_, word)| words(b).any(|(_, other)| word == other))
}

/// The index of each new item, after that of the old one which it is or whose place it takes.
fn pairs<T: std::hash::Hash + Ord>(old: &[T], new: &[T]) -> Vec<(Option<usize>, usize)> {
    let mut pairs = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, old, new) {
        let (_, mut from, to) = operation.as_tag_tuple();
        pairs.extend(to.map(|to| (from.next(), to)));
    }
    pairs
}

fn layout(body: &Body, old: &[Token], last_gap: &str, new: &[Token]) -> String {
    let mut gaps = Vec::from_iter(old.iter().map(|token| token.gap).chain([last_gap]));
    let leading = old.iter().find(|token| token.text == body.bar && token.gap.contains('\n'));
    let line_break = match leading.and_then(|bar| bar.gap.rsplit_once('\n')) {
        Some((_, margin)) => format!("\n{margin}"),
        None => format!("\n{:1$}", "", body.columns.start),
    };
    let starts = groups(new, body.bar);
    // The first gap that has not been written.
    let (mut out, mut next) = (String::new(), 0);
    for (at, token) in new.iter().enumerate() {
        let follows_on = at == 0 || new[at - 1].place.is_some();
        match token.place.filter(|&place| place >= next) {
            Some(place) if place == next && follows_on && is_as_was(old, &new[..=at]) => {
                out += gaps[place];
            }
            Some(place) => {
                let (comments, after) = comments(&gaps[next..=place]);
                let is_broken = after.contains('\n') && (at > 0 || !comments.is_empty());
                let is_first = at == 0 && comments.is_empty();
                out += &comments;
                out += if is_broken {
                    after
                } else if is_first {
                    gaps[0]
                } else {
                    token.gap
                };
            }
            None => {
                let rest = starts.iter().find(|group| group.start == at + 1);
                let length = |group: &Range<usize>| -> usize {
                    new[group.clone()].iter().map(|it| it.gap.len() + it.text.len()).sum()
                };
                let column = match out.rsplit_once('\n') {
                    Some((_, line)) => line.len(),
                    None => body.columns.start + 1 + out.len(),
                };
                let overflows = |group| column + 2 + length(group) > body.columns.end;
                if rest.is_some_and(|group| leading.is_some() || overflows(group)) {
                    let (comment, after) = gaps[next].split_at(gaps[next].trim_end().len());
                    out.extend([comment, &line_break]);
                    gaps[next] = after;
                } else {
                    out += token.gap;
                }
            }
        }
        next = next.max(token.place.map_or(0, |place| place + 1));
        out += token.text;
    }
    out + &comments(&gaps[next..]).0 + &last_gap[last_gap.trim_end().len()..]
}

/// Whether the last two of `new` are old tokens, so that the old gap between them is right.
fn is_as_was(old: &[Token], new: &[Token]) -> bool {
    let is_old = |token: &Token| token.place.is_some_and(|place| old[place].text == token.text);
    new.iter().rev().take(2).all(is_old)
}

/// The comments in some gaps, and the last line break with its margin.
fn comments<'a>(gaps: &[&'a str]) -> (String, &'a str) {
    let (mut all, mut line_break) = (String::new(), " ");
    for gap in gaps {
        let (comment, after) = gap.split_at(gap.trim_end().len());
        match all.is_empty() && line_break == " " || comment.is_empty() {
            true => all += comment,
            false => all.extend([line_break, comment.trim_start()]),
        }
        line_break = if after.contains('\n') { after } else { line_break };
    }
    (all, line_break)
}

/// The tokens of each alternative.
fn groups(tokens: &[Token], bar: &str) -> Vec<Range<usize>> {
    let (mut groups, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            text if text == bar && depth == 0 => {
                groups.push(std::mem::replace(&mut start, at + 1)..at)
            }
            _ => {}
        }
    }
    groups.push(start..tokens.len());
    groups
}

/// The tokens, each in its own place, and what follows the last.
fn tokens<'a>(
    text: &'a str,
    comment_end: &dyn Fn(usize) -> Option<usize>,
) -> (Vec<Token<'a>>, &'a str) {
    let is_word = |c: char| c.is_alphanumeric() || "-_%.".contains(c);
    let (mut tokens, mut done, mut at) = (Vec::new(), 0, 0);
    while let Some(first) = text[at..].chars().next() {
        if let Some(end) = comment_end(at).or(first.is_whitespace().then(|| at + first.len_utf8()))
        {
            at = end;
            continue;
        }
        let rest = &text[at..];
        let word = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        let opening = if word == 2 && first == '%' { word } else { 0 };
        let closer =
            ["\"\"", "''", "<>"].into_iter().find(|it| rest[opening..].starts_with(&it[..1]));
        let quoted = closer.and_then(|it| Some(opening + 2 + rest[opening + 1..].find(&it[1..])?));
        let length = quoted.unwrap_or(word.max(first.len_utf8()));
        tokens.push(Token {
            text: &rest[..length],
            gap: &text[done..at],
            place: Some(tokens.len()),
        });
        at += length;
        done = at;
    }
    (tokens, &text[done..])
}
