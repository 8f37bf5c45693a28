//! The variables of guards and actions, and the values that they take.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Serialize, Serializer};

use super::key;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Variable {
    pub key: String,
    /// As it was written.
    pub name: String,
}

/// What a log, or a guard itself, gives a variable. A number is finite.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Number(f64),
    Truth(bool),
    Text(String),
}

impl Variable {
    pub fn new(name: &str) -> Self {
        Self { key: key(name), name: name.trim().to_owned() }
    }

    /// The value of `true`, `false` or a quoted text.
    pub fn constant(&self) -> Option<Value> {
        let quoted = |quote| self.name.strip_prefix(quote)?.strip_suffix(quote);
        let truth = || ["true", "false"].contains(&&*self.key).then_some(&*self.key);
        quoted('"').or_else(|| quoted('\'')).or_else(truth).map(Value::new)
    }
}

impl Value {
    pub fn new(text: &str) -> Self {
        let truth = || text.trim().to_ascii_lowercase().parse().ok().map(Self::Truth);
        let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        // Adding 0 turns -0 into 0, so that equal values hash alike.
        number
            .map(|it| Self::Number(it + 0.0))
            .or_else(truth)
            .unwrap_or_else(|| Self::Text(text.to_owned()))
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Truth(truth) => Some(truth.into()),
            Self::Text(_) => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Truth(truth) => truth.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Number(number) if number as i64 as f64 == number => {
                serializer.serialize_i64(number as i64)
            }
            Self::Number(number) => serializer.serialize_f64(number),
            Self::Truth(truth) => serializer.serialize_bool(truth),
            Self::Text(ref text) => serializer.serialize_str(text),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.number().map(f64::to_bits).hash(state);
    }
}
