//! JSON and YAML, as the tree that code becomes. One parser reads both.

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle};

use super::Fault;
use super::tree::{Item, Role};
use crate::base::{Limit, Limits};

/// A list or a map whose end is still to come.
struct Open {
    list: Item,
    is_map: bool,
    key: Option<Item>,
    anchor: usize,
}

/// An anchored value becomes a definition and an alias its name, so that aliases cannot explode.
pub fn read(text: &str, limits: &Limits) -> Result<Item, Fault> {
    // The parser counts characters.
    let starts = (!text.is_ascii()).then(|| Vec::from_iter(text.char_indices().map(|it| it.0)));
    let offset = |marker: &Marker| match &starts {
        Some(starts) => starts.get(marker.index()).copied().unwrap_or(text.len()),
        None => marker.index().min(text.len()),
    };
    let mut file = Item::new(Role::Block, Vec::new(), 0..text.len());
    let (mut open, mut anchors) = (Vec::<Open>::new(), FxHashMap::default());
    // JSON writes some characters as two escapes, which YAML refuses. They are hidden from it.
    let masked = text.replace("\\ud", "\\u0").replace("\\uD", "\\u0");
    for event in Parser::new_from_str(&masked) {
        let (event, span) = event.map_err(|error| {
            let at = offset(error.marker());
            Fault::Syntax(at..at)
        })?;
        let at = offset(&span.start)..offset(&span.end).max(offset(&span.start));
        let (mut item, anchor) = match event {
            Event::MappingStart(anchor, _) | Event::SequenceStart(anchor, _) => {
                if open.len() * 2 > limits.get(Limit::Nesting) {
                    return Err(Fault::Limit(Limit::Nesting, at));
                }
                let is_map = matches!(event, Event::MappingStart(..));
                let list = Item::new(Role::List, Vec::new(), at);
                open.push(Open { list, is_map, key: None, anchor });
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => match open.pop() {
                Some(Open { list, anchor, .. }) => (list, anchor),
                None => continue,
            },
            Event::Scalar(value, style, anchor, _) => {
                let escaped = text.get(at.clone()).filter(|it| it.contains("\\u"));
                let value = escaped
                    .and_then(|it| serde_json::from_str::<String>(it).ok())
                    .map_or(value, Into::into);
                (Item::atom(role(&value, style), &value, at), anchor)
            }
            Event::Alias(anchor) => {
                let pending = Item::atom(Role::Other, "", at.clone());
                (Item { at, ..anchors.get(&anchor).cloned().unwrap_or(pending) }, 0)
            }
            _ => continue,
        };
        if anchor != 0 && item.is(Role::List) {
            let (name, at) = (format!("&{anchor}"), item.at.clone());
            let name = Item::atom(Role::Name, &name, at.clone());
            let value = std::mem::replace(&mut item, name.clone());
            file.push(Item::new(Role::Define, vec![name, value], at));
        }
        anchors.extend((anchor != 0).then(|| (anchor, item.clone())));
        match open.last_mut() {
            Some(outer) => outer.add(item),
            None => file.push(item),
        }
    }
    Ok(file)
}

impl Open {
    fn add(&mut self, item: Item) {
        match self.key.take() {
            None if self.is_map => self.key = Some(item),
            None => self.list.push(item),
            Some(key) => {
                let at = key.at.start..item.at.end.max(key.at.end);
                self.list.push(match key.text == "<<" {
                    true => Item::new(Role::Spread, vec![item], at),
                    false => Item::new(Role::Pair, vec![key, item], at),
                });
            }
        }
    }
}

fn role(text: &str, style: ScalarStyle) -> Role {
    match text {
        _ if style != ScalarStyle::Plain => Role::String,
        "" | "~" | "null" => Role::Null,
        "true" => Role::True,
        "false" => Role::False,
        _ if text.bytes().all(|byte| byte.is_ascii_digit()) => Role::Number,
        _ => Role::String,
    }
}
