//! Plans the edits that make each spec agree with its authority.
//!
//! A new block stands in for the old one in the project, and is compared with the authority like
//! any other before it is accepted. Pins are set last, from the spec as it then is.

use super::edits::{Edits, Replaced, Rewrite};
use super::rewrite::{Style, rewrite};
use crate::base::wording::{list, quoted};
use crate::base::{Code, Diagnostic, Excerpt, Severity, Source, Span};
use crate::comparison::{Outcome, Verdict, verify};
use crate::documents::Block;
use crate::meaning::Detail;
use crate::project::{Content, Encoding, EncodingId, Groups, Project, Spec, Subjects};

/// The flags of `triglot sync` that decide what is written.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct SyncOptions {
    /// Overwrite blocks that cannot be read.
    pub force: bool,
    /// The most columns that a text diagram should take.
    pub width: Option<usize>,
}

/// Gives the rewrites, and what is still wrong after them. The project keeps the new blocks.
pub fn sync(project: &mut Project, options: &SyncOptions) -> (Vec<Rewrite>, Vec<Diagnostic>) {
    let groups = Groups::new(&Subjects::new(project));
    let mut diagnostics = [&project.diagnostics[..], &groups.diagnostics].concat();
    diagnostics.extend(
        groups.lone.iter().flat_map(|&id| project.encodings[id].directives().errors.clone()),
    );
    let mut edits = Edits::default();
    for spec in &groups.specs {
        let mut outcome = check(project, spec);
        let mut replaced = Vec::new();
        let wanted = wanted(project, &outcome, options, &mut diagnostics);
        match source(project, spec, &outcome) {
            _ if wanted.is_empty() => {}
            Ok(authority) => {
                for id in wanted {
                    match replace(project, [authority, id], &outcome, options, &mut diagnostics) {
                        Ok(done) => replaced.push(done),
                        Err(error) => diagnostics.push(error),
                    }
                }
                outcome = check(project, spec);
                let filled = replaced.iter().find(|done| done.old.block.is_empty());
                diagnostics.extend(filled.and_then(|done| kept(&outcome, done.old.span())));
            }
            Err(error) => diagnostics.push(error),
        }
        if let Some(checksum) = outcome.checksum() {
            spec.pins
                .iter()
                .for_each(|pin| edits.pin(project, pin, checksum.digits(), &mut diagnostics));
        }
        let is_open = |found: &Diagnostic| {
            found.severity == Severity::Error
                && !(outcome.verdict == Verdict::Equivalent
                    && matches!(found.code, Code::BadPin | Code::StalePin))
        };
        diagnostics.extend(outcome.diagnostics.iter().filter(|found| is_open(found)).cloned());
        for done in replaced {
            diagnostics.extend(edits.block(project, &done).err());
        }
    }
    (edits.apply(project), diagnostics)
}

/// An empty block does not say how much detail is wanted, so it gets the least.
fn kept(outcome: &Outcome, block: Span) -> Option<Diagnostic> {
    let first = outcome.kept.first()?;
    let message = format!("this shows {} by name only", list(&outcome.kept, "and"));
    let help = format!("for more, add `triglot: open {first}` to the grammar and empty the block");
    Some(Diagnostic::new(Severity::Note, Code::Shallow, message).at(block, "").help(help))
}

fn check(project: &Project, spec: &Spec) -> Outcome {
    verify(&Subjects::new(project), spec, &Detail::default())
}

/// The members that are to be rewritten.
fn wanted(
    project: &Project,
    outcome: &Outcome,
    options: &SyncOptions,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<EncodingId> {
    let mut wanted = Vec::new();
    for checked in outcome.encodings.iter().filter(|checked| Some(checked.id) != outcome.authority)
    {
        let encoding = &project.encodings[checked.id];
        match encoding.content {
            Content::Read(_) if !checked.stale => {}
            Content::Unreadable(_) | Content::Unclear(_) if !options.force => diagnostics.push(
                unsynced(encoding, "it cannot be read, so what it says would be lost")
                    .help("mend it, or overwrite it with `--force`"),
            ),
            _ => wanted.push(checked.id),
        }
    }
    wanted
}

/// The member to rewrite the others from. That is never a guess: it is marked, or the grammar, or
/// all the members that can be read agree.
fn source(project: &Project, spec: &Spec, outcome: &Outcome) -> Result<EncodingId, Diagnostic> {
    let members = || spec.members.iter().map(|&id| (id, &project.encodings[id]));
    let is_grammar = |encoding: &Encoding| {
        encoding.grammar().is_some()
            || (encoding.notation.is_grammar() && !encoding.block.is_empty())
    };
    let marked = members().find(|(_, encoding)| encoding.directives().authority.is_some());
    let named =
        marked.or_else(|| members().find(|(_, encoding)| is_grammar(encoding))).map(|(id, _)| id);
    let refusal = |reason: &str| {
        let message = format!("spec {} cannot be rewritten: {reason}", quoted(&outcome.name));
        Diagnostic::error(Code::Unsynced, message)
            .at(project.encodings[named.unwrap_or(spec.members[0])].span(), "")
    };
    if outcome.diagnostics.iter().any(|found| found.code == Code::Directive) {
        return Err(refusal("one of its directives is wrong"));
    }
    match outcome.authority {
        Some(authority) if named == Some(authority) => Ok(authority),
        Some(first) if named.is_none() && outcome.verdict != Verdict::Different => Ok(first),
        Some(_) if named.is_none() => Err(refusal("nothing says which encoding is right")
            .help("add `triglot: authority` to the one that is")),
        _ => Err(refusal("its authority cannot be read")),
    }
}

/// Puts a new block in the place of the second of `pair`, if one can be made that agrees with the
/// first. The author's names are kept if that works, and otherwise given up.
fn replace(
    project: &mut Project,
    pair: [EncodingId; 2],
    outcome: &Outcome,
    options: &SyncOptions,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Replaced, Diagnostic> {
    let id = pair[1];
    if project.encodings[id].block.slot.is_none() {
        return Err(unsynced(
            &project.encodings[id],
            "its place in the document cannot be written to",
        )
        .help("`triglot convert` prints a block to put there"));
    }
    if !project.encodings[id].parts.is_empty() {
        return Err(unsynced(&project.encodings[id], "it is split over several blocks"));
    }
    let style = Style::of(project, id, options.width)
        .ok_or_else(|| unsynced(&project.encodings[id], "its notation is never written"))?;
    let mut failure = unsynced(&project.encodings[id], "no new one could be made that agrees");
    for inherit in [true, false] {
        let mut warnings = Vec::new();
        let text = rewrite(&Subjects::new(project), pair, outcome, style, inherit, &mut warnings)?;
        let Some(new) = stand_in(project, id, &text) else { continue };
        let old = std::mem::replace(&mut project.encodings[id], new);
        let trial = check(project, &Spec { members: pair.into(), pins: Vec::new() });
        // Arrows that the authority itself cannot reach are its own fault, and stay reported.
        let is_fault = |found: &&Diagnostic| {
            found.severity == Severity::Error && found.code != Code::Unreachable
        };
        let Some(fault) = trial.diagnostics.iter().find(is_fault) else {
            diagnostics.append(&mut warnings);
            return Ok(Replaced { old, text });
        };
        if inherit {
            failure = failure.note(format!("in the new one: {}", fault.message));
            if let (Code::Directive, Some(directive)) = (fault.code, fault.span()) {
                failure = failure.at(directive, "remove this, if it is no longer needed");
            }
        }
        project.encodings[id] = old;
    }
    Err(failure)
}

/// The encoding that `text` would be, in the place of `id` and with its directives.
fn stand_in(project: &mut Project, id: EncodingId, text: &str) -> Option<Encoding> {
    let Encoding { block: old, notation, .. } = &project.encodings[id];
    let name = format!("{} (rewritten)", project.place(id));
    let excerpt = Excerpt::whole(project.sources.add(Source::new(name, text)), text);
    let mut block = Block::new(excerpt, Some(*notation), old.opening, old.section);
    (block.directives, block.is_file) = (old.directives.clone(), old.is_file);
    project.read_instead(block, id)
}

fn unsynced(encoding: &Encoding, reason: &str) -> Diagnostic {
    Diagnostic::error(
        Code::Unsynced,
        format!("this {} is left as it is: {reason}", encoding.notation.noun()),
    )
    .at(encoding.span(), "")
}
