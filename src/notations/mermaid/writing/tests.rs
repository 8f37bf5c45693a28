use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{Place, escape};
use crate::base::{Code, Diagnostic, Span};
use crate::models::Drawing;
use crate::models::drawing::{Arrow, Heads, Kind, Node, NodeId};
use crate::notations::mermaid::tests::{arrows, drawing, seeded};
use crate::notations::mermaid::{write_flowchart, write_state};

type Writer = fn(&Drawing, &mut Vec<Diagnostic>) -> String;

fn written(writer: Writer, drawing: &Drawing) -> String {
    writer(drawing, &mut Vec::new())
}

/// Nodes with no ids, and arrows between them.
fn sketch(nodes: &[(Kind, &str)], arrows: &[(u32, u32, &str)]) -> Drawing {
    let mut drawing = Drawing::default();
    for &(kind, label) in nodes {
        drawing.add(Node::new("", kind, label, Span::default()));
    }
    for &(from, to, label) in arrows {
        drawing.connect(NodeId(from), NodeId(to), label, Span::default());
    }
    drawing
}

#[test]
fn only_what_needs_it_is_escaped() {
    for plain in
        ["{x}*", "[A-Z]", "%x41-5A", "a < b & c", "snake_case_name", "C#", "x: y", "a | b", "日本"]
    {
        assert_eq!(
            [Place::Quoted, Place::AfterColon].map(|place| escape(plain, place)),
            [plain; 2]
        );
    }
    for (text, quoted, after_colon) in [
        ("\"|\"", "#quot;|#quot;", "\"|\""),
        ("a; b::c:", "a; b::c:", "a#59; b#58;:c#58;"),
        ("<CRLF>", "#lt;CRLF>", "#lt;CRLF>"),
        ("*a*\nb", "#42;a*<br>b", "#42;a*<br>b"),
        ("\\n #1;", "#92;n #35;1;", "#92;n #35;1#59;"),
        ("direction LR", "direction#32;LR", "direction#32;LR"),
    ] {
        assert_eq!(
            [Place::Quoted, Place::AfterColon].map(|place| escape(text, place)),
            [quoted, after_colon]
        );
    }
}

#[test]
fn ids_are_made_from_labels() {
    let source = sketch(
        &[
            (Kind::Start, ""),
            (Kind::Box, "SYN SENT"),
            (Kind::Decision, "ok?"),
            (Kind::Box, ""),
            (Kind::Box, "class"),
            (Kind::Box, "ok"),
            (Kind::End, ""),
        ],
        &[(0, 1, ""), (1, 2, "x = 1"), (2, 3, "yes"), (3, 4, ""), (3, 5, ""), (5, 6, "")],
    );
    assert_eq!(
        written(write_state, &source),
        "stateDiagram-v2
    [*] --> SYN_SENT
    SYN_SENT --> ok_2: x = 1
    state junction <<choice>>
    ok_2 --> junction: yes
    junction --> class_
    junction --> ok
    ok --> [*]
    SYN_SENT: SYN SENT
    ok_2: ok?
    class_: class
"
    );
    assert_eq!(
        written(write_flowchart, &source),
        "flowchart TD
    start@{ shape: start, label: \" \" } --> SYN_SENT[SYN SENT]
    SYN_SENT -->|\"x = 1\"| ok_2{ok?}
    ok_2 -->|yes| junction@{ shape: junction, label: \" \" }
    junction --> class_[class]
    junction --> ok
    ok --> stop@{ shape: stop, label: \" \" }
"
    );
}

#[test]
fn nested_diagrams_are_written_as_they_were() {
    let state = "stateDiagram-v2
    [*] --> On
    state \"Switched on\" as On {
        [*] --> Warm
        state Warm {
            Low --> High
        }
        --
        [*] --> Lit
    }
    High --> Off: trip
";
    assert_eq!(written(write_state, &drawing(state)), state);
    let flowchart = "flowchart TD\n    a --> g\n    subgraph g[A group]\n        b <--> c\n    end\n    c --- a\n";
    assert_eq!(written(write_flowchart, &drawing(flowchart)), flowchart);
}

#[test]
fn a_line_that_ends_in_direction_does_not_swallow_the_next() {
    let source = sketch(&[(Kind::Box, "TB"), (Kind::Box, "direction")], &[(0, 1, ""), (0, 0, "x")]);
    for writer in [write_state as Writer, write_flowchart] {
        assert_eq!(arrows(&drawing(&written(writer, &source))), ["TB>direction", "TB>TB:x"]);
    }
}

#[test]
fn a_diagram_too_large_for_mermaid_draws_a_warning() {
    let codes = |writer: Writer, count, label: &str| {
        let mut warnings = Vec::new();
        writer(&sketch(&[(Kind::Box, "a")], &vec![(0, 0, label); count]), &mut warnings);
        warnings.iter().map(|warning| warning.code).collect::<Vec<_>>()
    };
    assert_eq!(codes(write_flowchart, 500, ""), []);
    assert_eq!(codes(write_flowchart, 501, ""), [Code::MermaidSize]);
    assert_eq!(codes(write_state, 501, ""), []);
    assert_eq!(codes(write_state, 501, &"x".repeat(100)), [Code::MermaidSize]);
}

const AWKWARD: &str = r#"a n x o 1 é 日本 😀 " "|" | <CRLF> <br> < > *a* * _ __ ` ~ {x}* [A-Z] [*] ]( ( ) { } %x41-5A ; : :: # #59; & &amp; %% %%{ $$ \ - --> @ = direction LR tb end class state note default root style as click mermaid _start [[fork]] <<join>>"#;

fn labels() -> impl Strategy<Value = String> {
    let pieces: Vec<_> = AWKWARD.split(' ').chain([" ", " ", " ", "\n"]).collect();
    prop::collection::vec(select(pieces), 0..5).prop_map(|pieces| {
        let text = pieces.concat();
        let lines =
            text.trim().lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        lines.collect::<Vec<_>>().join("\n")
    })
}

/// Drawings of boxes and `other` kinds, between a start and an end, nested in `container`s.
fn drawings(
    other: Kind,
    container: Kind,
    heads: &'static [Heads],
) -> impl Strategy<Value = Drawing> {
    let node = (
        labels(),
        select(vec![Kind::Box, Kind::Box, Kind::Box, other, container]),
        labels(),
        any::<Index>(),
    );
    let arrow = (any::<Index>(), any::<Index>(), labels(), select(heads));
    (prop::collection::vec(node, 1..8), prop::collection::vec(arrow, 0..10)).prop_map(
        move |(nodes, arrows)| {
            let mut drawing =
                sketch(&[(Kind::Start, ""), (Kind::End, "")], &[(0, 2, ""), (2, 1, "")]);
            let mut parents = vec![None];
            for (id, kind, label, parent) in &nodes {
                let label = if *kind == Kind::Fork { "" } else { label };
                let node = drawing.add(Node {
                    parent: *parent.get(&parents),
                    ..Node::new(id, *kind, label, Span::default())
                });
                parents.extend((*kind == container).then_some(Some(node)));
            }
            for (from, to, label, heads) in arrows {
                let [from, to] = [from, to].map(|end| NodeId::new(2 + end.index(nodes.len())));
                drawing
                    .arrows
                    .push(Arrow { heads, ..Arrow::new(from, to, label, Span::default()) });
            }
            drawing
        },
    )
}

/// Each node and each arrow, told by kinds, labels and parents rather than ids.
fn parts(drawing: &Drawing) -> [Vec<String>; 2] {
    let node = |node: NodeId| {
        let path = std::iter::successors(Some(&drawing.nodes[node]), |node| {
            Some(&drawing.nodes[node.parent?])
        });
        let kind = |node: &Node| match node.kind {
            Kind::Box | Kind::Decision if node.label.is_empty() => Kind::Choice,
            kind => kind,
        };
        format!("{:?}", path.map(|node| (kind(node), &node.label)).collect::<Vec<_>>())
    };
    let arrow =
        |it: &Arrow| format!("{} {} {:?} {:?}", node(it.from), node(it.to), it.heads, it.label);
    let is_marker = |&node: &NodeId| matches!(drawing.nodes[node].kind, Kind::Start | Kind::End);
    [
        drawing.ids().filter(|node| !is_marker(node)).map(node).collect(),
        drawing.arrows.iter().map(arrow).collect(),
    ]
}

fn check_round_trip(writer: Writer, source: &Drawing) -> Result<(), TestCaseError> {
    let text = written(writer, source);
    let (mut read, mut wanted) = (parts(&drawing(&text)), parts(source));
    if source.nodes.iter().any(|node| node.parent.is_some()) {
        read.iter_mut().chain(&mut wanted).for_each(|part| part.sort());
    }
    prop_assert_eq!(read, wanted, "{}", text);
    Ok(())
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_written_state_diagram_reads_back(source in drawings(Kind::Fork, Kind::Composite, &[Heads::One])) {
        check_round_trip(write_state, &source)?;
    }

    #[test]
    fn a_written_flowchart_reads_back(
        source in drawings(Kind::Decision, Kind::Subgraph, &[Heads::None, Heads::One, Heads::Both]),
    ) {
        check_round_trip(write_flowchart, &source)?;
    }
}
