//! Recognises the kinds of text art that are not flow diagrams, and drawings that lost their blanks.

use super::glyph::{Glyph, is_arrow, is_horizontal, is_vertical, reaches};
use super::grid::{Dir, Grid, Pos, Strip};
use crate::base::{Code, Diagnostic};

/// The direction of the head at `at`, if a line or a box stands behind it.
pub fn head_at(grid: &Grid, at: Pos) -> Option<Dir> {
    let ch = grid.char(at);
    let Some(Glyph::Head(dir)) = Glyph::of(ch) else {
        let is_wide = ch == '\\'
            && (1..=2).any(|by| {
                grid.char(at.go(Dir::Right, by)) == '/'
                    && grid.char(at.go(Dir::Right, by - 1).step(Dir::Up)) == '|'
            });
        return is_wide.then_some(Dir::Down);
    };
    let behind = at.step(dir.back());
    let beside = Dir::HORIZONTAL.map(|side| grid.char(at.step(side)));
    let in_word = beside.iter().any(|&next| next != ch && next.is_alphanumeric());
    let is_drawn = reaches(grid.char(behind), dir) && grid.char(behind) != ch;
    let is_head = match dir.is_vertical() {
        true => {
            let is_slant = |&side: &Dir| matches!(grid.char(behind.step(side)), '/' | '\\');
            let by_box = grid.is_box(behind) || grid.is_box(at.step(dir));
            let is_led = is_drawn || by_box || Dir::HORIZONTAL.iter().any(is_slant);
            !in_word && (is_led || !ch.is_ascii())
        }
        false => {
            is_drawn
                || (is_arrow(ch) && grid.next_ink(at, dir, 3).is_some_and(|at| grid.is_box(at)))
        }
    };
    is_head.then_some(dir)
}

pub fn not_a_flow(grid: &Grid, at: Pos, what: &str) -> Diagnostic {
    Diagnostic::error(Code::Unsupported, format!("this is {what}, not a flow diagram"))
        .at(grid.span(at), "")
        .help("if the block is not meant to be checked, mark it with `triglot: skip`")
}

pub fn too_dense(grid: &Grid, at: Pos) -> Diagnostic {
    Diagnostic::error(Code::Untraceable, "these strokes are too dense to be boxes and arrows")
        .at(grid.span(at), "")
}

/// Refuses a sheet that is nearly all crossings, before any time is spent on it.
pub fn refuse_mesh(grid: &Grid) -> Result<(), Diagnostic> {
    let crossings = || grid.inked().filter(|&at| matches!(grid.char(at), '+' | '┼'));
    match crossings().next() {
        Some(first) if 10 * crossings().count() > 9 * grid.size() => Err(too_dense(grid, first)),
        _ => Ok(()),
    }
}

pub fn refuse_packet(grid: &Grid) -> Result<(), Diagnostic> {
    let spells = |at: Pos, text: &str| {
        text.chars().zip(0..).all(|(ch, by)| grid.char(at.go(Dir::Right, by)) == ch)
    };
    let is_ruler = |&at: &Pos| spells(at, "+-+-+-+-+-+-+-+-+");
    let numbers_bits = |&at: &Pos| {
        spells(at, "0 1 2 3 4 5 6 7") && reaches(grid.char(at.step(Dir::Down)), Dir::Right)
    };
    let has_boxes_apart = |ruler: Pos| {
        let row = grid.trim(grid.row(ruler.row)).map_or("", |row| grid.text(row));
        row.contains("+  ")
            || grid.inked().any(|at| head_at(grid, at).is_some_and(Dir::is_vertical))
    };
    let ruler = grid.inked().find(is_ruler).filter(|&at| !has_boxes_apart(at));
    match ruler.or_else(|| grid.inked().find(numbers_bits)) {
        Some(at) => Err(not_a_flow(grid, at, "a packet layout")),
        None => Ok(()),
    }
}

/// Boxes must have been found, so that their sides are not taken for lifelines.
pub fn refuse_ladder(grid: &Grid) -> Result<(), Diagnostic> {
    let is_lifeline = |at: Pos| {
        let passes =
            |dir: Dir| reaches(grid.char(at), dir) && reaches(grid.char(at.step(dir)), dir.back());
        grid.is_free(at) && Dir::VERTICAL.into_iter().all(passes)
    };
    let is_rung = |&head: &Pos| {
        let Some(dir) = head_at(grid, head).filter(|dir| !dir.is_vertical()) else { return false };
        if !grid.next_ink(head, dir, 1).is_some_and(is_lifeline) {
            return false;
        }
        let mut tail = head;
        while let Some(next) = grid.next_ink(tail, dir.back(), 1).filter(|&at| grid.is_free(at)) {
            if is_lifeline(next) {
                return is_horizontal(grid.char(tail));
            }
            tail = next;
        }
        false
    };
    let rungs: Vec<Pos> = grid.inked().filter(is_rung).take(2).collect();
    match rungs[..] {
        [first, _] => Err(not_a_flow(grid, first, "a ladder of messages")),
        _ => Ok(()),
    }
}

pub fn refuse_tree(grid: &Grid) -> Result<(), Diagnostic> {
    let is_twig = |&at: &Pos| {
        let dashes = (1..5).take_while(|&by| is_horizontal(grid.char(at.go(Dir::Right, by))));
        let tip = at.go(Dir::Right, dashes.count() as i32);
        let name = grid.next_ink(tip, Dir::Right, 1).map(|at| grid.char(at));
        grid.is_free(at)
            && matches!(grid.char(at), '├' | '└' | '╰' | '|' | '+' | '`' | '\\')
            && tip != at
            && name.is_some_and(|ch| ch == '.' || Glyph::of(ch).is_none())
    };
    let twigs: Vec<Pos> = grid.inked().filter(is_twig).collect();
    // `├─ paid → shipped` is an arrow with its label.
    let mut rows: Vec<i32> = twigs.iter().map(|twig| twig.row).collect();
    rows.dedup();
    let holds_arrow =
        |&row: &i32| ["→", "->"].iter().any(|it| grid.text(grid.row(row)).contains(it));
    let has_long_arrow = || {
        grid.inked().any(|at| {
            head_at(grid, at).is_some_and(|dir| {
                dir == Dir::Down || (dir == Dir::Right && reaches(grid.char(at.go(dir, -2)), dir))
            })
        })
    };
    match twigs[..] {
        [first, _, ..] if !has_long_arrow() && !rows.iter().all(holds_arrow) => {
            Err(not_a_flow(grid, first, "a tree"))
        }
        _ => Ok(()),
    }
}

/// The error for a drawing in which no two blanks stand together although its lines need them.
pub fn collapsed(grid: &Grid) -> Option<Diagnostic> {
    let rows: Vec<_> = (0..grid.height()).filter_map(|row| grid.trim(grid.row(row))).collect();
    let margin = rows.iter().map(|row| row.left).min()?;
    if rows.iter().any(|&row| row.left > margin + 1 || grid.text(row).contains("  ")) {
        return None;
    }
    let is_upright = |ch: char| {
        is_vertical(ch) || matches!(Glyph::of(ch), Some(Glyph::Head(dir)) if dir.is_vertical())
    };
    let is_border =
        |ch: char| reaches(ch, Dir::Right) && !matches!(Glyph::of(ch), Some(Glyph::Head(_)));
    let changes_width = |pair: &&[Strip]| pair[0].width() != pair[1].width();
    let spot = rows.windows(2).filter(changes_width).find(|pair| {
        let [above, row] = [pair[0], pair[1]].map(|row| grid.text(row));
        let only_uprights = row.chars().all(|ch| ch == ' ' || is_upright(ch));
        let under_border = above.chars().skip(1).take(2).filter(|&ch| is_border(ch)).count() == 2
            && above.ends_with(|ch| Glyph::of(ch).is_some() || ch == '◆');
        let hangs_from_tee = pair[1].width() == 1
            && pair[1].left > pair[0].left
            && reaches(grid.char(pair[1].end(Dir::Left).step(Dir::Up)), Dir::Down);
        let is_narrow_side = row.starts_with(is_vertical)
            && row.ends_with(is_vertical)
            && pair[1].width() + 1 < pair[0].width();
        (under_border && !hangs_from_tee && (only_uprights || is_narrow_side))
            || (only_uprights && row.contains(' '))
    })?;
    let message = "runs of blanks were collapsed in this diagram, so its lines no longer meet";
    let help = "copy the diagram again from its source, into a code block that keeps its blanks";
    let error = Diagnostic::error(Code::Alignment, message);
    Some(error.at(grid.span(spot[1]), "this row has lost its place").help(help))
}
