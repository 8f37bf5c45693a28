//! Plans the edits that make each spec agree with its authority.
//!
//! A new block stands in for the old one in the project, and is compared with the authority like
//! any other before it is accepted. Pins are set last, from the spec as it then is.

use super::copies::is_copy;
use super::edits::{Edits, Rewrite};
use super::rewrite::{Draft, Style, draft, proposals};
use crate::base::wording::{list, quoted};
use crate::base::{Code, Diagnostic, Excerpt, Mark, Severity, Source, Span};
use crate::comparison::{Outcome, Verdict, verify};
use crate::documents::Block;
use crate::meaning::Detail;
use crate::notations::Notation;
use crate::project::{Content, Encoding, EncodingId, Groups, Project, Spec, Subjects};

/// One edit may call for another: labels that were too unlike to compare may be alike enough after it.
const ROUNDS: usize = 2;

/// The flags of `triglot sync` that decide what is written.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct SyncOptions {
    /// Go on where text would be lost, and overwrite blocks that cannot be read.
    pub force: bool,
    /// The most columns that a text diagram should take.
    pub width: Option<usize>,
}

/// Says whether the project's lock holds a spec.
pub type IsLocked<'a> = &'a dyn Fn(&Project, &Outcome) -> bool;

/// Gives the rewrites, and what is still wrong after them. The project keeps the new blocks.
pub fn sync(
    project: &mut Project,
    options: &SyncOptions,
    is_locked: IsLocked,
) -> (Vec<Rewrite>, Vec<Diagnostic>) {
    let groups = Groups::new(&Subjects::new(project));
    let mut diagnostics = [&project.diagnostics[..], &groups.diagnostics].concat();
    diagnostics.extend(
        groups.lone.iter().flat_map(|&id| project.encodings[id].directives().errors.clone()),
    );
    let mut edits = Edits::default();
    for spec in &groups.specs {
        let mut outcome = check(project, spec);
        let wanted = wanted(project, spec, &outcome, options, is_locked, &mut diagnostics);
        match source(project, spec, &outcome) {
            _ if wanted.is_empty() => {}
            Ok(authority) => {
                let mut filled = None;
                for id in wanted {
                    let (old, pair) = (&project.encodings[id], [authority, id]);
                    let empty = old.block.is_empty().then(|| old.span());
                    match replace(project, spec, pair, &outcome, options, &mut diagnostics) {
                        Ok(done) => {
                            edits.extend(done);
                            filled = filled.or(empty);
                        }
                        Err(error) => diagnostics.push(error),
                    }
                }
                outcome = check(project, spec);
                diagnostics.extend(filled.and_then(|block| kept(&outcome, block)));
            }
            Err(error) => diagnostics.push(error),
        }
        if let Some(checksum) = outcome.checksum() {
            spec.pins
                .iter()
                .filter(|pin| outcome.held.iter().all(|(span, _)| *span != pin.span()))
                .for_each(|pin| edits.pin(project, pin, checksum.digits(), &mut diagnostics));
        }
        let is_open = |found: &Diagnostic| {
            found.severity == Severity::Error
                && !(outcome.verdict == Verdict::Equivalent
                    && matches!(found.code, Code::BadPin | Code::StalePin))
        };
        diagnostics.extend(outcome.diagnostics.iter().filter(|found| is_open(found)).cloned());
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
    spec: &Spec,
    outcome: &Outcome,
    options: &SyncOptions,
    is_locked: IsLocked,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<EncodingId> {
    let mut wanted = Vec::new();
    for checked in outcome.encodings.iter().filter(|checked| Some(checked.id) != outcome.authority)
    {
        let encoding = &project.encodings[checked.id];
        match encoding.content {
            Content::Read(_) if !checked.stale => {}
            _ if encoding.notation == Notation::Code => {
                diagnostics.push(unsynced(encoding, "triglot never writes to code"));
            }
            Content::Unreadable(_) | Content::Unclear(_) if !options.force => diagnostics.push(
                unsynced(encoding, "it cannot be read, so what it says would be lost")
                    .help("mend it, or overwrite it with `--force`"),
            ),
            _ if !is_copy(project, spec, outcome, checked.id) && !is_locked(project, outcome) => {
                diagnostics.push(
                    unsynced(encoding, "it shares too few words with the authority to be a copy")
                        .help(format!("if it is one, add `triglot: spec {}` to both", outcome.name))
                        .help("if it is not, add `triglot: skip` to it"),
                )
            }
            _ => wanted.push(checked.id),
        }
    }
    wanted
}

/// The member to rewrite the others from. That is never a guess: it is marked, or is the code or the grammar, or
/// all the members that can be read agree.
fn source(project: &Project, spec: &Spec, outcome: &Outcome) -> Result<EncodingId, Diagnostic> {
    let members = || spec.members.iter().map(|&id| (id, &project.encodings[id]));
    let is_grammar = |encoding: &Encoding| {
        encoding.grammar().is_some()
            || (encoding.notation.is_grammar() && !encoding.block.is_empty())
    };
    let marked = members().find(|(_, encoding)| encoding.directives().authority.is_some());
    let code = || members().find(|(_, encoding)| encoding.notation == Notation::Code);
    let named = marked
        .or_else(code)
        .or_else(|| members().find(|(_, encoding)| is_grammar(encoding)))
        .map(|(id, _)| id);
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
/// first and loses nothing.
fn replace(
    project: &mut Project,
    spec: &Spec,
    pair: [EncodingId; 2],
    outcome: &Outcome,
    options: &SyncOptions,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Edits, Diagnostic> {
    let id = pair[1];
    if project.encodings[id].blocks().any(|block| block.slot.is_none()) {
        return Err(unsynced(
            &project.encodings[id],
            "its place in the document cannot be written to",
        )
        .help("`triglot convert` prints a block to put there"));
    }
    let style = Style::of(project, id, options.width)
        .ok_or_else(|| unsynced(&project.encodings[id], "its notation is never written"))?;
    let task = Task { spec, pair, outcome, style };
    let mut draft = task.search(project, ROUNDS).map_err(|error| match error.code {
        Code::Limit => error,
        _ => {
            let refusal = unsynced(&project.encodings[id], &error.message);
            Diagnostic {
                marks: [refusal.marks, error.marks].concat(),
                message: refusal.message,
                code: refusal.code,
                ..error
            }
        }
    })?;
    let old = &project.encodings[id];
    if !draft.losses.is_empty() && !options.force {
        let reason = "the edit would lose text that was not compared";
        let error = Diagnostic { marks: Vec::new(), ..unsynced(old, reason) };
        let help = "move or delete that text by hand, or let it go with `--force`";
        return Err(listing(error, draft.losses, "would be lost").help(help));
    }
    let edits = Edits::of_blocks(project, pair, &draft.texts)?;
    diagnostics.append(&mut draft.warnings);
    if !draft.losses.is_empty() {
        let message = format!("this {} loses text that was not compared", old.notation.noun());
        diagnostics.push(listing(
            Diagnostic::warning(Code::Lossy, message),
            draft.losses,
            "is lost",
        ));
    }
    diagnostics.extend(old.block.picture.map(|picture| {
        Diagnostic::warning(Code::Lossy, "the SVG beside this figure still shows the old machine")
            .at(picture, "")
            .help("draw it again; `triglot convert --to svg` prints one")
    }));
    stand_in(project, id, &draft.texts);
    Ok(edits)
}

/// To make the second of `pair` agree with the first.
struct Task<'a> {
    spec: &'a Spec,
    pair: [EncodingId; 2],
    outcome: &'a Outcome,
    style: Style,
}

impl Task<'_> {
    /// The lightest draft that agrees. Each is tried in the project, which is left as it was.
    fn search(&self, project: &mut Project, rounds: usize) -> Result<Draft, Diagnostic> {
        let Self { spec, pair, outcome, style } = *self;
        let mut lightest = None;
        for proposal in proposals(&Subjects::new(project), spec, pair, style)? {
            let draft = draft(&Subjects::new(project), pair, proposal, outcome, style)?;
            let Some(old) = stand_in(project, pair[1], &draft.texts) else { continue };
            let fault = fault(project, pair);
            project.encodings[pair[1]] = old;
            match fault {
                Some(fault) => _ = lightest.get_or_insert((draft, fault)),
                None => return Ok(draft),
            }
        }
        let failure = Diagnostic::error(Code::Unsynced, "no edit was found that makes it agree");
        let Some((first, fault)) = lightest else { return Err(failure) };
        if let Some(old) = (rounds > 1).then(|| stand_in(project, pair[1], &first.texts)).flatten()
        {
            let is_read = project.encodings[pair[1]].model().is_some();
            let further = is_read.then(|| self.search(project, rounds - 1).ok()).flatten();
            project.encodings[pair[1]] = old;
            if let Some(mut draft) = further {
                draft.losses.extend(first.losses);
                return Ok(draft);
            }
        }
        let failure = failure.note(format!("after the lightest edit: {}", fault.message));
        Err(match (fault.code, fault.span()) {
            (Code::Directive, Some(span)) => {
                failure.at(span, "remove this, if it is no longer needed")
            }
            _ => failure,
        })
    }
}

/// `found` with a mark on each loss.
fn listing(found: Diagnostic, mut losses: Vec<Mark>, verb: &str) -> Diagnostic {
    losses.sort_by_key(|loss| loss.span);
    losses.dedup();
    losses.iter().fold(found, |found, loss| found.at(loss.span, format!("{} {verb}", loss.text)))
}

/// The first thing in which the two of `pair` are at odds.
pub(super) fn fault(project: &Project, pair: [EncodingId; 2]) -> Option<Diagnostic> {
    let trial = check(project, &Spec { members: pair.into(), pins: Vec::new() });
    // Arrows that the authority itself cannot reach are its own fault, and stay reported.
    let mut found = trial.diagnostics.into_iter();
    found.find(|found| found.severity == Severity::Error && found.code != Code::Unreachable)
}

/// Puts `texts` in the places of the blocks of `id`, with their directives. Gives the old encoding.
fn stand_in(project: &mut Project, id: EncodingId, texts: &[String]) -> Option<Encoding> {
    let name = format!("{} (rewritten)", project.place(id));
    let encoding = &project.encodings[id];
    let block = |(old, text): (&Block, &String)| {
        let excerpt = Excerpt::whole(project.sources.add(Source::new(&name, text)), text);
        let mut block = Block::new(excerpt, Some(encoding.notation), old.opening, old.section);
        (block.directives, block.is_file) = (old.directives.clone(), old.is_file);
        block
    };
    let blocks = encoding.blocks().zip(texts).map(block).collect();
    let new = project.read_instead(blocks, id)?;
    Some(std::mem::replace(&mut project.encodings[id], new))
}

fn unsynced(encoding: &Encoding, reason: &str) -> Diagnostic {
    Diagnostic::error(
        Code::Unsynced,
        format!("this {} is left as it is: {reason}", encoding.notation.noun()),
    )
    .at(encoding.span(), "")
}
