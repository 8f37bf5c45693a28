use serde_json::{Value, json, to_value};

use crate::{ConvertOptions, Edit, Format, Options, Source, Status, SyncOptions, Workspace};

const STALE: &str = "# Tür 🚪\r\n\r\n```abnf\r\ndoor = open close\r\n```\r\n\r\n\
    ```mermaid\r\nflowchart TD\r\n    open --> close --> lock\r\n```\r\n\r\nThe end.\r\n";

fn one<'a>(name: &str, text: &str) -> Workspace<'a> {
    Workspace::new([Source::new(name, text)])
}

fn edited(text: &str, edit: &Edit) -> String {
    let mut text = text.to_owned();
    text.replace_range(edit.location.bytes.clone(), &edit.text);
    text
}

#[test]
fn a_finding_has_whole_ranges_in_each_encoding() {
    let report = one("door.md", STALE).check();
    assert_eq!(report.status(), Status::Fails);
    let marks = report.diagnostics()[0].marks();
    let lock =
        marks.iter().find(|mark| &STALE[mark.location.bytes.clone()] == "close --> lock").unwrap();
    let at = &lock.location;
    assert_eq!([at.line, at.column, at.end_line, at.end_column], [9, 14, 9, 28]);
    let members = report.specs()[0].encodings().iter();
    let members = members.map(|it| (it.notation, it.location.line, it.is_authority));
    assert_eq!(Vec::from_iter(members), [("abnf", 4, true), ("mermaid", 8, false)]);
    let printed: Value = serde_json::from_str(&report.render(Format::Json)).unwrap();
    assert_eq!(to_value(&report).unwrap(), printed);
}

#[test]
fn the_edit_of_a_sync_gives_its_text_and_passes() {
    let synced = one("door.md", STALE).sync(&SyncOptions::default());
    let [file] = &synced.files()[..] else { panic!("one file changes") };
    assert_eq!(edited(STALE, &file.edit), file.text);
    assert!(file.edit.location.line >= 8 && file.edit.location.end_line <= 10);
    assert!(one("door.md", &file.text).check().passed());
    assert_eq!(to_value(&synced).unwrap()["files"][0]["edit"]["file"], "door.md");
}

#[test]
fn a_fix_mends_what_it_is_for() {
    let text = "; triglot: strat a\na = \"x\"\n";
    let report = one("a.abnf", text).lint();
    let mended = edited(text, &report.diagnostics()[0].fixes()[0]);
    assert_eq!(mended, "; triglot: start a\na = \"x\"\n");
    assert!(one("a.abnf", &mended).lint().passed());
}

#[test]
fn options_decide_what_fails_and_refuse_unknown_names() {
    let unused = "a = \"x\" b\nb = \"y\"\nc = \"z\"\n";
    let status = |options| one("a.abnf", unused).with_options(options).lint().status();
    let strict = Options::default().strict(true);
    assert_eq!(status(Options::default()), Status::Holds);
    assert_eq!(status(strict.clone()), Status::Fails);
    assert_eq!(status(strict.lint("unused", "allow").unwrap()), Status::Holds);
    assert_eq!(status(Options::default().limit("file-size", 5).unwrap()), Status::Undecided);
    let refusals = [
        Options::default().require("uml"),
        Options::default().lint("mismatch", "allow"),
        Options::default().limit("nesting", 1_000_000),
    ];
    assert_eq!(refusals.map(|refusal| refusal.unwrap_err().code()), ["usage"; 3]);
}

#[test]
fn only_a_loader_reaches_beyond_the_sources() {
    let workspace = one("docs/job.abnf", "; triglot: include job.mmd\njob = fetch ship\n");
    assert_eq!(workspace.check().status(), Status::Undecided);
    let loaded = workspace.with_loader(|from, path| {
        assert_eq!([from, path], ["docs/job.abnf", "job.mmd"]);
        Ok(Source::new("docs/job.mmd", "flowchart LR\n  fetch --> ship\n"))
    });
    assert_eq!(loaded.check().specs()[0].encodings().len(), 2);
}

#[test]
fn a_file_that_was_only_found_may_hold_nothing() {
    let notes = || [Source::new("notes.txt", "Buy milk.\n")];
    assert!(!Workspace::new(notes()).check().passed());
    assert!(Workspace::default().with_found(notes()).check().passed());
}

#[test]
fn a_conversion_gives_text_or_says_why_not() {
    let workspace = one("job.mmd", "flowchart LR\n  fetch --> ship\n");
    let converted = to_value(workspace.convert(&ConvertOptions::to("abnf"))).unwrap();
    assert_eq!(converted, json!({ "text": "job = fetch ship\n", "diagnostics": [] }));
    let refused = workspace.convert(&ConvertOptions::to("uml"));
    assert_eq!((refused.text(), refused.diagnostics()[0].code()), (None, "usage"));
}

#[test]
fn a_diff_pairs_two_lone_sources_whatever_their_names() {
    let old = one("old.abnf", "job = \"a\"\n");
    assert!(one("new.abnf", "job = (\"a\")\n").diff(&old, None).unwrap().passed());
    let new = one("new.abnf", "job = \"a\" / \"b\"\n");
    assert_eq!(new.diff(&old, Some("job")).unwrap().diagnostics()[0].code(), "changed");
    assert_eq!(new.diff(&old, Some("other")).unwrap_err().code(), "usage");
}

#[test]
fn a_hint_is_a_fix_that_works_in_every_kind_of_document() {
    let states = "stateDiagram-v2\n  [*] --> New\n  New --> Shut\n  Shut --> Open\n  Open --> Gone\n  Open --> Ajar\n";
    let list = "- New → Shut: fit\n- Shut → Open: push\n- Open → Gone: burn\n- Open → Ajar: pull\n";
    let labelled = states.replace("Gone", "Gone: burn").replace("Ajar", "Ajar: pull");
    let indented = states.replace('\n', "\n   ");
    for (name, text, added) in [
        ("a.md", format!("```mermaid\n{states}```\n\n{list}"), "<!-- triglot: read boxes -->\n\n"),
        (
            "a.adoc",
            format!("[mermaid]\n----\n{states}----\n\n{list}"),
            "// triglot: read boxes\n\n",
        ),
        ("a.rst", format!(".. mermaid::\n\n   {indented}\n{list}"), ".. triglot: read boxes\n\n"),
        (
            "a.md",
            format!("```mermaid\n{states}```\n\n```mermaid\n{labelled}```\n").replace('\n', "\r\n"),
            "  %% triglot: read boxes\r\n",
        ),
    ] {
        let check =
            |text: &str| one(name, text).with_options(Options::default().strict(true)).check();
        let report = check(&text);
        let fix = &report.diagnostics()[0].fixes()[0];
        assert_eq!(fix.text, added);
        let mended = check(&edited(&text, fix));
        assert!(mended.passed() && mended.specs().len() == 1, "{mended}");
    }
}

#[test]
fn a_picture_marks_the_arrow_that_only_one_twin_has() {
    let door = "stateDiagram-v2\n[*] --> Shut\nShut --> Open: open\nOpen --> Shut: close\n";
    let more = format!("{door}Open --> Open: a & b\n");
    let sources = [Source::new("a.mmd", door), Source::new("b.mmd", more)];
    let report = crate::check(sources.clone());
    let picture = report.picture(0, 80).unwrap().unwrap();
    let svg = roxmltree::Document::parse(&picture.svg).unwrap();
    let added = svg.descendants().filter(|node| node.attribute("class") == Some("added"));
    assert_eq!(Vec::from_iter(added.filter_map(|node| node.text())), ["(+) a & b"]);
    assert!(picture.legend.unwrap()[1].contains("b.mmd"));
    assert!(report.picture(1, 80).unwrap().is_none());

    let small = Options::default().limit("layout-size", 1).unwrap();
    let refusal = Workspace::new(sources).with_options(small).check().picture(0, 80).unwrap_err();
    assert_eq!(refusal.code(), "limit");
}

#[test]
fn a_finding_has_one_place_whatever_the_line_ends() {
    for end in ["\n", "\r\n", "\r"] {
        let report = one("door.md", &STALE.replace("\r\n", end)).check();
        let places = report.diagnostics()[0].marks().iter().map(|it| &it.location);
        assert_eq!(Vec::from_iter(places.map(|at| (at.line, at.column))), [(4, 13), (9, 14)]);
    }
}
