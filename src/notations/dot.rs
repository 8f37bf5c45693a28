//! Graphviz `dot`, which is written and not read.

use std::fmt::Write;

use crate::models::Drawing;
use crate::models::drawing::{Direction, Kind};

/// Takes a flat drawing.
pub fn write(drawing: &Drawing) -> String {
    let mut out = String::from("digraph {\n    node [shape=box, style=rounded];\n");
    if drawing.direction != Direction::Down {
        _ = writeln!(out, "    rankdir={};", drawing.direction.code());
    }
    for (id, node) in drawing.nodes.iter().enumerate() {
        let text = quoted([&*node.label, &node.body].join("\n").trim());
        let attributes = match node.kind {
            Kind::Start => "shape=point, width=0.15".to_owned(),
            Kind::End => "shape=point, width=0.15, peripheries=2".to_owned(),
            _ if node.label.is_empty() => "shape=point".to_owned(),
            Kind::Decision => format!("label={text}, shape=diamond, style=solid"),
            _ => format!("label={text}"),
        };
        _ = writeln!(out, "    n{id} [{attributes}];");
    }
    for arrow in &drawing.arrows {
        _ = write!(out, "    n{} -> n{}", arrow.from.0, arrow.to.0);
        let ruled = arrow.ruled().map(|(above, below)| format!("{above}\n─────\n{below}"));
        if !arrow.label.is_empty() {
            _ = write!(out, " [label={}]", quoted(ruled.as_deref().unwrap_or(&arrow.label)));
        }
        out += ";\n";
    }
    out + "}\n"
}

/// Graphviz reads escapes such as `\N`, and entities, even within quotes.
fn quoted(text: &str) -> String {
    let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("&", "&amp;"), ("\n", "\\n")];
    format!(
        "\"{}\"",
        escapes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_label_stays_text() {
        assert_eq!(super::quoted("a\"]; \\N &lt;\nb"), r#""a\"]; \\N &amp;lt;\nb""#);
    }
}
