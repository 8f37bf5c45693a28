//! The part of a JSON report that only `diff` has.

use serde::Serialize;

use crate::automata::texts;
use crate::base::Sources;
use crate::diff::{self, Compared, Diff, Effect, NEW};
use crate::reports::Location;

#[derive(Serialize)]
pub struct Spec<'a> {
    name: &'a str,
    status: &'static str,
    encodings: Vec<Encoding>,
    changes: Vec<Change<'a>>,
    allowed: Option<Run>,
    forbidden: Option<Run>,
}

#[derive(Serialize)]
struct Encoding {
    status: &'static str,
    old: Option<Entry>,
    new: Option<Entry>,
}

#[derive(Serialize)]
struct Entry {
    notation: &'static str,
    #[serde(flatten)]
    place: Location,
    reading: Option<&'static str>,
    checksum: Option<String>,
}

#[derive(Serialize)]
struct Change<'a> {
    part: &'static str,
    how: &'static str,
    matters: bool,
    old: Option<Item<'a>>,
    new: Option<Item<'a>>,
    notes: &'a [String],
}

#[derive(Serialize)]
struct Item<'a> {
    #[serde(flatten)]
    what: What<'a>,
    #[serde(flatten)]
    place: Location,
}

#[derive(Serialize)]
#[serde(untagged)]
enum What<'a> {
    Arrow { from: &'a str, to: &'a str, label: &'a str },
    Other { name: &'a str },
}

#[derive(Serialize)]
struct Run {
    run: Vec<String>,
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
        let entry = |entry: &diff::Entry| Entry {
            notation: entry.notation.name(),
            place: Location::new(sources, entry.span),
            reading: entry.reading.map(|reading| reading.name()),
            checksum: entry.canonical.as_ref().map(|(_, checksum)| checksum.to_string()),
        };
        let encodings = spec.encodings.iter().map(|pair| {
            let [old, new] = pair.sides.each_ref().map(|side| side.as_ref().map(entry));
            Encoding { status: pair.effect.name(), old, new }
        });
        let item = |item: &'a diff::Item| Item {
            what: match &item.ends {
                Some([from, to]) => What::Arrow { from, to, label: &item.name },
                None => What::Other { name: &item.name },
            },
            place: Location::new(sources, item.span),
        };
        let changes = spec.changes.iter().map(|change| {
            let [old, new] = change.sides.each_ref().map(|side| side.as_ref().map(item));
            let (part, how) = (change.part.name(), change.how.name());
            Change { part, how, matters: change.matters, old, new, notes: &change.remarks }
        });
        let run = |allowed: bool| {
            let run = &spec.runs.iter().find(|it| (it.run.side == NEW) == allowed)?.run;
            Some(Run { run: texts(&run.keys), ending: run.on_ending })
        };
        Self {
            name: &spec.name,
            status: spec.effect.name(),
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
            changed: diff.count(Effect::Changed),
            added: diff.count(Effect::Added),
            removed: diff.count(Effect::Removed),
            undecided: diff.count(Effect::Undecided),
            unchanged: diff.count(Effect::Same),
        }
    }
}
