//! Sequence diagrams. Participants become nodes, messages arrows, and blocks the script.

use rustc_hash::FxHashMap;

use super::body::Body;
use super::cursor::{Cursor, misread};
use super::data::{self, Data};
use super::label::with_references;
use super::words::{brief, is_word, starts_any_case};
use crate::base::{Code, Diagnostic, Limit, Limits, Span};
use crate::models::Drawing;
use crate::models::drawing::{Arrow, Heads, Kind, Node, NodeId, Step};

const KEYWORDS: [&str; 26] = [
    "activate",
    "actor",
    "alt",
    "and",
    "autonumber",
    "box",
    "break",
    "create",
    "critical",
    "deactivate",
    "destroy",
    "else",
    "end",
    "left of",
    "loop",
    "note",
    "off",
    "opt",
    "option",
    "over",
    "par",
    "par_over",
    "participant",
    "rect",
    "right of",
    "sequenceDiagram",
];

/// These are keywords only before a participant's id.
const MENUS: [&str; 4] = ["details", "link", "links", "properties"];

/// A longer arrow comes before those that begin it.
const ARROWS: [&str; 26] = [
    "<<-->>", "<<->>", "-->>", "->>", "-->", "->", "--x", "-x", "--)", "-)", r"--|\", "--|/",
    r"--\\", "--//", r"-|\", "-|/", r"-\\", "-//", "/|--", r"\|--", "//--", r"\\--", "/|-", r"\|-",
    "//-", r"\\-",
];

const NAME_IT: &str = "give the participant a plain id: `participant id as Its name`";

pub fn read(
    body: &Body,
    limits: &Limits,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Drawing, Diagnostic> {
    let mut reader = Reader {
        cursor: Cursor::new(body),
        limits,
        warnings,
        drawing: Drawing::default(),
        ids: FxHashMap::default(),
        steps: Vec::new(),
        open: Vec::new(),
        active: FxHashMap::default(),
        boxes: FxHashMap::default(),
        created: None,
        destroyed: None,
    };
    reader.cursor.take_while(is_word);
    while reader.cursor.peek().is_some() {
        let start = reader.cursor.at;
        reader.statement()?;
        limits.check(Limit::Boxes, reader.drawing.nodes.len(), reader.cursor.since(start))?;
    }
    if let Some(block) = reader.open.last() {
        return Err(syntax(format!("this `{}` is never closed", block.keyword), block.span)
            .help("close it with a line `end`"));
    }
    reader.drawing.script = Some(reader.steps);
    Ok(reader.drawing)
}

/// A block whose `end` is still to come.
struct Block {
    keyword: &'static str,
    span: Span,
    /// The steps before the block.
    outer: Vec<Step>,
    branches: Vec<Vec<Step>>,
}

#[derive(Clone, Copy)]
struct Mention<'a> {
    id: &'a str,
    span: Span,
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    limits: &'a Limits,
    warnings: &'a mut Vec<Diagnostic>,
    drawing: Drawing,
    ids: FxHashMap<&'a str, NodeId>,
    /// The steps of the branch being read.
    steps: Vec<Step>,
    open: Vec<Block>,
    /// How many activations each participant has open.
    active: FxHashMap<&'a str, usize>,
    /// The `box` that holds each participant.
    boxes: FxHashMap<NodeId, Span>,
    /// Participants whose `create` or `destroy` waits for its message.
    created: Option<Mention<'a>>,
    destroyed: Option<Mention<'a>>,
}

impl<'a> Reader<'a> {
    fn statement(&mut self) -> Result<(), Diagnostic> {
        self.skip();
        let start = self.cursor.at;
        if self.cursor.peek().is_none() || self.cursor.eat("\n") || self.cursor.eat(";") {
            return Ok(());
        }
        let keyword = self.keyword();
        if let Some(block) = self.open.last().filter(|block| block.keyword == "box")
            && !matches!(keyword, Some("participant" | "actor" | "destroy" | "end"))
        {
            self.cursor.at = start;
            let error = self.cursor.expected("a participant or `end`");
            return Err(error.at(block.span, "a box holds only participants"));
        }
        match keyword {
            Some(
                word @ ("loop" | "opt" | "alt" | "par" | "par_over" | "critical" | "break" | "rect"
                | "box"),
            ) => {
                return self.begin(word, start);
            }
            Some(word @ ("else" | "and" | "option")) => return self.branch(word, start),
            Some("end") => return self.end(start),
            Some("participant" | "actor") => _ = self.participant()?,
            Some("create") => self.create()?,
            Some("destroy") => self.destroyed = Some(self.declared_id()?),
            Some("activate") => {
                let id = self.declared_id()?.id;
                *self.active.entry(id).or_default() += 1;
            }
            Some("deactivate") => {
                let participant = self.declared_id()?;
                self.deactivate(participant)?;
            }
            Some("note") => self.note()?,
            Some("autonumber") => {
                self.skip();
                let _ = self.cursor.eat_word("off") || (self.number() && self.number());
            }
            Some(word) if MENUS.contains(&word) => {
                let participant = self.id()?;
                self.mention(participant);
                self.text()?;
            }
            Some(word) => return Err(reserved(word, self.cursor.since(start))),
            None if self.title() || self.cursor.accessibility()? => return Ok(()),
            None if self.stray_mark() => return Ok(()),
            None => self.message()?,
        }
        self.skip();
        if self.cursor.at_line_end() || self.cursor.sees(";") {
            return Ok(());
        }
        Err(self.cursor.expected("the end of the line"))
    }

    /// Passes blanks and a comment, within the line.
    fn skip(&mut self) {
        self.cursor.blanks();
        if self.cursor.sees_hash_comment() || (self.cursor.sees("%") && !self.cursor.sees("%{")) {
            self.cursor.take_line();
        }
    }

    fn keyword(&mut self) -> Option<&'static str> {
        let cursor = &mut self.cursor;
        KEYWORDS.into_iter().find(|word| cursor.eat_word(word)).or_else(|| {
            let begins_id = |c: char| !c.is_whitespace() && !r"/\+()<>:,;-".contains(c);
            let menu = |it: &mut Cursor, word| {
                it.eat_any_case(word) && it.blanks() && it.rest().starts_with(begins_id)
            };
            MENUS.into_iter().find(|word| cursor.attempt(|it| menu(it, word)))
        })
    }

    fn number(&mut self) -> bool {
        self.skip();
        self.cursor.attempt(|cursor| {
            let digits = cursor.take_while(|c| c.is_ascii_digit() || c == '.');
            let decimals = digits.split_once('.').map(|(_, decimals)| decimals);
            let well_formed =
                decimals.is_none_or(|it| matches!(it.len(), 1 | 2) && !it.contains('.'));
            !digits.is_empty() && well_formed && (cursor.at_line_end() || cursor.sees(" "))
        })
    }

    fn title(&mut self) -> bool {
        self.cursor.attempt(|cursor| {
            (cursor.eat_any_case("title:") || cursor.eat_any_case("title"))
                && cursor.take_char().starts_with(char::is_whitespace)
                && !cursor.take_text(b"#;\n").is_empty()
        })
    }

    /// Passes a character that begins nothing, as Mermaid does.
    fn stray_mark(&mut self) -> bool {
        let stray = self.cursor.rest().starts_with(['/', '\\', '(', ')', '<', '>'])
            && !self.cursor.sees("()")
            && arrow(&mut { self.cursor }).is_none();
        stray && !self.cursor.take_char().is_empty()
    }

    fn begin(&mut self, keyword: &'static str, start: usize) -> Result<(), Diagnostic> {
        self.cursor.take_text(b"#;\n");
        let (span, outer) = (self.cursor.since(start), std::mem::take(&mut self.steps));
        self.open.push(Block { keyword, span, outer, branches: Vec::new() });
        self.limits.check(Limit::Nesting, self.open.len(), span)
    }

    fn branch(&mut self, keyword: &str, start: usize) -> Result<(), Diagnostic> {
        let owner = match keyword {
            "else" => "alt",
            "and" => "par",
            _ => "critical",
        };
        let Some(block) = self.open.last_mut().filter(|block| block.keyword.starts_with(owner))
        else {
            let message = format!("`{keyword}` can only stand directly inside `{owner}`");
            return Err(syntax(message, self.cursor.since(start)));
        };
        block.branches.push(std::mem::take(&mut self.steps));
        self.cursor.take_text(b"#;\n");
        Ok(())
    }

    fn end(&mut self, start: usize) -> Result<(), Diagnostic> {
        let Some(Block { keyword, outer, mut branches, .. }) = self.open.pop() else {
            return Err(
                syntax("this `end` closes nothing", self.cursor.since(start)).help("remove it")
            );
        };
        let last = std::mem::replace(&mut self.steps, outer);
        match keyword {
            "loop" => self.steps.push(Step::Loop(last)),
            "opt" => self.steps.push(Step::Opt(last)),
            "break" => self.steps.push(Step::Break(last)),
            "rect" | "box" => self.steps.extend(last),
            _ => {
                branches.push(last);
                self.steps.push(if keyword.starts_with("par") {
                    Step::Par(branches)
                } else {
                    Step::Alt(branches)
                });
            }
        }
        Ok(())
    }

    fn mention(&mut self, participant: Mention<'a>) -> NodeId {
        *self.ids.entry(participant.id).or_insert_with(|| {
            let label = self.cursor.body.shown(participant.id, false);
            self.drawing.add(Node::new(
                with_references(participant.id),
                Kind::Box,
                label,
                participant.span,
            ))
        })
    }

    /// The id after `participant`, `activate` and the like, where keywords are no bar.
    fn declared_id(&mut self) -> Result<Mention<'a>, Diagnostic> {
        let cursor = &mut self.cursor;
        cursor.blanks();
        let start = cursor.at;
        let mut ahead = *cursor;
        let whole = ahead.take_text(b"<>:,;@\n");
        let word = whole.split(char::is_whitespace).next().unwrap_or_default();
        let mut after = Cursor { at: start + word.len(), ..*cursor };
        let length = if after.space() && after.eat_spaced("as") || after.sees("@{") {
            word.len()
        } else if ahead.at_line_end() || ahead.sees(";") {
            whole.len()
        } else {
            whole.rfind('#').unwrap_or(0)
        };
        let id = cursor.take(length).trim_end();
        if id.is_empty() || id.starts_with('#') {
            return Err(ahead.expected("a participant's id").help(NAME_IT));
        }
        Ok(Mention { id, span: cursor.since(start) })
    }

    /// What follows `participant` or `actor`. Says whether the participant is new.
    fn participant(&mut self) -> Result<(Mention<'a>, bool), Diagnostic> {
        let start = { self.cursor }.spaced().at;
        let participant = self.declared_id()?;
        let mut alias = None;
        let mut data = Data::default();
        if self.cursor.attempt(|cursor| cursor.spaced().eat("@{")) {
            let opener = self.cursor.at - 2;
            data = Data::of_node(self.cursor.take_until("}", opener)?.trim()).map_err(|fault| {
                syntax("this `@{ … }` is not valid YAML", self.cursor.since(opener))
                    .note(fault.reason)
                    .help(data::HELP)
            })?;
        }
        if self.cursor.attempt(|cursor| cursor.blanks() && cursor.eat_word("as")) {
            alias = Some(self.text_to_line_end());
        }
        let new = !self.ids.contains_key(participant.id);
        let node = self.mention(participant);
        if let Some(text) =
            alias.filter(|&text| text != participant.id).or(data.get("alias")).or(alias)
        {
            self.drawing.nodes[node].label = self.cursor.body.shown(text, false);
            self.drawing.nodes[node].span = self.cursor.since(start);
        }
        if let Some(block) = self.open.last().filter(|block| block.keyword == "box") {
            let first = *self.boxes.entry(node).or_insert(block.span);
            if first != block.span {
                let error = syntax("a participant can be in only one box", participant.span);
                return Err(error.at(first, "it is already in this one"));
            }
        }
        Ok((participant, new))
    }

    fn create(&mut self) -> Result<(), Diagnostic> {
        self.skip();
        if !self.cursor.eat_word("participant") && !self.cursor.eat_word("actor") {
            return Err(self.cursor.expected("`participant` or `actor`"));
        }
        let (participant, new) = self.participant()?;
        if !new {
            let message =
                format!("`{}` exists already, so it cannot be created", brief(participant.id));
            return Err(
                syntax(message, participant.span).help("give the new participant another id")
            );
        }
        self.created = Some(participant);
        Ok(())
    }

    fn deactivate(&mut self, participant: Mention<'a>) -> Result<(), Diagnostic> {
        let open = self.active.entry(participant.id).or_default();
        *open = open.checked_sub(1).ok_or_else(|| {
            syntax(format!("`{}` is not active here", brief(participant.id)), participant.span)
                .help("Mermaid counts activations down the page, through every branch: remove this one")
        })?;
        Ok(())
    }

    fn note(&mut self) -> Result<(), Diagnostic> {
        self.skip();
        let over = self.cursor.eat_word("over");
        if !over && !self.cursor.eat_word("left of") && !self.cursor.eat_word("right of") {
            return Err(self.cursor.expected("`over`, `left of` or `right of`"));
        }
        let first = self.id()?;
        self.mention(first);
        if over && self.cursor.eat(",") {
            let second = self.id()?;
            self.mention(second);
        }
        self.text().map(drop)
    }

    /// The id in a message or a note. It may hold blanks, and a `-` that begins no arrow.
    fn id(&mut self) -> Result<Mention<'a>, Diagnostic> {
        self.skip();
        let start = self.cursor.at;
        if let Some(word) = self.keyword() {
            return Err(reserved(word, self.cursor.since(start)));
        }
        let numbered = self.number();
        let cursor = &mut self.cursor;
        if numbered || cursor.take_text(b"/\\()+<->:,;\n").is_empty() {
            cursor.at = start;
            return Err(cursor.expected("a participant's id").help(NAME_IT));
        }
        let stops =
            ["--", "-x", "-)", "-/", "-\\", "-|/", "-|\\", "/|-", "\\|-", "//-", "\\\\-", "()"];
        while !stops.iter().any(|stop| starts_any_case(cursor.rest(), stop))
            && cursor.attempt(|it| {
                it.eat("-");
                !it.take_text(b"+<->:,;\n").is_empty()
            })
        {}
        Ok(Mention { id: cursor.text_since(start).trim_end(), span: cursor.since(start) })
    }

    fn message(&mut self) -> Result<(), Diagnostic> {
        let start = self.cursor.at;
        let from = self.id()?;
        let central = self.cursor.eat("()");
        self.skip();
        let Some(arrow) = arrow(&mut self.cursor) else {
            let after_semicolon = self.cursor.text[..start].trim_end_matches(' ').ends_with(';');
            return Err(self.cursor.expected("an arrow such as `->>`").help(
                match after_semicolon {
                    true => "a `;` ends the statement before it: in text, write it as `#59;`",
                    false => "write a message on one line, as `from ->> to: text`",
                },
            ));
        };
        self.cursor.blanks();
        let mark = ["()", "+", "-"]
            .into_iter()
            .find(|&mark| (mark == "()" || !central) && self.cursor.eat(mark));
        let to = self.id()?;
        let label = self.text().map(|text| self.cursor.body.shown(text, false))?;
        let span = self.cursor.since(start);
        if self.cursor.sees("#") {
            let cut = self.cursor.at;
            self.cursor.take_line();
            let warning = misread(
                "Mermaid takes the rest of this message for a comment",
                self.cursor.since(cut),
            );
            self.warnings.push(warning.help("write `#` as `#35;`"));
        }
        self.check_lifelines(from, to)?;
        match mark {
            Some("+") => *self.active.entry(to.id).or_default() += 1,
            Some("-") => self.deactivate(from)?,
            _ => {}
        }
        let heads = if arrow.starts_with("<<") { Heads::Both } else { Heads::One };
        let (from, to) = (self.mention(from), self.mention(to));
        self.steps.push(Step::Message(self.drawing.arrows.len()));
        self.drawing.arrows.push(Arrow { heads, ..Arrow::new(from, to, label, span) });
        self.limits.check(Limit::Arrows, self.drawing.arrows.len(), span)
    }

    fn check_lifelines(&mut self, from: Mention, to: Mention) -> Result<(), Diagnostic> {
        let (waiting, rule) = if let Some(created) = self.created.take() {
            (
                (created.id != to.id).then_some(created),
                "the next message must go to a created participant",
            )
        } else {
            let missed = self.destroyed.take().filter(|it| it.id != from.id && it.id != to.id);
            (missed, "the next message must come from or go to a destroyed participant")
        };
        waiting.map_or(Ok(()), |it| {
            Err(syntax(rule, it.span).at(from.span.to(to.span), "this one does not"))
        })
    }

    /// `: text`.
    fn text(&mut self) -> Result<&'a str, Diagnostic> {
        if !self.cursor.eat(":") {
            return Err(self.cursor.expected("`:` and text"));
        }
        Ok(self.text_to_line_end())
    }

    fn text_to_line_end(&mut self) -> &'a str {
        let text = self.cursor.take_text(b"#;\n").trim();
        let setting = text.strip_prefix(':').unwrap_or(text);
        setting.strip_prefix("wrap:").or(setting.strip_prefix("nowrap:")).unwrap_or(text).trim()
    }
}

fn arrow(cursor: &mut Cursor) -> Option<&'static str> {
    ARROWS.into_iter().find(|arrow| cursor.eat_any_case(arrow))
}

fn syntax(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error(Code::Syntax, message).at(span, "")
}

fn reserved(word: &str, span: Span) -> Diagnostic {
    syntax(format!("`{word}` is a keyword, so it cannot begin an id"), span)
        .help(format!("give the participant another id: `participant id as {word}`"))
}
