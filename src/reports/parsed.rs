//! What `parse` shows of an encoding.

use std::fmt::Write;

use serde::Serialize;

use super::human::inert;
use crate::base::wording::{count, list};
use crate::models::drawing::{Heads, Kind, Node, NodeId};
use crate::models::{Drawing, Grammar, Model};
use crate::project::{Encoding, EncodingId, Project};

type Names = rustc_hash::FxHashSet<String>;

#[derive(Serialize)]
struct Parsed<'a> {
    file: &'a str,
    line: usize,
    notation: &'static str,
    #[serde(flatten)]
    model: ParsedModel<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ParsedModel<'a> {
    Grammar { rules: Vec<&'a str>, undefined: Vec<&'a str> },
    Drawing { nodes: Vec<ParsedNode<'a>>, edges: Vec<ParsedEdge<'a>> },
}

#[derive(Serialize)]
struct ParsedNode<'a> {
    id: &'a str,
    label: String,
    parent: Option<&'a str>,
}

#[derive(Serialize)]
struct ParsedEdge<'a> {
    from: &'a str,
    to: &'a str,
    label: &'a str,
}

/// One line of JSON.
pub fn json(project: &Project, id: EncodingId, model: &Model, defined: &Names) -> String {
    let model = match model {
        Model::Grammar(grammar) => ParsedModel::Grammar {
            rules: grammar.rules().iter().map(|rule| rule.name.as_str()).collect(),
            undefined: undefined(grammar, defined),
        },
        Model::Drawing(Drawing { nodes, arrows, .. }) => {
            let id = |node: NodeId| nodes[node].id.as_str();
            let edges = arrows.iter().map(|arrow| ParsedEdge {
                from: id(arrow.from),
                to: id(arrow.to),
                label: &arrow.label,
            });
            let nodes = nodes.iter().map(|node| ParsedNode {
                id: &node.id,
                label: whole_text(node),
                parent: node.parent.map(id),
            });
            ParsedModel::Drawing { nodes: nodes.collect(), edges: edges.collect() }
        }
    };
    let encoding = &project.encodings[id];
    let file = project.name(encoding.span());
    let line = project.sources.position(encoding.span()).line;
    super::json::line(&Parsed { file, line, notation: encoding.notation.name(), model })
}

pub fn human(project: &Project, id: EncodingId, model: &Model, defined: &Names) -> String {
    let mut out = format!("{}: {}, ", project.place(id), project.encodings[id].notation.noun());
    match model {
        Model::Grammar(grammar) => {
            let rules = grammar.rules();
            out += &count(rules.len(), "rule");
            rules.iter().for_each(|rule| _ = write!(out, "\n  {}", rule.name));
            let undefined = undefined(grammar, defined);
            if !undefined.is_empty() {
                _ = write!(out, "\n  undefined: {}", list(undefined, "and"));
            }
        }
        Model::Drawing(drawing) => out += &describe(drawing),
    }
    inert(&out) + "\n"
}

fn describe(Drawing { nodes, arrows, .. }: &Drawing) -> String {
    let name = |node: &Node| match node.kind {
        Kind::Start => "●".to_owned(),
        Kind::End => "◉".to_owned(),
        _ if node.label.is_empty() => format!("({})", node.id),
        Kind::Decision => format!("{{{}}}", node.label.replace("\n", " ")),
        _ => format!("[{}]", node.label.replace("\n", " ")),
    };
    let boxes = nodes.iter().filter(|node| !matches!(node.kind, Kind::Start | Kind::End));
    let mut out = format!("{}, {}", count(boxes.count(), "box"), count(arrows.len(), "arrow"));
    let mut linked = vec![false; nodes.len()];
    for arrow in arrows {
        (linked[arrow.from], linked[arrow.to]) = (true, true);
        let line = match arrow.heads {
            Heads::None => "—",
            Heads::One => "→",
            Heads::Both => "↔",
        };
        _ = write!(out, "\n  {} {line} {}", name(&nodes[arrow.from]), name(&nodes[arrow.to]));
        if !arrow.label.is_empty() {
            _ = write!(out, ": {}", arrow.label.replace("\n", " "));
        }
    }
    for (node, _) in nodes.iter().zip(linked).filter(|(_, linked)| !linked) {
        _ = write!(out, "\n  {}", name(node));
    }
    out
}

fn whole_text(node: &Node) -> String {
    if node.body.is_empty() {
        node.label.to_string()
    } else {
        format!("{}\n{}", node.label, node.body)
    }
}

/// The lower-case names that the grammars of each file define.
pub fn defined(project: &Project) -> Vec<Names> {
    let of_file = |encodings: &[Encoding]| {
        let rules =
            encodings.iter().filter_map(Encoding::grammar).flat_map(|found| &found.definitions);
        rules.map(|rule| rule.name.to_lowercase()).collect()
    };
    project.files.iter().map(|file| of_file(&project.encodings[file.encodings.clone()])).collect()
}

fn undefined<'a>(grammar: &'a Grammar, defined: &Names) -> Vec<&'a str> {
    let names = grammar.undefined().into_iter().map(|(name, _)| name);
    names.filter(|name| !defined.contains(&name.to_lowercase())).collect()
}
