//! The words that mean something in a list, other than as the names of states.

use crate::notations::wildcard::{self, Wildcard};
use crate::notations::words::{Words, among};

/// Signs by which authors cross out what must not happen.
pub const CROSSES: [char; 6] = ['❌', '✗', '✘', '✖', '🚫', '⛔'];

/// What makes a state, or ends one, where it stands in brackets.
const STARTS: &str = "create|created|creation|entry|launch|absent";
const ENDS: &str = "end|exit|done|deleted|removed|destroyed|gone|terminated|stop";
const DENIALS: &str = "not allowed|not permitted|not possible|not valid|forbidden|illegal|disallowed|\
                       prohibited|is invalid|is rejected|is blocked|never allowed";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Initial,
    Terminal,
}

impl Mark {
    /// The mark that a remark such as `(terminal)` is.
    pub fn of(remark: &str) -> Option<Self> {
        let said = words(remark);
        let terminal = (Words::Terminal.has(&said) && said != "end").then_some(Self::Terminal);
        terminal.or(among(&said, "initial|initial state|start state").then_some(Self::Initial))
    }

    /// The line that marks a box in this way.
    pub fn line(self) -> &'static str {
        match self {
            Self::Initial => "(initial)",
            Self::Terminal => "(terminal)",
        }
    }
}

/// Whether a sign is the end, rather than the lack of a target.
pub fn is_marker(sign: &str) -> bool {
    among(sign, "[*]|(*)|●|◉|...|…")
}

/// Without brackets, `new` or `start` is a state like any other.
pub fn is_start(text: &str, in_brackets: bool) -> bool {
    let said = words(text);
    Words::Nothing.has(&said) || in_brackets && (Words::Start.has(&said) || among(&said, STARTS))
}

pub fn is_end(text: &str) -> bool {
    among(&words(text), ENDS)
}

/// `terminal`, or in brackets also `(none - terminal)`.
pub fn says_terminal(text: &str, in_brackets: bool) -> bool {
    let said = words(text);
    among(&said, "terminal|terminal state")
        || in_brackets && said != "end" && Words::Terminal.is_in(text)
}

pub fn is_nothing(text: &str) -> bool {
    Words::Nothing.has(&words(text))
}

pub fn is_same(text: &str) -> bool {
    Words::Same.has(&words(text))
}

/// Whether a sentence says which states are the first or the last.
pub fn speaks_of_ends(text: &str) -> bool {
    Words::Terminal.is_in(text) || mentions(&words(text), "initial")
}

/// Whether a label says that its arrow must not happen.
pub fn denies(label: &str) -> bool {
    let said = words(label);
    mentions(&said, DENIALS) && said.split(' ').count() < 6 || Words::Forbidden.has(&said)
}

/// Whether a caption says that the arrows below it must not happen.
pub fn forbids(caption: &str) -> bool {
    let said = words(caption);
    let is_caption =
        caption.ends_with(':') || Words::Transition.is_in(caption) || !said.contains(' ');
    is_caption && Words::Forbidden.is_in(caption) && !Words::Others.is_in(caption)
}

/// Whether a caption says that the lines below it tell what some of the arrows do.
pub fn heads_effects(caption: &str) -> bool {
    among(&words(caption), "side effect|side effects|effects")
}

/// Whether the word before an arrow refuses it, as in `BLOCKED: a → b`, if it is no event.
pub fn refuses(word: &str) -> bool {
    forbids(word) || among(&words(word), "blocked|denied|never")
}

/// As [`wildcard::read`], but `[*]` is a marker.
pub fn wildcard(text: &str) -> Option<Option<Wildcard>> {
    wildcard::read(text).filter(|_| !is_marker(text))
}

/// Any text, spelled so that it stands for itself as a name or as a label.
pub fn literal(text: &str) -> String {
    format!("``{}``", text.replace('\\', "\\\\").replace('`', "\\`").replace('\n', "\\n"))
}

/// The text that the inside of a [`literal`] stands for.
pub fn unescaped(inside: &str) -> String {
    let mut chars = inside.chars();
    let next = || match chars.next()? {
        '\\' => chars.next().map(|c| if c == 'n' { '\n' } else { c }),
        c => Some(c),
    };
    std::iter::from_fn(next).collect()
}

/// The words of a text in lower case, with one blank between them.
fn words(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join(" ").to_lowercase()
}

fn mentions(said: &str, list: &str) -> bool {
    let said = format!(" {said} ");
    list.split('|').any(|item| said.contains(&format!(" {item} ")))
}
