use super::*;
use crate::base::{Code, Diagnostic, Excerpt, Limit, Limits, Span};
use crate::models::drawing::NodeId;
use crate::models::{Directives, Drawing, Vocabulary, Word};
use crate::notations::{Context, Recognition};

/// A pipe table from rows such as `a | b`, with `;;` between them.
pub fn pipes(rows: &str) -> String {
    let mut lines: Vec<_> = rows.split(";;").map(|row| format!("| {} |\n", row.trim())).collect();
    lines.insert(1, format!("{}|\n", "|---".repeat(lines[0].matches(" |").count())));
    lines.concat()
}

pub fn parsed(text: &str) -> Result<Drawing, Diagnostic> {
    read(&Excerpt::detached(text), &mut Context::new(&Limits::default(), &mut Vec::new()))
}

fn listed(drawing: &Drawing) -> Vec<String> {
    let id = |node: NodeId| &drawing.nodes[node].id;
    let arrows = drawing.arrows.iter();
    arrows.map(|arrow| format!("{} -{}> {}", id(arrow.from), arrow.label, id(arrow.to))).collect()
}

#[track_caller]
fn assert_arrows(text: &str, expected: &str) {
    assert_eq!(listed(&parsed(text).unwrap()).join("; "), expected, "{text}");
}

#[test]
fn a_cell_lists_with_full_width_punctuation() {
    assert_arrows(&pipes("State | Next states ;; A | go → B；stop → C"), "A -go> B; A -stop> C");
    assert_arrows(&pipes("From | To ;; A | B，C"), "A -> B; A -> C");
}

#[test]
fn columns_are_found_by_their_headings() {
    for rows in [
        "From | Event | To ;; A | go | B",
        "# | **Next State** | Guard | Trigger / Command | Current state ;; 1 | B | ok | go | A",
        "Method | State | Target ;; `go` | A | B",
        "From status | To status | Events emitted | Triggered by ;; A | B | gone | go",
        "From | Action | To | Status ;; A | go | B | shipped",
        "Transition | Trigger ;; `A` → `B` | go",
    ] {
        assert_arrows(&pipes(rows), "A -go> B");
    }
    for rows in [
        "From | To | Action ;; A | B | log",
        "State | Meaning | Valid next states ;; A | first | B",
        "State | Entered from ;; B | A",
        "State | Entered from | Exits to ;; A | — | B",
        "From | To | Allowed? ;; A | B | ✅ ;; B | A | ❌ never",
    ] {
        assert_arrows(&pipes(rows), "A -> B");
    }
}

#[test]
fn cells_list_states() {
    for (rows, expected) in [
        ("A / B | C or **D**", "A -> C; A -> D; B -> C; B -> D"),
        ("A | → B, -> C<br>• D", "A -> B; A -> C; A -> D"),
        ("A | Up, Down, or Out", "A -> Up; A -> Down; A -> Out"),
        ("Up/Down | I/O wait ;; I/O wait | Up", "Up -> I/O wait; Down -> I/O wait; I/O wait -> Up"),
        ("A | `B` \\| `C`", "A -> B; A -> C"),
        ("A | ✅ B¹ (slowly, or not) ;; b | C (or A)", "A -> B; B -> C; B -> A"),
        ("A | B (x) ;; B (x) | H(t, g)", "A -> B (x); B (x) -> H(t, g)"),
        ("A | ``any or all``", "A -> any or all"),
        ("A | ok → B, fail → C", "A -ok> B; A -fail> C"),
        ("(none) | A ;; A | B ;; B | — ;; C | none", "[*]start -> A; A -> B"),
        ("— | A ;; `[*]` | B ;; B | [*]", "[*]start -> A; [*]start -> B; B -> [*]end"),
        ("None | A ;; A | None", "None -> A; A -> None"),
    ] {
        assert_arrows(&pipes(&format!("From | To ;; {rows}")), expected);
    }
}

#[test]
fn events_are_whole_labels() {
    let rows = "From | Event | To ;; **Main path** | | ;; A | `x` or *y* / z | B ;; | a<br><CRLF> | (same) ;; \
                \" | — | C ;; C | `a | b` | (terminal) ;; B | stop | —";
    assert_arrows(&pipes(rows), "A -x or y / z> B; A -a\n<CRLF>> A; A -> C; C -a | b> [*]end");
}

#[test]
fn wildcards_expand_over_the_states() {
    let with = |row| pipes(&format!("From | To ;; A | B ;; B | C ;; D (terminal) | A ;; {row}"));
    let rest = "A -> B; B -> C; D -> A";
    assert_arrows(&with("Any non-terminal state | X"), &format!("{rest}; A -> X; B -> X"));
    assert_arrows(&with("`*` | B"), &format!("{rest}; A -> B; C -> B; D -> B"));
    assert_arrows(&with("any (except A, B) | X"), &format!("{rest}; C -> X; D -> X"));
}

#[test]
fn a_marked_state_gets_a_marking_line() {
    let text =
        pipes("State | Next ;; A (initial) | DONE (terminal), B ;; B | (terminal) ;; DONE | —");
    let drawing = parsed(&text).unwrap();
    let labels: Vec<_> = drawing.nodes.iter().map(|node| &*node.label).collect();
    assert_eq!(labels, ["A\n(initial)", "DONE\n(terminal)", "B\n(terminal)"]);
    assert_eq!(&text[drawing.nodes[0].span.range()], "A (initial)");
    assert_eq!(&text[drawing.arrows[0].span.range()], "| A (initial) | DONE (terminal), B |");
}

#[test]
fn arrow_cells_may_chain_and_list() {
    let rows =
        "From → To | Event ;; `(new) -> A` | x ;; A ↔ B | y ;; A → C → D | ;; B → D, C → A |";
    assert_arrows(&pipes(rows), "[*]start -x> A; A -y> B; B -y> A; A -> C; C -> D; B -> D; C -> A");
}

#[test]
fn matrices_are_read_either_way_round() {
    for (rows, expected) in [
        (
            "From \\ To | A | B | Notes ;; A | — | ✅ go | z ;; B | yes (rare) | ❌ |",
            "A -go> B; B -> A",
        ),
        ("| A | B ;; A | | x ;; B | X |", "A -> B; B -> A"),
        ("To \\\\ From | A | B ;; A | ✓ | x ;; B | go | ✗", "A -> A; A -go> B"),
        (
            "State \\ Event | go | stop ;; A | → B | ignore ;; B | stay | go to A",
            "A -go> B; B -go> B; B -stop> A",
        ),
        ("Event / State | A | B ;; go | B (beep) | — ;; stop | n/a | A", "A -go> B; B -stop> A"),
        ("State | go | stop ;; A | B | - ;; B | | A", "A -go> B; B -stop> A"),
    ] {
        assert_arrows(&pipes(rows), expected);
    }
    let text = pipes("State \\ Event | go | stop ;; A | **B** | —");
    assert_eq!(&text[parsed(&text).unwrap().arrows[0].span.range()], "**B**");
}

const GRID: &str = "\
Door
+-------------------------------------+
| The door's states                   |
+---------+------------+--------------+
| Current | Event      | Next state   |
| state   |            |              |
+=========+============+==============+
| SHUT    | turn the   | WIDE_        |
|         | handle     | OPEN         |
|         | lock       | LOCKED       |
+---------+------------+--------------+
| WIDE_   | push       | SHUT,        |
| OPEN    |            | LOCKED      |
+---------+------------+--------------+
";

#[test]
fn grids_wrap_their_cells() {
    let expected = "SHUT -turn the handle> WIDE_OPEN; SHUT -lock> LOCKED; \
                    WIDE_OPEN -push> SHUT; WIDE_OPEN -push> LOCKED";
    assert_arrows(GRID, expected);
    assert_arrows(&GRID.replace('|', "│").replace('-', "─").replace('+', "┼"), expected);
    assert_arrows(
        "From | On | To\n-----+----+---\nA    | x  | B\n     | y  | C\n",
        "A -x> B; A -y> C",
    );
}

#[test]
fn what_is_not_understood_is_reported() {
    for (rows, place) in [
        ("From | To ;; A | B ;; any early state | C", "any early state"),
        ("From | To ;; A | Active ;; any active | C", "any active"),
        ("From | To ;; A | B ;; *_WAIT | C", "*_WAIT"),
        ("From | To ;; A | B ;; B | A ;; C | (none, or A)", "(none, or A)"),
        ("From \\ To | A | B ;; A | X | R1 ;; B | R2 | R3", "X"),
        ("From | To ;; any | B ;; A | any", "any"),
        ("From | To ;; A | the previous state", "the previous state"),
        ("From | To ;; A | HALTED_*", "HALTED_*"),
        ("From | To ;; A | ~~B~~", "~~B~~"),
        ("From | To ;; (whatever) | B", "(whatever)"),
        ("From | To ;; any except Z | B", "any except Z"),
        ("From | To ;; \" | B", "\""),
        ("Transition | Event ;; → B | x ;; → C | y ;; → D | z", "→ B"),
        ("From | To ;; A | B | C", "| A | B | C |"),
        ("From | Event | To ;; A | go |", "  "),
        ("From \\ To | A | B ;; A | ⚠️ | ✓", "⚠️"),
        ("State \\ Event | x | y ;; A | beep / B | A", "beep / B"),
        ("Transition | Event ;; A → B | x ;; B → C | y ;; tidy up | z", "tidy up"),
    ] {
        let text = pipes(rows);
        let spot = |drawing: Drawing| drawing.unclear.spots.into_iter().next().expect(rows);
        let error = parsed(&text).map_or_else(|error| error, spot);
        assert_eq!(
            (error.code, text[error.span().unwrap().range()].trim()),
            (Code::Syntax, place.trim())
        );
    }
    assert_eq!(parsed(&format!("{GRID}\n{GRID}")).unwrap_err().code, Code::Unsupported);
}

#[test]
fn an_unclear_row_puts_only_its_source_in_doubt() {
    let drawing = parsed(&pipes("From | To ;; A | B ;; B | the previous state ;; C | A")).unwrap();
    assert_eq!(drawing.arrows.len(), 2);
    assert_eq!(["A", "B", "C"].map(|name| drawing.unclear.touches(name)), [false, true, false]);
}

#[test]
fn a_target_may_follow_an_event_or_a_lead() {
    assert_arrows(
        &pipes("State | Transition ;; Hot | draught → Cold ;; Cold | fire → Hot, wait → Cold"),
        "Hot -draught> Cold; Cold -fire> Hot; Cold -wait> Cold",
    );
    assert_arrows(
        &pipes("From | To ;; Hot | Cold ;; Cold | back to Hot"),
        "Hot -> Cold; Cold -> Hot",
    );
}

fn columns(headings: [&str; 3]) -> [Word; 3] {
    headings.map(|text| Word { text: text.into(), span: Span::default() })
}

#[test]
fn a_directive_names_the_columns() {
    let table = pipes("Nach | Von | Wann ;; B | A | los");
    let with = |text: &str, headings| {
        let directives = &Directives { columns: Some(columns(headings)), ..Directives::default() };
        let (limits, warnings) = (&Limits::default(), &mut Vec::new());
        read(
            &Excerpt::detached(text),
            &mut Context { directives, ..Context::new(limits, warnings) },
        )
    };
    assert_eq!(listed(&with(&table, ["von", "Wann", "Nach"]).unwrap()), ["A -los> B"]);
    assert_eq!(listed(&with(&table, ["Von", "", "Nach"]).unwrap()), ["A -> B"]);
    assert_eq!(with(&table, ["Von", "Was", "Nach"]).unwrap_err().code, Code::Directive);
    assert_eq!(with("a = b\n", ["a", "", "b"]).unwrap_err().code, Code::Directive);
}

#[test]
fn wildcards_stop_at_the_limit() {
    let mut limits = Limits::default();
    limits.set(Limit::Arrows, 3);
    let text = Excerpt::detached(&pipes("From | To ;; A | B ;; any | C, D"));
    assert_eq!(
        read(&text, &mut Context::new(&limits, &mut Vec::new())).unwrap_err().code,
        Code::Limit
    );
}

/// The table as it is read beside a diagram with these states and events.
fn beside(states: &str, events: &str, rows: &str) -> Option<Drawing> {
    let mut vocabulary = Vocabulary::from_iter(states.split(';'));
    events.split(';').for_each(|event| vocabulary.add_event(event));
    let (limits, mut warnings) = (Limits::default(), Vec::new());
    let context = &mut Context { vocabulary: &vocabulary, ..Context::new(&limits, &mut warnings) };
    let text = Excerpt::detached(&pipes(rows));
    (recognize(&text, context) == Recognition::Yes).then(|| read(&text, context).expect(rows))
}

#[test]
fn headings_are_known_in_other_languages_and_with_remarks() {
    for headings in [
        "Estado actual | Evento | Nuevo estado",
        "当前状态 | 触发事件 | 下一状态",
        "遷移元 | トリガー | 遷移先",
        "현재 상태 | 이벤트 | 다음 상태",
        "Из | Событие | В",
        "État de départ | Événement | État suivant",
        "From (oven) | Event | To (oven)",
        "From `job_state` | `event_type` | To `job_state`",
    ] {
        assert_arrows(&pipes(&format!("{headings} ;; A | go | B")), "A -go> B");
    }
    assert_arrows(
        &pipes("状態 | 遷移元 | 遷移先 ;; A | B | B ;; B | A | A, B"),
        "A -> B; B -> A; B -> B",
    );
    assert_arrows(&pipes("From | A | B ;; A | | ✓ ;; B | ✓ |"), "A -> B; B -> A");
}

#[test]
fn columns_are_found_by_the_states_in_them() {
    for (rows, expected) in [
        (
            "Mistä | Miksi | Mihin ;; Raw | heat | Hot ;; Hot | wait | Cold",
            "Raw -> Hot; Hot -> Cold",
        ),
        (
            "x | y ;; Raw | Hot ;; Hot | Cold ;; Cold | Sold",
            "Raw -> Hot; Hot -> Cold; Cold -> Sold",
        ),
        ("Pot | Comes from ;; Hot | Raw ;; Cold | Hot", "Raw -> Hot; Hot -> Cold"),
        ("Siirto | Kuka ;; Raw → Hot | me ;; Hot → Cold | you", "Raw -> Hot; Hot -> Cold"),
        ("x | Hot | Cold ;; Raw | ✓ | ;; Hot | | ✓", "Raw -> Hot; Hot -> Cold"),
        (
            "Pot | up | down ;; Raw | Hot | ❌ Error ;; Hot | — | Cold",
            "Raw -up> Hot; Hot -down> Cold",
        ),
    ] {
        assert_eq!(listed(&beside("Raw;Hot;Cold", "", rows).expect(rows)).join("; "), expected);
    }
    for rows in [
        "Status | Label ;; RAW | Raw ;; HOT | Hot ;; COLD | Cold",
        "Legacy value | Maps to ;; Raw | Hot ;; Hot | Cold",
        "Status | Meaning ;; Raw | not yet hot ;; Hot | not yet cold",
        "Action | Raw | Hot ;; touch | ✓ | ✗ ;; look | ✓ | ✓",
    ] {
        assert_eq!(beside("Raw;Hot;Cold", "", rows), None, "{rows}");
    }
}

#[test]
fn the_event_column_is_the_one_with_the_events() {
    let rows = "From | To | Trigger | Action ;; A | B | a click | pay ;; B | C | a timer | ship";
    let read = |events| listed(&beside("A;B;C", events, rows).unwrap()).join("; ");
    assert_eq!(read("ship;pay [in full]"), "A -pay> B; B -ship> C");
    assert_eq!(read("pay;post"), "A -a click> B; B -a timer> C");
}

#[test]
fn known_names_settle_a_cell() {
    let states = "Raw;Hot;Cold;Fired, dry;None";
    for (row, expected) in [
        ("Raw·Hot | Cold", "Raw -> Cold; Hot -> Cold"),
        ("Raw o Hot | Cold", "Raw -> Cold; Hot -> Cold"),
        ("Raw | Fired, dry", "Raw -> Fired, dry"),
        ("Raw 生 | Hot(degrees)", "Raw -> Hot"),
        ("RAW for now | Status.Hot", "RAW -> Hot"),
        ("Raw | Hot Enough", "Raw -> Hot Enough"),
        ("New | Raw", "[*]start -> Raw"),
        ("Raw | None", "Raw -> None"),
        ("any open (Raw, Hot) | Cold", "Raw -> Cold; Hot -> Cold"),
    ] {
        let drawing = beside(states, "", &format!("From state | To state ;; {row}")).unwrap();
        assert_eq!(listed(&drawing).join("; "), expected);
    }
}

#[test]
fn words_for_none_and_any_are_known() {
    for (rows, expected) in [
        ("A | B ;; B | aucun ;; C | (none — final) ;; D | (terminal, no way out)", "A -> B"),
        ("（新規） | A ;; A | なし", "[*]start -> A"),
        ("A | B ;; 任意状态 | C", "A -> B; A -> C; B -> C"),
        ("A | B ;; any active state | C", "A -> B; A -> C"),
        ("A_WAIT | B ;; Any `_WAIT` | C ;; A_* | D", "A_WAIT -> B; A_WAIT -> C; A_WAIT -> D"),
        ("A | B ;; B | ❌ B ;; B | ❌ Failed", "A -> B; B -> Failed"),
    ] {
        assert_arrows(&pipes(&format!("From | To ;; {rows}")), expected);
    }
}

#[test]
fn guards_and_actions_stand_apart_from_the_label() {
    let text = pipes(
        "From | Event | Guard | To | Side effect ;; A | go | — | B | none ;; \
         A, B | retry | [n < 3] | A | n++",
    );
    let drawing = parsed(&text).unwrap();
    assert_eq!(listed(&drawing).join("; "), "A -go> B; A -retry> A; B -retry> A");
    assert_eq!(drawing.clauses_of(0), None);
    let clauses = drawing.clauses_of(2).unwrap();
    assert_eq!(
        [&*clauses.guard, &*clauses.action, &text[clauses.span.range()]],
        ["n < 3", "n++", "[n < 3]"]
    );
}

#[test]
fn other_tables_are_left_alone() {
    let is_read = |heading, boxes: &[&str], rows| {
        let (limits, warnings) = (&Limits::default(), &mut Vec::new());
        let vocabulary = &boxes.iter().collect();
        let mut context = Context { heading, vocabulary, ..Context::new(limits, warnings) };
        recognize(&Excerpt::detached(&pipes(rows)), &mut context) == Recognition::Yes
    };
    let layers = "From | To ;; api | core ;; core | store";
    for rows in [
        layers,
        "From | To | Trigger ;; v1.0 | v1.1 | patch ;; v1.1 | v2.0 | break",
        "From | To | Event ;; 9:00 | 9:30 | Welcome ;; 9:30 | 10:00 | Talk",
        "From | To | Subject ;; Ann | Fred ;; Fred | Ann",
        "From | To | Message ;; client | server | hello ;; server | client | welcome",
        "From | To ;; old_name | new_name ;; get_opened | opened",
        "Area | Current state | Target state ;; Builds | Manual | Automated ;; Tests | Few | Many",
        "From \\ To | sunny | rainy ;; sunny | 0.9 | 0.1 ;; rainy | 0.5 | 0.5",
        "State | Description ;; Open | It is open",
    ] {
        assert!(!is_read("Notes", &[], rows), "{rows}");
    }
    assert!(is_read("Notes", &[], "From | To ;; draft | published ;; published | archived"));
    assert!(is_read(
        "Notes",
        &[],
        "From state | To state ;; 1 | whatever came before this one did"
    ));
    assert!(is_read("Transitions", &[], layers));
    assert!(is_read("Notes", &["api", "core"], layers));
    assert!(!is_read("Dependencies", &["api", "core"], layers));
}
