//! Refuses what was not saved as text that triglot can decode.
//!
//! Each byte that is not UTF-8 is read as U+FFFD, so two different words in Windows-1251 would come
//! out the same. In prose and comments that does no harm.

use super::encoding::{Content, Encoding};
use crate::base::{Code, Diagnostic, Source, SourceId, Sources, Span};
use crate::meaning::Symbol;
use crate::models::{Drawing, Grammar, Model};

const UNDECODED: char = char::REPLACEMENT_CHARACTER;
/// Whether a file is text is judged by this many of its first bytes.
const SAMPLE: usize = 8192;
const HELP: &str = "save the file as UTF-8";

/// Says so if `source` is no text at all: an image, say, or UTF-16 with no byte order mark.
pub fn not_text(id: SourceId, source: &Source) -> Option<Diagnostic> {
    let sample = &source.text().as_bytes()[..source.text().len().min(SAMPLE)];
    let controls = sample.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26)).count();
    // A stray one is only a slip. Random bytes have eight in a hundred, and UTF-16 has fifty.
    (controls > 3 && controls * 30 > sample.len()).then(|| {
        let message = "this file is not UTF-8 text, nor UTF-16 with a byte order mark";
        Diagnostic::error(Code::NotText, message).at(Span::new(id, 0..0), "").help(HELP)
    })
}

/// Makes `encoding` unreadable if one of its names or labels could not be decoded.
pub fn refuse_undecoded(encoding: &mut Encoding, sources: &Sources) {
    let first = encoding.blocks().find_map(|block| {
        let is_damaged = sources[block.text.span(0..0).source].has_undecoded();
        let at = is_damaged.then(|| block.text.text().find(UNDECODED))??;
        Some(block.text.span(at..at + UNDECODED.len_utf8()))
    });
    let Some(first) = first else { return };
    let place = match &mut encoding.content {
        Content::Read(Model::Grammar(grammar)) => in_grammar(grammar),
        Content::Read(Model::Drawing(drawing)) | Content::Unclear(drawing) => in_drawing(drawing),
        Content::Unreadable(error) => {
            return error.notes.push(format!("this block has bytes that are not UTF-8; {HELP}"));
        }
        Content::Empty => None,
    };
    let Some(place) = place else { return };
    // A node's place may be a mention that does not show its label.
    let text = sources[place.source].text().get(place.range()).unwrap_or_default();
    let place = if text.contains(UNDECODED) { place } else { first };
    let error = Diagnostic::error(Code::NotText, "this file is not UTF-8");
    let error = error.at(place, "these bytes cannot be decoded, and so not compared").help(HELP);
    // What the reader said of those bytes has this one cause.
    (encoding.content, encoding.warnings) = (Content::Unreadable(error), Vec::new());
}

fn in_grammar(grammar: &Grammar) -> Option<Span> {
    grammar.definitions.iter().find_map(|rule| {
        let mut place = rule.name.contains(UNDECODED).then_some(rule.name_span);
        rule.body.for_each_leaf(&mut |leaf| {
            let symbol = Symbol::of(leaf).filter(|symbol| symbol.spelling.contains(UNDECODED));
            place = place.or(symbol.map(|symbol| symbol.span));
        });
        place
    })
}

fn in_drawing(drawing: &Drawing) -> Option<Span> {
    let nodes = drawing.nodes.iter().map(|node| ([&*node.id, &node.label, &node.body], node.span));
    let arrows = drawing.arrows.iter().enumerate().map(|(at, arrow)| {
        let [guard, action] = drawing.clauses_of(at).map_or(["", ""], |it| [&it.guard, &it.action]);
        ([&*arrow.label, guard, action], arrow.span)
    });
    let mut texts = nodes.chain(arrows);
    texts.find(|(texts, _)| texts.iter().any(|it| it.contains(UNDECODED))).map(|(_, span)| span)
}
