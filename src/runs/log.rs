//! Reads one line of an event log: plain text, a JSON object or a row of CSV.
//!
//! No tree is built for JSON. A line is cut into its fields, and only those that are asked for are
//! decoded.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::Protocol;
use super::events::Event;
use super::finding::cut;
use super::standing::Values;
use crate::base::wording::{list, quoted};
use crate::base::{Code, Diagnostic};
use crate::models::guard::Guard;
use crate::models::key;
use crate::models::variable::{Value, Variable};

/// Where the lines of a log keep their event and their run. With neither, a line is its event.
#[derive(Debug, Clone, Copy)]
pub struct Layout<'a> {
    pub protocol: &'a Protocol,
    pub event: Option<&'a str>,
    pub run: Option<&'a str>,
    /// Taken off each event that begins with it.
    pub prefix: &'a str,
}

#[derive(Debug, PartialEq)]
pub enum Line<'l> {
    Blank,
    /// A line that is no event of any run, and why not.
    Other(String),
    Entry(Entry<'l>),
}

#[derive(Debug, PartialEq)]
pub struct Entry<'l> {
    /// The event as the log spells it, and as the spec knows it, if it does.
    pub text: Cow<'l, str>,
    pub event: Option<Event>,
    /// Empty if the log is one run.
    pub run: Cow<'l, str>,
    pub values: Values,
}

impl Entry<'_> {
    /// A warning if a guard needs a number or a truth value and this gives it a text, as `1,500` is.
    pub fn misfit(&self, protocol: &Protocol) -> Option<Diagnostic> {
        let guards = &protocol.guards;
        let is_text = |value: &Option<Value>| matches!(value, Some(Value::Text(_)));
        let all = guards.clauses.iter().filter(|_| self.values.iter().any(is_text));
        let comparisons = all.filter_map(|it| it.guard.as_ref()).flat_map(Guard::comparisons);
        let mut variables =
            comparisons.filter(|it| it.is_atom() || it.is_ordered()).flat_map(|it| it.variables());
        variables.find_map(|variable| {
            let Some(Value::Text(text)) = &self.values[guards.field(&variable.key)?] else {
                return None;
            };
            let (name, text) = (quoted(&variable.name), cut(text));
            let message = format!("{name} is the text {text}, so its guard allows either way");
            Some(
                Diagnostic::warning(Code::Undecided, message)
                    .help("a guard reads numbers such as `1500.25`, `true` and `false`"),
            )
        })
    }
}

/// Where a CSV log has what a layout asks for.
#[derive(Debug)]
pub struct Columns {
    count: usize,
    event: usize,
    run: Option<usize>,
    fields: Vec<Option<usize>>,
}

/// A field's text, or why the line has none.
type Found<'l> = Result<Cow<'l, str>, String>;

impl Layout<'_> {
    /// An error says what is wrong with the line.
    pub fn read<'l>(&self, line: &'l [u8]) -> Result<Line<'l>, String> {
        let line = str::from_utf8(line).map_err(|_| "this line is not UTF-8")?;
        let line = line.trim_start_matches('\u{feff}').trim();
        let field = match self.event {
            _ if line.is_empty() => return Ok(Line::Blank),
            Some(field) => field,
            None => return self.entry(Ok(line.into()), None, Values::new()),
        };
        let object = match serde_json::from_str::<Object>(line) {
            Ok(object) => object,
            Err(_) if !line.starts_with('{') => {
                return Ok(Line::Other("this line is not JSON, or not an object".into()));
            }
            Err(error) => {
                let reason = error.to_string().replace(" at line 1 column ", " at column ");
                return Err(format!("this line is not JSON: {reason}"));
            }
        };
        let value =
            |field: &Variable| match object.get(&field.name).or_else(|| object.alike(field))? {
                "null" => None,
                json if json.starts_with(['{', '[']) => None,
                json => Some(Value::new(&string(json).unwrap_or(json.into()))),
            };
        let values = self.protocol.guards.fields.iter().map(value).collect();
        self.entry(object.text(field)?, self.run.map(|it| object.text(it)).transpose()?, values)
    }

    /// Finds the columns by the cells of the first row.
    pub fn columns(&self, headings: &[Cow<str>]) -> Result<Columns, String> {
        let find = |name: &str| {
            let exact = headings.iter().position(|heading| heading.trim() == name);
            exact.or_else(|| headings.iter().position(|heading| key(heading) == key(name)))
        };
        let need = |name: &str| {
            let only = || list(headings.iter().map(|heading| heading.trim()), "and");
            find(name).ok_or_else(|| {
                format!("the first row has no column {}, only {}", quoted(name), only())
            })
        };
        Ok(Columns {
            count: headings.len(),
            event: need(self.event.unwrap_or_default())?,
            run: self.run.map(need).transpose()?,
            fields: self.protocol.guards.fields.iter().map(|field| find(&field.name)).collect(),
        })
    }

    /// Reads a row of `count` cells. Those that are not asked for may be in any encoding.
    pub fn read_row<'l>(
        &self,
        columns: &Columns,
        count: usize,
        cell: impl Fn(usize) -> &'l [u8],
    ) -> Result<Line<'l>, String> {
        if (0..count).all(|at| cell(at).trim_ascii().is_empty()) {
            return Ok(Line::Blank);
        }
        if count != columns.count {
            let cells = crate::base::wording::count(count, "cell");
            return Err(format!("this row has {cells}, and the first has {}", columns.count));
        }
        let text =
            |at: usize| str::from_utf8(cell(at).trim_ascii()).map_err(|_| "this row is not UTF-8");
        let found = |at: usize, name: Option<&str>| {
            let lack =
                || format!("this row has nothing under {}", quoted(name.unwrap_or_default()));
            text(at).map(|text| if text.is_empty() { Err(lack()) } else { Ok(text.into()) })
        };
        let value =
            |at: &Option<usize>| text((*at)?).ok().filter(|it| !it.is_empty()).map(Value::new);
        let run = columns.run.map(|at| found(at, self.run)).transpose()?;
        self.entry(
            found(columns.event, self.event)?,
            run,
            columns.fields.iter().map(value).collect(),
        )
    }

    fn entry<'l>(
        &self,
        text: Found<'l>,
        run: Option<Found<'l>>,
        values: Values,
    ) -> Result<Line<'l>, String> {
        let text = match text {
            Ok(text) => text,
            Err(reason) => return Ok(Line::Other(reason)),
        };
        let event = self.protocol.events.find(text.strip_prefix(self.prefix).unwrap_or(&text));
        match run.transpose() {
            Ok(run) => Ok(Line::Entry(Entry { text, event, run: run.unwrap_or_default(), values })),
            Err(reason) if event.is_none() => Ok(Line::Other(reason)),
            Err(reason) => Err(reason),
        }
    }
}

/// The name of each field of a JSON object, and its value as JSON.
struct Object<'l>(Vec<(Name<'l>, &'l RawValue)>);

#[derive(Deserialize)]
struct Name<'l>(#[serde(borrow)] Cow<'l, str>);

impl<'l> Object<'l> {
    /// The field called `path`, else the one that its dotted parts lead to. The last of a name wins.
    fn get(&self, path: &str) -> Option<&'l str> {
        let own = |name: &str| self.0.iter().rfind(|it| it.0.0 == name).map(|it| it.1.get());
        own(path).or_else(|| {
            let mut parts = path.split('.');
            let inner = |json: &'l str, part: &str| match json.starts_with('[') {
                true => Some(
                    serde_json::from_str::<Vec<&RawValue>>(json)
                        .ok()?
                        .get(part.parse::<usize>().ok()?)?
                        .get(),
                ),
                false => serde_json::from_str::<Self>(json).ok()?.get(part),
            };
            let first = own(parts.next()?)?;
            parts.try_fold(first, inner)
        })
    }

    /// The field with the key of `variable`, as `inStock` has that of `in_stock`.
    fn alike(&self, variable: &Variable) -> Option<&'l str> {
        // Most names can be told apart by their first letter, with no key.
        let may_be = |name: &str| match name.as_bytes().first() {
            Some(first) if first.is_ascii_alphabetic() => {
                variable.key.starts_with(first.to_ascii_lowercase() as char)
            }
            _ => true,
        };
        let found =
            self.0.iter().rfind(|(Name(name), _)| may_be(name) && key(name) == variable.key);
        found.map(|(_, value)| value.get())
    }

    fn text(&self, path: &str) -> Result<Found<'l>, String> {
        match self.get(path) {
            Some("null") => Ok(Err(format!("{} is null on this line", quoted(path)))),
            // Digits stay as they are written, so that no rounding merges two runs.
            Some(json) if json.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') => {
                Ok(Ok(json.into()))
            }
            Some(json) => string(json)
                .map(Ok)
                .ok_or_else(|| format!("{} is not a string or a whole number", quoted(path))),
            None => {
                let names = list(self.0.iter().map(|(Name(name), _)| name), "and");
                let only = if names.is_empty() { names } else { format!(", only {names}") };
                Ok(Err(format!("this line has no {}{only}", quoted(path))))
            }
        }
    }
}

fn string(json: &str) -> Option<Cow<'_, str>> {
    let inside = json.strip_prefix('"')?.strip_suffix('"')?;
    if inside.contains('\\') {
        serde_json::from_str(json).ok().map(Cow::Owned)
    } else {
        Some(inside.into())
    }
}

impl<'l> Deserialize<'l> for Object<'l> {
    fn deserialize<D: Deserializer<'l>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::with_capacity(16)))
    }
}

impl<'l> Visitor<'l> for Object<'l> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'l>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}
