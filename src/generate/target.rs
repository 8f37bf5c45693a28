//! The notations that can be written, and what each can hold.

use super::gaps;
use crate::base::{Diagnostic, Limits};
use crate::documents::Block;
use crate::models::drawing::Kind;
use crate::models::grammar::{Expr, ExprKind};
use crate::models::{Grammar, Model, Notation};
use crate::notations::ascii::Strokes;
use crate::notations::{abnf, ascii, dot, ebnf, mermaid, table};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Abnf,
    Ebnf,
    Ascii,
    Unicode,
    /// A state diagram if the boxes are states, else a flowchart.
    Mermaid,
    MermaidState,
    MermaidFlowchart,
    MermaidRailroad,
    Table,
    Dot,
}

impl Target {
    pub const NAMES: [(&str, Self); 10] = [
        ("abnf", Self::Abnf),
        ("ebnf", Self::Ebnf),
        ("ascii", Self::Ascii),
        ("unicode", Self::Unicode),
        ("mermaid", Self::Mermaid),
        ("mermaid-state", Self::MermaidState),
        ("mermaid-flowchart", Self::MermaidFlowchart),
        ("mermaid-railroad", Self::MermaidRailroad),
        ("table", Self::Table),
        ("dot", Self::Dot),
    ];

    /// The notation that reads it back, if any does.
    pub fn notation(self) -> Option<Notation> {
        match self {
            Self::Abnf => Some(Notation::Abnf),
            Self::Ebnf => Some(Notation::Ebnf),
            Self::Ascii | Self::Unicode => Some(Notation::Ascii),
            Self::Table => Some(Notation::Table),
            Self::Dot => None,
            _ => Some(Notation::Mermaid),
        }
    }

    pub fn is_grammar(self) -> bool {
        matches!(self, Self::Abnf | Self::Ebnf | Self::MermaidRailroad)
    }

    pub(super) fn holds(self, kind: Kind) -> bool {
        match kind {
            Kind::Box | Kind::Decision | Kind::Start | Kind::End => true,
            Kind::Subgraph => self == Self::MermaidFlowchart,
            _ => self == Self::MermaidState,
        }
    }

    /// `grammar` as this notation will say it: every string of EBNF is exact.
    pub(super) fn cased(self, mut grammar: Grammar) -> Grammar {
        fn make_exact(expr: &mut Expr) {
            match &mut expr.kind {
                ExprKind::String { exact_case, .. } => *exact_case = true,
                ExprKind::Sequence(items) | ExprKind::Choice(items) => {
                    items.iter_mut().for_each(make_exact);
                }
                ExprKind::Repeat(_, item) | ExprKind::List(_, item) => make_exact(item),
                _ => {}
            }
        }
        if self == Self::Ebnf {
            grammar.definitions.iter_mut().for_each(|rule| make_exact(&mut rule.body));
        }
        grammar
    }

    /// `text` with a directive for it.
    pub(super) fn directed(self, text: &str, directive: &str) -> String {
        let line = match self.notation() {
            Some(Notation::Mermaid) => format!("    %% triglot: {directive}"),
            Some(Notation::Table) => format!("<!-- triglot: {directive} -->\n"),
            Some(Notation::Ascii) => format!("# triglot: {directive}"),
            _ => return text.to_owned(),
        };
        self.headed(text, &[line])
    }

    /// `text` with comment lines at its top, which in Mermaid is below the header.
    pub(super) fn headed(self, text: &str, comments: &[String]) -> String {
        let is_header = |line: &&str| {
            ["flowchart", "graph", "stateDiagram", "railroad"]
                .iter()
                .any(|word| line.trim_start().starts_with(word))
        };
        let mut lines: Vec<_> = text.lines().collect();
        let header =
            lines.iter().position(is_header).filter(|_| self.notation() == Some(Notation::Mermaid));
        let top = header.map_or(0, |header| header + 1);
        lines.splice(top..top, comments.iter().map(String::as_str));
        lines.join("\n") + "\n"
    }

    /// `old` is a block that the text is to replace, from which the writer keeps what it can.
    pub(super) fn write(
        self,
        model: &Model,
        old: Option<&Block>,
        width: usize,
        limits: &Limits,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<String, Diagnostic> {
        let columns = old.and_then(|old| old.directives.columns.as_ref());
        let old = old.filter(|old| !old.is_empty()).map(|old| &old.text);
        if let Model::Drawing(drawing) = model {
            gaps::visible(drawing, self)?;
        }
        match (model, self) {
            (Model::Grammar(grammar), Self::Ebnf) => ebnf::write(grammar, old, limits, warnings),
            (Model::Grammar(grammar), Self::MermaidRailroad) => mermaid::write_railroad(grammar),
            (Model::Grammar(grammar), _) => abnf::write(grammar, old, limits),
            (Model::Drawing(drawing), Self::Ascii) => {
                ascii::write(drawing, Strokes::Ascii, width, limits, warnings)
            }
            (Model::Drawing(drawing), Self::Unicode) => {
                ascii::write(drawing, Strokes::Unicode, width, limits, warnings)
            }
            (Model::Drawing(drawing), Self::Table) => table::write(drawing, old, columns, limits),
            (Model::Drawing(drawing), Self::Dot) => Ok(dot::write(drawing)),
            (Model::Drawing(drawing), Self::MermaidState) => {
                Ok(mermaid::write_state(drawing, old.zip(Some(limits)), warnings))
            }
            (Model::Drawing(drawing), _) => {
                Ok(mermaid::write_flowchart(drawing, old.zip(Some(limits)), warnings))
            }
        }
    }
}
