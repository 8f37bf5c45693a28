use proptest::prelude::*;

use crate::{Options, Report, Source, Status, Workspace};

const ARROWS: [[&str; 3]; 6] = [
    ["Draft", "submit", "Review"],
    ["Review", "reject", "Draft"],
    ["Review", "approve", "Live"],
    ["Live", "retire", "Retired"],
    ["Live", "edit", "Draft"],
    ["Draft", "drop", "Retired"],
];

/// A table with every arrow, and a diagram with those that are `drawn`.
fn page(drawn: &[[&str; 3]]) -> String {
    let lines = String::from_iter(drawn.iter().map(|[a, on, b]| format!("  {a} --> {b}: {on}\n")));
    let rows = String::from_iter(ARROWS.map(|[a, on, b]| format!("| {a} | {on} | {b} |\n")));
    format!(
        "# Page\n\n```mermaid\nstateDiagram-v2\n  [*] --> Draft\n{lines}  Retired --> [*]\n```\n\n\
         | From | Event | To |\n|---|---|---|\n{rows}"
    )
}

fn lock_of(text: &str) -> String {
    Workspace::new([Source::new("a.md", text)]).lock().text().unwrap().to_owned()
}

fn checked(text: &str, lock: &str) -> Report {
    let workspace = Workspace::new([Source::new("a.md", text)]);
    workspace.with_lock(Source::new("triglot.lock", lock)).check()
}

fn codes(report: &Report) -> Vec<&str> {
    report.diagnostics().iter().map(|found| found.code()).collect()
}

/// As the first release with a lock wrote it. It must be read, and mean this, for ever.
const STORED: &str = "triglot lock 1
a.md | Page | member | mermaid
a.md | Page | member | table
a.md | Page | facet | events
a.md | Page | drift | table has, mermaid lacks draft -> retired: drop
";

#[test]
fn a_stored_lock_holds_its_drift_wherever_the_lines_are() {
    let text = page(&ARROWS[..5]);
    assert!(STORED.lines().all(|line| lock_of(&text).lines().any(|own| own == line)));
    let moved = format!("A new paragraph.\n\n{text}").replace('\n', "\r\n");
    let report = checked(&moved, &format!("\n{}", STORED.replace('\n', " \r\n")));
    assert_eq!((report.status(), codes(&report)), (Status::Holds, vec![]));
    assert!(report.to_string().contains("1 locked finding"), "{report}");
}

#[test]
fn new_drift_is_shown_without_the_old() {
    let report = checked(&page(&ARROWS[..4]), STORED);
    assert_eq!((report.status(), codes(&report)), (Status::Fails, vec!["mismatch"]));
    let marks = report.diagnostics()[0].marks().iter().map(|mark| &mark.text);
    assert_eq!(Vec::from_iter(marks), ["table has, mermaid lacks live -> draft: edit"]);
}

#[test]
fn mended_drift_passes_and_names_the_line_that_can_go() {
    let report = checked(&page(&ARROWS), STORED);
    assert_eq!((report.status(), codes(&report)), (Status::Holds, vec!["mended"]));
    let place = report.diagnostics()[0].location().unwrap();
    assert_eq!((&*place.source, place.line), ("triglot.lock", 5));
}

#[test]
fn a_second_difference_behind_the_shortest_run_fails() {
    let spec = |chart| format!("```abnf\nj = a b c d\n```\n```mermaid\ngraph TD\n{chart}\n```\n");
    let lock = lock_of(&spec("a --> c --> b --> d"));
    assert!(checked(&spec("a-->c\nc-->b\nb-->d"), &lock).passed());
    assert_eq!(checked(&spec("a --> c --> b --> d --> d"), &lock).status(), Status::Fails);
}

#[test]
fn a_stale_pin_is_held_for_one_meaning_and_never_called_pinned() {
    let spec = |body| format!("```abnf\nj = {body}\n```\n\nVERIFY: 0123456789abcdef\n");
    let lock = lock_of(&spec("\"a\""));
    let report = checked(&spec("\"a\""), &lock);
    assert!(report.passed() && !report.to_string().contains("pinned"), "{report}");
    assert_eq!(codes(&checked(&spec("\"b\""), &lock)), ["stale-pin"]);
}

#[test]
fn a_member_or_a_spec_that_is_no_longer_compared_fails() {
    let whole = page(&ARROWS);
    let more = format!("{}a.md | Page | member | ascii\n", lock_of(&whole));
    let alone = &whole[..whole.find("| From").unwrap()];
    for (text, lock, said) in [
        (&*whole, more, "spec `Page` of a.md no longer compares `ascii`"),
        (alone, lock_of(&whole), "spec `Page` of a.md is no longer compared"),
    ] {
        let report = checked(text, &lock);
        assert_eq!((report.status(), codes(&report)), (Status::Fails, vec!["lost"]));
        assert_eq!(report.diagnostics()[0].message(), said);
    }
}

#[test]
fn a_facet_that_is_no_longer_compared_fails() {
    let whole = page(&ARROWS);
    let bare =
        ARROWS.iter().fold(whole.clone(), |text, [_, on, _]| text.replace(&format!(": {on}"), ""));
    let report = checked(&bare, &lock_of(&whole));
    let lost = report.diagnostics().iter().find(|found| found.code() == "lost").unwrap();
    assert_eq!(lost.message(), "spec `Page` of a.md no longer compares `events`");
}

#[test]
fn a_differing_guard_is_held_only_as_it_is() {
    let guarded = |most| {
        let drawn = page(&ARROWS).replace(": edit", &format!(": edit [n < {most}]"));
        drawn.replace("| edit", "| edit [n < 3]")
    };
    let lock = lock_of(&guarded(30));
    assert!(lock.contains("| drift | guards of live -> draft: edit [n<3], [n<30]\n"), "{lock}");
    assert!(checked(&guarded(30), &lock).passed());
    assert_eq!(codes(&checked(&guarded(300), &lock)), ["guards"]);
}

#[test]
fn a_held_warning_passes_a_strict_check() {
    let broken = "```mermaid\ngraph TD\na[x (y)]\n```\n";
    let status = |text: &str| {
        let workspace = Workspace::new([Source::new("a.md", text)]);
        let workspace = workspace.with_lock(Source::new("triglot.lock", lock_of(broken)));
        workspace.with_options(Options::default().strict(true)).check().status()
    };
    assert_eq!([status(broken), status(&broken.repeat(2))], [Status::Holds, Status::Fails]);
}

#[test]
fn any_name_comes_back_from_the_file() {
    let sources =
        || [Source::new(" #1 | 50%\t.md", page(&ARROWS[..5]).replace("Page", "Tür | 戸"))];
    let lock = Workspace::new(sources()).lock().text().unwrap().to_owned();
    let report = Workspace::new(sources()).with_lock(Source::new("triglot.lock", lock)).check();
    assert_eq!((report.status(), codes(&report)), (Status::Holds, vec![]));
}

#[test]
fn a_damaged_or_later_lock_is_refused_at_its_line() {
    for (lock, line, said) in [
        (String::new(), 1, "expected `triglot lock 1`"),
        (STORED.replace("lock 1", "lock 2"), 1, "upgrade"),
        (format!("{STORED}<<<<<<< HEAD\n"), 6, "a merge conflict"),
        (format!("{STORED}a.md | Page"), 6, "expected `file | spec | kind | what`"),
        (STORED.replace("drift", "drfit"), 5, "no kind"),
    ] {
        let report = checked(&page(&ARROWS), &lock);
        assert_eq!((report.status(), codes(&report)), (Status::Undecided, vec!["bad-lock"]));
        assert_eq!(report.diagnostics()[0].location().unwrap().line, line);
        assert!(report.to_string().contains(said), "{report}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn a_lock_passes_what_it_was_made_from_and_no_further_drift(
        edits in prop::sample::subsequence(Vec::from_iter(0..ARROWS.len()), 2..4).prop_shuffle(),
        targets in prop::collection::vec(0..3usize, 3),
    ) {
        let edited = |count: usize| {
            let mut arrows = ARROWS;
            for (&at, &target) in edits[..count].iter().zip(&targets) {
                let states = ["Draft", "Review", "Live", "Retired"].into_iter();
                arrows[at][2] = states.filter(|&to| to != ARROWS[at][2]).nth(target).unwrap();
            }
            page(&arrows)
        };
        let lock = lock_of(&edited(edits.len() - 1));
        prop_assert!(checked(&edited(edits.len() - 1), &lock).passed());
        prop_assert!(!checked(&edited(edits.len()), &lock).passed());
    }
}
