//! Short lists of words in many languages, such as those for "none" and "any". They are data, and
//! stand in `words.txt`.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// The most words in one phrase of a list.
const LONGEST_PHRASE: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Words {
    State,
    /// Other names for a state machine, such as "lifecycle".
    Machine,
    Transition,
    /// The heading of a column of sources.
    From,
    /// The heading of a column of targets.
    To,
    /// As `To`, but so short that it counts only after a `From` that is not English.
    Into,
    /// As `From`, but only beside a word for state, as in "old status".
    Old,
    /// As `To`, but only beside a word for state.
    New,
    Allowed,
    /// Words that add nothing to a heading.
    Filler,
    Event,
    Guard,
    Action,
    Nothing,
    Any,
    /// Not terminal.
    Live,
    /// The state does not change.
    Same,
    Start,
    Terminal,
    /// What stands between two names in a list.
    Or,
    Yes,
    No,
    Forbidden,
    /// Words for what is left out, as in "all others are forbidden".
    Others,
    /// Words that introduce a part of a machine.
    Sketch,
    /// Words that undo those, as in "a complete example".
    Whole,
    /// Words that introduce an earlier or a possible design.
    Version,
    /// Words that make a sketch of a single path, as in "the primary lifecycle".
    Usual,
    /// Headings over runs that only illustrate a machine, such as "Scenarios".
    Story,
    /// What may stand before a target, as in "back to Idle".
    Lead,
    /// The usual names of states that nothing leaves.
    Outcome,
}

impl Words {
    /// Whether `phrase` is in the list. It must be in lower case, with one blank between words.
    pub fn has(self, phrase: &str) -> bool {
        LISTS.phrases.get(phrase).is_some_and(|lists| lists.contains(&self))
    }

    /// Whether `text` holds a phrase of the list, in any case.
    pub fn is_in(self, text: &str) -> bool {
        self.find(text).is_some()
    }

    /// Where `text` holds a phrase of the list: the first, and of those the longest.
    pub fn find(self, text: &str) -> Option<Range<usize>> {
        let spaced = self.find_spaced(text);
        let unspaced = LISTS.unspaced.iter().filter(|(_, list)| *list == self);
        let unspaced = (!text.is_ascii()).then_some(unspaced).into_iter().flatten();
        let found = unspaced.filter_map(|(word, _)| text.find(word).map(|at| at..at + word.len()));
        found.chain(spaced).min_by_key(|range| (range.start, usize::MAX - range.end))
    }

    /// What follows a phrase of the list that `text` begins with.
    pub fn strip(self, text: &str) -> Option<&str> {
        self.find(text).filter(|found| found.start == 0).map(|found| text[found.end..].trim_start())
    }

    /// `text` without the first few phrases of the list, and with one blank between its words.
    pub fn remove(self, text: &str) -> String {
        const MOST: usize = 4;
        let mut rest = text.to_owned();
        for _ in 0..MOST {
            let Some(found) = self.find(&rest) else { break };
            rest.replace_range(found, " ");
        }
        rest.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn find_spaced(self, text: &str) -> Option<Range<usize>> {
        let mut phrase = String::new();
        let mut words = word_ranges(text);
        while let Some(first) = words.next() {
            phrase.clear();
            let mut found = None;
            for word in [first.clone()].into_iter().chain(words.clone()).take(LONGEST_PHRASE) {
                push_lowercase(&mut phrase, &text[word.clone()]);
                let Some(lists) = LISTS.phrases.get(&*phrase) else { break };
                found = lists.contains(&self).then_some(first.start..word.end).or(found);
                phrase.push(' ');
            }
            if found.is_some() {
                return found;
            }
        }
        None
    }
}

/// Whether `phrase` is one of those that `list` has between bars.
pub fn among(phrase: &str, list: &str) -> bool {
    phrase.len() <= list.len()
        && list.as_bytes().split(|&byte| byte == b'|').any(|listed| listed == phrase.as_bytes())
}

#[derive(Default)]
struct Lists {
    /// The lists that hold each phrase. The beginning of a longer phrase is here too, with none.
    phrases: FxHashMap<&'static str, Vec<Words>>,
    /// Phrases that may be found inside a word, since their script joins words without blanks.
    unspaced: Vec<(&'static str, Words)>,
}

/// In the order of `words.txt`.
const ALL: [Words; 31] = {
    use Words::*;
    [
        State, Machine, Transition, From, To, Into, Old, New, Allowed, Filler, Event, Guard,
        Action, Nothing, Any, Live, Same, Start, Terminal, Or, Yes, No, Forbidden, Others, Sketch,
        Whole, Version, Usual, Story, Lead, Outcome,
    ]
};

static LISTS: LazyLock<Lists> = LazyLock::new(|| {
    let mut lists = Lists::default();
    for (list, section) in ALL.into_iter().zip(sections()) {
        for phrase in section.lines().skip(1).flat_map(|line| line.split(", ")) {
            for (end, _) in phrase.match_indices(' ') {
                lists.phrases.entry(&phrase[..end]).or_default();
            }
            lists.phrases.entry(phrase).or_default().push(list);
            lists.unspaced.extend(phrase.starts_with(is_unspaced).then_some((phrase, list)));
        }
    }
    lists
});

fn sections() -> impl Iterator<Item = &'static str> {
    include_str!("words.txt").split("\n[").skip(1).map(str::trim)
}

/// Thai, Chinese, Japanese and Korean.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{d7af}')
}

fn push_lowercase(phrase: &mut String, word: &str) {
    if word.is_ascii() {
        phrase.push_str(word);
        phrase.make_ascii_lowercase();
    } else {
        phrase.push_str(&word.to_lowercase());
    }
}

fn word_ranges(text: &str) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(char::is_alphanumeric)?;
        end = text[start..].find(|c: char| !c.is_alphanumeric()).map_or(text.len(), |n| start + n);
        Some(start..end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_has_each_list_in_order() {
        let names: Vec<_> = sections().filter_map(|section| section.split(']').next()).collect();
        assert_eq!(names, ALL.map(|list| format!("{list:?}")));
        for phrase in LISTS.phrases.keys() {
            assert!(phrase.split(' ').count() <= LONGEST_PHRASE, "{phrase}");
            assert_eq!(*phrase, phrase.trim().to_lowercase());
        }
    }

    #[test]
    fn a_phrase_is_found_between_words_or_in_an_unspaced_script() {
        assert_eq!(Words::Sketch.find("The **Happy-Path**:"), Some(6..16));
        assert_eq!(Words::Sketch.find("An unhappy path, happy or not"), None);
        assert_eq!(Words::State.remove("当前状态"), "当前");
        assert_eq!(Words::State.remove("état de départ"), "de départ");
        assert!(Words::Nothing.has("aucun") && !Words::Nothing.has("no"));
    }
}
