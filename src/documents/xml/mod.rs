//! xml2rfc, versions 2 and 3: `sourcecode`, `artwork`, sections and comments.
//!
//! No DTD or external entity is fetched, and no entity is expanded to more than one character.

mod markup;

use std::ops::Range;

use roxmltree::{Node, ParsingOptions};

use self::markup::{CDATA, Decoder, Piece, pieces};
use super::builder::{self, Builder};
use super::include::Part;
use super::slot::Enclosure;
use super::{Document, Slot, Word, pin, rules};
use crate::base::{Code, Diagnostic, Limit, Limits, SourceId};
use crate::notations::Notation;

/// Whether the root element is `rfc`.
pub fn is_rfc(text: &str) -> bool {
    let is_element = |(piece, _): &(Piece, _)| matches!(piece, Piece::Open | Piece::Empty);
    let root = || pieces(text, 0..text.len()).find(is_element);
    text.trim_start().starts_with('<')
        && root().is_some_and(|(_, tag)| markup::name(&text[tag]) == "rfc")
}

pub fn read(source: SourceId, text: &str, limits: &Limits) -> Document {
    let mut builder = Builder::new(source, text);
    let decoder = Decoder::new(source, text);
    if let Err(error) = walk(&mut builder, &decoder, limits) {
        builder.report(error);
        return builder.finish_with(None);
    }
    builder.finish_with(pin::may_hold_pins(text).then(|| decoder.prose()))
}

fn walk(builder: &mut Builder, decoder: &Decoder, limits: &Limits) -> Result<(), Diagnostic> {
    let masked = masked(builder, limits)?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let tree = roxmltree::Document::parse_with_options(&masked, options).map_err(|error| {
        let position = error.pos();
        let line = builder::lines(builder.text).nth((position.row as usize).saturating_sub(1));
        let at = line.map_or(builder.text.len(), |line| {
            let before = line.text.chars().take((position.col as usize).saturating_sub(1));
            line.start + before.map(char::len_utf8).sum::<usize>()
        });
        Diagnostic::error(Code::Syntax, format!("this XML is malformed: {error}"))
            .at(builder.span(at..at), "")
    })?;
    let is_section = |node: &Node| matches!(node.tag_name().name(), "section" | "appendix");
    let mut done = 0;
    for node in tree.descendants() {
        let range = node.range();
        match node.tag_name().name() {
            _ if range.start < done => {}
            _ if node.is_comment() => {
                builder.comment(range.start + "<!--".len()..range.end - "-->".len())
            }
            _ if is_section(&node) => {
                let name = node.children().find(|child| child.has_tag_name("name"));
                let title = name.map(|name| decoder.content(name.range()).0);
                let title = title.as_ref().map(|title| title.text()).or(node.attribute("title"));
                builder.heading(
                    node.ancestors().filter(is_section).count(),
                    title.unwrap_or(""),
                    range.start,
                );
            }
            "sourcecode" | "artwork" => {
                done = range.end;
                code(builder, decoder, node);
            }
            "t" | "table" | "texttable" => builder.prose(),
            _ => {}
        }
    }
    Ok(())
}

/// The text with its named entities disarmed, so that the parser neither needs nor expands their
/// declarations. The parser recurses, so depth is checked here too.
fn masked(builder: &Builder, limits: &Limits) -> Result<String, Diagnostic> {
    let mut masked = String::with_capacity(builder.text.len());
    let mut depth = 0usize;
    for (piece, range) in pieces(builder.text, 0..builder.text.len()) {
        depth = match piece {
            Piece::Open => depth + 1,
            Piece::Close => depth.saturating_sub(1),
            _ => depth,
        };
        limits.check(Limit::Nesting, depth, builder.span(range.clone()))?;
        match (piece, &builder.text[range]) {
            (Piece::Entity | Piece::Open | Piece::Empty, text) => masked += &text.replace('&', "_"),
            // A parameter entity, such as `%rfc2629;`, brings in more declarations.
            (Piece::Text, text) if depth == 0 && text.trim_start().starts_with('%') => {
                masked.extend(
                    text.bytes()
                        .map(|byte| if b"\n]>".contains(&byte) { char::from(byte) } else { ' ' }),
                );
            }
            (_, text) => masked += text,
        }
    }
    Ok(masked)
}

fn code(builder: &mut Builder, decoder: &Decoder, node: Node) {
    let kind = node.attribute("type").unwrap_or("");
    if is_picture(&node) {
        // It is the picture beside the text in an `artset`.
        return;
    }
    let all: Vec<_> = pieces(builder.text, node.range()).collect();
    let slot = match &all[..] {
        [(_, open), inner @ .., (_, close)] => slot(builder, inner, open.end..close.start),
        _ => None,
    };
    let (content, unknown) = match &slot {
        Some(Slot { span, enclosure: Enclosure::Cdata, .. }) => {
            (builder.verbatim(span.range()), None)
        }
        Some(slot) => decoder.content(slot.span.range()),
        None => decoder.content(node.range()),
    };
    let is_empty = content.text().trim().is_empty();
    // Every figure of an RFC is `ascii-art`, so the type alone does not promise a flow diagram.
    let is_art =
        ["ascii-art", "drawing", "inline"].iter().any(|art| kind.eq_ignore_ascii_case(art));
    let holds_rules = builder::is_plain(kind) && rules::are_rules(content.text());
    let tag = match () {
        () if holds_rules => "abnf",
        () if is_art => "",
        () => kind,
    };
    let unknown = unknown.map(|range| builder.span(range));
    let set = node.parent().filter(|parent| parent.has_tag_name("artset"));
    let picture = set.and_then(|set| set.children().find(is_picture)).map(|it| it.range().start);
    let picture = picture.map(|start| builder.span(start..start + "<artwork".len()));
    let Some(block) = builder.code(tag, content, node.range(), slot) else { return };
    block.picture = picture;
    let xinclude = node.children().find(|child| child.tag_name().name() == "include");
    let address = node.attribute("src").or(xinclude.and_then(|include| include.attribute("href")));
    let path = address.map(|address| address.strip_prefix("file:").unwrap_or(address));
    if let Some(path) = path.filter(|path| is_empty && !path.contains(':')) {
        block.take_content_from(
            Word { text: path.to_owned(), span: block.opening },
            Part::default(),
        );
    }
    if is_art && (is_empty || block.directives.first.is_some()) {
        block.notation = Some(Notation::Ascii);
    }
    if let Some(entity) = unknown {
        block.slot = None;
        builder.report(
            Diagnostic::warning(
                Code::Unsupported,
                "this entity is not expanded, and is read as it is written",
            )
            .at(entity, "")
            .help("write its text in its place"),
        );
    }
}

fn is_picture(node: &Node) -> bool {
    node.attribute("type") == Some("svg")
        || node.children().any(|child| child.tag_name().name() == "svg")
}

/// The slot in an element's content, unless rewriting it would lose markup.
fn slot(builder: &Builder, inner: &[(Piece, Range<usize>)], inside: Range<usize>) -> Option<Slot> {
    if !inner.iter().all(|(piece, _)| matches!(piece, Piece::Text | Piece::Cdata | Piece::Entity)) {
        return None;
    }
    let filled: Vec<_> =
        inner.iter().filter(|(_, at)| !builder.text[at.clone()].trim().is_empty()).collect();
    let (whole, enclosure) = match filled[..] {
        [(Piece::Cdata, at)] => {
            (at.start + CDATA.0.len()..at.end - CDATA.1.len(), Enclosure::Cdata)
        }
        _ => (inside, Enclosure::XmlText),
    };
    // The line ends and indentation that set the content off from its tags stay.
    let text = &builder.text[whole.clone()];
    let first = text.split_once('\n').filter(|(first, _)| first.trim().is_empty());
    let last = text.rsplit_once('\n').filter(|(_, last)| last.trim().is_empty());
    let lines = whole.start + first.map_or(0, |(first, _)| first.len() + 1)
        ..whole.end - last.map_or(0, |(_, last)| last.len());
    let slot = Slot::new(builder.span(lines), "", enclosure);
    Some(if first.is_some() { slot } else { slot.on_a_new_line() })
}
