mod embedding;

use super::*;
use crate::base::Code;
use crate::models::Reading;
use crate::notations::Notation;

fn markdown(text: &str) -> Document {
    read(SourceId::default(), &Source::new("", text), Format::Markdown, &Limits::default())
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
    for directive in
        ["hied x", "hide", "read all", "alias x = y", "skip it", "allow nothing", "allow mismatch"]
    {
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

fn document(format: &str, text: &str) -> Document {
    read(
        SourceId::default(),
        &Source::new("", text),
        Format::named(format).unwrap(),
        &Limits::default(),
    )
}

/// Each block's notation, section title and text.
fn summary(document: &Document) -> Vec<(&str, &str, &str)> {
    let blocks = document.blocks.iter();
    let name = |block: &Block| block.notation.map_or("", Notation::name);
    blocks
        .map(|block| (name(block), document.outline.title(block.section), block.text.text()))
        .collect()
}

fn pins<'a>(document: &'a Document, text: &'a str) -> Vec<(&'a str, &'a str)> {
    let pins = document.pins.iter();
    pins.map(|(section, pin)| (document.outline.title(*section), &text[pin.span().range()]))
        .collect()
}

fn rewritten(format: &str, text: &str, content: &str) -> Result<String, Diagnostic> {
    let slot = document(format, text).blocks.remove(0).slot.unwrap();
    let new = slot.render(text, slot.span.range().start, &Vec::from_iter(content.lines()))?;
    let mut text = text.to_owned();
    text.replace_range(slot.span.range(), &new);
    Ok(text)
}

#[test]
fn new_content_is_written_in_the_manner_of_its_place() {
    let content = "a = <b>\n\n  &]]>\n";
    for (format, before, after) in [
        ("abnf", "x", "a = <b>\n\n  &]]>\n"),
        ("md", "> ```abnf\r\n> ```\r\n", "> ```abnf\r\n> a = <b>\r\n>\r\n>   &]]>\r\n> ```\r\n"),
        ("md", "1. ~~~~abnf\n   ~~~\n", "1. ~~~~abnf\n   a = <b>\n\n     &]]>\n"),
        ("md", "```abnf", "```abnf\na = <b>\n\n  &]]>\n"),
        ("md", "    x\n\nend\n", "    a = <b>\n\n      &]]>\n\nend\n"),
        (
            "adoc",
            "[source,abnf]\n----\nx\n----\n",
            "[source,abnf]\n----\na = <b>\n\n  &]]>\n----\n",
        ),
        ("rst", "::\n\n  x\n\nend\n", "::\n\n  a = <b>\n\n    &]]>\n\nend\n"),
        ("rst", ".. code:: abnf\n\nend\n", ".. code:: abnf\n\n   a = <b>\n\n     &]]>\n\nend\n"),
        (
            "xml",
            "<rfc><artwork>x</artwork></rfc>",
            "<rfc><artwork>\na = &lt;b>\n\n  &amp;]]&gt;\n</artwork></rfc>",
        ),
        (
            "xml",
            "<rfc><artwork> <![CDATA[\nx\n ]]></artwork></rfc>",
            "<rfc><artwork> <![CDATA[\na = <b>\n\n  &]]]]><![CDATA[>\n ]]></artwork></rfc>",
        ),
    ] {
        assert_eq!(rewritten(format, before, content).unwrap(), after);
        assert_eq!(document(format, after).blocks[0].text.text().trim(), content.trim(), "{after}");
    }
    let table = rewritten("md", "- | a |\n  |---|\n", "| b |\n|---|\n");
    assert_eq!(table.unwrap(), "- | b |\n  |---|\n");
}

#[test]
fn content_that_would_end_its_block_is_refused() {
    for (format, text, content) in [
        ("md", "```\n```\n", "a\n ````\n"),
        ("md", "| a |\n|---|\n", "a\n\nb\n"),
        ("adoc", "----\n----\n", "----\n"),
        ("xml", "<rfc><artwork></artwork></rfc>", "\u{1}\n"),
    ] {
        assert_eq!(rewritten(format, text, content).unwrap_err().code, Code::Lossy, "{text}");
    }
    assert!(rewritten("md", "````\n````\n", "```\n").is_ok());
}

#[test]
fn no_break_spaces_do_not_undo_markdown() {
    let text =
        "#\u{a0}A\n\n```\u{a0}abnf\na\u{a0}= b\n```\u{a0}\n\n|\u{a0}x |\n|\u{a0}--- |\u{a0}\n";
    let document = markdown(text);
    assert_eq!(summary(&document), [("abnf", "A", "a = b\n"), ("", "A", "| x |\n| --- | \n")]);
    assert_eq!(&text[document.blocks[0].text.span(4..5).range()], "b");
}

#[test]
fn a_block_may_name_the_file_that_holds_its_content() {
    for (format, text) in [
        ("md", "~~~ abnf\n; triglot: spec x\n{::include a/b.abnf}\n~~~\n"),
        ("adoc", "[,abnf]\n----\ninclude::a/b.abnf[]\n----\n"),
        ("rst", ".. literalinclude:: a/b.abnf\n   :language: abnf\n"),
        ("xml", "<rfc><sourcecode type='abnf' src='a/b.abnf'/></rfc>"),
    ] {
        let block = document(format, text).blocks.remove(0);
        assert_eq!(block.content_from.unwrap().text, "a/b.abnf");
        assert_eq!((block.notation, block.slot), (Some(Notation::Abnf), None));
    }
}

#[test]
fn xml_is_read_without_its_dtd() {
    let text = r#"<?xml version="1.0"?>
<!DOCTYPE rfc SYSTEM "rfc2629.dtd" [
  <!ENTITY other SYSTEM "other.xml"> <!ENTITY bar "&#124;">
  <!ENTITY % more SYSTEM "more.ent"> %more;
]>
<rfc><section title="Old"><t>&other;&unknown;</t>
  <!-- triglot: spec one -->
  <figure><artwork>a = &lt;b&gt; &bar; "c"</artwork></figure>
  <section><name>New <tt>one</tt></name>
    <sourcecode type="ABNF"><em>d</em> = &lt;see <xref target="e"/>></sourcecode>
    <sourcecode type="c">VERIFY: 11111111</sourcecode>
    <artset><artwork type="svg"/><artwork type="ascii-art"><![CDATA[
A <-- &B
]]></artwork></artset>
    <t>VERIFY: <tt>0123abcd</tt> &#8801; [x]</t><!-- VERIFY: 4567abcd -->
  </section></section></rfc>"#;
    let document = document("xml", text);
    let expected = [
        ("abnf", "Old", "a = <b> | \"c\""),
        ("abnf", "New one", "d = <see e>"),
        ("", "New one", "A <-- &B\n"),
    ];
    assert_eq!((summary(&document), &document.diagnostics[..]), (expected.to_vec(), &[][..]));
    assert_eq!(&text[document.blocks[0].text.span(10..13).range()], "\"c\"");
    assert_eq!(document.blocks[0].directives.spec.as_ref().unwrap().text, "one");
    assert_eq!(document.blocks[1].slot, None);
    assert_eq!(pins(&document, text), [("New one", "0123abcd"), ("New one", "4567abcd")]);
}

#[test]
fn bad_xml_is_reported_and_other_xml_holds_nothing() {
    let error = document("xml", "<rfc>\n<t></rfc>").diagnostics.remove(0);
    assert_eq!((error.code, error.span().unwrap().start), (Code::Syntax, 9));
    let deep = format!("<rfc>{}", "<t>".repeat(100_000));
    assert_eq!(document("xml", &deep).diagnostics[0].code, Code::Limit);
    let other = document("xml", "<project><artwork>a = b</artwork>");
    assert!(other.diagnostics.is_empty() && other.blocks.iter().all(Block::is_empty));
}

#[test]
fn asciidoc_blocks_take_their_language_from_their_attributes() {
    let text = "= Doc\n\nOld\n----\n\n// triglot: spec one\n.Caption\n[source#id, abnf]\n[[anchor]]\n----\na = b\n----\n\n\
                === Deep\n\n[mermaid,name,svg]\n....\ngraph TD\n....\n\n////\n----\nx\n////\n\n\
                [source,rust]\n----\nVERIFY: 11111111\n----\n\n[source,ebnf]\nc = d;\n\n// VERIFY: 0123abcd\n";
    let document = document("adoc", text);
    let expected = [
        ("abnf", "Old", "a = b\n"),
        ("mermaid", "Deep", "graph TD\n"),
        ("ebnf", "Deep", "c = d;\n"),
    ];
    assert_eq!(summary(&document), expected);
    assert_eq!(document.blocks[0].directives.spec.as_ref().unwrap().text, "one");
    assert_eq!(pins(&document, text), [("Deep", "0123abcd")]);
}

#[test]
fn restructured_text_blocks_are_found_by_indentation() {
    let text = "===\nDoc\n===\n\n.. triglot: spec one\n\n.. code-block:: abnf\n   :caption: x\n\n   a = b\n     c\n\n\
                Part\n====\n\n.. note::\n\n   .. mermaid::\n\n      graph TD\n\n   A figure::\n\n      A -> B\n\n   More.\n\n\
                ..\n   .. code:: abnf\n\n      old = x\n\n+---+\n| a |\n+---+\n\n.. VERIFY: 0123abcd\n";
    let document = document("rst", text);
    let expected = [
        ("abnf", "Doc", "a = b\n  c\n"),
        ("mermaid", "Part", "graph TD\n"),
        ("", "Part", "A -> B\n"),
        ("", "Part", "+---+\n| a |\n+---+\n"),
    ];
    assert_eq!(summary(&document), expected);
    assert_eq!(document.outline.depth(document.blocks[1].section), 3);
    assert_eq!(document.blocks[0].directives.spec.as_ref().unwrap().text, "one");
    assert_eq!(pins(&document, text), [("Part", "0123abcd")]);
}

const PAGE_BREAK: &str =
    "\n\nAuthor      Informational      [Page 1]\n\x0c\nRFC 0      Doors      May 2020\n\n\n";

#[test]
fn a_plain_rfc_gives_its_rules_and_figures_without_page_breaks() {
    let text = format!(
        "1.  Syntax\n\n   This is ABNF, in which\n   size = the number of knocks.\n\n      n = number of doors\n\n\
         \x20     visit = knocks enter\n\n      knocks = 1*\"knock\" /\n{PAGE_BREAK}               bell\n\n\
         \x20  Or, in C:\n\n      total = count / 2;\n\n      bell = %x07\n\n      bell = %d7\n\n\
         1.1.  States\n\n      +---+\n      | A |\n      +---+\n{PAGE_BREAK}        |\n        v\n\n      Figure 1\n"
    );
    let document = document("txt", &text);
    let expected = [
        ("abnf", "Syntax", "visit = knocks enter\n\nknocks = 1*\"knock\" /\n         bell\n"),
        ("abnf", "Syntax", "bell = %x07\n"),
        ("abnf", "Syntax", "bell = %d7\n"),
        ("", "States", "+---+\n| A |\n+---+\n  |\n  v\n"),
    ];
    assert_eq!(summary(&document), expected);
    assert!(document.blocks.iter().all(|block| block.slot.is_none()));
    assert_eq!(document.outline.depth(document.blocks[3].section), 3);
}

#[test]
fn plain_text_is_one_encoding_unless_it_is_laid_out_as_an_rfc() {
    assert!(document("txt", "1. Start\n   |\n   v\n2. Stop\n").blocks[0].is_file);
    let draft = "Internet-Draft   ABNF\n\n   a = \"b\"\n\n   The end.\n";
    assert_eq!(rewritten("txt", draft, "a = c\n").unwrap(), draft.replace("\"b\"", "c"));
}

#[test]
fn line_ends_make_no_difference() {
    for (format, text) in [
        ("md", "<!-- triglot: skip -->\n```abnf\na = b\n```\n"),
        ("adoc", "// triglot: skip\n[,abnf]\n----\na = b\n----\n"),
        ("rst", ".. triglot: skip\n\n.. code:: abnf\n\n   a = b\n"),
        ("txt", "Request for Comments: 0 ABNF\n\n  ; triglot: skip\n  a = 1*b\n"),
    ] {
        for line_end in ["\r\n", "\r"] {
            let [saved, clean] =
                [&text.replace('\n', line_end), text].map(|text| document(format, text));
            assert_eq!(summary(&saved), summary(&clean));
            assert!(saved.blocks[0].directives.skip, "{format}");
        }
    }
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(7991),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn every_place_in_any_document_is_in_its_text(parts in proptest::collection::vec(proptest::sample::select(&PARTS[..]), 0..24)) {
        let body = parts.concat();
        for (format, text) in [
            ("md", body.clone()),
            ("adoc", body.clone()),
            ("rst", body.clone()),
            ("txt", format!("Request for Comments: 0 ABNF\n{body}")),
            ("xml", format!("<rfc><artwork>{body}</artwork></rfc>")),
        ] {
            let document = document(format, &text);
            let blocks = document.blocks.iter().flat_map(|block| [Some(block.opening), block.slot.as_ref().map(|slot| slot.span)]);
            let pins = document.pins.iter().map(|(_, pin)| Some(pin.span()));
            for span in blocks.chain(pins).chain(document.diagnostics.iter().map(Diagnostic::span)).flatten() {
                proptest::prop_assert!(text.get(span.range()).is_some(), "{:?}", text);
            }
        }
    }
}

const PARTS: [&str; 43] = [
    "a → b",
    "# ",
    "!!! a\n    ",
    ":::",
    "{mermaid}",
    "{{< mermaid >}}",
    "{{< /mermaid >}}",
    "<pre>",
    "</pre>",
    "{/*",
    "*/}",
    "<Tab>",
    "-&gt;",
    "\n",
    "\n\n",
    "\r",
    "\r\n",
    "  ",
    "\t",
    "\u{a0}",
    "é",
    "> ",
    "- ",
    "```",
    "~~~abnf",
    "----",
    "////",
    "// ",
    "[,abnf]",
    ".. ",
    "code:: ",
    "::",
    "| a |\n|---|\n",
    "+---+",
    "a = 1*b /",
    "[Page 1]",
    "\x0c",
    "<!--",
    "-->",
    "<![CDATA[ ]]>",
    "&rarr;",
    "triglot: skip",
    "VERIFY: 0123abcd",
];

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(4000))]

    #[test]
    fn markdown_that_is_not_parsed_holds_nothing(picks in proptest::collection::vec(0..30usize, 0..9)) {
        let pieces = [
            "\n", "\n\n", " ", "  ", "\t", "a", "- ", "> ", "-", ":", "|", "``", "~~", "1. ",
            "<!-- triglot: skip -->", "VERIFY: 01234567", "\n```sh\n", "\n```sh\n", "\n```\n", "\n```\n",
            "\n```abnf\n", "\n```sh\nb\n```\n", "\n<div>", "\n---\n",
            "- a → b", "\n::: mermaid", "{% mermaid %}", "\n% triglot: skip", "graph TD", "{/* triglot: skip */}",
        ];
        let text: String = picks.into_iter().map(|at| pieces[at]).collect();
        let builder = builder::Builder::new(SourceId::default(), &text);
        let Document { blocks, pins, diagnostics, .. } = markdown::parse(builder, &Excerpt::detached(&text));
        let is_empty = blocks.is_empty() && pins.is_empty() && diagnostics.is_empty();
        proptest::prop_assert!(is_empty || !markdown::holds_nothing(&text));
    }
}

#[test]
fn only_markdown_with_plain_fences_in_other_languages_goes_unparsed() {
    assert!(markdown::holds_nothing("# Use\n\n```sh\nls | wc\n    -l\n```\nThat is all.\n"));
    for text in [
        "<div>\nx\n```sh\n\n```\nart\n",
        "---\na: b\n```sh\n---\n```\nart\n",
        "\n```sh\n ```\n```\nart\n",
        "\n```s`h\n```\nart\n",
        "\n```\nart\n```\n",
    ] {
        assert_eq!(markdown(text).blocks.len(), 1, "{text}");
    }
}
