//! Writes a drawing as one line for each arrow.

use rustc_hash::FxHashMap;

use super::words::{Mark, literal};
use crate::base::{Excerpt, Limits};
use crate::models::drawing::{Drawing, Heads, Kind, Node};
use crate::models::label;
use crate::notations::Context;

pub fn write(drawing: &Drawing) -> String {
    let titles: Vec<_> =
        drawing.nodes.iter().map(|node| label::title(&node.label, &node.body)).collect();
    let spell = |(node, title): (&Node, &label::Title)| match node.kind {
        Kind::Start | Kind::End => "[*]".to_owned(),
        _ => spelled_name(&title.name),
    };
    let names: Vec<_> = drawing.nodes.iter().zip(&titles).map(spell).collect();
    let mut labels = FxHashMap::default();
    let mut text = String::new();
    for arrow in &drawing.arrows {
        let sign = if arrow.heads == Heads::Both { "<-->" } else { "-->" };
        text += &format!("{} {sign} {}", names[arrow.from], names[arrow.to]);
        if !arrow.label.is_empty() {
            text += ": ";
            text += labels.entry(&arrow.label).or_insert_with(|| spelled_label(&arrow.label));
        }
        text += "\n";
    }
    for (name, title) in names.iter().zip(&titles) {
        for (_, mark) in [(title.initial, Mark::Initial), (title.terminal, Mark::Terminal)]
            .into_iter()
            .filter(|(is, _)| *is)
        {
            text += &format!("{name} {}\n", mark.line());
        }
    }
    text
}

/// A name as it must be written to be read as that one state, whatever else the list holds.
pub fn spelled_name(name: &str) -> String {
    let is_word = |word: &str| word.chars().all(|c| c.is_alphanumeric() || "_-.?".contains(c));
    let is_read = || {
        [format!("{name} --> x0"), format!("x0 --> {name}")].iter().all(|line| {
            read_alone(line).is_some_and(|read| read.nodes.iter().any(|node| node.label == name))
        })
    };
    let is_plain = name.split(' ').count() < 3 && name.split(' ').all(is_word) && is_read();
    if is_plain { name.to_owned() } else { literal(name) }
}

/// A label as it must be written after a colon.
pub fn spelled_label(label: &str) -> String {
    let is_read = |read: Drawing| matches!(&read.arrows[..], [only] if only.label == label);
    let is_plain =
        !super::has_arrow(label) && read_alone(&format!("a --> b: {label}")).is_some_and(is_read);
    if is_plain { label.to_owned() } else { literal(label) }
}

fn read_alone(text: &str) -> Option<Drawing> {
    let read = super::read(
        &Excerpt::detached(text),
        &mut Context::new(&Limits::default(), &mut Vec::new()),
    );
    read.ok().filter(|drawing| drawing.unclear.is_empty())
}
