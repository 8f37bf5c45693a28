#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use proptest::prelude::*;

use super::*;
use crate::api::{ConvertOptions, Workspace};
use crate::base::Source;
use crate::models::drawing::Kind;

/// The arrows of the table that `link` names, or why there are none, and the text that is blamed.
fn read(link: &str, text: &str) -> String {
    let (file, symbol) = split_link(link);
    let (language, limits, source) =
        (Language::of_file(file).unwrap(), Limits::default(), SourceId::default());
    let blamed = |error: Diagnostic| &text[error.span().unwrap().range()];
    let all = match tables(text, language, &limits) {
        Ok(all) => all,
        Err(fault) => {
            let error = fault.diagnostic(source, text, language, &limits);
            return format!("{}: {}", error.code.name(), blamed(error));
        }
    };
    let table = match select(&all, symbol) {
        Ok(table) => table,
        Err(reason) => return reason,
    };
    match (table.drawing(source, text, &limits), &table.doubt) {
        (Ok(drawing), _) => {
            let arrows =
                drawing.arrows.iter().filter(|it| drawing.nodes[it.to].kind != Kind::End).map(
                    |it| {
                        let [from, to] = [it.from, it.to].map(|node| &drawing.nodes[node].label);
                        format!("{from}>{to}:{}", it.label).trim_end_matches(':').to_owned()
                    },
                );
            Vec::from_iter(arrows).join(" ")
        }
        (Err(error), doubt) => format!("{:?}: {}", doubt.as_ref().unwrap().0, blamed(error)),
    }
}

/// A case is `## LINK: what it shows`, what is read, and the text of the file.
#[test]
fn cases() {
    let sorted = |said: &str| {
        let mut words = Vec::from_iter(said.split_whitespace().map(str::to_lowercase));
        words.sort();
        words
    };
    let mut wrong = Vec::new();
    for case in include_str!("cases.txt").split("## ").skip(1) {
        let [title, expected, text] = Vec::from_iter(case.splitn(3, '\n'))[..] else {
            panic!("{case}")
        };
        let link = title.split(':').next().unwrap();
        for text in [text.trim_end().to_owned(), text.replace('\n', "\r\n")] {
            let found = read(link, &text);
            wrong.extend(
                (sorted(&found) != sorted(expected)).then(|| format!("{title} => {found}")),
            );
        }
    }
    wrong.dedup();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_link_is_cut_only_after_a_source_file() {
    assert_eq!(split_link("c#/a.cs#Door#open"), ("c#/a.cs", Some("Door#open")));
    assert_eq!(split_link("notes#2.md"), ("notes#2.md", None));
}

#[test]
fn a_long_chain_is_read_and_a_deep_nest_is_refused() {
    let steps =
        String::from_iter((0..2000).map(|at| format!(".and().source(S{at}).target(S{})", at + 1)));
    assert_eq!(
        read("A.java", &format!("class A {{ void f() {{ t{steps}; }} }}")).split(' ').count(),
        2000
    );
    let nest = "[".repeat(200) + &"]".repeat(200);
    for (file, text) in
        [("a.js", &nest), ("a.json", &nest), ("a.rs", &format!("const A: T = vec!{nest};"))]
    {
        assert!(read(file, text).starts_with("limit"), "{file}");
    }
}

#[test]
fn names_that_multiply_run_out_of_work() {
    let lists = String::from_iter(
        (1..7).map(|at| format!("L{at} = [{}]\n", format!("*L{}, ", at - 1).repeat(40))),
    );
    let mut limits = Limits::default();
    limits.set(Limit::Work, 1_000_000);
    let fault = tables(&format!("L0 = ['a']\n{lists}"), Language::Python, &limits).unwrap_err();
    assert_eq!(fault, Fault::Limit(Limit::Work, 0..0));
}

const NAMES: [&str; 12] = [
    "Open",
    "in work",
    "next",
    "to",
    "None",
    "Self",
    "2nd",
    "é 日本",
    "a\\b",
    "it's",
    "target",
    "$x",
];

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    /// `convert` reads back what it writes, and fails if that differs.
    #[test]
    fn every_language_can_hold_a_state_diagram(
        arrows in prop::collection::vec((0..4usize, 0..4usize, prop::option::weighted(0.8, 0..12usize)), 1..6),
        first in 0..12usize,
        has_events: bool,
    ) {
        let mut text = String::from("stateDiagram-v2\n");
        text.extend((0..4).map(|at| format!("state \"{}\" as s{at}\n", NAMES[(first + at) % 12])));
        text += &format!("[*] --> s{}\ns{} --> [*]\n", arrows[0].0, arrows[0].1);
        for (from, to, event) in arrows {
            let label = event.filter(|_| has_events).map(|at| format!(": {}", NAMES[at]));
            text += &format!("s{from} --> s{to}{}\n", label.unwrap_or_default());
        }
        for writer in write::WRITERS {
            let written = Workspace::new([Source::new("a.mmd", &text)]).convert(&ConvertOptions::to(writer.name));
            prop_assert!(written.text().is_some(), "{}: {:?}\n{text}", writer.name, written.diagnostics());
        }
    }
}
