//! Documents against code: links, the search, waivers, and the commands that take a table.
#![cfg(feature = "code")]

use serde_json::{Value, json};

use crate::support::{Folder, Reply, repository};

const DRAWN: &str = "# Kiln\n\n```mermaid\nstateDiagram-v2\n    [*] --> Cold\n    Cold --> WarmingUp\n    WarmingUp --> Hot\n    Hot --> Cold\n```\n";
const TABLE: &str = "MOVES = {\n    S.KILN_COLD: [S.KILN_WARMING_UP],\n    S.KILN_WARMING_UP: [S.KILN_HOT],\n    S.KILN_HOT: [S.KILN_COLD],\n}\n";

fn drifted() -> String {
    TABLE.replace("[S.KILN_HOT]", "[S.KILN_HOT, S.KILN_CRACKED]")
}

fn with_directive(text: &str, directive: &str) -> String {
    text.replace("v2\n", &format!("v2\n    %% triglot: {directive}\n"))
}

fn kiln(drawn: &str, table: &str) -> Folder {
    Folder::with(&[("kiln.md", drawn), ("src/kiln.py", table)])
}

fn spec(reply: &Reply) -> Value {
    reply.json()["specs"][0].clone()
}

fn verdict(folder: &Folder) -> Value {
    spec(&folder.run("check --code --format json"))["verdict"].clone()
}

#[test]
fn code_is_read_only_on_request() {
    let folder = kiln(DRAWN, &drifted());
    let plain = folder.run("check");
    assert!(plain.status == 0 && plain.out.contains("`--code`"), "{plain:?}");
    for command in ["check --code", "check kiln.md src/kiln.py#MOVES"] {
        let found = spec(&folder.run(&format!("{command} --format json")));
        assert_eq!(
            found["unmatched"],
            json!([{"from": "warmingup", "to": "cracked"}]),
            "{command}"
        );
        assert_eq!(found["encodings"][1]["symbol"], "MOVES");
    }
    folder.write("triglot.toml", "code = true\n");
    assert_eq!(folder.run("check kiln.md").status, 1);
}

#[test]
fn the_search_passes_over_tests_and_counts_what_it_cannot_parse() {
    let folder = kiln(DRAWN, &format!("{TABLE}def f(:\n"));
    folder.write("tests/kiln.py", TABLE);
    folder.write("src/kiln_test.py", TABLE);
    let reply = folder.run("check --code --format json");
    let searched = json!({"searched": 1, "unparsed": 1, "tableless": ["kiln.md:3"]});
    assert_eq!((reply.status, &reply.json()["summary"]["code"]), (0, &searched));
    folder.write("kiln.md", with_directive(DRAWN, "include src/kiln.py#MOVES"));
    let linked = folder.run("check --format concise");
    assert!(linked.status == 2 && linked.out.contains("src/kiln.py:6:"), "{linked:?}");
}

#[test]
fn arrows_have_no_say_in_which_table_is_found() {
    let folder = kiln(DRAWN, &TABLE.replace("[S.KILN_HOT]", "[S.KILN_HOT, S.KILN_COLD]"));
    folder.write(
        "src/other.py",
        TABLE.replace("KILN", "OVEN").replace("}", "    S.OVEN_OFF: [],\n}"),
    );
    assert_eq!(verdict(&folder), "different");
}

#[test]
fn a_computed_table_is_undecided() {
    let folder = kiln(DRAWN, &format!("{TABLE}MOVES[S.KILN_HOT].append(pick())\n"));
    assert_eq!((verdict(&folder), folder.run("check --code").status), (json!("undecided"), 2));
}

#[test]
fn a_state_that_only_begins_runs_is_the_start() {
    let starting = |at: &str| TABLE.replace("{\n", &format!("{{\n    EMPTY: [S.KILN_{at}],\n"));
    let agreeing = kiln(DRAWN, &starting("COLD")).run("check --code");
    assert!(
        agreeing.status == 0 && agreeing.out.contains("`EMPTY` taken for the start"),
        "{agreeing:?}"
    );
    assert_eq!(verdict(&kiln(DRAWN, &starting("HOT"))), "different");
    assert_eq!(
        verdict(&kiln(&DRAWN.replace("    [*] --> Cold\n", ""), &starting("HOT"))),
        "equivalent"
    );
}

#[test]
fn a_waiver_holds_only_while_it_is_a_difference() {
    let drawn = with_directive(DRAWN, "except WarmingUp -> Cracked, Hot -> WarmingUp");
    let drawn = drawn.replace("    Hot -->", "    Hot --> WarmingUp\n    Hot -->");
    let waived = kiln(&drawn, &drifted()).run("check --code");
    assert!(
        waived.status == 0 && waived.out.contains("except WarmingUp → Cracked, Hot → WarmingUp"),
        "{waived:?}"
    );
    for table in [TABLE, &drifted().replace("[S.KILN_COLD]", "[S.KILN_COLD, S.KILN_WARMING_UP]")] {
        assert_eq!(kiln(&drawn, table).run("check --code --format json").codes(), ["directive"]);
    }
    let more = drifted().replace("[S.KILN_WARMING_UP]", "[S.KILN_WARMING_UP, S.KILN_HOT]");
    assert_eq!(verdict(&kiln(&drawn, &more)), "different");
}

#[test]
fn sync_follows_the_code_and_keeps_what_is_waived() {
    let drawn = with_directive(DRAWN, "except Cold -> Sold")
        .replace("Cold\n    Cold", "Cold\n    Cold --> Sold\n    Cold");
    let stale = drawn.replace("    Hot -->", "    WarmingUp --> Cold\n    Hot -->");
    let folder = kiln(&stale, TABLE);
    assert_eq!(folder.run("sync --code").status, 0);
    assert_eq!(folder.read("kiln.md"), drawn);

    let folder = kiln(&with_directive(DRAWN, "authority"), &drifted());
    let refused = folder.run("sync --code --force");
    assert!(refused.err.contains("never writes to code"), "{refused:?}");
    assert_eq!(folder.read("src/kiln.py"), drifted());
}

#[test]
fn a_diagram_in_a_comment_is_checked_and_never_rewritten() {
    let commented =
        String::from_iter(DRAWN.lines().map(|line| format!("# {line}\r\n"))) + &drifted();
    let folder = Folder::with(&[("kiln.py", &commented)]);
    assert_eq!(verdict(&folder), "different");
    assert_ne!(folder.run("sync --code --force").status, 0);
    assert_eq!(folder.read("kiln.py"), commented);
}

#[test]
fn the_lock_holds_on_to_a_table_that_was_found() {
    let folder = kiln(DRAWN, &drifted());
    assert_eq!(folder.run("lock --code").status, 0);
    assert!(folder.read("triglot.lock").contains("code in src/kiln.py"));
    assert_eq!(folder.run("check --code").status, 0);
    folder.write("src/kiln.py", "MOVES = load()\n");
    assert_eq!(folder.run("check --code --format json").codes(), ["lost"]);
}

#[test]
fn diff_sees_an_arrow_that_only_the_code_gained() {
    let folder = repository(&[("kiln.md", DRAWN), ("src/kiln.py", TABLE)]);
    folder.write("src/kiln.py", drifted());
    assert_eq!(folder.run("diff --git HEAD").status, 0);
    for command in ["diff --git HEAD --code", "diff --git HEAD src/kiln.py#MOVES"] {
        let reply = folder.run(command);
        assert!(reply.status == 1 && reply.out.contains("CRACKED"), "{command}: {reply:?}");
    }
}

#[test]
fn a_log_is_held_to_a_table() {
    let folder =
        Folder::with(&[("a.js", "const T = { shut: { open: 'ajar' }, ajar: { close: 'shut' } };")]);
    assert_eq!(folder.pipe("trace a.js#T -", "open\nclose\n").status, 0);
    assert_eq!(folder.pipe("trace a.js#T -", "open\nopen\n").status, 1);
}

#[test]
fn a_log_or_a_list_of_refusals_is_not_taken_for_the_table() {
    let log = r#"{"history": [{"from": "cold", "to": "warming_up"}, {"from": "warming_up", "to": "hot"}]}"#;
    let refusals = "def check_transition(old, new):\n    if old == 'cold' and new == 'hot': raise E\n    if old == 'warming_up' and new == 'cold': raise E\n";
    let folder = Folder::with(&[("kiln.md", DRAWN), ("a.json", log), ("a.py", refusals)]);
    assert_eq!(verdict(&folder), Value::Null);
}

#[test]
fn brackets_round_a_name_do_not_keep_it_from_its_table() {
    let drawn = "# States\n\n```ascii\n[Cold] --> [Warming up] --> [Hot] --> [Cold]\n```\n";
    assert_eq!(verdict(&kiln(drawn, TABLE)), "equivalent");
}

#[test]
fn a_picture_of_parts_is_not_held_to_their_dependencies() {
    let drawn = "```mermaid\nflowchart LR\n  web --> api --> store\n```\n";
    let needs = "{'web': ['api', 'store'], 'api': ['store']}";
    assert_eq!(verdict(&kiln(drawn, &format!("NEEDS = {needs}"))), Value::Null);
    assert_eq!(verdict(&kiln(drawn, &format!("TRANSITIONS = {needs}"))), "different");
}

#[test]
fn a_heading_keeps_a_small_machine_from_the_table_of_another() {
    let found = |heading: &str, note: &str| {
        let folder = kiln(&(DRAWN.replace("Kiln", heading) + note), TABLE);
        spec(&folder.run("check --code --format json"))["verdict"].clone()
    };
    assert_eq!(found("KilnStatus", ""), "equivalent");
    assert_eq!(found("OvenStatus", ""), Value::Null);
    assert_eq!(found("OvenStatus", "\nIt is enforced in `src/kiln.py`.\n"), "equivalent");
}

#[test]
fn the_table_that_is_mentioned_beside_the_drawing_is_found() {
    let other = "# Other\n\nSee `glaze_rules.py`.\n\n";
    let folder = kiln(&format!("{other}{DRAWN}\nSee `fire_rules.py`.\n"), "");
    folder.write("glaze_rules.py", TABLE);
    folder.write("src/fire_rules.py", TABLE.replace("[S.KILN_HOT]", "[S.KILN_HOT, S.KILN_COLD]"));
    assert_eq!(verdict(&folder), "different");
}

#[test]
fn a_line_that_lists_the_states_is_held_to_no_table() {
    let listed = "# Kiln states\n\n- Three states: Cold → Hot → WarmingUp\n- Keep it dry\n";
    let reply = kiln(listed, TABLE).run("check --code --format json");
    assert_eq!((reply.status, &reply.json()["summary"]["lone"]), (0, &json!(1)));
}
