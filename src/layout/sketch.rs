//! Gives heights to a part whose columns are known, and traces its arrows.
//!
//! From the top down, the gap between two rows holds whichever of these it needs: a row for heads
//! that point up, labels by the upper ends, tracks, labels by the lower ends, and a row for heads
//! that point down.

use rustc_hash::FxHashMap;

use super::columns::{Columns, label_room, line_gap};
use super::order::Block;
use super::part::{BOTTOM, Face, LEFT, RIGHT, Side, TOP};
use super::plan::{ARM, MARKER_WIDTH, Plan, Spot, Subject, hanger_size};
use super::tracks::{self, Run};
use super::{Point, Rect};

/// A part in full, but for its text.
#[derive(Default)]
pub struct Sketch {
    pub rects: Vec<Rect>,
    /// One for each link, from its upper end to its lower.
    pub links: Vec<Trace>,
    /// By member, one for each hanger, from its tail.
    pub hangers: Vec<Vec<Trace>>,
    pub bounds: Rect,
    /// Where to start from for a similar plan.
    pub hint: Vec<isize>,
    pub work: usize,
}

#[derive(Clone, Default)]
pub struct Trace {
    pub points: Vec<Point>,
    pub label: Rect,
    /// Whether the label is to the left of its line, so that its lines must end in one column.
    pub label_is_left: bool,
    /// The marker that a hanger ends at.
    pub marker: Option<Rect>,
}

struct Pen<'a> {
    subject: Subject<'a>,
    plan: &'a Plan,
    columns: Columns<'a>,
    sketch: Sketch,
}

/// A label beside a line, before it has a height.
#[derive(Clone, Copy)]
struct Beside {
    link: usize,
    side: Side,
    rect: Rect,
}

pub fn sketch(subject: Subject, plan: &Plan, hint: &[isize]) -> Sketch {
    let part = &subject.frame.part;
    let columns = Columns::new(subject, plan, hint);
    let sketch = Sketch {
        rects: vec![Rect::default(); part.members.len()],
        links: vec![Trace::default(); part.links.len()],
        hangers: vec![Vec::new(); part.members.len()],
        ..Sketch::default()
    };
    let mut pen = Pen { subject, plan, columns, sketch };
    let mut y = 0;
    for row in 0..subject.frame.rows.len() {
        y = pen.row(row, y);
        if row + 1 < subject.frame.rows.len() {
            y = pen.gap(row, y);
        }
    }

    let mut sketch = pen.sketch;
    (sketch.hint, sketch.work) = pen.columns.finish();
    let traces = sketch.links.iter().chain(sketch.hangers.iter().flatten());
    let drawn = traces.flat_map(|trace| {
        let points = trace.points.iter().map(|at| Rect { x: at.x, y: at.y, width: 1, height: 1 });
        points.chain(trace.marker).chain(Some(trace.label).filter(|label| label.width > 0))
    });
    sketch.bounds =
        drawn.chain(sketch.rects.iter().copied()).reduce(Rect::join).unwrap_or_default();
    sketch
}

/// The direction, in columns, that leads away from a box on this side.
fn outward(side: Side) -> isize {
    if side == LEFT { -1 } else { 1 }
}

/// A label that begins `distance` columns to one side of `from`.
fn label_at(from: Point, side: Side, distance: isize, width: isize, height: isize) -> Rect {
    let x = if side == LEFT { from.x - distance - width + 1 } else { from.x + distance };
    Rect { x, y: from.y, width, height }
}

/// Those of `labels`, which are in order of column, that take any of these columns.
fn over(labels: &[Beside], (left, right): (isize, isize)) -> impl Iterator<Item = &Beside> {
    let first = labels.partition_point(|label| label.rect.right() < left);
    labels[first..].iter().take_while(move |label| label.rect.x <= right)
}

impl Pen<'_> {
    fn members(&self, row: usize) -> impl Iterator<Item = usize> {
        self.subject.frame.rows[row].iter().filter_map(|block| match *block {
            Block::Member(member) => Some(member),
            Block::Lane(_) => None,
        })
    }

    /// Draws the boxes of a row at `top`, and returns the first line under them.
    fn row(&mut self, row: usize, top: isize) -> isize {
        let Subject { frame, wording, .. } = self.subject;
        let members: Vec<_> = self.members(row).collect();
        let (markers, boxes): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|&member| frame.part.members[member].marker);
        let mut below = top + 1;
        for member in boxes {
            let sides = [LEFT, RIGHT].map(|side| self.plan.side_height(wording, member, side));
            let height = 2 + wording.boxes[member].height().max(1).max(sides[0]).max(sides[1]);
            let x = self.columns.side(member, LEFT);
            let width = self.columns.side(member, RIGHT) - x + 1;
            self.sketch.rects[member] = Rect { x, y: top, width, height };
            below = below.max(top + height);
            for side in [LEFT, RIGHT] {
                self.side(member, side, top + (height - sides[side]) / 2);
            }
            self.ports(member);
        }
        for member in markers {
            for (face, y) in [(TOP, top), (BOTTOM, below - 1)] {
                if let Some(&link) = frame.ports[member][face].first() {
                    let x = self.columns.line(link, row) - MARKER_WIDTH / 2;
                    self.sketch.rects[member] = Rect { x, y, width: MARKER_WIDTH, height: 1 };
                }
            }
            self.ports(member);
        }
        below
    }

    fn ports(&mut self, member: usize) {
        let frame = self.subject.frame;
        let rect = self.sketch.rects[member];
        for (face, y) in [(TOP, rect.y), (BOTTOM, rect.bottom())] {
            for &link in self.plan.ports_at(frame, member, face) {
                let x = self.columns.line(link, frame.part.members[member].row);
                self.sketch.links[link].points.push(Point { x, y });
            }
        }
    }

    /// Draws what leaves one side of a box, from `y` down.
    fn side(&mut self, member: usize, side: Side, mut y: isize) {
        let Subject { frame, wording, .. } = self.subject;
        let x = self.columns.side(member, side);
        let upward = self.plan.arms[member][TOP][side] as isize;
        for (depth, link) in (1..).zip(self.plan.arms_at(frame, member, TOP, side)) {
            self.arm(link, TOP, side, Point { x, y: y + upward - depth });
        }
        y += upward + upward.signum();

        let hangers = &wording.boxes[member].hangers;
        let low_loops = hangers.iter().flatten().filter(|label| label.height() <= 1);
        let reach = low_loops.map(|label| hanger_size(Some(label)).0).max().unwrap_or(ARM);
        for label in hangers.iter().filter(|_| self.plan.hangers[member] == side) {
            let height = hanger_size(label.as_ref()).1;
            let at = |distance: isize, y| Point { x: x + distance * outward(side), y };
            let mut trace = Trace::default();
            if let Some(label) = label {
                let (turn, start, distance) = match label.height() {
                    ..=1 => (reach, at(0, y), ARM),
                    _ => (ARM, at(ARM, y + 1), 2),
                };
                let last = y + height - 1;
                trace.points = vec![at(0, y), at(turn, y), at(turn, last), at(0, last)];
                trace.label = label_at(start, side, distance, label.width, label.height());
                trace.label_is_left = side == LEFT;
            } else {
                trace.points = vec![at(0, y), at(ARM + 1, y)];
                trace.marker = Some(label_at(at(0, y), side, ARM + 1, MARKER_WIDTH, 1));
            }
            self.sketch.hangers[member].push(trace);
            y += height + 1;
        }

        for (depth, link) in (0..).zip(self.plan.arms_at(frame, member, BOTTOM, side)) {
            self.arm(link, BOTTOM, side, Point { x, y: y + depth });
        }
    }

    fn arm(&mut self, link: usize, face: Face, side: Side, port: Point) {
        let part = &self.subject.frame.part;
        let turn = Point { x: self.columns.line(link, part.row(link, face)), ..port };
        let trace = &mut self.sketch.links[link];
        trace.points.extend(if face == TOP { [turn, port] } else { [port, turn] });
        if self.plan.spots[link] == Spot::Arm(face) {
            let head = isize::from(part.links[link].tail != face);
            let width = self.subject.wording.links[link].width;
            trace.label = label_at(port, side, ARM + head, width, 1);
        }
    }

    /// Fills the gap under `row` from `top`, and returns where the next row begins.
    fn gap(&mut self, row: usize, top: isize) -> isize {
        let frame = self.subject.frame;
        let band = &frame.bands[row][BOTTOM];
        let lines =
            band.iter().flat_map(|&link| [row, row + 1].map(|r| self.columns.line(link, r)));
        let runs = tracks::route(self.columns.runs(row), lines);
        let tracks = runs.last().map_or(0, |run| run.track + 1);
        let (upper, lower) = self.labels(row);

        // A label that lies along another arrow's line or label could be taken for that arrow's.
        let lies_along = |labels: &[Beside], track: isize| {
            let mut runs = runs.iter().filter(|run| run.track == track);
            runs.any(|run| over(labels, run.extent()).any(|label| label.link != run.link))
        };
        let is_under =
            |label: &Beside| over(&upper, (label.rect.x - 1, label.rect.right() + 1)).count() > 0;
        let stacked = tracks == 0 && lower.iter().any(is_under);
        let rects: Vec<_> = self.members(row).map(|member| self.sketch.rects[member]).collect();
        let has_start = self
            .members(row)
            .any(|member| frame.part.members[member].marker && frame.ports[member][TOP].is_empty());
        // A corner just under a box looks joined to it, and so does a line just under a marker.
        let crowds_the_row = |run: &Run| {
            let next = rects.get(rects.partition_point(|rect| rect.right() < run.to));
            run.track == 0 && (has_start || next.is_some_and(|rect| rect.x <= run.to))
        };
        let has_heads = |row: usize, face: Face| {
            let mut ports = self.members(row).flat_map(|m| self.plan.ports_at(frame, m, face));
            ports.any(|&link| frame.part.links[link].tail != face)
        };
        let height = |labels: &[Beside]| labels.iter().map(|l| l.rect.height).max().unwrap_or(0);

        let lead = has_heads(row, BOTTOM) || (upper.is_empty() && runs.iter().any(crowds_the_row));
        let upper_top = top + isize::from(lead);
        let track_top = upper_top + height(&upper) + isize::from(stacked || lies_along(&upper, 0));
        let lower_top = track_top + tracks + isize::from(lies_along(&lower, tracks - 1));
        let tail = has_heads(row + 1, TOP) || (tracks > 0 && lower.is_empty());
        let next = (lower_top + height(&lower) + isize::from(tail)).max(top + 2);

        for (labels, y) in [(upper, upper_top), (lower, lower_top)] {
            for Beside { link, rect, side } in labels {
                self.sketch.links[link].label_is_left = side == LEFT;
                self.sketch.links[link].label = Rect { y, ..rect };
            }
        }
        for run in runs {
            let corners = [run.from, run.to].map(|x| Point { x, y: track_top + run.track });
            self.sketch.links[run.link].points.extend(corners);
        }
        next
    }

    /// The labels above and below the tracks under `row`, gathered in one band if they fit.
    fn labels(&self, row: usize) -> (Vec<Beside>, Vec<Beside>) {
        let in_band = |row: usize, face: Face| -> Vec<Beside> {
            let links = self.subject.frame.bands[row][face].iter();
            let labels = links.filter_map(|&link| {
                let words = &self.subject.wording.links[link];
                let is_here =
                    |&side: &Side| self.plan.spots[link] == Spot::Beside { row, face, side };
                let side =
                    [LEFT, RIGHT].into_iter().find(is_here).filter(|_| words.height() > 0)?;
                let line = Point { x: self.columns.line(link, row), y: 0 };
                let rect = label_at(line, side, 2, words.width, words.height());
                Some(Beside { link, side, rect })
            });
            labels.collect()
        };
        let (upper, lower) = (in_band(row, BOTTOM), in_band(row + 1, TOP));
        if upper.is_empty() || lower.is_empty() {
            return (upper, lower);
        }
        let mut all = [upper.as_slice(), &lower].concat();
        all.sort_by_key(|label| label.rect.x);
        let is_straight =
            |l: &Beside| self.columns.line(l.link, row) == self.columns.line(l.link, row + 1);
        if lower.iter().all(is_straight) && self.fit(&all, row, BOTTOM) {
            (all, Vec::new())
        } else if upper.iter().all(is_straight) && self.fit(&all, row + 1, TOP) {
            (Vec::new(), all)
        } else {
            (upper, lower)
        }
    }

    /// Whether a band has room for these labels.
    fn fit(&self, labels: &[Beside], row: usize, face: Face) -> bool {
        let rooms: FxHashMap<_, _> =
            labels.iter().map(|l| ((l.link, l.side), label_room(l.rect.width))).collect();
        let room = |link: usize, side: Side| rooms.get(&(link, side)).copied().unwrap_or(0);
        self.subject.frame.bands[row][face].windows(2).all(|pair| {
            let distance = self.columns.line(pair[1], row) - self.columns.line(pair[0], row);
            distance >= line_gap(room(pair[0], RIGHT), room(pair[1], LEFT))
        })
    }
}
