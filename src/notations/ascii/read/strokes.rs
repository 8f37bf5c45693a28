//! Tells strokes from text.
//!
//! Every character that could be a stroke starts as one and is linked to the neighbours that reach
//! back to it. Those that then lack the links that their shape calls for are given back as text.

use super::boxes::Outline;
use super::gaps;
use super::glyph::{
    Glyph, is_arrow, is_box_drawing, is_diagonal_arrow, is_horizontal, is_loop, is_vertical,
    reaches,
};
use super::grid::{Dir, Grid, Owner, Pos, Strip};
use super::wires::{Link, StrokeId, Wires};

/// How far a short run of dashes looks across text for the rest of its line.
const LONGEST_INSET: usize = 250;
/// How many rows a dot looks up and down for the end of its line.
const LONGEST_DOTTED: i32 = 50;

pub fn trace(grid: &mut Grid, boxes: &[Outline]) -> Wires {
    let mut wires = Wires::default();
    for (index, outline) in boxes.iter().enumerate() {
        for port in outline.ports(grid) {
            let head = Glyph::of(grid.char(port.at)).filter(|g| matches!(g, Glyph::Head(_)));
            let id = wires.add(grid, port.at, head.unwrap_or(Glyph::straight(port.outward)));
            wires.attach(id, port.outward.back(), Link::Node(index as u32));
        }
    }
    add_double_lines(grid, &mut wires);
    add_wide_heads(grid, &mut wires);
    let free = grid.inked().filter(|&at| grid.is_free(at));
    let candidates: Vec<_> = free.filter_map(|at| Some((at, candidate(grid, at)?))).collect();
    for (at, glyph) in candidates {
        wires.add(grid, at, glyph);
    }
    link_neighbours(grid, &mut wires);
    link_joints(grid, &mut wires);
    gaps::slants(grid, &mut wires);
    gaps::round_bends(grid, &mut wires);
    gaps::dashes(grid, &mut wires);
    erase_punctuation(grid, &mut wires, !boxes.is_empty());
    gaps::close(grid, &mut wires);
    erase_text_runs(grid, &mut wires, !boxes.is_empty());
    add_letter_heads(grid, &mut wires);
    let loops = grid.inked().filter(|&at| grid.is_free(at) && is_loop(grid.char(at)));
    for at in loops.collect::<Vec<_>>() {
        wires.add(grid, at, Glyph::Head(Dir::Up));
    }
    wires
}

fn candidate(grid: &Grid, at: Pos) -> Option<Glyph> {
    let ch = grid.char(at);
    let [before, after] = Dir::HORIZONTAL.map(|dir| {
        let next = at.step(dir);
        let ends_line = |at: Pos| grid.char(at) == ch && "|+".contains(grid.char(at.step(Dir::Up)));
        let in_name = grid.char(next) == '_' && grid.char(at.go(dir, 2)) != '_';
        // Heads may stand shoulder to shoulder: `vvv`.
        (grid.is_letter(next) || in_name) && !(ends_line(at) && ends_line(next))
    });
    let run = |of: char| {
        let count = |dir| (1..4).take_while(|&by| grid.char(at.go(dir, by)) == of).count();
        count(Dir::Left) + count(Dir::Right)
    };
    match ch {
        '.' if run('.') >= 3 => Some(Glyph::HORIZONTAL),
        '.' if is_dotted_upright(grid, at) => Some(Glyph::VERTICAL),
        '|' if is_or(grid, at) => None,
        '┼' if is_tee(grid, at) => Glyph::of('┴'),
        '_' | '~' if run(ch) >= 2 => Some(Glyph::HORIZONTAL),
        ':' if run('.') >= 3 => Some(Glyph::Joint),
        '/' | '\\' if is_mid_slant(grid, at) => Glyph::of(ch),
        // The hump by which one line jumps another: `--)--`.
        '(' | ')' | 'C' => {
            let crosses =
                |dir: Dir| Glyph::of(grid.char(at.step(dir))) == Some(Glyph::straight(dir));
            Dir::ALL.into_iter().all(crosses).then_some(Glyph::VERTICAL)
        }
        'v' | 'V' | 'Λ' | '/' | '\\' if before || after => None,
        '^' if before && after => None,
        ':' if !before && !after => {
            let goes_on = |&dir: &Dir| matches!(grid.char(at.step(dir)), ':' | 'v' | 'V' | '^');
            let alone = Dir::HORIZONTAL.iter().all(|&dir| grid.is_blank(at.step(dir)));
            let ends_word = grid.is_letter(at.go(Dir::Left, 2));
            (alone && !ends_word && Dir::VERTICAL.iter().any(goes_on)).then_some(Glyph::VERTICAL)
        }
        _ => Glyph::of(ch),
    }
}

/// Whether a `┼` forks a line that comes down, with nothing at all under its fourth arm.
fn is_tee(grid: &Grid, at: Pos) -> bool {
    let below = at.step(Dir::Down);
    is_vertical(grid.char(at.step(Dir::Up)))
        && (-6..=6).all(|by| grid.is_blank(below.go(Dir::Right, by)))
        && Glyph::of(grid.char(below.step(Dir::Down))).is_none()
}

/// Whether `at` is in a column of dots that ends in a head or a joint. Without, it is an ellipsis.
fn is_dotted_upright(grid: &Grid, at: Pos) -> bool {
    let is_lone = |at: Pos| {
        grid.char(at) == '.' && Dir::HORIZONTAL.iter().all(|&dir| grid.is_blank(at.step(dir)))
    };
    // A label may touch one dot of the line.
    let is_dot = |at: Pos| {
        is_lone(at) || grid.char(at) == '.' && Dir::VERTICAL.iter().all(|&d| is_lone(at.step(d)))
    };
    let ends_as_line = |dir: Dir| {
        let end = (1..LONGEST_DOTTED).map(|by| at.go(dir, by)).find(|&at| !is_dot(at));
        end.is_some_and(|end| {
            let glyph = Glyph::of(grid.char(end));
            grid.is_free(end) && (glyph == Some(Glyph::Joint) || glyph == Some(Glyph::Head(dir)))
        })
    };
    is_dot(at) && Dir::VERTICAL.into_iter().any(ends_as_line)
}

/// Whether `at` is half of the operator in `a ||` or `|| b`, which may stand above another.
fn is_or(grid: &Grid, at: Pos) -> bool {
    let is_operator = |left: Pos| {
        let around = [-2, -1, 0, 1, 2, 3].map(|by| grid.char(left.go(Dir::Right, by)));
        let is_word = |ch: char| ch.is_alphanumeric() || "()[]".contains(ch);
        matches!(around, [before, ' ', '|', '|', ' ', after] if is_word(before) || is_word(after))
    };
    let leads_on = |next: Pos| {
        let is_line = |at: Pos| grid.is_box(at) || reaches(grid.char(at), Dir::Up);
        !is_operator(next) && [next, next.step(Dir::Right)].into_iter().any(is_line)
            || matches!(
                [grid.char(next), grid.char(next.step(Dir::Right))],
                ['\\', '/'] | ['/', '\\']
            )
    };
    [at, at.step(Dir::Left)]
        .into_iter()
        .any(|left| is_operator(left) && !Dir::VERTICAL.iter().any(|&dir| leads_on(left.step(dir))))
}

/// `A` is a head where a line that has no other comes up to it, right under a box.
fn add_letter_heads(grid: &mut Grid, wires: &mut Wires) {
    for id in wires.ids() {
        let at = wires[id].at.step(Dir::Up);
        let is_letter = grid.char(at) == 'A'
            && grid.is_free(at)
            && Dir::HORIZONTAL.iter().all(|&dir| !grid.is_text(at.step(dir)));
        if !is_letter || !wires[id].is_loose(Dir::Up) || !grid.is_box(at.step(Dir::Up)) {
            continue;
        }
        if wires.is_plain_line(id, Dir::Up) {
            let head = wires.add(grid, at, Glyph::Head(Dir::Up));
            wires.join(id, Dir::Up, head);
        }
    }
}

fn is_mid_slant(grid: &Grid, at: Pos) -> bool {
    let Some(Glyph::Slant(upper)) = Glyph::of(grid.char(at)) else { return false };
    [at.step(Dir::Up).step(upper), at.step(Dir::Down).step(upper.back())]
        .iter()
        .all(|&next| grid.char(next) == grid.char(at))
}

/// `||` is one line if it ends in `\/`, `/\` or `++`. Its left column stands for it.
fn add_double_lines(grid: &mut Grid, wires: &mut Wires) {
    let pair = |grid: &Grid, at: Pos| {
        [at, at.step(Dir::Right)].map(|at| if grid.is_free(at) { grid.char(at) } else { ' ' })
    };
    let tops = grid
        .inked()
        .filter(|&at| pair(grid, at) == ['|', '|'] && pair(grid, at.step(Dir::Up)) != ['|', '|']);
    for top in tops.collect::<Vec<_>>() {
        let shaft = (0..).map(|down| top.go(Dir::Down, down));
        let shaft: Vec<Pos> = shaft.take_while(|&at| pair(grid, at) == ['|', '|']).collect();
        let ends =
            [(top.step(Dir::Up), Dir::Up), (top.go(Dir::Down, shaft.len() as i32), Dir::Down)];
        let ends = ends.map(|(at, dir)| match (pair(grid, at), dir) {
            (['\\', '/'], Dir::Down) | (['/', '\\'], Dir::Up) => Some((at, Glyph::Head(dir))),
            (['+', '+'], _)
                if [-1, 2].iter().any(|&by| grid.char(at.go(Dir::Right, by)) == '=') =>
            {
                Some((at, Glyph::Joint))
            }
            _ => None,
        });
        if shaft.is_empty() || ends == [None, None] {
            continue;
        }
        let shaft = shaft.into_iter().map(|at| (at, Glyph::VERTICAL));
        for (at, glyph) in shaft.chain(ends.into_iter().flatten()) {
            let (id, twin) = (wires.add(grid, at, glyph), at.step(Dir::Right));
            if glyph == Glyph::Joint && grid.char(twin.step(Dir::Right)) == '=' {
                wires.add(grid, twin, Glyph::HORIZONTAL);
            } else {
                grid.claim(twin, Owner::Stroke(id as u32));
            }
        }
    }
}

/// `\|/`, `\/` and their opposites are heads, unless the slants go on as lines of their own.
fn add_wide_heads(grid: &mut Grid, wires: &mut Wires) {
    let heads = grid.inked().filter_map(|left| {
        let (dir, width) = match [0, 1, 2].map(|by| grid.char(left.go(Dir::Right, by))) {
            ['\\', '|', '/'] => (Dir::Down, 3),
            ['/', '|', '\\'] => (Dir::Up, 3),
            ['\\', '/', _] => (Dir::Down, 2),
            ['/', '\\', _] => (Dir::Up, 2),
            _ => return None,
        };
        let strip = Strip::new(left.row, left.col, left.col + width - 1);
        let behind = strip.step(dir.back());
        let shaft = behind.cells().find(|&at| is_vertical(grid.char(at)))?;
        let goes_on = |&side: &Dir| matches!(grid.char(behind.end(side).step(side)), '/' | '\\');
        let is_doubled =
            Dir::HORIZONTAL.iter().any(|&side| is_vertical(grid.char(shaft.step(side))));
        let is_head = strip.cells().all(|at| grid.is_free(at))
            && !is_doubled
            && !Dir::HORIZONTAL.iter().any(goes_on);
        is_head.then_some((shaft.step(dir), strip, dir))
    });
    for (at, strip, dir) in heads.collect::<Vec<_>>() {
        let id = wires.add(grid, at, Glyph::Head(dir));
        grid.claim(strip, Owner::Stroke(id as u32));
    }
}

fn link_neighbours(grid: &Grid, wires: &mut Wires) {
    for id in wires.ids() {
        for dir in [Dir::Right, Dir::Down] {
            let Some(other) = wires.at(grid, wires[id].at.step(dir)) else { continue };
            let (one, two) = (&wires[id], &wires[other]);
            let fits = match (one.glyph, two.glyph) {
                (Glyph::Joint, Glyph::Joint) => false,
                _ if [one, two].iter().all(|s| is_diagonal_arrow(grid.char(s.at))) => false,
                (Glyph::Bend(_), Glyph::Bend(_)) => dir.is_vertical(),
                (Glyph::Head(a), Glyph::Head(b)) if a != b => b == dir && dir.is_vertical(),
                _ => true,
            };
            let open = !one.is_linked(dir) && !two.is_linked(dir.back());
            if fits && open && one.glyph.offers(dir) && two.glyph.offers(dir.back()) {
                wires.join(id, dir, other);
            }
        }
    }
}

/// Joins each `+` to the next, unless both are whole without it.
fn link_joints(grid: &Grid, wires: &mut Wires) {
    let mut pairs = Vec::new();
    for id in wires.ids().into_iter().filter(|&id| wires[id].glyph == Glyph::Joint) {
        for dir in [Dir::Right, Dir::Down] {
            let other = wires.at(grid, wires[id].at.step(dir));
            let Some(other) = other.filter(|&other| wires[other].glyph == Glyph::Joint) else {
                continue;
            };
            let is_whole = |id: StrokeId| {
                let linked = |arms: [Dir; 2]| arms.iter().any(|&arm| wires[id].is_linked(arm));
                linked(Dir::HORIZONTAL) && linked(Dir::VERTICAL)
            };
            if wires[id].degree() + wires[other].degree() > 0 {
                pairs.push((id, dir, other, is_whole(id) && is_whole(other)));
            }
        }
    }
    for (id, dir, other, are_bends) in pairs {
        if are_bends {
            wires.touching_bends.push((id, dir, other));
        } else {
            wires.join(id, dir, other);
        }
    }
}

/// Erases the characters that need particular neighbours to be strokes, and lack them.
fn erase_punctuation(grid: &mut Grid, wires: &mut Wires, has_boxes: bool) {
    let mut pending = wires.ids();
    while let Some(id) = pending.pop() {
        if wires.exists(id) && is_punctuation(grid, wires, id, has_boxes) {
            pending.extend(Dir::ALL.iter().filter_map(|&dir| Some(wires.next(id, dir)?.0)));
            wires.erase(grid, id, Owner::Free);
        }
    }
}

fn is_punctuation(grid: &Grid, wires: &Wires, id: StrokeId, has_boxes: bool) -> bool {
    let stroke = &wires[id];
    let (at, ch) = (stroke.at, grid.char(stroke.at));
    let meets_box = |dir, gap| grid.next_ink(at, dir, gap).is_some_and(|at| grid.is_box(at));
    let glued = Dir::HORIZONTAL.iter().any(|&dir| grid.is_text(at.step(dir)));
    match stroke.glyph {
        _ if stroke.is_port => false,
        Glyph::Joint => stroke.degree() == 0 || (stroke.degree() == 1 && glued),
        Glyph::Bend(dir) => {
            stroke.degree() < 2 && !(stroke.degree() == 1 && !glued && meets_box(dir, 0))
        }
        Glyph::Slant(_) => {
            let in_text = Dir::HORIZONTAL.iter().any(|&dir| has_text(grid, at, dir));
            let is_drawn = |dir: Dir| stroke.is_linked(dir) || meets_box(dir, 0);
            // `\-> name` branches off, whatever stands before it.
            let is_branch = ch == '\\' && is_horizontal(grid.char(at.step(Dir::Right)));
            stroke.degree() == 0
                || (in_text && !is_branch && !Dir::VERTICAL.into_iter().all(is_drawn))
        }
        Glyph::Head(dir) if dir.is_vertical() || stroke.is_linked(dir.back()) => false,
        Glyph::Head(dir) if is_arrow(ch) => {
            let between_words = !has_boxes && !glued;
            let beside_box =
                meets_box(dir, 3) && !glued || meets_box(dir.back(), 3) && dir == Dir::Right;
            !(between_words || beside_box)
        }
        Glyph::Head(dir) => {
            let tail = wires.at(grid, at.step(dir.back()));
            let from_line = tail.is_some_and(|tail| wires[tail].glyph == Glyph::VERTICAL);
            let leads_on = stroke.is_linked(dir) || meets_box(dir, 1);
            // `──label▶` keeps its head, but `<tag>` and `n > 0` have none.
            ch.is_ascii() && !(leads_on && (meets_box(dir.back(), 1) || from_line && !glued))
        }
        Glyph::Line(_) => false,
    }
}

/// Whether text stands towards `dir`, at most one blank away.
fn has_text(grid: &Grid, at: Pos, dir: Dir) -> bool {
    grid.next_ink(at, dir, 1).is_some_and(|at| grid.is_text(at))
}

/// Erases the short or isolated runs of strokes that are operators, hyphens or rule lines.
fn erase_text_runs(grid: &mut Grid, wires: &mut Wires, has_boxes: bool) {
    let mut runs: Vec<(Vec<StrokeId>, Strip)> = Vec::new();
    for id in wires.ids() {
        let stroke = &wires[id];
        let is_flat = |id: StrokeId| {
            !wires[id].is_port
                && Dir::VERTICAL.iter().all(|&d| !wires[id].is_linked(d) && !wires[id].is_loose(d))
        };
        if stroke.is_linked(Dir::Left) || !is_flat(id) {
            continue;
        }
        let run: Vec<StrokeId> =
            std::iter::successors(Some(id), |&id| Some(wires.next(id, Dir::Right)?.0))
                .scan(true, |flat, id| std::mem::replace(flat, is_flat(id)).then_some(id))
                .collect();
        if let Some(&last) = run.last().filter(|&&last| is_flat(last)) {
            runs.push((run, Strip::new(stroke.at.row, stroke.at.col, wires[last].at.col)));
        }
    }
    // Hyphens go first, so that the rest can see across whole words.
    let in_word = |grid: &Grid, strip: Strip| {
        strip.width() <= 2
            && strip.cells().all(|at| grid.char(at).is_ascii())
            && Dir::HORIZONTAL.iter().all(|&dir| grid.is_text(strip.end(dir).step(dir)))
    };
    runs.sort_by_key(|&(_, strip)| !in_word(grid, strip));
    for (run, strip) in runs {
        let owner = if in_word(grid, strip) && (strip.width() == 1 || has_boxes) {
            Some(Owner::Free)
        } else if run.iter().all(|&id| wires[id].glyph == Glyph::HORIZONTAL) {
            bar_as_text(grid, wires, strip)
        } else {
            is_operator(grid, strip, has_boxes).then_some(Owner::Free)
        };
        if let Some(owner) = owner {
            run.into_iter().for_each(|id| wires.erase(grid, id, owner));
        }
    }
    for id in wires.ids() {
        if wires[id].degree() == 0 && is_upright_text(grid, wires, id) {
            wires.erase(grid, id, Owner::Free);
        }
    }
}

/// What a horizontal run with no head or branch is, if it is not a line.
fn bar_as_text(grid: &Grid, wires: &Wires, bar: Strip) -> Option<Owner> {
    let beyond = |dir, gap| grid.next_ink(bar.end(dir), dir, gap);
    let meets_box = |dir| beyond(dir, 2).is_some_and(|at| grid.is_box(at));
    let glued = |dir| beyond(dir, 0).is_some_and(|at| grid.is_text(at));
    // Whether it is the first or last part of a line that a label interrupts.
    let leads_on = |dir: Dir| {
        let last =
            grid.text_from(bar.end(dir), dir).take(LONGEST_INSET).last().unwrap_or(bar.end(dir));
        let next = grid.next_ink(last, dir, i32::from(!glued(dir) || bar.width() > 1));
        last != bar.end(dir)
            && next.is_some_and(|at| wires.loose_at(grid, at, dir.back()).is_some())
    };
    let first = grid.char(bar.end(Dir::Left));
    if Dir::HORIZONTAL.into_iter().all(meets_box) {
        return None;
    }
    if bar.width() <= 2 && first.is_ascii() {
        // As in `--(1)- request -->`, where it parts a step's number from its label.
        let follows_number = grid.char(bar.end(Dir::Left).step(Dir::Left)) == ')';
        let is_line = follows_number && leads_on(Dir::Right)
            || Dir::HORIZONTAL.into_iter().any(|dir| {
                let anchored =
                    meets_box(dir.back()) || glued(dir) || (bar.width() == 2 && first == '-');
                leads_on(dir) && anchored && !glued(dir.back())
            });
        return (!is_line).then_some(Owner::Free);
    }
    let meets = |dir| meets_box(dir) || has_text(grid, bar.end(dir), dir);
    let worded = Dir::VERTICAL.map(|dir| bar.step(dir).cells().any(|at| grid.is_text(at)));
    let touches = Dir::HORIZONTAL.into_iter().any(|dir| beyond(dir, 0).is_some());
    let is_rule = !Dir::HORIZONTAL.into_iter().all(meets)
        && !Dir::HORIZONTAL.into_iter().any(leads_on)
        && worded[0]
        && (worded[1] || !touches);
    is_rule.then_some(Owner::Rule)
}

/// Whether a short run with a head is `<=`, `=>` or `->` inside a label.
fn is_operator(grid: &Grid, run: Strip, has_boxes: bool) -> bool {
    let sides = Dir::HORIZONTAL.map(|dir| has_text(grid, run.end(dir), dir));
    let glued = Dir::HORIZONTAL.iter().all(|&dir| grid.is_text(run.end(dir).step(dir)));
    match grid.text(run) {
        "<=" | ">=" | "=<" | "=>" | "<=>" | "<<" | ">>" | "<<=" | ">>=" | "+=" | "=+" | "+-"
        | "-+" => sides.contains(&true),
        "->" | "<-" | "<->" => sides == [true, true] && (has_boxes || glued),
        _ => false,
    }
}

/// Whether a `|`, `v` or `^` that no line reaches is part of the text round it.
fn is_upright_text(grid: &Grid, wires: &Wires, id: StrokeId) -> bool {
    let (at, ch) = (wires[id].at, grid.char(wires[id].at));
    let [before, after] = Dir::HORIZONTAL.map(|dir| {
        let doubled = grid.char(at.step(dir)) == ch;
        has_text(grid, if doubled { at.step(dir) } else { at }, dir)
    });
    let ends = Dir::VERTICAL.map(|dir| at.step(dir));
    let spans_gap = ends.iter().all(|&at| !grid.is_blank(at));
    let is_drawn = spans_gap && (is_arrow(ch) || ends.iter().any(|&at| grid.is_box(at)));
    match wires[id].glyph {
        Glyph::Head(dir) if dir.is_vertical() => {
            (before || after) && !is_drawn && (ch.is_ascii() || matches!(ch, '∧' | '∨'))
        }
        _ => is_vertical(ch) && !is_box_drawing(ch) && before && after && !is_drawn,
    }
}
