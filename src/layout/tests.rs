use std::collections::HashMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::solver::Solver;
use super::tracks::{Run, knots, route};
use super::words::Words;
use super::*;
use crate::base::{Code, Span};
use crate::models::drawing::{Arrow, Kind, Node, NodeId};

/// A drawing of `from>to:label` arrows and lone boxes. `*` is a marker and `x?` a decision.
pub fn drawing(statements: &[&str]) -> Drawing {
    let mut drawing = Drawing::default();
    for statement in statements {
        let (ends, label) = statement.split_once(':').unwrap_or((statement, ""));
        let mut nodes = Vec::new();
        for (name, marker) in ends.split('>').zip([Kind::Start, Kind::End]) {
            let (kind, name) = match name {
                "*" => (marker, ""),
                _ if name.ends_with('?') => (Kind::Decision, name),
                _ => (Kind::Box, name),
            };
            let known = drawing.find(|n| n.kind == kind && n.label == name);
            nodes.push(
                known.unwrap_or_else(|| drawing.add(Node::new(name, kind, name, Span::default()))),
            );
        }
        if let [from, to] = nodes[..] {
            drawing.arrows.push(Arrow::new(from, to, label, Span::default()));
        }
    }
    drawing
}

/// Any drawing of up to `boxes` boxes and `arrows` arrows, with text taken from `texts`.
pub fn drawings(
    boxes: usize,
    arrows: usize,
    texts: &'static [&str],
) -> impl Strategy<Value = Drawing> {
    let node = (0..8, select(texts), select(texts));
    let arrow = (0..1000_usize, 0..1000_usize, select(texts));
    let direction = select(&[Direction::Down, Direction::Right][..]);
    (vec(node, 1..=boxes), vec(arrow, 0..=arrows), direction).prop_map(
        |(nodes, arrows, direction)| {
            let mut drawing = Drawing::default();
            drawing.direction = direction;
            for (form, label, body) in nodes {
                let kind = if form == 0 { Kind::Decision } else { Kind::Box };
                let mut node = Node::new("", kind, label, Span::default());
                if form == 1 && !label.is_empty() {
                    node.body = body.into();
                }
                drawing.add(node);
            }
            let count = drawing.nodes.len();
            let markers = [Kind::Start, Kind::End]
                .map(|k| drawing.add(Node::new("", k, "", Span::default())));
            for (from, to, label) in arrows {
                let end = |pick: usize, marker| {
                    if pick < 100 { marker } else { NodeId::new(pick % count) }
                };
                let arrow =
                    Arrow::new(end(from, markers[0]), end(to, markers[1]), label, Span::default());
                drawing.arrows.push(arrow);
            }
            drawing
        },
    )
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn options(width: usize) -> Options {
    Options::new(width)
}

fn laid_out(drawing: &Drawing, width: usize) -> Layout {
    lay_out(drawing, &options(width), &Limits::default()).unwrap()
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Use {
    Shape(NodeId),
    Upright(usize),
    Level(usize),
    Bend(usize),
    Crossing,
    Label(usize),
}

/// What is in each cell. Panics if two things share one, other than at a crossing.
fn uses(layout: &Layout, drawing: &Drawing) -> HashMap<(isize, isize), Use> {
    let mut cells = HashMap::new();
    for &Shape { node, rect, .. } in &layout.shapes {
        for cell in
            (rect.x..=rect.right()).flat_map(|x| (rect.y..=rect.bottom()).map(move |y| (x, y)))
        {
            assert_eq!(cells.insert(cell, Use::Shape(node)), None);
        }
    }
    for &Route { arrow, ref points, .. } in &layout.routes {
        let (first, last) = (points[0], points[points.len() - 1]);
        assert_eq!(cells[&(first.x, first.y)], Use::Shape(drawing.arrows[arrow].from));
        assert_eq!(cells[&(last.x, last.y)], Use::Shape(drawing.arrows[arrow].to));
        for bend in &points[1..points.len() - 1] {
            assert_eq!(cells.insert((bend.x, bend.y), Use::Bend(arrow)), None);
        }
        for step in points.windows(2) {
            let (dx, dy) = (step[1].x - step[0].x, step[1].y - step[0].y);
            assert!((dx == 0) != (dy == 0));
            for along in 1..(dx + dy).abs() {
                let cell = (step[0].x + along * dx.signum(), step[0].y + along * dy.signum());
                let used = match (cells.get(&cell), dx) {
                    (None, 0) => Use::Upright(arrow),
                    (None, _) => Use::Level(arrow),
                    (Some(Use::Level(_)), 0) => Use::Crossing,
                    (Some(Use::Upright(_)), _) if dy == 0 => Use::Crossing,
                    (other, _) => panic!("arrow {arrow} runs into {other:?}"),
                };
                cells.insert(cell, used);
            }
        }
    }
    for &Route { arrow, ref label, .. } in &layout.routes {
        for line in label {
            for x in line.at.x - 1..=line.at.x + line.width() {
                let old = cells.insert((x, line.at.y), Use::Label(arrow));
                assert!(old.is_none_or(|old| old == Use::Level(arrow)), "a label covers {old:?}");
            }
        }
    }
    cells
}

const TEXTS: &[&str] = &["", "", "a", "go on", "two\nlines", "a label that may be wrapped", "状態"];

proptest! {
    #![proptest_config(seeded(70))]

    #[test]
    fn nothing_overlaps_and_a_label_touches_only_its_own_line(
        drawing in drawings(7, 11, TEXTS),
        width in select(&[40, 100][..]),
    ) {
        let layout = laid_out(&drawing, width);
        let cells = uses(&layout, &drawing);
        let mut arrows: Vec<_> = layout.routes.iter().map(|route| route.arrow).collect();
        arrows.sort_unstable();
        prop_assert!(arrows.into_iter().eq(0..drawing.arrows.len()));
        for &Route { arrow, ref label, .. } in &layout.routes {
            for line in label {
                let ends = [line.at.x - 2, line.at.x + line.width() + 1];
                let near: Vec<_> = ends.iter().filter_map(|&x| cells.get(&(x, line.at.y))).collect();
                prop_assert!(near == [&Use::Upright(arrow)] || near == [&Use::Level(arrow); 2], "{near:?}");
            }
        }
        if drawing.arrows.iter().all(|arrow| drawing.nodes[arrow.from].kind != Kind::Start) {
            let boxes = layout.shapes.iter().filter(|shape| shape.rect.height > 1);
            let first = boxes.min_by_key(|shape| (shape.rect.y, shape.rect.x));
            let is_entered = drawing.arrows.iter().any(|arrow| arrow.to == NodeId(0));
            if is_entered || drawing.direction == Direction::Down {
                prop_assert_eq!(first.unwrap().node, NodeId(0));
            }
        }
    }

    #[test]
    fn the_solver_finds_the_cheapest_placement(
        rules in vec((0..4_usize, 0..4_usize, 0..2_isize), 0..4),
        wishes in vec((0..4_usize, 0..4_usize, -2..2_isize, 1..9_isize), 1..8),
    ) {
        let rules: Vec<_> = rules.into_iter().filter(|(a, b, _)| a < b).collect();
        let cost = |x: &[isize]| {
            let missed = wishes.iter().map(|&(a, b, gap, weight)| weight * (gap - x[b] + x[a]).max(0));
            rules.iter().all(|&(a, b, gap)| x[b] - x[a] >= gap).then(|| missed.sum::<isize>())
        };
        let mut solver = Solver::default();
        solver.variables(4);
        rules.iter().for_each(|&(a, b, gap)| solver.rule(a, b, gap));
        for &(a, b, gap, weight) in &wishes {
            solver.wish(a, b, gap, weight);
        }
        solver.solve();
        let placements = (0..13 * 13 * 13).map(|n| [6, n % 13, n / 13 % 13, n / 169]);
        prop_assert_eq!(cost(&solver.values), placements.filter_map(|x| cost(&x)).min());
    }
}

#[test]
fn a_state_stands_above_those_that_it_is_the_short_way_to() {
    // Depth first, the long way round would come to `listen` last.
    let arrows =
        ["*>closed", "closed>sent", "closed>listen", "sent>got", "got>listen", "listen>got"];
    let drawing = drawing(&arrows);
    let layout = laid_out(&drawing, 100);
    let row = |name: &str| {
        layout.shapes.iter().find(|shape| drawing.nodes[shape.node].label == name).unwrap().rect.y
    };
    assert!(
        row("closed") < row("listen") && row("listen") < row("got") && row("sent") < row("got")
    );
}

#[test]
fn lines_that_swap_columns_go_round() {
    let runs = vec![Run::new(0, 0, 2), Run::new(1, 2, 0)];
    assert_eq!(knots(&runs), [(0, 1)]);
    let routed = route(runs, [0, 2].into_iter());
    let routed: Vec<_> = routed.iter().map(|run| (run.link, run.from, run.to, run.track)).collect();
    assert_eq!(routed, [(1, 2, 4, 0), (0, 0, 2, 2), (1, 4, 0, 4)]);
}

#[test]
fn text_wraps_evenly_and_only_where_it_keeps_its_meaning() {
    let lines = |text| Words::new(text, Owner::Arrow, 16, &options(100)).lines;
    assert_eq!(lines("wait for the last ack"), ["wait for the", "last ack"]);
    assert_eq!(lines("commit | rollback | abandon"), ["commit | rollback | abandon"]);
    assert_eq!(lines("\"a string that is kept whole\""), ["\"a string that is kept whole\""]);
}

#[test]
fn a_wide_row_is_folded_into_the_width() {
    let arrows: Vec<_> = (0..9).map(|leaf| format!("root>destination{leaf}")).collect();
    let drawing = drawing(&arrows.iter().map(String::as_str).collect::<Vec<_>>());
    assert!(laid_out(&drawing, 200).width > 150);
    let layout = laid_out(&drawing, 72);
    assert!(layout.width <= 72);
    uses(&layout, &drawing);
}

#[test]
fn a_drawing_past_the_limit_is_refused_at_its_first_box() {
    let mut drawing = drawing(&["a>b", "b>c"]);
    drawing.nodes[0].span = Span { start: 4, end: 5, ..Span::default() };
    let within = |cells| {
        let mut limits = Limits::default();
        limits.set(Limit::Cells, cells);
        lay_out(&drawing, &options(100), &limits)
    };
    assert!(within(5 * 13).is_ok());
    for cells in [1, 5 * 13 - 1] {
        let refusal = within(cells).unwrap_err();
        assert_eq!((refusal.code, refusal.span()), (Code::Limit, Some(drawing.nodes[0].span)));
    }
}
