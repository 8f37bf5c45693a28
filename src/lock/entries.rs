//! The entries that a check comes to. None holds a line number or the wording of a message.
//!
//! Stored locks are held to these texts, so a change to one needs a new version of the format.

use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

use super::file::{Entry, Kind, Lock, one_line};
use super::scope::Scope;
use crate::base::{Code, Diagnostic, Severity, Span};
use crate::comparison::pair::{Arrows, Differences, Transition};
use crate::comparison::{Check, Outcome, Pair};
use crate::models::key;
use crate::project::{EncodingId, Project};

/// Of a longer text, an entry holds this many bytes and a digest.
const QUOTED: usize = 80;

/// No diagnostic leaves places out before it has this many.
const MOST_MARKS: usize = 10;

/// Stands between a member's notation and its file, if that is not the entry's own.
pub const IN_FILE: &str = " in ";

/// The entries of one spec, or of the findings that belong to none.
#[derive(Default)]
pub struct Group {
    pub coverage: Vec<Entry>,
    /// Each difference, and where it is if it is one arrow.
    pub drift: Vec<(Entry, Option<Span>)>,
    /// What each diagnostic stands for, in their order.
    pub findings: Vec<Finding>,
}

pub enum Finding {
    /// It tells of the group's `drift`.
    Drift,
    /// One entry for each place that it points at.
    Own(Vec<Entry>),
    /// A note fails nothing, and a file that could not be opened must not be forgotten.
    Unlockable,
}

impl Group {
    /// The loose findings first, and then each spec. A spec stays under the file that `lock` has.
    pub fn all(project: &Project, check: &Check, lock: &Lock, scope: &Scope) -> Vec<Self> {
        let locked = lock.0.keys().map(|entry| (&*entry.file, &*entry.spec)).collect();
        let mut lister = Lister { project, scope, locked, seen: FxHashMap::default() };
        let findings = check.loose.iter().map(|found| lister.finding(found, None)).collect();
        let loose = Self { findings, ..Self::default() };
        [loose].into_iter().chain(check.specs.iter().map(|it| lister.spec(it))).collect()
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        let own = self.findings.iter().flat_map(|finding| match finding {
            Finding::Own(entries) => &entries[..],
            _ => &[],
        });
        self.coverage.iter().chain(self.drift.iter().map(|(entry, _)| entry)).chain(own)
    }
}

struct Lister<'a> {
    project: &'a Project,
    scope: &'a Scope<'a>,
    /// The files and names of the specs in the lock.
    locked: FxHashSet<(&'a str, &'a str)>,
    /// How often each entry has come up.
    seen: FxHashMap<Entry, usize>,
}

/// A spec, and the file that its entries stand under.
struct Home<'a> {
    outcome: &'a Outcome,
    file: String,
}

impl Lister<'_> {
    fn spec(&mut self, outcome: &Outcome) -> Group {
        let files = Vec::from_iter(outcome.encodings.iter().map(|it| self.file(self.span(it.id))));
        let known = files.iter().find(|file| self.locked.contains(&(file, &outcome.name)));
        let home =
            Home { outcome, file: known.or(files.iter().min()).cloned().unwrap_or_default() };
        let mut group = Group::default();
        for checked in outcome.encodings.iter().filter(|it| it.canonical.is_some() || it.stale) {
            let member = self.member(&home, checked.id);
            group.coverage.push(self.entry(&home.file, &outcome.name, Kind::Member, &member));
        }
        for facet in outcome.compared() {
            group.coverage.push(self.entry(&home.file, &outcome.name, Kind::Facet, facet));
        }
        for (what, span) in self.drift(&home) {
            group.drift.push((self.entry(&home.file, &outcome.name, Kind::Drift, &what), span));
        }
        for found in &outcome.diagnostics {
            let is_drift = found.severity == Severity::Error
                && matches!(
                    found.code,
                    Code::Mismatch | Code::Names | Code::Unmatched | Code::Spelling | Code::Guards
                )
                && !group.drift.is_empty();
            group.findings.push(if is_drift {
                Finding::Drift
            } else {
                self.finding(found, Some(&home))
            });
        }
        group
    }

    fn drift(&self, home: &Home) -> Vec<(String, Option<Span>)> {
        let Outcome { pairs, encodings, .. } = home.outcome;
        let mut drift = Vec::from_iter(pairs.iter().flat_map(|pair| self.between(home, pair)));
        // A grammar that matches other texts than the leading one has no graph to go by.
        if encodings.iter().any(|checked| checked.stale && checked.canonical.is_none()) {
            let all = encodings.iter().map(|checked| checked.id);
            let grammars = all.filter(|&id| self.project.encodings[id].grammar().is_some());
            let grammars =
                grammars.map(|id| format!("{} {}", self.member(home, id), self.digest(id)));
            drift.push((format!("texts of {}", Vec::from_iter(grammars).join(", ")), None));
        }
        drift
    }

    /// Arrows are held one by one. A run shows only the first of perhaps many differences, so it is
    /// held by what both members say, and any change to that counts as new.
    fn between(&self, home: &Home, pair: &Pair) -> Vec<(String, Option<Span>)> {
        let Differences { runs, arrows, clashes, spellings, misplaced, cut_short: _, refusal: _ } =
            &pair.differences;
        let members = pair.members.map(|id| self.member(home, id));
        let mut drift = Vec::new();
        if let Some(arrows) = arrows.as_ref().filter(|arrows| arrows.differ) {
            drift.extend(differing(arrows).into_iter().map(|(at, arrow)| {
                let [from, to] = arrows.sides[at].keys(arrow);
                let labels =
                    [&*arrow.key, &arrow.later.as_deref().map(key).unwrap_or_default()].join(" ");
                let (has, lacks) = (&members[at], &members[1 - at]);
                (format!("{has} has, {lacks} lacks {from} -> {to}: {labels}"), arrow.span)
            }));
        }
        let is_of_names = misplaced.is_some() || runs.iter().any(|run| run.by_names);
        if drift.is_empty() && (is_of_names || !runs.is_empty()) {
            let mut sides = [0, 1].map(|at| {
                let id = pair.members[at];
                let checked = home.outcome.encodings.iter().find(|checked| checked.id == id);
                // A checksum leaves the names of states out.
                let checksum = checked.and_then(|it| it.checksum()).filter(|_| !is_of_names);
                let said = checksum.map_or_else(|| self.digest(id), ToString::to_string);
                format!("{} {said}", members[at])
            });
            sides.sort();
            drift.push((format!("runs of {}", sides.join(", ")), None));
        }
        let spelled =
            spellings.iter().map(|[a, b]| (format!("spelling {}, {}", a.text, b.text), None));
        let guards = clashes.iter().flat_map(|clashes| &clashes.guards).map(|clash| {
            let ([from, to], event) =
                (clash.ends.each_ref().map(|end| key(end)), key(&clash.event));
            let mut guards = Vec::from_iter(clash.texts.iter().map(|guard| key(&guard.text)));
            guards.sort();
            let what = format!("guards of {from} -> {to}: {event} [{}]", guards.join("], ["));
            (what, clash.texts.first().map(|guard| guard.span))
        });
        drift.into_iter().chain(spelled).chain(guards).collect()
    }

    fn finding(&mut self, found: &Diagnostic, home: Option<&Home>) -> Finding {
        let is_lockable = found.severity != Severity::Note
            && !found.marks.is_empty()
            && !matches!(found.code, Code::Io | Code::Usage);
        if !is_lockable {
            return Finding::Unlockable;
        }
        // There may be more places than it points at, and a new one must not hide among those.
        let whole =
            home.filter(|_| found.marks.len() >= MOST_MARKS).map(|it| self.digest_of_spec(it));
        let entries = found.marks.iter().map(|mark| {
            let mut what = shortened(self.text(mark.span));
            // These say that two things differ, which they may come to do in a new way.
            let state = match found.code {
                Code::StalePin => {
                    home.and_then(|it| it.outcome.checksum()).map(ToString::to_string)
                }
                Code::Mismatch => self.rule_at(mark.span).map(|rule| digest(self.text(rule))),
                _ => whole.clone(),
            };
            what.extend(state.map(|state| format!(" ({state})")));
            let kind = Kind::Finding(found.code.name());
            match home {
                Some(home) => self.entry(&home.file, &home.outcome.name, kind, &what),
                None => self.entry(&self.file(mark.span), "", kind, &what),
            }
        });
        Finding::Own(entries.collect())
    }

    /// The second entry of one text ends in `#2`, so that no two lines are alike.
    fn entry(&mut self, file: &str, spec: &str, kind: Kind, what: &str) -> Entry {
        let what = one_line(what);
        let what = what.strip_suffix(':').filter(|_| kind == Kind::Drift).unwrap_or(&what);
        let mut entry = Entry { file: file.into(), spec: spec.into(), kind, what: what.into() };
        let times = self.seen.entry(entry.clone()).and_modify(|times| *times += 1).or_insert(1);
        if *times > 1 {
            entry.what = one_line(&format!("{what} #{times}"));
        }
        entry
    }

    fn member(&self, home: &Home, id: EncodingId) -> String {
        let (notation, file) =
            (self.project.encodings[id].notation.name(), self.file(self.span(id)));
        if file == home.file { notation.to_owned() } else { [notation, IN_FILE, &file].concat() }
    }

    fn digest(&self, id: EncodingId) -> String {
        digest(&String::from_iter(self.project.encodings[id].blocks().map(|it| it.text.text())))
    }

    fn digest_of_spec(&self, home: &Home) -> String {
        digest(&String::from_iter(home.outcome.encodings.iter().map(|it| self.digest(it.id))))
    }

    /// The whole definition that `span` lies in.
    fn rule_at(&self, span: Span) -> Option<Span> {
        let file = self.project.files.iter().find(|file| file.source == span.source)?;
        let grammars =
            self.project.encodings[file.encodings.clone()].iter().flat_map(|it| it.grammar());
        let mut rules =
            grammars.flat_map(|it| &it.definitions).map(|it| it.name_span.to(it.body.span));
        rules.find(|rule| rule.source == span.source && rule.range().contains(&span.range().start))
    }

    fn span(&self, id: EncodingId) -> Span {
        self.project.encodings[id].span()
    }

    fn file(&self, span: Span) -> String {
        (self.scope.path_of)(self.project.name(span))
    }

    fn text(&self, span: Span) -> &str {
        self.project.sources[span.source].text().get(span.range()).unwrap_or_default()
    }
}

/// The arrows that the other side lacks, each once with its side. That includes a way through a
/// choice that both have, with another answer on it.
fn differing(arrows: &Arrows) -> Vec<(usize, &Transition)> {
    let way = |at: usize, arrow: &Transition| (arrows.sides[at].keys(arrow), arrow.key.clone());
    let answers = [0, 1].map(|at| {
        let mut answers: FxHashMap<_, Vec<String>> = FxHashMap::default();
        for arrow in &arrows.sides[at].arrows {
            answers.entry(way(at, arrow)).or_default().extend(arrow.later.as_deref().map(key));
        }
        answers
    });
    let differs = |at: usize, index: usize, arrow: &Transition| {
        let theirs = answers[1 - at].get(&way(at, arrow)).filter(|theirs| !theirs.is_empty());
        arrows.is_unmatched(at, index)
            || arrows.diverging[at].binary_search(&index).is_ok()
            || theirs.zip(arrow.later.as_deref()).is_some_and(|(all, own)| !all.contains(&key(own)))
    };
    let all =
        (0..2).flat_map(|at| arrows.sides[at].arrows.iter().enumerate().map(move |it| (at, it)));
    all.filter(|&(at, (index, arrow))| differs(at, index, arrow))
        .map(|(at, (_, it))| (at, it))
        .collect()
}

fn shortened(text: &str) -> String {
    let text = one_line(text);
    match text.len() > QUOTED {
        true => format!("{}… {}", &text[..text.floor_char_boundary(QUOTED)], digest(&text)),
        false => text,
    }
}

/// It is the same however the text is indented or wrapped.
fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(one_line(text))[..8])
}
