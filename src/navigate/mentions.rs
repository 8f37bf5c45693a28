//! Finds where an encoding mentions a state.
//!
//! A reader keeps only the first mention, and the same word may also be an event or a part of a
//! longer name. So each place that spells the name is tried: with another word there, the block is
//! read again, and the drawing shows what that place was. This needs nothing from any notation.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Cursor;
use crate::base::{Excerpt, Span, Text};
use crate::comparison::Member;
use crate::documents::Block;
use crate::meaning::Symbol;
use crate::models::{Drawing, Grammar, key, key_text, label};
use crate::notations::Notation;
use crate::project::{Content, EncodingId};

/// A word that no document uses, cut or stretched to the width of the one that it stands in for.
const STAND_IN: &str = "Qzjxq";

impl Cursor<'_> {
    /// The key of the state whose name is under the cursor, and that word.
    pub(super) fn state(&self) -> Option<(Text, Span)> {
        if let Some(grammar) = self.project.encodings[self.id].grammar() {
            let (key, span) = words(grammar).into_iter().find(|&(_, span)| self.is_in(span))?;
            return self.grammar_has_state(self.id, &key).then_some((key, span));
        }
        let member = self.members.iter().find(|member| member.id == self.id)?;
        let figure = member.figure()?;
        let mut blocks = member.encoding.blocks().filter_map(|block| {
            let at = block.text.offset_of(self.at.range().start);
            let mut lines = block.text.lines();
            let (start, line) = lines.find(|(start, line)| at <= start + line.len())?;
            self.is_in(block.text.span(start..start + line.len())).then_some((block, start, line))
        });
        let (block, start, line) = blocks.next()?;
        figure.ids().find_map(|node| {
            let name = figure.name(node)?;
            let id = figure.drawing.nodes.get(node.index()).filter(|_| figure.notation.has_ids());
            let spellings = [&*name.text].into_iter().chain(id.map(|node| &*node.id));
            let places = spellings.flat_map(|spelling| places_of(spelling, line));
            let mut places = places.map(|place| start + place.start..start + place.end);
            let place = places.find(|place| self.is_in(block.text.span(place.clone())))?;
            let span = block.text.span(place.clone());
            let old = self.read(member, block, block.text.clone())?;
            self.is_mention(member, block, &old, place).then(|| (name.key.clone(), span))
        })
    }

    /// Whether a grammar's word with this key means the state, and not an event that is named alike.
    pub(super) fn grammar_has_state(&self, id: EncodingId, key: &Text) -> bool {
        let rules = self.members.iter().find_map(|member| member.subject.rules());
        let is_state_rule = rules.is_some_and(|rules| {
            let mut all = rules.rules.iter().zip(&rules.recursion.state);
            all.any(|(rule, &is_state)| is_state && key_text(&rule.name) == *key)
        });
        self.project.encodings[id].grammar().is_some()
            && (is_state_rule || self.box_is_symbol(key) == Some(true))
    }

    /// The places in a block's text that spell the name of a state. Not all need mean it.
    pub(super) fn spellings(member: &Member, block: &Block, state: &Text) -> Vec<Range<usize>> {
        let Some(figure) = member.figure() else { return Vec::new() };
        let mut spellings = BTreeSet::new();
        for (id, node) in figure.drawing.iter() {
            let Some(name) = figure.name(id).filter(|name| name.key == *state) else { continue };
            spellings.insert(&*name.text);
            spellings.extend((key(&node.id) == **state).then_some(&*node.id));
        }
        let places = spellings.iter().flat_map(|spelling| places_of(spelling, block.text.text()));
        let mut places = Vec::from_iter(places);
        places.sort_by_key(|place| place.start);
        places.dedup_by_key(|place| place.start);
        places
    }

    /// `old` is the drawing that the block has as it is.
    pub(super) fn is_mention(
        &self,
        member: &Member,
        block: &Block,
        old: &Drawing,
        place: Range<usize>,
    ) -> bool {
        let text = block.text.text();
        let width = unicode_width::UnicodeWidthStr::width(&text[place.clone()]);
        let other = String::from_iter(STAND_IN.chars().cycle().take(width));
        let Some(new) = self.read(member, block, block.text.edited([(place.clone(), &other)]))
        else {
            return false;
        };
        let is_named = |text: &str| text.lines().any(|line| bare(line) == other);
        if new.nodes.iter().any(|node| node.id == other || is_named(&node.label)) {
            return true;
        }
        // A statement such as `class Open hot` draws nothing, but must follow the id.
        let line = &text[text[..place.start].rfind('\n').map_or(0, |at| at + 1)..place.start];
        let is_id = old.nodes.iter().any(|node| node.id == text[place.clone()]);
        is_id
            && shape(old, str::to_owned) == shape(&new, str::to_owned)
            && !line.trim().is_empty()
            && !line.contains([':', '"'])
            && Notation::comment(line).is_none()
    }

    /// The drawing that a block of `member` would have with this text.
    pub(super) fn read(&self, member: &Member, block: &Block, text: Excerpt) -> Option<Drawing> {
        let mut other =
            Block::new(text, Some(member.encoding.notation), block.opening, block.section);
        (other.directives, other.is_file) = (block.directives.clone(), block.is_file);
        match self.project.read_instead(vec![other], member.id)?.content {
            Content::Read(crate::models::Model::Drawing(drawing)) => Some(drawing),
            _ => None,
        }
    }
}

/// All that a drawing says, with the key of each name passed through `name`.
pub fn shape(drawing: &Drawing, name: impl Fn(&str) -> String) -> Vec<String> {
    let names = drawing.nodes.iter().map(|node| {
        let title = label::title(&node.label, &node.body).name;
        let lines = title.lines().map(|line| name(&key(bare(line))));
        format!("{:?} {}", node.kind, String::from_iter(lines))
    });
    let names = Vec::from_iter(names);
    let arrows = drawing.arrows.iter().enumerate().map(|(at, arrow)| {
        let clauses = drawing.clauses_of(at).map(|it| (&it.guard, &it.action));
        let (from, to) = (&names[arrow.from], &names[arrow.to]);
        format!("{from} {to} {:?} {:?} {clauses:?}", arrow.heads, arrow.label)
    });
    let mut all = Vec::from_iter(arrows.chain(names.iter().cloned()));
    all.sort();
    all
}

/// A name without its remark, or the emoji round it.
fn bare(name: &str) -> &str {
    let name = crate::models::parts::remark(name).map_or(name, |(name, _)| name);
    name.trim_matches(|c: char| !c.is_alphanumeric())
}

/// The key and the place of each rule's name and each leaf.
pub fn words(grammar: &Grammar) -> Vec<(Text, Span)> {
    let mut words = Vec::new();
    for rule in &grammar.definitions {
        words.push((key_text(&rule.name), rule.name_span));
        rule.body.for_each_leaf(&mut |leaf| {
            words.extend(Symbol::of(leaf).map(|symbol| (symbol.key.as_str().into(), leaf.span)));
        });
    }
    words
}

/// Where `text` has `word` whole, in any case of ASCII and with any of ` `, `_` and `-` for another.
fn places_of(word: &str, text: &str) -> Vec<Range<usize>> {
    let fold = |text: &str| text.to_ascii_lowercase().replace(['_', '-'], " ");
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let (folded, word) = (fold(text), fold(word));
    let found = folded.match_indices(&word).map(|(at, _)| at..at + word.len());
    let is_whole = |place: &Range<usize>| {
        !text[..place.start].ends_with(is_part) && !text[place.end..].starts_with(is_part)
    };
    found.filter(|place| !place.is_empty() && is_whole(place)).collect()
}
