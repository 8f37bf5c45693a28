//! Reads one line of an event log.

use std::borrow::Cow;

use serde_json::Value;

use crate::base::wording::{list, quoted};

/// Where the lines of a JSON Lines log keep their event and their run. With neither, a line is
/// its event.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fields<'a> {
    pub event: Option<&'a str>,
    pub run: Option<&'a str>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    pub event: Cow<'a, str>,
    pub run: Option<String>,
}

impl Fields<'_> {
    /// A blank line has no entry. An error says what is wrong with the line.
    pub fn read<'a>(&self, line: &'a [u8]) -> Result<Option<Entry<'a>>, String> {
        let line = str::from_utf8(line).map_err(|_| "this line is not UTF-8")?;
        let line = line.trim_start_matches('\u{feff}').trim();
        let Some(field) = self.event.filter(|_| !line.is_empty()) else {
            return Ok((!line.is_empty()).then(|| Entry { event: line.into(), run: None }));
        };
        let record: Value = serde_json::from_str(line).map_err(|error| {
            let reason = error.to_string().replace(" at line 1 column ", " at column ");
            format!("this line is not JSON: {reason}")
        })?;
        let event = text(&record, field)?.into();
        Ok(Some(Entry { event, run: self.run.map(|field| text(&record, field)).transpose()? }))
    }
}

/// The field called `path`, else the one that its dotted parts lead to.
fn text(record: &Value, path: &str) -> Result<String, String> {
    let nested = || path.split('.').try_fold(record, |value, part| value.get(part));
    match (record.get(path).or_else(nested), record.as_object()) {
        (Some(Value::String(text)), _) => Ok(text.clone()),
        // Other numbers are rounded as they are read, which could merge two runs.
        (Some(Value::Number(number)), _) if !number.is_f64() => Ok(number.to_string()),
        (Some(_), _) => Err(format!("{} is not a string or a 64-bit integer", quoted(path))),
        (None, Some(fields)) if !fields.is_empty() => {
            Err(format!("this line has no {}, only {}", quoted(path), list(fields.keys(), "and")))
        }
        (None, _) => Err(format!("this line has no {}", quoted(path))),
    }
}
