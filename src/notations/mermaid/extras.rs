//! What a diagram says beyond its boxes and arrows. It means nothing, but a rewrite keeps it.

use std::collections::BTreeMap;

use crate::base::Span;
use crate::models::drawing::{Direction, NodeId};

#[derive(Default)]
pub struct Extras<'a> {
    pub header: &'a str,
    pub statements: Vec<(Span, Extra<'a>)>,
    /// How each node of a flowchart is drawn.
    pub looks: Vec<(NodeId, Look<'a>)>,
    /// How each arrow of a flowchart is drawn.
    pub links: Vec<Link<'a>>,
}

impl Extras<'_> {
    /// What the header of a flowchart says, or the last `direction` at the top of a state diagram.
    pub fn direction(&self) -> Direction {
        let stated = self.statements.iter().rev().find_map(|(_, extra)| match extra {
            Extra::Direction(text, None) if self.header.starts_with("state") => Some(*text),
            _ => None,
        });
        let code = stated.unwrap_or(self.header).split_whitespace().next_back().unwrap_or("");
        let is_meant = |direction: &Direction| direction.code().eq_ignore_ascii_case(code);
        let others = [Direction::Up, Direction::Right, Direction::Left];
        others.into_iter().find(is_meant).unwrap_or_default()
    }
}

pub enum Extra<'a> {
    Comment(&'a str),
    /// A statement about the whole diagram, such as `classDef` or `accTitle`.
    Setting(&'a str),
    /// A `direction` statement, and the id of the composite state or subgraph that holds it.
    Direction(&'a str, Option<String>),
    /// A `note`, `style`, `class` or `click` statement: the text around a list of ids.
    About {
        before: &'a str,
        ids: &'a str,
        after: &'a str,
    },
    /// `id:::class`.
    Class {
        id: &'a str,
        class: &'a str,
    },
    /// A `linkStyle` statement: the numbers of its links, and the text after them.
    LinkStyle(Vec<usize>, &'a str),
    /// A `~~~` link, which only steers the layout.
    Invisible(&'a str, &'a str),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Look<'a> {
    pub shape: Shape<'a>,
    /// The other entries of its `@{ … }`, such as `icon`.
    pub settings: BTreeMap<String, String>,
}

impl Look<'_> {
    /// Whether it is drawn as an icon or an image, whatever its shape.
    pub fn is_picture(&self) -> bool {
        self.settings.contains_key("icon") || self.settings.contains_key("img")
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Shape<'a> {
    #[default]
    Plain,
    Brackets(&'a str, &'a str),
    /// `@{ shape: name }`.
    Named(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Link<'a> {
    /// Its number in `linkStyle`, which also counts invisible links.
    pub number: usize,
    /// The link without its label, such as `-.->`, or the part after a label that stands in it.
    pub stroke: &'a str,
    /// The name given by `name@-->`.
    pub name: Option<&'a str>,
}
