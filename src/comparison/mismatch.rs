//! Words a difference, and points at its place in each source.

use crate::automata::{Difference, Side};
use crate::base::wording::{list, quoted};
use crate::base::{Code, Diagnostic, Span};
use crate::meaning::{Keying, Machine, Standing, Symbol};

/// A longer run is shown by this many symbols at either end.
const SHOWN: usize = 12;

/// One side of a difference.
#[derive(Clone, Copy)]
pub struct Party<'a> {
    pub title: &'a str,
    pub machine: &'a Machine,
    /// Stands for the whole encoding.
    pub span: Span,
}

/// `parties` are the left and the right side of the difference.
pub fn explain(
    code: Code,
    spec: &str,
    parties: [Party; 2],
    difference: &Difference,
    keying: &Keying,
) -> Diagnostic {
    let [has, lacks] =
        if difference.side == Side::Left { parties } else { [parties[1], parties[0]] };
    let allowed = has.machine.follow(&difference.run, keying);
    let refused = lacks.machine.follow(&difference.run, keying);
    let last = |standing: &Standing, party: Party| {
        standing.taken.last().map_or(party.span, |&(_, span)| span)
    };
    let after = match refused.taken.last() {
        Some((symbol, _)) => format!("after {}", quoted(&symbol.shown())),
        None => "at the start".to_owned(),
    };
    let mut next: Vec<_> = refused.next.iter().map(|(symbol, _)| symbol.shown()).collect();
    next.sort();
    next.dedup();
    let there = refused.next.first().map_or(last(&refused, lacks), |&(_, span)| span);
    let instead = match (next.is_empty(), refused.may_end) {
        (true, _) => format!("{after}, nothing may follow"),
        (false, _) if difference.on_ending => format!("{after}, {} must follow", list(next, "or")),
        (false, false) => format!("{after}, only {}", list(next, "or")),
        (false, true) => format!("{after}, only the end, or {}", list(next, "or")),
    };
    let (what, here, remark) = match allowed.taken.last().filter(|_| !difference.on_ending) {
        Some((symbol, span)) => {
            ("allows a run that", *span, format!("{} is allowed here", quoted(&symbol.shown())))
        }
        None => {
            let here = allowed.end.unwrap_or(last(&allowed, has));
            ("lets a run end where", here, "the run may end here".to_owned())
        }
    };
    let run = run(allowed.taken.iter().map(|&(symbol, _)| symbol));
    Diagnostic::error(
        code,
        format!("spec {}: {} {what} {} does not\nrun: {run}", quoted(spec), has.title, lacks.title),
    )
    .at(here, remark)
    .at(there, instead)
}

/// `begin → commit`, with the middle of a long run left out.
pub fn run<'a>(symbols: impl ExactSizeIterator<Item = &'a Symbol>) -> String {
    let length = symbols.len();
    let mut shown = Vec::new();
    for (index, symbol) in symbols.enumerate() {
        if length <= 2 * SHOWN + 1 || index < SHOWN || index >= length - SHOWN {
            shown.push(symbol.shown());
        } else if index == SHOWN {
            shown.push(format!("… {} more …", length - 2 * SHOWN));
        }
    }
    if shown.is_empty() { "(empty)".to_owned() } else { shown.join(" → ") }
}
