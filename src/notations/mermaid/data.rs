//! The YAML in a diagram: its front matter, and the settings of a node in `@{ … }`.
//!
//! Nested values are checked and passed over, since none of them changes what a diagram means.

use rustc_hash::FxHashSet;
use saphyr_parser::{Event, Parser, ScalarStyle};

/// What most often mends an `@{ … }`.
pub const HELP: &str = "part the entries with commas or with line ends, and quote each text";

/// Why a text is not valid YAML.
pub struct Fault {
    /// Counted from 1.
    pub line: usize,
    pub reason: String,
}

/// The entries of the outermost map. A key with no value, or a nested one, has an empty one.
#[derive(Default)]
pub struct Data(Vec<(String, String)>);

/// A map whose end is still to come.
#[derive(Default)]
struct OpenMap {
    keys: FxHashSet<String>,
    /// The key that is waiting for its value.
    key: Option<String>,
}

impl Data {
    /// The inside of `@{ … }`. On one line commas part the entries; on several, line ends do.
    pub fn of_node(text: &str) -> Result<Self, Fault> {
        let pieces = text.split('"').enumerate().map(|(index, piece)| {
            let is_quoted = index % 2 == 1;
            if is_quoted { piece.replace('\n', "<br>") } else { piece.to_owned() }
        });
        let text = pieces.collect::<Vec<_>>().join("\"");
        Self::parse(&if text.contains('\n') { text } else { format!("{{\n{text}\n}}") })
    }

    /// Takes the parser's events one by one, so that neither nesting nor aliases can explode.
    pub fn parse(yaml: &str) -> Result<Self, Fault> {
        let mut entries = Vec::new();
        // A list is `None`.
        let mut open: Vec<Option<OpenMap>> = Vec::new();
        for event in Parser::new_from_str(yaml) {
            let (event, span) = event.map_err(|error| Fault {
                line: error.marker().line(),
                reason: error.info().to_owned(),
            })?;
            let text = match event {
                Event::MappingStart(..) | Event::SequenceStart(..) => {
                    open.push(matches!(event, Event::MappingStart(..)).then(OpenMap::default));
                    continue;
                }
                Event::MappingEnd | Event::SequenceEnd => {
                    open.pop();
                    String::new()
                }
                Event::Scalar(text, ScalarStyle::Plain, ..) if is_unset(&text) => String::new(),
                Event::Scalar(text, ..) => text.into_owned(),
                Event::Alias(_) => String::new(),
                _ => continue,
            };
            let is_outermost = open.len() == 1;
            let Some(Some(map)) = open.last_mut() else { continue };
            match map.key.take() {
                Some(key) => entries.extend(is_outermost.then_some((key, text))),
                None if text.is_empty() || map.keys.insert(text.clone()) => map.key = Some(text),
                None => {
                    let reason = "give each key once".to_owned();
                    return Err(Fault { line: span.start.line(), reason });
                }
            }
        }
        Ok(Self(entries))
    }

    /// The value of `key`, unless it is empty.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.entries()
            .find(|&(name, value)| name == key && !value.is_empty())
            .map(|(_, value)| value)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }
}

/// Mermaid treats `label: false` and `label: null` as if no label were given.
fn is_unset(plain: &str) -> bool {
    matches!(plain, "null" | "~" | "false")
}
