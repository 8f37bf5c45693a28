//! Applies a patch to a list, in the list's own form.
//!
//! Lists have too many forms for an edit to be safe by construction. So each change has several
//! ways to be made, and the first is taken that, read back, has changed nothing else.

use super::list::{List, Named, count, counts};
use super::ways;
use crate::base::{Code, Diagnostic, Excerpt, Limit};
use crate::models::drawing::Arrow;
use crate::models::patch::Patch;
use crate::notations::{Editing, unsaid};

/// Each trial reads the whole list. All together may read this many times the limit on one list.
const TRIALS: usize = 16;

pub fn edit(patch: &Patch, editing: &mut Editing) -> Result<String, Diagnostic> {
    let Editing { old, drawing, .. } = *editing;
    let all = patch.extended(drawing.clone());
    let named = |arrow: &Arrow| Named::of(&all, arrow);
    let goal = counts(patch.arrows(drawing).map(named));
    let changed = patch.changed.iter().map(|(&at, new)| (&drawing.arrows[at], new.as_ref()));
    let corrections = changed.clone().filter(|(_, new)| new.is_some()).map(|it| [Some(it.0), it.1]);
    let additions = patch.changed.values().flatten().chain(&patch.added).map(|it| [None, Some(it)]);
    let changes = corrections.chain(additions).chain(changed.map(|(old, _)| [Some(old), None]));
    let changes = Vec::from_iter(changes.map(|change| change.map(|arrow| arrow.map(named))));

    let (context, span, mut work) = (&editing.context, old.span(0..0), 0);
    let refusal =
        || Diagnostic::error(Code::Unsynced, "no edit of its lines says just what is needed");
    let mut list = List::read(old.text().to_owned(), context).ok_or_else(refusal)?;
    // One change may clear the way for another. Lines are written afresh only when none does.
    let mut afresh = false;
    while list.counts != goal {
        let before = list.counts.clone();
        for [old, new] in &changes {
            let excess =
                |it: &Named| count(&list.counts, &it.keys()).cmp(&count(&goal, &it.keys()));
            if old.iter().any(|it| excess(it).is_le()) || new.iter().any(|it| excess(it).is_ge()) {
                continue;
            }
            let mut better = None;
            for text in ways::to_change(&list, old.as_ref(), new.as_ref(), afresh) {
                work += text.len();
                context.limits.check(Limit::Cells, work / TRIALS, span)?;
                better = List::read(text, context).filter(|it| it.improves(&list, &goal));
                if better.is_some() {
                    break;
                }
            }
            list = better.unwrap_or(list);
        }
        if list.counts == before && std::mem::replace(&mut afresh, true) {
            return Err(refusal().help("edit it by hand; `triglot check` shows what differs"));
        }
    }
    let mut spent = unsaid::spent(patch, drawing);
    let numbers = list_numbers(old);
    spent.extend(["or", "and", "if", "when", "from"].into_iter().chain(numbers));
    unsaid::report(old, &list.text, &spent, editing.losses);
    Ok(list.text)
}

/// The numbers of the bullets, which go with their lines.
fn list_numbers(list: &Excerpt) -> impl Iterator<Item = &str> {
    let firsts = list.lines().filter_map(|(_, line)| line.trim_start().split(['.', ')']).next());
    firsts.filter(|first| first.parse::<u32>().is_ok())
}
