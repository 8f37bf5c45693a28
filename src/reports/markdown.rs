//! A comment for a pull request.
//!
//! Users' text goes into code spans and fences that it cannot close, where it is neither markup
//! nor a mention.

use std::fmt::Write;

use super::changes::listed;
use super::human::{inert, one_line, plain};
use super::location::place;
use super::spec_summary::{self, SpecSummary};
use super::{Report, Results, summary};
use crate::base::wording::count;
use crate::base::{Diagnostic, Sources, Status};
use crate::diff::picture::{Picture, Tint};
use crate::notations::mermaid::write_flowchart;
use crate::notations::spelling::backticks;

/// GitHub refuses a comment of more than 65,536 characters.
const MOST_BYTES: usize = 60_000;
const MOST_ROWS: usize = 100;
/// A larger picture is too small to read in a comment.
const MOST_ARROWS: usize = 60;

pub fn report(report: &Report) -> String {
    let sources = report.sources();
    let mut specs = spec_summary::all(report, |status| status == Status::Fails);
    specs.sort_by_key(|spec| spec.status == Status::Holds);
    let mut pieces =
        vec![format!("## triglot {}\n\n{}\n", report.command(), summary::totals(report))];
    if !specs.is_empty() {
        pieces.push("\n| Spec | Verdict | Encodings | Checksum |\n|---|---|---|---|\n".to_owned());
        pieces.extend(specs.iter().take(MOST_ROWS).map(row));
    }
    if specs.len() > MOST_ROWS {
        pieces.push(format!("\n… and {} more.\n", specs.len() - MOST_ROWS));
    }
    pieces.extend(report.loose().iter().map(|found| diagnostic(found, sources)));
    let is_diff = matches!(report.results, Results::Diff(_));
    pieces.extend(specs.iter().flat_map(|spec| section(spec, sources, is_diff)));

    let mut out = String::new();
    for (at, piece) in pieces.iter().enumerate() {
        if out.len() + piece.len() > MOST_BYTES {
            let rest = count(pieces.len() - at, "more item");
            return format!(
                "{out}\n{rest} would not fit in a comment. `--format html` shows everything.\n"
            );
        }
        out += piece;
    }
    out
}

fn row(spec: &SpecSummary) -> String {
    let mut notations: Vec<_> = spec.encodings.iter().map(|row| row.notation).collect();
    notations.dedup();
    let checksums =
        spec.encodings.iter().map(|row| &row.checksums).filter(|checksums| !checksums.is_empty());
    let mut checksums: Vec<_> =
        checksums.map(|all| Vec::from_iter(all.iter().map(|sum| code(sum))).join(" → ")).collect();
    checksums.dedup();
    checksums.truncate(5);
    let at = spec.encodings.first().map_or(String::new(), |row| code(&row.place));
    let verdict = if spec.status == Status::Holds {
        spec.verdict.to_owned()
    } else {
        format!("**{}**", spec.verdict)
    };
    let cells = [
        code(spec.name),
        verdict,
        format!("{} at {at}", notations.join(", ")),
        checksums.join(", "),
    ];
    format!("| {} |\n", cells.map(|cell| in_cell(&cell)).join(" | "))
}

/// A pipe ends a cell even in a code span, and a backslash before it would undo its escape.
fn in_cell(text: &str) -> String {
    text.replace("\\|", "\\\u{200b}|").replace('|', "\\|")
}

/// The pieces that are said of one spec. The comment may be cut between any two.
fn section(spec: &SpecSummary, sources: &Sources, is_diff: bool) -> Vec<String> {
    let mut pieces = Vec::new();
    for change in listed(spec.changes) {
        let at = change.span().map_or(String::new(), |span| code(&place(sources, span)));
        let mut item = format!("- {} ({at})\n", change.sentence(&code));
        change.remarks.iter().for_each(|remark| _ = writeln!(item, "  - {}", prose(remark)));
        pieces.push(item);
    }
    for (title, run) in
        spec.scenes.iter().filter(|_| is_diff).filter_map(|scene| scene.run.as_ref())
    {
        pieces.push(format!("- **{title}:** {}\n", code(run)));
    }
    pieces.iter_mut().take(1).for_each(|first| first.insert(0, '\n'));
    pieces.extend(spec.diagnostics.iter().map(|found| diagnostic(found, sources)));
    if let Some((picture, [removed, added])) = spec.picture.as_ref().zip(spec.legend.as_ref()) {
        let picture = picture.within(MOST_ARROWS);
        let partial =
            if picture.partial { " Only the arrows near a difference are drawn." } else { "" };
        let legend = format!(
            "Green (+): {}. Red and dashed (−): {}.{partial}",
            prose(added),
            prose(removed)
        );
        pieces.push(format!("{}\n{legend}\n", fenced("mermaid", &flowchart(picture))));
    }
    if !pieces.is_empty() {
        pieces.insert(0, format!("\n### {}: {}\n", code(spec.name), spec.verdict));
    }
    pieces
}

fn diagnostic(found: &Diagnostic, sources: &Sources) -> String {
    fenced("text", &plain(found, sources))
}

/// A flat drawing is written with its own ids and its arrows in order, which the styles rely on.
fn flowchart(mut picture: Picture) -> String {
    let drawing = &mut picture.drawing;
    drawing.nodes.iter_mut().for_each(|node| node.label = inert(&node.label).into());
    drawing.arrows.iter_mut().for_each(|arrow| arrow.label = inert(&arrow.label).into());
    let mut out = write_flowchart(drawing, None, &mut Vec::new());
    let styles = [
        (Tint::Added, "added", "stroke:#2da44e,stroke-width:3px"),
        (Tint::Removed, "removed", "stroke:#e5534b,stroke-width:3px,stroke-dasharray:6 4"),
        (Tint::Altered, "renamed", "stroke:#bf8700,stroke-width:3px"),
    ];
    for (tint, class, style) in styles {
        let tinted =
            |tints: &[Tint]| Vec::from_iter((0..tints.len()).filter(|&at| tints[at] == tint));
        let arrows = Vec::from_iter(tinted(&picture.arrow_tints).iter().map(usize::to_string));
        if !arrows.is_empty() {
            _ = writeln!(out, "    linkStyle {} {style}", arrows.join(","));
        }
        let nodes =
            Vec::from_iter(tinted(&picture.node_tints).iter().map(|&at| &*drawing.nodes[at].id));
        if !nodes.is_empty() {
            _ = writeln!(
                out,
                "    classDef {class} {style}\n    class {} {class}",
                nodes.join(",")
            );
        }
    }
    out
}

fn fenced(tag: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("\n{fence}{tag}\n{}\n{fence}\n", text.trim_end())
}

fn code(text: &str) -> String {
    let text = one_line(text);
    let ticks = backticks(&text, 1);
    let pad =
        if text.is_empty() || text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// One of our sentences, in which users' text is mostly, but not surely, between backticks.
fn prose(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " ,'-→".contains(c);
    let word = |word: &str| if word.chars().all(is_plain) { word.to_owned() } else { code(word) };
    let pieces = text.split('`').enumerate().filter(|(_, piece)| !piece.trim().is_empty());
    let pieces = pieces.map(|(at, piece)| match at % 2 {
        1 => code(piece),
        _ => Vec::from_iter(piece.split_whitespace().map(word)).join(" "),
    });
    pieces.collect::<Vec<_>>().join(" ").replace("` , `", "`, `")
}
