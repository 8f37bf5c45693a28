//! Lays out one part within a width, by wrapping its labels and folding its widest rows.

use std::rc::Rc;

use super::letter::letter;
use super::order::{Frame, order};
use super::part::{BOTTOM, Part, TOP};
use super::plan::{Subject, hanger_size};
use super::rank::{fold, rank};
use super::search::Draft;
use super::words::{BoxWords, Wording};
use super::{Layout, Options};
use crate::base::{Diagnostic, Limit, Limits};
use crate::models::Drawing;

/// The widths to wrap text to, in the order in which they are tried.
const MEASURES: [isize; 5] = [48, 32, 24, 17, 12];

/// One way to draw a part.
struct Attempt {
    frame: Rc<Frame>,
    wording: Rc<Wording>,
    draft: Draft,
}

/// `allowance` is the measure of work: polishing takes a part of it, and narrowing some times more.
pub fn fit(
    part: &Part,
    drawing: &Drawing,
    options: &Options,
    allowance: usize,
    limits: &Limits,
) -> Result<Layout, Diagnostic> {
    let [width, cells] = [options.width, limits.get(Limit::Cells)].map(|n| n.min(1 << 30) as isize);
    let part = rank(part, drawing);
    if least_cells(&part) > cells {
        return Err(super::too_large(drawing, Limit::Cells, limits));
    }
    let attempt = |frame: Rc<Frame>, wording: Rc<Wording>| {
        let subject = Subject { frame: &frame, wording: &wording, width, cells };
        let mut draft = Draft::rough(subject);
        // A near miss can often be polished into the width.
        if (width + 1..width * 4 / 3).contains(&draft.sketch.bounds.width) {
            draft.polish(subject, allowance / 2);
        }
        Attempt { frame, wording, draft }
    };
    let words = |measure| Rc::new(Wording::new(&part, drawing, measure, options));
    let frame = Rc::new(order(part.clone()));
    let mut best = attempt(frame.clone(), words(MEASURES[0]));

    let fits = |attempt: &Attempt| attempt.draft.sketch.bounds.width <= width;
    if !fits(&best) {
        let mut wordings = Vec::from(MEASURES.map(words));
        wordings.dedup();
        // Folding moves boxes out of the way, but not lines.
        let may_fold = frame.can_fit(width.max(best.draft.sketch.bounds.width / 3));
        let narrowest = wordings.len() - 1;
        let mut trials: Vec<_> = (1..=narrowest).map(|wording| (wording, None)).collect();
        for room in [width, width * 3 / 4, width / 2].into_iter().filter(|_| may_fold) {
            trials.extend((narrowest.saturating_sub(2)..=narrowest).map(|w| (w, Some(room))));
        }
        let mut spent = best.draft.work;
        for (wording, room) in trials {
            // Once the allowance is spent, only the likeliest trials are made.
            let is_likely = wording == narrowest && room.is_none_or(|room| room == width * 3 / 4);
            if spent > allowance * if is_likely { 8 } else { 3 } {
                continue;
            }
            let wording = wordings[wording].clone();
            let frame = match room.map(|room| fold(&part, &widths(&part, &wording), room)) {
                None => frame.clone(),
                Some(folded) if rows(&part).eq(rows(&folded)) || least_cells(&folded) > cells => {
                    continue;
                }
                Some(folded) => Rc::new(order(folded)),
            };
            let other = attempt(frame, wording);
            spent += other.draft.work;
            if fits(&other) || other.draft.cost < best.draft.cost {
                best = other;
            }
            if fits(&best) {
                break;
            }
        }
    }

    let subject = Subject { frame: &best.frame, wording: &best.wording, width, cells };
    // The first trials gain the most, so only a part that is still too wide is worth many.
    best.draft.polish(subject, if fits(&best) { allowance / 7 } else { 3 * allowance });
    Ok(letter(subject, &best.draft.sketch, drawing))
}

/// A lower bound on the area: lines stand two columns apart, and a row with its gap is five high
/// unless it holds only markers.
fn least_cells(part: &Part) -> isize {
    let mut opened = vec![0; rows(part).max().unwrap_or(0) + 1];
    for link in 0..part.links.len() {
        opened[part.row(link, BOTTOM)] += 1;
        opened[part.row(link, TOP)] -= 1;
    }
    let lines = opened.iter().scan(0, |open, change| {
        *open += change;
        Some(*open)
    });
    (2 * lines.max().unwrap_or(0_isize)).saturating_mul(5 * opened.len() as isize - 6)
}

fn rows(part: &Part) -> impl Iterator<Item = usize> {
    part.members.iter().map(|member| member.row)
}

/// The room that each member takes in its row, with its hangers and the labels that lead to it.
fn widths(part: &Part, wording: &Wording) -> Vec<isize> {
    let width = |(words, faces): (&BoxWords, [Vec<usize>; 2])| {
        let reach = words.hangers.iter().map(|hanger| hanger_size(hanger.as_ref()).0).max();
        let labels: isize = faces[TOP].iter().map(|&link| wording.links[link].width + 2).sum();
        (words.width() + reach.unwrap_or(0)).max(labels) + 2
    };
    wording.boxes.iter().zip(part.faces()).map(width).collect()
}
