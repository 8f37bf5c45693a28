use proptest::prelude::*;

use super::*;
use crate::base::Source;
use crate::notations::Notation;

/// Arrows are written `a>b`, with blanks between them.
fn ends(arrows: &str) -> impl Iterator<Item = (&str, &str)> {
    arrows.split(' ').filter_map(|arrow| arrow.split_once('>'))
}

fn mermaid(arrows: &str) -> String {
    let lines: String = ends(arrows).map(|(from, to)| format!("{from} --> {to}\n")).collect();
    format!("```mermaid\nstateDiagram-v2\n{lines}```\n\n")
}

fn table(headings: &str, arrows: &str) -> String {
    let rows: String = ends(arrows).map(|(from, to)| format!("| {from} | {to} |\n")).collect();
    format!("| {headings} |\n|---|---|\n{rows}\n")
}

fn load(text: &str) -> Project {
    Project::in_memory([Source::new("page.md", text)])
}

/// Each spec, each lone block and each warning, such as `mermaid+table*2; table; 1 warning`. A star
/// counts the parts, a tilde marks a sketch, and `!` a list of what is forbidden.
fn grouped(text: &str) -> String {
    let project = load(text);
    let groups = Groups::new(&Subjects::new(&project));
    let shown = |&id: &EncodingId| {
        let encoding = &project.encodings[id];
        let parts = Some(encoding.blocks().count()).filter(|&count| count > 1);
        let marks = [(encoding.sketch.is_some(), "~"), (encoding.forbids, "!")];
        let marks: String = marks.iter().filter(|(has, _)| *has).map(|(_, mark)| *mark).collect();
        format!(
            "{marks}{}{}",
            encoding.notation.name(),
            parts.map_or(String::new(), |n| format!("*{n}"))
        )
    };
    let spec = |spec: &Spec| spec.members.iter().map(shown).collect::<Vec<_>>().join("+");
    let mut all: Vec<_> = groups.specs.iter().map(spec).collect();
    all.extend(groups.lone.iter().chain(&groups.forbidden).map(shown));
    all.extend(
        (!groups.diagnostics.is_empty()).then(|| format!("{} warning", groups.diagnostics.len())),
    );
    all.join("; ")
}

/// The arrows of the document's table, and the text at which each points.
fn table_arrows(text: &str) -> Option<Vec<String>> {
    let project = load(text);
    let table = project.encodings.iter().find(|encoding| encoding.notation == Notation::Table)?;
    let drawing = table.drawing()?;
    let arrows = drawing.arrows.iter().map(|arrow| {
        format!("{}>{}{}", drawing.nodes[arrow.from].id, drawing.nodes[arrow.to].id, arrow.label)
    });
    Some(arrows.collect())
}

const KILN: &str = "Raw>Hot Hot>Cold Cold>Sold Hot>Split Cold>Split";
const HEADINGS: &str = "From state | To state";

#[test]
fn a_table_is_known_by_the_names_of_a_diagram() {
    let page =
        |heading| format!("# {heading}\n\n{}{}", mermaid(KILN), table("Mistä | Mihin", KILN));
    assert_eq!(grouped(&page("Kiln states")), "mermaid+table");
    assert_eq!(grouped(&page("Layers")), "mermaid+table");
    // Nothing says that these boxes are states.
    assert_eq!(grouped(&page("Layers").replace("stateDiagram-v2", "flowchart LR")), "mermaid");
}

#[test]
fn a_table_that_describes_the_states_lends_their_names() {
    let described = table("State | Meaning", "Raw>wet Hot>dry Cold>hard");
    let page = format!("{described}{}", table("Mistä | Mihin", "Raw>Hot Hot>Cold"));
    assert_eq!(table_arrows(&page).unwrap(), ["Raw>Hot", "Hot>Cold"]);
}

#[test]
fn tables_that_do_not_repeat_each_other_are_one_encoding() {
    let page = |second: &str, arrows| {
        let first = table(HEADINGS, "Raw>Hot Hot>Cold");
        format!(
            "# Kiln\n\n{}## Kiln states\n\n{first}{second}\n\n{}",
            mermaid(KILN),
            table(HEADINGS, arrows)
        )
    };
    assert_eq!(grouped(&page("## Mishaps", "Hot>Split Cold>Split")), "mermaid+table*2");
    assert_eq!(
        grouped(&page("## Glaze states", "Hot>Split Mixed>Split")),
        "mermaid+table; table; 1 warning"
    );
    let wild = table_arrows(&page("## Mishaps", "any>Split")).unwrap();
    assert_eq!(wild[2..], ["Raw>Split", "Hot>Split", "Cold>Split"]);
    // The other part alone would seem to have drifted.
    let broken = load(&page("## Mishaps", "Hot>whatever=next"));
    assert!(broken.encodings.len() == 2 && broken.encodings[1].model().is_none());
}

#[test]
fn a_pin_or_a_directive_keeps_two_tables_apart() {
    for between in ["VERIFY: 0123abcd", "<!-- triglot: spec other -->"] {
        let [first, second] = ["Raw>Hot", "Hot>Cold"].map(|arrows| table(HEADINGS, arrows));
        assert_eq!(load(&format!("{first}{second}")).encodings.len(), 1);
        assert_eq!(load(&format!("{first}{between}\n\n{second}")).encodings.len(), 2);
    }
}

#[test]
fn a_section_may_give_the_source_of_its_rows() {
    let section = |heading, rows| format!("## {heading}\n\n{}", table("Message | New state", rows));
    let page = [
        section("From Raw (potter)", ":heat>Hot"),
        section("2. State: Hot", ":cool>Cold :crack>Split"),
    ];
    let page = format!("# Kiln states\n\n{}{}", mermaid(KILN), page.concat());
    assert_eq!(table_arrows(&page).unwrap(), ["Raw>Hot:heat", "Hot>Cold:cool", "Hot>Split:crack"]);
    assert_eq!(table_arrows(&section("Kiln states", ":heat>Hot")), None);
}

#[test]
fn words_before_a_block_make_it_a_sketch() {
    let page = |caption| {
        let (path, whole) = (mermaid("Raw>Hot Hot>Cold Cold>Sold"), table(HEADINGS, KILN));
        format!("# Kiln\n\n{caption}\n\n{path}## Rules\n\n{whole}")
    };
    for (caption, words) in [
        ("Pots are fired. The **happy path** is:", "happy path"),
        ("## Simplified view", "Simplified"),
        ("<!-- triglot: partial -->", "partial"),
    ] {
        let text = page(caption);
        assert_eq!(grouped(&text), "~mermaid+table");
        let sketch = load(&text).encodings[0].sketch.unwrap();
        assert_eq!((&text[sketch.span.range()], sketch.inferred), (words, words != "partial"));
    }
    for caption in
        ["The states:", "A complete example:", "The happy path is short. Here it all is:"]
    {
        assert_eq!(grouped(&page(caption)), "mermaid+table", "{caption}");
    }
    let whole = format!("# Example\n\n{}## Rules\n\n{}", mermaid(KILN), table(HEADINGS, KILN));
    assert_eq!(grouped(&whole), "mermaid+table");
}

#[test]
fn a_sketch_leaves_room_for_the_whole_diagram() {
    let (path, whole) = (mermaid("Raw>Hot Hot>Cold"), mermaid(KILN));
    let page = format!("# Kiln\n\nHappy path:\n\n{path}{}## All\n\n{whole}", table(HEADINGS, KILN));
    assert_eq!(grouped(&page), "~mermaid+table+mermaid");
}

#[test]
fn only_a_caption_about_transitions_forbids() {
    let page = |caption| format!("{}{caption}\n\n{}", mermaid(KILN), table(HEADINGS, KILN));
    for caption in [
        "## Invalid transitions",
        "## Forbidden",
        "**Illegal moves**",
        "These are not allowed:",
        "## 禁止的状态转换",
    ] {
        assert_eq!(grouped(&page(caption)), "mermaid; !table", "{caption}");
    }
    for caption in [
        "## Handling 403 Forbidden",
        "## Valid and invalid transitions",
        "All other transitions are invalid:",
        "Invalid transitions throw an error:",
    ] {
        assert_eq!(grouped(&page(caption)), "mermaid+table", "{caption}");
    }
}

#[test]
fn two_machines_in_neighbouring_sections_stay_apart() {
    let page = |heading| {
        let glaze = table(HEADINGS, "Mixed>Hot Hot>Cold Cold>Sold Hot>Split");
        format!("## Kiln states\n\n{}## {heading}\n\n{glaze}", mermaid(KILN))
    };
    assert_eq!(grouped(&page("Glaze states")), "mermaid; table; 1 warning");
    assert_eq!(grouped(&page("Valid state transitions")), "mermaid+table");
}

#[test]
fn two_of_one_notation_are_compared_if_they_show_the_same_states() {
    let page = |first, second, arrows| {
        format!("# States\n\n## {first}\n\n{}## {second}\n\n{}", mermaid(KILN), mermaid(arrows))
    };
    let drifted = "Raw>Hot Hot>Cold Cold>Sold Hot>Split";
    assert_eq!(grouped(&page("Overview", "Detail", drifted)), "mermaid+mermaid");
    assert_eq!(grouped(&page("Before", "After", drifted)), "mermaid; mermaid");
    assert_eq!(grouped(&page("Pot states", "Tile states", KILN)), "mermaid; mermaid; 1 warning");
    let back = "Split>Raw Sold>Cold Cold>Hot";
    assert_eq!(grouped(&page("Onward", "Back", back)), "mermaid; mermaid; 1 warning");
}

#[test]
fn what_looks_like_a_copy_and_was_not_read_is_reported() {
    let rows = "| a | b | c |\n|---|---|---|\n| Raw | Hot | Split |\n| Hot | Cold | Raw |\n| Cold | Sold | Hot |\n\
                | some | other | thing |\n";
    let wide = rows.replace(" |\n", " | text |\n").replace("---|\n", "---|---|\n");
    assert_eq!(grouped(&format!("# States\n\n{}{wide}", mermaid(KILN))), "mermaid; 1 warning");
    let described = table("State | Meaning", "Raw>wet Hot>dry Cold>hard Sold>gone");
    assert_eq!(grouped(&format!("# States\n\n{}{described}", mermaid(KILN))), "mermaid");
}

#[test]
fn a_row_that_has_come_loose_is_reported() {
    let warned = |rest: &str| {
        let text = format!("{}{rest}", table(HEADINGS, KILN));
        let spans = load(&text).encodings.remove(0).warnings.into_iter().filter_map(|it| it.span());
        spans.map(|span| text[span.range()].to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(warned("<!-- new -->\n| Sold | Raw |\n"), ["| Sold | Raw |"]);
    assert!(warned("| Raw | Price |\n|---|---|\n| 1 | 2 |\n").is_empty());
    assert!(warned("```sh\n| Sold | Raw |\n```\n").is_empty());
}

fn list(arrows: &str) -> String {
    ends(arrows).map(|(from, to)| format!("- {from} → {to}\n")).chain(["\n".into()]).collect()
}

#[test]
fn the_names_of_two_machines_side_by_side_are_no_copy() {
    let page = |block: String| format!("# Kiln states\n\n{}{block}", mermaid(KILN));
    let pairs = "Raw>Hot Hot>Cold Cold>Sold";
    assert!(!grouped(&page(table("Shop status | Kiln status", pairs))).contains("table"));
    assert_eq!(grouped(&page(table("Old status | New status", pairs))), "mermaid+table");
    assert!(!grouped(&page(list("raw>Raw hot>Hot cold>Cold sold>Sold"))).contains("arrows"));
}

#[test]
fn a_few_arrows_are_a_copy_only_under_a_caption_about_states() {
    let whole = mermaid("Raw>Hot Hot>Cold Cold>Sold Hot>Split Cold>Split Split>Raw Cold>Hot");
    let page = |heading| {
        format!("# Kiln\n\n{whole}## {heading}\n\n{}", list("Raw>Hot Hot>Cold Cold>Sold"))
    };
    assert_eq!(grouped(&page("Transitions")), "mermaid+arrows");
    assert_eq!(grouped(&page("Who is told")), "mermaid; arrows; 1 warning");
}

#[test]
fn runs_that_only_illustrate_a_machine_do_not_join_it() {
    let page = |heading| {
        format!("# Kiln\n\n## States\n\n{}## {heading}\n\n{}", mermaid(KILN), table(HEADINGS, KILN))
    };
    assert_eq!(grouped(&page("Rules")), "mermaid+table");
    assert!(grouped(&page("Test scenarios")).starts_with("mermaid; table"));
}

#[test]
fn the_primary_path_is_a_sketch_unless_it_branches() {
    let page = |arrows| format!("Primary flow:\n\n{}{}", mermaid(arrows), table(HEADINGS, KILN));
    assert_eq!(grouped(&page("Raw>Hot Hot>Cold Cold>Sold")), "~mermaid+table");
    assert_eq!(grouped(&page(KILN)), "mermaid+table");
}

#[test]
fn lists_are_read_together_so_that_a_wildcard_has_all_their_states() {
    let parts = [list("Raw>Hot Hot>Cold Cold>Sold"), list("any>Split")].join("Besides:\n\n");
    let project = load(&format!("# States\n\n{}{parts}", mermaid(KILN)));
    assert_eq!(project.encodings[1].drawing().unwrap().arrows.len(), 7);
}

#[test]
fn a_table_whose_rule_has_too_few_cells_is_still_read() {
    let page = table(HEADINGS, "Raw>Hot Hot>Cold").replace("|---|---|", "|---|");
    assert_eq!(table_arrows(&page).unwrap(), ["Raw>Hot", "Hot>Cold"]);
}

const STATES: [&str; 5] = ["Raw", "Hot", "Cold", "Fired_dry", "Sold"];
const CELLS: [&str; 12] = [
    "Raw",
    "Hot",
    "Cold",
    "Sold",
    "Raw·Hot",
    "COLD at last",
    "New",
    "Mended",
    "any",
    "aucun",
    "heat",
    "cool",
];
const PAGES: [&str; 3] = [
    "| Mistä | Mihin | Miksi |\n|---|---|---|\n| @ | @ | @ |\n| Raw | Hot | heat |\n| Hot | Cold | cool |\n| @ | @ | @ |\n",
    "```\nRaw ---> @\n |\n v\nHot --> Cold   @\n |\n v\n@\n```\n",
    "- Raw → @\n- @ → Cold: @\n- Hot → Cold, @\n",
];

proptest! {
    #![proptest_config(crate::testing::seeded(150))]

    #[test]
    fn a_twins_arrows_never_change_what_is_read(
        page in prop::sample::select(&PAGES[..]),
        cells in prop::collection::vec(prop::sample::select(&CELLS[..]), 6),
        twins in prop::array::uniform2(prop::collection::vec((0..5usize, 0..5usize), 4..9)),
    ) {
        let page = cells.iter().fold(page.to_owned(), |page, cell| page.replacen('@', cell, 1));
        let [first, second] = twins.map(|arrows| {
            let line = |(at, (from, to)): (usize, (usize, usize))| {
                format!("{} --> {}: {}\n", STATES[from], STATES[to], ["heat", "cool"][at % 2])
            };
            let arrows: String = arrows.into_iter().enumerate().map(line).collect();
            let twin = format!("```mermaid\nstateDiagram-v2\n{}\n{arrows}```\n", STATES.join("\n"));
            let project = load(&format!("# States\n\n{page}\n{twin}"));
            let others = project.encodings.iter().filter(|it| it.notation != Notation::Mermaid);
            others.map(|it| (it.sure_part().cloned(), it.failure())).collect::<Vec<_>>()
        });
        prop_assert_eq!(first, second);
    }
}
