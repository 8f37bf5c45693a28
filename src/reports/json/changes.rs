//! The part of a JSON report that only `diff` has.

use serde::Serialize;

use super::Place;
use crate::base::Sources;
use crate::changes::{self, Compared, Diff, Fate, NEW};

#[derive(Serialize)]
pub struct Spec<'a> {
    name: &'a str,
    status: &'static str,
    encodings: Vec<Encoding<'a>>,
    changes: Vec<Change<'a>>,
    allowed: Option<Run<'a>>,
    forbidden: Option<Run<'a>>,
}

#[derive(Serialize)]
struct Encoding<'a> {
    status: &'static str,
    old: Option<Entry<'a>>,
    new: Option<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    notation: &'static str,
    #[serde(flatten)]
    place: Place<'a>,
    reading: Option<&'static str>,
    checksum: Option<String>,
}

#[derive(Serialize)]
struct Change<'a> {
    part: &'static str,
    how: &'static str,
    matters: bool,
    old: Option<Sight<'a>>,
    new: Option<Sight<'a>>,
    notes: &'a [String],
}

#[derive(Serialize)]
struct Sight<'a> {
    #[serde(flatten)]
    what: What<'a>,
    #[serde(flatten)]
    place: Place<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum What<'a> {
    Arrow { from: &'a str, to: &'a str, label: &'a str },
    Other { name: &'a str },
}

#[derive(Serialize)]
struct Run<'a> {
    run: &'a [String],
    ending: bool,
}

#[derive(Serialize)]
pub struct Summary {
    changed: usize,
    added: usize,
    removed: usize,
    undecided: usize,
    unchanged: usize,
}

impl<'a> Spec<'a> {
    pub fn new(spec: &'a Compared, sources: &'a Sources) -> Self {
        let entry = |entry: &changes::Entry| Entry {
            notation: entry.notation.name(),
            place: Place::new(sources, entry.span),
            reading: entry.reading.map(|reading| reading.name()),
            checksum: entry.canonical.as_ref().map(|(_, checksum)| checksum.to_string()),
        };
        let encodings = spec.encodings.iter().map(|pair| {
            let [old, new] = pair.sides.each_ref().map(|side| side.as_ref().map(entry));
            Encoding { status: pair.fate.name(), old, new }
        });
        let sight = |sight: &'a changes::Sight| Sight {
            what: match &sight.ends {
                Some([from, to]) => What::Arrow { from, to, label: &sight.name },
                None => What::Other { name: &sight.name },
            },
            place: Place::new(sources, sight.span),
        };
        let changes = spec.changes.iter().map(|change| {
            let [old, new] = change.sides.each_ref().map(|side| side.as_ref().map(sight));
            let (part, how) = (change.part.name(), change.how.name());
            Change { part, how, matters: change.matters, old, new, notes: &change.remarks }
        });
        let run = |allowed: bool| {
            let run = spec.runs.iter().find(|run| (run.side == NEW) == allowed)?;
            Some(Run { run: &run.keys, ending: run.on_ending })
        };
        Self {
            name: &spec.name,
            status: spec.fate.name(),
            encodings: encodings.collect(),
            changes: changes.collect(),
            allowed: run(true),
            forbidden: run(false),
        }
    }
}

impl Summary {
    pub fn new(diff: &Diff) -> Self {
        Self {
            changed: diff.count(Fate::Changed),
            added: diff.count(Fate::Added),
            removed: diff.count(Fate::Removed),
            undecided: diff.count(Fate::Undecided),
            unchanged: diff.count(Fate::Same),
        }
    }
}
