//! The type of a diagram, which its first word gives.

use super::words::brief;
use crate::base::wording::nearest;
use crate::base::{Code, Diagnostic, Excerpt};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Flowchart,
    State,
    Sequence,
    Railroad,
    /// Known to Mermaid, but not a machine.
    Other,
}

const MACHINES: [(&str, Type); 6] = [
    ("flowchart", Type::Flowchart),
    ("graph", Type::Flowchart),
    ("swimlane", Type::Flowchart),
    ("stateDiagram", Type::State),
    ("sequenceDiagram", Type::Sequence),
    ("railroad", Type::Railroad),
];

/// Each may go on with `-beta`, `-v2` or `Diagram`.
const OTHERS: &str = "agentflow architecture block c4 C4Component C4Container C4Context \
    C4Deployment C4Dynamic classDiagram cynefin erDiagram eventmodeling gantt gitGraph info \
    ishikawa journey json kanban mindmap packet pie quadrantChart radar requirement sankey \
    timeline treemap treeView usecase venn wardley xychart yaml zenuml";

/// `start` is where the header begins.
pub fn diagram_type(excerpt: &Excerpt, start: usize) -> Result<Type, Diagnostic> {
    let word = excerpt.text()[start..].split(|c: char| !c.is_alphanumeric()).next().unwrap_or("");
    if let Some(&(_, found)) = MACHINES.iter().find(|(name, _)| word == *name) {
        return Ok(found);
    }
    let is_word = |name| word.strip_prefix(name).is_some_and(|rest| matches!(rest, "" | "Diagram"));
    if OTHERS.split(' ').any(is_word) {
        return Ok(Type::Other);
    }
    let message = match word {
        "" => "this Mermaid diagram does not say its type".to_owned(),
        _ => format!("`{}` is not a type of Mermaid diagram", brief(word)),
    };
    let help = match nearest(word, MACHINES.map(|(name, _)| name)) {
        Some(name) => format!("write `{name}`"),
        None => "begin with a line such as `stateDiagram-v2` or `flowchart TD`".to_owned(),
    };
    Err(Diagnostic::error(Code::Syntax, message)
        .at(excerpt.span(start..start + word.len()), "")
        .help(help))
}
