//! What `sync` changes in a block of each notation, and what it leaves.

use crate::support::Folder;
use crate::sync::synced;

/// A state diagram that is the authority. `;` parts its lines.
fn states(lines: &str) -> String {
    format!(
        "```mermaid\nstateDiagram-v2\n%% triglot: authority\n{}\n```\n",
        lines.replace("; ", "\n")
    )
}

fn grammar(rules: &str) -> String {
    format!("```abnf\n{rules}\n```\n")
}

fn mermaid(text: &str) -> String {
    format!("```mermaid\n{text}\n```\n")
}

/// A pipe table. `;;` parts its rows.
fn table(rows: &str) -> String {
    let mut rows = Vec::from_iter(rows.split(";;").map(|row| format!("| {} |\n", row.trim())));
    rows.insert(1, format!("|{}\n", "---|".repeat(rows[0].matches('|').count() - 1)));
    rows.concat().replace("|  |", "| |")
}

#[track_caller]
fn assert_edit(authority: &str, before: &str, after: &str) {
    let document = synced("a.md", &format!("{authority}\n{before}"));
    let edited = document.strip_prefix(authority).and_then(|rest| rest.strip_prefix('\n'));
    assert_eq!(edited, Some(after), "\n{document}");
}

/// Without `--force` nothing is written, and with it the spec agrees. Both name what is `lost`.
#[track_caller]
fn assert_loss(authority: &str, stale: &str, lost: &str) {
    let document = format!("{authority}\n{stale}");
    let folder = Folder::with(&[("a.md", &document)]);
    let refused = folder.run("sync");
    assert!(refused.err.contains(&format!("{lost} would be lost")), "{}", refused.err);
    assert_eq!((refused.status, folder.read("a.md")), (2, document));
    let forced = folder.run("sync --force");
    assert!(forced.err.contains(&format!("{lost} is lost")), "{}", forced.err);
    assert_eq!((forced.status, folder.run("check").status), (0, 0));
}

#[test]
fn a_state_diagram_changes_only_where_it_differs() {
    let before = "---
title: Door
---
stateDiagram
  direction LR
  [*] --> Shut
  %% the usual way in
  Shut --> Open:::cold : push
  Shut --> Gone : fall
  state Moving {
    Open --> Wide : swing
    Wide --> Open : sway
  }
  note right of Open: draughty
  style Gone,Shut color:red";
    let after = before
        .replace("Shut --> Gone : fall", "Shut --> Locked_up : lock\n  Locked_up: Locked-up")
        .replace("Gone,", "")
        .replace(
            "    Wide --> Open : sway\n",
            "    Wide --> Open : sway\n    Wide --> Wide : creak\n",
        );
    let rules = "shut = push open / lock locked-up\nopen = swing wide\n\
                 wide = sway open / creak wide\nlocked-up = \"\"";
    assert_edit(&grammar(rules), &mermaid(before), &mermaid(&after));
}

#[test]
fn a_chain_is_cut_where_it_changes_and_styles_follow_their_links() {
    let before = "graph LR
    a([Ask]) --> gone --> b[(Store)] -. later .-> c[Log] ==> d[Mail]
    linkStyle 0,3 stroke:red
    click b \"https://example.com\"
    style gone fill:#eee";
    let after = "graph LR
    a([Ask]) --> b[(Store)] -. later .-> c[Log] ==> d[Mail]
    linkStyle 0,2 stroke:red
    click b \"https://example.com\"";
    assert_edit(&grammar("job = ask store log mail"), &mermaid(before), &mermaid(after));
}

#[test]
fn a_new_step_goes_before_the_decision_that_it_does_not_change() {
    let before = "graph TD\n  Test --> q{Green?}\n  q -->|yes| Ship\n  q -->|no| Fix";
    let after = before.replace("Test --> q{Green?}", "q{Green?}\n  Test --> Scan\n  Scan --> q");
    assert_edit(&grammar("job = test scan (ship / fix)"), &mermaid(before), &mermaid(&after));
}

#[test]
fn one_way_of_a_two_headed_link_stays() {
    let [before, after] = ["Ping <--> Pong", "Ping --> Pong"]
        .map(|it| format!("graph LR\n  Open --> {it} --> Close"));
    assert_edit(&grammar("job = open ping pong close"), &mermaid(&before), &mermaid(&after));
}

#[test]
fn text_that_was_not_compared_goes_only_by_force() {
    let rules = grammar("a = go b\nb = stop c\nc = \"\"");
    let drawn = "stateDiagram-v2\n[*] --> A\nA --> B: go\nB --> C: stop\n";
    for (more, lost) in [
        ("B --> D: skip\nnote right of D: rare", "this `note`, on a box that is gone"),
        ("%% triglot: guards ignore\nB --> C: skip [tired]", "the text `[tired]` on this arrow"),
    ] {
        let guarded =
            if more.contains('[') { drawn.replace("go", "go [fresh]") } else { drawn.into() };
        assert_loss(&rules, &mermaid(&(guarded + more)), lost);
    }
    let asking = mermaid("graph TD\nTest --> q{Green?}\nq -->|yes| Ship\nq -->|no| Fix");
    assert_loss(&grammar("job = ship fix test"), &asking, "the box `Green?`");
    let noted = table("From | Event | To | Notes ;; A | x | B | ;; B | y | C | think twice");
    assert_loss(&states("A --> B: x; B --> C: z"), &noted, "the note `think twice`");
}

#[test]
fn a_block_that_shares_a_word_is_no_copy() {
    let picture = mermaid("graph LR\n  User --> Gateway --> Database");
    let document = grammar("login = user password") + &picture;
    let folder = Folder::with(&[("a.md", &document)]);
    assert!(folder.run("sync --force").err.contains("shares too few words"));
    assert_eq!(folder.read("a.md"), document);
}

#[test]
fn rows_are_kept_corrected_added_and_removed() {
    let before = "To | From | Trigger | Who ;; `B` | `A` | go | me ;; `C` | `B` | stop | you ;; \
                  `A` | `B` / `C` | reset | all ;; `D` | `A` | skip | —";
    let after = "To | From | Trigger | Who ;; `B` | `A` | go | me ;; `D` | `B` | stop | you ;; \
                 `A` | `B` | reset | all ;; `C` | `A` | jump |";
    let authority = states("[*] --> A; A --> B: Go; B --> D: stop; B --> A: reset; A --> C: jump");
    assert_edit(&authority, &table(before), &table(after));
}

#[test]
fn a_list_of_targets_stays_one() {
    let before = "State | Next | Meaning ;; **A** | B (rarely), C | first ;; **B** | — | second ;; **C** | — | —";
    let after = "State | Next | Meaning ;; **A** | B (rarely), C | first ;; **B** | D | second ;; \
                 **C** | — | — ;; **D** | — |";
    assert_edit(&states("A --> B: x; A --> C: y; B --> D: z"), &table(before), &table(after));
}

#[test]
fn a_wildcard_stays_while_it_holds_and_a_ditto_is_written_out() {
    let before = table("From | Event | To ;; A | x | B ;; any | off | Z ;; B | w | A");
    let lines = "[*] --> A; A --> B: x; A --> Z: off; B --> Z: off; B --> A: w; B --> C: y";
    let wide = before.clone() + "| B | y | C |\n";
    assert_edit(&states(&format!("{lines}; C --> Z: off")), &before, &wide);
    assert_edit(&states(lines), &before, &wide.replace("any", "A, B"));
    let [before, after] = ["B | y | C ;; | z | D", "B | z | D"]
        .map(|it| table(&format!("From | Event | To ;; A | x | B ;; {it}")));
    assert_edit(&states("A --> B: x; B --> D: z"), &before, &after);
}

#[test]
fn a_grid_stays_a_grid() {
    let before = "```
┌──────┬──────┬────┐
│ From │ On   │ To │
╞══════╪══════╪════╡
│ A    │ wind │ B  │
│      │ up   │    │
├──────┼──────┼────┤
│ B    │ y    │ C  │
└──────┴──────┴────┘
A note.
```
";
    let after = "```
┌──────┬──────┬──────┐
│ From │ On   │ To   │
╞══════╪══════╪══════╡
│ A    │ wind │ B    │
│      │ up   │      │
├──────┼──────┼──────┤
│ B    │ y    │ C    │
├──────┼──────┼──────┤
│ C    │ z    │ Done │
└──────┴──────┴──────┘
A note.
```
";
    assert_edit(&states("A --> B: wind up; B --> C: y; C --> Done: z"), before, after);
}

#[test]
fn a_matrix_gains_and_loses_rows_and_columns() {
    let authority = states("[*] --> A; A --> B: x; B --> D: y; D --> B: x");
    for (before, after) in [
        (
            "From \\ To | B | C ;; A | ✅ | ❌ ;; B | ❌ | ✅ ;; C | ❌ | ❌",
            "From \\ To | B | D ;; A | ✅ | ❌ ;; B | ❌ | ✅ ;; D | ✅ | ❌",
        ),
        (
            "State \\ Event | x | z ;; A | B | - ;; B | - | A",
            "State \\ Event | x | y ;; A | B | - ;; B | - | D ;; D | B | -",
        ),
    ] {
        assert_edit(&authority, &table(before), &table(after));
    }
}

#[test]
fn a_text_diagram_keeps_its_prose_and_margin_notes() {
    let before = "```ascii
Order handling
==============

  +-----+
  | pay |   ← by card only
  +--+--+
     | once cleared
     v
  +------+
  | ship |
  +------+

Ask finance before changing this.
```
";
    let after = synced("a.md", &(grammar("order = pay ship bill") + before));
    let note = after.lines().find(|line| line.contains("← by card only"));
    assert!(note.is_some_and(|line| line.contains("pay")), "{after}");
    for kept in
        ["ascii\nOrder handling\n==============\n\n", "once cleared", "\n\nAsk finance before"]
    {
        assert!(after.contains(kept), "{kept}\n{after}");
    }
}

fn steps(lines: &str) -> String {
    mermaid(&format!("graph LR\n%% triglot: authority\n{}", lines.replace("; ", "\n")))
}

#[test]
fn a_grammar_changes_only_where_it_differs() {
    for (chart, before, after) in [
        (
            "HELO --> name --> NOOP --> QUIT",
            r#"x = "HELO" name "QUIT""#,
            r#"x = "HELO" name "NOOP" "QUIT""#,
        ),
        ("a --> b --> c", "x = a SP ; why\n    c CRLF", "x = a SP b SP ; why\n    c CRLF"),
        ("a --> b --> c; b --> b; a --> c", "x = a 2*3b c ; all", "x = a *b c ; all"),
        ("a --> b; a --> c; a --> d", "x = a b / a c", "x = a b / a c / a d"),
        ("a --> b; a --> c; a --> d", "x = a y\ny = b / c ; ends", "x = a y\ny = b / c / d ; ends"),
        ("a --> b; a --> d", "x = a y\ny = b\ny =/ c", "x = a y\ny = b\ny =/ d"),
        ("a --> b --> c", "; triglot: hide log\nx = a log c", "; triglot: hide log\nx = a log b c"),
        (
            "a --> b --> c --> d --> a2[a] --> b2[b] --> c2[c]",
            "x = y d y\ny = a c",
            "x = y d y\ny = a b c",
        ),
        ("a --> b --> c --> d --> a2[a] --> c2[c]", "x = y d y\ny = a c", "x = a b c d y\ny = a c"),
        ("a --> b --> c --> d; b --> b", "x = a b *b c", "x = a b *b c d"),
    ] {
        assert_edit(&steps(chart), &grammar(before), &grammar(after));
    }
    assert_loss(&steps("a --> c"), &grammar("x = a SP b SP c"), "this `SP`");
}

#[test]
fn state_rules_keep_their_names_and_each_comment_its_alternative() {
    let before = r#"draft  = "submit" CRLF review ; first
review = "reject" CRLF draft  ; back
       / "burn" ashes         ; rare
       / "approve" CRLF live  ; done
ashes  = ""
live   = """#;
    let after = r#"draft  = "submit" CRLF review ; first
review = "reject" CRLF draft  ; back
       / "pause" held
       ; rare
       / "approve" CRLF live  ; done
live   = ""
held   = "resume" review"#;
    let authority = states(
        "[*] --> A; A --> B: submit; B --> A: reject; B --> C: approve; B --> Held: pause; Held --> B: resume",
    );
    assert_edit(&authority, &grammar(before), &grammar(after));
}

#[test]
fn a_grammar_follows_another_in_the_rules_at_fault() {
    let authority = grammar(
        "; triglot: authority\n; triglot: spec x\nx = a b\na = \"1\" / \"2\"\nb = \"x\" \"y\"",
    );
    let before = "; triglot: spec x\nx = a b\na = \"1\" ; one\nb = \"xy\"";
    assert_edit(&authority, &grammar(before), &grammar(&before.replace("\"1\"", "\"1\" / \"2\"")));
    assert_loss(&authority, &grammar(&format!("{before}\nspare = \"q\"")), "the rule `spare`");
}

const REVIEW: &str = "[*] --> Draft; Draft --> Review: submit; Review --> Live: approve; \
                      Review --> Held: pause; Held --> Review: resume";

#[test]
fn a_list_of_arrows_keeps_its_form() {
    for (before, added) in [
        (
            "- `Draft` → `Review`: submit\n- `Review` → `Live`: approve\n  - at last\n",
            "- `Review` → `Held`: pause\n- `Held` → `Review`: resume\n",
        ),
        (
            "1. **Draft** -> **Review** (submit)\n2. **Review** -> **Live** (approve)\n",
            "3. **Review** -> **Held** (pause)\n4. **Held** -> **Review** (resume)\n",
        ),
    ] {
        assert_edit(&states(REVIEW), before, &format!("{before}{added}"));
    }
    let unlabelled = states("A1 --> B1; B1 --> A1; B1 --> C1; B1 --> D1");
    for (authority, before, after) in [
        (&unlabelled, "A1 → B1, C1\nB1 → A1, C1", "A1 → B1\nB1 → A1, C1, D1"),
        (
            &unlabelled,
            "A1 → B1 → C1 → A1\n        → A1",
            "A1 → B1 → C1\n        → A1\n        → D1",
        ),
        (
            &states(REVIEW),
            "Draft\n └─→ Review: submit\nReview\n └─→ Live: approve",
            "Draft\n └─→ Review: submit\nReview\n ├─→ Live: approve\n └─→ Held: pause\nHeld\n └─→ Review: resume",
        ),
    ] {
        let [before, after] = [before, after].map(|list| format!("```arrows\n{list}\n```\n"));
        assert_edit(authority, &before, &after);
    }
    let noted =
        "- Draft → Review: submit\n- Review → Live: approve\n- Live → Draft: undo\n  - ask first\n";
    assert_loss(&states(REVIEW), noted, "the text `ask first`");
}

#[test]
fn a_row_goes_to_the_part_that_has_its_source() {
    let parts = |tables: [&str; 2], heads: [&str; 2]| {
        format!("{}\n\n{}\n{}\n\n{}", heads[0], table(tables[0]), heads[1], table(tables[1]))
    };
    let authority = states(
        "[*] --> Draft; Draft --> Review: submit; Review --> Live: approve; Draft --> Live: rush",
    );
    for (heads, first, second, added) in [
        (
            ["First:", "Then:"],
            "From | Event | To ;; Draft | submit | Review",
            "From | Event | To ;; Review | approve | Live",
            "Draft | rush | Live",
        ),
        (
            ["## Draft", "## Review"],
            "Event | To ;; submit | Review",
            "Event | To ;; approve | Live",
            "rush | Live",
        ),
    ] {
        let longer = format!("{first} ;; {added}");
        assert_edit(&authority, &parts([first, second], heads), &parts([&longer, second], heads));
    }
}

#[test]
fn guards_and_actions_go_where_the_block_keeps_them() {
    let rows =
        "From | Event | Guard | To | Action ;; A | retry | n < 5 | A | n++ ;; A | pay | | B | mail";
    let lines = "[*] --> A; A --> A: retry [n < 5] / n++; A --> B: pay / mail";
    let [row, line] = [" ;; B | lose | late | C | refund", "; B --> C: lose [late] / refund"];
    let drawn = |lines: &str| mermaid(&format!("stateDiagram-v2\n{}", lines.replace("; ", "\n")));
    let [all_rows, all_lines] = [format!("{rows}{row}"), format!("{lines}{line}")];
    assert_edit(&states(&all_lines), &table(&rows.replace('5', "3")), &table(&all_rows));
    let authority = format!("<!-- triglot: authority -->\n{}", table(&all_rows));
    assert_edit(&authority, &drawn(&lines.replace('5', "3")), &drawn(&all_lines));
    assert_edit(
        &authority,
        &drawn(&format!("{all_lines}; B --> A: undo [soon] / log")),
        &drawn(&all_lines),
    );
    assert_loss(&states("A --> B: pay"), &table(rows), "the text `[n < 5] / n++` on this arrow");
}

#[test]
fn a_list_of_events_loses_only_the_one_that_is_wrong() {
    let [before, after] = ["x, y, z [ok]", "x, y [ok]"].map(|it| {
        mermaid(&format!("stateDiagram-v2\n[*] --> Idle\nIdle --> Busy: {it}\nBusy --> Done: z"))
    });
    assert_edit(
        &states("[*] --> Idle; Idle --> Busy: x; Idle --> Busy: y; Busy --> Done: z"),
        &before,
        &after,
    );
}

#[test]
fn a_sketch_is_not_filled_out() {
    let document =
        states(REVIEW) + &mermaid("stateDiagram-v2\n%% triglot: partial\nDraft --> Live: submit");
    let folder = Folder::with(&[("a.md", &document)]);
    assert!(folder.run("sync --force").err.contains("what a sketch should show"));
    assert_eq!(folder.read("a.md"), document);
}

#[test]
fn a_locked_block_is_a_copy() {
    let picture = mermaid("graph LR\n  User --> Gateway --> Database");
    let folder = Folder::with(&[("a.md", &(grammar("login = user password") + &picture))]);
    assert_eq!([folder.run("lock").status, folder.run("sync").status], [0, 0]);
    assert!(folder.read("a.md").contains("User --> Password"));
}

#[test]
fn plantuml_is_edited_line_by_line() {
    let before = "```plantuml
@startuml
[*] --> Draft
Review <-up- Draft : submit
note on link : by its author
state Public {
  Live --> Gone : purge
}
Review -[#green]-> Gone : approve
Gone : for good
@enduml
```
";
    let after = "```plantuml
@startuml
[*] --> Draft
Review <-up- Draft : submit
note on link : by its author
state Public {
  Live --> Gone : purge
}
Review -[#green]-> Live : approve
Review --> Held : pause
Held --> Review : resume
Gone : for good
@enduml
```
";
    assert_edit(&states(&format!("{REVIEW}; Live --> Gone: purge")), before, after);
    assert_loss(&states(REVIEW), before, "the description `Gone for good`");
}

#[test]
fn dot_is_edited_statement_by_statement() {
    for (authority, before, after) in [
        (
            states(REVIEW),
            "digraph {\n  Draft -> Review [label=submit]; // first\n  Review:e -> Draft [color=red, label=approve];\n  \
             node [shape=doublecircle]; Live;\n}",
            "digraph {\n  Draft -> Review [label=submit]; // first\n  Review:e -> Live [color=red, label=approve];\n  \
             Held [shape=ellipse];\n  Review -> Held [label=\"pause\"];\n  Held -> Review [label=\"resume\"];\n  \
             node [shape=doublecircle]; Live;\n}",
        ),
        (
            grammar("job = fetch ship"),
            "digraph { fetch -> build -> ship }",
            "digraph { fetch -> ship }",
        ),
        (
            grammar("job = fetch ship bill"),
            "digraph { fetch -> ship }",
            "digraph { fetch -> ship; ship -> bill }",
        ),
    ] {
        let [before, after] = [before, after].map(|graph| format!("```dot\n{graph}\n```\n"));
        assert_edit(&authority, &before, &after);
    }
}

#[test]
fn a_reworded_table_keeps_its_words_where_new_ones_would_tip_the_balance() {
    let before = table("From | Event | To ;; Draft | sent in | Review ;; Review | approve | Live");
    let after = before.clone() + "| Review | | Held |\n| Held | | Review |\n";
    assert_edit(&states(REVIEW), &before, &after);
}

#[test]
fn further_rules_beside_a_pin_are_not_overwritten() {
    let text = "VERIFY: [checksum]\n\n```abnf\nsession = hello *message quit\n```\n\n```abnf\npath = \"<\" 1*ALPHA \">\"\n```\n";
    let folder = Folder::with(&[("a.md", text)]);
    assert_ne!(folder.run("sync a.md").status, 0);
    assert!(folder.read("a.md").contains("path = \"<\" 1*ALPHA \">\"\n"));
}

#[test]
fn a_chain_in_a_code_span_is_not_cut_in_two() {
    let drawn = "```mermaid\nstateDiagram-v2\n%% triglot: authority\nraw --> dry\ndry --> hot\nhot --> cold\ncold --> sold\n```\n\n";
    let listed = "- `raw -> dry -> cold -> sold`\n";
    let folder = Folder::with(&[("a.md", &format!("# States\n\n{drawn}{listed}"))]);
    assert_eq!((folder.run("sync a.md").status, folder.run("check a.md").status), (0, 0));
    let synced = folder.read("a.md");
    let mut bullets = synced.lines().filter(|line| line.starts_with("- "));
    assert!(
        synced.contains("hot -> cold") && bullets.all(|it| it.matches('`').count() % 2 == 0),
        "{synced}"
    );
}
