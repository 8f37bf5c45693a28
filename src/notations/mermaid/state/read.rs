//! The syntax of state diagrams.
//!
//! Nothing has to part two statements, which is why `a b --> c` is a state and an arrow. Inside
//! braces a line end is only a blank, and fewer words are keywords.

use super::machine::{Machine, Mention, Statement};
use crate::base::{Code, Diagnostic, Limit, Limits, Span};
use crate::models::Drawing;
use crate::models::drawing::Kind;
use crate::notations::mermaid::body::Body;
use crate::notations::mermaid::cursor::{
    Cursor, Directions, brief, is_word, misread, starts_any_case, swallowed_by_direction,
};
use crate::notations::mermaid::extras::{Extra, Extras};
use crate::notations::mermaid::label::markdown_string;

pub const DIRECTIONS: [&str; 4] = ["TB", "BT", "LR", "RL"];

const PSEUDO_STATES: [(&str, Kind); 6] = [
    ("<<fork>>", Kind::Fork),
    ("<<join>>", Kind::Join),
    ("<<choice>>", Kind::Choice),
    ("[[fork]]", Kind::Fork),
    ("[[join]]", Kind::Join),
    ("[[choice]]", Kind::Choice),
];

const NAME_IT: &str = "give the state a one-word id: `state \"Its Name\" as id`";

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
        machine: Machine::new(body, limits),
        extras: Extras { header: cursor.text_since(body.start), ..Extras::default() },
        open: Vec::new(),
        pending: Vec::new(),
        declared: Vec::new(),
    };
    reader.statements()?;
    let Reader { machine, extras, declared, .. } = reader;
    for state in declared.iter().filter(|state| !machine.has(state.id)) {
        let id = brief(state.id);
        let warning = misread(format!("`state {id}` alone draws nothing"), state.span);
        warnings.push(warning.help(format!("write just `{id}`")));
    }
    Ok((machine.finish(warnings)?, extras))
}

#[derive(Clone, Copy, PartialEq)]
enum Keyword {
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
struct Open<'a> {
    id: &'a str,
    brace: usize,
    /// The index of its statement in [`Reader::pending`].
    statement: usize,
    last_divider: Option<Span>,
    /// No statement has come since the last `--`.
    empty: bool,
}

struct Reader<'a, 'w> {
    cursor: Cursor<'a>,
    limits: &'a Limits,
    warnings: &'w mut Vec<Diagnostic>,
    directions: Directions,
    machine: Machine<'a>,
    extras: Extras<'a>,
    open: Vec<Open<'a>>,
    /// What the open composites hold. Only its `}` tells whether a composite has regions.
    pending: Vec<Statement<'a>>,
    /// Each `state id` that stands alone.
    declared: Vec<Mention<'a>>,
}

impl<'a> Reader<'a, '_> {
    fn statements(&mut self) -> Result<(), Diagnostic> {
        // Where the last statement began and ended, and whether its line has had a warning.
        let (mut last, mut warned) = (self.cursor.body.start..self.cursor.at, false);
        loop {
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

    /// Passes blanks and comments. At top level a line end stops it, unless `lines` is set or, as
    /// in Mermaid, a blank comes before the line end.
    fn skip(&mut self, lines: bool) {
        loop {
            match self.cursor.peek() {
                Some(b'\n') if !lines && self.open.is_empty() => return,
                Some(b'#') if self.cursor.sees_hash_comment() => self.comment(),
                Some(b'%') if self.cursor.sees("%%") => self.comment(),
                Some(b'!'..=b'~') => return,
                _ if self.cursor.space() => {}
                _ => return,
            }
        }
    }

    fn comment(&mut self) {
        let start = self.cursor.at;
        let text = self.cursor.take_line();
        self.keep(start, Extra::Comment(text.trim_end()));
    }

    fn keep(&mut self, start: usize, extra: Extra<'a>) {
        self.extras.statements.push((self.cursor.since(start), extra));
    }

    fn emit(&mut self, statement: Statement<'a>) -> Result<(), Diagnostic> {
        if self.open.is_empty() {
            return self.machine.apply(statement);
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
            match swallowed_by_direction(text, self.cursor.since(start)) {
                Some(warning) => self.warnings.push(warning),
                None => self.keep(
                    start,
                    Extra::Direction(text, self.open.last().map(|open| open.id.to_owned())),
                ),
            }
            self.open.iter_mut().rev().take(1).for_each(|open| open.empty = false);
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
            self.keep(start, Extra::Setting(self.cursor.text_since(start)));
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

    fn reserved(&self, start: usize) -> Diagnostic {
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

    /// Passes a `:::class` after `state`, and the blanks after that.
    fn class(&mut self, state: Mention<'a>) -> Result<(), Diagnostic> {
        self.skip(false);
        let start = self.cursor.at;
        if self.cursor.eat(":::") {
            let class = self.checked_id()?.id;
            self.keep(start, Extra::Class { id: state.id, class });
            self.skip(false);
        }
        Ok(())
    }

    fn state_or_arrow(&mut self) -> Result<(), Diagnostic> {
        let start = self.cursor.at;
        let from = self.id()?;
        let mut end = self.cursor.at;
        self.class(from)?;
        let statement = if self.cursor.eat("-->") {
            let to = self.checked_id()?;
            end = self.cursor.at;
            self.class(to)?;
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
    fn label(&mut self, end: &mut usize) -> Option<String> {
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

    /// What follows `state`.
    fn declaration(&mut self, start: usize) -> Result<(), Diagnostic> {
        if let Some((length, marker, kind)) = pseudo_state({ self.cursor }.take_line()) {
            let id = self.cursor.take(length).trim();
            self.cursor.take(marker.len());
            let state = Mention { id, span: self.cursor.since(start) };
            if id.contains(char::is_whitespace) {
                let message = format!("Mermaid reads all of `{}` as the id", brief(id));
                self.warnings
                    .push(misread(message, state.span).help(format!("write `state id {marker}`")));
            }
            return self.emit(Statement::State(state, kind));
        }
        let mut ignored = Vec::new();
        loop {
            self.cursor.blanks();
            if self.cursor.at_line_end()
                || self.cursor.sees("%%")
                || self.cursor.sees_hash_comment()
            {
                break;
            }
            if self.cursor.sees("\"") {
                self.described(start)?;
                break;
            }
            if self.cursor.sees("{") || { self.cursor }.eat_spaced("as") {
                return Err(self.cursor.expected("a state's id").help(NAME_IT));
            }
            if ignored.is_empty() && names_composite_in_words(self.cursor) {
                let message = "the id of a composite state must be one word";
                self.cursor.take_line();
                return Err(Diagnostic::error(Code::Syntax, message)
                    .at(self.cursor.since(start), "")
                    .help(NAME_IT));
            }
            let word = self.cursor.at;
            let id = self.cursor.take_while(|c| c != '{' && !c.is_whitespace());
            let state = Mention { id, span: self.cursor.since(word) };
            if self.open_composite(state)? {
                break;
            }
            ignored.push(state);
        }
        match ignored[..] {
            [] => {}
            [state] => self.declared.push(state),
            [first, .., last] => self.warnings.push(
                misread(
                    "Mermaid draws nothing for these words after `state`",
                    first.span.to(last.span),
                )
                .help("describe a state as `id: text`, and do not use `state` as an id"),
            ),
        }
        Ok(())
    }

    /// `"text" as id`, and perhaps a `{`.
    fn described(&mut self, start: usize) -> Result<(), Diagnostic> {
        self.cursor.eat("\"");
        if self.cursor.sees("\"") {
            return Err(self
                .cursor
                .expected("a description")
                .help("for no text, write `\"#32;\"`"));
        }
        let written = self.cursor.take_until("\"", self.cursor.at - 1)?;
        let markdown = markdown_string(written);
        let text = self.cursor.body.shown(markdown.unwrap_or(written), markdown.is_some());
        self.cursor.blanks();
        if !self.cursor.attempt(|it| it.spaced().eat_spaced("as")) {
            return Err(self.cursor.expected("`as`").help(NAME_IT));
        }
        let line = { self.cursor }.take_while(|c| c != '\n' && c != '{');
        let name = self.cursor.take(line.find("%%").unwrap_or(line.len())).trim();
        let mut state = Mention { id: name, span: self.cursor.since(start) };
        if name.is_empty() {
            return Err(self.cursor.expected("a state's id"));
        }
        let mut more = None;
        if !self.sees_brace()
            && let Some((id, rest)) = name.split_once(':')
        {
            state.id = id.trim();
            more = rest.split(':').next().filter(|text| !text.is_empty());
            if let Some(class) = rest.strip_prefix("::") {
                self.keep(start, Extra::Class { id: state.id, class });
            }
        }
        if state.id.contains([' ', ';']) {
            let message = format!("Mermaid reads all of `{}` as the id", brief(state.id));
            self.warnings.push(misread(message, state.span).help(NAME_IT));
        }
        if !written.trim().is_empty() {
            self.emit(Statement::Description(state, text))?;
        }
        if let Some(more) = more {
            self.emit(Statement::Description(state, self.cursor.body.shown(more, false)))?;
        }
        if self.open_composite(state)? {
            Ok(())
        } else {
            self.emit(Statement::State(state, Kind::Box))
        }
    }

    /// Moves to the `{` after a state's id, if there is one. At top level it may be on the next line.
    fn sees_brace(&mut self) -> bool {
        let top = self.open.is_empty();
        self.cursor.attempt(|cursor| {
            cursor.blanks();
            if top && cursor.eat("\n") && !cursor.sees("\n") {
                cursor.space();
            }
            cursor.sees("{")
        })
    }

    fn open_composite(&mut self, state: Mention<'a>) -> Result<bool, Diagnostic> {
        if !self.sees_brace() {
            return Ok(false);
        }
        let (brace, statement) = (self.cursor.at, self.pending.len());
        self.cursor.eat("{");
        self.open.push(Open { id: state.id, brace, statement, last_divider: None, empty: true });
        self.limits.check(Limit::Nesting, self.open.len(), state.span)?;
        self.pending.push(Statement::Open { state, concurrent: false });
        Ok(true)
    }

    fn close(&mut self) -> Result<(), Diagnostic> {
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
            self.pending.drain(..).try_for_each(|statement| self.machine.apply(statement))?;
        }
        Ok(())
    }

    /// What follows `note`.
    fn note(&mut self, start: usize) -> Result<(), Diagnostic> {
        let cursor = &mut self.cursor;
        if cursor.eat("\"") {
            cursor.take_until("\"", cursor.at - 1)?;
            cursor.space();
            if !cursor.eat_any_case("as") {
                return Err(cursor.expected("`as`"));
            }
            cursor.take_line();
            self.keep(start, Extra::Setting(self.cursor.text_since(start)));
            return Ok(());
        }
        if !cursor.eat_word("left of") && !cursor.eat_word("right of") {
            let error = cursor.expected("`left of` or `right of`");
            return Err(error.help("write `note right of id: text`; `note` cannot be an id"));
        }
        cursor.space();
        let (before, id_start) = (cursor.text_since(start), cursor.at);
        let id = cursor.take_while(|c| !matches!(c, ':' | '-') && !c.is_whitespace());
        if id.is_empty() {
            return Err(cursor.expected("a state's id"));
        }
        let (state, id_end) = (Mention { id, span: cursor.since(id_start) }, cursor.at);
        let one_line = cursor.attempt(|it| {
            it.space();
            it.eat(":") && !it.take_text(b":;\n").is_empty()
        });
        if one_line && cursor.sees(":") {
            let help = "write `:` as `#58;`, or put the text between `note …` and `end note` lines";
            return Err(cursor.expected("the end of the note").help(help));
        }
        let mut closed = one_line;
        while !closed {
            cursor.take_line();
            if !cursor.space() {
                return Err(cursor.unclosed(start..id_end, "end note"));
            }
            closed = cursor.eat_word("end note");
        }
        self.keep(start, Extra::About { before, ids: id, after: self.cursor.text_since(id_end) });
        self.emit(Statement::State(state, Kind::Box))
    }

    /// A statement that only changes how the diagram looks.
    fn decoration(&mut self, keyword: Keyword, start: usize) -> Result<(), Diagnostic> {
        let after_keyword = self.cursor;
        let cursor = &mut self.cursor;
        cursor.blanks();
        let (before, ids_start) = (cursor.text_since(start), cursor.at);
        let mut ids = "";
        let quoted = |cursor: &mut Cursor| {
            cursor.blanks();
            cursor.eat("\"") && cursor.take_until("\"", start).is_ok()
        };
        let (well_formed, form) = match keyword {
            Keyword::Hide => (true, ""),
            Keyword::Scale => {
                let width = !cursor.take_while(|c| c.is_ascii_digit()).is_empty();
                (width && cursor.space() && cursor.eat_word("width"), "scale 350 width")
            }
            Keyword::ClassDef => {
                (!cursor.take_while(is_word).is_empty() && cursor.space(), "classDef name fill:red")
            }
            Keyword::Style => {
                ids = cursor.take_while(|c| is_word(c) || c == ',');
                (!ids.is_empty() && cursor.space(), "style id fill:red")
            }
            Keyword::Class => {
                let mut more = !cursor.take_while(is_word).is_empty();
                while more {
                    more = cursor
                        .attempt(|it| it.eat(",") && !it.spaced().take_while(is_word).is_empty());
                }
                ids = cursor.text_since(ids_start);
                (!ids.is_empty(), "class id name")
            }
            Keyword::Click => {
                ids = cursor.take_while(|c| !matches!(c, ':' | '-' | '{') && !c.is_whitespace());
                cursor.blanks();
                (
                    (cursor.eat_word("href") || quoted(cursor)) && quoted(cursor),
                    "click id href \"url\"",
                )
            }
            _ => return Err(self.reserved(start)),
        };
        if !well_formed {
            if after_keyword.rest().trim_start().starts_with(['-', ':']) {
                self.cursor = after_keyword;
                return Err(self.reserved(start));
            }
            return Err(cursor.expected(&format!("a statement like `{form}`")));
        }
        if matches!(keyword, Keyword::ClassDef | Keyword::Class | Keyword::Style) {
            cursor.take_line();
        }
        let extra = match ids {
            "" => Extra::Setting(cursor.text_since(start)),
            _ => Extra::About { before, ids, after: cursor.text_since(ids_start + ids.len()) },
        };
        self.keep(start, extra);
        Ok(())
    }
}

/// For a line that holds `<<fork>>` or the like: where that is, its spelling and its meaning.
fn pseudo_state(line: &str) -> Option<(usize, &'static str, Kind)> {
    PSEUDO_STATES.iter().find_map(|&(marker, kind)| {
        let mut places = line.rmatch_indices(['<', '[']).map(|(at, _)| at);
        places.find(|&at| starts_any_case(&line[at..], marker)).map(|at| (at, marker, kind))
    })
}

/// Whether two words come next, with a `{` later on the line of the second.
fn names_composite_in_words(mut cursor: Cursor) -> bool {
    !cursor.take_while(is_word).is_empty()
        && cursor.space()
        && cursor.rest().starts_with(is_word)
        && cursor.take_line().contains('{')
}

/// A warning for a label that Mermaid shows otherwise than its author is likely to have meant.
fn odd_label(written: &str, shown: &str, span: Span) -> Option<Diagnostic> {
    let first_star = written.find('*').map(|at| &written[..at]);
    if written.contains("%%") {
        let warning = misread("Mermaid shows this comment as part of the label", span);
        Some(warning.help("put the comment on a line of its own"))
    } else if first_star
        .is_some_and(|before| before.ends_with(|c: char| c.is_alphanumeric() || "})]".contains(c)))
        && shown.matches('*').count() < written.matches('*').count()
    {
        let message = format!("Mermaid takes `*` for emphasis, and shows `{}`", brief(shown));
        Some(misread(message, span).help("write `*` as `#42;`"))
    } else {
        None
    }
}

/// A warning for a statement that shares its line with the one before.
fn crowded(mut cursor: Cursor, previous: &str) -> Diagnostic {
    let start = cursor.at;
    let semicolon = cursor.sees(";");
    let rest = brief(cursor.take_line());
    let span = cursor.since(start);
    if semicolon {
        misread(format!("Mermaid ends the text at `;`, and reads `{rest}` as states"), span)
            .help("write `;` as `#59;`, or leave it out")
    } else if previous.eq_ignore_ascii_case("direction") || previous.starts_with("stateDiagram") {
        misread(format!("Mermaid reads `{rest}` as a state"), span)
            .help("set the direction with a line `direction TB`, or `BT`, `LR` or `RL`")
    } else {
        let previous = brief(previous);
        misread(format!("Mermaid reads `{previous}` and `{rest}` as separate statements"), span)
            .help(NAME_IT)
    }
}
