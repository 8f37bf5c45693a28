//! Tells titles, captions and remarks from labels.

use std::ops::RangeInclusive;

use super::blocks::{A_ROW_APART, ALONG, Block, Bounds, Distance};
use super::grid::{Dir, Grid, Owner, Pos, Strip};
use super::text::{self, Phrase};

/// Text further than this from every line is no label, or too doubtful a one.
const FARTHEST: Distance = 13;

const NOTE_HEADINGS: [&str; 3] = ["note:", "notes:", "legend:"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Label,
    /// It says that it is one.
    Note,
    /// It stands where a title or a remark would.
    LikelyNote,
    Stray,
}

/// The role of each block, in reading order. `rows` are those of the drawing itself.
pub fn roles(
    grid: &Grid,
    phrases: &[Phrase],
    blocks: &[Block],
    rows: RangeInclusive<i32>,
) -> Vec<Role> {
    let is_node = |at: Pos| match grid.owner(at) {
        Owner::Phrase(phrase) => phrases[phrase as usize].taken,
        owner => matches!(owner, Owner::Box(_)),
    };
    let is_empty: Vec<bool> =
        (0..grid.height()).map(|row| grid.trim(grid.row(row)).is_none()).collect();
    let mut heading: Option<Strip> = None;
    let role = |block: &Block| {
        let Bounds { top, bottom } = block.bounds;
        let words = text::join(grid, &block.lines).to_lowercase();
        let is_note = NOTE_HEADINGS.iter().any(|word| words.starts_with(word));
        let is_headed = heading.is_some_and(|h| top.row <= h.row + 2 && h.overlap(top) > 0);
        if is_note && block.lines.len() == 1 && words.ends_with(':') {
            heading = Some(block.lines[0]);
        }
        let nearest = block.near.first().map_or(Distance::MAX, |&(distance, _)| distance);
        let is_apart = bottom + 1 < *rows.start() || top.row - 1 > *rows.end();
        let is_caption =
            [top.row - 1, bottom + 1].iter().all(|&row| is_empty.get(row as usize) != Some(&false))
                && block.lines.iter().all(|&line| {
                    is_alone(grid, line, Dir::Left) && is_alone(grid, line, Dir::Right)
                });
        let touches_node = [top.step(Dir::Up), Strip { row: bottom + 1, ..top }]
            .iter()
            .any(|row| row.cells().any(is_node))
            || block.lines.iter().any(|line| {
                Dir::HORIZONTAL
                    .iter()
                    .any(|&dir| grid.next_ink(line.end(dir), dir, 3).is_some_and(is_node))
            });
        let is_remark = touches_node && text::is_in_parentheses(&words) && nearest > ALONG + 2;
        // A margin note may run on below its box, and so come level with a line.
        let in_margin = is_in_margin(grid, block, &is_node);
        let farthest = if in_margin { A_ROW_APART } else { FARTHEST };
        let is_outside = bottom < *rows.start() || top.row > *rows.end();
        let is_definition = words.lines().all(|line| line.contains(" = "))
            && is_alone(grid, block.lines[0], Dir::Left);
        if is_note || is_headed {
            Role::Note
        } else if is_apart || is_caption || is_remark {
            Role::LikelyNote
        } else if nearest <= farthest {
            Role::Label
        } else if is_outside || (in_margin || is_definition) && nearest > FARTHEST {
            Role::LikelyNote
        } else {
            Role::Stray
        }
    };
    blocks.iter().map(role).collect()
}

/// The next thing in the row of `line`, but for a frame.
fn next_in_row(grid: &Grid, line: Strip, dir: Dir) -> Option<Pos> {
    let room = if dir == Dir::Left { line.left } else { grid.row(line.row).right - line.right };
    grid.next_ink(line.end(dir), dir, room).filter(|&at| grid.owner(at) != Owner::Frame)
}

fn is_alone(grid: &Grid, line: Strip, dir: Dir) -> bool {
    next_in_row(grid, line, dir).is_none()
}

/// Whether a block stands out in the margin, level with a node.
fn is_in_margin(grid: &Grid, block: &Block, is_node: &dyn Fn(Pos) -> bool) -> bool {
    Dir::HORIZONTAL.into_iter().any(|out| {
        block.lines.iter().all(|&line| is_alone(grid, line, out))
            && block
                .lines
                .iter()
                .any(|&line| next_in_row(grid, line, out.back()).is_some_and(is_node))
    })
}
