//! Links the strokes that do not simply lie end to end: slants, dashes, hops, tees and kinks.
//!
//! Each rule starts from a loose end and looks a few cells ahead. None undoes a link, so a line
//! that is drawn exactly is never read differently on account of them.

use super::glyph::{Glyph, is_arrow};
use super::grid::{Dir, Grid, Pos};
use super::wires::{StrokeId, Wires};

/// How many columns a vertical line may shift from one row to the next.
const KINK: i32 = 3;

/// Links each end of a slant to the nearest stroke that it leans towards.
pub fn slants(grid: &Grid, wires: &mut Wires) {
    let mut slants = wires.ids();
    slants.retain(|&id| matches!(wires[id].glyph, Glyph::Slant(_)));
    // A shallow line takes several cells in a row: `//`.
    for &id in &slants {
        if let Glyph::Slant(upper) = wires[id].glyph
            && let Some(other) = wires.at(grid, wires[id].at.step(upper))
            && wires[other].glyph == wires[id].glyph
        {
            wires.join(id, Dir::Up, other);
        }
    }
    // Rows and columns from the end, best first.
    for (rows, cols) in [(1, 1), (1, 2), (0, 1), (1, 0), (1, 3)] {
        for &id in &slants {
            let Glyph::Slant(upper) = wires[id].glyph else { continue };
            for (dir, side) in [(Dir::Up, upper), (Dir::Down, upper.back())] {
                let at = wires[id].at.go(dir, rows).go(side, cols);
                let Some(other) = wires.at(grid, at).filter(|_| wires[id].is_loose(dir)) else {
                    continue;
                };
                // In a stack of `\->`, each slant has the line of its own row.
                if rows == 1
                    && grid.char(wires[id].at.step(dir)) == grid.char(wires[id].at)
                    && wires[other].glyph == Glyph::HORIZONTAL
                {
                    continue;
                }
                let arm = match wires[other].glyph {
                    glyph if cols == 3 && glyph != Glyph::HORIZONTAL => continue,
                    Glyph::Slant(lean) if rows == 1 && (lean == upper || cols == 0) => dir.back(),
                    Glyph::Slant(_) => continue,
                    Glyph::HORIZONTAL if cols > 0 => side.back(),
                    Glyph::Head(towards) if towards == side && cols == 1 => side.back(),
                    Glyph::Joint | Glyph::Bend(_) if rows == 0 || cols == 2 => continue,
                    glyph if rows == 1 && glyph.offers(dir.back()) => dir.back(),
                    _ => continue,
                };
                if !wires[other].is_linked(arm) {
                    wires.join_arms(id, dir, other, arm);
                }
            }
        }
    }
}

/// Links a rounded bend to a vertical line that stands one column further out.
pub fn round_bends(grid: &Grid, wires: &mut Wires) {
    for id in wires.ids() {
        let Glyph::Bend(dir) = wires[id].glyph else { continue };
        let arms: Vec<Dir> = wires[id].arms().collect();
        if let [along @ (Dir::Left | Dir::Right)] = arms[..]
            && let out = wires[id].at.step(dir).step(along.back())
            && let Some(other) = wires.loose_at(grid, out, dir.back())
        {
            wires.join(id, dir, other);
        }
    }
}

/// Links the pieces of a dashed line, `- - ->`.
pub fn dashes(grid: &Grid, wires: &mut Wires) {
    for id in wires.ids() {
        let at = wires[id].at;
        let Some(other) = wires.loose_at(grid, at.go(Dir::Right, 2), Dir::Left) else { continue };
        let is_dash = |id: StrokeId| {
            matches!(wires[id].glyph, Glyph::Line(_)) && grid.char(wires[id].at) != '='
        };
        let fits = (is_dash(id) && (is_dash(other) || wires[other].points(Dir::Right)))
            || (wires[id].points(Dir::Left) && is_dash(other));
        if fits && wires[id].is_loose(Dir::Right) && grid.is_blank(at.step(Dir::Right)) {
            wires.join(id, Dir::Right, other);
        }
    }
}

/// Applies the remaining rules, the surest first.
pub fn close(grid: &Grid, wires: &mut Wires) {
    let ids = wires.ids();
    let mut ends: Vec<(StrokeId, Dir)> =
        ids.into_iter().flat_map(|id| Dir::ALL.map(|dir| (id, dir))).collect();
    let mut apply = |rule: &dyn Fn(&mut Wires, StrokeId, Dir) -> Option<()>| {
        ends.retain(|&(id, dir)| wires[id].is_loose(dir));
        for &(id, dir) in &ends {
            if wires[id].is_loose(dir) {
                rule(wires, id, dir);
            }
        }
    };
    apply(&|wires, id, dir| hop(grid, wires, id, dir));
    for shift in 1..=KINK {
        apply(&|wires, id, dir| kink(grid, wires, id, dir, shift));
    }
    apply(&|wires, id, dir| turn_at_head(grid, wires, id, dir));
    apply(&|wires, id, dir| open_bend(grid, wires, id, dir));
    apply(&|wires, id, dir| tee(grid, wires, id, dir));
}

/// Whether a horizontal stroke is more than a lone hyphen.
fn is_substantial(grid: &Grid, wires: &Wires, id: StrokeId) -> bool {
    let stroke = &wires[id];
    stroke.glyph != Glyph::HORIZONTAL || stroke.degree() > 0 || !grid.char(stroke.at).is_ascii()
}

/// A line passes under others: `--|--`.
fn hop(grid: &Grid, wires: &mut Wires, id: StrokeId, dir: Dir) -> Option<()> {
    let is_across = |at: Pos| {
        wires.at(grid, at).is_some_and(|over| {
            wires[over].glyph == Glyph::straight(dir.across()[0])
                && !wires[over].is_port
                && wires[over].degree() > 0
        })
    };
    let steps = (1..).find(|&steps| !is_across(wires[id].at.go(dir, steps)))?;
    let other = wires.loose_at(grid, wires[id].at.go(dir, steps), dir.back())?;
    let meet = wires[id].points(dir) || wires[other].points(dir.back());
    let drawn = is_substantial(grid, wires, id) || is_substantial(grid, wires, other);
    (steps > 1 && drawn && !meet).then(|| wires.join(id, dir, other))
}

/// A vertical line goes on `shift` columns to one side.
fn kink(grid: &Grid, wires: &mut Wires, id: StrokeId, dir: Dir, shift: i32) -> Option<()> {
    if !dir.is_vertical() {
        return None;
    }
    let ahead = wires[id].at.step(dir);
    let found = Dir::HORIZONTAL.map(|side| {
        wires.at(grid, ahead.go(side, shift)).filter(|&other| {
            let stroke = &wires[other];
            let is_open_joint = stroke.glyph == Glyph::Joint
                && !stroke.is_linked(dir.back())
                && (shift == 1 || !stroke.is_linked(dir) || stroke.degree() == 1);
            // An end that meets a box is not loose, unless the box has a port for it nearby.
            let is_free = |end: Pos, port: bool| port || !grid.is_box(end);
            // A head is the end of its line, unless it just misses the tee of a bar.
            let is_tee = stroke.degree() == 2 && stroke.is_loose(dir.back()) && shift == 1;
            (stroke.is_loose(dir.back()) || is_open_joint)
                && (is_tee || !wires[id].points(dir))
                && !stroke.points(dir.back())
                && is_free(ahead, stroke.is_port)
                && is_free(stroke.at.step(dir.back()), wires[id].is_port)
        })
    });
    match found {
        [Some(other), None] | [None, Some(other)] => wires.join(id, dir, other),
        _ => return None,
    }
    Some(())
}

/// A line turns in its last cell: `---v`.
fn turn_at_head(grid: &Grid, wires: &mut Wires, id: StrokeId, dir: Dir) -> Option<()> {
    let head = wires.at(grid, wires[id].at.step(dir))?;
    let Glyph::Head(towards) = wires[head].glyph else { return None };
    // The arrow of `a → b` needs no more line.
    let behind = grid.next_ink(wires[head].at, towards.back(), 1);
    let is_whole = dir.is_vertical()
        && is_arrow(grid.char(wires[head].at))
        && behind.is_some_and(|at| grid.is_text(at) || grid.is_box(at));
    let fits = towards.is_vertical() != dir.is_vertical()
        && wires[head].is_loose(towards.back())
        && !is_whole
        && !wires[id].points(dir)
        && is_substantial(grid, wires, id);
    fits.then(|| wires.join_arms(id, dir, head, towards.back()))
}

/// A vertical line turns with no character in the corner.
fn open_bend(grid: &Grid, wires: &mut Wires, id: StrokeId, dir: Dir) -> Option<()> {
    let corner = wires[id].at.step(dir);
    let is_upright = wires[id].glyph == Glyph::VERTICAL
        || (wires[id].points(dir.back()) && wires[id].degree() > 0);
    if !dir.is_vertical() || !is_upright || !grid.is_blank(corner) {
        return None;
    }
    let found = Dir::HORIZONTAL.map(|side| {
        let other = wires.loose_at(grid, corner.step(side), side.back())?;
        // In `name --> next`, the blank after the name is no corner.
        let fits = wires[other].glyph == Glyph::HORIZONTAL
            && is_substantial(grid, wires, other)
            && !grid.is_text(corner.step(side.back()));
        fits.then_some((other, side.back()))
    });
    let ([Some((other, arm)), None] | [None, Some((other, arm))]) = found else { return None };
    wires.join_arms(id, dir, other, arm);
    Some(())
}

/// A line or its head ends against the side of another line.
fn tee(grid: &Grid, wires: &mut Wires, id: StrokeId, dir: Dir) -> Option<()> {
    let gap = i32::from(wires[id].points(dir) && !dir.is_vertical());
    let other = wires.at(grid, grid.next_ink(wires[id].at, dir, gap)?)?;
    // A line may also end against a head in mid-line, `^----`, which then is only a joint.
    let is_mid_head = matches!(wires[other].glyph, Glyph::Head(_))
        && !dir.is_vertical()
        && Dir::VERTICAL.iter().all(|&arm| wires[other].is_linked(arm));
    // A head that stops short of a line, with a box just behind that, may mean either.
    let stops_short = wires[other].at != wires[id].at.step(dir)
        && grid.next_ink(wires[other].at, dir, 1).is_some_and(|at| grid.is_box(at));
    let fits = (matches!(wires[other].glyph, Glyph::Line(_) | Glyph::Joint) || is_mid_head)
        && !stops_short
        && !wires[other].is_port
        && !wires[other].is_linked(dir.back())
        && wires[id].degree() + usize::from(dir.is_vertical()) > 0
        && is_substantial(grid, wires, other);
    if !fits {
        return None;
    }
    wires.join(id, dir, other);
    // If the other line stops right there, the two make a bend.
    let stops = |&side: &Dir| {
        wires[other].is_loose(side) && grid.next_ink(wires[other].at, side, 1).is_none()
    };
    let is_bend =
        dir.across().iter().filter(|side| stops(side)).count() == 1 && wires[other].degree() <= 2;
    if is_bend || is_mid_head {
        wires.reshape(other, Glyph::Joint);
    }
    Some(())
}
