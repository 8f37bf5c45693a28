//! Transition tables in source code, JSON and YAML. Code is never run, and never written to.
//!
//! Each language becomes one [`tree`] of atoms and lists, through [`syntax`] or [`data`].
//! [`scopes`] says what its names stand for, and [`shapes`] finds the tables in it. A table with a
//! part that only running the code would settle is refused whole.

mod data;
mod language;
mod scopes;
mod shapes;
#[cfg(feature = "code")]
mod syntax;
mod table;
#[cfg(all(test, feature = "code"))]
mod tests;
mod tree;
pub mod write;

use std::ops::Range;

pub use language::{Language, split_link};
pub use table::{Standing, Table, first_line};

use crate::base::wording::{list, nearest, quoted};
use crate::base::{Code, Diagnostic, Limit, Limits, SourceId};

/// Why a file could not be read at all.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    Syntax(Range<usize>),
    Limit(Limit, Range<usize>),
    NoParser,
}

impl Fault {
    pub fn diagnostic(
        &self,
        source: SourceId,
        text: &str,
        language: Language,
        limits: &Limits,
    ) -> Diagnostic {
        let name = language.name();
        let (error, at) = match self {
            Self::Syntax(at) => {
                (Diagnostic::error(Code::Syntax, format!("this cannot be parsed as {name}")), at)
            }
            Self::Limit(limit, at) => (limits.refusal(*limit), at),
            Self::NoParser => {
                let error =
                    Diagnostic::error(Code::Unsupported, format!("this build cannot read {name}"));
                (error.help("build triglot with its feature `code`"), &(0..0))
            }
        };
        error.at(first_line(source, text, at), "")
    }
}

/// All the tables of a file, in order.
pub fn tables(text: &str, language: Language, limits: &Limits) -> Result<Vec<Table>, Fault> {
    if text.len() > limits.get(Limit::CodeSize) {
        return Err(Fault::Limit(Limit::CodeSize, 0..0));
    }
    let file = match language {
        _ if language.is_data() => data::read(text, limits)?,
        #[cfg(feature = "code")]
        _ => syntax::read(text, language, limits)?,
        #[cfg(not(feature = "code"))]
        _ => return Err(Fault::NoParser),
    };
    shapes::tables(&file, limits)
}

/// The one table that `symbol` names or holds, or why there is none. Without a symbol, the file's.
pub fn select<'t>(tables: &'t [Table], symbol: Option<&str>) -> Result<&'t Table, String> {
    let wanted = Vec::from_iter(
        symbol.unwrap_or_default().split(['.', ':', '#']).filter(|it| !it.is_empty()),
    );
    let is_within = |table: &&Table| {
        let mut path = table.path.iter();
        wanted.iter().all(|name| path.any(|own| own == name))
    };
    let is_named = |table: &Table| wanted.last() == Some(&table.name());
    let is_meant = |table: &&Table| table.is_machine() || is_named(table) || is_written(table);
    let within = Vec::from_iter(tables.iter().filter(is_within).filter(is_meant));
    let rank = |table: &Table| (table.is_machine(), is_named(table));
    let best = within.iter().map(|it| rank(it)).max();
    let mut found = distinct(within.into_iter().filter(|it| Some(rank(it)) == best));
    // The rows of a very small table may look like tables too.
    found.dedup_by(|inner, outer| !inner.is_machine() && inner.path == outer.path);
    let names = |all: &[&Table]| list(all.iter().map(|it| it.path.join(".")), "or");
    match (&found[..], symbol) {
        ([only], _) => Ok(only),
        ([], None) => Err("it holds no transition table".to_owned()),
        ([], Some(symbol)) => {
            let machines = distinct(tables.iter().filter(|it| it.is_machine()));
            let near = nearest(symbol, machines.iter().map(|it| it.name())).map(quoted);
            let hint = near.or((!machines.is_empty()).then(|| names(&machines)));
            let hint = hint.map(|hint| format!("; did you mean {hint}?")).unwrap_or_default();
            Err(format!("it has no transition table called {}{hint}", quoted(symbol)))
        }
        _ => Err(format!("it holds several tables; name one after `#`: {}", names(&found))),
    }
}

/// Whether its name says what it is, however few its arrows.
fn is_written(table: &Table) -> bool {
    table.name().eq_ignore_ascii_case("transitions")
}

/// Each table once. Of its names, the one that comes with a start or a doubt says most.
pub fn distinct<'t>(tables: impl Iterator<Item = &'t Table>) -> Vec<&'t Table> {
    let mut tables = Vec::from_iter(tables);
    tables.sort_by_key(|it| (it.body, it.doubt.is_none(), it.initial.is_empty(), it.path.len()));
    tables.dedup_by(|a, b| {
        a.body == b.body && a.rows.first().map(|it| &it.at) == b.rows.first().map(|it| &it.at)
    });
    tables
}
