//! Helpers for every test of Mermaid, and the tests of what all its diagrams share.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Form, form, label, read};
use crate::base::{Code, Diagnostic, Excerpt, Limit, Limits, Span};
use crate::models::drawing::{Heads, Step};
use crate::models::{Drawing, Model};
use crate::notations::Context;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Config::default() }
}

fn read_within(
    text: &str,
    limits: &Limits,
) -> (Result<Option<Model>, Diagnostic>, Vec<Diagnostic>) {
    let mut warnings = Vec::new();
    (read(&Excerpt::detached(text), &mut Context::new(limits, &mut warnings)), warnings)
}

#[track_caller]
pub fn model(text: &str) -> (Model, Vec<Diagnostic>) {
    match read_within(text, &Limits::default()) {
        (Ok(Some(model)), warnings) => (model, warnings),
        (other, _) => panic!("{other:?} for\n{text}"),
    }
}

#[track_caller]
fn drawing_and_warnings(text: &str) -> (Drawing, Vec<Diagnostic>) {
    match model(text) {
        (Model::Drawing(drawing), warnings) => (drawing, warnings),
        (other, _) => panic!("{other:?}"),
    }
}

/// The drawing of a text that must draw no warning.
#[track_caller]
pub fn drawing(text: &str) -> Drawing {
    let (drawing, warnings) = drawing_and_warnings(text);
    assert_eq!(warnings, [], "for\n{text}");
    drawing
}

/// Each node as `id=label@parent`, leaving out a label that is its id.
pub fn nodes(drawing: &Drawing) -> Vec<String> {
    let show = |node: &crate::models::drawing::Node| {
        let label = if node.label == node.id { String::new() } else { format!("={}", node.label) };
        let parent = node.parent.map_or(String::new(), |it| format!("@{}", drawing.nodes[it].id));
        format!("{}{label}{parent}", node.id)
    };
    drawing.nodes.iter().map(show).collect()
}

/// Each arrow as `from>to:label`, with `-` for no heads and `<>` for two.
pub fn arrows(drawing: &Drawing) -> Vec<String> {
    let show = |arrow: &crate::models::drawing::Arrow| {
        let heads = match arrow.heads {
            Heads::None => "-",
            Heads::One => ">",
            Heads::Both => "<>",
        };
        let (from, to) = (&drawing.nodes[arrow.from].id, &drawing.nodes[arrow.to].id);
        format!("{from}{heads}{to}:{}", arrow.label).trim_end_matches(':').to_owned()
    };
    drawing.arrows.iter().map(show).collect()
}

/// The line of `span`, and its text.
pub fn place(text: &str, span: Span) -> (usize, &str) {
    (1 + text[..span.range().start].matches('\n').count(), &text[span.range()])
}

/// The code and place of the error that `text` must draw.
#[track_caller]
pub fn error(text: &str) -> (Code, usize, &str) {
    let error = read_within(text, &Limits::default()).0.expect_err(text);
    let (line, found) = place(text, error.span().unwrap());
    (error.code, line, found)
}

/// The drawing of a text that must draw one `misread` warning, and the warning's place.
#[track_caller]
pub fn misread(text: &str) -> (Drawing, (usize, &str)) {
    let (drawing, warnings) = drawing_and_warnings(text);
    let [warning] = &warnings[..] else { panic!("{warnings:?} for\n{text}") };
    assert_eq!(warning.code, Code::Misread);
    (drawing, place(text, warning.span().unwrap()))
}

#[test]
fn the_header_gives_the_type() {
    let form = |text| form(&Excerpt::detached(text));
    assert_eq!(form("%% note\nstateDiagram\n  a -->"), Some(Form::State));
    assert_eq!(form("---\ntitle: T\n---\ngraph LR"), Some(Form::Flowchart));
    assert_eq!(form("railroad-abnf-beta"), Some(Form::Railroad));
    assert_eq!([form(""), form("pie"), form("sequenceDiagram")], [None; 3]);

    for other in ["pie title Pets", "classDiagram-v2", "requirementDiagram", "xychart-beta"] {
        assert!(matches!(read_within(other, &Limits::default()).0, Ok(None)), "{other}");
    }
    assert_eq!(error("\nstatediagram-v2\n a --> b"), (Code::Syntax, 2, "statediagram"));
    assert_eq!(error("%% only a comment\n"), (Code::Syntax, 2, ""));
}

#[test]
fn settings_and_comments_are_passed_over_and_places_kept() {
    let text = "---\ntitle: Doors\nconfig:\n  theme: dark\n---\n%%{init: {\n 'look': 'neo'}}%%\n\
                flowchart LR\n  %% a --> z\n  a --> b\n";
    let read = drawing(text);
    assert_eq!(arrows(&read), ["a>b"]);
    assert_eq!(place(text, read.arrows[0].span), (10, "a --> b"));
}

#[test]
fn broken_front_matter_is_an_error() {
    assert_eq!(error("---\ntitle: x\nflowchart TD"), (Code::Syntax, 1, "---"));
    assert_eq!(error("---\ntitle: A: B\n---\ngraph"), (Code::Syntax, 2, "title: A: B"));
    assert_eq!(error("---\na:\n  b: 1\n  b: 2\n---\ngraph"), (Code::Syntax, 4, "  b: 2"));
    assert_eq!(error("---\na: 1\n  b: 2\n---\ngraph"), (Code::Syntax, 3, "  b: 2"));
    drawing(
        "---\na: |\n  x: y: z\nb:\n- c: 1\n  d: 2\ne: {\n  f: 1\n}\ng: \"h: i\" # j\n---\ngraph",
    );
}

#[test]
fn a_label_is_the_text_that_is_shown() {
    for (written, markdown, shown) in [
        ("say #quot;hi#quot; #9829; &lt; &amp #nope;", false, "say \"hi\" ♥ < & #nope;"),
        ("one<br>two<BR />three\\nfour<br>", false, "one\ntwo\nthree\nfour"),
        ("<b>bold</b>   <code>x</code> <a href='u'>link</a>", false, "bold <code>x</code> link"),
        ("$$a \\neq b$$ *x*", false, "$$a \\neq b$$ *x*"),
        ("**a** _b_ c_d_e `*f*` \\* [g](h) 2 * 3", true, "a b c_d_e *f* * g 2 * 3"),
        ("- a\n\n  - b", true, "• a\n◦ b"),
        ("\"`**a**`\"", false, "a"),
        ("#35;59;", false, "#59;"),
    ] {
        assert_eq!(label::shown(written, markdown), shown);
    }
}

#[test]
fn limits_stop_nesting_and_multiplied_arrows() {
    let mut limits = Limits::default();
    limits.set(Limit::Nesting, 2);
    limits.set(Limit::Arrows, 3);
    for (text, line) in [
        ("graph\na & b --> c & d", 2),
        ("graph\nsubgraph a\nsubgraph b\nsubgraph c\nend\nend\nend", 4),
        ("graph\nsubgraph a\nx\nend\nsubgraph b\na\nend\nsubgraph c\nb\nend", 3),
        ("stateDiagram\na-->a\na-->a\na-->a\na-->a", 5),
        ("stateDiagram\nstate a {\nstate b {\nstate c {\n}\n}\n}", 4),
        ("sequenceDiagram\nopt\nopt\nopt\nend\nend\nend", 4),
        ("railroad-abnf\na = (((b))) ;", 2),
    ] {
        let error = read_within(text, &limits).0.expect_err(text);
        let (found, _) = place(text, error.span().unwrap());
        assert_eq!((error.code, found), (Code::Limit, line), "{text}");
    }
}

#[test]
fn a_sequence_diagram_has_a_script() {
    let text = "sequenceDiagram
        box Blue Ours
          actor U as The user
          participant db@{ type: database, alias: Store }
        end
        autonumber 10 5
        U->>+web-1: ask #35;1
        Note over U,db: thinks
        loop each page
          rect rgb(0, 0, 0)
            web-1-)db: fetch
          end
          break on failure
            db--xU: wrap: sorry
          end
        end
        critical commit
          web-1<<->>db: sync
        option timeout
        end
        par
          opt
            web-1-->>-U: done
          end
        and
        end";
    let read = drawing(text);
    assert_eq!(nodes(&read), ["U=The user", "db=Store", "web-1"]);
    assert_eq!(
        arrows(&read),
        ["U>web-1:ask #1", "web-1>db:fetch", "db>U:sorry", "web-1<>db:sync", "web-1>U:done"]
    );
    assert_eq!(place(text, read.arrows[1].span), (11, "web-1-)db: fetch"));
    let message = Step::Message;
    let script = vec![
        message(0),
        Step::Loop(vec![message(1), Step::Break(vec![message(2)])]),
        Step::Alt(vec![vec![message(3)], vec![]]),
        Step::Par(vec![vec![Step::Opt(vec![message(4)])], vec![]]),
    ];
    assert_eq!(read.script, Some(script));
}

#[test]
fn a_sequence_diagram_that_mermaid_rejects_is_an_error() {
    for (lines, line, found) in [
        ("a->>b: one; two", 2, ""),
        ("a->>b", 2, ""),
        ("a->>end: x", 2, "end"),
        ("alt x\na->>b: y", 2, "alt x"),
        ("loop\nelse\nend", 3, "else"),
        ("end", 2, "end"),
        ("a-->>-b: x", 2, "a"),
        ("create participant c\na->>b: x", 2, "c"),
        ("box\na->>b: x\nend", 3, "a"),
    ] {
        assert_eq!(error(&format!("sequenceDiagram\n{lines}")), (Code::Syntax, line, found));
    }
    let (read, at) = misread("sequenceDiagram\na->>b: ticket #7 closed");
    assert_eq!((arrows(&read), at), (vec!["a>b:ticket".to_owned()], (2, "#7 closed")));
}

const HEADERS: [&str; 6] =
    ["graph TD", "stateDiagram", "sequenceDiagram", "railroad-abnf", "railroad-ebnf", "---"];

const FRAGMENTS: &str = "a|b|é|😀|1|x|o| | |\n|\n|;|:|:::|#|#59;|%%|%%{|}%%|\"|\"`|`|'|&|-|--|-->|-.|==|->>|<|<b>|>|\
    [|]|(|)|{|}|@|@{|[*]|*|_|\\|/|=|?|,|.|%x|end|state | as |note left of |subgraph |direction LR|\
    style |linkStyle |click |participant |alt|<<fork>>|mermaid |accTitle|shape: |---|](|$$";

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn any_text_is_read_or_refused_at_a_real_place(
        header in prop::sample::select(&HEADERS[..]),
        pieces in prop::collection::vec(prop::sample::select(FRAGMENTS.split('|').chain(["|"]).collect::<Vec<_>>()), 0..14),
    ) {
        let text = format!("{header}\n{}", pieces.concat());
        let (result, warnings) = read_within(&text, &Limits::default());
        let mut spans: Vec<_> = warnings.iter().chain(result.as_ref().err()).map(|it| it.span().unwrap()).collect();
        if let Ok(Some(Model::Drawing(drawing))) = &result {
            spans.extend(drawing.nodes.iter().map(|node| node.span));
            spans.extend(drawing.arrows.iter().map(|arrow| arrow.span));
        }
        for span in spans {
            prop_assert!(text.get(span.range()).is_some_and(|found| !found.contains('\n')), "{span:?} in {text:?}");
        }
    }
}
