//! Earley's algorithm (1970) on a [`Network`], with equal work shared.
//!
//! An **item** is a state and a **frame**: the calls that wait for the item's rule to end. Earley
//! names a frame by the position at which it was made. Here it is named by what it holds, so items
//! that will do the same are one item wherever they began, and a **set** of items says all there
//! is to say about the text so far. The step from one set to the next is therefore remembered, and
//! regular stretches of a grammar run as a deterministic automaton, at one look-up a character.
//!
//! Rules that match the empty text are skipped when called (Aycock and Horspool, 2002), and a
//! right-recursive call returns straight to its caller's callers, so neither kind of recursion
//! costs more than a loop. An ambiguous grammar can still take cubic time, which is why work is
//! counted.

use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::alphabet::Alphabet;
use super::items::{Cause, FrameId, Item, Items};
use super::network::{ACCEPT, Call, Network};
use super::pool::Pool;
use super::terms::TermId;
use super::text::{CR, Text, Unit};
use crate::automata::Exhausted;
use crate::meaning::RuleId;

pub type SetId = u32;

/// The set with no items.
pub const DEAD: SetId = 0;
const UNTRIED: SetId = SetId::MAX;
/// The frame that is being made; or, in an entry, the frame that holds the entry.
const HERE: FrameId = FrameId::MAX;

/// Remembered steps are forgotten when they fill this many words.
const REMEMBERED: usize = 1 << 22;

/// When `rule` ends, `back` goes on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Entry {
    rule: u32,
    back: Item,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Match,
    /// No derivation gets past this offset, and the set says what might have come.
    NoMatch(usize, SetId),
    /// No derivation is complete, but one needs this unknown at this offset.
    Open(usize, TermId),
}

pub struct Chart {
    pub network: Rc<Network>,
    alphabet: Alphabet,
    /// The class of each octet.
    classes: Vec<usize>,
    frames: Pool<Entry>,
    sets: Pool<Item>,
    /// By set: an unknown that it has reached.
    unknowns: Vec<Option<TermId>>,
    /// By set, and then by class with a last column for [`Unit::MaybeCr`]: the next set.
    steps: Vec<SetId>,
    firsts: FxHashMap<RuleId, SetId>,
    /// The work that may still be done.
    pub budget: usize,

    /// Those of the set that was last worked out.
    pub items: Items,
    /// Calls whose frame is still to be made, by rank.
    calls: BinaryHeap<(u32, Entry)>,
    /// Room in which a frame and a set are put together.
    entries: Vec<Entry>,
    kept: Vec<Item>,
}

impl Chart {
    pub fn new(network: Network) -> Self {
        let alphabet = Alphabet::new(network.reads());
        let mut chart = Self {
            items: Items::new(network.nodes.len()),
            network: network.into(),
            classes: (0..256).map(|octet| alphabet.class(octet)).collect(),
            alphabet,
            frames: Pool::default(),
            sets: Pool::default(),
            unknowns: Vec::new(),
            steps: Vec::new(),
            firsts: FxHashMap::default(),
            budget: 0,
            calls: BinaryHeap::new(),
            entries: Vec::new(),
            kept: Vec::new(),
        };
        chart.forget_sets();
        chart
    }

    /// Whether `rule`, one of the network's roots, matches `text`. The sets of earlier calls
    /// lose their meaning.
    pub fn run(&mut self, rule: RuleId, text: Text, budget: usize) -> Result<Answer, Exhausted> {
        self.restart(budget);
        let mut set = self.first(rule)?;
        let (mut open, mut stop) = (None, None);
        for (offset, unit) in text.each() {
            if let Some(term) = self.unknown(set) {
                open = Some(Answer::Open(offset, term));
            }
            if self.remembered() > REMEMBERED {
                let items = self.sets.get(set).to_vec();
                self.forget_sets();
                set = self.number(&items);
            }
            let next = self.next(set, unit)?;
            if next == DEAD {
                stop = Some(offset);
                break;
            }
            set = next;
        }
        if stop.is_none() && self.accepts(set) {
            return Ok(Answer::Match);
        }
        let offset = stop.unwrap_or(text.end());
        let open = self.unknown(set).map(|term| Answer::Open(offset, term)).or(open);
        Ok(open.unwrap_or(Answer::NoMatch(offset, set)))
    }

    /// Prepares for a new text, so that memory does not grow with the number of texts.
    pub fn restart(&mut self, budget: usize) {
        self.budget = budget;
        if self.frames.words() > REMEMBERED {
            self.frames.clear();
            self.forget_sets();
        }
    }

    pub fn first(&mut self, rule: RuleId) -> Result<SetId, Exhausted> {
        if let Some(&set) = self.firsts.get(&rule) {
            return Ok(set);
        }
        self.begin(rule)?;
        let set = self.keep();
        self.firsts.insert(rule, set);
        Ok(set)
    }

    #[inline]
    pub fn next(&mut self, set: SetId, unit: Unit) -> Result<SetId, Exhausted> {
        let class = match unit {
            Unit::Code(code) => match self.classes.get(code as usize) {
                Some(&class) => class,
                None => self.alphabet.class(code),
            },
            Unit::MaybeCr => self.alphabet.classes(),
        };
        let cell = set as usize * (self.alphabet.classes() + 1) + class;
        if self.steps[cell] == UNTRIED {
            self.advance(set, unit)?;
            self.steps[cell] = self.keep();
        }
        Ok(self.steps[cell])
    }

    pub fn accepts(&self, set: SetId) -> bool {
        self.sets.get(set).first().is_some_and(|item| item.state == ACCEPT)
    }

    pub fn unknown(&self, set: SetId) -> Option<TermId> {
        self.unknowns[set as usize]
    }

    /// The words that sets and their steps take.
    pub fn remembered(&self) -> usize {
        self.sets.words() + self.steps.len()
    }

    /// The ranges that may come next.
    pub fn expected(&self, set: SetId) -> impl Iterator<Item = (u32, u32)> {
        let nodes = self.sets.get(set).iter().map(|item| &self.network.nodes[item.state as usize]);
        nodes.flat_map(|node| &node.reads).map(|&(first, last, _)| (first, last))
    }

    /// The rules that every item of a set is within, outermost first.
    pub fn enclosing(&self, set: SetId) -> Vec<RuleId> {
        let rule = |item: &Item| self.network.nodes[item.state as usize].rule;
        let caller = |item: &Item| {
            let outer = self.frames.get(item.frame).iter().filter(|entry| entry.back.frame != HERE);
            let entry = outer.min_by_key(|entry| entry.rule != rule(item))?;
            Some(entry.back).filter(|back| back.state != ACCEPT)
        };
        let stack = |&item: &Item| {
            let rules = std::iter::successors(Some(item), caller).map(|item| rule(&item) as RuleId);
            let mut rules: Vec<_> = rules.collect();
            rules.reverse();
            rules
        };
        let stacks =
            self.sets.get(set).iter().filter(|item| item.state != ACCEPT).take(256).map(stack);
        let common = stacks.reduce(|mut common, other| {
            common.truncate(common.iter().zip(other).take_while(|(a, b)| *a == b).count());
            common
        });
        common.unwrap_or_default()
    }

    /// The items that go on when the rule of `item` ends.
    pub fn waiting_for(&self, item: Item) -> impl Iterator<Item = Item> {
        let rule = self.network.nodes[item.state as usize].rule;
        waiting(self.frames.get(item.frame), item.frame, rule)
    }

    /// Works out the items before any text.
    pub fn begin(&mut self, rule: RuleId) -> Result<(), Exhausted> {
        self.clear();
        let back = Item { state: ACCEPT, frame: 0 };
        self.calls.push((self.network.ranks[rule], Entry { rule: rule as u32, back }));
        if self.network.matches_empty[rule] {
            self.items.add(back, Cause::Called);
        }
        self.close()
    }

    /// Works out the items that follow `set`.
    pub fn advance(&mut self, set: SetId, unit: Unit) -> Result<(), Exhausted> {
        self.clear();
        let before = self.sets.get(set);
        let code = if let Unit::Code(code) = unit { code } else { CR };
        self.items.work += before.len();
        for &item in before {
            for &(first, last, state) in &self.network.nodes[item.state as usize].reads {
                if (first..=last).contains(&code) {
                    self.items.add(Item { state, ..item }, Cause::Read(item));
                }
            }
            if unit == Unit::MaybeCr {
                self.items.add(item, Cause::Read(item));
            }
        }
        self.close()
    }

    fn clear(&mut self) {
        self.items.clear();
        self.calls.clear();
    }

    /// Adds all that follows without reading. Callers outrank the rules they call, so each frame
    /// is complete by the time that a lower one refers to it.
    fn close(&mut self) -> Result<(), Exhausted> {
        let network = self.network.clone();
        self.follow(&network, 0)?;
        while let Some(&(rank, _)) = self.calls.peek() {
            let first = self.items.all.len();
            self.entries.clear();
            while let Some(&(_, entry)) = self.calls.peek().filter(|call| call.0 == rank) {
                self.calls.pop();
                self.entries.push(entry);
                let next = self.items.all.len();
                let start = Item { state: network.starts[entry.rule as usize], frame: HERE };
                self.items.add(start, Cause::Called);
                self.follow(&network, next)?;
            }
            self.entries.sort_unstable();
            self.entries.dedup();
            let held = self.frames.words();
            let frame = self.frames.number(&self.entries);
            self.items.work += self.frames.words() - held;
            for at in first..self.items.all.len() {
                self.items.all[at].0.frame = frame;
                let node = &network.nodes[self.items.all[at].0.state as usize];
                for call in &node.calls {
                    if network.ranks[call.rule as usize] != rank {
                        self.call(node.rule, call, frame);
                    }
                }
            }
        }
        self.charge()
    }

    /// Skips, calls and returns from the items from `at` on, and from those that this adds.
    fn follow(&mut self, network: &Network, mut at: usize) -> Result<(), Exhausted> {
        while let Some(&(item, _)) = self.items.all.get(at) {
            let node = &network.nodes[item.state as usize];
            for &state in &node.skips {
                self.items.add(Item { state, ..item }, Cause::Skipped(at as u32));
            }
            let is_new = item.frame == HERE;
            for call in &node.calls {
                if !is_new || network.ranks[call.rule as usize] == network.ranks[node.rule as usize]
                {
                    self.call(node.rule, call, item.frame);
                }
            }
            if node.ends && !is_new {
                for back in waiting(self.frames.get(item.frame), item.frame, node.rule) {
                    self.items.add(back, Cause::Returned(at as u32));
                }
            }
            self.charge()?;
            at += 1;
        }
        Ok(())
    }

    fn call(&mut self, caller: u32, call: &Call, frame: FrameId) {
        let rank = self.network.ranks[call.rule as usize];
        let entry = |back| (rank, Entry { rule: call.rule, back });
        let before = self.calls.len();
        if call.is_tail && frame != HERE {
            self.calls.extend(waiting(self.frames.get(frame), frame, caller).map(entry));
        } else {
            self.calls.push(entry(Item { state: call.back, frame }));
        }
        self.items.work += 4 * (self.calls.len() - before);
    }

    fn charge(&mut self) -> Result<(), Exhausted> {
        self.budget =
            self.budget.checked_sub(std::mem::take(&mut self.items.work)).ok_or(Exhausted)?;
        Ok(())
    }

    /// Makes a set of the items that the rest of the text can tell from none.
    fn keep(&mut self) -> SetId {
        let matters = |item: &Item| {
            let node = &self.network.nodes[item.state as usize];
            item.state == ACCEPT || !node.reads.is_empty() || node.unknown.is_some()
        };
        let mut kept = std::mem::take(&mut self.kept);
        kept.clear();
        kept.extend(self.items.all.iter().map(|&(item, _)| item).filter(matters));
        kept.sort_unstable();
        kept.dedup();
        let set = self.number(&kept);
        self.kept = kept;
        set
    }

    fn number(&mut self, items: &[Item]) -> SetId {
        let set = self.sets.number(items);
        if set as usize == self.unknowns.len() {
            let nodes = &self.network.nodes;
            self.unknowns.push(items.iter().find_map(|item| nodes[item.state as usize].unknown));
            self.steps.resize(self.steps.len() + self.alphabet.classes() + 1, UNTRIED);
            self.items.work += items.len() + self.alphabet.classes() / 32;
        }
        set
    }

    fn forget_sets(&mut self) {
        self.sets.clear();
        self.unknowns.clear();
        self.steps.clear();
        self.firsts.clear();
        self.number(&[]);
    }
}

/// The items that go on when `rule` ends in `frame`, whose entries these are.
fn waiting(entries: &[Entry], frame: FrameId, rule: u32) -> impl Iterator<Item = Item> {
    let entries = &entries[entries.partition_point(|entry| entry.rule < rule)..];
    let backs = entries.iter().take_while(move |entry| entry.rule == rule).map(|entry| entry.back);
    backs.map(move |back| if back.frame == HERE { Item { frame, ..back } } else { back })
}
