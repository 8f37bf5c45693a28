//! For editors: what stands at a place, where the other encodings have it, and how to rename it.

mod counterparts;
mod mentions;
mod rename;
#[cfg(test)]
mod tests;
mod widen;

pub use counterparts::counterparts;
pub use rename::rename;

use crate::base::{Span, Text};
use crate::comparison::{Member, Outcome, examine};
use crate::meaning::{Detail, Show};
use crate::project::{EncodingId, Groups, Project, Spec, Subjects};

/// A place in an encoding, and the spec around it. A lone block is a spec of one.
struct Cursor<'a> {
    project: &'a Project,
    at: Span,
    id: EncodingId,
    spec: Spec,
    outcome: Outcome,
    members: Vec<Member<'a>>,
}

impl<'a> Cursor<'a> {
    fn new(project: &'a Project, source: &str, offset: usize) -> Option<Self> {
        let (id, at) = project.encodings.iter().enumerate().find_map(|(id, encoding)| {
            let texts = encoding.blocks().map(|block| block.text.span(0..block.text.text().len()));
            let mut texts = texts.filter(|&text| project.name(text) == source);
            let at =
                texts.find(|text| (text.range().start..=text.range().end).contains(&offset))?;
            Some((id, Span::new(at.source, offset..offset)))
        })?;
        let subjects = Subjects::new(project);
        let spec = Groups::new(&subjects).specs.into_iter().find(|it| it.members.contains(&id));
        let spec = spec.unwrap_or_else(|| Spec::of(id));
        let (outcome, members) = examine(&subjects, &spec, &Detail::default());
        Some(Self { project, at, id, spec, outcome, members })
    }

    /// The cursor may also stand just after a word.
    fn is_in(&self, span: Span) -> bool {
        span.to(self.at) == span && span.source == self.at.source
    }

    /// Whether some drawing has a box with this key, and if so whether that is a step of the runs.
    fn box_is_symbol(&self, key: &Text) -> Option<bool> {
        let shown = self.members.iter().filter_map(|member| {
            let figure = member.figure()?;
            let node = figure.ids().find(|&it| figure.name(it).is_some_and(|it| it.key == *key))?;
            let checked = self.outcome.encodings.iter().find(|it| it.id == member.id)?;
            Some(checked.view.as_ref().is_some_and(|view| view.boxes[node] == Show::Symbol))
        });
        shown.reduce(|a, b| a || b)
    }
}
