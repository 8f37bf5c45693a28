//! Takes arrow labels apart, as far as the other encodings show that they have parts.
//!
//! `ship / mail` is two events beside a table with a row for each, an event and an action beside one
//! that has only `ship`, and stays whole beside one that has `ship / mail`. Only the words of the
//! others are asked, never where their arrows lead.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::member::{Clauses, Member};
use crate::base::Span;
use crate::meaning::{Keys, Label};
use crate::models::action::counters;
use crate::models::grammar::{Expr, ExprKind};
use crate::models::guard::Guard;
use crate::models::parts::{Parts, items, remark};
use crate::models::{key, label};
use crate::project::Subject;

/// Leaves only events in each member's labels, and their guards and actions in its `clauses`. With
/// `remarks`, it sets those aside too.
pub fn split(members: &mut [Member], remarks: bool) {
    let words = Vec::from_iter(members.iter().map(|_| OnceCell::new()));
    let words = |at: usize| words[at].get_or_init(|| Words::new(&members[at]));
    let has_grammar = members.iter().any(|member| member.subject.rules().is_some());
    let cuts = members.iter().enumerate().map(|(at, member)| {
        let labels = member.figure().into_iter().flat_map(|figure| figure.arrow_labels());
        let cuts =
            labels.filter(|(label, _)| may_have_parts(label)).filter_map(|(label, arrow)| {
                let others = (0..members.len()).filter(|&other| other != at).map(words);
                let others = Others { all: others.collect(), own: words(at), remarks, has_grammar };
                Some((arrow.label?, others.cut(label)))
            });
        cuts.collect::<FxHashMap<_, _>>()
    });
    for (cuts, member) in Vec::from_iter(cuts).into_iter().zip(members) {
        let ignores_guards = member.directives.guards_ignore.is_some();
        let Subject::Drawing(figure) = &mut member.subject else { continue };
        if cuts.is_empty() && figure.drawing.clauses.is_empty() {
            continue;
        }
        for (index, arrow) in figure.arrows().enumerate().filter(|_| !ignores_guards) {
            let in_label = arrow.label.and_then(|label| cuts.get(&label)).map(|cut| &cut.clauses);
            let mut clauses = in_label.cloned().unwrap_or_default();
            if let Some(apart) = figure.drawing.clauses_of(index) {
                clauses.guards.extend((!apart.guard.is_empty()).then(|| apart.guard.clone()));
                clauses.action.push_str(&apart.action);
            }
            member.clauses.extend((clauses != Clauses::default()).then_some((index, clauses)));
        }
        for (id, events) in cuts.into_iter().filter_map(|(id, cut)| Some((id, cut.events?))) {
            figure.labels[id.index()] = listing(&events);
            member.amended = true;
        }
    }
}

fn may_have_parts(label: &Label) -> bool {
    let has_sign =
        label.text.contains(|c: char| !c.is_alphanumeric() && !matches!(c, ' ' | '_' | '-'));
    (has_sign || items(&label.text, false).len() > 1) && label.meaning().name().is_some()
}

/// A label that stands for any one of `events`, or for nothing if there are none.
fn listing(events: &[String]) -> Label {
    let span = Span::default();
    let mut each = Vec::from_iter(events.iter().map(|event| label::meaning(event, span)));
    let meaning = match each.len() {
        0 => Expr::sequence(each, span),
        1 => each.remove(0),
        _ => Expr::new(ExprKind::Choice(each), span),
    };
    Label::standing_for(&events.join(", "), meaning)
}

/// The keys of what one encoding's labels hold.
#[derive(Default)]
struct Words {
    /// Whole labels, and a grammar's symbols.
    labels: Keys,
    /// Those, and what stands before a guard.
    events: Keys,
    /// What may be an event: each item of what may be a list, and what may stand before an action.
    items: Keys,
    heads: Keys,
    /// The items of what can only be a list.
    listed: Keys,
    counters: Keys,
    /// How many different labels are left with each key, without their remarks.
    bare: FxHashMap<String, usize>,
}

impl Words {
    fn new(member: &Member) -> Self {
        let Some(figure) = member.figure() else {
            let keys = member.subject.keys();
            return Self { labels: keys.clone(), events: keys, ..Self::default() };
        };
        let mut words = Self::default();
        for (label, _) in figure.arrow_labels() {
            let Parts { events, action, .. } = Parts::new(&label.text);
            words.counters.extend(counters(action));
            let is_new = words.labels.insert(label.key.to_string());
            words.events.extend(label.keys().into_iter().chain([key(events)]));
            words.items.extend([true, false].into_iter().flat_map(|it| items(events, it)).map(key));
            if events.matches('/').count() != 1 {
                words.listed.extend(items(events, false).into_iter().map(key));
            }
            words.heads.extend(head(events).map(|(event, _)| key(event)));
            let bare = remark(events).map_or(events, |(name, _)| name);
            *words.bare.entry(key(bare)).or_default() += usize::from(is_new);
        }
        words
    }
}

/// `ship / mail` as `ship` and `mail`. An RFC draws a rule between the two.
fn head(events: &str) -> Option<(&str, &str)> {
    let is_rule = |line: &&str| {
        line.trim().chars().count() > 2 && line.trim().chars().all(|c| "-─".contains(c))
    };
    let (event, action) = events.split_once(events.lines().find(is_rule).unwrap_or("/"))?;
    Some((event.trim(), action.trim()))
}

struct Cut {
    /// `None` if the label stays whole.
    events: Option<Vec<String>>,
    clauses: Clauses,
}

struct Others<'a> {
    all: Vec<&'a Words>,
    own: &'a Words,
    remarks: bool,
    has_grammar: bool,
}

impl Others<'_> {
    fn cut(&self, label: &Label) -> Cut {
        let Parts { events, guard, action } = Parts::new(&label.text);
        let guards = Vec::from_iter((!guard.is_empty()).then(|| guard.into()));
        let mut clauses = Clauses { guards, action: action.into(), ..Clauses::default() };
        let mut labelled = self.all.iter().filter(|other| !other.labels.is_empty());
        let is_shared = labelled.all(|other| other.labels.contains(&*label.key));
        // A grammar has no guards, so there `n > 4` is an event, unless `n` is a counter.
        let is_guard = label.text.starts_with('[')
            || !action.is_empty()
            || Guard::new(guard).variables().iter().any(|&it| self.own.counters.contains(it));
        if self.has_grammar && (is_shared || events.is_empty() && !is_guard) {
            return Cut { events: None, clauses: Clauses::default() };
        }
        let known = self.events(events, guard.is_empty()).filter(|_| !is_shared);
        let events = known.map(|(events, after)| {
            clauses.action += after;
            events
        });
        clauses.in_label = !clauses.guards.is_empty() || !clauses.action.is_empty();
        clauses.is_symbol = clauses.in_label && events.is_none();
        Cut { events, clauses }
    }

    /// The events in a text, and the action after them, if the others know them.
    fn events<'t>(&self, text: &'t str, may_have_action: bool) -> Option<(Vec<String>, &'t str)> {
        if text.is_empty() {
            return Some((Vec::new(), ""));
        }
        let split = head(text).filter(|_| may_have_action);
        let with_action = |keys: fn(&Words) -> &Keys| {
            let (events, action) = split?;
            Some((
                self.one(events, keys).map(|it| vec![it]).or_else(|| self.list(events, keys))?,
                action,
            ))
        };
        let as_list = |keys| Some((self.list(text, keys)?, ""));
        // In `a / b` and `a / b [g]`, each must be cut as the other is, so sure events come first.
        let alone = || Some((vec![self.one(text, |it| &it.events)?], ""));
        as_list(|it| &it.events)
            .or_else(|| as_list(|it| &it.items).filter(|_| self.lists_each(text)))
            .or_else(|| with_action(|it| &it.events))
            .or_else(|| as_list(|it| &it.items).filter(|_| !self.has(text, |it| &it.events)))
            .or_else(alone)
            .or_else(|| with_action(|it| &it.heads))
            .or_else(|| Some((vec![self.one(text, |it| &it.items)?], "")))
    }

    /// Whether the others show each item to be an event, so that none is an action. They have it
    /// alone or in a list such as `a, b`, and not only after a single slash.
    fn lists_each(&self, text: &str) -> bool {
        let is_event = |it: &&str| self.has(it, |it| &it.events) || self.has(it, |it| &it.listed);
        !self.has(text, |it| &it.events) && items(text, false).iter().all(is_event)
    }

    /// The items of a list. One that the others lack is drift, so most are enough.
    fn list(&self, text: &str, keys: fn(&Words) -> &Keys) -> Option<Vec<String>> {
        [false, true].into_iter().find_map(|by_line| {
            let items = items(text, by_line);
            let known = Vec::from_iter(items.iter().map(|item| self.one(item, keys)));
            let is_list = items.len() > 1 && 2 * known.iter().flatten().count() > items.len();
            let each =
                known.into_iter().zip(items).map(|(known, item)| known.unwrap_or(item.to_owned()));
            is_list.then(|| each.collect())
        })
    }

    /// An event that another encoding has, as it is or without its remark.
    fn one(&self, event: &str, keys: fn(&Words) -> &Keys) -> Option<String> {
        let bare = remark(event).map(|(name, _)| name).filter(|_| self.remarks);
        let bare = bare.filter(|name| self.own.bare.get(&key(name)).is_none_or(|&uses| uses == 1));
        [Some(event), bare].into_iter().flatten().find(|it| self.has(it, keys)).map(str::to_owned)
    }

    fn has(&self, event: &str, keys: fn(&Words) -> &Keys) -> bool {
        let event = key(event);
        self.all.iter().any(|other| keys(other).contains(&event))
    }
}
