use proptest::prelude::*;

use super::*;
use crate::base::Limits;
use crate::models::drawing::{Arrow, NodeId};

/// Each arrow as `from>to:label`, with the states that each end lies in, or the error's message.
fn arrows(text: &str) -> Result<String, String> {
    let (limits, warnings) = (Limits::default(), &mut Vec::new());
    let read = read(&Excerpt::detached(text), &mut Context::new(&limits, warnings));
    let Some(Model::Drawing(drawing)) = read.map_err(|error| error.message)? else {
        return Ok("none".into());
    };
    let name = |node: NodeId| {
        let around = std::iter::successors(Some(node), |&it| drawing.nodes[it].parent);
        let names = around.map(|it| &drawing.nodes[it]);
        let names = names.map(|it| {
            if it.label.is_empty() { format!("{:?}", it.kind) } else { it.label.to_string() }
        });
        Vec::from_iter(names).join("@")
    };
    let arrow = |it: &Arrow| format!("{}>{}:{}", name(it.from), name(it.to), it.label);
    Ok(Vec::from_iter(drawing.arrows.iter().map(arrow)).join(" "))
}

#[test]
fn a_state_diagram_means_what_plantuml_draws() {
    for (text, expected) in [
        ("[*] -> A\nA -up[#red]-> [*] : go", "Start>A: A>End:go"),
        ("state A\nA <-- B: **x**\\ny\nA -[hidden]-> C\nup-->do", "B>A:x\ny up>do:"),
        ("state \"Long one\" as L #red\nL : busy\nL --> M", "Long one>M:"),
        ("A --> X\nstate P {\nstate X\nX --> Y\n}\nP.Y --> A", "A>X@P: X@P>Y@P: Y@P>A:"),
        (
            "state P {\n[*] --> A\n--\n[*] --> B\n}",
            "Start@Region@P>A@Region@P: Start@Region@P>B@Region@P:",
        ),
        (
            "state c <<choice>>\nc --> ==b==\n==b== --> A\n==b== --> B",
            "Choice>Fork: Fork>A: Fork>B:",
        ),
        ("state P {\nA --> B\n}\nZ --> P[H]", "A@P>B@P: Z>Choice@P: Choice@P>A@P: Choice@P>B@P:"),
        ("' X --> Y\n/' X\n--> Y '/\nnote left of A\nX --> Y\nend note\n[*] --> A", "Start>A:"),
        (
            "skinparam state {\nFontColor red\n}\ntitle A --> B\nfooter <b:1>\nnote \"n\" as N\nN --> A\nstate A",
            "",
        ),
        ("prose\n@startuml\n!define HOT #f00\nstate A HOT\nA --> B\n@enduml\nC --> D", "A>B:"),
        ("@startuml\nAlice -> Bob : state\n@enduml", "none"),
    ] {
        assert_eq!(arrows(text).as_deref(), Ok(expected), "{text}");
    }
}

#[test]
fn a_fault_is_named() {
    for (text, message) in [
        ("[*] --> two words", "this is no statement"),
        ("state P {\nA --> B", "this state is never closed"),
        ("[*] --> A\nnote left of A\nA --> B", "a note, a comment or another block"),
        ("state P {\nstate \"P:region1\"\n--\n}", ""),
        ("!if %true()\n[*] --> A\n!endif", "PlantUML's preprocessor"),
        ("!define NEXT B\n[*] --> NEXT", "this holds a macro"),
        ("@startuml\n[*] --> A\n@enduml\n@startuml\n@enduml", "only one diagram"),
    ] {
        assert!(arrows(text).is_err_and(|error| error.starts_with(message)), "{text}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn escaped_text_is_shown_as_it_is(text in r##"[ab*/_~"'<>&#;%$=|\[\]\\nU+ -]{1,12}"##) {
        prop_assume!(text.trim() == text);
        prop_assert_eq!(text::shown(&text::escaped(&text)), text);
    }
}
