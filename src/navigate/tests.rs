use crate::{Source, Workspace};

const DOOR: &str = "\
```mermaid
stateDiagram-v2
    %% Open is the usual state
    [*] --> Shut
    Shut --> Open: open
    Open --> Shut: shut
    Open --> Half_Open: push
    class Open hot
```

| From      | Event | To        | Why |
|-----------|-------|-----------|-----|
| SHUT      | open  | OPEN      | Open it |
| OPEN      | shut  | SHUT      | |
| OPEN      | push  | HALF_OPEN | |

```
+------+  open  +------+  push  +-----------+
| Shut |------->| Open |------->| Half Open |
+------+        +--+---+        +-----------+
    ^      shut    |
    +--------------+
```
";

const RULES: &str = "\
```abnf
shut = \"opened\" opened
opened = \"close\" shut / \"burn\" gone
gone = \"\"
```
```mermaid
stateDiagram-v2
    [*] --> Shut
    Shut --> Opened: opened
    Opened --> Shut: close
    Opened --> Gone: burn
```
";

fn workspace(text: &str) -> Workspace<'_> {
    Workspace::new([Source::new("a.md", text)])
}

/// The cursor is at the `^` in `place`, which stands for no character.
fn offset(text: &str, place: &str) -> usize {
    text.find(&place.replace('^', "")).unwrap() + place.find('^').unwrap()
}

fn counterparts<'a>(text: &'a str, place: &str) -> Vec<(usize, &'a str)> {
    let found = workspace(text).counterparts("a.md", offset(text, place));
    found.into_iter().map(|at| (at.line, &text[at.bytes])).collect()
}

fn renamed(text: &str, place: &str, name: &str) -> Result<String, String> {
    let edits = workspace(text).rename("a.md", offset(text, place), name);
    let mut text = text.to_owned();
    for edit in edits.map_err(|error| error.message().to_owned())?.iter().rev() {
        text.replace_range(edit.location.bytes.clone(), &edit.text);
    }
    assert!(workspace(&text).check().passed(), "{text}");
    Ok(text)
}

#[test]
fn a_state_leads_to_its_boxes_and_an_arrow_to_its_rows() {
    assert_eq!(counterparts(DOOR, "Op^en --> Half"), [(13, "OPEN"), (19, "Open")]);
    let lines = |place| Vec::from_iter(counterparts(DOOR, place).into_iter().map(|it| it.0));
    assert_eq!(lines("Open: op^en"), [13, 18]);
    assert_eq!(lines("| pu^sh"), [7, 18]);
    assert_eq!(lines("%% Op^en"), [0; 0]);
}

#[test]
fn a_rule_leads_to_its_state_and_an_event_to_its_arrows() {
    assert_eq!(counterparts(RULES, "Ope^ned --> Gone"), [(3, "opened")]);
    assert_eq!(counterparts(RULES, "go^ne = "), [(11, "Gone")]);
    assert_eq!(counterparts(RULES, "\"bu^rn\""), [(11, "Opened --> Gone: burn")]);
    assert_eq!(counterparts(RULES, ": clo^se"), [(3, "\"close\"")]);
}

#[test]
fn a_rename_follows_each_encodings_spelling_and_leaves_events_and_prose() {
    let expected = "\
```mermaid
stateDiagram-v2
    %% Open is the usual state
    [*] --> Shut
    Shut --> Wide_ajar: open
    Wide_ajar --> Shut: shut
    Wide_ajar --> Half_Open: push
    class Wide_ajar hot
```

| From      | Event | To        | Why |
|-----------|-------|-----------|-----|
| SHUT      | open  | WIDE AJAR | Open it |
| WIDE AJAR | shut  | SHUT      | |
| WIDE AJAR | push  | HALF_OPEN | |

```
+------+  open  +-----------+  push  +-----------+
| Shut |------->| Wide ajar |------->| Half Open |
+------+        +--+--------+        +-----------+
    ^      shut    |
    +--------------+
```
";
    assert_eq!(renamed(DOOR, "| Op^en |", "Wide ajar").as_deref(), Ok(expected));
    assert!(renamed(DOOR, "| Op^en |", "Up").unwrap().contains("| Shut |------->| Up   |---"));
}

#[test]
fn a_rename_takes_in_state_rules_and_not_the_events_of_that_name() {
    let expected = RULES.replace("Opened", "WideOpen").replace("\" opened", "\" wide-open");
    let expected = expected.replace("opened =", "wide-open =");
    assert_eq!(renamed(RULES, "Ope^ned --> Gone", "WideOpen"), Ok(expected));
}

#[test]
fn a_rename_that_would_change_the_machine_is_refused() {
    let refusal = |place, name| renamed(DOOR, place, name).unwrap_err();
    assert_eq!(refusal("| Op^en |", "shut"), "`shut` is taken");
    assert_eq!(refusal("Open: op^en", "Ajar"), "there is no state here");
    assert!(refusal("| Op^en |", "a --> b").starts_with("a new name may have letters"));
    assert!(refusal("| Op^en |", "state").ends_with("would not read the same with this name"));
}
