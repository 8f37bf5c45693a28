//! The last check before anything is written: the new files are read as `check` will read them.
//!
//! An edited block has been compared on its own. In its document it might be taken for another
//! notation, join another spec, or no longer count at all.

use rustc_hash::FxHashMap;

use super::edits::Rewrite;
use super::sync::fault;
use crate::base::{Code, Diagnostic, Span};
use crate::documents::Format;
use crate::project::{Encoding, Groups, Project, Subjects};

/// Takes out each rewrite with a block that does not agree with its authority in `after`, which was
/// loaded from the new texts. `project` is the one that `sync` edited.
pub fn confirm(project: &Project, rewrites: &mut Vec<Rewrite>, after: &Project) -> Vec<Diagnostic> {
    let specs = Groups::new(&Subjects::new(after)).specs;
    let mut places = FxHashMap::<_, Vec<_>>::default();
    for spec in &specs {
        for &id in &spec.members {
            places.entry(identity(&after.encodings[id])).or_default().push((spec, id));
        }
    }
    let agrees = |pair: &[usize; 2]| {
        let [authority, own] = pair.map(|id| identity(&project.encodings[id]));
        places.get(&own).into_iter().flatten().any(|&(spec, id)| {
            let mut others = spec.members.iter().filter(|&&other| other != id);
            let found = others.find(|&&other| identity(&after.encodings[other]) == authority);
            found.is_some_and(|&authority| fault(after, [authority, id]).is_none())
        })
    };
    // A plain RFC has no fences, so an edit may split a block or join it to the next.
    let is_cut_anew = |rewrite: &Rewrite| {
        let mut files = project.files.iter().zip(&after.files);
        files.find(|(old, _)| old.source == rewrite.source).is_some_and(|(old, new)| {
            old.format == Format::Text && old.block_count(project) != new.block_count(after)
        })
    };
    let mut refusals = Vec::new();
    rewrites.retain(|rewrite| {
        if is_cut_anew(rewrite) {
            let message =
                "this file is left as it is: once edited, it would not have the same blocks";
            let span = rewrite.changes.first().map_or(Span::new(rewrite.source, 0..0), |it| it.0);
            refusals.push(
                Diagnostic::error(Code::Unsynced, message).at(span, "").help("edit it by hand"),
            );
            return false;
        }
        let failing = rewrite.pairs.iter().find(|pair| !agrees(pair));
        refusals.extend(failing.map(|pair| {
            let encoding = &project.encodings[pair[1]];
            let message = format!(
                "this file is left as it is: once edited, this {} would not be read as a true copy",
                encoding.notation.noun()
            );
            let help = "give it and its authority a `triglot: spec NAME`, or edit it by hand";
            Diagnostic::error(Code::Unsynced, message).at(encoding.span(), "").help(help)
        }));
        failing.is_none()
    });
    refusals
}

/// Its file, and its text without the white space, which a document may indent otherwise.
fn identity(encoding: &Encoding) -> (usize, String) {
    let texts = encoding.blocks().flat_map(|block| block.text.text().split_whitespace());
    (encoding.file, texts.collect())
}
