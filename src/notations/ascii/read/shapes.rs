//! Finds the outlines that are not rectangles of lines: ovals, hexagons, diamonds and dotted boxes.
//!
//! Such an outline is a lid, rows whose two sides mirror each other, and a lid again. It is closed,
//! so it cannot be made of arrows. Each search stops at the first row that does not fit.

use super::boxes::Outline;
use super::glyph::SIDES;
use super::grid::{Dir, Grid, Pos, Strip};

/// How many columns a side may move from one row to the next.
const DRIFT: [i32; 5] = [0, -1, 1, -2, 2];
/// No shape round a name is taller, and the bound keeps a sheet of slants cheap.
const TALLEST: usize = 16;

/// The outline whose upper lid begins at `start`.
pub fn outline(grid: &Grid, start: Pos) -> Option<Outline> {
    let mut rows = vec![lid(grid, start)?];
    let (mut stage, mut is_decision) = (0, rows[0].width() <= 2);
    while rows.len() < TALLEST {
        let below = rows[rows.len() - 1].step(Dir::Down);
        if rows.len() > 1
            && let Some(bottom) =
                near(below).find(|&row| lid(grid, row.end(Dir::Left)) == Some(row))
        {
            rows.push(bottom);
            let is_upright = |row: &Strip| "|+".contains(grid.char(row.end(Dir::Left)));
            let is_shaped = !rows[1..rows.len() - 1].iter().all(is_upright);
            let outline = Outline { is_decision, ..Outline::new(rows, None) };
            return (is_shaped && outline.holds_words(grid)).then_some(outline);
        }
        let (row, next) = near(below).find_map(|row| {
            let ends = Dir::HORIZONTAL.map(|dir| row.end(dir));
            let pair = ends.map(|at| if grid.is_free(at) { grid.char(at) } else { ' ' });
            let next = (stage..SIDES.len()).find(|&next| SIDES[next].contains(&pair))?;
            // Only slants run down from the tip of a diamond.
            let fits_tip = rows.len() > 1 || rows[0].width() > 2 || next == 0;
            (row.width() > 2 && fits_tip).then_some((row, next))
        })?;
        is_decision |= grid.char(row.end(Dir::Left)) == '<';
        stage = next;
        rows.push(row);
    }
    None
}

/// The strips whose ends are close to those of `row`.
fn near(row: Strip) -> impl Iterator<Item = Strip> {
    DRIFT.into_iter().flat_map(move |left| {
        DRIFT.map(|right| Strip::new(row.row, row.left + left, row.right + right))
    })
}

/// The flat top or bottom, or the tip of a diamond, that begins at `start`.
fn lid(grid: &Grid, start: Pos) -> Option<Strip> {
    if !grid.is_free(start) || !grid.is_blank(start.step(Dir::Left)) {
        return None;
    }
    let is_lid = |at: &Pos| grid.is_free(*at) && "-_=.,:'`+|^vV/\\╱╲".contains(grid.char(*at));
    let last = (0..).map(|by| start.go(Dir::Right, by)).take_while(is_lid).last()?;
    let lid = Strip::new(start.row, start.col, last.col);
    let is_tip = matches!(grid.text(lid), "^" | "v" | "V" | "." | "'" | "+")
        || matches!(grid.text(lid), "/\\" | "\\/" | "╱╲" | "╲╱");
    let flat = lid.cells().filter(|&at| "-_=.".contains(grid.char(at))).count() as i32;
    (is_tip || (flat > 1 && 2 * flat > lid.width())).then_some(lid)
}
