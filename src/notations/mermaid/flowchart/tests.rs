use crate::base::Code;
use crate::models::drawing::Kind;
use crate::notations::mermaid::tests::{arrows, drawing, error, misread, nodes, place};

#[test]
fn chains_give_arrows_in_order_with_their_places() {
    let text = "flowchart LR
        a & b-1 -->|go| c([Work]) -. \"x.y\" .-> d
        d === a; a <--> d
        a ~~~ d
        d{Done?} --x
          é";
    let read = drawing(text);
    assert_eq!(nodes(&read), ["a", "b-1", "c=Work", "d=Done?", "é"]);
    assert_eq!(arrows(&read), ["a>c:go", "b-1>c:go", "c>d:x.y", "d-a", "a<>d", "d>é"]);
    assert_eq!(place(text, read.arrows[1].span), (2, "b-1 -->|go| c([Work])"));
    assert_eq!(place(text, read.arrows[5].span), (5, "d{Done?} --x"));
    assert_eq!(place(text, read.nodes[0].span), (2, "a"));
    assert_eq!(place(text, read.nodes[3].span), (5, "d{Done?}"));
}

#[test]
fn every_bracket_holds_a_label() {
    let shapes = "[t] (t) ((t)) (((t))) ([t]) [[t]] [(t)] {t} {{t}} >t] [/t/] [\\t\\] [/t\\] (-t-) \
                  [\"t\"] [\"`**t**`\"]";
    for shape in shapes.split(' ') {
        let read = drawing(&format!("graph TD\na{shape}"));
        assert_eq!(nodes(&read), ["a=t"], "{shape}");
        assert_eq!(read.nodes[0].kind == Kind::Decision, shape == "{t}");
    }
    assert_eq!(nodes(&drawing("graph TD\na[\"<a href=\"u\">t</a> (1)\"]")), ["a=t (1)"]);
}

#[test]
fn named_shapes_give_kinds() {
    let read = drawing(
        "flowchart TD
        s@{ shape: start } e1@--> q@{ shape: diam, label: \"a, b\" } --> j@{ shape: junction }
        j --> mid@{ shape: stop } --> z@{
          shape: fr-circ
        }
        e1@{ animate: true }",
    );
    assert_eq!(nodes(&read), ["s=", "q=a, b", "j=", "mid=", "z="]);
    let kinds: Vec<_> = read.nodes.iter().map(|node| node.kind).collect();
    assert_eq!(kinds, [Kind::Start, Kind::Decision, Kind::Box, Kind::Box, Kind::End]);
}

#[test]
fn a_node_lies_in_the_first_subgraph_to_close() {
    let read = drawing(
        "graph TD
        top --> outer
        subgraph outer [The outside]
          a --> b
          subgraph two words
            direction LR
            b
          end
        end
        subgraph late
          a
        end",
    );
    assert_eq!(
        nodes(&read),
        ["top", "outer=The outside", "a@outer", "b@subGraph0", "subGraph0=two words@outer", "late"]
    );
    let ring = drawing("graph TD\nsubgraph a\nb\nend\nsubgraph b\na\nend");
    assert_eq!(nodes(&ring), ["a@b", "b"]);
}

#[test]
fn decorations_mean_nothing() {
    let read = drawing(
        "graph TD;
        accTitle: a --> x
        a:::hot --> b;
        style a fill:#f00;
        classDef hot,cold stroke:#333,stroke-dasharray: 5 5
        class a,b cold
        linkStyle 0 interpolate basis stroke:red
        click a href \"https://example.com\" \"tip\" _blank
        click b call show(1, 2)",
    );
    assert_eq!((nodes(&read), arrows(&read)), (vec!["a".into(), "b".into()], vec!["a>b".into()]));
}

#[test]
fn what_mermaid_misreads_is_read_its_way_with_a_warning() {
    for (lines, read, line, found) in [
        ("A---oB", &["A>B"][..], 2, "---o"),
        ("a -- no--> b", &["a>b:n"], 2, "-- no-->"),
        ("a <--- b", &["a-b"], 2, "<---"),
        ("a -- b\nc --> d", &["a>d:b\nc"], 2, "-- b"),
        ("a&b --> c", &["a&b>c"], 2, "a&b"),
        ("a --> b\n%%", &["a>b"], 3, "%%"),
        ("a[one] --> b\na[two]", &["a>b"], 3, "a[two]"),
        ("a[set direction LR] --> b", &[], 2, "a[set direction LR] --> b"),
        ("a --> b\nstyle c fill:red", &["a>b"], 3, "style c fill:red"),
        ("a@{ shape:diam } --> b", &["a>b"], 2, "a@{ shape:diam }"),
        ("subgraph g \nx\nend\na --> g", &["a>g"], 2, "subgraph g"),
        ("subgraph g\nx --> y\nend\ny --> z\ng@{ view: collapsed }", &["g>z"], 2, "subgraph g"),
    ] {
        let text = format!("flowchart TD\n{lines}\n");
        let (drawing, at) = misread(&text);
        assert_eq!(arrows(&drawing), read, "{lines}");
        assert_eq!(at, (line, found));
    }
}

#[test]
fn what_mermaid_rejects_is_an_error() {
    for (lines, line, found) in [
        ("a[f(x)]", 2, "("),
        ("a[say \"hi\"]", 2, "\""),
        ("a[]", 2, "]"),
        ("a[open\nb[shut]", 2, "["),
        ("a --> end", 2, "end"),
        ("a -> b", 2, "-"),
        ("a->b", 2, "->"),
        ("two words --> b", 2, "words"),
        ("a --> b %% why", 2, "%"),
        ("a@{ shape: blob }", 2, "a@{ shape: blob }"),
        ("a@{ label: x: y }", 2, "@{ label: x: y }"),
        ("a --> b\nlinkStyle 1 stroke:red", 3, "1"),
        ("subgraph g\na", 2, "subgraph g"),
        ("end", 2, "end"),
    ] {
        assert_eq!(error(&format!("flowchart TD\n{lines}\n")), (Code::Syntax, line, found));
    }
    assert_eq!(error("flowchart down\na"), (Code::Syntax, 1, "down"));
}
