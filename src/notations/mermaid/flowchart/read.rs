//! The syntax of flowcharts: the header, chains of nodes and links, and subgraphs.

use rustc_hash::FxHashSet;

use super::builder::Builder;
use super::misreads::{odd_id, odd_link};
use super::shapes::Shape;
use super::tokens::{DIRECTIONS, Token, Tokens};
use super::{decoration, shapes, text};
use crate::base::wording::nearest;
use crate::base::{Code, Diagnostic, Limit, Limits, Span, Text};
use crate::models::Drawing;
use crate::models::drawing::{Arrow, Direction, Heads, NodeId};
use crate::notations::mermaid::body::Body;
use crate::notations::mermaid::cursor::{Cursor, misread, swallowed_by_direction};
use crate::notations::mermaid::data::{self, Data};
use crate::notations::mermaid::extras::{Extra, Extras, Link};
use crate::notations::mermaid::label::markdown_string;
use crate::notations::mermaid::words::{brief, is_word};

pub fn read<'a>(
    body: &'a Body<'a>,
    limits: &'a Limits,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Drawing, Extras<'a>), Diagnostic> {
    let mut cursor = Cursor::new(body);
    let direction = header(&mut cursor)?;
    let mut reader = Reader {
        tokens: Tokens::new(cursor),
        limits,
        builder: Builder::default(),
        extras: Extras::default(),
        open: Vec::new(),
        label_bytes: 0,
        padded: Vec::new(),
        link_names: FxHashSet::default(),
    };
    while reader.tokens.token != Token::End {
        let start = reader.tokens.cursor.at;
        reader.statement()?;
        reader.count_boxes(start)?;
    }
    let Reader { builder, mut extras, open, padded, .. } = reader;
    for (id, span) in padded.into_iter().filter(|(id, _)| builder.find(id).is_some()) {
        let message =
            format!("the blank that ends this line makes `{}` a title, not an id", brief(id));
        warnings.push(misread(message, span).help("remove the blank"));
    }
    if let Some(subgraph) = open.last() {
        return Err(Diagnostic::error(Code::Syntax, "this subgraph is never closed")
            .at(subgraph.span, "")
            .help("close it with a line `end`"));
    }
    let mut drawing = builder.finish(limits, &mut extras.links, warnings)?;
    drawing.direction = direction;
    Ok((drawing, extras))
}

fn header(cursor: &mut Cursor) -> Result<Direction, Diagnostic> {
    let mut direction = Direction::Down;
    cursor.take_while(is_word);
    let _ = cursor.eat("-elk") || cursor.eat("-beta");
    cursor.blanks();
    if !cursor.at_line_end() {
        let mut ahead = *cursor;
        let word = ahead.take_while(is_word);
        if DIRECTIONS.contains(&word) || matches!(word, "BR" | "v") {
            *cursor = ahead;
            direction = Direction::of_code(word);
        } else if !["<", ">", "^"].iter().any(|mark| cursor.eat(mark)) {
            return Err(cursor.expected("a direction").help("write `TD`, `LR`, `BT` or `RL`"));
        }
        if !cursor.sees(";") {
            cursor.blanks();
            if !cursor.at_line_end() {
                return Err(cursor.expected("the end of the line"));
            }
        }
    }
    Ok(direction)
}

/// A subgraph whose `end` is still to come.
struct Open {
    id: Option<String>,
    title: Text,
    span: Span,
    members: Vec<NodeId>,
}

/// One node of a chain, and the text that it takes.
#[derive(Clone, Copy)]
struct Mention<'a> {
    id: &'a str,
    node: NodeId,
    start: usize,
    /// Its first line, and all of it.
    span: Span,
    whole: Span,
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    limits: &'a Limits,
    builder: Builder<'a>,
    extras: Extras<'a>,
    open: Vec<Open>,
    label_bytes: usize,
    /// Each `subgraph g ` with a blank after it, for which Mermaid takes `g` as a title and not an id.
    padded: Vec<(&'a str, Span)>,
    link_names: FxHashSet<&'a str>,
}

impl<'a> Reader<'a> {
    fn statement(&mut self) -> Result<(), Diagnostic> {
        let start = self.tokens.cursor.at;
        match self.tokens.token {
            Token::Blank | Token::LineEnd | Token::Mark(b';') => _ = self.tokens.bump(),
            Token::Keyword("subgraph") => self.open_subgraph()?,
            Token::Keyword("end") => self.close_subgraph()?,
            Token::Keyword(keyword @ ("style" | "classDef" | "class" | "linkStyle" | "click")) => {
                let extra = decoration::read(&mut self.tokens, keyword, self.extras.links.len())?;
                if let ("style", Some(Extra::About { ids, .. })) = (keyword, &extra)
                    && self.builder.find(ids).is_none()
                    && !self.names_link(ids)
                {
                    let node = self.builder.mention((*ids).into(), self.since(start));
                    self.builder.entries[node].only_styled = true;
                }
                extra.into_iter().for_each(|extra| self.keep(start, extra));
                self.separator("the end of the statement")?;
            }
            Token::Direction => {
                let text = self.tokens.bump().trim();
                let start = start + self.tokens.cursor.text_since(start).find(text).unwrap_or(0);
                self.builder.warnings.extend(swallowed_by_direction(text, self.since(start)));
            }
            _ if self.tokens.cursor.sees("accTitle") || self.tokens.cursor.sees("accDescr") => {
                if !self.tokens.scan(Cursor::accessibility)? {
                    return self.chain();
                }
            }
            _ => match self.tokens.scan(|cursor| cursor.embedded(&mut self.builder.warnings))? {
                Some(block) => {
                    let node = self.mention(block.id, block.span);
                    self.builder.label(
                        node,
                        self.tokens.cursor.body.shown(block.title, false),
                        block.span,
                    );
                }
                None => self.chain()?,
            },
        }
        Ok(())
    }

    fn since(&self, start: usize) -> Span {
        self.tokens.cursor.since(start)
    }

    fn count_boxes(&self, start: usize) -> Result<(), Diagnostic> {
        self.limits.check(Limit::Boxes, self.builder.entries.len(), self.since(start))
    }

    fn keep(&mut self, start: usize, extra: Extra<'a>) {
        self.extras.statements.push((self.tokens.cursor.all_since(start), extra));
    }

    fn separator(&mut self, wanted: &str) -> Result<(), Diagnostic> {
        match self.tokens.token {
            Token::LineEnd | Token::End | Token::Mark(b';') => Ok(()),
            _ => Err(self.tokens.expected(wanted)),
        }
    }

    fn open_subgraph(&mut self) -> Result<(), Diagnostic> {
        const QUOTE_IT: &str = "write `subgraph id[\"Its title\"]`, with nothing after it";
        let start = self.tokens.cursor.at;
        self.tokens.bump();
        let (mut id, mut title) = (None, Text::new());
        if self.tokens.eat(Token::Blank) {
            let (quoted, markdown) = self.tokens.scan(text::string)?;
            let bare_start = self.tokens.cursor.at;
            while is_in_title(self.tokens.token) {
                self.tokens.bump();
            }
            let bare = self.tokens.cursor.text_since(bare_start);
            let name = [quoted, bare].concat();
            if name.is_empty() {
                return Err(self.tokens.cursor.expected("the subgraph's id").help(QUOTE_IT));
            }
            if bare.trim_end().contains('\n') {
                let message = "after `end`, Mermaid reads the next line as more of this title";
                self.builder.warnings.push(misread(message, self.since(start)).help(QUOTE_IT));
            }
            id = Some(name.trim().to_owned());
            if self.tokens.token == Token::Mark(b'[') {
                let opener = self.tokens.cursor.at;
                title = self.tokens.bump_then(|cursor| text::bracketed(cursor, opener, &["]"]))?;
            } else {
                title = self.tokens.cursor.body.shown(&name, markdown);
                if bare.ends_with([' ', '\t']) {
                    self.padded.push((bare.trim(), self.since(start)));
                }
                id = id.filter(|_| !name.contains(char::is_whitespace));
            }
        }
        let span = self.since(start);
        self.separator("the end of the line").map_err(|error| error.help(QUOTE_IT))?;
        self.open.push(Open { id, title, span, members: Vec::new() });
        self.limits.check(Limit::Nesting, self.open.len(), span)
    }

    fn close_subgraph(&mut self) -> Result<(), Diagnostic> {
        let Some(Open { id, title, span, members }) = self.open.pop() else {
            return Err(self.tokens.expected("a statement").note("no subgraph is open here"));
        };
        let subgraph = self.builder.close_subgraph(id, title, span, &members);
        match self.open.last_mut() {
            Some(outer) => outer.members.push(subgraph),
            None => {
                let whole = span.to(self.since(self.tokens.cursor.at));
                self.extras.statements.push((whole, Extra::Group));
            }
        }
        self.tokens.bump();
        Ok(())
    }

    fn mention(&mut self, id: &'a str, span: Span) -> NodeId {
        let node = self.builder.mention(id.into(), span);
        if let Some(open) = self.open.last_mut() {
            open.members.push(node);
        }
        node
    }

    /// Whether `id` is the name of a link: one that the author gave, or Mermaid's `L_from_to_0`.
    fn names_link(&self, id: &str) -> bool {
        let generated = || {
            let (ends, count) =
                id.strip_prefix("L_").filter(|_| id.len() < 200)?.rsplit_once('_')?;
            count.parse::<u32>().ok()?;
            let is_node = |id| self.builder.find(id).is_some();
            ends.match_indices('_')
                .find(|&(at, _)| is_node(&ends[..at]) && is_node(&ends[at + 1..]))
        };
        self.builder.find(id).is_none() && (self.link_names.contains(id) || generated().is_some())
    }

    fn chain(&mut self) -> Result<(), Diagnostic> {
        let start = self.tokens.cursor.at;
        let ids = { self.tokens.cursor }.take_while(|c| is_word(c) || c == '-');
        let after = &self.tokens.cursor.rest()[ids.len()..];
        if self.names_link(ids) && after.trim_start_matches(' ').starts_with("@{") {
            self.tokens.run(|token| token.is_in_id() || token == Token::Blank, "an id")?;
            self.data()?;
            let after = self.tokens.cursor.text_since(start + ids.len());
            self.keep(start, Extra::About { before: "", ids, after });
            self.tokens.eat(Token::Blank);
            return self.separator("the end of the statement");
        }
        let mut sources = self.nodes()?;
        while matches!(self.tokens.token, Token::Link | Token::LinkStart(_) | Token::LinkName) {
            let link_start = self.tokens.cursor.at;
            let (link, label, heads) = self.link()?;
            let written = self.tokens.cursor.text_since(link_start).trim();
            let targets = self.nodes()?;
            let line = self.since(sources.first().map_or(start, |first| first.start));
            let count = sources.len().saturating_mul(targets.len());
            self.limits.check(
                Limit::Arrows,
                self.extras.links.len().saturating_add(count),
                line,
            )?;
            self.label_bytes = self.label_bytes.saturating_add(count.saturating_mul(label.len()));
            (self.limits.check(Limit::FileSize, self.label_bytes, line)).map_err(|error| {
                error.note("each arrow that `&` makes has its own copy of the label")
            })?;
            for (index, from) in sources.iter().enumerate() {
                for (place, to) in targets.iter().enumerate() {
                    let span = match from.span.to(to.span) {
                        both if both.start < line.end => {
                            Span { end: both.end.min(line.end), ..both }
                        }
                        _ => from.span,
                    };
                    let name = link.name.filter(|_| index + 1 == sources.len() && place == 0);
                    if !link.stroke.starts_with('~') {
                        let arrow =
                            Arrow { heads, ..Arrow::new(from.node, to.node, &*label, span) };
                        self.builder.arrows.push((arrow, self.extras.links.len()));
                    }
                    let ends = [from, to].map(|end| (end.id, end.whole));
                    self.extras.links.push(Link { statement: start, ends, written, name, ..link });
                }
            }
            sources = targets;
        }
        if self.extras.links.last().is_none_or(|link| link.statement != start) {
            self.extras.statements.extend(sources.iter().map(|it| (it.whole, Extra::Node(it.id))));
        }
        let in_words = self.tokens.token.is_in_id() && !self.tokens.cursor.sees("%%");
        self.separator("a link or the end of the statement").map_err(|error| match in_words {
            true => error
                .help("an id is one word: write a box as `id[Its text]`, a label as `-->|text|`"),
            false => error,
        })
    }

    /// `a & b & c`.
    fn nodes(&mut self) -> Result<Vec<Mention<'a>>, Diagnostic> {
        let mut nodes = vec![self.node()?];
        while self.tokens.eat(Token::Mark(b'&')) {
            self.tokens.expect(Token::Blank, "a blank after `&`")?;
            nodes.push(self.node()?);
        }
        Ok(nodes)
    }

    /// An id with its shape, class and data, and the blanks after them.
    fn node(&mut self) -> Result<Mention<'a>, Diagnostic> {
        let start = self.tokens.cursor.at;
        let id = self.tokens.run(Token::is_in_id, "a node's id")?;
        if self.builder.find(id).is_none() {
            self.builder.warnings.extend(odd_id(id, self.since(start)));
        }
        let node = self.mention(id, self.since(start));
        self.count_boxes(start)?;
        if matches!(self.tokens.token, Token::Mark(b'[' | b'(' | b'{' | b'>')) {
            let (label, shape) = self.tokens.scan(text::shape)?;
            self.builder.label(node, label, self.since(start));
            self.builder.entries[node].shape = shape;
        }
        if self.tokens.eat(Token::Class) {
            self.tokens.run(Token::is_in_id, "the name of a class")?;
        }
        let mut end = self.tokens.cursor.at;
        let mut spaced = self.tokens.eat(Token::Blank);
        if self.tokens.token == Token::Data {
            let data = self.data()?;
            end = self.tokens.cursor.at;
            self.apply(node, &data, self.since(start))?;
            spaced = self.tokens.eat(Token::Blank);
        }
        if !spaced && self.tokens.token == Token::Mark(b'&') {
            return Err(self.tokens.expected("a blank before `&`"));
        }
        let body = self.tokens.cursor.body;
        Ok(Mention {
            id,
            node,
            start,
            span: body.span(start..end),
            whole: body.exact_span(start..end),
        })
    }

    fn data(&mut self) -> Result<Data, Diagnostic> {
        let start = self.tokens.cursor.at;
        if self.tokens.token != Token::Data {
            return Err(self.tokens.expected("`@{`"));
        }
        let inside = self.tokens.bump_then(|cursor| {
            let mut quoted = false;
            let inside = cursor.take_while(|c| {
                quoted ^= c == '"';
                quoted || !matches!(c, '}' | '^')
            });
            if cursor.eat("}") { Ok(inside) } else { Err(cursor.unclosed(start..start + 2, "}")) }
        })?;
        Data::of_node(inside).map_err(|fault| {
            let error = Diagnostic::error(Code::Syntax, "this `@{ … }` is not valid YAML");
            error.at(self.since(start), fault.reason).help(data::HELP)
        })
    }

    fn apply(&mut self, node: NodeId, data: &Data, span: Span) -> Result<(), Diagnostic> {
        if let Some((key, _)) = data.entries().find(|(key, _)| key.contains(':')) {
            let warning = misread(format!("Mermaid ignores `{}`", brief(key)), span);
            self.builder.warnings.push(warning.help("put a blank after the `:`"));
        }
        if self.builder.is_subgraph(node) {
            if let Some(view) = data.get("view") {
                self.builder.entries[node].collapsed = view == "collapsed";
            }
            return Ok(());
        }
        if let Some(name) = data.get("shape") {
            let known = shapes::names().find(|known| *known == name).ok_or_else(|| {
                let name = brief(name);
                let help = nearest(&name, shapes::names())
                    .map_or("use a name such as `rect` or `diam`".to_owned(), |near| {
                        format!("write `{near}`")
                    });
                Diagnostic::error(Code::Syntax, format!("Mermaid has no shape `{name}`"))
                    .at(span, "")
                    .help(help)
            })?;
            self.builder.entries[node].shape = Shape::Named(known);
        }
        if let Some(written) = data.get("label") {
            let (written, markdown) = match (data.get("labelType"), markdown_string(written)) {
                (None, Some(inside)) => (inside, true),
                (kind, _) => (written, !matches!(kind, None | Some("text" | "string"))),
            };
            self.builder.label(node, self.tokens.cursor.body.shown(written, markdown), span);
        }
        self.builder.entries[node].is_picture |= data.get("icon").or(data.get("img")).is_some();
        Ok(())
    }

    fn link(&mut self) -> Result<(Link<'a>, Text, Heads), Diagnostic> {
        let mut name = None;
        if self.tokens.token == Token::LinkName {
            name = self.tokens.bump().strip_suffix('@');
            self.link_names.extend(name);
        }
        let first = self.tokens.text().trim();
        let start = { self.tokens.cursor }.spaced().at;
        let (label, stroke, end) = match self.tokens.token {
            Token::LinkStart(stroke) => self.tokens.bump_then(|cursor| {
                let (label, rest) = text::in_link(cursor, start, stroke)?;
                let end = cursor.at;
                cursor.space();
                Ok((label, rest, end))
            })?,
            _ => {
                self.tokens.expect(Token::Link, "a link")?;
                let mut label = Text::new();
                if self.tokens.cursor.sees("|") {
                    let opener = self.tokens.cursor.at;
                    label = self.tokens.scan(|cursor| {
                        cursor.eat("|");
                        text::bracketed(cursor, opener, &["|"])
                    })?;
                    self.tokens.eat(Token::Blank);
                }
                (label, first, start + first.len())
            }
        };
        let heads = match (first.bytes().next(), stroke.bytes().next_back()) {
            (Some(b'<'), Some(b'>')) | (Some(b'x'), Some(b'x')) | (Some(b'o'), Some(b'o')) => {
                Heads::Both
            }
            (_, Some(b'>' | b'x' | b'o')) => Heads::One,
            _ => Heads::None,
        };
        let link = Cursor { at: end, ..self.tokens.cursor };
        self.builder.warnings.extend(odd_link(link, start, stroke, heads));
        Ok((Link { stroke, name, ..Link::default() }, label, heads))
    }
}

fn is_in_title(token: Token) -> bool {
    match token {
        Token::Mark(b',') | Token::Keyword("default" | "interpolate") => false,
        Token::Keyword(word) => {
            !word.starts_with('_') && !matches!(word, "call" | "click" | "href")
        }
        _ => token.is_in_id() || matches!(token, Token::Blank | Token::Mark(b'^')),
    }
}
