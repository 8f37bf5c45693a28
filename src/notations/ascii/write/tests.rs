use proptest::prelude::*;
use proptest::sample::select;

use super::super::read;
use super::quoting::quote;
use super::*;
use crate::base::{Excerpt, Limits, Span};
use crate::layout::Owner;
use crate::layout::tests::{drawing, drawings, seeded};
use crate::models::drawing::{Direction, Kind, NodeId};
use crate::notations::Context;

fn drawn(drawing: &Drawing, strokes: Strokes, width: usize) -> String {
    redrawn(drawing, strokes, width, None).0
}

fn redrawn(
    drawing: &Drawing,
    strokes: Strokes,
    width: usize,
    old: Option<&str>,
) -> (String, Vec<Diagnostic>) {
    let (old, mut warnings) = (old.map(Excerpt::detached), Vec::new());
    let (directives, limits) = (&Default::default(), &Limits::default());
    let losses = &mut Vec::new();
    let mut writing =
        Writing { old: old.as_ref(), directives, width, limits, warnings: &mut warnings, losses };
    (write(drawing, strokes, &mut writing).unwrap(), warnings)
}

#[track_caller]
fn check(drawing: &Drawing, strokes: Strokes, picture: &str) {
    let text = drawn(drawing, strokes, 100);
    assert!(text == picture[1..], "\n{text}");
    assert_reads_back(drawing, &text);
}

/// The boxes and arrows in a fixed order, with blanks for line breaks.
fn facts(drawing: &Drawing) -> Vec<String> {
    let flat = |text: &str| text.replace('\n', " ");
    let node = |id: NodeId| {
        let node = &drawing.nodes[id];
        let is_box = matches!(node.kind, Kind::Box | Kind::Decision);
        (
            is_box,
            node.kind,
            if is_box { [flat(&node.label), flat(&node.body)] } else { <_>::default() },
        )
    };
    let boxes = drawing.ids().map(node).filter(|node| node.0).map(|n| format!("{n:?}"));
    let arrows = drawing.arrows.iter();
    let arrows =
        arrows.map(|a| format!("{:?}", (node(a.from), node(a.to), flat(&a.label), a.heads)));
    let mut facts: Vec<_> = boxes.chain(arrows).collect();
    facts.sort();
    facts
}

#[track_caller]
fn assert_reads_back(drawing: &Drawing, text: &str) {
    let mut warnings = Vec::new();
    let back = read(&Excerpt::detached(text), &mut Context::new(&Limits::default(), &mut warnings));
    assert_eq!(back.map(|back| facts(&back)), Ok(facts(drawing)), "\n{text}");
    assert_eq!(warnings, [], "\n{text}");
}

#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "", "", "", "go", "two\nlines", "a label long enough to be wrapped", "状態", "e\u{301}", "👩‍👧",
    "|", "a | b", "-->", "+--", "v", "vv", "^", "<", "-", "-1", "---", "*", "o", "/", "\\", ".",
    "\"+\"", "\"|\"", "\"(\"", "\"", "%s\"-\"", "`", "`None`", "{x}*", "x+", "[A-Z]", "[^\\n]",
    "%x41-5A", "<CRLF>", "n > 0", "event / action", "a  b", "[*]", "●", "│", "← note", "a → b", "↵",
];

proptest! {
    #![proptest_config(seeded(90))]

    #[test]
    fn any_drawing_reads_back(drawing in drawings(5, 8, AWKWARD), width in select(&[40, 100][..])) {
        for strokes in [Strokes::Ascii, Strokes::Unicode] {
            assert_reads_back(&drawing, &drawn(&drawing, strokes, width));
        }
    }

    #[test]
    fn any_edit_reads_back(old in drawings(5, 7, NAMES), new in drawings(5, 7, NAMES)) {
        let before = drawn(&old, Strokes::Ascii, 100);
        assert_reads_back(&new, &redrawn(&new, Strokes::Ascii, 100, Some(&before)).0);
    }
}

const NAMES: &[&str] = &["", "a", "b", "c", "d", "go on"];

#[test]
fn a_tangle_reads_back_and_its_ascii_strokes_are_seven_bit() {
    let arrows: Vec<_> = (0..25).map(|n| format!("s{}>s{}:e{n}", n / 5, n % 5)).collect();
    let drawing = drawing(&arrows.iter().map(String::as_str).collect::<Vec<_>>());
    let text = drawn(&drawing, Strokes::Ascii, 200);
    assert!(text.is_ascii() && text.contains("-|-"), "\n{text}");
    assert_reads_back(&drawing, &text);
}

fn job() -> Drawing {
    drawing(&[
        "*>Idle",
        "Idle>Busy:start",
        "Busy>Busy:tick",
        "Busy>Ok?:stop",
        "Ok?>Done:yes",
        "Ok?>Idle:no",
        "Idle>*",
        "Done>*",
    ])
}

#[test]
fn the_main_path_runs_straight_down() {
    check(
        &job(),
        Strokes::Unicode,
        r"
          ●
          │
          ▼
      ┌──────┐
 ◉ ◀──┤ Idle │◀──────────┐
      └───┬──┘           │
          │ start        │
          ▼              │
      ┌──────┐           │
      │ Busy ├─ tick ─┐  │
      │      │◀───────┘  │
      └───┬──┘           │
          │ stop         │
          ▼              │
       ◆─────◆           │
       │ Ok? ├─ no ──────┘
       ◆──┬──◆
          │ yes
          ▼
      ┌──────┐
      │ Done │
      └───┬──┘
          │
          ▼
          ◉
",
    );
}

#[test]
fn ascii_has_the_same_geometry() {
    check(
        &job(),
        Strokes::Ascii,
        r"
         [*]
          |
          v
      +------+
[*]<--+ Idle |<----------+
      +---+--+           |
          | start        |
          v              |
      +------+           |
      | Busy +- tick -+  |
      |      |<-------+  |
      +---+--+           |
          | stop         |
          v              |
       /-----\           |
       | Ok? +- no ------+
       \--+--/
          | yes
          v
      +------+
      | Done |
      +---+--+
          |
          v
         [*]
",
    );
}

#[test]
fn a_drawing_runs_from_left_to_right_if_it_fits() {
    let mut drawing =
        drawing(&["*>Idle", "Idle>Busy:start", "Busy>Busy:tick", "Busy>Idle:fail", "Busy>*"]);
    drawing.direction = Direction::Right;
    check(
        &drawing,
        Strokes::Unicode,
        r"
                             ┌─ tick ─┐
                             │        ▼
        ┌──────┐           ┌─┴──────────┐
 ● ────▶│      ├─ start ──▶│            ├──▶ ◉
        │ Idle │           │    Busy    │
        │      │◀─ fail ───┤            │
        └──────┘           └────────────┘
",
    );
    let narrow = drawn(&drawing, Strokes::Unicode, 30);
    drawing.direction = Direction::Down;
    assert_eq!(narrow, drawn(&drawing, Strokes::Unicode, 30));
}

#[test]
fn boxes_stay_in_their_rows_and_in_their_order() {
    let old =
        drawn(&drawing(&["top>left", "top>right", "left>low", "right>low"]), Strokes::Ascii, 100);
    let new = drawing(&["top>right", "low>right", "top>left", "left>low", "low>new"]);
    let places = |text: &str| {
        ["top", "left", "right", "low", "new"].map(|name| {
            text.lines().enumerate().find_map(|(row, line)| Some((row, line.find(name)?))).unwrap()
        })
    };
    let [top, left, right, low, added] = places(&redrawn(&new, Strokes::Ascii, 100, Some(&old)).0);
    assert!(top < left && left.0 == right.0 && left < right && right < low && low.0 < added.0);
    assert!(!places(&drawn(&new, Strokes::Ascii, 100)).is_sorted());
}

#[test]
fn a_junction_a_body_and_a_lone_box() {
    let mut drawing = drawing(&["Load>", ">Run:a | b", "Spare"]);
    drawing.nodes[0].body = "Read the rules".into();
    check(
        &drawing,
        Strokes::Unicode,
        r"
┌────────────────┐    ┌───────┐
│      Load      │    │ Spare │
│ ────────────── │    └───────┘
│ Read the rules │
└────────┬───────┘
         │
         ▼
       ┌───┐
       │   │
       └─┬─┘
         │ `a | b`
         ▼
      ┌─────┐
      │ Run │
      └─────┘
",
    );
}

#[test]
fn one_more_box_leaves_the_rest_as_it_was() {
    let statements = ["a>b:x", "b>c:y", "c>a:z", "c>d:w", "d>e:u"];
    let [before, after] = [4, 5].map(|n| drawn(&drawing(&statements[..n]), Strokes::Unicode, 100));
    let kept = before.lines().zip(after.lines()).take_while(|(old, new)| old == new).count();
    assert_eq!(kept, before.lines().count() - 1, "\n{before}\n{after}");
}

#[test]
fn only_text_that_could_pass_for_strokes_is_quoted() {
    let on_arrow = |line: &str| quote(line.to_owned(), Owner::Arrow);
    for plain in ["n > 0", "event / action", "\"|\"", "{x}+", "<CRLF>", "%x41-5A", "recv-ack"] {
        assert_eq!(on_arrow(plain), plain);
    }
    assert_eq!(
        ["a | b", "v", "vv", "`x`"].map(on_arrow),
        ["`a | b`", "`v`", "``vv``", "`` `x` ``"]
    );
    assert_eq!(quote("a | b".to_owned(), Owner::Box), "a | b");
    assert_eq!(quote("---".to_owned(), Owner::Box), "`---`");
}

#[test]
fn labels_wrap_to_the_width_and_what_cannot_draws_a_warning() {
    let narrow = |drawing: &Drawing| redrawn(drawing, Strokes::Ascii, 24, None);
    let (text, _) = narrow(&drawing(&["a>b:wait until the peer has answered"]));
    assert!(text.lines().all(|line| line.len() <= 24), "\n{text}");

    let mut wide = drawing(&["a_name_with_nowhere_to_break"]);
    wide.nodes[0].span = Span { start: 2, end: 9, ..Span::default() };
    let (_, warnings) = narrow(&wide);
    let [warning] = &warnings[..] else { panic!("{warnings:?}") };
    assert_eq!((warning.code, warning.span()), (Code::Width, Some(wide.nodes[0].span)));
    assert_eq!(warning.message, "the diagram is 32 columns wide, which is more than 24");
}
