//! Lists of arrows: bullets, headings or lines such as `Draft → Review, Dropped: submit`.
//!
//! [`lines`] cuts up the text, and [`syntax`] parses each line alone. [`mod@read`] then takes them in
//! turn: [`rows`] finds what a line goes on from, [`statement`] its arrows, and [`names`] their
//! states. A line counts whole, or not at all and is then one of the drawing's unclear spots.

mod collected;
mod edit;
mod labels;
mod lines;
mod list;
mod names;
mod read;
mod rows;
mod statement;
mod syntax;
#[cfg(test)]
mod tests;
mod ways;
mod words;
mod write;

pub use edit::edit;
pub use syntax::has_arrow;
pub use words::heads_effects;
pub use write::write;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use self::collected::Collected;
use self::lines::{LineKind, flat_lines, is_bulleted};
use super::{Context, Recognition};
use crate::base::{Code, Diagnostic, Excerpt, Limit, Limits};
use crate::models::drawing::{Drawing, Kind};
use crate::models::vocabulary::bare;

pub fn read(excerpt: &Excerpt, context: &mut Context) -> Result<Drawing, Diagnostic> {
    let limits = context.limits;
    read_parts(&mut [(excerpt, Context { warnings: context.warnings, ..*context })], limits)
}

/// Reads several lists as one, so that a wildcard in any of them stands for the states of all.
pub fn read_parts(
    parts: &mut [(&Excerpt, Context)],
    limits: &Limits,
) -> Result<Drawing, Diagnostic> {
    let Some(&(first, _)) = parts.first() else { return Ok(Drawing::default()) };
    let mut collected = Collected::new(first, limits);
    for (excerpt, context) in parts {
        check_size(excerpt, context)?;
        read::read(excerpt, &Vec::from_iter(lines::lines(excerpt)), context, &mut collected)?;
    }
    let drawing = collected.finish()?.drawing;
    if drawing.nodes.is_empty() && drawing.unclear.is_empty() {
        let error = Diagnostic::error(Code::Syntax, "there is no arrow in this list");
        return Err(error.at(first.span(0..0), "").help("write `Source --> Target: label`"));
    }
    Ok(drawing)
}

/// Documents are full of arrows, so a list counts only if something shows that it is a machine.
/// `is_figure` says whether the block would count as a text diagram, were it no list.
pub fn recognize(
    excerpt: &Excerpt,
    context: &mut Context,
    is_figure: impl FnOnce(&mut Context) -> bool,
) -> Recognition {
    if check_size(excerpt, context).is_err() {
        // Reading it will refuse it, which is right if it plainly is a list.
        return excerpt.text().lines().all(|line| line.is_empty() || has_arrow(line)).into();
    }
    let Some(lines) = has_arrow(excerpt.text()).then(|| flat_lines(excerpt)).flatten() else {
        return Recognition::No;
    };
    let has = |is_kind: fn(&LineKind) -> bool| lines.iter().any(|line| is_kind(&line.kind));
    let is_parsed = has(|kind| matches!(kind, LineKind::Arrows(_)))
        && !has(|kind| matches!(kind, LineKind::Unparsed));
    if !is_bulleted(&lines) && is_figure(context) {
        return is_parsed.into();
    }
    let mut collected = Collected::new(excerpt, context.limits);
    let read = read::read(excerpt, &lines, context, &mut collected);
    let has_wildcards = collected.has_wildcards();
    let Ok(Collected { drawing, unclear_lines, prose_lines, .. }) =
        read.and_then(|()| collected.finish())
    else {
        // It is past a limit, which reading it will report.
        return Recognition::Yes;
    };
    let is_clean = drawing.unclear.is_empty() && context.warnings.is_empty();
    let is_meant =
        context.directives.first.is_some() || context.is_tagged || context.is_file && is_clean;
    let vocabulary = context.vocabulary;
    // Loops alone pair the names of two sets, as `paid → Paid` does.
    let moves = drawing.arrows.iter().filter(|arrow| arrow.from != arrow.to).count();
    let is_list = moves > unclear_lines.max(prose_lines) && 3 * moves > drawing.arrows.len();
    let is_mostly = |known: &dyn Fn(&str) -> bool| {
        let known = states(&drawing).filter(|name| known(name)).count();
        // `any → Dropped` is a part of a machine, with one name and no arrow of its own.
        (known > 1 && is_list || has_wildcards && unclear_lines == 0)
            && 2 * known > states(&drawing).count()
    };
    let is_machine = is_mostly(&|name| vocabulary.has_state(name))
        || context.about_states
            && (is_mostly(&|name| vocabulary.contains(name))
                || drawing.unclear.is_empty() && has_shape_of_machine(&drawing));
    let is_remarks = [context.introduction, context.heading].into_iter().any(words::heads_effects);
    if is_meant || is_machine && !is_remarks { Recognition::Yes } else { Recognition::Perhaps }
}

fn check_size(excerpt: &Excerpt, context: &Context) -> Result<(), Diagnostic> {
    context.limits.check(Limit::Cells, excerpt.text().chars().count(), excerpt.span(0..0))
}

/// Whether three names or more, all short, hang together, with an arrow that leads on from another.
fn has_shape_of_machine(drawing: &Drawing) -> bool {
    let mut parts = UnionFind::new(drawing.nodes.len());
    let joins = drawing
        .arrows
        .iter()
        .filter(|arrow| parts.union(arrow.from.index(), arrow.to.index()))
        .count();
    let targets: FxHashSet<_> = drawing.arrows.iter().map(|arrow| arrow.to).collect();
    let is_short = |name: &str| {
        bare(name).split_whitespace().count() <= 2 && !bare(name).contains(['=', '/', '.'])
    };
    states(drawing).count() > 2
        && states(drawing).all(is_short)
        && joins + 1 == drawing.nodes.len()
        && drawing.arrows.iter().any(|arrow| targets.contains(&arrow.from))
}

fn states(drawing: &Drawing) -> impl Iterator<Item = &str> {
    drawing.nodes.iter().filter(|node| node.kind == Kind::Box).map(|node| &*node.label)
}
