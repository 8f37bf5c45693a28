use proptest::prelude::*;

use super::{is_flow_diagram, read};
use crate::base::{Diagnostic, Excerpt, Limit, Limits, Span};
use crate::models::Vocabulary;
use crate::models::drawing::{Drawing, Heads, Kind, NodeId};
use crate::notations::Context;

/// Each case is a heading, a figure, and after `=>` what [`reading`] must say of it.
const CASES: [(&str, &str); 5] = [
    ("names", include_str!("cases/names.txt")),
    ("boxes", include_str!("cases/boxes.txt")),
    ("lines", include_str!("cases/lines.txt")),
    ("labels", include_str!("cases/labels.txt")),
    ("refused", include_str!("cases/refused.txt")),
];

fn cases() -> impl Iterator<Item = (String, &'static str, &'static str)> {
    CASES.into_iter().flat_map(|(file, text)| {
        text.split("@@ ").skip(1).map(move |case| {
            let (heading, rest) = case.split_once('\n').expect("a heading");
            let (figure, expected) = rest.split_once("\n=>\n").expect("an expected reading");
            (format!("{file}: {heading}"), figure, expected.trim_end())
        })
    })
}

fn drawing(text: &str) -> Result<Drawing, Diagnostic> {
    read(&Excerpt::detached(text), &mut Context::new(&Limits::default(), &mut Vec::new()))
}

fn place(text: &str, span: Span) -> String {
    let before = &text[..span.start as usize];
    let column = before.rsplit('\n').next().map_or(0, |line| line.chars().count());
    format!("{}:{}", before.matches('\n').count() + 1, column + 1)
}

/// The arrows, the nodes that have none, and the diagnostics, one to a line.
fn reading(text: &str) -> String {
    reading_beside(text, &[], &[])
}

/// The same in a document whose other blocks have these states and events.
fn reading_beside(text: &str, states: &[&str], events: &[&str]) -> String {
    let mut vocabulary = Vocabulary::default();
    states.iter().for_each(|state| vocabulary.add_name(state, true));
    events.iter().for_each(|event| vocabulary.add_event(event));
    let describe = |diagnostic: &Diagnostic| {
        let span = diagnostic.span().expect("a place");
        format!("{} at {}: {}", diagnostic.code.name(), place(text, span), diagnostic.message)
    };
    let (limits, mut warnings) = (Limits::default(), Vec::new());
    let mut context = Context { vocabulary: &vocabulary, ..Context::new(&limits, &mut warnings) };
    let drawing = match read(&Excerpt::detached(text), &mut context) {
        Ok(drawing) => drawing,
        Err(error) => return describe(&error),
    };
    let name = |node: NodeId| {
        let node = &drawing.nodes[node];
        match node.kind {
            Kind::Start | Kind::End => node.id.to_string(),
            Kind::Decision => format!("<{}>", node.label),
            _ if node.body.is_empty() => format!("[{}]", node.label),
            _ => format!("[{} // {}]", node.label, node.body),
        }
    };
    let arrows = drawing.arrows.iter().map(|arrow| {
        let line = if arrow.heads == Heads::None { "--" } else { "->" };
        let colon = if arrow.label.is_empty() { "" } else { ": " };
        format!("{} {line} {}{colon}{}", name(arrow.from), name(arrow.to), arrow.label)
    });
    let is_alone = |&node: &NodeId| drawing.arrows.iter().all(|a| a.from != node && a.to != node);
    let alone = drawing.ids().filter(is_alone).map(name);
    let asides =
        warnings.iter().filter_map(|w| Some(format!("aside at {}", place(text, w.span()?))));
    let unclear = drawing.unclear.spots.iter().map(describe);
    let alone = alone.filter(|_| drawing.unclear.is_empty());
    let lines: Vec<_> = arrows
        .chain(alone)
        .chain(asides)
        .chain(unclear)
        .map(|line| line.replace('\n', "¶"))
        .collect();
    lines.join("\n")
}

#[test]
fn figures_are_read_as_drawn() {
    let faults: Vec<String> = cases()
        .filter(|(_, figure, expected)| reading(figure) != *expected)
        .map(|(name, figure, _)| format!("@@ {name}\n{figure}\n=>\n{}", reading(figure)))
        .collect();
    assert!(faults.is_empty(), "these were read otherwise:\n{}", faults.join("\n\n"));
}

#[test]
fn comment_markers_and_margins_change_nothing() {
    for (name, figure, _) in cases().filter(|(_, figure, _)| figure.lines().count() > 1) {
        let Ok(plain) = drawing(figure) else { continue };
        for prefix in ["        ", "//!     ", "#\t", "  *     ", ";;\t", "--      "] {
            let text: String = figure.lines().map(|line| format!("{prefix}{line}\r\n")).collect();
            let moved = drawing(&text).unwrap_or_else(|error| panic!("{name} {prefix}: {error:?}"));
            assert_eq!(contents(&moved), contents(&plain), "{name} after {prefix:?}");
        }
    }
}

fn contents(drawing: &Drawing) -> Vec<String> {
    let nodes = drawing.nodes.iter().map(|node| format!("{} {}", node.id, node.label));
    let arrows = drawing.arrows.iter().map(|a| format!("{} {} {}", a.from.0, a.to.0, a.label));
    nodes.chain(arrows).collect()
}

#[test]
fn any_state_stands_for_the_states_of_the_figure() {
    let figure = |any| format!("cold → hot\n        ↓\n      drunk\n\n{any} → spilt");
    let read = |any| reading_beside(&figure(any), &["cold", "hot", "drunk", "spilt"], &[]);
    let sources = |any| {
        let arrows = read(any);
        Vec::from_iter(arrows.lines().filter_map(|line| line.strip_suffix(" -> [spilt]"))).concat()
    };
    assert_eq!(sources("any state"), "[cold][hot][drunk]");
    assert_eq!(sources("any non-terminal"), "[cold][hot]");
    assert_eq!(sources("any but cold"), "[hot][drunk]");
    assert!(read("any warm state").contains("ambiguous"));
}

#[test]
fn a_remark_after_a_known_state_is_no_part_of_its_name() {
    let read = reading_beside(
        "cold → hot\n        ↓\n      drunk (with milk)",
        &["cold", "hot", "drunk"],
        &[],
    );
    assert!(read.starts_with("[cold] -> [hot]\n[hot] -> [drunk]\n"), "{read}");
}

#[test]
fn an_event_over_the_first_box_labels_the_start() {
    let figure = "\
 fill()
   |
   v
+------+    +-----+
| Cold |--->| Hot |
+------+    +-----+";
    let read = reading_beside(figure, &["Cold", "Hot"], &[]);
    assert_eq!(read, "[*]start -> [Cold]: fill()\n[Cold] -> [Hot]");
}

#[test]
fn a_word_that_repeats_the_box_after_it_is_no_loop() {
    let figure = "\
+-----+             +------+
| Hot |--> cold --> | COLD |
+-----+             +------+";
    assert!(!reading(figure).contains("[COLD] -> [COLD]"), "{}", reading(figure));
}

#[test]
fn the_vocabulary_tells_states_from_labels_and_descriptions() {
    let chain = "cold → heat → hot\n               ↓\n          drunk or sold";
    assert_eq!(
        reading_beside(chain, &["cold", "hot", "drunk", "sold"], &["heat"]),
        "[cold] -> [hot]: heat\n[hot] -> [drunk]\n[hot] -> [sold]"
    );
    let boxes = "\
+------+    +-------------+
| Cold |--->| Hot         |
+------+    | mind it now |
            +-------------+";
    assert_eq!(reading_beside(boxes, &["Cold", "Hot"], &[]), "[Cold] -> [Hot // mind it now]");
    assert_eq!(reading(boxes), "[Cold] -> [Hot¶mind it now]");
}

#[test]
fn a_name_outside_the_vocabulary_is_a_state_where_one_must_stand() {
    let figure = "\
+------+    +-----+
| Cold |--->| Hot |---> Spilt
+------+    +-----+
               ^
               |
          a cold draught";
    assert_eq!(
        reading_beside(figure, &["Cold", "Hot"], &[]),
        "[Cold] -> [Hot]\n[Hot] -> [Spilt]\n\
         ambiguous at 6:11: it is not clear that this text is one node"
    );
}

#[test]
fn a_block_comment_is_unwrapped() {
    let text = "/*\n * +---+     +---+\n * | a | --> | b |\n * +---+     +---+\n */\n";
    assert_eq!(reading(text), "[a] -> [b]");
    assert_eq!(reading(&text.replacen("\n *", "", 1)), "[a] -> [b]");
}

#[test]
fn nodes_and_arrows_know_their_places() {
    let text = "\
┌────┐ 行く ┌─────┐
│ 東 ├─────▶│     │
└────┘      │ two ├──▶ ◉
            └─────┘
";
    let drawing = drawing(text).expect("a drawing");
    let nodes: Vec<_> = drawing.nodes.iter().map(|n| (&n.id[..], &text[n.span.range()])).collect();
    assert_eq!(nodes, [("n1", "東"), ("n2", "two"), ("[*]end", "◉")]);
    let arrows: Vec<_> = drawing.arrows.iter().map(|arrow| place(text, arrow.span)).collect();
    assert_eq!(arrows, ["1:8", "3:22"]);
}

#[test]
fn only_flow_diagrams_are_recognised() {
    let is_flow = |text: &str| {
        is_flow_diagram(
            &Excerpt::detached(text),
            &Context::new(&Limits::default(), &mut Vec::new()),
        )
    };
    for (name, figure, expected) in cases() {
        if expected.contains("not a flow diagram") {
            assert!(!is_flow(figure), "{name}");
        } else if expected.starts_with("alignment")
            || (expected.contains("] -> [")
                && figure.contains(['+', '│', '┌'])
                && !expected.contains(" at "))
        {
            assert!(is_flow(figure), "{name}");
        }
    }
    for text in [
        "",
        "Run it with --verbose | less, and compare a -> b.",
        "fn next(&self) -> Option<u8> {\n    self.a | self.b\n}",
        "$ make --jobs 2\n==> building\n==> done",
        "graph TD\n  a --> b\n  b --> c",
        "<!-- a remark -->",
        "<---- Ask\n\n<---- Tell\n\n<---- Thank",
        "rule = a | b\n     | c\n     | d",
        "| From | To |\n|------|----|\n| a --> b | c |",
        "error: unknown name\n --> main.rs:1:5\n  |\n1 | let x\n  |     ^ here",
    ] {
        assert!(!is_flow(text), "{text}");
    }
}

#[test]
fn limits_are_enforced() {
    let fan = "\
+---+ +---+
| a | | b |
+-+-+ +-+-+
  +--+--+
     |
  +--+--+
  v     v
  c     d
";
    for (limit, value) in [(Limit::Cells, 30), (Limit::Arrows, 3)] {
        let mut limits = Limits::default();
        limits.set(limit, value);
        let error = read(&Excerpt::detached(fan), &mut Context::new(&limits, &mut Vec::new()))
            .expect_err("a refusal");
        assert_eq!(error.message, limits.refusal(limit).message);
        assert!(error.span().is_some());
    }
    assert_eq!(drawing(fan).expect("a drawing").arrows.len(), 4);
    // Past the limit a diagram is still recognised, by any head, so that it can be refused aloud.
    let mut limits = Limits::default();
    limits.set(Limit::Cells, 3);
    for text in ["a <-- b", "a ==> b", "a ──▷ b", "a ◀── b", "a\n^\n|\nb", "a\n│\n↓\nb"]
    {
        let mut warnings = Vec::new();
        let context = Context::new(&limits, &mut warnings);
        assert!(is_flow_diagram(&Excerpt::detached(text), &context), "{text}");
    }
}

#[test]
fn a_solid_sheet_of_strokes_is_refused() {
    for stroke in ["+", "┼", "+-", "/", "*", "|"] {
        let sheet = format!("{}\n", stroke.repeat(60)).repeat(60);
        assert!(!drawing(&sheet).is_ok_and(|drawing| drawing.unclear.is_empty()), "{stroke}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(1500))]

    /// Whatever is done to a figure, each digit and letter put into it is still accounted for.
    #[test]
    fn damage_loses_no_text(
        pick in any::<prop::sample::Index>(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[-+|/\\\\<>v^ .'_=─│┼┌┘▶東]"), 0..4),
        spot in any::<prop::sample::Index>(),
    ) {
        let figures: Vec<&str> = cases().map(|(_, figure, _)| figure).collect();
        let mut cells: Vec<String> = pick.get(&figures).chars().map(String::from).collect();
        for (at, glyph) in edits {
            *at.get_mut(&mut cells) = glyph;
        }
        *spot.get_mut(&mut cells) = "Ж".to_owned();
        let text = cells.concat();
        let mut warnings = Vec::new();
        match read(&Excerpt::detached(&text), &mut Context::new(&Limits::default(), &mut warnings)) {
            Err(error) => prop_assert!(error.span().is_some_and(|s| text.get(s.range()).is_some())),
            Ok(drawing) => {
                let kept = drawing.nodes.iter().any(|n| n.label.contains('Ж') || n.body.contains('Ж'))
                    || drawing.arrows.iter().any(|arrow| arrow.label.contains('Ж'));
                prop_assert!(kept || !drawing.unclear.is_empty() || !warnings.is_empty() || text.contains('←'), "{text}");
            }
        }
    }
}
