//! Whether a block is plainly a copy of its authority.
//!
//! `check` may compare a picture with a grammar because they share one word and one section. That
//! is too little to rewrite it on.

use crate::comparison::Outcome;
use crate::meaning::{Keys, Label};
use crate::models::Reading;
use crate::project::{EncodingId, Project, Spec, Subject, Subjects};

pub fn is_copy(project: &Project, spec: &Spec, outcome: &Outcome, id: EncodingId) -> bool {
    let block = &project.encodings[id].block;
    let is_said = block.directives.spec.is_some()
        || block.is_file
        || project.includes.iter().any(|&(includer, included)| id == includer || id == included);
    let subjects = Subjects::new(project);
    let subjects = [outcome.authority, Some(id)].map(|id| subjects.get(id?).ok());
    // An empty block asks to be filled, and one that cannot be read takes `--force`.
    let (false, [Some(authority), Some(own)]) = (is_said, &subjects) else { return true };

    let known = authority.keys();
    // A pin joins all the blocks around it, and a grammar there may just hold further rules.
    if !spec.pins.is_empty() {
        let are_grammars = authority.rules().is_some() && own.rules().is_some();
        return !are_grammars || !own.keys().is_disjoint(&known);
    }
    let symbols = |id: Option<EncodingId>| {
        let checked = outcome.encodings.iter().find(|checked| Some(checked.id) == id);
        checked.and_then(|it| Some(it.machine.as_ref()?.0.keys())).unwrap_or_default()
    };
    let shares_half = |words: &Keys, other: &Keys, least: usize| {
        let shared = words.intersection(other).count();
        shared >= least && 2 * shared >= words.len()
    };
    // A copy may word its arrows or name its states in its own way, and a grammar may go into
    // details that no drawing shows. So one kind of word is enough, if it is more than one word.
    let (kinds, is_whole): (Vec<Keys>, _) = match own {
        Subject::Drawing(figure) => {
            let names = figure.ids().filter_map(|node| figure.twin_name(node));
            let labels = figure.arrow_labels().map(|(label, _)| label);
            let kinds =
                [names.flat_map(Label::keys).collect(), labels.flat_map(Label::keys).collect()];
            (kinds.into(), figure.reading() == Reading::Arrows)
        }
        Subject::Grammar(_) => (vec![symbols(Some(id))], true),
    };
    // In a machine of two steps, one word is half of all that it says.
    let [ours, theirs] = [Some(id), outcome.authority].map(symbols);
    shares_half(&own.keys(), &known, 1)
        || kinds.iter().any(|words| shares_half(words, &known, 2))
        || is_whole && shares_half(&ours, &theirs, 1) && shares_half(&theirs, &ours, 1)
}
