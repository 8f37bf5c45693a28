//! Which rules of two grammars match different texts.

use std::collections::BTreeSet;

use super::pairing::{PairId, Pairing};
use super::proof::Prover;
use super::search::{Search, Witness};
use super::terms::Language;
use crate::automata::reachable;
use crate::base::{Diagnostic, Limit, Limits};
use crate::meaning::RuleId;

/// The rules that are asked about.
#[derive(Debug, Clone, Copy)]
pub enum Scope<'a> {
    /// Every rule that both grammars have.
    All,
    /// One rule. It is a change if only one grammar has it.
    Rule(&'a str),
    /// These rules, where both have them.
    Shared(&'a [String]),
    /// The start rules, whatever their names, and the rules out of their reach.
    Whole,
}

#[derive(Debug, Default)]
pub struct Changes {
    /// The pairs that are not proved equal and that bear on the question, innermost first.
    pub pairs: Vec<Change>,
    /// By side, the rules that the other lacks, and whether no compared rule uses them.
    pub unpaired: [Vec<(RuleId, bool)>; 2],
    /// The undefined names and prose that a proof takes to mean the same on both sides.
    pub unknowns: BTreeSet<String>,
}

#[derive(Debug)]
pub struct Change {
    pub rules: [RuleId; 2],
    /// Whether the scope names this pair, rather than a rule that uses it.
    pub is_asked: bool,
    /// Whether its own definition changed, rather than only rules that it uses.
    pub is_innermost: bool,
    pub is_only_case: bool,
    pub evidence: Result<Witness, Doubt>,
}

/// Why a pair is neither proved equal nor told apart.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Doubt {
    Limit(Limit),
    /// Only one side reaches these undefined names and prose values.
    Unknown(Vec<String>),
    /// The definitions differ only where they lead to unknowns that both reach.
    BehindUnknown,
    /// No method can decide this for all recursive rules.
    Recursion,
}

pub fn changes(
    sides: [&Language; 2],
    scope: Scope,
    limits: &Limits,
) -> Result<Changes, Diagnostic> {
    let starts = sides.map(|side| side.rules.start);
    let has_namesake =
        |side: usize| sides[1 - side].rules.find(sides[side].name(starts[side])).is_some();
    let pairs_starts = match scope {
        Scope::All => !has_namesake(0) && !has_namesake(1),
        Scope::Whole => true,
        Scope::Rule(_) | Scope::Shared(_) => false,
    };
    let pairing = Pairing::new(sides, pairs_starts.then_some(starts));
    let asked = asked(sides, &pairing, scope);
    let reach =
        [0, 1].map(|side| sides[side].reach(asked.iter().map(|&pair| pairing.pairs[pair][side])));
    let mut in_reach: Vec<_> =
        reach[0].iter().filter_map(|&rule| pairing.pair_of[0][rule]).collect();
    let on_right: BTreeSet<_> =
        reach[1].iter().filter_map(|&rule| pairing.pair_of[1][rule]).collect();
    in_reach.retain(|pair| on_right.contains(pair));
    let mut prover = Prover::new(sides, &pairing, limits);
    prover.prove(&in_reach);

    let unproved = unproved(sides, &pairing, &asked, &prover.assumed);
    let mut failed = in_reach;
    failed.retain(|pair| *pair < pairing.first_guess && unproved.contains(pair));
    let mut pairs = Vec::new();
    for &pair in &failed {
        let (rules, is_asked) = (pairing.pairs[pair], asked.contains(&pair));
        let is_innermost = !prover.is_locally_equal(pair, false);
        let is_only_case = is_innermost && prover.is_locally_equal(pair, true);
        let evidence = Err(Doubt::Recursion);
        pairs.push(Change { rules, is_asked, is_innermost, is_only_case, evidence });
    }
    find_witnesses(sides, &prover, &failed, &mut pairs, limits)?;
    pairs.sort_by_key(|change| !change.is_innermost);
    Ok(Changes {
        pairs,
        unpaired: [0, 1].map(|side| {
            unpaired([sides[side], sides[1 - side]], &pairing.pair_of[side], &reach[side], scope)
        }),
        unknowns: unknowns(sides[0], &reach[0]),
    })
}

fn asked(sides: [&Language; 2], pairing: &Pairing, scope: Scope) -> BTreeSet<PairId> {
    let named = |name: &str| {
        let pair = (0..2).find_map(|side| pairing.pair_of[side][sides[side].rules.find(name)?]);
        pair.filter(|&pair| pair < pairing.first_guess)
    };
    let reached = sides.map(|side| BTreeSet::from_iter(side.reach([side.rules.start])));
    let is_top = |&pair: &PairId| {
        let mut rules = pairing.pairs[pair].into_iter().enumerate();
        rules.any(|(side, rule)| rule == sides[side].rules.start || !reached[side].contains(&rule))
    };
    match scope {
        Scope::All => (0..pairing.first_guess).collect(),
        Scope::Whole => (0..pairing.first_guess).filter(is_top).collect(),
        Scope::Rule(name) => named(name).into_iter().collect(),
        Scope::Shared(names) => names.iter().filter_map(|name| named(name)).collect(),
    }
}

/// The unproved pairs that the asked ones reach, without passing through one that is proved.
fn unproved(
    sides: [&Language; 2],
    pairing: &Pairing,
    asked: &BTreeSet<PairId>,
    proved: &[bool],
) -> BTreeSet<PairId> {
    let mut unproved = BTreeSet::new();
    for (side, language) in sides.into_iter().enumerate() {
        let pair_of = &pairing.pair_of[side];
        let is_unproved = |&rule: &RuleId| pair_of[rule].is_none_or(|pair| !proved[pair]);
        let roots = asked.iter().map(|&pair| pairing.pairs[pair][side]).filter(is_unproved);
        let reached = reachable(pair_of.len(), roots, |it| language.uses(it).filter(is_unproved));
        unproved.extend((0..pair_of.len()).filter(|&it| reached[it]).filter_map(|it| pair_of[it]));
    }
    unproved
}

/// `changes` are those of the `failed` pairs.
fn find_witnesses(
    sides: [&Language; 2],
    prover: &Prover,
    failed: &[PairId],
    changes: &mut [Change],
    limits: &Limits,
) -> Result<(), Diagnostic> {
    if failed.is_empty() {
        return Ok(());
    }
    let rules: Vec<_> = changes.iter().map(|change| change.rules).collect();
    let mut search = Search::new(sides, &rules, limits)?;
    let mut found: Vec<([RuleId; 2], Witness)> = Vec::new();
    // The cheap ways come first for every pair, so that one hard pair cannot starve the rest.
    for (&pair, change) in failed.iter().zip(&mut *changes) {
        let runs = prover.failures[pair].runs.iter();
        let witnesses = runs.filter_map(|run| search.follow(change.rules, run));
        if let Some(witness) = witnesses.min_by_key(|witness| witness.text.len()) {
            found.push((change.rules, witness.clone()));
            change.evidence = Ok(witness);
        }
    }
    let is_alone = changes.iter().filter(|change| change.is_asked).count() == 1;
    for is_first in [true, false] {
        for (&pair, change) in failed.iter().zip(&mut *changes) {
            let is_shortest = change.evidence.is_ok() && prover.is_regular(pair);
            if is_shortest || is_first != (change.is_innermost || is_alone && change.is_asked) {
                continue;
            }
            let (rules, known) = (change.rules, change.evidence.clone().ok());
            // A walk gives the shortest witness but costs most, so for the rest it comes last.
            let witness = (is_first.then(|| search.walk(rules)).flatten().or(known))
                .or_else(|| search.embed(rules, &found))
                .or_else(|| search.sample(rules))
                .or_else(|| if is_first { None } else { search.walk(rules) });
            if let (Some(witness), Err(_)) = (&witness, &change.evidence) {
                found.push((rules, witness.clone()));
            }
            change.evidence = witness.ok_or_else(|| reason(sides, prover, pair, rules));
        }
    }
    Ok(())
}

fn reason(sides: [&Language; 2], prover: &Prover, pair: PairId, rules: [RuleId; 2]) -> Doubt {
    let [left, right] = [0, 1].map(|side| unknowns(sides[side], &sides[side].reach([rules[side]])));
    let one_sided: Vec<_> = left.symmetric_difference(&right).cloned().collect();
    match prover.failures[pair].limit {
        Some(limit) => Doubt::Limit(limit),
        None if !one_sided.is_empty() => Doubt::Unknown(one_sided),
        None if !prover.is_regular(pair) => Doubt::Recursion,
        None if !left.is_empty() => Doubt::BehindUnknown,
        // The automata differ, and the matcher had no work left to confirm it.
        None => Doubt::Limit(Limit::Work),
    }
}

fn unknowns(language: &Language, rules: &[RuleId]) -> BTreeSet<String> {
    let terms = rules.iter().flat_map(|&rule| language.terms_of(rule));
    terms.filter_map(|term| language.terms[term].unknown()).collect()
}

fn unpaired(
    [language, other]: [&Language; 2],
    pair_of: &[Option<PairId>],
    reach: &[RuleId],
    scope: Scope,
) -> Vec<(RuleId, bool)> {
    let reach: BTreeSet<_> = reach.iter().collect();
    match scope {
        Scope::All | Scope::Whole => {
            let written = (0..pair_of.len()).filter(|&rule| language.place(rule).is_some());
            let is_own = |rule: RuleId| {
                pair_of[rule].is_none() && other.rules.find(language.name(rule)).is_none()
            };
            let lacking = written.filter(|&rule| is_own(rule) || !reach.contains(&rule));
            lacking.map(|rule| (rule, !reach.contains(&rule))).collect()
        }
        Scope::Rule(name) if reach.is_empty() => {
            language.rules.find(name).map(|rule| (rule, true)).into_iter().collect()
        }
        Scope::Rule(_) | Scope::Shared(_) => Vec::new(),
    }
}
