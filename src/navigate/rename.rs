//! Renames a state in every encoding of its spec, or in none.

use std::ops::Range;

use super::Cursor;
use super::mentions::{shape, words};
use super::widen::redrawn;
use crate::base::wording::quoted;
use crate::base::{Code, Diagnostic, Span, Text};
use crate::comparison::Member;
use crate::documents::Block;
use crate::models::{key, key_text};
use crate::notations::Notation;
use crate::project::{EncodingId, Project};

/// Each mention costs one reading of its block. No more bytes than this are read for one block.
const MOST_READ: usize = 200 << 20;

type Edits = Vec<(Span, String)>;

pub fn rename(
    project: &Project,
    source: &str,
    offset: usize,
    name: &str,
) -> Result<Edits, Diagnostic> {
    let usage = |message: String| Diagnostic::error(Code::Usage, message);
    let cursor = Cursor::new(project, source, offset);
    let found = cursor.as_ref().and_then(|cursor| Some((cursor, cursor.state()?)));
    let (cursor, (old, place)) = found.ok_or_else(|| usage("there is no state here".into()))?;
    let name = name.trim();
    let is_plain = |c: char| c.is_alphanumeric() || " _-".contains(c);
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_plain) {
        return Err(usage("a new name may have letters, digits, blanks, `_` and `-`".into()));
    }
    let new = key_text(name);
    let has_rule = |&id: &EncodingId| {
        let grammar =
            project.encodings[id].grammar().filter(|_| cursor.grammar_has_state(id, &old));
        grammar.is_some_and(|it| it.definitions.iter().any(|rule| key_text(&rule.name) == new))
    };
    if new != old
        && (cursor.box_is_symbol(&new).is_some() || cursor.spec.members.iter().any(has_rule))
    {
        return Err(usage(format!("{} is taken", quoted(name))));
    }
    let renaming = Renaming { cursor, old, name, typed_over: text_at(project, place) };
    let mut edits = Vec::new();
    let is_code = |id: EncodingId| project.encodings[id].notation == Notation::Code;
    for id in cursor.spec.members.iter().copied().filter(|&id| !is_code(id)) {
        edits.extend(renaming.encoding(id)?);
    }
    edits.retain(|(span, text)| text_at(project, *span) != text);
    edits.sort();
    edits.dedup();
    Ok(edits)
}

struct Renaming<'a> {
    cursor: &'a Cursor<'a>,
    /// The key of the state.
    old: Text,
    name: &'a str,
    /// How the state is spelled where the new name was typed.
    typed_over: &'a str,
}

impl Renaming<'_> {
    fn encoding(&self, id: EncodingId) -> Result<Edits, Diagnostic> {
        let Cursor { project, members, .. } = self.cursor;
        let encoding = &project.encodings[id];
        let refusal = |reason: &str| {
            let message =
                format!("the {} at {} {reason}", encoding.notation.noun(), project.place(id));
            Diagnostic::error(Code::Lossy, message).at(encoding.span(), "")
        };
        let directives = encoding.directives();
        let named = directives.start.iter().chain(&directives.end).chain(&directives.hide);
        let mut places =
            Vec::from_iter(named.filter(|it| key(&it.text) == *self.old).map(|it| it.span));
        let mut edits = Vec::new();
        if let Some(grammar) = encoding.grammar() {
            let has_state = self.cursor.grammar_has_state(id, &self.old);
            let is_symbol = self.cursor.box_is_symbol(&self.old) == Some(true);
            let is_state = |(word, span): &(Text, Span)| {
                let is_string = text_at(project, *span).ends_with(['"', '\'']);
                has_state && *word == self.old && (is_symbol || !is_string)
            };
            places.extend(words(grammar).into_iter().filter(is_state).map(|(_, span)| span));
            let is_rule_name = self.name.is_ascii() && self.name.starts_with(char::is_alphabetic);
            if has_state && !is_rule_name {
                return Err(refusal("needs a name in ASCII that begins with a letter"));
            }
        } else if encoding.model().is_none() && !encoding.block.is_empty() {
            return Err(refusal("cannot be read, so it would keep the old name"));
        } else if let Some(member) = members.iter().find(|member| member.id == id) {
            for block in encoding.blocks() {
                edits.extend(self.block(member, block).map_err(refusal)?);
            }
        }
        for span in places {
            let text = text_at(project, span);
            let inner = text.split(['"', '\'', '<', '>']).find(|it| key(it) == *self.old);
            let inner =
                inner.ok_or_else(|| refusal("spells the name in a way that cannot be edited"))?;
            let start = span.range().start + text.find(inner).unwrap_or(0);
            let joint = if inner == text && encoding.grammar().is_some() { "-" } else { "" };
            edits.push((
                Span::new(span.source, start..start + inner.len()),
                self.spelled(inner, joint),
            ));
        }
        Ok(edits)
    }

    /// Edits after which the block reads as before, but for the name.
    fn block(&self, member: &Member, block: &Block) -> Result<Edits, &'static str> {
        let (cursor, text) = (self.cursor, block.text.text());
        let mut places = Cursor::spellings(member, block, &self.old);
        if places.len().saturating_mul(text.len()) > MOST_READ {
            return Err("is too large to rename a state in");
        }
        let Some(old) = cursor.read(member, block, block.text.clone()) else {
            return if places.is_empty() { Ok(Vec::new()) } else { Err("cannot be read in parts") };
        };
        places.retain(|place| cursor.is_mention(member, block, &old, place.clone()));
        let new_key = key(self.name);
        let wanted =
            shape(&old, |key| if *self.old == *key { new_key.clone() } else { key.to_owned() });
        let notation = member.encoding.notation;
        // An id can have no blank, and in some notations no hyphen.
        let attempts = ["", "_"].into_iter().map(|joint| {
            let renamed =
                places.iter().map(|it| (it.clone(), self.spelled(&text[it.clone()], joint)));
            match notation.is_traced() {
                true => redrawn(text, renamed.collect()),
                false => renamed.map(|(place, name)| in_cell(text, place, name)).collect(),
            }
        });
        let holds = |edits: &Vec<(Range<usize>, String)>| {
            let new = cursor.read(member, block, block.text.edited(edits.iter().cloned()));
            new.is_some_and(|new| shape(&new, str::to_owned) == wanted)
        };
        let edits =
            attempts.into_iter().find(holds).ok_or("would not read the same with this name")?;
        let placed = edits.into_iter().map(|(range, new)| {
            let span = block.text.span(range.clone());
            let is_as_saved = text_at(cursor.project, span) == &text[range];
            is_as_saved.then_some((span, new)).ok_or("is saved with escapes round the name")
        });
        placed.collect()
    }

    /// The new name in the manner of `old`: `IN_PROGRESS` becomes `IN_REVIEW` where `InProgress`
    /// became `InReview`. A `joint` that is not empty stands between its words in any case.
    fn spelled(&self, old: &str, joint: &str) -> String {
        let own = ["_", "-", " "].into_iter().find(|joint| old.contains(joint));
        let is_as_typed = old == self.typed_over;
        let joint = Some(joint).filter(|it| !it.is_empty()).or(own.filter(|_| !is_as_typed));
        let mut name = String::new();
        let mut last = ' ';
        for c in self.name.chars() {
            match joint {
                Some(joint) if " _-".contains(c) => name += joint,
                Some(joint) if !is_as_typed && last.is_lowercase() && c.is_uppercase() => {
                    name.extend(joint.chars().chain([c]));
                }
                _ => name.push(c),
            }
            last = c;
        }
        match () {
            () if is_as_typed => name,
            () if old == old.to_lowercase() => name.to_lowercase(),
            () if old == old.to_uppercase() => name.to_uppercase(),
            () => name,
        }
    }
}

/// The edit, with as many blanks more or fewer as keep a table's next `|` where it is.
fn in_cell(text: &str, place: Range<usize>, name: String) -> (Range<usize>, String) {
    use unicode_width::UnicodeWidthStr;
    let rest = &text[place.end..];
    let marks = rest.len() - rest.trim_start_matches(['`', '*']).len();
    let blanks = rest.len() - marks - rest[marks..].trim_start_matches(' ').len();
    if blanks < 2 || !rest[marks + blanks..].starts_with('|') {
        return (place, name);
    }
    let padding = (text[place.clone()].width() + blanks).saturating_sub(name.width()).max(1);
    (place.start..place.end + marks + blanks, name + &rest[..marks] + &" ".repeat(padding))
}

fn text_at(project: &Project, span: Span) -> &str {
    project.sources[span.source].text().get(span.range()).unwrap_or_default()
}
