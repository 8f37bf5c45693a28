//! The calls with which libraries are given a machine: chains such as Spring Statemachine's
//! `.source(A).target(B)` and Stateless's `.Configure(A).Permit(e, B)`, and blocks such as AASM's.

use super::super::table::{Doubt, Table, Term};
use super::super::tree::{Item, Role, among, plain};
use super::fields::{FROM, Record};
use super::values::Reader;

const SOURCES: &str = "source from fromamong configure in";
const TARGETS: &str = "target to goto transitionto";
/// The branches of a choice. Any further argument is a guard.
const CHOICES: &str = "first then last";
const EVENTS: &str = "event on";
const BREAKS: &str = "and withexternal withlocal withinternal withchoice withjunction \
    externaltransition externaltransitions internaltransition";
const COMPUTED: &str = "permitdynamic permitdynamicif permitdynamicasync";
const NESTED: &str = "substateof withfork withjoin withhistory";

/// What the steps so far have said of the next arrow.
#[derive(Clone, Default)]
pub struct Pending<'a> {
    from: Option<&'a [Item]>,
    to: Option<&'a [Item]>,
    event: Option<&'a Item>,
    is_choice: bool,
}

impl<'a> Reader<'a> {
    /// Adds what one chain says. Its blocks are read with what it leaves pending.
    pub fn chain(
        &self,
        steps: &'a [Item],
        mut pending: Pending<'a>,
        table: &mut Table,
    ) -> Pending<'a> {
        for step in steps.iter().filter(|step| step.is(Role::Call)) {
            let word = plain(&step.text);
            let count = step
                .parts
                .iter()
                .take_while(|it| !matches!(it.role, Role::Pair | Role::Function))
                .count();
            let (placed, record) = (&step.parts[..count], Record::new(&step.parts[count..]));
            let is = |words| among(words, &word) && !placed.is_empty();
            if among(BREAKS, &word) || is(SOURCES) && pending.from.is_some() {
                self.flush(&mut pending, table);
                pending = Pending {
                    is_choice: matches!(&*word, "withchoice" | "withjunction"),
                    ..Pending::default()
                };
            } else if is(TARGETS) && pending.to.is_some() || is(EVENTS) && pending.event.is_some() {
                self.flush(&mut pending, table);
                pending.event = None;
            }
            let mut arrow =
                |to, event| self.flush(&mut Pending { to, event, ..pending.clone() }, table);
            match &*word {
                _ if is(SOURCES) => pending.from = Some(placed),
                _ if is(TARGETS) => pending.to = Some(placed),
                _ if is(CHOICES) && pending.is_choice => arrow(Some(&placed[..1]), None),
                "permit" | "permitif" | "permitreentry" | "permitreentryif"
                    if pending.from.is_none() && !placed.is_empty() =>
                {
                    table.doubt(Doubt::Computed, step);
                }
                "permit" | "permitif" => arrow(placed.get(1..2), placed.first()),
                "permitreentry" | "permitreentryif" => arrow(pending.from, placed.first()),
                _ if is(EVENTS) => {
                    arrow(
                        record.get("transitionsto transitionto").map(std::slice::from_ref),
                        placed.first(),
                    );
                    pending.event = placed.first();
                }
                "initial" | "initialstate" if count > 0 => {
                    table.initial.extend(self.term(&placed[0]))
                }
                "state" if count > 0 && placed[0].is(Role::String) => {
                    let states = Vec::from_iter(placed.iter().filter_map(|it| self.term(it)));
                    let is_initial = record.get("initial").is_some_and(|it| it.is(Role::True));
                    table.initial.extend(states.first().filter(|_| is_initial).cloned());
                    table.listed.extend(states);
                    pending.from = Some(placed);
                }
                "transition" | "transitions"
                    if count == 0 && !record.named.is_empty() && step.owner.is_empty() =>
                {
                    self.transition(step, &record, &pending, table);
                }
                _ if among(COMPUTED, &word) => table.doubt(Doubt::Computed, step),
                _ if among(NESTED, &word)
                    || word == "parent" && steps.iter().any(|it| it.text == "withStates") =>
                {
                    table.doubt(Doubt::Nested, step)
                }
                _ => {}
            }
        }
        self.flush(&mut pending, table);
        pending
    }

    fn flush(&self, pending: &mut Pending<'a>, table: &mut Table) {
        let (Some(from), Some(to)) = (pending.from, pending.to.take()) else { return };
        let [from, to] =
            [from, to].map(|all| Vec::from_iter(all.iter().flat_map(|it| self.terms(it, table))));
        self.connect(&from, &to, &self.event(pending.event), table);
    }

    /// Ruby's `transitions from: :a, to: :b`, and `transition :a => :b`.
    fn transition(
        &self,
        call: &'a Item,
        record: &Record<'a>,
        pending: &Pending<'a>,
        table: &mut Table,
    ) {
        let any = || vec![Term::new(Term::ANY, &call.at)];
        let sources = |item: &'a Item, table: &mut Table| match &*item.text {
            "any" | "all" if item.is(Role::Name) => any(),
            _ => self.terms(item, table),
        };
        let event = self.event(record.get("on").or(pending.event));
        if let Some(to) = record.get("to target") {
            let from = match (record.get(FROM), pending.from) {
                (Some(from), _) => sources(from, table),
                (None, Some(states)) => states.iter().flat_map(|it| sources(it, table)).collect(),
                (None, None) => any(),
            };
            return self.connect(&from, &self.terms(to, table), &event, table);
        }
        let entries = call.parts.iter().filter_map(Item::pair);
        for (from, to) in entries.filter(|(key, _)| !matches!(&*key.text, "if" | "unless" | "on")) {
            let to = if to.text == "same" {
                vec![Term::new("=", &to.at)]
            } else {
                self.terms(to, table)
            };
            self.connect(&sources(from, table), &to, &event, table);
        }
    }
}
