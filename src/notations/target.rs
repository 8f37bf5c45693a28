//! What can be written: each writer of each notation, and the formats that are never read.

use super::context::Writing;
use super::row::{Form, Write, Writer};
use super::{Notation, svg};
use crate::base::{Code, Diagnostic, Excerpt};
use crate::models::Model;
use crate::models::drawing::Kind;

const WRITTEN_ONLY: &[Writer] = &[Writer {
    name: "svg",
    form: Form::Boxes,
    suits: |_, _| false,
    write: Write::Drawing(|drawing, w| svg::write(drawing, w.width, w.limits)),
}];

#[derive(Debug, Clone, Copy)]
pub struct Target {
    notation: Option<Notation>,
    writer: &'static Writer,
}

impl Target {
    pub fn all() -> impl Iterator<Item = Self> {
        let written_only = WRITTEN_ONLY.iter().map(|writer| Self { notation: None, writer });
        Notation::ALL.into_iter().flat_map(Self::of).chain(written_only)
    }

    /// The target that `--to` names.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|target| target.name() == name)
    }

    /// The target that writes `old` as it is written now, if its notation can be written at all.
    pub fn like(notation: Notation, old: &Excerpt, in_rfc: bool) -> Option<Self> {
        Self::of(notation).rfind(|target| (target.writer.suits)(old, in_rfc))
    }

    /// The target of the same notation that has `form`, else this one.
    pub fn in_form(self, form: Form) -> Self {
        let mut siblings = self.notation.into_iter().flat_map(Self::of);
        siblings.find(|target| target.form() == form).unwrap_or(self)
    }

    pub fn name(self) -> &'static str {
        self.writer.name
    }

    /// The notation that reads it back, if any does.
    pub fn notation(self) -> Option<Notation> {
        self.notation
    }

    pub fn form(self) -> Form {
        self.writer.form
    }

    pub fn is_grammar(self) -> bool {
        matches!(self.writer.write, Write::Grammar(_))
    }

    pub fn write(self, model: &Model, writing: &mut Writing) -> Result<String, Diagnostic> {
        match (self.writer.write, model) {
            (Write::Grammar(write), Model::Grammar(grammar)) => write(grammar, writing),
            (Write::Drawing(write), Model::Drawing(drawing)) => write(drawing, writing),
            _ => Err(Diagnostic::error(Code::Lossy, format!("`{}` cannot hold this", self.name()))),
        }
    }

    fn of(notation: Notation) -> impl DoubleEndedIterator<Item = Self> {
        notation.row().writers.iter().map(move |writer| Self { notation: Some(notation), writer })
    }
}

impl Form {
    /// Whether a drawing in this form can have a node of this kind.
    pub fn holds(self, kind: Kind) -> bool {
        match kind {
            Kind::Box | Kind::Decision | Kind::Start | Kind::End => true,
            Kind::Subgraph => self == Self::Flowchart,
            _ => self == Self::StateDiagram,
        }
    }
}
