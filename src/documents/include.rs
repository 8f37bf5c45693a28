//! Content that a block takes from another file, or from a part of one.

use std::ops::RangeInclusive;

use super::Word;
use crate::base::Excerpt;

/// Which lines of a file are meant.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Part {
    /// The stretches between two marking lines. With none, the whole file.
    pub between: Vec<[Option<Bound>; 2]>,
    /// Of those lines, the ones with these numbers, from 1. With none, all.
    pub lines: Vec<RangeInclusive<usize>>,
}

/// The first line that holds `text`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bound {
    pub text: String,
    pub is_included: bool,
}

impl Part {
    /// From a list such as `1,4-7,9-` or `1;4..7;9..-1`.
    pub fn numbered(list: &str) -> Self {
        let range = |item: &str| {
            let (first, last) = ["..", "-", ":"]
                .iter()
                .find_map(|sign| item.split_once(sign))
                .unwrap_or((item, item));
            first.trim().parse().unwrap_or(1)..=last.trim().parse().unwrap_or(usize::MAX)
        };
        Self { between: Vec::new(), lines: list.split([',', ';']).map(range).collect() }
    }

    fn marked(marks: impl IntoIterator<Item = [String; 2]>) -> Self {
        let bound = |text| Some(Bound { text, is_included: false });
        Self { between: marks.into_iter().map(|pair| pair.map(bound)).collect(), lines: Vec::new() }
    }

    /// The part of `content`. Where a marking line is missing it is empty, and so cannot agree.
    pub fn of(&self, content: Excerpt) -> Excerpt {
        if *self == Self::default() {
            return content;
        }
        let all: Vec<_> = content.lines().collect();
        let stretch = |[start, end]: &[Option<Bound>; 2]| {
            let find = |bound: &Bound, from: usize| {
                Some(from + all[from..].iter().position(|(_, line)| line.contains(&bound.text))?)
            };
            let first = start
                .as_ref()
                .map_or(Some(0), |bound| Some(find(bound, 0)? + usize::from(!bound.is_included)))?;
            let after = end.as_ref().map_or(Some(all.len()), |bound| {
                Some(find(bound, first)? + usize::from(bound.is_included))
            })?;
            Some(first..after)
        };
        let stretches: Option<Vec<_>> = self.between.iter().map(stretch).collect();
        let is_within = |at: &usize| {
            self.between.is_empty()
                || stretches.iter().flatten().any(|stretch| stretch.contains(at))
        };
        let is_listed = |(_, number): &(usize, usize)| {
            self.lines.is_empty() || self.lines.iter().any(|lines| lines.contains(number))
        };
        let chosen =
            (0..all.len()).filter(is_within).zip(1..).filter(is_listed).map(|(at, _)| all[at]);
        content.select(
            chosen.map(|(start, line)| start..content.text().len().min(start + line.len() + 1)),
        )
    }
}

/// The file that `content` names, if it is only a line that includes one.
pub fn named_in(content: &Excerpt) -> Option<(Word, Part)> {
    let text = content.text().trim();
    let forms = [kramdown, asciidoc, mkdocs, mdbook];
    let (path, part) = forms.iter().find_map(|form| form(text)).filter(|_| !text.contains('\n'))?;
    let start = content.text().len() - content.text().trim_start().len();
    Some((
        Word { text: path.trim().to_owned(), span: content.span(start..start + text.len()) },
        part,
    ))
}

/// The value of `name=value` or `name="value"` in one of AsciiDoc's attribute lists.
pub fn attribute<'a>(list: &'a str, name: &str) -> Option<&'a str> {
    let starts = std::iter::once(0).chain(list.match_indices(',').map(|(at, _)| at + 1));
    let value = starts
        .into_iter()
        .find_map(|at| list[at..].trim_start().strip_prefix(name)?.strip_prefix('='))?;
    value.strip_prefix('"').map_or(value.split(',').next(), |quoted| quoted.split('"').next())
}

/// `{::include PATH}`, with flags as in `{::include-dedent-lines2..9 PATH}`.
fn kramdown(line: &str) -> Option<(&str, Part)> {
    let (flags, path) = line.strip_prefix("{::include")?.strip_suffix('}')?.split_once(' ')?;
    let lines = flags.split('-').find_map(|flag| flag.strip_prefix("lines"));
    Some((path, lines.map(Part::numbered).unwrap_or_default()))
}

/// `include::PATH[]`, with `lines` or `tags`.
fn asciidoc(line: &str) -> Option<(&str, Part)> {
    let (path, list) = line.strip_prefix("include::")?.strip_suffix(']')?.split_once('[')?;
    let tags = attribute(list, "tag").or(attribute(list, "tags")).filter(|tags| *tags != "**");
    let marks = |tag| [format!("tag::{tag}[]"), format!("end::{tag}[]")];
    let tagged = tags.map(|tags| Part::marked(tags.split([';', ',']).map(marks)));
    Some((path, attribute(list, "lines").map(Part::numbered).or(tagged).unwrap_or_default()))
}

/// `--8<-- "PATH"`, with `:2:9` or `:section`.
fn mkdocs(line: &str) -> Option<(&str, Part)> {
    let path = line.strip_prefix('-')?.trim_start_matches('-').strip_prefix("8<-")?;
    let path = path.trim_start_matches('-').trim().trim_matches(['"', '\'']);
    Some(with_suffix(path, |name| [format!("[start:{name}]"), format!("[end:{name}]")]))
}

/// `{{#include PATH}}`, with `:2:9` or `:anchor`.
fn mdbook(line: &str) -> Option<(&str, Part)> {
    let path = line.strip_prefix("{{#include ")?.strip_suffix("}}")?.trim();
    Some(with_suffix(path, |name| [format!("ANCHOR: {name}"), format!("ANCHOR_END: {name}")]))
}

fn with_suffix(path: &str, marks: impl Fn(&str) -> [String; 2]) -> (&str, Part) {
    match path.split_once(':').filter(|(_, suffix)| !suffix.starts_with("//")) {
        Some((path, name)) if name.starts_with(char::is_alphabetic) => {
            (path, Part::marked([marks(name)]))
        }
        Some((path, numbers)) => (path, Part::numbered(numbers)),
        None => (path, Part::default()),
    }
}
