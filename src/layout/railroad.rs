//! Lays out a railroad from its structure, from left to right, so that no lines cross.
//!
//! ```text
//!                    ╭─────◀─────╮
//!      ┌───────┐     │  ┌──────┐ │
//! ●─┬─▶│ minus ├─┬───┴─▶│ body ├─┴─▶ ◉
//!   │  └───────┘ │      └──────┘
//!   ╰─────▶──────╯
//! ```
//!
//! Ways back go above the line, and other ways below, so no four arms meet. A stretch from a fork
//! straight to a merge could be followed either way, so each has a head. A sequence that is too
//! long goes on in the next row.

use super::plan::MARKER_WIDTH;
use super::words::{BoxWords, Words, columns};
use super::{Head, Layout, Line, Options, Owner, Point, Rect, Shape, letter};
use crate::models::Drawing;
use crate::models::drawing::NodeId;
use crate::models::railroad::{Part, Railroad, Track};

/// The columns from one fork, merge or bend to the next.
const STEP: isize = 2;
/// The columns from the last of these to the side of a box: a piece of line, and a head.
const LEAD: isize = 3;
/// Text in a box is wrapped to this many columns, or to as few as the first if room is short.
const MEASURES: (isize, isize) = (12, 48);

/// A part of the picture. Its line comes in at (0, 0), and whatever follows begins at `exit`.
#[derive(Default)]
struct Piece {
    layout: Layout,
    exit: Point,
    /// Its last column, and its first and last rows.
    right: isize,
    top: isize,
    bottom: isize,
    /// Whether the line at `exit` has passed no box or merge since it forked.
    has_forked: bool,
}

pub fn lay_out(railroad: &Railroad, drawing: &Drawing, options: &Options) -> Layout {
    let pen = Pen { drawing, options };
    let mut whole = Piece::default();
    whole.marker(railroad.start, 0);
    // In ASCII, a short piece of line would pass for a part of the marker's text.
    whole.run_to(whole.exit.x + isize::from(options.is_ascii));
    let room = options.width.min(1 << 30) as isize - whole.right - LEAD - MARKER_WIDTH;
    whole.append(pen.track(&railroad.track, room, false));
    whole.arrow();
    whole.marker(railroad.end, whole.exit.x);
    let (width, height) = (whole.right + 1, whole.bottom - whole.top + 1);
    whole.layout.shift(Point { x: 0, y: -whole.top });
    Layout { width, height, ..whole.layout }
}

struct Pen<'a> {
    drawing: &'a Drawing,
    options: &'a Options,
}

impl Pen<'_> {
    /// Draws a track within `room` columns if it can. `has_forked` is said of the line before it.
    fn track(&self, track: &Track<Part>, room: isize, has_forked: bool) -> Piece {
        match track {
            Track::Leaf(Part::Box(node)) => self.leaf(*node, room),
            Track::Leaf(Part::Label(text)) => self.label(text),
            Track::Sequence(items) => self.sequence(items, room, has_forked),
            Track::Choice(items) => self.choice(items.iter(), room),
            Track::Optional(item) => match &**item {
                Track::Choice(items) => self.choice(items.iter().chain([&Track::default()]), room),
                item => self.choice([item, &Track::default()].into_iter(), room),
            },
            Track::Loop { body, back } => self.looped(body, back, room, has_forked),
        }
    }

    fn leaf(&self, node: NodeId, room: isize) -> Piece {
        let measure = (room - LEAD - 3).clamp(MEASURES.0, MEASURES.1);
        let label = Words::new(&self.drawing.nodes[node].label, Owner::Box, measure, self.options);
        let words = BoxWords { label, body: Words::default(), hangers: Vec::new() };
        let height = words.height().max(1) + 2;
        let rect = Rect { x: LEAD, y: (1 - height) / 2, width: words.width(), height };
        let mut piece = Piece { top: rect.y, bottom: rect.bottom(), ..Piece::default() };
        piece.arrow();
        piece.layout.shapes.push(letter::shape(node, rect, &words));
        piece.go_to(Point { x: rect.right(), y: 0 });
        piece
    }

    fn label(&self, text: &str) -> Piece {
        let text = (self.options.escape)(text.to_owned(), Owner::Arrow);
        let (mut piece, at) = (Piece::default(), Point { x: LEAD + 1, y: 0 });
        piece.run_to(at.x + columns(&text) + 1);
        piece.layout.rails.labels.push(Line { at, text });
        piece
    }

    fn sequence(&self, items: &[Track<Part>], room: isize, has_forked: bool) -> Piece {
        // A row that is not the first begins a step in, and one that is not the last turns a step on.
        let row_room = if items.len() > 1 { room - 2 * STEP } else { room };
        let mut pieces: Vec<Piece> = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let has_forked = pieces.last().map_or(has_forked, |last| last.has_forked);
            let piece = self.track(item, row_room, has_forked);
            // A label stays in the row of the box whose line it is on.
            let is_tied = match (items[..index].last(), item, items.get(index + 1)) {
                (Some(Track::Leaf(Part::Label(_))), Track::Leaf(_), _) => true,
                (_, Track::Leaf(Part::Label(_)), next) => !matches!(next, Some(Track::Leaf(_))),
                _ => false,
            };
            match pieces.last_mut() {
                Some(last) if is_tied && last.right + piece.right <= row_room => last.append(piece),
                _ => pieces.push(piece),
            }
        }
        let widths: Vec<_> = pieces.iter().map(|piece| piece.right).collect();
        let fits = widths.iter().sum::<isize>() <= room;
        let row_room = if fits { room } else { even_room(&widths, row_room) };
        let mut rows = vec![Piece { has_forked, ..Piece::default() }];
        for piece in pieces {
            match rows.last_mut() {
                Some(row) if row.right == 0 || row.right + piece.right <= row_room => {
                    row.append(piece);
                }
                _ => rows.push(piece),
            }
        }
        rows.into_iter().reduce(Piece::wrap).unwrap_or_default()
    }

    fn choice<'t>(&self, branches: impl Iterator<Item = &'t Track<Part>>, room: isize) -> Piece {
        let branches: Vec<_> =
            branches.map(|branch| self.track(branch, room - 3 * STEP, true)).collect();
        let merge = STEP + branches.iter().map(Piece::reach).max().unwrap_or(0);
        let mut piece = Piece::default();
        piece.run_to(STEP);
        let mut main = None;
        for mut branch in branches {
            branch.finish(merge - STEP);
            let y = if main.is_some() { piece.bottom + self.gap(&branch) - branch.top } else { 0 };
            if main.is_some() {
                branch.clip(1, branch.right - 1);
            }
            let exit = y + branch.exit.y;
            piece.place(branch, Point { x: STEP, y });
            if let Some(main) = main {
                piece.line([(STEP - 1, 0), (STEP, 0), (STEP, y), (STEP + 1, y)]);
                piece.line([(merge - 1, exit), (merge, exit), (merge, main), (merge + 1, main)]);
            }
            main = main.or(Some(exit));
        }
        piece.go_to(Point { x: merge, y: main.unwrap_or(0) });
        piece
    }

    fn looped(&self, body: &Track<Part>, back: &Track<Part>, room: isize, forked: bool) -> Piece {
        let mut piece = Piece { has_forked: forked, ..Piece::default() };
        piece.finish(piece.reach());
        let merge = piece.exit.x;
        let body = self.track(body, room - merge - STEP, false);
        let inner = self.track(back, isize::MAX / 2, true);
        let length = (body.right + STEP).max(inner.reach());
        let (mut body, mut back) = (body.centred(length), inner.centred(length));
        body.run_to(length);
        back.finish(length);
        back.clip(1, length - 1);
        back.mirror();
        let (fork, exit, y) =
            (merge + length, body.exit.y, body.top - self.gap(&back) - back.bottom);
        piece.append(body);
        piece.place(back, Point { x: merge, y });
        piece.line([(fork - 1, exit), (fork, exit), (fork, y), (fork - 1, y)]);
        piece.line([(merge + 1, y), (merge, y), (merge, 0), (merge + 1, 0)]);
        Piece { has_forked: true, ..piece }
    }

    /// The rows from a branch to the next. Two boxes that touch in ASCII look like one.
    fn gap(&self, branch: &Piece) -> isize {
        1 + isize::from(self.options.is_ascii && !branch.layout.shapes.is_empty())
    }
}

/// The least room in which these widths take no more rows than they do in `room`.
fn even_room(widths: &[isize], room: isize) -> isize {
    let rows = |room: isize| {
        let add = |(rows, used), &width| match used + width {
            used if used <= room => (rows, used),
            _ => (rows + 1, width),
        };
        widths.iter().fold((1, 0), add).0
    };
    let rooms = Vec::from_iter(0..room.max(0));
    let fewest = rows(room);
    rooms.partition_point(|&narrow| rows(narrow) > fewest) as isize
}

impl Piece {
    fn line<const POINTS: usize>(&mut self, points: [(isize, isize); POINTS]) {
        self.layout.rails.lines.push(points.map(|(x, y)| Point { x, y }).into());
    }

    fn go_to(&mut self, exit: Point) {
        self.exit = exit;
        self.right = self.right.max(exit.x);
    }

    fn run_to(&mut self, x: isize) {
        let Point { x: from, y } = self.exit;
        if x != from {
            self.line([(from, y), (x, y)]);
        }
        self.go_to(Point { x, y });
    }

    fn head(&mut self, x: isize, y: isize, points_left: bool) {
        self.layout.rails.heads.push(Head { at: Point { x, y }, points_left });
    }

    /// Leads up to the side of a box.
    fn arrow(&mut self) {
        let Point { x, y } = self.exit;
        self.run_to(x + LEAD - 1);
        self.head(x + LEAD - 1, y, false);
        self.go_to(Point { x: x + LEAD, y });
    }

    fn marker(&mut self, node: NodeId, x: isize) {
        let rect = Rect { x, y: self.exit.y, width: MARKER_WIDTH, height: 1 };
        self.layout.shapes.push(Shape { node, rect, text: Vec::new(), rule: None });
        self.go_to(Point { x: rect.right(), y: rect.y });
    }

    /// The first column at which its line may merge.
    fn reach(&self) -> isize {
        (self.right + STEP).max(self.exit.x + if self.has_forked { 2 * STEP } else { STEP })
    }

    /// Runs on to a merge at `x`.
    fn finish(&mut self, x: isize) {
        if std::mem::take(&mut self.has_forked) {
            self.head(self.exit.x.midpoint(x), self.exit.y, false);
        }
        self.run_to(x);
    }

    /// In the middle of a line of this length, which is drawn up to the piece.
    fn centred(self, length: isize) -> Self {
        let mut piece = Self::default();
        piece.run_to(if self.right > 0 { (length - self.reach()).max(0) / 2 } else { 0 });
        piece.append(self);
        piece
    }

    /// Cuts its line back to these columns, where it meets a bend that is drawn round.
    fn clip(&mut self, first: isize, last: isize) {
        self.layout
            .rails
            .lines
            .iter_mut()
            .flatten()
            .for_each(|at| at.x = at.x.min(last).max(first));
    }

    fn place(&mut self, mut other: Self, at: Point) {
        other.layout.shift(at);
        self.layout.absorb(other.layout);
        self.right = self.right.max(at.x + other.right);
        self.top = self.top.min(at.y + other.top);
        self.bottom = self.bottom.max(at.y + other.bottom);
    }

    /// Goes on with `next` in the same row.
    fn append(&mut self, next: Self) {
        self.run_to(self.right);
        self.go_on(next, self.exit);
    }

    /// Goes on with `next` in a new row.
    fn wrap(mut self, mut next: Self) -> Self {
        next.clip(1, next.right);
        let (Point { x, y }, back) = (self.exit, self.bottom + 1);
        let (turn, row) = (x + STEP, back + 1 - next.top);
        let way = [(x, y), (turn, y), (turn, back), (STEP, back), (STEP, row), (STEP + 1, row)];
        self.line(way);
        self.head(STEP.midpoint(turn), back, true);
        self.right = self.right.max(turn);
        self.go_on(next, Point { x: STEP, y: row });
        self
    }

    fn go_on(&mut self, next: Self, at: Point) {
        self.exit = Point { x: at.x + next.exit.x, y: at.y + next.exit.y };
        self.has_forked = next.has_forked;
        self.place(next, at);
    }

    /// Turns it round, so that it leads from its last column to its first.
    fn mirror(&mut self) {
        let (right, Layout { shapes, rails, .. }) = (self.right, &mut self.layout);
        for Shape { rect, text, .. } in shapes {
            let by = right - rect.right() - rect.x;
            rect.x += by;
            text.iter_mut().for_each(|line| line.at.x += by);
        }
        rails.labels.iter_mut().for_each(|line| line.at.x = right + 1 - line.at.x - line.width());
        rails.lines.iter_mut().flatten().for_each(|point| point.x = right - point.x);
        for Head { at, points_left } in &mut rails.heads {
            (at.x, *points_left) = (right - at.x, !*points_left);
        }
    }
}
