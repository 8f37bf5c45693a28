use super::*;
use crate::base::Code;
use crate::models::{Notation, Reading};

fn markdown(text: &str) -> Document {
    read(SourceId::default(), text, Format::Markdown, &Limits::default())
}

fn pinned(text: &str) -> Vec<&str> {
    let document = markdown(text);
    let values = document.pins.iter().flat_map(|(_, pin)| &pin.values);
    values.map(|value| &text[value.span.range()]).collect()
}

#[test]
fn blocks_lose_the_indentation_of_what_holds_them() {
    let text = "> - ~~~ ABNF\r\n>   a = b\r\n>     c\r\n>   ~~~\r\n\r\n```rust\nfn f() {}\n```\n";
    let document = markdown(text);
    let [block] = &document.blocks[..] else { panic!("{document:?}") };
    assert_eq!((block.notation, block.text.text()), (Some(Notation::Abnf), "a = b\n  c\n"));
    assert_eq!(&text[block.text.span(8..9).range()], "c");
    let slot = block.slot.as_ref().unwrap();
    assert_eq!((&text[slot.span.range()], &*slot.indent), (">   a = b\r\n>     c\r\n", ">   "));
}

#[test]
fn sections_nest_by_level() {
    let document = markdown("# A\n## `B` b\n```\nx\n```\n## C\n### D\n```\ny\n```\n");
    let [first, second] = [0, 1].map(|at| document.blocks[at].section);
    assert_eq!(document.outline.title(first), "B b");
    assert_eq!(document.outline.title(document.outline.common(first, second)), "A");
}

#[test]
fn directives_come_from_comments_in_and_before_a_block() {
    let text = "<!-- triglot: spec front door -->\n\n```mermaid\ngraph TD\n  \
                %% triglot: hide a, \"b, c\"\n%% triglot: alias \"x = \"1\"\" = y+\n\
                %% triglot: read boxes\nA\n```\n";
    let block = &markdown(text).blocks[0];
    let directives = &block.directives;
    assert_eq!(block.text.text(), "graph TD\nA\n");
    assert_eq!(directives.spec.as_ref().unwrap().text, "front door");
    assert_eq!(directives.hide.iter().map(|w| &*w.text).collect::<Vec<_>>(), ["a", "b, c"]);
    assert_eq!((&*directives.alias[0].0.text, &*directives.alias[0].1), ("x = \"1\"", "y+"));
    let (reading, span) = directives.read.unwrap();
    assert_eq!((reading, &text[span.range()]), (Reading::Boxes, "read boxes"));
}

#[test]
fn a_bad_or_stray_directive_is_an_error() {
    for directive in ["hied x", "hide", "read all", "alias x = y", "skip it", "allow nothing"] {
        let document = markdown(&format!("```abnf\n; triglot: {directive}\n```\n"));
        assert_eq!(document.blocks[0].directives.errors.len(), 1, "{directive}");
    }
    let stray = markdown("<!-- triglot: skip -->\n\nProse.\n\n```abnf\na = b\n```\n");
    assert_eq!(stray.diagnostics[0].code, Code::Directive);
    assert!(!stray.blocks[0].directives.skip);
}

#[test]
fn pins_are_found_in_their_usual_dress() {
    assert_eq!(
        pinned("VERIFY: 0123abcd ≡ [x y] == 0123abcg\r\n"),
        ["0123abcd", "[x y]", "0123abcg"]
    );
    assert_eq!(pinned("- **VERIFY:** `0123ABCD`\n"), ["0123ABCD"]);
    assert_eq!(pinned("<!-- VERIFY: tbd -->\n"), ["tbd"]);
    let fields =
        "```\nENCODING_VERIFICATION\nABNF: 0123abcd\nMERMAID: [sum]\n```\nOr\nASCII: art\n";
    assert_eq!(pinned(fields), ["0123abcd", "[sum]"]);
}

#[test]
fn sentences_and_examples_are_not_pins() {
    for text in
        ["VERIFY: that the door is shut", "VERIFY: count == 0", "```md\nVERIFY: 0123abcd\n```"]
    {
        assert_eq!(pinned(text), [""; 0]);
    }
}

#[test]
fn a_pin_in_a_comment_belongs_to_its_block() {
    let document = markdown("```\n# VERIFY: 0123abcd\nx\n```\n");
    assert_eq!((document.pins.len(), document.blocks[0].pins.len()), (0, 1));
}
