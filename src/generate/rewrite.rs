//! Makes the new text of a block: an edit of a stale one, or the whole of an empty one.

use super::amend::{self, Stale};
use super::plan::{Authority, Drawn, Effort, plan};
use super::translate::{Rulebook, Translator};
use super::{Target, counted, flatten, gaps, shares, target};
use crate::base::{Code, Diagnostic, Mark};
use crate::comparison::{Member, Outcome, examine};
use crate::documents::Block;
use crate::meaning::{Detail, Label};
use crate::models::parts::Parts;
use crate::models::patch::Patch;
use crate::models::{Grammar, Model, Reading, key};
use crate::notations::{Editing, Writing};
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
pub struct Proposal {
    change: Change,
    /// The texts that it deletes although they were not compared.
    losses: Vec<Mark>,
}

#[derive(PartialEq)]
enum Change {
    Patch(Patch),
    /// The writer keeps the text of all that is as it was.
    Rules(Grammar),
    /// For a block that is empty or cannot be read.
    Whole,
}

/// The new text of an encoding.
pub struct Draft {
    /// One for each of its blocks.
    pub texts: Vec<String>,
    pub losses: Vec<Mark>,
    pub warnings: Vec<Diagnostic>,
}

/// The proposals for the second of `pair`, lightest first.
pub fn proposals(
    subjects: &Subjects,
    spec: &Spec,
    pair: [EncodingId; 2],
    style: Style,
) -> Result<Vec<Proposal>, Diagnostic> {
    let (encoding, limits) = (&subjects.project.encodings[pair[1]], &subjects.project.limits);
    let by_hand = |reason| {
        let help = "edit it by hand; `triglot check` shows what differs";
        Err(Diagnostic::error(Code::Unsynced, reason).help(help))
    };
    match encoding.model() {
        _ if encoding.sketch.is_some() => {
            return by_hand("only its author can say what a sketch should show");
        }
        Some(Model::Drawing(drawing)) if drawing.script.is_some() => {
            return by_hand("only its author can say who sends a message");
        }
        Some(Model::Grammar(grammar)) => return for_grammar(subjects, spec, pair, grammar, style),
        Some(Model::Drawing(_)) => {}
        None if !encoding.parts.is_empty() => return by_hand("one of its parts cannot be read"),
        None => {
            let all = || Mark { span: encoding.span(), text: "all of its text".to_owned() };
            let losses = Vec::from_iter((!encoding.block.is_empty()).then(all));
            return Ok(vec![Proposal { change: Change::Whole, losses }]);
        }
    }
    let (outcome, members) = examine(subjects, spec, &Detail::default());
    let (Some(stale), Some(authority)) =
        (drawn(&outcome, &members, pair[1]), authority(&outcome, &members, pair))
    else {
        return Ok(Vec::new());
    };
    let guards = members.iter().find(|it| it.id == pair[1]).map(Member::guards).unwrap_or_default();
    if let (Authority::Grammar(rules, level), false) = (&authority, guards.counters.is_empty()) {
        let patches = counted::patches(stale, &guards, (rules, level), limits)?;
        let proposal = |(patch, losses)| Proposal { change: Change::Patch(patch), losses };
        return Ok(patches.into_iter().map(proposal).collect());
    }
    let mut proposals = Vec::new();
    for effort in Effort::ALL {
        let (patch, losses) = plan(stale, &authority, effort, limits)?;
        let proposal = Proposal { change: Change::Patch(patch), losses };
        proposals.extend((!proposals.contains(&proposal)).then_some(proposal));
    }
    Ok(proposals)
}

fn for_grammar(
    subjects: &Subjects,
    spec: &Spec,
    pair: [EncodingId; 2],
    grammar: &Grammar,
    style: Style,
) -> Result<Vec<Proposal>, Diagnostic> {
    let (encoding, limits) = (&subjects.project.encodings[pair[1]], &subjects.project.limits);
    let proposal = |(grammar, losses)| Proposal { change: Change::Rules(grammar), losses };
    if subjects.project.encodings[pair[0]].grammar().is_some() {
        return Ok(amend::follow(subjects, pair, grammar)?.into_iter().map(proposal).collect());
    }
    // Only one grammar of a spec is held to its drawings, so the others are left out.
    let is_member =
        |id: &EncodingId| *id == pair[1] || subjects.project.encodings[*id].grammar().is_none();
    let members = spec.members.iter().copied().filter(is_member).collect();
    let (outcome, mut members) =
        examine(subjects, &Spec { members, pins: Vec::new() }, &Detail::default());
    let guards = members.iter().find(|it| it.id == pair[0]).map(Member::guards).unwrap_or_default();
    let reading = outcome.encodings.iter().find(|it| it.id == pair[0]).and_then(|it| it.reading);
    let (
        Some(Member { subject: Subject::Drawing(figure), clauses, .. }),
        Some(reading),
        Subject::Grammar(rules),
    ) = (members.iter_mut().find(|member| member.id == pair[0]), reading, subjects.get(pair[1])?)
    else {
        return Ok(Vec::new());
    };
    // A label that the grammar lacks was compared whole, but only its events belong there.
    let known = rules.keys();
    let has_actions = clauses.values().any(|it| !it.action.is_empty());
    for (at, arrow) in Vec::from_iter(figure.arrows()).into_iter().enumerate() {
        let Some(Label { text, .. }) = figure.label(arrow) else { continue };
        let Parts { events, .. } =
            if has_actions { Parts::with_action(text) } else { Parts::new(text) };
        if events != text && !events.is_empty() && !known.contains(&key(text)) {
            figure.relabel(at, Label::new(events));
        }
    }
    let stale =
        Stale { grammar, rules: &rules, directives: encoding.directives(), level: &outcome.level };
    let translator = Translator { target: style.target, limits, span: encoding.span() };
    Ok(amend::amend(stale, figure, reading, &guards, &translator)?
        .into_iter()
        .map(proposal)
        .collect())
}

fn drawn<'a>(outcome: &'a Outcome, members: &'a [Member], id: EncodingId) -> Option<Drawn<'a>> {
    let member = members.iter().find(|member| member.id == id)?;
    let view = outcome.encodings.iter().find(|checked| checked.id == id)?.view.as_ref()?;
    Some(Drawn { figure: member.figure()?, view, clauses: &member.clauses })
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
    Proposal { change, losses }: Proposal,
    outcome: &Outcome,
    style: Style,
) -> Result<Draft, Diagnostic> {
    let project = subjects.project;
    let (encoding, limits) = (&project.encodings[id], &project.limits);
    let mut draft = Draft { texts: Vec::new(), losses, warnings: Vec::new() };
    let mut translator = Translator { target: style.target, limits, span: encoding.span() };
    let model = match change {
        Change::Patch(patch) => return edit(project, encoding, &patch, style, draft),
        Change::Rules(grammar) => Model::Grammar(grammar),
        Change::Whole => match subjects.get(authority)? {
            Subject::Grammar(rules) if style.target.is_grammar() => {
                Model::Grammar(subjects.definitions(authority, &rules, true))
            }
            Subject::Grammar(rules) => {
                Model::Drawing(translator.draw_rules(*rules, &outcome.level)?.0)
            }
            Subject::Drawing(mut figure) if style.target.is_grammar() => {
                let (name, reading) = (&outcome.name, figure.reading());
                let counted = counted::write_up(&translator, &mut figure, name)?;
                let plain = || translator.write_up(&figure, reading, name, &[], Rulebook::FRESH);
                Model::Grammar(counted.map_or_else(plain, Ok)?)
            }
            Subject::Drawing(mut figure) => {
                let reading = figure.reading();
                if reading != Reading::Boxes {
                    flatten::label_clauses(&mut figure, project.encodings[authority].directives());
                }
                Model::Drawing(translator.redraw(&figure, reading)?.0)
            }
        },
    };
    let Draft { warnings, losses, .. } = &mut draft;
    let (old, directives) = (encoding.model().map(|_| &encoding.block.text), encoding.directives());
    let writing = &mut Writing { old, directives, width: style.width, limits, warnings, losses };
    draft.texts = vec![target::write_with(translator.target, &model, writing)?];
    Ok(draft)
}

/// Has the notation's editor apply `patch` to each block that it touches.
fn edit(
    project: &Project,
    encoding: &Encoding,
    patch: &Patch,
    Style { target, width }: Style,
    mut draft: Draft,
) -> Result<Draft, Diagnostic> {
    let refusal = || Diagnostic::error(Code::Unsynced, "it cannot be edited");
    let (whole, edit) = encoding.drawing().zip(encoding.notation.editor()).ok_or_else(refusal)?;
    gaps::visible(&patch.apply(whole), target)?;
    let (reader, vocabulary) = (project.reader(encoding.file), encoding.vocabulary.as_deref());
    let (mut parts, mut patches) = (vec![whole.clone()], vec![patch.clone()]);
    if !encoding.parts.is_empty() {
        let read = |block: &Block| match encoding
            .notation
            .read(&block.text, &mut reader.context(block, vocabulary, &mut Vec::new()))?
        {
            Some(Model::Drawing(drawing)) => Ok(drawing),
            _ => Err(refusal()),
        };
        parts = encoding.blocks().map(read).collect::<Result<_, _>>()?;
        patches = shares::of(patch, whole, &parts);
    }
    for ((block, drawing), patch) in encoding.blocks().zip(&parts).zip(&patches) {
        let context = reader.context(block, vocabulary, &mut draft.warnings);
        let editing =
            &mut Editing { old: &block.text, drawing, context, width, losses: &mut draft.losses };
        let is_idle =
            patch.changed.is_empty() && patch.added.is_empty() && patch.removed_nodes.is_empty();
        draft.texts.push(if is_idle {
            block.text.text().to_owned()
        } else {
            edit(patch, editing)?
        });
    }
    Ok(draft)
}
