//! The last guard against losing text: words that an edit deletes, though nothing asked it to.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::wording::quoted;
use crate::base::{Excerpt, Mark};
use crate::models::Drawing;
use crate::models::patch::Patch;

/// Adds to `losses` each stretch of a line whose words `new` has fewer of, and that are not `spent`.
pub fn report(old: &Excerpt, new: &str, spent: &FxHashSet<&str>, losses: &mut Vec<Mark>) {
    let mut surplus = FxHashMap::<&str, isize>::default();
    words(old.text()).for_each(|(_, word)| *surplus.entry(word).or_default() += 1);
    words(new).for_each(|(_, word)| *surplus.entry(word).or_default() -= 1);
    let staying: FxHashSet<_> = new.lines().collect();
    let known = Vec::from_iter(losses.iter().map(|loss| loss.span));
    for (start, line) in old.lines().filter(|(_, line)| !staying.contains(line)) {
        let is_lost = |&(at, word): &(usize, &str)| {
            let span = old.span(start + at..start + at + word.len());
            surplus[word] > 0 && !spent.contains(word) && known.iter().all(|it| it.to(span) != *it)
        };
        let lost = words(line).filter(is_lost).map(|(at, word)| at..at + word.len());
        if let Some(lost) = lost.reduce(|first, last| first.start..last.end) {
            let span = old.span(start + lost.start..start + lost.end);
            losses.push(Mark { span, text: format!("the text {}", quoted(&line[lost])) });
        }
    }
}

/// The words that `patch` may delete: those of the arrows that it changes, and of their boxes.
pub fn spent<'a>(patch: &Patch, drawing: &'a Drawing) -> FxHashSet<&'a str> {
    let arrows = patch.changed.keys().map(|&arrow| &drawing.arrows[arrow]);
    let ends = arrows.clone().flat_map(|arrow| [arrow.from, arrow.to]);
    let names = ends.map(|node| &*drawing.nodes[node].label);
    let gone = patch.removed_nodes.iter().map(|&node| &drawing.nodes[node]);
    let texts = arrows.map(|arrow| &*arrow.label).chain(names);
    let texts = texts.chain(gone.flat_map(|node| [&*node.label, &node.body]));
    texts.flat_map(words).map(|(_, word)| word).collect()
}

/// Each word, with its offset.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}
