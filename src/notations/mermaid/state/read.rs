//! The syntax of state diagrams.
//!
//! Nothing has to part two statements, which is why `a b --> c` is a state and an arrow. Inside
//! braces a line end is only a blank, and fewer words are keywords.

use super::builder::Builder;
use super::misreads::{NAME_IT, crowded, odd_label};
use super::plain::plain_arrow;
use super::statement::{Mention, Statement};
use crate::base::{Code, Diagnostic, Limits, Span, Text};
use crate::models::Drawing;
use crate::models::drawing::Direction;
use crate::models::drawing::Kind;
use crate::notations::mermaid::body::Body;
use crate::notations::mermaid::cursor::{Cursor, Directions, misread, swallowed_by_direction};
use crate::notations::mermaid::extras::{Extra, Extras};
use crate::notations::mermaid::words::{brief, is_word};

const DIRECTIONS: [&str; 4] = ["TB", "BT", "LR", "RL"];

pub fn read<'a>(
    body: &'a Body<'a>,
    limits: &'a Limits,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Drawing, Extras<'a>), Diagnostic> {
    let mut cursor = Cursor::new(body);
    cursor.eat("stateDiagram");
    cursor.eat("-v2");
    if cursor.rest().starts_with(|c: char| !c.is_whitespace()) {
        return Err(cursor.expected("the end of the line").help("write `stateDiagram-v2`"));
    }
    let mut reader = Reader {
        cursor,
        limits,
        warnings,
        directions: Directions::find(cursor.text, &DIRECTIONS, <[u8]>::eq_ignore_ascii_case),
        builder: Builder::new(body, limits),
        extras: Extras::default(),
        open: Vec::new(),
        pending: Vec::new(),
        declared: Vec::new(),
        searched: 0,
        direction: "",
    };
    if reader.directions.statement_at(body.start).is_some() {
        return Err(cursor
            .expected("the end of the line")
            .help("put `direction` on the next line"));
    }
    reader.statements()?;
    let Reader { builder, extras, declared, direction, .. } = reader;
    for state in declared.iter().filter(|state| !builder.has(state.id)) {
        let id = brief(state.id);
        let warning = misread(format!("`state {id}` alone draws nothing"), state.span);
        warnings.push(warning.help(format!("write just `{id}`")));
    }
    let mut drawing = builder.finish(warnings)?;
    drawing.direction = Direction::of_code(direction);
    Ok((drawing, extras))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    State,
    Note,
    ClassDef,
    Class,
    Style,
    Click,
    Scale,
    Hide,
    /// A word that can begin nothing.
    Reserved,
}

/// A composite state whose `}` is still to come.
pub struct Open {
    pub brace: usize,
    /// The index of its statement in [`Reader::pending`].
    pub statement: usize,
    pub last_divider: Option<Span>,
    /// No statement has come since the last `--`.
    pub empty: bool,
}

pub struct Reader<'a, 'w> {
    pub cursor: Cursor<'a>,
    pub limits: &'a Limits,
    pub warnings: &'w mut Vec<Diagnostic>,
    directions: Directions,
    /// The code in the last `direction` statement outside any composite state.
    direction: &'a str,
    builder: Builder<'a>,
    extras: Extras<'a>,
    pub open: Vec<Open>,
    /// What the open composites hold. Only its `}` tells whether a composite has regions.
    pub pending: Vec<Statement<'a>>,
    /// Each `state id` that stands alone.
    pub declared: Vec<Mention<'a>>,
    /// The end of the last line that was searched for `<<fork>>`, so that none is searched twice.
    pub searched: usize,
}

impl<'a> Reader<'a, '_> {
    fn statements(&mut self) -> Result<(), Diagnostic> {
        // Where the last statement began and ended, and whether its line has had a warning.
        let (mut last, mut warned) = (self.cursor.body.start..self.cursor.at, false);
        loop {
            if self.plain_arrows()? {
                last = self.cursor.at..self.cursor.at;
            }
            self.skip(true);
            let start = self.cursor.at;
            if self.cursor.peek().is_none() {
                let unclosed = |open: &Open| self.cursor.unclosed(open.brace..open.brace + 1, "}");
                return self.open.last().map_or(Ok(()), |open| Err(unclosed(open)));
            }
            let previous = &self.cursor.text[last.clone()];
            let same_line = !self.cursor.text_since(last.end).bytes().any(|byte| byte == b'\n');
            warned &= same_line;
            if same_line
                && !warned
                && !self.cursor.sees("}")
                && !previous.ends_with(['{', '}', '\n'])
            {
                warned = true;
                self.warnings.push(crowded(self.cursor, previous));
            }
            self.statement()?;
            last = start..start + self.cursor.text_since(start).trim_end().len();
        }
    }

    /// Takes the plain arrows on the lines that follow, and says if there were any.
    fn plain_arrows(&mut self) -> Result<bool, Diagnostic> {
        let start = self.cursor.at;
        while self.cursor.sees("\n") {
            let indent =
                self.cursor.rest().bytes().skip(1).take_while(|&byte| byte == b' ').count();
            let mut ahead = Cursor { at: self.cursor.at + 1 + indent, ..self.cursor };
            if self.directions.statement_at(ahead.at).is_some() {
                break;
            }
            let Some(arrow) = plain_arrow(&mut ahead) else { break };
            self.cursor = ahead;
            if let Some(open) = self.open.last_mut() {
                open.empty = false;
            }
            self.emit(arrow)?;
        }
        Ok(self.cursor.at > start)
    }

    /// Passes blanks and comments. At top level a line end stops it, unless `lines` is set or, as
    /// in Mermaid, a blank comes before the line end.
    fn skip(&mut self, lines: bool) {
        loop {
            match self.cursor.peek() {
                Some(b'\n') if !lines && self.open.is_empty() => return,
                Some(b'#') if self.cursor.sees_hash_comment() => _ = self.cursor.take_line(),
                Some(b'%') if self.cursor.sees("%%") => _ = self.cursor.take_line(),
                Some(b'!'..=b'~') => return,
                _ if self.cursor.space() => {}
                _ => return,
            }
        }
    }

    pub fn keep(&mut self, start: usize, extra: Extra<'a>) {
        self.extras.statements.push((self.cursor.all_since(start), extra));
    }

    pub fn emit(&mut self, statement: Statement<'a>) -> Result<(), Diagnostic> {
        if let Statement::State(state, _) | Statement::Description(state, _) = &statement {
            self.extras.statements.push((state.span, Extra::Node(state.id)));
        }
        if self.open.is_empty() {
            return self.builder.apply(statement);
        }
        self.pending.push(statement);
        Ok(())
    }

    fn statement(&mut self) -> Result<(), Diagnostic> {
        let start = self.cursor.at;
        if let Some(end) = self.directions.statement_at(start)
            && (self.open.is_empty() || !self.sees_declaration())
        {
            let text = self.cursor.take(end - start);
            self.warnings.extend(swallowed_by_direction(text, self.cursor.since(start)));
            match self.open.last_mut() {
                Some(open) => open.empty = false,
                None => self.direction = text.split_whitespace().next_back().unwrap_or(""),
            }
            return Ok(());
        }
        if let Some(open) = self.open.last_mut() {
            if self.cursor.eat("}") {
                return self.close();
            }
            open.empty = !self.cursor.sees("-->") && self.cursor.eat("--");
            if open.empty {
                let span = *open.last_divider.insert(self.cursor.since(start));
                return self.emit(Statement::Divider(span));
            }
        } else if matches!(self.cursor.peek(), Some(b'a' | b'A')) && self.cursor.accessibility()? {
            return Ok(());
        }
        if let Some(block) = self.cursor.embedded(self.warnings)? {
            let title = self.cursor.body.shown(block.title, false);
            return self
                .emit(Statement::Description(Mention { id: block.id, span: block.span }, title));
        }
        match self.keyword() {
            None => self.state_or_arrow(),
            Some(Keyword::State) => self.declaration(start),
            Some(Keyword::Note) => self.note(start),
            Some(keyword) => self.decoration(keyword, start),
        }
    }

    fn sees_declaration(&self) -> bool {
        ["state", "classDef", "class", "style"].iter().any(|word| { self.cursor }.eat_spaced(word))
    }

    fn keyword(&mut self) -> Option<Keyword> {
        let top = self.open.is_empty();
        let cursor = &mut self.cursor;
        // Each keyword's second character is a letter, which settles most ids at once.
        let &[first, b'a'..=b'z' | b'A'..=b'Z', ..] = cursor.rest().as_bytes() else { return None };
        Some(match first.to_ascii_lowercase() {
            b's' if cursor.eat_spaced("state") => Keyword::State,
            b's' if cursor.eat_spaced("style") => Keyword::Style,
            b'c' if cursor.eat_spaced("classDef") => Keyword::ClassDef,
            b'c' if cursor.eat_spaced("class") => Keyword::Class,
            b'n' if cursor.eat_spaced("note") => Keyword::Note,
            _ if !top => return None,
            b'c' if cursor.eat_word("click") => Keyword::Click,
            b's' if cursor.eat_spaced("scale") => Keyword::Scale,
            b's' if cursor.eat_spaced("stateDiagram") => Keyword::Reserved,
            b's' if cursor.eat_spaced("stateDiagram-v2") => Keyword::Reserved,
            b'h' if cursor.eat_word("hide empty description") => Keyword::Hide,
            b'h' if cursor.eat_word("href") => Keyword::Reserved,
            b'd' if cursor.eat_word("default") => Keyword::Reserved,
            _ => return None,
        })
    }

    pub fn reserved(&self, start: usize) -> Diagnostic {
        let word = self.cursor.text_since(start).trim();
        Diagnostic::error(Code::Syntax, format!("`{word}` is a keyword, so it cannot be an id"))
            .at(self.cursor.since(start), "")
            .help(format!("give the state another id: `state \"{word}\" as id`"))
    }

    /// An id or `[*]`, where a keyword would be a mistake.
    fn checked_id(&mut self) -> Result<Mention<'a>, Diagnostic> {
        self.skip(false);
        let start = self.cursor.at;
        if self.keyword().is_some() { Err(self.reserved(start)) } else { self.id() }
    }

    fn id(&mut self) -> Result<Mention<'a>, Diagnostic> {
        let cursor = &mut self.cursor;
        let (start, rest) = (cursor.at, cursor.rest());
        if self.open.is_empty() && cursor.sees("\"") && rest[1..].contains('"') {
            return Err(cursor.expected("a state's id").help(NAME_IT));
        }
        if !cursor.eat("[*]") && (self.open.is_empty() || !cursor.sees("}")) {
            let ends = |&(at, c): &(usize, char)| match c {
                ':' | '-' | '{' => true,
                '@' | '%' => rest[at..].starts_with("@{") || rest[at..].starts_with("%%"),
                _ => c.is_whitespace(),
            };
            cursor.take(rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at));
        }
        if cursor.at > start {
            return Ok(Mention { id: cursor.text_since(start), span: cursor.since(start) });
        }
        let error = cursor.expected("a state's id");
        Err(match cursor.peek() {
            Some(b'-') if cursor.text[..start].ends_with(is_word) && !cursor.sees("--") => {
                error.help("an id cannot hold `-`: write `state \"a-b\" as a_b`")
            }
            Some(b'-') => {
                error.help("write each arrow as `from --> to: label`, on a line of its own")
            }
            Some(b':') => {
                error.help("a label needs text; in it, write a last or doubled `:` as `#58;`")
            }
            Some(b'{') => error.help("write a composite state as `state id {`"),
            _ => error,
        })
    }

    /// Passes a `:::class`, and the blanks after that.
    fn class(&mut self) -> Result<(), Diagnostic> {
        self.skip(false);
        if self.cursor.eat(":::") {
            self.checked_id()?;
            self.skip(false);
        }
        Ok(())
    }

    fn state_or_arrow(&mut self) -> Result<(), Diagnostic> {
        let start = self.cursor.at;
        let from = self.id()?;
        let mut end = self.cursor.at;
        self.class()?;
        let statement = if self.cursor.eat("-->") {
            let to = self.checked_id()?;
            end = self.cursor.at;
            self.class()?;
            let label = self.label(&mut end).unwrap_or_default();
            Statement::Arrow { from, to, label, span: self.cursor.body.span(start..end) }
        } else if self.cursor.eat("@{") {
            let data = self.cursor.take_until("}", self.cursor.at - 2)?;
            if data.split_whitespace().ne(["view:", "collapsed"]) {
                let message = "in a state diagram, `@{ … }` can only say `view: collapsed`";
                return Err(
                    Diagnostic::error(Code::Syntax, message).at(self.cursor.since(start), "")
                );
            }
            return Ok(());
        } else if let Some(text) = self.label(&mut end) {
            Statement::Description(
                Mention { span: self.cursor.body.span(start..end), ..from },
                text,
            )
        } else {
            Statement::State(from, Kind::Box)
        };
        self.emit(statement)
    }

    /// Takes `: text`, and moves `end` to its end. It stops at `;`, at `::` and at a last `:`.
    fn label(&mut self, end: &mut usize) -> Option<Text> {
        let mut ahead = self.cursor;
        let start = ahead.at + 1;
        let mut more = ahead.eat(":");
        while more {
            ahead.take_text(b":;\n");
            more = ahead
                .attempt(|it| it.eat(":") && !it.at_line_end() && !it.sees(":") && !it.sees(";"));
        }
        if ahead.at <= start {
            return None;
        }
        (self.cursor, *end) = (ahead, ahead.at);
        let text = ahead.text_since(start).trim();
        let shown = ahead.body.shown(text, false);
        if text.bytes().any(|byte| matches!(byte, b'%' | b'*')) {
            let span = ahead.since(Cursor { at: start, ..ahead }.spaced().at);
            self.warnings.extend(odd_label(text, &shown, span));
        }
        (!text.is_empty()).then_some(shown)
    }

    fn close(&mut self) -> Result<(), Diagnostic> {
        if let [outermost] = &self.open[..] {
            self.keep(outermost.brace, Extra::Group);
        }
        if let Some(Open { statement, last_divider: Some(divider), empty, .. }) = self.open.pop() {
            if empty {
                let message = "nothing follows this `--`, so Mermaid draws no regions here";
                self.warnings.push(misread(message, divider).help("remove it"));
            } else if let Statement::Open { concurrent, .. } = &mut self.pending[statement] {
                *concurrent = true;
            }
        }
        self.pending.push(Statement::Close);
        if self.open.is_empty() {
            self.pending.drain(..).try_for_each(|statement| self.builder.apply(statement))?;
        }
        Ok(())
    }
}
