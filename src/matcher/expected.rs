//! Says what may come next in a text.

use super::chart::{Chart, SetId};
use super::text::{Unit, code_points};
use crate::models::characters::Characters;

/// A message names at most this many things, and follows a word for this many letters.
const LISTED: usize = 24;
const LETTERS: usize = 32;

/// As in `expected "true", "0"-"9" or the end of the text`.
pub fn expected(chart: &mut Chart, set: SetId) -> String {
    let mut singles = Characters::new(chart.expected(set).collect());
    let letters = letters(singles.ranges());
    let mut items = Vec::new();
    // Where any letter will do, none begins a word.
    for &letter in letters.iter().rev().filter(|_| letters.len() < 26) {
        let word = word(chart, set, letter);
        if word.len() > 1 {
            singles = singles.without(&Characters::new(vec![(letter.into(), letter.into())]));
            items.push(format!("\"{word}\""));
        }
    }
    items.sort_by_key(|word| word.to_ascii_lowercase());
    items.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
    items.extend(code_points(&singles));
    if items.len() > LISTED {
        let more = items.drain(LISTED - 1..).count();
        items.push(format!("{more} more"));
    }
    items.extend(chart.accepts(set).then(|| "the end of the text".to_owned()));
    match items.split_last() {
        None => "no text can complete this".to_owned(),
        Some((only, [])) => format!("expected {only}"),
        Some((last, rest)) => format!("expected {} or {last}", rest.join(", ")),
    }
}

/// `first`, and the letters that must follow it. Where a word may go two ways it ends in `…`.
fn word(chart: &mut Chart, mut set: SetId, first: u8) -> String {
    let (mut word, mut letter) = (String::new(), first);
    loop {
        word.push(letter.into());
        let Ok(next) = chart.next(set, Unit::Code(letter.into())) else { return word };
        set = next;
        let ranges: Vec<_> = chart.expected(set).collect();
        let is_letter = |code| u8::try_from(code).is_ok_and(|code| code.is_ascii_alphabetic());
        let only_letters = ranges.iter().all(|&(first, last)| (first..=last).all(is_letter));
        if !only_letters || chart.accepts(set) || chart.unknown(set).is_some() {
            return word;
        }
        letter = match letters(&ranges)[..] {
            _ if word.len() == LETTERS => return word + "…",
            [] => return word,
            [only] => only,
            [upper, lower] if !upper.eq_ignore_ascii_case(&lower) => return word + "…",
            [upper, _] if first.is_ascii_uppercase() => upper,
            [_, lower] => lower,
            _ => return word + "…",
        };
    }
}

/// The ASCII letters among some ranges, capitals first.
fn letters(ranges: &[(u32, u32)]) -> Vec<u8> {
    let is_in =
        |&letter: &u8| ranges.iter().any(|&(first, last)| (first..=last).contains(&letter.into()));
    (b'A'..=b'Z').chain(b'a'..=b'z').filter(is_in).collect()
}
