use proptest::prelude::*;

use crate::base::{Code, Excerpt, Limits};
use crate::models::drawing::Kind;
use crate::notations::Context;
use crate::notations::mermaid::body::Body;
use crate::notations::mermaid::tests::{arrows, drawing, error, misread, nodes, place, seeded};

#[test]
fn states_and_arrows_keep_their_order_and_places() {
    let text = "stateDiagram-v2
        direction LR
        [*] --> Shut
        Shut-->Open:push: hard
        state \"Wide open\" as Open
        Open : draughty
        Open:::cold --> [*] %% for good
        note right of Open
            Shut --> Nowhere
        end note
        classDef cold fill:#00f;";
    let read = drawing(text);
    assert_eq!(nodes(&read), ["[*]start=", "Shut", "Open=Wide open", "[*]end="]);
    assert_eq!(arrows(&read), ["[*]start>Shut", "Shut>Open:push: hard", "Open>[*]end"]);
    assert_eq!(read.nodes[2].body, "draughty");
    assert_eq!(place(text, read.nodes[1].span), (3, "Shut"));
    assert_eq!(place(text, read.nodes[2].span), (5, "state \"Wide open\" as Open"));
    assert_eq!(place(text, read.arrows[1].span), (4, "Shut-->Open:push: hard"));
}

#[test]
fn composites_and_regions_have_their_own_markers() {
    let read = drawing(
        "stateDiagram-v2
        state split <<fork>>
        split --> On
        state On {
            [*] --> Warm
            state Warm { Low --> [*] }
            --
            [*] --> Lit
        }",
    );
    assert_eq!(
        nodes(&read),
        [
            "split=",
            "On",
            "On:region1=@On",
            "[*]start:On:region1=@On:region1",
            "Warm@On:region1",
            "Low@Warm",
            "[*]end:Warm=@Warm",
            "On:region2=@On",
            "[*]start:On:region2=@On:region2",
            "Lit@On:region2",
        ]
    );
    let kinds: Vec<_> = read.nodes.iter().map(|node| node.kind).take(4).collect();
    assert_eq!(kinds, [Kind::Fork, Kind::Composite, Kind::Region, Kind::Start]);
}

#[test]
fn a_composite_is_never_inside_itself() {
    let read = drawing("stateDiagram\nstate a {\n state b {\n  a --> c\n }\n}");
    assert_eq!(nodes(&read), ["a", "b@a", "c@b"]);
}

#[test]
fn labels_are_markdown_unless_that_is_turned_off() {
    let lines = "stateDiagram\na --> b: wait for `ack`";
    assert_eq!(arrows(&drawing(lines)), ["a>b:wait for ack"]);
    let plain = format!("---\nconfig:\n  markdownAlwaysOn: false\n---\n{lines}");
    assert_eq!(arrows(&drawing(&plain)), ["a>b:wait for `ack`"]);
}

#[test]
fn what_mermaid_misreads_is_read_its_way_with_a_warning() {
    for (lines, read, line, found) in [
        ("SYN SENT --> b", &["SYN", "SENT", "b"][..], 2, "SENT --> b"),
        ("a --> b : x; y", &["a", "b", ";", "y"], 2, "; y"),
        ("a --> b;", &["a", "b;"], 2, "b;"),
        ("a --> b: turn direction LR", &[], 2, "a --> b: turn direction LR"),
        ("direction TD", &["direction", "TD"], 2, "TD"),
        ("a --> b: go %% why", &["a", "b"], 2, "go %% why"),
        ("a --> b: 1*x 2*y", &["a", "b"], 2, "1*x 2*y"),
        ("State --> b", &[], 2, "--> b"),
        ("state a", &[], 2, "a"),
        ("c --> a\nstate c <<choice>>", &["c", "a"], 3, "state c <<choice>>"),
        ("state c <<choice>>\nc: why", &["c=why"], 3, "c: why"),
        ("state p { x }\nstate q { x }", &["p", "x@q", "q"], 3, "x"),
        ("state p {\nx\n--\n}", &["p", "x@p"], 4, "--"),
        ("root_start\n[*]", &["root_start"], 3, "[*]"),
    ] {
        let text = format!("stateDiagram-v2\n{lines}\n");
        let (drawing, at) = misread(&text);
        assert_eq!(nodes(&drawing), read, "{lines}");
        assert_eq!(at, (line, found));
    }
}

#[test]
fn what_mermaid_rejects_is_an_error() {
    for (lines, line, found) in [
        ("half-open --> b", 2, "-"),
        ("a -> b", 2, "-"),
        ("a -->\nb", 2, ""),
        ("a --> b: std::io", 2, ":"),
        ("a --> b: then:", 2, ":"),
        ("a --> default", 2, "default"),
        ("class --> b", 2, "class"),
        ("\"a b\" --> c", 2, "\""),
        ("state two words {\n}", 2, "state two words {"),
        ("state p {\na", 2, "{"),
        ("p: one\np: two\nstate p { a }", 2, "p: one"),
        ("note left of a\ntext", 2, "note left of a"),
        ("--", 2, "-"),
        ("click a href \"u\" _blank", 2, "_blank"),
    ] {
        assert_eq!(error(&format!("stateDiagram-v2\n{lines}\n")), (Code::Syntax, line, found));
    }
    assert_eq!(error("stateDiagram direction LR"), (Code::Syntax, 1, "direction"));
}

fn lines() -> impl Strategy<Value = String> {
    let id = "(a|b|a_long_identifier|State|note|Class|default|hide|scale|mermaid|accTitle|p_end)";
    let arrow = format!("{id} --> {id} ?: (go|a_|_| |1|direction|LR|;){{1,3}}");
    prop_oneof![4 => prop::string::string_regex(&arrow).unwrap(), 1 => "state p \\{|\\}|--"]
}

proptest! {
    #![proptest_config(seeded(1000))]

    /// A tab before the arrow keeps a line from the short cut, and changes nothing else.
    #[test]
    fn the_short_cut_reads_what_the_full_reader_does(
        lines in prop::collection::vec(lines(), 1..4),
    ) {
        let read = |text: &str| {
            let mut warnings = Vec::new();
            let model = crate::notations::mermaid::read(&Excerpt::detached(text), &mut Context::new(&Limits::default(), &mut warnings));
            let places: Vec<_> = warnings.iter().map(|warning| warning.span()).collect();
            format!("{:?} {places:?}", model.map_err(|error| error.span()))
        };
        let text = format!("stateDiagram\n{}\n", lines.join("\n"));
        prop_assert_eq!(read(&text), read(&text.replace(" -->", "\t-->")));
    }
}

#[test]
fn plain_arrows_are_read_as_the_full_reader_reads_them() {
    let ids = ["a", "b2", "an_id_of_some_length", "notebook", "root", "root_start", "[*]", "_"];
    let labels = ["go", "two words", "a_b", "_a_", "wait\u{a0}here", "direction LR"];
    let arrow = |n: usize| {
        let [from, to] = [n, n / ids.len()].map(|n| ids[n % ids.len()]);
        let line = format!("\t{from} --> {to}{}: {}\n", [" ", ""][n % 2], labels[n / 70]);
        if n % 100 == 99 { format!("state c{n} {{\n{line}}}\n") } else { line }
    };
    // The short cut takes no line that a tab leads.
    let full = format!("stateDiagram-v2\n{}", String::from_iter((0..400).map(arrow)));
    let read = |text: &str| {
        let (excerpt, mut warnings) = (Excerpt::detached(text), Vec::new());
        let body = Body::new(&excerpt).unwrap();
        (super::read(&body, &Limits::default(), &mut warnings).unwrap().0, warnings)
    };
    assert_eq!(read(&full).0.arrows.len(), 350);
    assert_eq!(read(&full.replace('\t', " ")), read(&full));
}
