//! The table of notations. A new one is a folder beside this file, and a row here.

use super::context::{Context, Recognition};
use super::row::{Editor, Form, Row, Trait, Write, Writer};
use super::{abnf, arrows, ascii, code, dot, ebnf, mermaid, plantuml, table};
use crate::base::{Diagnostic, Excerpt};
use crate::models::{Model, directive};

/// The language that an encoding is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Notation {
    Abnf,
    Ebnf,
    /// A text diagram, with ASCII or Unicode strokes.
    Ascii,
    Mermaid,
    Table,
    /// A list of arrows, such as `Draft → Review, Dropped`.
    Arrows,
    /// A PlantUML state diagram.
    PlantUml,
    /// A Graphviz `digraph`.
    Dot,
    /// A transition table in source code, JSON or YAML.
    Code,
}

impl Notation {
    pub const ALL: [Self; 9] = [
        Self::Abnf,
        Self::Ebnf,
        Self::Ascii,
        Self::Mermaid,
        Self::Table,
        Self::Arrows,
        Self::PlantUml,
        Self::Dot,
        Self::Code,
    ];

    pub(super) fn row(self) -> &'static Row {
        match self {
            Self::Abnf => &Row {
                name: "abnf",
                noun: "grammar",
                tags: &["abnf", "abnf7230", "abnf9110"],
                shared_tags: &[],
                comments: &[(";", "")],
                headers: &[],
                traits: &[Trait::IsGrammar],
                turn: 30,
                recognize: |text, c| (c.is_file && abnf::read(text, c).is_ok()).into(),
                read: |text, c| abnf::read(text, c).map(Model::Grammar).map(Some),
                edit: None,
                writers: &[Writer {
                    name: "abnf",
                    form: Form::Rules,
                    suits: |_, _| true,
                    write: Write::Grammar(|grammar, w| abnf::write(grammar, w.old, w.limits)),
                }],
            },
            Self::Ebnf => &Row {
                name: "ebnf",
                noun: "EBNF grammar",
                tags: &["ebnf"],
                shared_tags: &[],
                comments: &[("(*", "*)"), ("/*", "*/")],
                headers: &[],
                traits: &[Trait::IsGrammar],
                turn: 40,
                recognize: |text, c| (c.is_file && ebnf::is_grammar(text, c)).into(),
                read: |text, c| ebnf::read(text, c).map(Model::Grammar).map(Some),
                edit: None,
                writers: &[Writer {
                    name: "ebnf",
                    form: Form::ExactRules,
                    suits: |_, _| true,
                    write: Write::Grammar(|grammar, w| {
                        ebnf::write(grammar, w.old, w.limits, w.warnings)
                    }),
                }],
            },
            Self::Ascii => &Row {
                name: "ascii",
                noun: "text diagram",
                tags: &["ascii", "ascii-art", "aasvg"],
                shared_tags: &[],
                comments: &[("#", "")],
                headers: &[],
                traits: &[
                    Trait::RepeatsStates,
                    Trait::OmitsMarkers,
                    Trait::IsTraced,
                    Trait::UsesVocabulary,
                ],
                turn: 50,
                recognize: |text, c| ascii::is_flow_diagram(text, c).into(),
                read: |text, c| ascii::read(text, c).map(Model::Drawing).map(Some),
                edit: Some(ascii::edit),
                writers: &[
                    Writer {
                        name: "ascii",
                        form: Form::Boxes,
                        suits: |_, _| true,
                        write: Write::Drawing(|drawing, w| {
                            ascii::write(drawing, ascii::Strokes::Ascii, w)
                        }),
                    },
                    Writer {
                        name: "unicode",
                        form: Form::Boxes,
                        suits: |old, in_rfc| {
                            old.text().contains(|c| matches!(c, '\u{2500}'..='\u{257f}'))
                                || (old.text().trim().is_empty() && !in_rfc)
                        },
                        write: Write::Drawing(|drawing, w| {
                            ascii::write(drawing, ascii::Strokes::Unicode, w)
                        }),
                    },
                ],
            },
            Self::Mermaid => &Row {
                name: "mermaid",
                noun: "Mermaid diagram",
                tags: &["mermaid", "mmd"],
                shared_tags: &[],
                comments: &[("%%", "")],
                headers: &["flowchart", "graph", "stateDiagram", "railroad"],
                traits: &[Trait::HasIds, Trait::IsRendered],
                turn: 20,
                recognize: |text, c| matches!(mermaid::read(text, c), Ok(Some(_))).into(),
                read: mermaid::read,
                edit: Some(mermaid::edit),
                writers: &[
                    Writer {
                        name: "mermaid",
                        form: Form::StatesOrSteps,
                        suits: |_, _| true,
                        write: FLOWCHART,
                    },
                    Writer {
                        name: "mermaid-state",
                        form: Form::StateDiagram,
                        suits: |old, _| mermaid::form(old) == Some(mermaid::Form::State),
                        write: Write::Drawing(|drawing, w| {
                            Ok(mermaid::write_state(drawing, w.warnings))
                        }),
                    },
                    Writer {
                        name: "mermaid-flowchart",
                        form: Form::Flowchart,
                        suits: |old, _| mermaid::form(old) == Some(mermaid::Form::Flowchart),
                        write: FLOWCHART,
                    },
                    Writer {
                        name: "mermaid-railroad",
                        form: Form::Rules,
                        suits: |old, _| mermaid::form(old) == Some(mermaid::Form::Railroad),
                        write: Write::Grammar(mermaid::rewrite_railroad),
                    },
                ],
            },
            Self::Table => &Row {
                name: "table",
                noun: "table",
                tags: &[],
                shared_tags: &["ascii"],
                comments: &[],
                headers: &[],
                traits: &[Trait::OmitsMarkers, Trait::UsesVocabulary],
                turn: 10,
                recognize: table::recognize,
                read: |text, c| table::read(text, c).map(Model::Drawing).map(Some),
                edit: Some(table::edit),
                writers: &[Writer {
                    name: "table",
                    form: Form::Transitions,
                    suits: |_, _| true,
                    write: Write::Drawing(|drawing, w| {
                        table::write(drawing, w.directives.columns.as_ref(), w.limits)
                    }),
                }],
            },
            Self::Arrows => &Row {
                name: "arrows",
                noun: "list of arrows",
                tags: &["arrows"],
                shared_tags: &["ascii"],
                comments: &[("#", "")],
                headers: &[],
                traits: &[Trait::OmitsMarkers, Trait::UsesVocabulary],
                turn: 45,
                recognize: |text, c| {
                    arrows::recognize(text, c, |c| c.is_tagged || ascii::is_flow_diagram(text, c))
                },
                read: |text, c| arrows::read(text, c).map(Model::Drawing).map(Some),
                edit: Some(arrows::edit),
                writers: &[Writer {
                    name: "arrows",
                    form: Form::Transitions,
                    suits: |_, _| true,
                    write: Write::Drawing(|drawing, _| Ok(arrows::write(drawing))),
                }],
            },
            Self::PlantUml => &Row {
                name: "plantuml",
                noun: "PlantUML diagram",
                tags: &["plantuml", "puml", "pu"],
                shared_tags: &[],
                comments: &[("'", "")],
                headers: &["@startuml"],
                traits: &[Trait::HasIds],
                turn: 1,
                recognize: |text, _| plantuml::is_marked(text).into(),
                read: plantuml::read,
                edit: Some(plantuml::edit),
                writers: &[Writer {
                    name: "plantuml",
                    form: Form::StateDiagram,
                    suits: |_, _| true,
                    write: Write::Drawing(|drawing, _| Ok(plantuml::write(drawing))),
                }],
            },
            Self::Dot => &Row {
                name: "dot",
                noun: "DOT graph",
                tags: &["dot", "gv", "graphviz"],
                shared_tags: &[],
                comments: &[("//", "")],
                headers: &["digraph"],
                traits: &[Trait::HasIds, Trait::OmitsMarkers],
                turn: 2,
                recognize: |text, _| dot::is_directed(text).into(),
                read: dot::read,
                edit: Some(dot::edit),
                writers: &[Writer {
                    name: "dot",
                    form: Form::Graph,
                    suits: |_, _| true,
                    write: Write::Drawing(|drawing, _| Ok(dot::write(drawing))),
                }],
            },
            Self::Code => &Row {
                name: "code",
                noun: "code",
                tags: &[],
                shared_tags: &[],
                comments: &[],
                headers: &[],
                traits: &[Trait::OmitsMarkers],
                turn: u8::MAX,
                // No block is code. A table is cut from its file by `code::tables`.
                recognize: |_, _| Recognition::No,
                read: |_, _| Ok(None),
                edit: None,
                writers: code::write::WRITERS,
            },
        }
    }

    /// The notation with this name, in any case, or why there is none.
    pub fn named(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|own| own.name().eq_ignore_ascii_case(name));
        found.ok_or(format!("the notations are {}", Self::ALL.map(Self::name).join(", ")))
    }

    /// The notation that a code block's tag or a file's extension names, in any case.
    pub fn tagged(tag: &str) -> Option<Self> {
        let has_tag = |row: &Row| row.tags.iter().any(|own| own.eq_ignore_ascii_case(tag));
        Self::ALL.into_iter().find(|notation| has_tag(notation.row()))
    }

    /// The notation that a block's content shows, else the one that it is `tagged` with. Without
    /// one, the error says whether to ask again with a vocabulary.
    pub fn of(
        text: &Excerpt,
        tagged: Option<Self>,
        context: &mut Context,
    ) -> Result<Self, Recognition> {
        if context.directives.columns.is_some() {
            return Ok(Self::Table);
        }
        let mut in_turn = Self::ALL;
        in_turn.sort_by_key(|notation| notation.row().turn);
        for notation in in_turn {
            let row = notation.row();
            if tagged.is_none_or(|tagged| row.shared_tags.contains(&tagged.name())) {
                // What a trial reading has to say is said again by the real one.
                let context = &mut Context { warnings: &mut Vec::new(), ..*context };
                match (row.recognize)(text, context) {
                    Recognition::Yes => return Ok(notation),
                    Recognition::Perhaps => return Err(Recognition::Perhaps),
                    Recognition::No => {}
                }
            }
        }
        tagged.ok_or(Recognition::No)
    }

    /// Gives `None` for valid text that describes no machine, such as a pie chart.
    pub fn read(self, text: &Excerpt, context: &mut Context) -> Result<Option<Model>, Diagnostic> {
        (self.row().read)(text, context)
    }

    pub fn editor(self) -> Option<Editor> {
        self.row().edit
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// What a message calls an encoding in this notation.
    pub fn noun(self) -> &'static str {
        self.row().noun
    }

    /// Whether authors give boxes ids beside their labels, as in `q[In stock?]`.
    pub fn has_ids(self) -> bool {
        self.row().traits.contains(&Trait::HasIds)
    }

    /// Whether every block in it is a grammar.
    pub fn is_grammar(self) -> bool {
        self.row().traits.contains(&Trait::IsGrammar)
    }

    /// Whether a state may be drawn twice, to save a long line.
    pub fn repeats_states(self) -> bool {
        self.row().traits.contains(&Trait::RepeatsStates)
    }

    /// Whether authors often leave the start and the ends unmarked.
    pub fn omits_markers(self) -> bool {
        self.row().traits.contains(&Trait::OmitsMarkers)
    }

    /// Whether it is a picture made of characters. Nothing in one can be escaped, and a box that
    /// no line touches may be a mere title.
    pub fn is_traced(self) -> bool {
        self.row().traits.contains(&Trait::IsTraced)
    }

    /// Whether the names of other blocks can change how it is read.
    pub fn uses_vocabulary(self) -> bool {
        self.row().traits.contains(&Trait::UsesVocabulary)
    }

    /// Whether a document's readers see a picture made from it, or an error if it has a fault.
    pub fn is_rendered(self) -> bool {
        self.row().traits.contains(&Trait::IsRendered)
    }

    /// Whether it stands in a code block, and not in a document's prose as a table does.
    pub fn is_fenced(self) -> bool {
        !self.row().tags.is_empty()
    }

    /// The comment line that holds a directive, such as `%% triglot: hide retry`. A notation
    /// without comments gets one of the document's, which goes just before the block.
    pub fn directive(self, text: &str) -> String {
        let (open, close) = self.row().comments.first().unwrap_or(&("<!--", "-->"));
        format!("{open} {} {text} {close}", directive::PREFIX).trim_end().to_owned()
    }

    /// `text` with a directive for it at its top, or below its header if it has one.
    pub fn with_directive(self, text: &str, directive: &str) -> String {
        let indent = if self.row().headers.is_empty() { "" } else { "    " };
        let gap = if self.is_fenced() { "" } else { "\n" };
        let comment = format!("{indent}{}{gap}", self.directive(directive));
        let headers = self.row().headers;
        let is_header =
            |line: &&str| headers.iter().any(|word| line.trim_start().starts_with(word));
        let mut lines: Vec<_> = text.lines().collect();
        let top = lines.iter().position(is_header).map_or(0, |header| header + 1);
        lines.insert(top, &comment);
        lines.join("\n") + "\n"
    }

    /// What follows the opener in a line that is all comment, in any notation.
    pub fn comment(line: &str) -> Option<&str> {
        let mut comments = Self::ALL.into_iter().flat_map(|notation| notation.row().comments);
        comments.find_map(|(opener, _)| line.trim_start().strip_prefix(opener))
    }
}

const FLOWCHART: Write =
    Write::Drawing(|drawing, w| Ok(mermaid::write_flowchart(drawing, w.warnings)));

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directive_is_written_as_a_comment_of_its_notation() {
        let lines = Notation::ALL.map(|notation| notation.directive("skip"));
        for expected in ["; triglot: skip", "(* triglot: skip *)", "<!-- triglot: skip -->"] {
            assert!(lines.iter().any(|line| line == expected), "{expected}");
        }
        assert_eq!(
            Notation::Mermaid.with_directive("graph TD\n    a --> b\n", "read both"),
            "graph TD\n    %% triglot: read both\n    a --> b\n"
        );
    }
}
