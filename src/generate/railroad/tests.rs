use proptest::prelude::*;
use proptest::sample::select;

use crate::base::Source;
use crate::generate::tests::converted_within;
use crate::testing::seeded;

/// `convert` has read this back, and found that it says what the grammar does.
fn drawn(grammar: &str, target: &str, width: usize) -> String {
    let source = Source::new("a.abnf", format!("{grammar}\nOWS = *(SP / HTAB)\n"));
    converted_within(&source, target, 0, width)
}

fn expression() -> impl Strategy<Value = String> {
    const LEAVES: [&str; 8] = ["a", "b", "name", "\",\"", "\"-\"", "OWS", "*SP", "\"\""];
    select(&LEAVES[..]).prop_map(String::from).prop_recursive(4, 14, 4, |inner| {
        let some = || prop::collection::vec(inner.clone(), 2..5);
        prop_oneof![
            some().prop_map(|items| items.join(" ")),
            some().prop_map(|items| format!("({})", items.join(" / "))),
            (select(&["*", "1*", "*1"][..]), inner.clone())
                .prop_map(|(count, item)| format!("{count}({item})")),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("({a}) *(({b}) ({a}))")),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_expression_reads_back_with_no_crossing(body in expression(), width in 60..100_usize) {
        let grammar = format!("; triglot: start all\nall = {body}");
        let text = drawn(&grammar, "unicode", width);
        let count = |mark| text.matches(mark).count();
        prop_assert_eq!([count('┼'), count('●'), count('◉')], [0, 1, 1], "\n{}", text);
        drawn(&grammar, "ascii", width);
        drawn(&grammar, "mermaid", width);
    }
}

#[test]
fn a_long_sequence_goes_on_in_rows_that_fit() {
    let grammar = format!("all = first (other / {}) last", "[word] 1*digit ".repeat(9));
    for width in [50, 72, 100] {
        let text = drawn(&grammar, "ascii", width);
        assert!(text.lines().all(|line| line.len() <= width), "\n{text}");
    }
}

#[test]
fn a_list_is_one_loop_however_it_is_written() {
    let list = drawn("list = item *(\",\" item)", "unicode", 100);
    assert_eq!(list.matches("item").count(), 1, "\n{list}");
    for body in ["item / item \",\" list", "list \",\" item / item", "*(item \",\") item"] {
        assert_eq!(drawn(&format!("list = {body}"), "unicode", 100), list, "{body}");
    }
}

#[test]
fn optional_white_space_is_written_on_the_line() {
    let text = drawn("pair = name OWS \"=\" OWS value", "ascii", 100);
    assert!(text.contains("| name +-- OWS -->| \"=\" +-- OWS -->| value"), "\n{text}");
}

#[test]
fn a_flowchart_shows_a_string_by_its_shape_and_names_it() {
    let text = drawn("path = name \":\" %s\"Id\" \"name\"", "mermaid", 100);
    for part in ["colon([\":\"])", "Id([\"%s#quot;Id#quot;\"])", "([\"#quot;name#quot;\"])"] {
        assert!(text.contains(part), "{part}\n{text}");
    }
}

#[test]
fn a_run_that_can_never_end_is_drawn_as_states() {
    let grammar = "; triglot: open spin\njob = begin (finish / spin stop)\nspin = turn spin";
    assert!(drawn(grammar, "mermaid", 100).starts_with("stateDiagram"));
}
