//! The attributes that bear on what a node or an edge says.

use super::text::{self, Id};
use crate::models::drawing::Kind;

/// Those that hold words for a reader, beside the label.
const REMARKS: [&str; 7] =
    ["xlabel", "headlabel", "taillabel", "tooltip", "URL", "href", "comment"];
const LOOKS: [&str; 9] =
    ["label", "shape", "style", "peripheries", "dir", "arrowhead", "arrowtail", "lhead", "ltail"];

#[derive(Debug, Clone, Default)]
pub struct Attributes(Vec<(&'static str, Id)>);

impl Attributes {
    pub fn set(&mut self, name: &str, value: Id) {
        if let Some(name) = LOOKS.into_iter().chain(REMARKS).find(|known| *known == name) {
            self.0.retain(|(known, _)| *known != name);
            self.0.push((name, value));
        }
    }

    pub fn extend(&mut self, other: &Self) {
        other.0.iter().for_each(|(name, value)| self.set(name, value.clone()));
    }

    pub fn get(&self, name: &str) -> Option<&Id> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    pub fn word(&self, name: &str) -> String {
        self.get(name).map_or(String::new(), |value| value.text.to_lowercase())
    }

    pub fn remarks(&self) -> impl Iterator<Item = &(&'static str, Id)> {
        self.0.iter().filter(|(name, value)| REMARKS.contains(name) && !value.text.is_empty())
    }

    pub fn is_invisible(&self) -> bool {
        self.word("style").contains("invis")
    }

    /// The text of a node with this id.
    pub fn node_text(&self, id: &Id) -> String {
        let is_record = self.word("shape").ends_with("record");
        match self.word("shape") == "point" || self.is_invisible() {
            true => String::new(),
            false => text::shown(self.get("label").unwrap_or(id), &id.text, is_record),
        }
    }

    /// Whether a node with no text is a mere dot, or not drawn at all.
    pub fn is_mark(&self) -> bool {
        matches!(&*self.word("shape"), "point" | "none" | "plaintext" | "plain")
            || self.is_invisible()
    }

    /// Whether a node has the double border of a final state.
    pub fn is_final(&self) -> bool {
        self.word("shape").starts_with("double") || self.word("peripheries") == "2"
    }

    pub fn kind(&self) -> Kind {
        if self.word("shape") == "diamond" { Kind::Decision } else { Kind::Box }
    }

    /// The label of an edge, wherever along it that stands.
    pub fn edge_label(&self) -> Option<&Id> {
        let all = ["label", "xlabel", "taillabel", "headlabel"].map(|name| self.get(name));
        all.into_iter().flatten().find(|label| !label.text.trim().is_empty())
    }

    /// Whether an edge has a head at the node that is written first, and at the other.
    pub fn heads(&self) -> [bool; 2] {
        let direction = self.word("dir");
        [
            matches!(&*direction, "back" | "both") && self.word("arrowtail") != "none",
            !matches!(&*direction, "back" | "none") && self.word("arrowhead") != "none",
        ]
    }
}
