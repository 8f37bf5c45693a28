//! What is said of blocks in no spec, and of files that cannot be decoded.

use crate::support::Folder;

const LADDER: &str = "\
+---+    +---+
| A |    | B |
+-+-+    +-+-+
  |  one   |
  +------->|
  |  two   |
  |<-------+
  | three  |
  +------->|
  |        |
";

#[test]
fn an_unreadable_picture_is_counted_and_listed_only_on_request() {
    let folder = Folder::with(&[("a.md", &format!("```ascii\n{LADDER}```\n"))]);
    let reply = folder.run("check --strict");
    assert_eq!((reply.status, reply.out.lines().count()), (0, 1));
    assert!(reply.out.contains("1 lone block (1 unreadable)"), "{reply:?}");
    assert_eq!(folder.run("check --strict --verbose --format json").codes().len(), 1);
    assert_eq!(folder.run("lint").status, 2);
}

#[test]
fn lint_judges_an_untagged_picture_only_if_it_is_plainly_a_machine() {
    let folder = Folder::with(&[
        ("art.md", &format!("```\n{LADDER}```\n")),
        ("parts.md", "```\n+----+    +-----+\n| ui |--->| api |\n+----+    +-----+\n```\n"),
        (
            "door.md",
            "```\n+------+  shut  +--------+\n| Open |------->| Closed |\n+------+        +--------+\n```\n",
        ),
    ]);
    let reply = folder.run("lint --strict");
    assert!(
        reply.status == 0 && reply.out.starts_with("1 encoding linted, 1 untagged"),
        "{reply:?}"
    );
    assert_eq!(folder.run("lint --verbose --format json").codes(), ["unjudged"]);
}

#[test]
fn mermaid_that_would_not_be_drawn_is_a_warning() {
    let folder = Folder::with(&[("a.md", "```mermaid\ngraph TD\na[x (y)] --> b\n```\n")]);
    let reply = folder.run("check --format concise");
    assert!(reply.status == 0 && reply.out.contains("warning[syntax]"), "{reply:?}");
    assert_eq!(folder.run("check --strict").status, 1);
}

#[test]
fn bytes_that_are_not_utf_8_matter_in_labels_and_not_in_prose() {
    let spec = |prose: &[u8], [ours, theirs]: [&[u8]; 2]| {
        let (rule, chart) = (b"\n```abnf\nj = a <", b">\n```\n```mermaid\ngraph TD\na --> b[");
        [prose, rule, ours, b"> ; caf\xE9 <", chart, theirs, b"]\n```\n"].concat()
    };
    let folder = Folder::with(&[]);
    folder.write("a.md", spec(b"Caf\xE9", [b"go", b"go"]));
    assert_eq!(folder.run("check").status, 0);
    folder.write("a.md", spec(b"", [b"x\xE4\xE0", b"x\xED\xE5"]));
    let reply = folder.run("check --format json");
    assert_eq!((reply.status, reply.codes()), (2, vec!["not-text".to_owned(); 2]));
    assert_eq!(folder.run("convert a.md --to table").status, 2);
}

#[test]
fn a_file_that_is_no_text_fails_if_it_is_named() {
    let folder = Folder::with(&[]);
    let utf16 = Vec::from_iter("# A title\n".encode_utf16().flat_map(u16::to_le_bytes));
    folder.write("a.md", &utf16);
    folder.write("b.txt", &utf16);
    let named = folder.run("check a.md b.txt --format json");
    assert_eq!((named.status, named.codes().len()), (2, 2));
    let found = folder.run("check --format json");
    assert_eq!((found.status, found.codes()), (0, vec!["not-text".to_owned()]));
}

#[test]
fn a_table_of_test_cases_is_passed_over_with_a_warning() {
    let drawn = "```mermaid\nstateDiagram-v2\n[*] --> Raw\nRaw --> Hot\nHot --> Cold\n```\n\n";
    let cases = "| From | To | Expected |\n|---|---|---|\n| Raw | Hot | 200 |\n| Hot | Cold | 200 |\n| Cold | Raw | 422 |\n";
    let reply = Folder::with(&[("a.md", &format!("{drawn}{cases}"))]).run("check --format json");
    assert_eq!((reply.status, reply.codes()), (0, vec!["ungrouped".to_owned()]));
}

#[test]
fn headings_in_camel_case_name_two_machines() {
    let list = |owner, last| {
        format!(
            "## {owner}Status\n\n```\nnew -> [open, void]\nopen -> [{last}]\n{last} -> [kept]\n```\n\n"
        )
    };
    let folder = Folder::with(&[("a.md", &(list("Ticket", "shut") + &list("Claim", "paid")))]);
    assert_eq!(folder.run("check --format json").json()["summary"]["specs"], 0);
}

#[test]
fn a_list_of_side_effects_is_passed_over_with_a_warning() {
    let text = "\
```mermaid
stateDiagram-v2
[*] --> raw
raw --> hot
hot --> cold
```

- **Side effects**:
  - `raw -> hot`: sets the timer and writes a long line to the audit log
  - `hot -> cold`: opens the vents and tells the operator by mail
  - `cold -> raw`: grinds the piece and returns it to stock
";
    assert_eq!(Folder::with(&[("a.md", text)]).run("check --format json").codes(), ["ungrouped"]);
}
