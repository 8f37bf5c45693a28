//! Writes the block that is to replace a stale one, in the stale one's manner.

use rustc_hash::FxHashSet;

use super::translate::{Old, Translator};
use super::{Target, target};
use crate::base::Diagnostic;
use crate::comparison::Outcome;
use crate::documents::Word;
use crate::meaning::{Figure, Rules};
use crate::models::grammar::Definition;
use crate::models::{Grammar, Model, Reading, label};
use crate::project::{Encoding, EncodingId, Project, Subject, Subjects};

pub const WIDTH: usize = 100;
const RFC_WIDTH: usize = 72;

#[derive(Clone, Copy)]
pub struct Style {
    pub target: Target,
    width: usize,
}

impl Style {
    /// The form that the block has now. An empty one in an RFC is drawn as RFCs are. `None` if
    /// its notation is never written.
    pub fn of(project: &Project, id: EncodingId, width: Option<usize>) -> Option<Self> {
        let Encoding { block, notation, .. } = &project.encodings[id];
        let source = &project.sources[block.opening.source];
        let fence =
            source.text().get(block.opening.range()).unwrap_or_default().to_ascii_lowercase();
        let in_rfc = source.name().to_ascii_lowercase().ends_with(".xml")
            || fence.contains("aasvg")
            || fence.contains("ascii-art");
        let target = Target::like(*notation, &block.text, in_rfc)?;
        Some(Self { target, width: width.unwrap_or(if in_rfc { RFC_WIDTH } else { WIDTH }) })
    }
}

/// The new text of the second of `pair`, made from the first. With `inherit`, it keeps the names
/// and the wording of the old one.
pub fn rewrite(
    subjects: &Subjects,
    [authority, id]: [EncodingId; 2],
    outcome: &Outcome,
    style: Style,
    inherit: bool,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Diagnostic> {
    let project = subjects.project;
    let encoding = &project.encodings[id];
    let stale = subjects.get(id).ok();
    let annotation = |(word, expr): &(Word, String)| {
        Some((word.text.clone(), label::annotated(expr, word.span)?))
    };
    let aliased: Vec<_> = encoding.directives().alias.iter().filter_map(annotation).collect();
    let reading = outcome
        .encodings
        .iter()
        .find(|checked| checked.id == id)
        .and_then(|checked| checked.reading);
    let figure = stale
        .as_ref()
        .and_then(Subject::figure)
        .filter(|figure| inherit && figure.drawing.script.is_none());
    let old =
        figure.zip(reading).map(|(figure, reading)| Old { figure, reading, aliased: &aliased });

    let mut translator =
        Translator { target: style.target, limits: &project.limits, span: encoding.span() };
    let model = match subjects.get(authority)? {
        Subject::Grammar(rules) if style.target.is_grammar() => {
            Model::Grammar(subjects.definitions(authority, &rules, true))
        }
        Subject::Grammar(rules) => {
            Model::Drawing(translator.draw_rules(*rules, &outcome.level, old)?.0)
        }
        Subject::Drawing(figure) => {
            let reading = figure.reading();
            if style.target.is_grammar() {
                let old = encoding.grammar().zip(stale.as_ref().and_then(Subject::rules));
                Model::Grammar(regrammar(&translator, &figure, reading, old, outcome)?)
            } else {
                Model::Drawing(translator.redraw(&figure, reading, old)?.0)
            }
        }
    };
    let readable = encoding.model().map(|_| &encoding.block);
    target::write(translator.target, &model, readable, style.width, &project.limits, warnings)
}

/// New rules for what the drawing shows, and the old grammar's rules for all that it does not.
fn regrammar(
    translator: &Translator,
    figure: &Figure,
    reading: Reading,
    old: Option<(&Grammar, &Rules)>,
    outcome: &Outcome,
) -> Result<Grammar, Diagnostic> {
    let Some((old, rules)) = old else {
        return translator.write_up(figure, reading, &outcome.name, &[]);
    };
    let is_replaced = |definition: &Definition| {
        let rule = rules.find(&definition.name).filter(|&rule| rules.recursion.reached[rule]);
        rule.is_some_and(|rule| outcome.level.opens(rule))
    };
    let (replaced, kept): (Vec<_>, Vec<_>) =
        old.definitions.iter().partition(|definition| is_replaced(definition));
    let names: Vec<_> = kept.iter().map(|definition| &*definition.name).collect();
    let mut grammar =
        translator.write_up(figure, reading, &rules.rules[rules.start].name, &names)?;

    // A kept rule may use one that was opened, which then stays too.
    let mut defined: FxHashSet<_> =
        grammar.definitions.iter().map(|rule| rule.name.to_lowercase()).collect();
    let mut staying = kept;
    let mut next = 0;
    while let Some(&definition) = staying.get(next) {
        definition.body.for_each_leaf(&mut |leaf| {
            if let Some(name) = leaf.name().filter(|name| defined.insert(name.to_lowercase())) {
                staying.extend(replaced.iter().filter(|rule| rule.name.eq_ignore_ascii_case(name)));
            }
        });
        next += 1;
    }
    staying.sort_by_key(|definition| definition.name_span);
    grammar.definitions.extend(staying.into_iter().cloned());
    Ok(grammar)
}
