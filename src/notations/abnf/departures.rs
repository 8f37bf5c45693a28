//! Departures from RFC 5234 that leave a grammar's meaning clear.

use std::collections::BTreeMap;

use crate::base::wording::first_of;
use crate::base::{Code, Diagnostic, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Departure {
    Margin,
    Unindented,
    EmptyLine,
    Bar,
    Colon,
    Underscore,
    NoBlank,
    BlankAfterRepeat,
    Unprintable,
}

impl Departure {
    /// What was found, and how strict ABNF would have it.
    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::Margin => ("this rule starts at another margin", "align it with the first rule"),
            Self::Unindented => (
                "this line is not indented, and is read as part of the rule above",
                "indent it, or begin it with `;` if it is a comment",
            ),
            Self::EmptyLine => (
                "this line follows an empty one, and is read as part of the rule above",
                "remove the empty line, which ends a rule in strict ABNF",
            ),
            Self::Bar => ("`|` is read as `/`", "ABNF separates alternatives with `/`"),
            Self::Colon => ("`:=` is read as `=`", "ABNF defines a rule with `=`"),
            Self::Underscore => ("a rule name holds `_`", "ABNF joins words with `-`"),
            Self::NoBlank => ("no blank stands before this element", "add one"),
            Self::BlankAfterRepeat => {
                ("a blank separates this count from what it repeats", "remove the blank")
            }
            Self::Unprintable => (
                "this text holds more than printable ASCII on one line",
                "write other characters by number, as in `%xE9`",
            ),
        }
    }
}

/// The first place and the number of each departure, since one habit can fill a file.
#[derive(Debug, Default)]
pub struct Departures(BTreeMap<Departure, (Span, usize)>);

impl Departures {
    pub fn add(&mut self, departure: Departure, span: Span) {
        self.0.entry(departure).or_insert((span, 0)).1 += 1;
    }

    pub fn warnings(self) -> impl Iterator<Item = Diagnostic> {
        self.0.into_iter().map(|(departure, (span, number))| {
            let (message, help) = departure.wording();
            Diagnostic::warning(Code::Nonstandard, message).at(span, first_of(number)).help(help)
        })
    }
}
