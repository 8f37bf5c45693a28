//! Finds each unit, and each encoding in it, again in the other version.
//!
//! Sure signs come first, and cost linear time. What is left pairs by the words that it shares,
//! which is quadratic in the number of units that were both retitled and edited.

use rustc_hash::FxHashMap;

use super::sides::{NEW, OLD};
use super::units::{Unit, Version, is_grammar};
use crate::meaning::Keys;
use crate::models::pairing::{Matching, likeness};
use crate::project::EncodingId;

/// The share of words that units have in common, if they are to pair within a file or across files.
const ALIKE_IN_FILE: f64 = 0.25;
const ALIKE_ELSEWHERE: f64 = 0.6;

pub fn units<'v>(versions: &'v [Version; 2]) -> Vec<[Option<&'v Unit>; 2]> {
    let unit = |side: usize, at: usize| &versions[side].units[at];
    let path = |side: usize, at| versions[side].path(unit(side, at).members[0]);
    let texts = |side: usize, at| {
        Vec::from_iter(unit(side, at).members.iter().map(|&id| text(&versions[side], id)))
    };
    let title = |side, at| unit(side, at).titled.then(|| &unit(side, at).name);
    let mut matching = Matching::new(versions.each_ref().map(|version| version.units.len()));
    matching.by_key(|side, at| Some((path(side, at), title(side, at), texts(side, at))));
    // A title outranks content, so that two diagrams that swap headings have both changed.
    matching.by_unique_key(|side, at| Some((path(side, at), title(side, at)?)));
    matching.by_key(|side, at| Some((path(side, at), texts(side, at))));

    let words = [OLD, NEW].map(|side| {
        let of = |at| (at, keys(&versions[side], &unit(side, at).members));
        FxHashMap::from_iter(matching.free(side).into_iter().map(of))
    });
    let alike = |old, new| {
        let same_title = title(OLD, old).is_some() && title(OLD, old) == title(NEW, new);
        likeness(&words[OLD][&old], &words[NEW][&new])
            + if same_title { ALIKE_IN_FILE } else { 0.0 }
    };
    matching.by_score(|old, new| {
        (path(OLD, old) == path(NEW, new))
            .then(|| alike(old, new))
            .filter(|&alike| alike >= ALIKE_IN_FILE)
    });
    let is_file =
        |side: usize, at| versions[side].project.encodings[unit(side, at).members[0]].block.is_file;
    let alone = |side: usize| versions[side].units.len() == 1;
    matching.by_unique_key(|side, at| {
        (is_file(side, at) || alone(side)).then(|| path(side, at).with_extension(""))
    });
    matching.by_key(|side, at| Some(texts(side, at)));
    matching.by_score(|old, new| Some(alike(old, new)).filter(|&alike| alike >= ALIKE_ELSEWHERE));
    let units = |pair: [Option<usize>; 2]| [OLD, NEW].map(|side| Some(unit(side, pair[side]?)));
    matching.pairs().into_iter().map(units).collect()
}

/// Pairs the members of two units. A grammar pairs with a drawing only if nothing else pairs.
pub fn encodings(
    versions: &[Version; 2],
    members: [&[EncodingId]; 2],
) -> Vec<[Option<EncodingId>; 2]> {
    let encoding = |side: usize, at: usize| &versions[side].project.encodings[members[side][at]];
    let mut matching = Matching::new(members.map(<[_]>::len));
    matching.by_key(|side, at| {
        Some((encoding(side, at).notation, text(&versions[side], members[side][at])))
    });
    let kind = |side, at| (encoding(side, at).notation, is_grammar(encoding(side, at)));
    matching.by_unique_key(|side, at| Some(kind(side, at)));
    let words = [OLD, NEW].map(|side| {
        let of = |at: usize| (at, keys(&versions[side], &members[side][at..=at]));
        FxHashMap::from_iter(matching.free(side).into_iter().map(of))
    });
    let score = |old, new| {
        let same_notation = kind(OLD, old) == kind(NEW, new);
        likeness(&words[OLD][&old], &words[NEW][&new]) + f64::from(u8::from(same_notation))
    };
    matching.by_score(|old, new| (kind(OLD, old).1 == kind(NEW, new).1).then(|| score(old, new)));
    if matching.free(OLD).len() == members[OLD].len() {
        matching.by_score(|old, new| Some(score(old, new)));
    }
    let ids = |pair: [Option<usize>; 2]| [OLD, NEW].map(|side| Some(members[side][pair[side]?]));
    matching.pairs().into_iter().map(ids).collect()
}

fn text<'a>(version: &Version<'a>, id: EncodingId) -> &'a str {
    version.project.encodings[id].block.text.text()
}

/// The keys of the encodings' names and labels or, where one cannot be read, of its words.
fn keys(version: &Version, members: &[EncodingId]) -> Keys {
    let of = |&id: &EncodingId| match version.subjects.get(id) {
        Ok(subject) => subject.keys(),
        Err(_) => {
            let words = text(version, id).split(|c: char| !c.is_alphanumeric());
            words.filter(|word| !word.is_empty()).map(crate::models::key).collect()
        }
    };
    members.iter().flat_map(of).collect()
}
