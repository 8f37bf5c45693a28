use proptest::prelude::*;

use super::*;
use crate::base::Span;
use crate::models::drawing::{Node, NodeId};
use crate::models::{Vocabulary, key};

fn read_with(text: &str, vocabulary: &Vocabulary) -> (Drawing, Vec<Diagnostic>) {
    let (limits, mut warnings) = (Limits::default(), Vec::new());
    let mut context = Context { vocabulary, ..Context::new(&limits, &mut warnings) };
    (read(&Excerpt::detached(text), &mut context).unwrap(), warnings)
}

fn arrows(drawing: &Drawing) -> Vec<String> {
    let name = |node: NodeId| match drawing.nodes[node].kind {
        Kind::Start => "●",
        Kind::End => "◉",
        _ => &drawing.nodes[node].label,
    };
    let show = |arrow: &crate::models::drawing::Arrow| {
        let colon = if arrow.label.is_empty() { "" } else { ":" };
        format!(
            "{}>{}{colon}{}",
            name(arrow.from),
            name(arrow.to),
            arrow.label.replace('\n', "\\n")
        )
    };
    drawing.arrows.iter().map(show).collect()
}

fn recognized(text: &str, known: &str, is_figure: bool) -> Recognition {
    let (limits, vocabulary) = (&Limits::default(), &known.split(' ').collect());
    let warnings = &mut Vec::new();
    let mut context = Context { vocabulary, ..Context::new(limits, warnings) };
    recognize(&Excerpt::detached(text), &mut context, |_| is_figure)
}

#[test]
fn cases() {
    let mut faults = Vec::new();
    for case in include_str!("cases.txt").split("\n=== ").skip(1) {
        let (title, rest) = case.split_once('\n').unwrap();
        let (input, expected) = rest.split_once("-- gives\n").unwrap();
        let (text, known) = input.split_once("-- known\n").unwrap_or((input, ""));
        for text in [text.to_owned(), text.replace('\n', " \r\n")] {
            let (drawing, warnings) = read_with(&text, &known.trim().split("; ").collect());
            let line = |found: &Diagnostic| {
                text[..found.span().unwrap().range().start].matches('\n').count() + 1
            };
            let mut found = arrows(&drawing);
            found.extend(drawing.unclear.spots.iter().map(|spot| format!("?{}", line(spot))));
            found.extend(warnings.iter().map(|_| "!".to_owned()));
            if found.join("; ") != expected.trim() {
                faults.push(format!("{title}: {}", found.join("; ")));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_marked_state_is_an_end() {
    let (drawing, _) =
        read_with("a → b (terminal)\na → c\nc → (terminal)\na [initial]\n", &Vocabulary::default());
    let bodies: Vec<_> = drawing.nodes.iter().map(|node| &*node.body).collect();
    assert_eq!(bodies, ["(initial)", "(terminal)", "(terminal)"]);
    assert_eq!(arrows(&drawing), ["a>b", "a>c"]);
}

#[test]
fn an_untagged_list_counts_if_most_of_its_names_are_known() {
    let list = "- a → b\n- b → c\n- c → d\n";
    assert_eq!(recognized(list, "a b c", false), Recognition::Yes);
    assert_eq!(recognized(list, "a b", false), Recognition::Perhaps);
    assert_eq!(recognized("- Settings → Account → Keys\n", "a b", false), Recognition::Perhaps);
}

#[test]
fn a_figure_in_two_dimensions_is_no_list() {
    assert_eq!(recognized("a --> b\n  \\-> c\n", "", true), Recognition::Yes);
    for figure in [
        "a --> b\n      |\n      v\n      c\n",
        "a → b\n    ↓\n    c\n",
        "   go\na -----> b\n",
        "a --> b --+\n^         |\n+---------+\n",
        "+---+   +---+\n| a |-->| b |\n+---+   +---+\n",
        "a ──→ b\n│\n│ x\n└──→ c\n",
        "    ┌─→ b\na ──┴─→ c\n",
    ] {
        assert_eq!(recognized(figure, "a b c", true), Recognition::No, "{figure}");
    }
}

#[test]
fn too_many_arrows_are_refused() {
    let mut limits = Limits::default();
    limits.set(Limit::Arrows, 3);
    for text in ["a | b → c | d", "a → b → c\n* → d\n* → e"] {
        let read = read(&Excerpt::detached(text), &mut Context::new(&limits, &mut Vec::new()));
        assert_eq!(read.unwrap_err().code, Code::Limit);
    }
}

const PIECES: [&str; 32] = [
    "a", "Bb", "any", "none", " ", "  ", "\n", "\n  ", "→", " --> ", "--", "-", "<", "└─", "│",
    ", ", "|", "/", ": ", "(", ")", "[", "]", "`", "``", "*", "\\", "é", "#", "\"", " + ", "❌",
];

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&PIECES[..]), 1..14)
        .prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::testing::seeded(600))]

    #[test]
    fn any_text_is_read_with_its_places_inside_it(text in text()) {
        let read = read(&Excerpt::detached(&text), &mut Context::new(&Limits::default(), &mut Vec::new()));
        let drawing = read.unwrap_or_default();
        let spans = drawing.arrows.iter().map(|arrow| arrow.span).chain(drawing.nodes.iter().map(|node| node.span));
        for span in spans.chain(drawing.unclear.spots.iter().filter_map(Diagnostic::span)) {
            prop_assert!(text.get(span.range()).is_some());
        }
    }

    #[test]
    fn what_is_written_is_read_back(from in text(), to in text(), label in text()) {
        let [from, to] = [format!("{from}1"), format!("x{to}")].map(|name| name.replace('\n', " ").trim().to_owned());
        prop_assume!(key(&from) != key(&to));
        let mut drawing = Drawing::default();
        let [from, to] = [from, to].map(|name| drawing.add(Node::new("", Kind::Box, name, Span::default())));
        drawing.connect(from, to, label.trim(), Span::default());
        drawing.connect(to, from, "", Span::default());
        let text = write(&drawing);
        let (copy, warnings) = read_with(&text, &Vocabulary::default());
        prop_assert_eq!((arrows(&copy), warnings), (arrows(&drawing), Vec::new()), "{}", text);
    }

    /// Whatever else the vocabulary holds, plain names are joined as they are written.
    #[test]
    fn the_vocabulary_never_changes_an_arrow(
        pairs in prop::collection::vec((0..5u8, 0..5u8), 1..6),
        known in prop::collection::vec(0..8u8, 0..8),
    ) {
        let text: String = pairs.iter().map(|(from, to)| format!("- s{from} → s{to}\n")).collect();
        let (drawing, _) = read_with(&text, &known.iter().map(|name| format!("s{name}")).collect());
        let written: Vec<_> = pairs.iter().map(|(from, to)| format!("s{from}>s{to}")).collect();
        prop_assert_eq!(arrows(&drawing), written);
    }
}
