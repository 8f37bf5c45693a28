//! The first check: do the encodings have the same runs, ends and spellings?

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::mismatch::{self, Party};
use super::outcome::Findings;
use super::settle::{Cast, Settlement, difference};
use crate::automata::Graph;
use crate::base::wording::{self, list, quoted};
use crate::base::{Code, Diagnostic};
use crate::meaning::{Form, Symbol};

/// No more `alias` and `hide` lines than this are suggested at once.
const BRIDGES: usize = 6;

/// Compares each member with the authority, and gives the graph that each one's checksum is of.
pub fn compare(
    spec: &str,
    cast: &Cast,
    settlement: &Settlement,
    findings: &mut Findings,
) -> Vec<Arc<Graph>> {
    let settled = &settlement.members;
    let order = || std::iter::once(cast.authority).chain(0..settled.len());
    // An authority with no end cannot say where runs end, so the first member that can does.
    let ending = order().find(|&at| settled[at].graph.has_end());
    for at in (0..settled.len()).filter(|&at| at != cast.authority) {
        let references = [Some(cast.authority), ending.filter(|&ending| ending != cast.authority)];
        let differs = |reference: usize| {
            Some((reference, difference(&settled[reference].graph, &settled[at].graph)?))
        };
        let agreed =
            |reference: &usize| !findings.differing.contains(&[cast.authority, *reference]);
        if let Some((reference, found)) =
            references.into_iter().flatten().filter(agreed).find_map(differs)
        {
            let pair = [reference, at];
            let parties = pair.map(|at| party(cast, settlement, at));
            let error =
                mismatch::explain(Code::Mismatch, spec, parties, &found, &settlement.keying);
            findings.diagnostics.push(advise(error, cast, settlement, pair));
            findings.differences.push(found.run);
            findings.differing.push(pair);
        }
    }
    spellings(cast, settlement, findings);

    let canonical = |(at, own): (usize, &Arc<Graph>)| match ending
        .map(|ending| &settled[ending].graph)
    {
        _ if own.has_end() => own.clone(),
        Some(ended) => {
            let member = &cast.members[at];
            let message = format!("{} marks no end, so only its runs are compared", member.title);
            let help = "mark an end, or name the states that are ends with `triglot: end NAME`";
            findings.diagnostics.push(
                Diagnostic::warning(Code::NoEnd, message).at(member.encoding.span(), "").help(help),
            );
            if difference(own, ended).is_none() {
                ended.clone()
            } else {
                Arc::new(own.ending_anywhere())
            }
        }
        None => Arc::new(own.ending_anywhere()),
    };
    settled.iter().map(|member| &member.graph).enumerate().map(canonical).collect()
}

pub fn party<'a>(cast: &'a Cast, settlement: &'a Settlement, at: usize) -> Party<'a> {
    let member = &cast.members[at];
    Party {
        title: &member.title,
        machine: &settlement.members[at].machine,
        span: member.encoding.span(),
    }
}

/// Adds what may lie behind a mismatch: other wording, nesting, or the reading.
fn advise(
    mut error: Diagnostic,
    cast: &Cast,
    settlement: &Settlement,
    pair: [usize; 2],
) -> Diagnostic {
    let settled = pair.map(|at| &settlement.members[at]);
    let only = [0, 1].map(|side| {
        let mut known = settled[1 - side].machine.keys();
        Vec::from_iter(
            settled[side].machine.symbols().filter(|symbol| known.insert(symbol.key.clone())),
        )
    });
    for (side, symbols) in only.iter().enumerate().filter(|(_, symbols)| !symbols.is_empty()) {
        let title = &cast.members[pair[side]].title;
        error = error.note(format!(
            "only {title} has {}",
            list(symbols.iter().map(|symbol| symbol.shown()), "and")
        ));
    }
    if let Some((at, rules)) = cast.grammar().filter(|(at, _)| pair.contains(at)) {
        let is_only = |name: &&String| {
            only.iter().flatten().any(|symbol| symbol.spelling.eq_ignore_ascii_case(name))
        };
        let kept = settlement.members[at].machine.kept.iter();
        let nested = kept.filter(|&&(rule, _)| rules.recursion.recursive[rule]);
        if let Some(name) = nested
            .filter(|(_, nests)| *nests)
            .map(|&(rule, _)| &rules.rules[rule].name)
            .find(is_only)
        {
            let name = quoted(name);
            return error.note(format!("{name} nests within itself, which no loop can count, so a drawing must show {name} as a step"));
        }
    }
    let bridges = bridges(&only[1], &only[0]);
    if !bridges.is_empty() {
        let title = &cast.members[pair[1]].title;
        error =
            error.help(format!("if that is only wording, add to {title}:\n{}", bridges.join("\n")));
    }
    error
}

/// The directives that would turn one side's own symbols into the other's, or silence them.
fn bridges(own: &[&Symbol], others: &[&Symbol]) -> Vec<String> {
    let mut others: Vec<_> = others.iter().take(8 * BRIDGES).map(|symbol| symbol.shown()).collect();
    let is_lone_pair = own.len() == 1 && others.len() == 1;
    let bridge = |symbol: &&Symbol| {
        let label = symbol.spelling.replace('\n', " ");
        let holds =
            |other: &&str| symbol.key.contains(&crate::models::key(other.trim_matches('"')));
        let names = || others.iter().map(String::as_str);
        let near = wording::nearest(&label, names())
            .or(names().find(|other| is_lone_pair || holds(other)));
        match near.and_then(|near| others.iter().position(|other| other == near)) {
            Some(at) => format!("triglot: alias \"{label}\" = {}", others.remove(at)),
            None if label.contains(',') => format!("triglot: hide \"{label}\""),
            None => format!("triglot: hide {label}"),
        }
    };
    own.iter().take(BRIDGES).map(bridge).collect()
}

/// Keys forgive spelling. Where two encodings both quote a string, nothing but case is forgiven.
fn spellings(cast: &Cast, settlement: &Settlement, findings: &mut Findings) {
    let mut firsts = FxHashMap::default();
    for (at, member) in settlement.members.iter().enumerate() {
        for symbol in
            member.machine.symbols().filter(|symbol| matches!(symbol.form, Form::String { .. }))
        {
            let &mut (other, first) =
                firsts.entry(settlement.keying.key(symbol)).or_insert((at, symbol));
            if first.spelling.to_lowercase() != symbol.spelling.to_lowercase() {
                let (ours, theirs) = (&cast.members[at].title, &cast.members[other].title);
                let message = format!(
                    "{ours} quotes {} where {theirs} quotes {}",
                    quoted(&symbol.shown()),
                    quoted(&first.shown())
                );
                findings.diagnostics.push(
                    Diagnostic::error(Code::Spelling, message)
                        .at(symbol.span, "")
                        .at(first.span, ""),
                );
                findings.differing.push([other, at]);
            }
        }
    }
}
