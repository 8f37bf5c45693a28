//! The inputs on which a fault was found, made small, with what each must give.

use super::*;

/// The first byte of an input, which chooses `name`.
fn digit<'a>(names: impl IntoIterator<Item = &'a str>, name: &str) -> usize {
    names.into_iter().position(|known| known == name).unwrap()
}

/// Runs the target, and gives the copy or the message of the refusal.
fn converted(from: &str, to: &str, text: &str) -> Result<String, String> {
    let to = digit(Target::all().map(Target::name), to);
    conversion(
        &[&[digit(NOTATIONS, from), to].map(|at| b'0' + at as u8), text.as_bytes()].concat(),
    );
    let target = Target::all().nth(to).unwrap();
    let request = Request {
        target,
        rule: None,
        whole_document: false,
        detail: Detail::default(),
        width: WIDTH,
    };
    generate::convert(&Subjects::new(&load(&[(from, text)])), 0, &request, &mut Vec::new())
        .map_err(|error| error.message)
}

#[test]
fn every_target_takes_a_sound_input() {
    let grammar = "job = fetch 1*build ship\n";
    for to in Target::all().map(Target::name) {
        let copy = converted("abnf", to, grammar).unwrap();
        assert!(copy.to_lowercase().contains("build"), "{copy}");
        (0..SOURCES.len() as u8).for_each(|at| code(&[&[b'0' + at], copy.as_bytes()].concat()));
        NOTATIONS.iter().for_each(|notation| encoding(notation, copy.as_bytes()));
    }
    document(format!("00```abnf\n{grammar}```\n```mermaid\n```\nVERIFY: [checksum]\n").as_bytes());
}

#[test]
fn what_cannot_be_written_is_refused_by_name() {
    let idle = "no run of this drawing takes a step, so there is nothing to convert";
    for (from, to, text, refusal) in [
        ("mermaid", "ascii", "graph TD", idle),
        ("mermaid", "unicode", "graph TD\nsubgraph a\nend", idle),
        ("mermaid", "mermaid-flowchart", "stateDiagram\nB: go\nstate E {\n}", idle),
        (
            "mermaid",
            "ascii",
            "stateDiagram\nA --> B: a\u{1}",
            "a text diagram cannot hold the control character U+0001",
        ),
        (
            "ascii",
            "mermaid-state",
            "A --> B\0",
            "a Mermaid diagram cannot hold the control character U+0000",
        ),
        ("ebnf", "abnf", "r ::= é", "ABNF has no way to write the name `é`"),
        ("ebnf", "abnf", "<x y> ::= a", "ABNF has no way to write the name `x y`"),
        ("ebnf", "abnf", "r = ? a > b ? ;", "a prose value cannot hold `>`"),
        ("abnf", "table", "a = Call-ID callid", "no table can tell `Call-ID` from `callid`"),
        (
            "mermaid",
            "ebnf",
            "stateDiagram\nA --> B: \"a\"\nA --> C: %s\"a\"",
            "no EBNF grammar can tell `\"a\"` from `%s\"a\"`",
        ),
    ] {
        assert_eq!(converted(from, to, text), Err(refusal.to_owned()), "{text}");
    }
}

#[test]
fn awkward_text_is_written_so_that_it_reads_back() {
    for (from, to, text, written) in [
        ("mermaid", "mermaid-flowchart", "stateDiagram\nA: a\nA: b\nA --> B", "a<br>───<br>b"),
        ("mermaid", "ascii", "stateDiagram\nB --> B: #58;#769;", "`:\u{301}`"),
        ("abnf", "unicode", "job = \"a\0\"", "%x61.00"),
        ("abnf", "table", "r = <!  !>", "%x21.20.20.21"),
        ("mermaid", "abnf", "stateDiagram\nA --> B: !<br>!", "%x21.0A.21"),
        ("abnf", "ascii", "r = <\"a\">", "%x22.61.22"),
        ("mermaid", "abnf", "railroad-abnf\nr = \"a#quot;\" ;", "r = \"a\" %x22\n"),
    ] {
        let copy = converted(from, to, text).unwrap();
        assert!(copy.contains(written), "{copy}");
    }
}

#[test]
fn a_railroad_diagram_with_no_rules_is_an_error() {
    for text in ["railroad-abnf", "railroad-ebnf"] {
        encoding("mermaid", text.as_bytes());
        assert_eq!(converted("mermaid", "table", text), Err("this grammar has no rules".into()));
    }
}

#[test]
fn a_bare_grid_is_not_replaced_by_what_would_no_longer_be_a_block() {
    let text = "\
.. code-block:: abnf

   job = fetch 1*build ship

+-------+    +-------+    +------+
| fetch |--->| build |--->| ship |
+-------+    +-------+    +------+
";
    document(format!("40{text}").as_bytes());
    let synced = crate::Workspace::new([Source::new("a.rst", text)]).sync(&SyncOptions::default());
    assert!(synced.rewrites.is_empty());
    assert!(synced.found[0].message.ends_with("is no row of a grid table"), "{:?}", synced.found);
}

#[test]
fn blocks_of_a_plain_rfc_are_not_joined_even_by_force() {
    let text = "\
Request for Comments: 1

1.  The ABNF

   VERIFY: [checksum]

   session = hello *message quit
   message = mail 1*rcpt

   hello   = \"HI SP domain

   path    = \"<\" domain \">\"
   domain  = 1*ALPHA
";
    document(format!("20{text}").as_bytes());
    let force = SyncOptions { force: true, width: None };
    let synced = crate::Workspace::new([Source::new("a.txt", text)]).sync(&force);
    assert!(synced.rewrites.is_empty(), "{}", synced.rewrites[0].text);
}

#[test]
fn a_remark_in_full_width_parentheses_is_a_label() {
    let text =
        "+---+                +---+\n| a |--->（新規）--->| b |\n+---+                +---+\n";
    encoding("ascii", text.as_bytes());
    let copy = converted("ascii", "mermaid-state", text).unwrap();
    assert!(copy.contains("a --> b: （新規）"), "{copy}");
}
