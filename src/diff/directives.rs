//! What the text that a grammar matches does not show: its directives.

use super::{Change, How, Item, NEW, OLD, Part};
use crate::base::Limits;
use crate::comparison::Member;
use crate::comparison::pair::{self, Policy, Refusal, Setting, Side};
use crate::documents::{Directives, Word};

/// The change of directives between two grammars, if they no longer have the same runs. Spans are
/// left in their own side's sources.
pub fn compare(members: &[Member; 2], limits: &Limits) -> Result<Option<Change>, Refusal> {
    let directives = members.each_ref().map(|member| member.encoding.directives());
    let texts = directives.map(steering);
    if texts[OLD] == texts[NEW] {
        return Ok(None);
    }
    let side = |at: usize| Side::alone(&members[at], None, limits).map_err(|it| Refusal(at, it));
    let sides = [&side(OLD)?, &side(NEW)?];
    if !pair::compare(sides, &Setting::of(sides, limits), Policy::Versions)?.any() {
        return Ok(None);
    }
    let item = |at: usize| Item::new(&texts[at], directives[at].first.unwrap_or(sides[at].span()));
    let change = match [OLD, NEW].map(item) {
        [old, new] if old.name.is_empty() => Change::only(Part::Directive, NEW, new),
        [old, new] if new.name.is_empty() => Change::only(Part::Directive, OLD, old),
        items => Change::between(Part::Directive, How::Changed, items),
    };
    let [old, new] = directives
        .map(|all| steering(&Directives { open: Vec::new(), keep: Vec::new(), ..all.clone() }));
    let remark = "that changes the level of detail, and so the checksum, but no text";
    Ok(Some(if old == new { Change { matters: false, ..change.remark(remark) } } else { change }))
}

/// The directives that change which runs a grammar stands for.
fn steering(directives: &Directives) -> String {
    let Directives { start, end, hide, open, keep, alias, .. } = directives;
    let listed = |(name, words): (&str, &Vec<Word>)| {
        let words: Vec<_> = words.iter().map(|word| &*word.text).collect();
        (!words.is_empty()).then(|| format!("{name} {}", words.join(", ")))
    };
    let lists = [("start", start), ("end", end), ("hide", hide), ("open", open), ("keep", keep)];
    let lists = lists.into_iter().filter_map(listed);
    let aliases =
        alias.iter().map(|(label, meaning)| format!("alias \"{}\" = {meaning}", label.text));
    lists.chain(aliases).collect::<Vec<_>>().join("; ")
}
