use super::*;
use crate::base::Limits;
use crate::models::drawing::{Arrow, Heads, Kind, NodeId};

/// Each arrow as `from>to:label`, or the error's message.
fn arrows(text: &str) -> Result<String, String> {
    let (limits, warnings) = (Limits::default(), &mut Vec::new());
    let read = read(&Excerpt::detached(text), &mut Context::new(&limits, warnings));
    let Some(Model::Drawing(drawing)) = read.map_err(|error| error.message)? else {
        return Ok("none".into());
    };
    let name = |node: NodeId| match &drawing.nodes[node] {
        node if matches!(node.kind, Kind::Start | Kind::End) => "*".to_owned(),
        node => format!("{}{}", node.label, node.body),
    };
    let arrows = drawing.arrows.iter().map(|it: &Arrow| {
        let sign = if it.heads == Heads::One { ">" } else { "-" };
        let label = if it.label.is_empty() { String::new() } else { format!(":{}", it.label) };
        format!("{}{sign}{}{label}", name(it.from), name(it.to))
    });
    Ok(Vec::from_iter(arrows).join(" "))
}

#[test]
fn a_digraph_means_what_graphviz_draws() {
    for (body, expected) in [
        ("a -> b -> c [label=go] d -> a", "a>b:go b>c:go d>a"),
        ("a -> {b c}; subgraph s {d} -> a; e, f -> a", "a>b a>c d>a e>a f>a"),
        ("a:p:n -> b:s /* c -> d */ // e -> f\n", "a>b"),
        ("a -> b [style=invis]; c -> d [dir=back]; e -> f [dir=both]", "d>c e-f"),
        ("{ edge [label=x]; a -> b } c -> d", "a>b:x c>d"),
        ("a; node [shape=point]; s; e; s -> a -> e", "*>a a>*"),
        ("a -> b -> a; b [shape=doublecircle]", "a>b(terminal) b(terminal)>a"),
        (r#"a [label="x\n\N"]; a -> "b " + "c" [xlabel="\"q\" &lt;\l"]"#, "x\na>b c:\"q\" <"),
        ("a [label=<<b>one</b><br/>&alpha;>]; a -> b", "one\nα>b"),
        ("a [shape=record, label=\"{<p> x|y}\"]; a -> 1.5", "x\n─────\ny>1.5"),
    ] {
        assert_eq!(arrows(&format!("digraph {{ {body} }}")).as_deref(), Ok(expected));
    }
    assert_eq!(arrows("STRICT digraph g { a -> b; a -> b [label=x] }").as_deref(), Ok("a>b:x"));
    assert_eq!(arrows("graph { a -- b }").as_deref(), Ok("none"));
}

#[test]
fn a_fault_is_named() {
    for (text, message) in [
        ("digraph { a -> }", "this statement lacks its last node"),
        ("digraph { -> a }", "a node must come before this"),
        ("digraph { a -- b }", "DOT does not allow this here"),
        ("digraph { a -> b", "this is never closed by a `}`"),
        ("digraph { a } digraph { b }", "only one graph can be read from a block or a file"),
    ] {
        assert_eq!(arrows(text), Err(message.to_owned()));
    }
    assert!(arrows(&format!("digraph {}", "{".repeat(100_000))).is_err());
}

#[test]
fn a_label_stays_text() {
    assert_eq!(text::quoted("a\"]; \\N &lt;\nb"), r#""a\"]; \\N &amp;lt;\nb""#);
}
