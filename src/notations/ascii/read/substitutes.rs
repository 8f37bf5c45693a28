//! Redraws the characters that stand in for strokes, so that later stages know only the usual ones.
//!
//! Text is always taken from the source, so a character that proves to be text keeps its form.

use super::glyph::{Glyph, is_arrow, is_horizontal, is_vertical};
use super::grid::{Dir, Grid, Pos};

/// `!` for `|`, as in old RFCs. Boxes are drawn with it too, so this comes before they are found.
pub fn redraw_uprights(grid: &mut Grid) {
    let is_lone = |at: Pos| {
        let is_word = |ch: char| ch.is_alphanumeric() || "!=([".contains(ch);
        grid.char(at) == '!' && !Dir::HORIZONTAL.iter().any(|&d| is_word(grid.char(at.step(d))))
    };
    let marks = grid.inked().filter(|&at| grid.char(at) == '!').filter(|&at| {
        let goes_on = Dir::VERTICAL.map(|d| is_lone(at.step(d)) || grid.char(at.step(d)) == '+');
        let has_head =
            "vV".contains(grid.char(at.step(Dir::Down))) || grid.char(at.step(Dir::Up)) == '^';
        goes_on == [true, true] || is_lone(at) && (goes_on.contains(&true) || has_head)
    });
    for at in marks.collect::<Vec<_>>() {
        grid.redraw(at, '|');
    }
}

/// `--»`, `——>`, `@` under a line, `→ → →`, and `C` for a loop on the side of a box.
pub fn redraw_arrows(grid: &mut Grid) {
    let mut changes = Vec::new();
    for at in grid.inked().filter(|&at| grid.is_free(at)) {
        let [left, right] = Dir::HORIZONTAL.map(|dir| grid.char(at.step(dir)));
        let is_dash = |ch: char| is_horizontal(ch) || "—–".contains(ch);
        match grid.char(at) {
            '»' if is_dash(left) => changes.push((at, '>')),
            '«' if is_dash(right) => changes.push((at, '<')),
            '—' | '–'
                if is_dash(left)
                    || is_dash(right)
                    || "<«".contains(left)
                    || ">»".contains(right) =>
            {
                changes.push((at, '-'));
            }
            '@' if [left, right] == [' ', ' '] && is_vertical(grid.char(at.step(Dir::Up))) => {
                changes.push((at, 'v'));
            }
            'C' if left == ' ' && right == '|' && grid.is_box(at.step(Dir::Right)) => {
                let is_label =
                    Dir::VERTICAL.iter().any(|&dir| is_horizontal(grid.char(at.step(dir))));
                changes.extend((!is_label).then_some((at, '↺')));
            }
            ch if is_arrow(ch) => {
                if let Some(Glyph::Head(dir @ (Dir::Left | Dir::Right))) = Glyph::of(ch)
                    && let Some(next) = grid.next_ink(at, dir, 1)
                    && grid.char(next) == ch
                {
                    changes.extend([(at, '─'), (next.step(dir.back()), '─')]);
                }
            }
            _ => {}
        }
    }
    for (at, ch) in changes {
        grid.redraw(at, ch);
    }
}
