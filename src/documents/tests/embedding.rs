//! The ways in which site generators and RFC tools embed a block, and lists of arrows in prose.

use super::*;

/// Documents in which `@` stands for a block's lines, and whether `sync` can write there.
const EMBEDDINGS: [(&str, &str, bool); 30] = [
    ("md", "!!! note \"Hi\"\n    ```mermaid\n    @\n    ```\n", true),
    ("md", "=== \"A\"\n\n    ??? tip\n\n        ~~~ mermaid\n        @\n        ~~~\n", true),
    ("md", "- item\n\n    !!! note\n\n        ```mermaid\n        @\n        ```\n", true),
    ("md", "!!! note\n\n\t```mermaid\n\t@\n\t```\n", true),
    ("md", "/// tab | A\n```mermaid\n@\n```\n///\n", true),
    ("md", "[^a]: see\n\n    ```mermaid\n    @\n    ```\n", true),
    (
        "md",
        "<Tabs\n  id=\"a\">\n    <Tab>\n      ```mermaid\n      @\n      ```\n    </Tab>\n</Tabs>\n",
        true,
    ),
    ("md", "<details>\n<summary>A</summary>\n```mermaid\n@\n```\n</details>\n", true),
    ("md", "<Mermaid\n  chart={`\n@\n`} />\n", false),
    ("md", "::: mermaid\n@\n:::\n", true),
    ("md", "::::{note}\n:::{mermaid}\n:align: left\n\n@\n:::\n::::\n", true),
    ("md", ":::tip\n```mermaid\n@\n```\n:::\n", true),
    ("md", "```{code-block} mermaid\n---\ncaption: A\n---\n@\n```\n", true),
    ("md", "`````{tab-set}\n````{tab-item} A\n```{mermaid}\n@\n```\n````\n`````\n", true),
    ("md", "```{eval-rst}\n.. mermaid::\n\n   @\n```\n", true),
    ("md", "``` {#id .mermaid}\n@\n```\n", true),
    ("md", "{{<mermaid align=\"left\">}}\n@\n{{</mermaid>}}\n", true),
    ("md", "{{< highlight mermaid \"linenos=table\" >}}\n@\n{{< /highlight >}}\n", true),
    ("md", "{% mermaid %}\n  @\n{% endmermaid %}\n", true),
    ("md", "<pre class='big mermaid'>\n  @\n  </pre>\n", true),
    ("md", "<pre><code class=\"language-mermaid\">@\n</code></pre>\n", false),
    ("md", "<center>\n  <div class=\"mermaid\">\n  @\n  </div>\n</center>\n", false),
    ("md", "{: .language-mermaid}\n~~~\n@\n~~~\n", true),
    ("md", "---\na: b\n--- abstract\n~~~\n@\n~~~\n{: sourcecode-type=\"mermaid\"}\n\n...\n", true),
    ("md", "a\n\n---\nb: c\n\n```mermaid\n@\n```\n\n---\n", true),
    ("adoc", ":source-language: mermaid\n\n----\n@\n----\n", true),
    (
        "adoc",
        "ifdef::a[]\n[source,subs=\"a,b\",language=mermaid]\nendif::[]\n....\n@\n....\n",
        true,
    ),
    ("rst", "* - .. mermaid::\n       :caption: a\n          b\n\n       @\n\n  - x\n", true),
    ("rst", ".. highlight:: mermaid\n\n.. code::\n\n   @\n", true),
    ("rst", ".. kroki::\n   :type: mermaid\n\n   @\n", true),
];

/// `template` with `content` in place of `@`, set in as far as that is.
fn embedded(template: &str, content: &str) -> String {
    let (before, after) = template.split_once('@').unwrap();
    let margin = before.rsplit('\n').next().filter(|margin| margin.trim().is_empty());
    [before, &content.trim_end().replace('\n', &format!("\n{}", margin.unwrap_or(""))), after]
        .concat()
}

#[test]
fn a_block_is_found_however_it_is_embedded_and_is_written_back_in_its_place() {
    let [old, new] = ["graph TD\n  a --> b\n", "graph LR\n  c --> d\n  d --> e\n"];
    for (format, template, has_slot) in EMBEDDINGS {
        for line_end in ["\n", "\r\n"] {
            let [before, after] =
                [old, new].map(|content| embedded(template, content).replace('\n', line_end));
            let found = document(format, &before);
            assert_eq!(
                (summary(&found), &found.diagnostics[..]),
                (vec![("mermaid", "", old)], &[][..]),
                "{before}"
            );
            assert_eq!(found.blocks[0].slot.is_some(), has_slot, "{before}");
            if has_slot {
                assert_eq!(rewritten(format, &before, new).unwrap(), after);
            }
        }
    }
}

#[test]
fn an_example_of_an_embedding_is_no_block() {
    for text in [
        "```md\n::: mermaid\ngraph TD\n:::\n```\n",
        "<!--\n{{< mermaid >}}\ngraph TD\n{{< /mermaid >}}\n-->\n",
        "{/*\n```mermaid\ngraph TD\n```\n*/}\n",
        "So:\n\n    <pre class=\"mermaid\">\n    graph TD\n    </pre>\n",
    ] {
        assert!(markdown(text).blocks.iter().all(|block| block.notation.is_none()), "{text}");
    }
}

#[test]
fn directives_and_pins_stand_in_each_dialects_comments() {
    for comment in ["{/* @ */}", "% @", "{::comment}\n@\n{:/comment}"] {
        let [directive, pin] =
            ["triglot: spec a", "VERIFY: 0123abcd"].map(|said| comment.replace('@', said));
        let text = format!("{directive}\n::: mermaid\ngraph TD\n:::\n\n{pin}\n");
        assert_eq!(markdown(&text).blocks[0].directives.spec.as_ref().unwrap().text, "a");
        assert_eq!(pinned(&text), ["0123abcd"], "{text}");
    }
    assert_eq!(pinned("<p><b>VERIFY:</b> <code>0123abcd</code></p>"), ["0123abcd"]);
    assert_eq!(pinned("<sub>VERIFY: 0123abcd</sub>"), ["0123abcd"]);
}

#[test]
fn a_slip_that_hides_a_block_is_a_warning() {
    for (text, message) in [
        ("```mermiad\npie\n```\n", "tagged `mermiad`"),
        ("x\n```uml\nstateDiagram-v2\n```\n", "tagged `uml`"),
        ("```abfn\na = b\n```\n", "tagged `abfn`"),
        ("```sh\nls\n\n```mermaid\ngraph TD\n```\n", "not closed"),
        ("<div class=\"mermaid\">\ngraph TD\n", "never closed"),
    ] {
        let found = markdown(text).diagnostics;
        assert!(matches!(&found[..], [only] if only.message.contains(message)), "{found:?}");
    }
    for text in [
        "```bnf\na = b\n```\n",
        "````md\n```mermaid\n```\n````\n",
        "<!-- triglot: skip -->\n```mermiad\n```\n",
    ] {
        assert_eq!(markdown(text).diagnostics, [], "{text}");
    }
}

#[test]
fn a_part_of_a_file_may_be_included() {
    let file = "a\n; tag::x[] [start:x] ANCHOR: x\nb\nc\n; end::x[] [end:x] ANCHOR_END: x\nd\n";
    for (format, text) in [
        ("md", "~~~\n{::include-dedent-lines3..4 f}\n~~~\n"),
        ("md", "```\n--8<-- \"f:x\"\n```\n"),
        ("md", "```\n{{#include f:3:4}}\n```\n"),
        ("md", "```\n{{#include f:x}}\n```\n"),
        ("md", "```{literalinclude} f\n:lines: 3,4\n```\n"),
        ("adoc", "----\ninclude::f[indent=0,tag=x]\n----\n"),
        ("adoc", ":name: f\n\n----\ninclude::{name}[lines=\"3,4..4\"]\n----\n"),
        ("rst", ".. literalinclude:: f\n   :start-after: tag::\n   :end-before: end::\n"),
        ("rst", ".. include:: f\n   :literal:\n   :start-line: 2\n   :end-line: 4\n"),
    ] {
        let mut block = document(format, text).blocks.remove(0);
        assert_eq!(block.content_from.as_ref().unwrap().text, "f", "{text}");
        block.fill(Excerpt::detached(file));
        assert_eq!(block.text.text(), "b\nc\n", "{text}");
    }
}

#[test]
fn folded_lines_and_entities_are_undone_and_never_written_over() {
    for (content, expected) in [
        ("== NOTE: '\\' line wrapping per RFC 8792 ==\n\na = b\\\n  c\n", "a = bc\n"),
        ("NOTE: '\\\\' line wrapping per RFC 8792\n\na = b\\\n  \\ c\\\nd\n", "a = b c\\\nd\n"),
        ("a --&gt; b &amp; c\n", "a --> b & c\n"),
    ] {
        let block = markdown(&format!("```\n{content}```\n")).blocks.remove(0);
        assert_eq!((block.text.text(), &block.slot), (expected, &None));
    }
}

#[test]
fn lists_and_headings_with_arrows_are_blocks() {
    let text = "# A\n\n<!-- triglot: spec a -->\n> - `a` → b\n>   - c\n\n- no arrow\n\n## 1. b → c {#x}\n\n\
                1. d -> e\n   ```\n   f\n   ```\n\n## Other\n\n**g → h**: i\nj\n\n## c → d\n";
    let found = markdown(text);
    let expected = [
        ("", "A", "- `a` → b\n  - c\n"),
        ("", "A", "- b → c\n- c → d\n"),
        ("", "1. b → c {#x}", "1. d -> e\n"),
        ("", "1. b → c {#x}", "f\n"),
        ("", "Other", "- **g → h**: i\n"),
    ];
    assert_eq!(summary(&found), expected);
    assert_eq!(found.blocks[0].directives.spec.as_ref().unwrap().text, "a");
    assert_eq!(&text[found.blocks[1].text.span(12..13).range()], "c");
    assert_eq!(
        Vec::from_iter(found.blocks.iter().map(|block| block.slot.is_some())),
        [true, false, false, true, false]
    );
    assert_eq!(
        rewritten("md", "> * a → b\n\nEnd\n", "* a → c\n* c → b\n").unwrap(),
        "> * a → c\n> * c → b\n\nEnd\n"
    );

    let nested = [("", "", " - `a`\n  - → b\n")];
    assert_eq!(summary(&document("adoc", "* `a`\n** → b\n")), nested);
    assert_eq!(summary(&document("rst", "- ``a``\n\n - → b\n")), nested);
}
