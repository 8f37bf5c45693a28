//! Lays out one part from left to right: each of its rows becomes a column.
//!
//! ```text
//!                        ┌─ tick ─┐
//!                        │        ▼
//!      ┌──────┐        ┌─┴──────────┐
//! ●───▶│ Idle ├─ go ──▶│    Busy    ├──▶ ◉
//!      └──────┘        └────────────┘
//! ```
//!
//! Text is wide and not high, so this needs no search: each label is set into its line, and a
//! box's loops stand on top of it.

use super::order::{Block, Frame, order};
use super::part::{BOTTOM, Part, TOP};
use super::plan::MARKER_WIDTH;
use super::rank::rank;
use super::solver::{Solver, Variable};
use super::tracks::{self, Run};
use super::words::{BoxWords, Wording, Words};
use super::{Layout, Line, Options, Point, Rect, Route, letter};
use crate::models::Drawing;

/// The widths to wrap the text of boxes to, in the order in which they are tried.
const MEASURES: [isize; 3] = [48, 24, 14];
/// The rows between two lines, and the columns between two tracks.
const PITCH: isize = 2;
/// The rows that loops take above their box.
const LOOP_HEIGHT: isize = 2;
/// What a label adds to its line: a blank and a piece of line on each side.
const INSET: isize = 4;

/// `None` if it would be too wide, or if a label has several lines.
pub fn across(part: &Part, drawing: &Drawing, options: &Options) -> Option<Layout> {
    let room = options.width.min(1 << 30) as isize;
    let mut part = part.clone();
    part.link_markers(drawing);
    let part = rank(&part, drawing);
    let whole = Wording::new(&part, drawing, MEASURES[0], options);
    let loops = whole.boxes.iter().flat_map(|words| words.hangers.iter().flatten());
    let columns = part.members.iter().map(|member| member.row as isize + 1).max()?;
    if whole.links.iter().chain(loops).any(|label| label.height() > 1) || 5 * columns > room {
        return None;
    }
    let frame = order(part);
    MEASURES.into_iter().find_map(|measure| {
        let mut wording = Wording::new(&frame.part, drawing, measure, options);
        wording.links.clone_from(&whole.links);
        for (words, unwrapped) in wording.boxes.iter_mut().zip(&whole.boxes) {
            words.hangers.clone_from(&unwrapped.hangers);
        }
        let heights = Heights::new(&frame, &wording, drawing);
        Some(heights.draw(&wording)).filter(|layout| layout.width <= room)
    })
}

/// The row of the picture in which each border and each level stretch of line stands.
struct Heights<'a> {
    frame: &'a Frame,
    solver: Solver,
    /// The top border of each member. The bottom one is the next variable.
    tops: Vec<Variable>,
    /// For each link, where it meets each face. Where it passes columns is the next variable.
    ports: Vec<Variable>,
}

impl<'a> Heights<'a> {
    fn new(frame: &'a Frame, wording: &Wording, drawing: &Drawing) -> Self {
        let (part, mut solver) = (&frame.part, Solver::default());
        let tops = part.members.iter().map(|_| solver.variables(2)).collect();
        let ports = part.links.iter().map(|_| solver.variables(3)).collect();
        let mut this = Self { frame, solver, tops, ports };
        for (member, words) in wording.boxes.iter().enumerate() {
            this.shape_member(member, words);
        }
        for (index, link) in part.links.iter().enumerate() {
            let [last, first, lane] = [TOP, BOTTOM, 2].map(|offset| this.ports[index] + offset);
            let weight = if link.main { 12 } else { 7 };
            this.solver.align(first, lane, weight);
            this.solver.align(lane, last, weight);
        }
        for pair in frame.rows.iter().flat_map(|blocks| blocks.windows(2)) {
            let ((_, above), (below, _)) = (this.extent(pair[0]), this.extent(pair[1]));
            let has_loops = matches!(pair[1], Block::Member(member) if !part.members[member].hangers.is_empty());
            this.solver.rule(above, below, PITCH + if has_loops { LOOP_HEIGHT } else { 0 });
        }
        // Where every box has a way in, runs start at the first one in reading order.
        if part.pinned && drawing.arrows.iter().any(|arrow| arrow.to == part.members[0].node) {
            this.tops[1..].iter().for_each(|&top| this.solver.rule(this.tops[0], top, 0));
        }
        this.solver.solve();
        this
    }

    /// Keeps a box as low as its text and its lines allow. A marker is level with its one line.
    fn shape_member(&mut self, member: usize, words: &BoxWords) {
        let (top, bottom) = (self.tops[member], self.tops[member] + 1);
        let border = isize::from(!self.frame.part.members[member].marker);
        self.solver.rule(top, bottom, border * (words.height().max(1) + 1));
        self.solver.pull(top, bottom, if border == 0 { 1000 } else { 3 });
        for face in [TOP, BOTTOM] {
            let (mut above, mut gap) = (top, border);
            for &link in &self.frame.ports[member][face] {
                self.solver.rule(above, self.ports[link] + face, gap);
                (above, gap) = (self.ports[link] + face, PITCH);
            }
            self.solver.rule(above, bottom, border);
        }
    }

    fn extent(&self, block: Block) -> (Variable, Variable) {
        match block {
            Block::Member(member) => (self.tops[member], self.tops[member] + 1),
            Block::Lane(link) => (self.ports[link] + 2, self.ports[link] + 2),
        }
    }

    /// The height of a link in a column that it meets or passes.
    fn line(&self, link: usize, column: usize) -> isize {
        let face = [TOP, BOTTOM].into_iter().find(|&f| self.frame.part.row(link, f) == column);
        self.solver.values[self.ports[link] + face.unwrap_or(2)]
    }

    fn draw(&self, wording: &Wording) -> Layout {
        let Frame { part, rows, bands, .. } = self.frame;
        let mut layout = Layout::default();
        let new_route = |arrow| Route { arrow, points: Vec::new(), label: Vec::new() };
        let mut routes: Vec<_> = part.links.iter().map(|link| new_route(link.arrow)).collect();
        let mut x = 0;
        for (column, sides) in bands.iter().enumerate().take(rows.len()) {
            x = self.draw_boxes(column, x, wording, &mut routes, &mut layout);
            // In ASCII, a short piece of line would pass for a part of a marker's text.
            let is_marker = |&link: &usize| part.members[part.links[link].at[BOTTOM]].marker;
            let band = &sides[BOTTOM];
            x += if band.iter().any(is_marker) { PITCH } else { 0 };
            let mut labels_end = x;
            for &link in band.iter().filter(|&&link| part.row(link, BOTTOM) == column) {
                let words = &wording.links[link];
                let start = x + isize::from(part.links[link].tail == TOP);
                routes[link].label = inset(words, start, self.line(link, column));
                labels_end = labels_end.max(start + words.height() * (words.width + INSET));
            }
            let ends = |&link: &usize| [column, column + 1].map(|at| self.line(link, at));
            let bent = band.iter().map(|link| (link, ends(link))).filter(|(_, [a, b])| a != b);
            let runs = bent.map(|(&link, [from, to])| Run::new(link, from, to)).collect();
            x = labels_end.max(x + 1) + PITCH + 1;
            for Run { link, from, to, track, .. } in tracks::route(runs, band.iter().flat_map(ends))
            {
                let turn = labels_end + PITCH * (track + 1);
                routes[link].points.extend([from, to].map(|y| Point { x: turn, y }));
                x = turn + PITCH + 1;
            }
        }
        for (route, link) in routes.iter_mut().zip(&part.links) {
            if link.tail == TOP {
                route.points.reverse();
            }
        }
        layout.routes.append(&mut routes);
        layout.trim();
        layout
    }

    /// Draws the boxes of a column from `x`, all of one width, and gives their last column.
    fn draw_boxes(
        &self,
        column: usize,
        x: isize,
        wording: &Wording,
        routes: &mut [Route],
        layout: &mut Layout,
    ) -> isize {
        let Frame { part, rows, ports, .. } = self.frame;
        let members = rows[column].iter().filter_map(|block| match *block {
            Block::Member(member) => Some(member),
            Block::Lane(_) => None,
        });
        let least = |member: usize| {
            let words = &wording.boxes[member];
            let loops = words.hangers.iter().flatten().map(|label| loop_width(label) + PITCH);
            match part.members[member].marker {
                true => MARKER_WIDTH,
                false => words.width().max(loops.sum::<isize>() + PITCH + 1),
            }
        };
        let width = members.clone().map(least).max().unwrap_or(MARKER_WIDTH);
        for index in members {
            let (member, words) = (&part.members[index], &wording.boxes[index]);
            let [y, bottom] = [0, 1].map(|offset| self.solver.values[self.tops[index] + offset]);
            let mut rect = Rect { x, y, width, height: bottom - y + 1 };
            if member.marker {
                let is_start = ports[index][TOP].is_empty();
                rect.x += if is_start { width - MARKER_WIDTH } else { 0 };
                rect.width = MARKER_WIDTH;
            }
            layout.shapes.push(letter::shape(member.node, rect, words));
            for (face, x) in [(TOP, rect.x), (BOTTOM, rect.right())] {
                for &link in &ports[index][face] {
                    routes[link].points.push(Point { x, y: self.line(link, column) });
                }
            }
            let mut left = x + PITCH;
            for (&arrow, label) in member.hangers.iter().zip(words.hangers.iter().flatten()) {
                let (right, top) = (left + loop_width(label), y - LOOP_HEIGHT);
                let points = [(left, y), (left, top), (right, top), (right, y)];
                let points = points.map(|(x, y)| Point { x, y }).into();
                layout.routes.push(Route { arrow, points, label: inset(label, left, top) });
                left = right + PITCH;
            }
        }
        x + width - 1
    }
}

fn loop_width(label: &Words) -> isize {
    label.height() * (label.width + 1) + INSET
}

/// A label of at most one line, set into a line that begins at (`x`, `y`).
fn inset(label: &Words, x: isize, y: isize) -> Vec<Line> {
    let at = Point { x: x + INSET - 1, y };
    label.lines.iter().map(|text| Line { at, text: text.clone() }).collect()
}
