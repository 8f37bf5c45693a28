//! Makes the new text of a block: an edit of a stale one, or the whole of an empty one.

use rustc_hash::FxHashSet;

use super::plan::{Authority, Drawn, Effort, plan};
use super::translate::Translator;
use super::{Target, counted, gaps, target};
use crate::base::{Code, Diagnostic, Mark};
use crate::comparison::{Member, Outcome, examine};
use crate::meaning::{Detail, Figure, Rules};
use crate::models::grammar::Definition;
use crate::models::patch::Patch;
use crate::models::{Grammar, Model};
use crate::notations::Editing;
use crate::project::{Encoding, EncodingId, Project, Spec, Subject, Subjects};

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

/// A way to make a block agree with its authority. It has yet to be verified.
#[derive(PartialEq)]
pub enum Proposal {
    /// With the texts that it deletes although they were not compared.
    Patch(Patch, Vec<Mark>),
    Whole,
}

/// The new text of a block.
#[derive(Default)]
pub struct Draft {
    pub text: String,
    pub losses: Vec<Mark>,
    pub warnings: Vec<Diagnostic>,
}

/// The proposals for the second of `pair`, lightest first.
pub fn proposals(
    subjects: &Subjects,
    spec: &Spec,
    pair: [EncodingId; 2],
) -> Result<Vec<Proposal>, Diagnostic> {
    let Some(drawing) = subjects.project.encodings[pair[1]].drawing() else {
        return Ok(vec![Proposal::Whole]);
    };
    if drawing.script.is_some() {
        let error =
            Diagnostic::error(Code::Unsynced, "only its author can say who sends a message");
        return Err(error.help("edit it by hand; `triglot check` shows what differs"));
    }
    let (outcome, members) = examine(subjects, spec, &Detail::default());
    let (Some(stale), Some(authority)) =
        (drawn(&outcome, &members, pair[1]), authority(&outcome, &members, pair))
    else {
        return Ok(Vec::new());
    };
    let guards = members.iter().find(|it| it.id == pair[1]).map(Member::guards).unwrap_or_default();
    if let (Authority::Grammar(rules, level), false) = (&authority, guards.counters.is_empty()) {
        let patches = counted::patches(stale, &guards, (rules, level), &subjects.project.limits)?;
        return Ok(patches.into_iter().map(|(it, losses)| Proposal::Patch(it, losses)).collect());
    }
    let mut proposals = Vec::new();
    for effort in Effort::ALL {
        let (patch, losses) = plan(stale, &authority, effort, &subjects.project.limits)?;
        let proposal = Proposal::Patch(patch, losses);
        proposals.extend((!proposals.contains(&proposal)).then_some(proposal));
    }
    Ok(proposals)
}

fn drawn<'a>(outcome: &'a Outcome, members: &'a [Member], id: EncodingId) -> Option<Drawn<'a>> {
    let figure = members.iter().find(|member| member.id == id)?.figure()?;
    let view = outcome.encodings.iter().find(|checked| checked.id == id)?.view.as_ref()?;
    Some(Drawn { figure, view })
}

fn authority<'a>(
    outcome: &'a Outcome,
    members: &'a [Member],
    pair: [EncodingId; 2],
) -> Option<Authority<'a>> {
    if let Some(rules) = members.iter().find(|member| member.id == pair[0])?.subject.rules() {
        return Some(Authority::Grammar(rules, &outcome.level));
    }
    let [own, other] = pair.map(|id| outcome.encodings.iter().find(|checked| checked.id == id));
    let are_twins = outcome.pairs.iter().any(|it| it.members == pair && it.overlap.are_twins());
    match are_twins && own?.reading == other?.reading {
        true => drawn(outcome, members, pair[0]).map(Authority::Twin),
        false => Some(Authority::Runs(&own?.machine.as_ref()?.0)),
    }
}

/// Carries out a proposal for the second of `pair`.
pub fn draft(
    subjects: &Subjects,
    [authority, id]: [EncodingId; 2],
    proposal: Proposal,
    outcome: &Outcome,
    style: Style,
) -> Result<Draft, Diagnostic> {
    let project = subjects.project;
    let (encoding, limits) = (&project.encodings[id], &project.limits);
    let mut warnings = Vec::new();
    if let (Proposal::Patch(patch, mut losses), Some(drawing), Some(edit)) =
        (proposal, encoding.drawing(), encoding.notation.editor())
    {
        gaps::visible(&patch.apply(drawing), style.target)?;
        let reader = project.reader(encoding.file);
        let context =
            reader.context(&encoding.block, encoding.vocabulary.as_deref(), &mut warnings);
        let (old, width) = (&encoding.block.text, style.width);
        let text =
            edit(&patch, &mut Editing { old, drawing, context, width, losses: &mut losses })?;
        return Ok(Draft { text, losses, warnings });
    }
    let mut translator = Translator { target: style.target, limits, span: encoding.span() };
    let model = match subjects.get(authority)? {
        Subject::Grammar(rules) if style.target.is_grammar() => {
            Model::Grammar(subjects.definitions(authority, &rules, true))
        }
        Subject::Grammar(rules) => Model::Drawing(translator.draw_rules(*rules, &outcome.level)?.0),
        Subject::Drawing(mut figure) if style.target.is_grammar() => {
            let stale = subjects.get(id).ok();
            let old = encoding.grammar().zip(stale.as_ref().and_then(Subject::rules));
            Model::Grammar(regrammar(&translator, &mut figure, old, outcome)?)
        }
        Subject::Drawing(figure) => Model::Drawing(translator.redraw(&figure, figure.reading())?.0),
    };
    let readable = encoding.model().map(|_| &encoding.block);
    let text =
        target::write(translator.target, &model, readable, style.width, limits, &mut warnings)?;
    let is_overwritten = encoding.model().is_none() && !encoding.block.is_empty();
    let all = || Mark { span: encoding.span(), text: "all of its text".to_owned() };
    Ok(Draft { text, losses: Vec::from_iter(is_overwritten.then(all)), warnings })
}

/// New rules for what the drawing shows, and the old grammar's rules for all that it does not.
fn regrammar(
    translator: &Translator,
    figure: &mut Figure,
    old: Option<(&Grammar, &Rules)>,
    outcome: &Outcome,
) -> Result<Grammar, Diagnostic> {
    let mut write_up = |title: &str, kept: &[&str]| {
        let counted = counted::write_up(translator, figure, title, kept)?;
        counted.map_or_else(|| translator.write_up(figure, figure.reading(), title, kept), Ok)
    };
    let Some((old, rules)) = old else { return write_up(&outcome.name, &[]) };
    let is_replaced = |definition: &Definition| {
        let rule = rules.find(&definition.name).filter(|&rule| rules.recursion.reached[rule]);
        rule.is_some_and(|rule| outcome.level.opens(rule))
    };
    let (replaced, kept): (Vec<_>, Vec<_>) =
        old.definitions.iter().partition(|definition| is_replaced(definition));
    let names: Vec<_> = kept.iter().map(|definition| &*definition.name).collect();
    let mut grammar = write_up(&rules.rules[rules.start].name, &names)?;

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
