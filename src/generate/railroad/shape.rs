//! Builds tracks in the form that is simplest to draw.
//!
//! No track made here has two ways between the same boxes, as `*(*a)` would if it were drawn as it
//! is written. This is the star normal form of Brüggemann-Klein.

use crate::models::railroad::Track;

/// A track whose leaves are labels. The empty label is a junction.
pub type Labels<'a> = Track<&'a str>;

pub const JUNCTION: Labels<'static> = Track::Leaf("");

/// The way back round a loop is read from right to left, so it holds no more boxes than this.
const LONGEST_SEPARATOR: usize = 3;

/// One track after another. `item *("," item)` becomes one loop, with the comma on the way back.
pub fn then<'a>(first: Labels<'a>, second: Labels<'a>) -> Labels<'a> {
    let mut items = items_of(first);
    for next in items_of(second) {
        let looped = take_into_loop(&mut items, &next).or_else(|| close_list(&mut items, &next));
        items.push(looped.unwrap_or(next));
    }
    sequence(items)
}

pub fn choice(alternatives: Vec<Labels>) -> Labels {
    let (mut branches, mut is_optional) = (Vec::new(), false);
    for mut alternative in alternatives {
        if let Track::Optional(inner) = alternative {
            (alternative, is_optional) = (*inner, true);
        }
        match alternative {
            Track::Choice(inner) => branches.extend(inner),
            empty if empty.is_empty() => is_optional = true,
            branch => branches.push(branch),
        }
    }
    // In `[a] [b] / [c] [d]`, a junction tells the second way round from the first.
    for branch in branches.iter_mut().filter(|branch| branch.may_be_skipped()).skip(1) {
        *branch = then(JUNCTION, std::mem::take(branch));
    }
    let track = if branches.len() > 1 { Track::Choice(branches) } else { sequence(branches) };
    if is_optional { optional(track) } else { track }
}

pub fn optional(track: Labels) -> Labels {
    if track.may_be_skipped() { track } else { Track::Optional(track.into()) }
}

/// One or more times.
pub fn repeated(track: Labels) -> Labels {
    let may_be_skipped = track.may_be_skipped();
    let looped = match without_loops(track) {
        body if body.is_empty() => body,
        body => Track::Loop { body: body.into(), back: Box::default() },
    };
    if may_be_skipped { optional(looped) } else { looped }
}

/// What is left of a loop's body without the ways that the loop itself provides: `*a [b]` is
/// `a / b` there.
fn without_loops(track: Labels) -> Labels {
    match track {
        Track::Leaf(_) => track,
        Track::Optional(item) => without_loops(*item),
        Track::Loop { body, back } if back.is_empty() => *body,
        Track::Loop { body, back } => Track::Loop { body: without_loops(*body).into(), back },
        Track::Sequence(mut items) if !items.iter().all(Track::may_be_skipped) => {
            let mut required = items.iter_mut().filter(|item| !item.may_be_skipped());
            if let (Some(only), None) = (required.next(), required.next()) {
                *only = without_loops(std::mem::take(only));
            }
            Track::Sequence(items.into_iter().flat_map(items_of).collect())
        }
        Track::Sequence(items) | Track::Choice(items) => {
            choice(items.into_iter().map(without_loops).collect())
        }
    }
}

/// If `next` is `*(separator body)` and `items` end with `body`, takes that off and gives one loop.
fn take_into_loop<'a>(items: &mut Vec<Labels<'a>>, next: &Labels<'a>) -> Option<Labels<'a>> {
    let mut separator = starred(next)?.to_vec();
    let shared = separator.iter().rev().zip(items.iter().rev()).take_while(|(a, b)| a == b).count();
    let body = separator.split_off(separator.len() - shared);
    list(body, separator).inspect(|_| items.truncate(items.len() - shared))
}

/// If `items` end with `*(next separator)`, takes that off and gives one loop.
fn close_list<'a>(items: &mut Vec<Labels<'a>>, next: &Labels<'a>) -> Option<Labels<'a>> {
    let (body, separator) =
        starred(items.last()?)?.split_first().filter(|(body, _)| *body == next)?;
    list(vec![body.clone()], separator.to_vec()).inspect(|_| _ = items.pop())
}

/// The items of `*(items)`.
fn starred<'t, 'a>(track: &'t Labels<'a>) -> Option<&'t [Labels<'a>]> {
    let Track::Optional(looped) = track else { return None };
    match &**looped {
        Track::Loop { body, back } if back.is_empty() => match &**body {
            Track::Sequence(items) => Some(items),
            only => Some(std::slice::from_ref(only)),
        },
        _ => None,
    }
}

fn list<'a>(body: Vec<Labels<'a>>, separator: Vec<Labels<'a>>) -> Option<Labels<'a>> {
    let (body, back) = (sequence(body), sequence(separator));
    let is_short = !back.may_be_skipped() && boxes_in_line(&back) <= LONGEST_SEPARATOR;
    ((back.is_empty() || is_short) && !body.may_be_skipped())
        .then(|| Track::Loop { body: body.into(), back: back.into() })
}

/// The most boxes that stand one after another.
fn boxes_in_line(track: &Labels) -> usize {
    match track {
        Track::Leaf(_) => 1,
        Track::Sequence(items) => items.iter().map(boxes_in_line).sum(),
        _ => track.children().map(boxes_in_line).max().unwrap_or(0),
    }
}

fn sequence(items: Vec<Labels>) -> Labels {
    <[Labels; 1]>::try_from(items).map_or_else(Track::Sequence, |[only]| only)
}

fn items_of(track: Labels) -> Vec<Labels> {
    if let Track::Sequence(items) = track { items } else { vec![track] }
}
