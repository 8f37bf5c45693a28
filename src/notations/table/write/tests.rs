use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::base::{Code, Diagnostic, Excerpt, Limits, Span};
use crate::models::drawing::{Arrow, Drawing, Kind, Node, NodeId};
use crate::models::key;
use crate::notations::table::tests::{parsed, pipes};

fn write(drawing: &Drawing, old: Option<&Excerpt>) -> Result<String, Diagnostic> {
    super::write(drawing, old, None, &Limits::default())
}

fn drawing(rows: &str) -> Drawing {
    parsed(&pipes(&format!("From | Event | To ;; {rows}"))).unwrap()
}

fn rewritten(old: &str, rows: &str) -> Result<String, Diagnostic> {
    write(&drawing(rows), Some(&Excerpt::detached(old)))
}

#[test]
fn a_fresh_table_is_aligned() {
    let written =
        write(&drawing("(none) | | 開 ;; 開 | a \\| b | ``any`` ;; ``any`` | | [*]"), None);
    let expected = "\
| From state | Event  | To state |
| ---------- | ------ | -------- |
| [*]        |        | 開       |
| 開         | a \\| b | ``any``  |
| ``any``    |        | [*]      |
";
    assert_eq!(written.unwrap(), expected);
}

#[test]
fn rows_are_kept_corrected_added_and_removed() {
    let old = "To | From | Trigger | Guard ;; `B` | `A` | go | fuel ;; `C` | `B` | stop | slow ;; \
               `A` | `B` / `C` | reset | key ;; `D` | `A` | skip | —";
    let new =
        "[*] | | A ;; A | Go | B ;; B | stop | E ;; B | reset | A ;; A | jump | E ;; E | | [*]";
    let expected = "To | From | Trigger | Guard ;; `B` | `A` | go | fuel ;; `E` | `B` | stop | slow ;; \
                    `A` | `B` | reset | key ;; `E` | `A` | jump |";
    assert_eq!(rewritten(&pipes(old), new).unwrap(), pipes(expected));
}

#[test]
fn a_row_with_something_to_say_is_not_dropped() {
    let old = pipes("From | Event | To | Notes ;; A | x | B | ;; B | y | C | think twice");
    let error = rewritten(&old, "A | x | B").unwrap_err();
    assert_eq!((error.code, &old[error.span().unwrap().range()]), (Code::Lossy, "think twice"));
}

#[test]
fn a_list_of_targets_stays_one() {
    let old = "State | Next | Meaning ;; **A** | B (rarely), C | first ;; **B** | — | second ;; **C** | — | —";
    let expected = "State | Next | Meaning ;; **A** | B (rarely), D | first ;; **B** | D | second ;; **D** | — |";
    assert_eq!(
        rewritten(&pipes(old), "A | x | B ;; A | y | D ;; B | z | D").unwrap(),
        pipes(expected)
    );
}

#[test]
fn a_wildcard_or_ditto_that_would_mislead_is_written_out() {
    let old = pipes("From | Event | To ;; A | x | B ;; any | off | Z");
    let new = "A | x | B ;; A / B | off | Z ;; B | y | C";
    let expected = "From | Event | To ;; A | x | B ;; A | off | Z ;; B | off | Z ;; B | y | C";
    assert!(
        rewritten(&old, new).unwrap().ends_with(pipes(expected).split_once("---|\n").unwrap().1)
    );
    let old = pipes("From | Event | To ;; A | x | B ;; B | y | C ;; | z | D");
    let expected = pipes("From | Event | To ;; A | x | B ;; B | z | D");
    assert_eq!(rewritten(&old, "A | x | B ;; B | z | D").unwrap(), expected);
}

#[test]
fn a_grid_stays_a_grid() {
    let old = "  ┌──────┬──────┬────┐\n  │ From │ On   │ To │\n  ╞══════╪══════╪════╡\n  │ A    │ wind │ B  │\n\
               \x20 │      │ up   │    │\n  ├──────┼──────┼────┤\n  │ B    │ y    │ C  │\n  └──────┴──────┴────┘\nA note.\n";
    let new = "  ┌──────┬──────┬──────┐\n  │ From │ On   │ To   │\n  ╞══════╪══════╪══════╡\n  │ A    │ wind │ B    │\n\
               \x20 │      │ up   │      │\n  ├──────┼──────┼──────┤\n  │ B    │ y    │ C    │\n  ├──────┼──────┼──────┤\n\
               \x20 │ C    │ z    │ Done │\n  └──────┴──────┴──────┘\nA note.\n";
    assert_eq!(rewritten(old, "A | wind up | B ;; B | y | C ;; C | z | Done").unwrap(), new);
}

#[test]
fn a_matrix_gains_and_loses_rows_and_columns() {
    let new = "A | x | B ;; B | y | D ;; D | x | B";
    for (old, expected) in [
        (
            "From \\ To | B | C ;; A | ✅ | ❌ ;; B | ❌ | ✅ ;; C | ❌ | ❌",
            "From \\ To | B | D ;; A | ✅ | ❌ ;; B | ❌ | ✅ ;; D | ✅ | ❌",
        ),
        (
            "State \\ Event | x | z ;; A | B | - ;; B | - | A",
            "State \\ Event | x | y ;; A | B | - ;; B | - | D ;; D | B | -",
        ),
    ] {
        assert_eq!(rewritten(&pipes(old), new).unwrap(), pipes(expected));
    }
    let crowded = rewritten(&pipes("From \\ To | A | B ;; A | - | x y"), "A | p | B ;; A | q | B");
    assert_eq!(crowded.unwrap_err().code, Code::Lossy);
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
    fn what_is_written_reads_back(first in drawings(), second in drawings()) {
        let written = write(&first, None).unwrap();
        let back = parsed(&written).unwrap();
        prop_assert_eq!(arrows(&back), arrows(&first), "{}", written);

        let old = Excerpt::detached(&written);
        prop_assert_eq!(&write(&first, Some(&old)).unwrap(), &written);
        // The writer reads back whatever it gives, so this shows that it finds a way.
        prop_assert!(write(&second, Some(&old)).is_ok(), "{}", written);
    }
}
