//! Where a diagram's statements stand, which a reader notes so that they can be edited.

use crate::base::Span;

#[derive(Default)]
pub struct Extras<'a> {
    pub statements: Vec<(Span, Extra<'a>)>,
    /// The links of a flowchart, in the order in which `linkStyle` numbers them.
    pub links: Vec<Link<'a>>,
}

pub enum Extra<'a> {
    /// It only declares or describes the node with this id.
    Node(&'a str),
    /// A `note`, `style`, `class` or `click` statement: the text around a list of ids.
    About { before: &'a str, ids: &'a str, after: &'a str },
    /// A `linkStyle` statement: the numbers of its links, and the text after them.
    LinkStyle(Vec<usize>, &'a str),
    /// A composite state or a subgraph that lies in no other, with all that it holds.
    Group,
}

/// One arrow as it was written.
#[derive(Debug, Clone, Copy, Default)]
pub struct Link<'a> {
    /// An index into the drawing's arrows. `None` for a `~~~` link, which only steers the layout.
    pub arrow: Option<usize>,
    /// The links of one statement, such as `a --> b --> c`, have one number here.
    pub statement: usize,
    /// The id of each end, and its whole mention, such as `a[Ask]:::hot`.
    pub ends: [(&'a str, Span); 2],
    /// In a flowchart, all between the ends. In a state diagram, the `: label` after them.
    pub written: &'a str,
    /// The link without its label, such as `-.->`, or the part after a label that stands in it.
    pub stroke: &'a str,
    /// The name given by `name@-->`.
    pub name: Option<&'a str>,
}
