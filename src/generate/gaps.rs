//! What a notation has no way to say, refused by name before anything is written.

use rustc_hash::FxHashMap;

use super::Target;
use crate::base::wording::{list, quoted};
use crate::base::{Code, Diagnostic, Span};
use crate::meaning::{Figure, Form, Keying, Machine};
use crate::models::Drawing;
use crate::notations::{self, Notation};

/// With no arrow to follow, the box that is a step in one notation is decoration in another.
pub fn some_run(figure: &Figure, machine: &Machine, span: Span) -> Result<(), Diagnostic> {
    if machine.symbols().next().is_some() || machine.unreached.len() < figure.arrows().len() {
        return Ok(());
    }
    let message = "no run of this drawing takes a step, so there is nothing to convert";
    Err(Diagnostic::error(Code::NoSymbols, message).at(span, ""))
}

/// Symbols with one key are told apart by their spelling, which not every notation keeps.
pub fn symbols_apart(machine: &Machine, target: Target) -> Result<(), Diagnostic> {
    let Some(notation) = target.notation() else { return Ok(()) };
    let keying = Keying::of([machine]);
    let mut seen = FxHashMap::default();
    for symbol in machine.symbols() {
        let written = match symbol.form {
            Form::Namesake if !target.is_grammar() => &symbol.key,
            Form::String { .. } if target.form() == notations::Form::ExactRules => &symbol.spelling,
            _ => continue,
        };
        let first = *seen.entry(written).or_insert(symbol);
        if keying.key(first) != keying.key(symbol) {
            let [a, b] = [first, symbol].map(|symbol| quoted(&symbol.shown()));
            let message = format!("no {} can tell {a} from {b}", notation.noun());
            let error = Diagnostic::error(Code::Lossy, message);
            return Err(error.at(symbol.span, "").at(first.span, ""));
        }
    }
    Ok(())
}

/// No notation that can be written says who sends a message to whom.
pub fn participants(source: &Drawing) -> Option<Diagnostic> {
    let first = source.nodes.first().filter(|_| source.script.is_some())?;
    let names = list(source.nodes.iter().map(|node| &node.label), "and");
    let message = format!("the output has the order of the messages, but leaves out {names}");
    Some(Diagnostic::warning(Code::Lossy, message).at(first.span, "who sends and receives is lost"))
}

/// A grammar has events and nothing else.
pub fn clauses(source: &Drawing) -> Option<Diagnostic> {
    let message = "the grammar leaves out the guards and the actions";
    Some(Diagnostic::warning(Code::Lossy, message).at(source.clauses.first()?.span, ""))
}

/// Only Mermaid has an escape for a control character, and even it has none for NUL.
pub fn visible(drawing: &Drawing, target: Target) -> Result<(), Diagnostic> {
    use notations::Form::{Boxes, Graph, Transitions};
    let has_escapes = !matches!(target.form(), Boxes | Graph | Transitions);
    let is_unseen =
        |c: char| (c.is_control() && !c.is_whitespace()) || matches!(c, '\u{fffe}' | '\u{ffff}');
    let is_lost = |&c: &char| c == '\0' || (!has_escapes && is_unseen(c));
    let boxes =
        drawing.nodes.iter().flat_map(|node| [(&*node.label, node.span), (&node.body, node.span)]);
    let arrows = drawing.arrows.iter().map(|arrow| (&*arrow.label, arrow.span));
    for (text, span) in boxes.chain(arrows) {
        if let Some(lost) = text.chars().find(is_lost) {
            let (noun, code) =
                (target.notation().map_or("picture", Notation::noun), u32::from(lost));
            let message = format!("a {noun} cannot hold the control character U+{code:04X}");
            return Err(Diagnostic::error(Code::Lossy, message).at(span, ""));
        }
    }
    Ok(())
}
