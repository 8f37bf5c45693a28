use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::base::{Diagnostic, Limits, Span};
use crate::models::drawing::{Arrow, Drawing, Kind, Node, NodeId};
use crate::models::key;
use crate::notations::table::tests::{parsed, pipes};

fn write(drawing: &Drawing) -> Result<String, Diagnostic> {
    super::write(drawing, None, &Limits::default())
}

fn drawing(rows: &str) -> Drawing {
    parsed(&pipes(&format!("From | Event | To ;; {rows}"))).unwrap()
}

#[test]
fn a_fresh_table_is_aligned() {
    let written = write(&drawing("(none) | | 開 ;; 開 | a \\| b | ``any`` ;; ``any`` | | [*]"));
    let expected = "\
| From state | Event  | To state |
| ---------- | ------ | -------- |
| [*]        |        | 開       |
| 開         | a \\| b | ``any``  |
| ``any``    |        | [*]      |
";
    assert_eq!(written.unwrap(), expected);
}

fn texts() -> impl Strategy<Value = String> {
    let parts = "(a|B|1|any|none|same|go to a| or | and |/|,|\\||│|`|``|\\*|_|\\\\|<br>|&amp;|\\(|\\)|\\[|\\]|-|—|→|\"|\\.|✅| |é)";
    prop::string::string_regex(&format!("{parts}{{1,4}}"))
        .unwrap()
        .prop_map(|text| text.trim().to_owned())
}

fn drawings() -> impl Strategy<Value = Drawing> {
    let labels =
        prop::collection::vec(texts(), 0..3).prop_map(|lines| lines.join("\n").trim().to_owned());
    let arrows = prop::collection::vec((0..9usize, labels, 0..9usize), 1..7);
    (prop::collection::vec(texts(), 1..5), arrows).prop_map(|(mut names, arrows)| {
        names.push("last".into());
        names.retain(|name| !name.is_empty());
        names.sort_by_key(|name| key(name));
        names.dedup_by_key(|name| key(name));
        let mut drawing = Drawing::default();
        drawing.add(Node::new("", Kind::Start, "", Span::default()));
        names
            .iter()
            .for_each(|name| _ = drawing.add(Node::new("", Kind::Box, name, Span::default())));
        drawing.add(Node::new("", Kind::End, "", Span::default()));
        let ends = names.len() + 1;
        let arrows = [(0, String::new(), 0)].into_iter().chain(arrows);
        let arrow = |(from, label, to): (usize, String, usize)| {
            Arrow::new(NodeId::new(from % ends), NodeId::new(to % ends + 1), label, Span::default())
        };
        drawing.arrows = arrows.map(arrow).collect();
        drawing
    })
}

fn arrows(drawing: &Drawing) -> std::collections::BTreeSet<(&str, String, &str)> {
    let name = |id: NodeId| &*drawing.nodes[id].label;
    drawing
        .arrows
        .iter()
        .map(|arrow| (name(arrow.from), arrow.label.to_string(), name(arrow.to)))
        .collect()
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn what_is_written_reads_back(first in drawings()) {
        let written = write(&first).unwrap();
        let back = parsed(&written).unwrap();
        prop_assert_eq!(arrows(&back), arrows(&first), "{}", written);
    }
}
