//! The routes that a drawing should have.

use rustc_hash::FxHashMap;

use super::routes::{Point, Routes};
use crate::meaning::Figure;
use crate::models::drawing::{Kind, Node, NodeId};
use crate::models::{key, label};

pub struct Goal {
    /// Each point that stays or is new, and the routes that should leave it.
    pub steps: Vec<(Point, Vec<Step>)>,
    /// The new boxes. Their ids follow those of the drawing's own.
    pub boxes: Vec<Node>,
    /// Boxes whose arrows all go to a new box, which has the name that they should have.
    pub renamed: FxHashMap<NodeId, NodeId>,
    /// How many nodes the drawing has.
    first_new: usize,
    /// The boxes that no arrow touches yet, by the keys of their names and ids.
    spare: FxHashMap<String, NodeId>,
    case: Option<Case>,
}

/// One route that a point should have.
#[derive(Debug, Clone)]
pub struct Step {
    pub keys: Vec<String>,
    pub to: Point,
    /// The label that a new arrow for it gets, and the guard and the action that follow that.
    pub label: String,
    pub clauses: [String; 2],
    /// The authority's whole label, if this is one of the events that it lists, and their number.
    pub list: Option<(String, usize)>,
    /// Whether the authority leaves it unsaid, as it does the end after a box with no way out.
    pub is_unsaid: bool,
}

impl Step {
    pub fn new(keys: Vec<String>, label: String, to: Point) -> Self {
        Self { keys, to, label, clauses: Default::default(), list: None, is_unsaid: false }
    }
}

/// How an author writes the names of boxes.
#[derive(Clone, Copy, PartialEq)]
enum Case {
    Upper,
    Capitalised,
}

impl Goal {
    pub fn new(Routes { figure, .. }: &Routes) -> Self {
        let mut spare = FxHashMap::default();
        for (id, node) in figure.drawing.iter().filter(|&(id, _)| is_spare(figure, id)) {
            spare.insert(key(&label::title(&node.label, &node.body).name), id);
            spare.extend(figure.notation.has_ids().then(|| (key(&node.id), id)));
        }
        let (steps, boxes, renamed) = Default::default();
        let (first_new, case) = (figure.drawing.nodes.len(), case(figure));
        Self { steps, boxes, renamed, first_new, spare, case }
    }

    /// A box for `node`: one with its name that stands unused in the drawing, or else a new one.
    pub fn add(&mut self, node: Node) -> NodeId {
        self.spare.remove(&key(&node.label)).unwrap_or_else(|| {
            self.boxes.push(node);
            NodeId::new(self.first_new + self.boxes.len() - 1)
        })
    }

    /// A name in the case of the drawing's other names.
    pub fn cased(&self, name: &str) -> String {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_ ".contains(c));
        match self.case.filter(|_| is_plain && !name.is_empty()) {
            Some(Case::Upper) => name.to_uppercase(),
            Some(Case::Capitalised) => name[..1].to_uppercase() + &name[1..],
            None => name.to_owned(),
        }
    }
}

fn is_spare(figure: &Figure, node: NodeId) -> bool {
    let node = &figure.nodes[node];
    !node.linked && node.kind == Kind::Box
}

fn case(figure: &Figure) -> Option<Case> {
    let names = || figure.ids().filter_map(|node| figure.twin_name(node)).map(|name| &name.text);
    if !names().all(|name| name.starts_with(char::is_uppercase)) {
        return None;
    }
    let has_words = names().any(|name| name.chars().filter(|c| c.is_alphabetic()).count() > 1);
    let is_upper = has_words && !names().any(|name| name.contains(char::is_lowercase));
    names().next().map(|_| if is_upper { Case::Upper } else { Case::Capitalised })
}
