//! `convert` and `new`. `golden/convert/` shows each direction.

use crate::support::{Folder, ROOT, Reply, assert_golden, run_in};

const TARGETS: [&str; 10] = [
    "abnf",
    "ebnf",
    "ascii",
    "unicode",
    "mermaid-state",
    "mermaid-flowchart",
    "mermaid-railroad",
    "table",
    "plantuml",
    "dot",
];

const URI: &str = "link = absolute / relative\n\
                   absolute = scheme \":\" relative\n\
                   relative = segment *(\"/\" segment)\n\
                   scheme = 1*8ALPHA\n\
                   segment = *(ALPHA / \"%\" 2HEXDIG) / \"(\" link \")\"\n\
                   nothing = \"\"\n";

fn convert(file: &str, target: &str) -> Reply {
    run_in(format!("{ROOT}/golden/convert/sources"), &["convert", file, "--to", target], "")
}

#[test]
fn each_direction_is_as_shown() {
    for source in
        ["session.abnf", "door.abnf", "door.ascii", "review.ascii", "order.mmd", "loader.mmd"]
    {
        let shown = TARGETS.map(|target| {
            let reply = convert(source, target);
            assert_eq!(reply.status, 0, "{source} to {target}: {}", reply.err);
            format!("$ triglot convert {source} --to {target}\n{}", reply.out)
        });
        assert_golden(&format!("convert/{source}.txt"), &shown.join("\n"));
    }
}

#[test]
fn a_picture_is_one_well_formed_file() {
    let price = "price  = [\"-\"] amount [SP unit]\n\
                 amount = 1*DIGIT [\".\" 2DIGIT]\n\
                 unit   = \"EUR\" / \"USD\"\n";
    let folder = Folder::with(&[]);
    let railroad = folder.pipe("convert - --depth 1 --width 72 --to svg", price).out;
    assert_golden("convert/price.svg", &railroad);
    let boxes =
        folder.pipe("convert - --to svg", "graph LR\n  a[\"#lt;script#gt;\"] -->|a & b| b\n").out;
    let picture = roxmltree::Document::parse(&boxes).expect("well-formed XML");
    let texts = picture.descendants().filter(|node| node.has_tag_name("text"));
    assert_eq!(Vec::from_iter(texts.filter_map(|node| node.text())), ["<script>", "b", "a & b"]);
}

#[test]
fn the_direction_is_kept_where_it_fits() {
    let folder = Folder::with(&[("a.mmd", "flowchart LR\n  wash --> dry --> fold\n")]);
    let written = |flags: &str| folder.run(&format!("convert a.mmd --to {flags}")).out;
    assert!(written("ascii").contains("| wash +-->| dry +-->| fold |"));
    assert!(written("ascii --width 20").contains('v'));
    assert!(written("mermaid-state").contains("direction LR"));
    assert!(written("mermaid-flowchart").starts_with("flowchart LR"));
    assert!(written("dot").contains("rankdir=LR"));
}

#[test]
fn labels_stay_text_in_a_table_and_in_dot() {
    let folder = Folder::with(&[]);
    let table = folder.pipe("convert - --to table", "s = \"<img src=x>\" next\n").out;
    assert!(table.contains("\"\\<img src=x>\""), "{table}");
    for target in ["table", "dot", "svg"] {
        let reply =
            folder.pipe(&format!("convert - --to {target}"), "graph TD\n  a -->|#27;c| b\n");
        assert!(reply.status == 2 && reply.err.contains("U+001B"), "{reply:?}");
    }
}

#[test]
fn the_participants_of_a_sequence_are_reported_as_lost() {
    let diagram = "sequenceDiagram\n  Guest->>Desk: ask\n";
    let reply = Folder::with(&[]).pipe("convert - --to ascii", diagram);
    assert!(reply.status == 0 && reply.err.contains("`Guest` and `Desk`"), "{reply:?}");
}

#[test]
fn prose_that_occurs_no_times_is_nothing_in_a_railroad() {
    let reply = Folder::with(&[]).pipe("convert - --to mermaid-railroad", "a = b / 0<letter>\n");
    assert_eq!(reply.out, "railroad-abnf-beta\n    a = b / \"\" ;\n");
}

#[test]
fn ascii_strokes_have_seven_bits_and_labels_keep_theirs() {
    let reply =
        Folder::with(&[]).pipe("convert - --to ascii", "flowchart TD\n  a[Café] --> b{Prêt?}\n");
    assert_eq!(reply.out.matches(|c: char| !c.is_ascii()).collect::<String>(), "éê");
}

#[test]
fn a_shallow_diagram_says_how_to_get_more() {
    let folder = Folder::with(&[("uri.abnf", URI)]);
    let reply = folder.run("convert uri.abnf --to mermaid");
    assert!(
        reply.err.contains("note[shallow]") && reply.err.contains("--open absolute"),
        "{}",
        reply.err
    );
    for (flags, shown, hidden) in [
        ("--depth 1", "scheme", "absolute"),
        ("--open scheme", "ALPHA{1,8}", "absolute"),
        ("--depth 1 --keep relative", "relative", "segment"),
        ("--rule relative", "segment", "absolute"),
    ] {
        let out = folder.run(&format!("convert uri.abnf --to mermaid {flags}")).out;
        assert!(out.contains(shown) && !out.contains(hidden), "{flags}: {out}");
    }
}

#[test]
fn the_document_of_all_rules_passes_check() {
    let folder = Folder::with(&[("uri.abnf", URI)]);
    let document = folder.run("convert uri.abnf --all").out;
    assert_golden("convert/all.txt", &document);
    folder.write("uri.md", document);
    let reply = folder.run("check uri.md --strict --require abnf,ascii,mermaid");
    assert!(reply.status == 0 && reply.out.contains("5 specs (5 equivalent)"), "{}", reply.out);
}

#[test]
fn concurrency_is_written_out_where_the_target_has_none() {
    let case = include_str!("../cases/wide/concurrent-regions.md");
    let diagram = case.split("```mermaid\n").nth(1).unwrap().trim_end_matches(['`', '\n']);
    let folder = Folder::with(&[("release.mmd", diagram)]);
    let reply = folder.run("convert release.mmd --to abnf");
    assert_eq!(reply.out, "release = cut (test sign / sign test) publish\n");
    assert!(folder.run("convert release.mmd --to mermaid-state").out.contains("--\n"));
}

#[test]
fn what_is_left_out_draws_a_warning() {
    let diagram = "stateDiagram-v2\n  [*] --> A\n  A --> B: go\n  Lost --> B: stray\n";
    let reply = Folder::with(&[]).pipe("convert - --to abnf", diagram);
    assert_eq!((reply.status, &*reply.out), (0, "a = \"go\" b\nb = \"\"\n"));
    assert!(
        reply.err.contains("warning[lossy]") && reply.err.contains("<stdin>:4:3"),
        "{}",
        reply.err
    );
}

#[test]
fn what_the_target_cannot_tell_apart_is_refused() {
    let reply = Folder::with(&[]).pipe("convert - --to mermaid", "a = Call-ID callid\n");
    assert!(
        reply.status == 2 && reply.out.is_empty() && reply.err.contains("error[lossy]"),
        "{reply:?}"
    );
}

#[test]
fn a_document_with_several_specs_needs_one_named() {
    let both =
        [include_str!("../cases/core/three-agree.md"), include_str!("../cases/core/step-twice.md")];
    let folder = Folder::with(&[("both.md", &both.concat())]);
    assert!(folder.run("convert both.md --to abnf").err.contains("`transaction` or `routine`"));
    assert_eq!(
        folder.run("convert both.md --to abnf --spec routine").out,
        "routine = wash rinse wash dry\n"
    );
}

#[test]
fn a_document_gives_all_of_its_rules_and_each_once() {
    let blocks = [
        "size = 1*DIGIT unit\nunit = \"g\"",
        "colour = \"red\"",
        "unit = \"g\"\ncolour = \"blue\"",
    ];
    let document = blocks.map(|block| format!("```abnf\n{block}\n```\n")).concat();
    let reply = Folder::with(&[("a.md", &document)]).run("convert a.md --to abnf");
    assert_eq!(reply.out, "size   = 1*DIGIT unit\nunit   = \"g\"\ncolour = \"red\"\n");
    assert!(reply.err.contains("this definition of `colour` is left out"), "{}", reply.err);
}

#[test]
fn a_new_spec_passes() {
    let folder = Folder::with(&[]);
    let starter = folder.run("new upload").out;
    assert_golden("convert/new.txt", &starter);
    folder.write("upload.md", starter);
    let reply = folder.run("check --strict --require abnf,ascii,mermaid");
    assert!(reply.status == 0 && reply.out.starts_with("upload: equivalent"), "{}", reply.out);
    assert_eq!(folder.run("new a`b").status, 2);
}

#[test]
fn only_a_grammar_has_case_to_lose_in_ebnf() {
    let folder = Folder::with(&[]);
    let drawn = folder.pipe("convert - --to ebnf", "stateDiagram-v2\n  [*] --> A\n  A --> B: go\n");
    assert_eq!((&*drawn.out, &*drawn.err), ("a = \"go\", b ;\nb = \"\" ;\n", ""));
    let written = folder.pipe("convert - --to ebnf", "a = \"go\" \"on\"\n");
    assert_eq!(written.err.matches("warning[lossy]").count(), 1, "{}", written.err);
}

#[test]
fn a_limit_that_the_output_passes_is_named() {
    let reply =
        Folder::with(&[]).pipe("convert - --to unicode --limit file-size=20", "a = b c d\n");
    assert!(reply.status == 2 && reply.err.contains("`--limit file-size=N`"), "{}", reply.err);
}

#[test]
fn a_grammar_with_a_block_that_cannot_be_read_is_not_converted() {
    let broken = "```abnf\ngreeting = (hello\n```\n";
    let both = format!("```abnf\nsession = greeting bye\n```\n{broken}");
    for document in [both, broken.repeat(2)] {
        let reply = Folder::with(&[("a.md", &document)]).run("convert a.md --to ebnf");
        assert!(reply.status == 2 && reply.err.contains("error[syntax]"), "{reply:?}");
    }
}

#[test]
fn ebnf_is_compared_with_its_source_even_where_case_is_lost() {
    // With so little work allowed the proof cannot be finished, which shows that it was begun.
    let grammar = "a = \"x\" 1*b\nb = \"y\" / \"z\" a\n";
    let reply = Folder::with(&[]).pipe("convert - --to ebnf --limit work=10", grammar);
    assert!(reply.err.contains("matches in either case"), "{}", reply.err);
    assert!(reply.err.contains("`a` could not be proved to match the same text"), "{}", reply.err);
}

#[test]
fn a_text_diagram_agrees_with_the_flowchart_that_it_was_made_from() {
    // Boxes of one name are numbered, and a row of boxes has the headings of a table.
    let namesakes = "a[Go] -->|x| b[\"Stop (now)\"]\na -->|x| c[\"Stop (now)\"]\nd[Lost] -->|y| e[Far]\ne -->|y| d\n";
    let row = |name| {
        format!("{name} --> {name}1[{name} two way] <--> {name}2[{name} with text] -- go --> End\n")
    };
    for arrows in [namesakes.to_owned(), String::from_iter(["Arrow", "Circle", "Cross"].map(row))] {
        let folder = Folder::with(&[("a.mmd", &format!("flowchart LR\n{arrows}"))]);
        folder.write("a.ascii", folder.run("convert a.mmd --to ascii").out);
        let reply = folder.run("check a.mmd a.ascii --format json");
        assert_eq!(reply.json()["specs"][0]["verdict"], "equivalent", "{}", folder.read("a.ascii"));
    }
}
