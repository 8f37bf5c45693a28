//! Sets aside what a box says besides its name: `Cooled (two days)` is `Cooled`, if another
//! encoding has that name and this one has no second `Cooled` that it would merge with.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::member::Member;
use crate::meaning::{Figure, Keys, Label};
use crate::models::key;
use crate::models::parts::remark;
use crate::project::Subject;

pub fn set_aside(members: &mut [Member]) {
    let keys = Vec::from_iter(members.iter().map(|_| OnceCell::<Keys>::new()));
    let keys = |at: usize| keys[at].get_or_init(|| members[at].subject.keys());
    let renamed = members.iter().enumerate().map(|(at, member)| {
        let others = || (0..members.len()).filter(move |&other| other != at).map(keys);
        let is_known = |name: &str| others().any(|other| other.contains(name));
        member.figure().map_or(Vec::new(), |figure| bare_names(figure, &is_known, || keys(at)))
    });
    for (renamed, member) in Vec::from_iter(renamed).into_iter().zip(members) {
        let Subject::Drawing(figure) = &mut member.subject else { continue };
        member.amended |= !renamed.is_empty();
        renamed.into_iter().for_each(|(index, name)| figure.labels[index] = name);
    }
}

/// Each name that is to be shortened, as its index among the figure's labels and what is left of it.
fn bare_names<'k>(
    figure: &Figure,
    is_known: &dyn Fn(&str) -> bool,
    own: impl Fn() -> &'k Keys,
) -> Vec<(usize, Label)> {
    let is_odd = |c: char| !c.is_alphanumeric() && !matches!(c, ' ' | '_' | '-');
    let named = figure.ids().filter_map(|node| Some((node, figure.twin_name(node)?)));
    let odd = named.filter(|&(node, name)| {
        name.text.contains(is_odd)
            && !figure.nodes[node].rewritten
            && name.meaning().name().is_some()
    });
    let shortened = odd.filter(|(_, name)| !is_known(&name.key)).filter_map(|(node, name)| {
        let bare = shorter(&name.text).find(|bare| is_known(&key(bare)))?;
        Some((figure.nodes[node].name?.index(), &name.key, Label::new(bare)))
    });
    let mut shortened = Vec::from_iter(shortened);
    let mut longer: FxHashMap<_, Keys> = FxHashMap::default();
    shortened.iter().for_each(|(_, long, bare)| {
        _ = longer.entry(bare.key.clone()).or_default().insert(long.to_string())
    });
    shortened.retain(|(.., bare)| longer[&bare.key].len() == 1 && !own().contains(&*bare.key));
    shortened.into_iter().map(|(index, _, bare)| (index, bare)).collect()
}

/// A name without its remark, its further lines, or the brackets or pictures round it, as in `✅ Merged`.
fn shorter(name: &str) -> impl Iterator<Item = &str> {
    let is_picture = |c: char| {
        c.is_whitespace()
            || matches!(c, '\u{2190}'..='\u{2bff}' | '\u{fe0f}' | '\u{200d}' | '\u{1f000}'..)
    };
    let unboxed = name.strip_prefix('[').and_then(|name| name.strip_suffix(']'));
    let cuts = [Some(name), unboxed, remark(name).map(|(name, _)| name), name.lines().next()];
    cuts.into_iter()
        .flatten()
        .map(move |cut| cut.trim_matches(is_picture))
        .filter(|cut| !cut.is_empty())
}
