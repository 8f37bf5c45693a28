//! Finds the column of every box side and upright line.
//!
//! Rules keep boxes, lines and labels apart, and wishes keep lines straight and boxes small. A
//! bend is as ugly as any other however far the line moves, which no linear cost can say, so the
//! problem is solved three times: as it stands, with more weight on lines that are nearly
//! straight, and with none on those that stayed bent.

use super::order::{Block, Frame};
use super::part::{BOTTOM, Face, LEFT, RIGHT, Side, TOP};
use super::plan::{ARM, INTERRUPTION, MARKER_WIDTH, Plan, Spot, Subject, hanger_size};
use super::solver::{Solver, Variable, Wish};
use super::tracks::{self, Run};

// What one column costs: of a port off centre, of the main path shifting within a box, of an arm,
// of a box wider than its text, of a jog, and of a part wider than it may be.
const OFF_CENTRE: isize = 1;
const LONE_PORT_OFF_CENTRE: isize = 8;
const DRIFT: isize = 14;
const REACH: isize = 2;
const STRETCH: isize = 10;
const JOG: isize = 6;
const OVERFLOW: isize = 400;
/// The longest jog that a box is widened to take out.
const SHORT_JOG: isize = 12;
const UNTYING_ROUNDS: usize = 3;

pub struct Columns<'a> {
    frame: &'a Frame,
    solver: Solver,
    /// Each link has a variable for its upper end, one for its lane and one for its lower end.
    links: Vec<Variable>,
}

/// The two ends of a link in one gap, and the wishes that they be in one column.
struct Jog {
    ends: [Variable; 2],
    wishes: [Wish; 2],
    importance: isize,
}

/// Each member has a variable for each side and one for its axis.
fn side_of(member: usize, side: Side) -> Variable {
    3 * member + side
}

fn axis_of(member: usize) -> Variable {
    3 * member + 2
}

impl<'a> Columns<'a> {
    /// `hint` is the placement for a similar plan, or empty. It only saves work and breaks ties.
    pub fn new(subject: Subject<'a>, plan: &Plan, hint: &[isize]) -> Self {
        let frame = subject.frame;
        let mut solver = Solver::default();
        solver.variables(3 * frame.part.members.len());
        let spans = (0..frame.part.links.len()).map(|link| frame.part.span(link));
        let links = spans.map(|span| solver.variables(span.min(2) + 1)).collect();
        let mut columns = Self { frame, solver, links };
        for member in 0..frame.part.members.len() {
            columns.shape(subject, plan, member);
        }
        columns.separate(subject, plan);
        for (value, &hint) in columns.solver.values.iter_mut().zip(hint) {
            *value = hint;
        }
        columns.straighten();
        columns.untie();
        columns
    }

    pub fn side(&self, member: usize, side: Side) -> isize {
        self.solver.values[side_of(member, side)]
    }

    /// The column in which `link` meets or passes `row`.
    pub fn line(&self, link: usize, row: usize) -> isize {
        self.solver.values[self.variable(link, row)]
    }

    /// The links that change column below `row`, from left to right.
    pub fn runs(&self, row: usize) -> Vec<Run> {
        let run = |&link: &usize| Run::new(link, self.line(link, row), self.line(link, row + 1));
        self.frame.bands[row][BOTTOM].iter().map(run).filter(|run| run.from != run.to).collect()
    }

    /// The placement, to serve as a hint, and the work that it took.
    pub fn finish(self) -> (Vec<isize>, usize) {
        (self.solver.values, self.solver.work)
    }

    fn variable(&self, link: usize, row: usize) -> Variable {
        let part = &self.frame.part;
        let (passed, span) = (row - part.row(link, BOTTOM), part.span(link));
        self.links[link] + if passed == span { span.min(2) } else { passed.min(1) }
    }

    fn end(&self, link: usize, face: Face) -> Variable {
        self.variable(link, self.frame.part.row(link, face))
    }

    /// Makes a box hold its text and its ports, with its arms outside it.
    fn shape(&mut self, Subject { frame, wording, .. }: Subject, plan: &Plan, member: usize) {
        let (left, right, axis) = (side_of(member, LEFT), side_of(member, RIGHT), axis_of(member));
        let marker = frame.part.members[member].marker;
        let (width, margin) =
            if marker { (MARKER_WIDTH, 1) } else { (wording.boxes[member].width(), 2) };
        self.solver.rule(left, axis, width / 2);
        self.solver.rule(axis, right, (width - 1) / 2);
        self.solver.pull(left, right, STRETCH);
        let is_plain = [TOP, BOTTOM].iter().all(|&f| plan.ports_at(frame, member, f).len() <= 1);
        if let [Some(entry), Some(exit)] = [TOP, BOTTOM].map(|face| frame.main_link(member, face)) {
            self.solver.align(self.end(entry, TOP), self.end(exit, BOTTOM), DRIFT);
        }
        for face in [TOP, BOTTOM] {
            let ports = plan.ports_at(frame, member, face);
            if let (Some(&first), Some(&last)) = (ports.first(), ports.last()) {
                self.solver.rule(left, self.end(first, face), margin);
                self.solver.rule(self.end(last, face), right, margin);
            }
            for &link in ports {
                let weight = match (ports.len(), frame.part.links[link].main) {
                    (1, _) if is_plain => 4 * LONE_PORT_OFF_CENTRE,
                    (1, _) => LONE_PORT_OFF_CENTRE,
                    (_, true) => 3 * OFF_CENTRE,
                    _ => OFF_CENTRE,
                };
                self.solver.align(axis, self.end(link, face), weight);
            }
            for side in [LEFT, RIGHT] {
                for link in plan.arms_at(frame, member, face, side) {
                    let mut length = ARM;
                    if plan.spots[link] == Spot::Arm(face) {
                        let head = isize::from(frame.part.links[link].tail != face);
                        length += INTERRUPTION + wording.links[link].width + head;
                    }
                    let turn = self.end(link, face);
                    let (a, b) = if side == LEFT { (turn, left) } else { (right, turn) };
                    self.solver.rule(a, b, length);
                    self.solver.pull(a, b, REACH);
                }
            }
        }
    }

    /// What sticks out on one side of a block: a variable, and the columns used beyond it.
    fn extents(
        &self,
        subject: Subject,
        plan: &Plan,
        block: Block,
        row: usize,
        side: Side,
    ) -> Vec<(Variable, isize)> {
        let member = match block {
            Block::Lane(link) => return vec![(self.variable(link, row), 0)],
            Block::Member(member) => member,
        };
        let hangers = subject.wording.boxes[member].hangers.iter();
        let reach = hangers.map(|hanger| hanger_size(hanger.as_ref()).0).max();
        let reach = reach.filter(|_| plan.hangers[member] == side).unwrap_or(0);
        let arms = [TOP, BOTTOM].into_iter().filter_map(|face| {
            let outermost = plan.arms_at(self.frame, member, face, side).next()?;
            Some((self.end(outermost, face), 0))
        });
        arms.chain([(side_of(member, side), reach)]).collect()
    }

    /// Keeps neighbours apart, in each row and in the bands above and below it.
    fn separate(&mut self, subject: Subject, plan: &Plan) {
        let frame = self.frame;
        let margins = plan.squeeze.map(|width| {
            let left = self.solver.variables(2);
            self.solver.wish(left + 1, left, 1 - width, OVERFLOW);
            (left, left + 1)
        });
        let mut rules = Vec::new();
        for (row, blocks) in frame.rows.iter().enumerate() {
            let mut before: Vec<_> = margins.iter().map(|&(left, _)| (left, 0)).collect();
            for (at, &block) in blocks.iter().enumerate() {
                let gap = match (at.checked_sub(1).map(|at| blocks[at]), block) {
                    (None, _) => 0,
                    (Some(Block::Lane(_)), Block::Lane(_)) => 2,
                    _ => 3,
                };
                for (b, taken) in self.extents(subject, plan, block, row, LEFT) {
                    rules.extend(before.iter().map(|&(a, used)| (a, b, used + gap + taken)));
                }
                before = self.extents(subject, plan, block, row, RIGHT);
            }
            if let Some((_, right)) = margins {
                rules.extend(before.iter().map(|&(a, used)| (a, right, used)));
            }

            for face in [TOP, BOTTOM] {
                let label = |link: usize, side| {
                    let here = plan.spots[link] == Spot::Beside { row, face, side };
                    if here { label_room(subject.wording.links[link].width) } else { 0 }
                };
                let band = &frame.bands[row][face];
                for pair in band.windows(2) {
                    let gap = line_gap(label(pair[0], RIGHT), label(pair[1], LEFT));
                    rules.push((self.variable(pair[0], row), self.variable(pair[1], row), gap));
                }
                if let (Some((left, right)), Some(&a), Some(&b)) =
                    (margins, band.first(), band.last())
                {
                    rules.push((left, self.variable(a, row), label(a, LEFT)));
                    rules.push((self.variable(b, row), right, label(b, RIGHT)));
                }
            }
        }
        // Two lanes are neighbours in row after row, and only the widest gap matters.
        rules.sort_unstable_by_key(|&(a, b, gap)| (a, b, -gap));
        rules.dedup_by_key(|&mut (a, b, _)| (a, b));
        for (a, b, gap) in rules {
            self.solver.rule(a, b, gap);
        }
    }

    fn straighten(&mut self) {
        let part = &self.frame.part;
        let mut jogs = Vec::new();
        for (index, link) in part.links.iter().enumerate() {
            let importance = if link.main { 4 } else { 1 };
            for upper in self.links[index]..self.end(index, TOP) {
                let wishes = self.solver.align(upper, upper + 1, JOG * importance);
                jogs.push(Jog { ends: [upper, upper + 1], wishes, importance });
            }
        }
        self.solver.solve();
        for last in [false, true] {
            let shift = |solver: &Solver, jog: &Jog| {
                solver.values[jog.ends[1]] - solver.values[jog.ends[0]]
            };
            if jogs.iter().all(|jog| shift(&self.solver, jog) == 0) {
                break;
            }
            for jog in &jogs {
                let shift = shift(&self.solver, jog);
                let weight = match shift.abs() {
                    0 => 8 * JOG * jog.importance,
                    length @ ..=SHORT_JOG if !last => (STRETCH + 48 / length) * jog.importance,
                    _ => JOG / 2,
                };
                for wish in jog.wishes {
                    self.solver.reweigh(wish, weight);
                }
                if last && shift != 0 {
                    // A jog of one column is two corners with no line between them.
                    let [a, b] = if shift > 0 { jog.ends } else { [jog.ends[1], jog.ends[0]] };
                    self.solver.wish(a, b, 2, 4 * STRETCH);
                }
            }
            self.solver.solve();
        }
    }

    /// Moves apart lines that would swap columns, which saves going round.
    fn untie(&mut self) {
        for _ in 0..UNTYING_ROUNDS {
            let mut tied = false;
            for row in 0..self.frame.rows.len() {
                for (leaving, entering) in tracks::knots(&self.runs(row)) {
                    let (a, b) = (self.variable(leaving, row), self.variable(entering, row + 1));
                    let in_order = self.solver.values[a] <= self.solver.values[b];
                    let (a, b) = if in_order { (a, b) } else { (b, a) };
                    self.solver.wish(a, b, 2, 4 * STRETCH);
                    tied = true;
                }
            }
            if !tied {
                break;
            }
            self.solver.solve();
        }
    }
}

/// The columns that a label takes beside its line, with the blank between them.
pub fn label_room(width: isize) -> isize {
    if width == 0 { 0 } else { width + 1 }
}

/// The least distance between two lines whose labels take this room between them. A label is
/// always nearer to its own line than to anything else, and more so on the unusual left.
pub fn line_gap(left: isize, right: isize) -> isize {
    left + right + 2 + isize::from(left > 0) + 2 * isize::from(right > 0)
}
