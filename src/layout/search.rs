//! Chooses a plan: first by rule of thumb, then by trying one change at a time and keeping those
//! that make the sketch look better.
//!
//! The trials share a fixed allowance of work, so a small drawing is polished and a large one
//! costs little more than its first sketch.

use super::order::{Block, Frame};
use super::part::{BOTTOM, Face, LEFT, Link, RIGHT, Side, TOP, opposite};
use super::plan::{Plan, Spot, Subject, roomy_spot};
use super::sketch::{Sketch, sketch};

// What each blemish costs, in cells of line.
const BEND: isize = 28;
const ARM_BEND: isize = 18;
const MAIN_BEND: isize = 60;
const CRAMPED_BEND: isize = 30;
const ROW: isize = 18;
const COLUMN: isize = 2;
const WIDER_BOX: isize = 2;
const TALLER_BOX: isize = 12;
const LOPSIDED_PORT: isize = 5;
const DRIFT: isize = 20;
const INNER_LEFT_LABEL: isize = 40;
const LEFT_LABEL: isize = 14;
const LABEL_A_ROW_AWAY: isize = 8;
const LABEL_OFF_ARM: isize = 4;
const ENTERED_SIDEWAYS: isize = 20;
const OVERFLOW: isize = 80;

/// Past this much work, no further rule of thumb is tried.
const ROUGH_WORK: usize = 8_000_000;

pub struct Draft {
    pub plan: Plan,
    pub sketch: Sketch,
    pub cost: isize,
    /// The work that has gone into it, trials included.
    pub work: usize,
}

impl Draft {
    fn new(subject: Subject, plan: Plan, hint: &[isize]) -> Self {
        let sketch = sketch(subject, &plan, hint);
        Self { cost: cost(subject, &plan, &sketch), work: sketch.work, plan, sketch }
    }

    pub fn fits(&self, subject: Subject) -> bool {
        self.sketch.bounds.width <= subject.width
    }

    /// Takes `plan` if it is better.
    fn consider(&mut self, subject: Subject, plan: Plan) {
        let other = Self::new(subject, plan, &self.sketch.hint);
        let work = self.work + other.work;
        if other.cost < self.cost {
            *self = other;
        }
        self.work = work;
    }

    /// The best of a few plans made by rule of thumb.
    pub fn rough(subject: Subject) -> Self {
        let plain = Plan::plain(subject.frame);
        let mut draft = Self::new(subject, plain.clone(), &[]);
        let rules = [(usize::MAX, true), (1, false), (usize::MAX, false), (1, true)];
        let mut plans =
            Vec::from(rules.map(|(most, lanes)| with_arms(subject, &draft, most, lanes)));
        let combs = [&draft.plan, &plans[0]].map(|plan| with_combs(subject, plan));
        plans.extend(combs);
        for (index, plan) in plans.iter().enumerate() {
            if draft.work < ROUGH_WORK && *plan != plain && !plans[..index].contains(plan) {
                draft.consider(subject, plan.clone());
            }
        }
        if !draft.fits(subject) && subject.frame.can_fit(subject.width) {
            draft.consider(subject, Plan { squeeze: Some(subject.width), ..draft.plan.clone() });
        }
        draft
    }

    /// Tries changes until none helps or its work passes `allowance`.
    pub fn polish(&mut self, subject: Subject, allowance: usize) {
        let part = &subject.frame.part;
        let subjects = part.links.len() + part.members.len();
        let mut unchanged = 0;
        for turn in (0..subjects).cycle() {
            let before = self.cost;
            let plans = match turn.checked_sub(part.links.len()) {
                None => link_changes(subject, &self.plan, turn, !self.fits(subject)),
                Some(member) => hanger_changes(subject, &self.plan, member),
            };
            for plan in plans {
                if self.work > allowance {
                    return;
                }
                self.consider(subject, plan);
            }
            unchanged = if self.cost < before { 0 } else { unchanged + 1 };
            if unchanged == subjects {
                return;
            }
        }
    }
}

/// Gives each corner up to `most` arms, where links in `draft` leave a face only to turn that way,
/// and with `lanes` also where they pass rows on that side.
fn with_arms(
    Subject { frame, wording, .. }: Subject,
    draft: &Draft,
    most: usize,
    lanes: bool,
) -> Plan {
    let mut plan = draft.plan.clone();
    let sides = lane_sides(frame);
    for (member, rect) in draft.sketch.rects.iter().enumerate() {
        for (face, side) in [(BOTTOM, LEFT), (BOTTOM, RIGHT), (TOP, LEFT), (TOP, RIGHT)] {
            while plan.arms[member][face][side] < most {
                let Some(index) = plan.add_arm(frame, member, face, side) else { break };
                let (link, points) = (&frame.part.links[index], &draft.sketch.links[index].points);
                let next = if face == BOTTOM { points.get(2) } else { points.iter().rev().nth(2) };
                let turns = next.is_some_and(|next| match side {
                    LEFT => next.x < rect.x + 2,
                    _ => next.x > rect.right() - 2,
                });
                let is_last = plan.ports_at(frame, member, face).is_empty();
                let passes = lanes && sides[index] == Some(side);
                let wanted = (turns || passes) && !link.main && !(is_last && link.tail == BOTTOM);
                // A tall box with many heads in its side is worse than a wide one.
                if !wanted || (lanes && face != link.tail && plan.arms[member][face][side] > 1) {
                    plan.remove_arm(frame, member, face, side);
                    break;
                }
                if most > 1 && face == link.tail && wording.links[index].height() == 1 {
                    plan.spots[index] = Spot::Arm(face);
                }
            }
        }
        let arms = |side: Side| plan.arms[member][TOP][side] + plan.arms[member][BOTTOM][side];
        if arms(LEFT) < arms(RIGHT) {
            plan.hangers[member] = LEFT;
        }
    }
    plan
}

/// Stacks the labels of each crowded face on arms, like the teeth of a comb.
fn with_combs(Subject { frame, wording, .. }: Subject, plan: &Plan) -> Plan {
    let mut plan = plan.clone();
    for (member, faces) in frame.ports.iter().enumerate() {
        for (face, ports) in faces.iter().enumerate() {
            let is_tooth = |link: usize| {
                wording.links[link].height() == 1
                    && (face == BOTTOM || frame.part.links[link].tail == TOP)
            };
            if ports.iter().filter(|&&link| is_tooth(link)).count() < 4 {
                continue;
            }
            let kept = ports.iter().position(|&link| frame.part.links[link].main).unwrap_or(0);
            plan.arms[member][face] = [kept, ports.len() - 1 - kept];
            for (at, &link) in ports.iter().enumerate() {
                if at == kept {
                    plan.spots[link] = roomy_spot(frame, link);
                } else if is_tooth(link) {
                    plan.spots[link] = Spot::Arm(face);
                }
            }
        }
    }
    plan
}

/// For each link that passes rows, the side on which it passes the boxes next to its tail.
fn lane_sides(frame: &Frame) -> Vec<Option<Side>> {
    let mut sides = vec![None; frame.part.links.len()];
    for (row, blocks) in frame.rows.iter().enumerate() {
        let boxes = blocks.iter().filter(|block| matches!(block, Block::Member(_))).count();
        let mut passed = 0;
        for &block in blocks {
            match block {
                Block::Member(_) => passed += 1,
                Block::Lane(link)
                    if frame.part.row(link, frame.part.links[link].tail).abs_diff(row) == 1 =>
                {
                    sides[link] = Some(if 2 * passed < boxes { LEFT } else { RIGHT });
                }
                Block::Lane(_) => {}
            }
        }
    }
    sides
}

/// The plans that differ from `plan` in the ends of one link, or in the spot of its label.
/// Only a part that `is_tight` may bend its main path or put labels left between lines.
fn link_changes(subject: Subject, plan: &Plan, link: usize, is_tight: bool) -> Vec<Plan> {
    let frame = subject.frame;
    let mut plans = Vec::new();
    for side in [RIGHT, LEFT].into_iter().filter(|_| is_tight || !frame.part.links[link].main) {
        let upper = toggled(frame, plan, link, BOTTOM, side);
        let both = [side, opposite(side)].map(|s| toggled(frame, upper.as_ref()?, link, TOP, s));
        let [same, across] = both;
        // Arms on opposite sides are only worth a trial when one replaces the other.
        let across = across.filter(|p| p.is_arm(frame, link, TOP) != p.is_arm(frame, link, BOTTOM));
        plans.extend(
            [upper, toggled(frame, plan, link, TOP, side), same, across].into_iter().flatten(),
        );
    }
    let height = subject.wording.links[link].height();
    if height == 0 {
        return plans;
    }

    let moved = |plan: &Plan, spot: Spot| {
        let mut moved = plan.clone();
        moved.spots[link] = spot;
        Some(moved).filter(|_| plan.spots[link] != spot)
    };
    let tail = frame.part.links[link].tail;
    let on_arm = |plan: &Plan| {
        let face = [tail, opposite(tail)].into_iter().find(|&f| plan.is_arm(frame, link, f))?;
        moved(plan, Spot::Arm(face)).filter(|_| height == 1)
    };
    let on_arms: Vec<_> = plans.iter().chain([plan]).filter_map(on_arm).collect();
    plans.extend(on_arms);

    let (top, bottom) = (frame.part.row(link, BOTTOM), frame.part.row(link, TOP));
    let mut bands = vec![(top, BOTTOM), (top + 1, TOP), (bottom - 1, BOTTOM), (bottom, TOP)];
    bands.truncate(if bottom - top == 1 { 2 } else { 4 });
    for (row, face) in bands {
        plans.extend(moved(plan, Spot::Beside { row, face, side: RIGHT }));
        if is_tight || frame.bands[row][face].first() == Some(&link) {
            plans.extend(moved(plan, Spot::Beside { row, face, side: LEFT }));
        }
    }
    plans
}

/// `plan` with one end of `link` changed from a port to an arm or back, if its neighbours allow.
fn toggled(frame: &Frame, plan: &Plan, link: usize, face: Face, side: Side) -> Option<Plan> {
    let member = frame.part.links[link].at[face];
    let mut plan = plan.clone();
    if plan.arms_at(frame, member, face, side).last() == Some(link) {
        plan.remove_arm(frame, member, face, side);
    } else if plan.add_arm(frame, member, face, side) != Some(link) {
        return None;
    }
    Some(plan)
}

fn hanger_changes(subject: Subject, plan: &Plan, member: usize) -> Vec<Plan> {
    if subject.frame.part.members[member].hangers.is_empty() {
        return Vec::new();
    }
    let mut plan = plan.clone();
    plan.hangers[member] = opposite(plan.hangers[member]);
    vec![plan]
}

fn cost(Subject { frame, wording, width, cells }: Subject, plan: &Plan, sketch: &Sketch) -> isize {
    let bounds = sketch.bounds;
    if bounds.width.saturating_mul(bounds.height) > cells {
        return isize::MAX;
    }
    let mut cost =
        ROW * bounds.height + COLUMN * bounds.width + OVERFLOW * (bounds.width - width).max(0);
    for (member, (rect, words)) in sketch.rects.iter().zip(&wording.boxes).enumerate() {
        cost += WIDER_BOX * (rect.width - words.width()).max(0);
        cost += TALLER_BOX * (rect.height - 2 - words.height().max(1)).max(0);
        cost += LEFT_LABEL * isize::from(plan.hangers[member] == LEFT && !words.hangers.is_empty());
        let comes_down =
            frame.ports[member][TOP].iter().any(|&l| frame.part.links[l].tail == BOTTOM);
        cost += ENTERED_SIDEWAYS
            * isize::from(comes_down && plan.ports_at(frame, member, TOP).is_empty());
        let column = |link: usize, face: Face| {
            let points = &sketch.links[link].points;
            (if face == BOTTOM { points.first() } else { points.last() }).map_or(0, |port| port.x)
        };
        for face in [TOP, BOTTOM] {
            let off = |link: usize| (2 * column(link, face) - rect.x - rect.right()).abs() / 2;
            cost += match plan.ports_at(frame, member, face) {
                &[link] => LOPSIDED_PORT * off(link).min(5),
                _ => frame.main_link(member, face).map_or(0, |link| 2 * off(link).min(5)),
            };
        }
        if let [Some(entry), Some(exit)] = [TOP, BOTTOM].map(|face| frame.main_link(member, face)) {
            cost += DRIFT * isize::from(column(entry, TOP) != column(exit, BOTTOM));
        }
    }
    for (index, (link, trace)) in frame.part.links.iter().zip(&sketch.links).enumerate() {
        let bends = trace.points.len() as isize - 2;
        let arms = trace.points.windows(2).step_by(trace.points.len().max(3) - 2);
        let arms = arms.filter(|step| step[0].y == step[1].y).count() as isize;
        cost += match link {
            Link { main: true, .. } => MAIN_BEND * bends,
            // A way back that passes boxes is expected to go round the side.
            Link { tail: TOP, .. } if frame.part.span(index) > 1 => BEND * (bends - arms),
            _ => BEND * (bends - arms) + ARM_BEND * arms,
        };
        for step in trace.points.windows(2) {
            let across = (step[1].x - step[0].x).abs();
            cost += across / 2 + step[1].y - step[0].y + CRAMPED_BEND * isize::from(across == 1);
        }
        if wording.links[index].height() > 0 {
            let (row, face, side) = match plan.spots[index] {
                Spot::Arm(face) => (frame.part.row(index, face), face, RIGHT),
                Spot::Beside { row, face, side } => (row, face, side),
            };
            let rows = row.abs_diff(frame.part.row(index, link.tail)) as isize;
            cost += LABEL_OFF_ARM * isize::from(plan.spots[index] != Spot::Arm(link.tail));
            cost += LABEL_A_ROW_AWAY * (rows - isize::from(face != link.tail)).min(3);
            if side == LEFT {
                // Between lines, labels are clearest if they are all on one side of their own.
                let is_outside = frame.bands[row][face].first() == Some(&index);
                cost += if is_outside { LEFT_LABEL } else { INNER_LEFT_LABEL };
            }
        }
    }
    cost
}
