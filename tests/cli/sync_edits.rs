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
