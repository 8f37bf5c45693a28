//! From a state, an arrow or an event to where the other encodings of its spec have it.

use super::Cursor;
use super::mentions::words;
use crate::base::{Span, Text};
use crate::comparison::pair::{Transition, Transitions};
use crate::project::{EncodingId, Project};

/// What the cursor is on, by its keys.
enum Sought {
    State(Text),
    /// A word of a grammar is an arrow with no ends.
    Arrow {
        ends: Option<[Text; 2]>,
        event: Text,
    },
}

pub fn counterparts(project: &Project, source: &str, offset: usize) -> Vec<Span> {
    let Some(cursor) = Cursor::new(project, source, offset) else { return Vec::new() };
    let Some(sought) = cursor.sought() else { return Vec::new() };
    let others = cursor.spec.members.iter().filter(|&&id| id != cursor.id);
    let mut found = Vec::from_iter(others.flat_map(|&id| cursor.find(&sought, id)));
    found.dedup();
    found
}

impl Cursor<'_> {
    fn sought(&self) -> Option<Sought> {
        if let Some((key, _)) = self.state() {
            return Some(Sought::State(key));
        }
        if let Some(grammar) = self.project.encodings[self.id].grammar() {
            let (event, _) = words(grammar).into_iter().find(|&(_, span)| self.is_in(span))?;
            return Some(Sought::Arrow { ends: None, event });
        }
        let all = self.transitions(self.id)?;
        let under = all.arrows.iter().filter(|it| it.span.is_some_and(|span| self.is_in(span)));
        let arrow = under.min_by_key(|it| it.span.map(|span| span.range().len()))?;
        Some(Sought::Arrow { ends: Some(ends(&all, arrow)), event: arrow.key.clone() })
    }

    fn find(&self, sought: &Sought, id: EncodingId) -> Vec<Span> {
        if let Some(grammar) = self.project.encodings[id].grammar() {
            let (key, count) = match sought {
                Sought::State(key) if !self.grammar_has_state(id, key) => return Vec::new(),
                Sought::State(key) => (key, 1),
                Sought::Arrow { event, .. } => (event, usize::MAX),
            };
            let mut places = words(grammar);
            places.retain(|(word, _)| word == key);
            // Of a state rule, the definition.
            places.sort_by_key(|&(_, at)| grammar.definitions.iter().all(|it| it.name_span != at));
            return places.into_iter().map(|(_, span)| span).take(count).collect();
        }
        let Some(all) = self.transitions(id) else { return Vec::new() };
        match sought {
            Sought::State(key) => {
                all.states.iter().filter(|it| it.key == *key).map(|it| it.span).collect()
            }
            Sought::Arrow { ends: wanted, event } => {
                // An arrow that has drifted still has two of its three parts, and is the one to see.
                let likeness = |arrow: &Transition| {
                    let has_event = usize::from(!event.is_empty() && arrow.key == *event);
                    let Some([from, to]) = wanted else { return 2 * has_event };
                    let [own_from, own_to] = ends(&all, arrow);
                    has_event + usize::from(own_from == *from) + usize::from(own_to == *to)
                };
                let most = all.arrows.iter().map(likeness).max().unwrap_or(0);
                let is_found = |it: &&Transition| match most {
                    0 | 1 => !event.is_empty() && it.key == *event,
                    _ => likeness(it) == most,
                };
                all.arrows.iter().filter(is_found).filter_map(|it| it.span).collect()
            }
        }
    }

    fn transitions(&self, id: EncodingId) -> Option<Transitions> {
        let figure = self.members.iter().find(|member| member.id == id)?.figure()?;
        Transitions::new(figure, false, &self.project.limits).ok()
    }
}

fn ends(all: &Transitions, arrow: &Transition) -> [Text; 2] {
    arrow.ends.map(|end| all.states[end].key.clone())
}
