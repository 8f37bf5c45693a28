//! What a reader could not make out, and which arrows that may hide.

use super::vocabulary::bare;
use crate::base::Diagnostic;

/// Nobody reads more spots than this, and a sheet of noise has one in every cell.
const MOST_SPOTS: usize = 12;
/// Bytes. With more text than this in doubt, so is every arrow.
const MOST_TOUCHED: usize = 4096;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Doubt {
    /// A cause comes before its effects.
    pub spots: Vec<Diagnostic>,
    /// The letters and digits of the names and other texts at those spots.
    touched: String,
    touches_all: bool,
}

impl Doubt {
    pub fn is_empty(&self) -> bool {
        self.spots.is_empty()
    }

    pub fn add(&mut self, spot: Diagnostic) {
        if self.spots.len() < MOST_SPOTS && self.spots.iter().all(|it| it.span() != spot.span()) {
            self.spots.push(spot);
        }
    }

    /// Says that any state which `text` names may have further arrows.
    pub fn touch(&mut self, text: &str) {
        if !self.touches_all {
            self.touched.extend(letters(text));
            self.touches_all = self.touched.len() > MOST_TOUCHED;
        }
    }

    pub fn touch_all(&mut self) {
        self.touches_all = true;
    }

    /// Whether an arrow that was not read may begin or end at this state. The first word of its
    /// name is enough, since a box that is not closed leaves its lines of text apart.
    pub fn touches(&self, name: &str) -> bool {
        let first = bare(name).split(|c: char| !c.is_alphanumeric()).next().unwrap_or("");
        self.touches_all || self.touched.contains(&String::from_iter(letters(first)))
    }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}
