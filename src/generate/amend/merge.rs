//! Makes an old expression say what a new one does, and keeps as much of it as it can.
//!
//! Each step gives an expression with just the runs of the new one. Parts are matched by the symbols
//! that they share, so a poor match costs only a larger edit.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::meanings::Meanings;
use super::{Stale, alternatives, items};
use crate::automata::Key;
use crate::base::{Diagnostic, Limit, Span};
use crate::generate::simplify::{self, nothing};
use crate::models::grammar::{Count, Definition, Expr, ExprKind};
use crate::models::{Grammar, key};

/// How often a new alternative is multiplied out in search of a part that the old rule has.
const DEEPEST: usize = 3;

type Merged<T> = Result<T, Diagnostic>;

pub struct Merger<'a> {
    stale: Stale<'a>,
    meanings: &'a Meanings<'a>,
    /// The bodies of the new rules that stand for no old one.
    new_rules: FxHashMap<&'a str, &'a Expr>,
    /// The old definitions, as far as they have been merged. `None` for one that is gone.
    definitions: Vec<Option<Definition>>,
    /// Where the definitions of each lower-case name are among those.
    places: FxHashMap<String, Vec<usize>>,
    /// Rules that are used in several places, unless it is worth trying to edit them for all.
    shared: FxHashSet<String>,
    merged: FxHashSet<String>,
    /// An authority that shows no end says nothing of ends.
    has_end: bool,
    depth: usize,
}

impl<'a> Merger<'a> {
    pub fn new(
        stale: Stale<'a>,
        meanings: &'a Meanings<'a>,
        edits_shared: bool,
        has_end: bool,
    ) -> Self {
        let (mut places, mut shared) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        let mut used = FxHashSet::default();
        for (at, rule) in stale.grammar.definitions.iter().enumerate() {
            places.entry(rule.name.to_lowercase()).or_default().push(at);
            rule.body.for_each_leaf(&mut |leaf| {
                let name = leaf.name().filter(|_| !edits_shared).map(str::to_lowercase);
                shared.extend(name.filter(|name| !used.insert(name.clone())));
            });
        }
        let definitions = stale.grammar.definitions.iter().cloned().map(Some).collect();
        let (new_rules, merged) = Default::default();
        Self { stale, meanings, new_rules, definitions, places, shared, merged, has_end, depth: 0 }
    }

    /// The old grammar, with each of the `paired` rules merged with its namesake in `wanted`.
    pub fn run(mut self, wanted: &'a Grammar, paired: &FxHashSet<String>) -> Merged<Grammar> {
        let (old, new): (Vec<_>, Vec<_>) =
            wanted.definitions.iter().partition(|it| paired.contains(&it.name.to_lowercase()));
        self.new_rules = new.into_iter().map(|rule| (&*rule.name, &rule.body)).collect();
        for rule in old {
            self.meanings.begin(rule);
            self.rule(&rule.name, &rule.body)?;
        }
        Ok(Grammar { definitions: self.definitions.into_iter().flatten().collect() })
    }

    /// Edits a rule once, in each of its definitions. Says whether the block has any.
    fn rule(&mut self, name: &str, new: &Expr) -> Merged<bool> {
        let Some(places) = self.places.get(&name.to_lowercase()).cloned() else { return Ok(false) };
        if !self.merged.insert(name.to_lowercase()) {
            return Ok(true);
        }
        let definitions =
            Vec::from_iter(places.iter().map(|&at| &self.stale.grammar.definitions[at]));
        let may_end = self.stale.directives.end.iter().any(|it| key(&it.text) == key(name));
        if let ([only], false) = (&definitions[..], may_end) {
            let body = self.item(&only.body, new)?;
            self.definitions[places[0]] = Some(Definition { body, ..(*only).clone() });
            return Ok(true);
        }
        let mut old =
            Vec::from_iter(definitions.iter().flat_map(|it| alternatives(&it.body)).cloned());
        old.extend(may_end.then(nothing));
        let (kept, mut added) = self.choice(&old, new)?;
        let (mut kept, mut incremental) = (kept.into_iter(), definitions[0].incremental);
        for (number, (&at, &old)) in places.iter().zip(&definitions).enumerate() {
            let mut own =
                Vec::from_iter(kept.by_ref().take(alternatives(&old.body).len()).flatten());
            own.extend(added.drain(..if number + 1 == places.len() { added.len() } else { 0 }));
            self.definitions[at] = (!own.is_empty()).then(|| Definition {
                body: Expr::choice(own, old.body.span),
                incremental: std::mem::replace(&mut incremental, true),
                ..old.clone()
            });
        }
        Ok(true)
    }

    fn item(&mut self, old: &Expr, new: &Expr) -> Merged<Expr> {
        if self.meanings.are_same(old, new)? {
            return Ok(old.clone());
        }
        self.depth += 1;
        self.meanings.limits.check(Limit::Nesting, self.depth, self.meanings.span)?;
        let merged = self.differing(old, new);
        self.depth -= 1;
        merged
    }

    fn differing(&mut self, old: &Expr, new: &Expr) -> Merged<Expr> {
        use ExprKind::{Choice, Name, Repeat, Sequence};
        let has_empty = alternatives(old).iter().any(Expr::is_empty);
        Ok(match (&old.kind, &new.kind) {
            (Name(name), _) if self.is_editable(name) && self.rule(name, new)? => old.clone(),
            (Repeat(own, item), Repeat(count, new))
                if own == count || self.meanings.are_same(item, new)? =>
            {
                Expr::repeat(*count, self.item(item, new)?, old.span)
            }
            (_, Repeat(count, new)) if !has_empty || *count != Count::OPTIONAL => {
                Expr::repeat(*count, self.item(old, new)?, old.span)
            }
            (Choice(_), _) | (_, Choice(_) | Repeat(..)) => {
                let (kept, added) = self.choice(alternatives(old), new)?;
                Expr::choice(kept.into_iter().flatten().chain(added).collect(), old.span)
            }
            (Sequence(_), _) | (_, Sequence(_)) => {
                Expr::sequence(self.sequence(items(old), items(new))?, old.span)
            }
            (Repeat(_, item), _) => self.item(item, new)?,
            _ => new.clone(),
        })
    }

    fn is_editable(&self, name: &str) -> bool {
        self.meanings.is_opened(name)
            && self.stale.opens(name)
            && !self.shared.contains(&name.to_lowercase())
    }

    /// What becomes of each old alternative, and those that are to follow them.
    fn choice(&mut self, old: &[Expr], new: &Expr) -> Merged<(Vec<Option<Expr>>, Vec<Expr>)> {
        let meanings = self.meanings;
        let wanted = self.variants(new).unwrap_or_else(|| vec![new.clone()]);
        let [spelled, wanted_spelled] = [old, &wanted]
            .map(|all| FxHashSet::from_iter(all.iter().map(|it| meanings.spelling(it))));
        let mut kept = Vec::new();
        for old in old {
            let holds = wanted_spelled.contains(&meanings.spelling(old))
                || !self.has_end && old.is_empty()
                || meanings.includes(new, old)?;
            kept.push(holds.then(|| old.clone()));
        }
        let held = Expr::choice(kept.iter().flatten().cloned().collect(), Span::default());
        let mut lacking = Vec::new();
        for wanted in wanted.iter().filter(|it| !spelled.contains(&meanings.spelling(it))) {
            lacking.extend(self.lacking(wanted, &held, DEEPEST)?.unwrap_or(vec![wanted.clone()]));
        }

        let keys = |expr: &Expr| FxHashSet::from_iter(meanings.keys(expr));
        // `x` does not stay beside a new `1*x`, but becomes it.
        for new in &lacking {
            let own = keys(new);
            for old in &mut kept {
                if let Some(held) = old.as_ref().filter(|it| keys(it) == own)
                    && meanings.includes(new, held)?
                {
                    *old = None;
                }
            }
        }
        let failing = Vec::from_iter((0..old.len()).filter(|&at| kept[at].is_none()));
        let failing = Vec::from_iter(failing.into_iter().map(|at| (at, keys(&old[at]))));
        let is_only_change = failing.len() == 1 && lacking.len() == 1;
        let mut takes = vec![Vec::new(); old.len()];
        let mut added = Vec::new();
        for new in lacking {
            let own = keys(&new);
            // A rule or a group may hold several of the alternatives.
            let has_room = |at: usize| {
                takes[at].is_empty()
                    || old[at].name().is_some_and(|name| self.is_editable(name))
                    || alternatives(&old[at]).len() > 1
            };
            let free = failing.iter().rev().filter(|(at, _)| has_room(*at));
            let best = free.map(|(at, keys)| (*at, keys.intersection(&own).count()));
            match best.max_by_key(|&(_, shared)| shared) {
                Some((at, shared)) if shared > 0 || is_only_change => takes[at].push(new),
                _ => added.push(new),
            }
        }
        for (at, new) in takes.into_iter().enumerate().filter(|(_, new)| !new.is_empty()) {
            kept[at] = Some(self.item(&old[at], &Expr::choice(new, Span::default()))?);
        }
        Ok((kept, added))
    }

    /// The parts of `wanted` that `held` lacks, or `None` if it has none of them.
    fn lacking(&self, wanted: &Expr, held: &Expr, depth: usize) -> Merged<Option<Vec<Expr>>> {
        if alternatives(held).is_empty() {
            return Ok(None);
        } else if self.meanings.includes(held, wanted)? {
            return Ok(Some(Vec::new()));
        }
        let all = items(wanted);
        let forks = all.iter().enumerate().filter_map(|(at, it)| Some((at, self.variants(it)?)));
        let Some((at, variants)) = forks.take(depth).next() else { return Ok(None) };
        let (mut lacking, mut is_shared) = (Vec::new(), false);
        for variant in variants {
            let parts = all[..at].iter().cloned().chain([variant]).chain(all[at + 1..].to_vec());
            let whole = simplify::sequence(parts);
            let parts = self.lacking(&whole, held, depth - 1)?;
            is_shared |= parts.is_some();
            lacking.extend(parts.unwrap_or(vec![whole]));
        }
        Ok(is_shared.then_some(lacking))
    }

    /// The alternatives of a new choice, option or rule.
    fn variants(&self, new: &Expr) -> Option<Vec<Expr>> {
        match &new.kind {
            ExprKind::Choice(items) => Some(items.clone()),
            ExprKind::Repeat(Count::OPTIONAL, item) => {
                Some([alternatives(item), &[nothing()]].concat())
            }
            ExprKind::Name(name) => Some(alternatives(self.new_rules.get(&**name)?).to_vec()),
            _ => None,
        }
    }

    fn sequence(&mut self, old: &[Expr], new: &[Expr]) -> Merged<Vec<Expr>> {
        let keys =
            [old, new].map(|all| Vec::from_iter(all.iter().map(|it| self.meanings.keys(it))));
        let blocks = blocks(&keys);
        let (mut merged, mut done) = (Vec::new(), [0, 0]);
        for (number, block) in blocks.iter().enumerate() {
            let joined = |[a, b]: &[Range<usize>; 2]| {
                [&old[a.clone()], &new[b.clone()]]
                    .map(|it| Expr::sequence(it.to_vec(), Span::default()))
            };
            // `x *x` is `1*x`, though only one of its two `x` can have a partner.
            let wide = [0, 1].map(|side| {
                let next = blocks.get(number + 1).map_or(keys[side].len(), |it| it[side].start);
                widened(&keys[side], block[side].clone(), done[side]..next)
            });
            let [wide_old, wide_new] = joined(&wide);
            let holds = self.meanings.are_same(&wide_old, &wide_new)?;
            let block = if holds { &wide } else { block };
            let gap = [&old[done[0]..block[0].start], &new[done[1]..block[1].start]];
            self.fill(gap, true, &mut merged)?;
            done = [block[0].end, block[1].end];
            let [own, wanted] = joined(block);
            match block.each_ref().map(Range::len) {
                _ if holds => merged.extend_from_slice(&old[block[0].clone()]),
                // Nothing could be set apart, so matching them again would never end.
                all if all == [old.len(), new.len()] => {
                    self.fill([old, new], false, &mut merged)?
                }
                [1, 1] if alternatives(&own).len() > 1 || items(&own).len() == 1 => {
                    merged.extend_from_slice(items(&self.item(&own, &wanted)?));
                }
                [1, _] if own.name().is_some() => {
                    merged.extend_from_slice(items(&self.item(&own, &wanted)?))
                }
                [1, _] if is_group(&own) => merged.push(self.item(&own, &wanted)?),
                [_, 1] => merged.extend_from_slice(items(&self.item(&own, &wanted)?)),
                _ => self.fill([&old[block[0].clone()], items(&wanted)], true, &mut merged)?,
            }
        }
        self.fill([&old[done[0]..], &new[done[1]..]], false, &mut merged)?;
        Ok(merged)
    }

    /// Puts the new items in the places of the old ones, between what was not compared.
    fn fill(&mut self, [old, new]: [&[Expr]; 2], goes_on: bool, out: &mut Vec<Expr>) -> Merged<()> {
        let meanings = self.meanings;
        let mut new = new.iter();
        for (at, item) in old.iter().enumerate() {
            if meanings.keys(item).is_empty() {
                let is_end =
                    item.is_empty() || item.name().is_some_and(|it| self.stale.is_state(it));
                out.extend((!is_end || new.len() == 0 && !goes_on).then(|| item.clone()));
            } else if let Some(new) = new.next() {
                out.extend_from_slice(items(&self.item(item, new)?));
            } else if old.get(at + 1).is_some_and(|next| meanings.is_blank(next)) {
                out.pop_if(|last| meanings.is_blank(last));
            }
        }
        // The blank that parts two items also parts the new ones between them.
        let blank = out.last().filter(|last| goes_on && meanings.is_blank(last)).cloned();
        let blank = blank.map(|blank| blank.placed_at(Span::default()));
        out.extend(new.flat_map(|item| [Some(item.clone()), blank.clone()]).flatten());
        Ok(())
    }
}

fn is_group(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Choice(_) | ExprKind::Sequence(_))
}

/// The runs of old and of new items that have symbols in common, in order.
fn blocks(keys: &[Vec<Vec<Key>>; 2]) -> Vec<[Range<usize>; 2]> {
    let flat = keys.each_ref().map(|items| Vec::from_iter(items.iter().flatten()));
    let owners = keys.each_ref().map(|items| {
        Vec::from_iter(items.iter().enumerate().flat_map(|(at, keys)| keys.iter().map(move |_| at)))
    });
    let mut blocks: Vec<[Range<usize>; 2]> = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &flat[0], &flat[1]) {
        let DiffOp::Equal { old_index, new_index, len } = operation else { continue };
        for (old, new) in (0..len).map(|at| (owners[0][old_index + at], owners[1][new_index + at]))
        {
            match blocks.last_mut().filter(|last| last[0].end > old || last[1].end > new) {
                Some(last) => (last[0].end, last[1].end) = (old + 1, new + 1),
                None => blocks.push([old..old + 1, new..new + 1]),
            }
        }
    }
    blocks
}

/// `block`, with the items beside it in `room` that have no other symbols.
fn widened(keys: &[Vec<Key>], block: Range<usize>, room: Range<usize>) -> Range<usize> {
    let own = FxHashSet::from_iter(keys[block.clone()].iter().flatten());
    let belongs = |item: &&Vec<Key>| !item.is_empty() && item.iter().all(|key| own.contains(key));
    let before = keys[room.start..block.start].iter().rev().take_while(belongs).count();
    block.start - before..block.end + keys[block.end..room.end].iter().take_while(belongs).count()
}
