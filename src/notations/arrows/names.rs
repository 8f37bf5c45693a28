//! What the terms of a list stand for: states, markers and wildcards.
//!
//! A name is *known* if the document's vocabulary has it, or if the list uses it more than once.
//! That settles where a name ends. It never decides whether there is an arrow.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::{Line, LineKind};
use super::syntax::{Form, Term};
use super::words::{self, Mark};
use crate::base::wording::quoted;
use crate::models::vocabulary::bare;
use crate::models::{Vocabulary, key};
use crate::notations::Words;
use crate::notations::wildcard::Wildcard;

/// More words than this are a sentence.
const LONGEST_NAME: usize = 6;
/// In prose, a run of up to this many words is tried as a name.
const WORDS_IN_A_MENTION: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Source,
    Target,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    State(String),
    /// The start as a source, and the end as a target.
    Marker,
    /// `(none)` as a target: no arrow.
    Nothing,
    /// `(terminal)` as a target: no arrow, and the source is an end.
    Terminal,
    /// The source again.
    Same,
    Any(Wildcard),
}

/// A place, and the words after it that are no part of its name.
#[derive(Debug, Clone)]
pub struct Named<'a> {
    pub place: Place,
    pub term: &'a Term<'a>,
    pub remark: &'a str,
}

pub struct Names<'a> {
    vocabulary: &'a Vocabulary,
    /// The keys that the list has without a remark, or with one that is the arrow's label.
    plain: FxHashSet<String>,
    /// How often it has each key as a source, and as a target.
    uses: FxHashMap<String, [usize; 2]>,
    /// Whether the vocabulary has one of the list's names, and whether it has one with a blank.
    pub has_twin: bool,
    has_phrases: bool,
    pub is_all_square: bool,
    /// Whether each name that the vocabulary has is in backticks of its own.
    is_all_code: bool,
}

impl<'a> Names<'a> {
    pub fn new(lines: &[Line], vocabulary: &'a Vocabulary) -> Self {
        let (plain, uses) = Default::default();
        let mut names = Self {
            vocabulary,
            plain,
            uses,
            has_twin: false,
            has_phrases: false,
            is_all_square: true,
            is_all_code: true,
        };
        let mut sources = FxHashSet::default();
        let mut last_targets = Vec::new();
        let with_remark = |term: &Term| key(&[term.name, term.remark.0].concat());
        for (at, line) in lines.iter().enumerate() {
            let is_source = lines.get(at + 1).is_some_and(|below| below.leading_sign().is_some());
            let statement = match &line.kind {
                LineKind::Arrows(statement) => statement,
                LineKind::Words(Some(statement)) if is_source => statement,
                _ => continue,
            };
            statement.first.iter().for_each(|term| names.learn(term, [1, 0]));
            for (number, step) in statement.steps.iter().enumerate() {
                let goes_on = usize::from(number + 1 < statement.steps.len());
                step.terms.iter().for_each(|term| names.learn(term, [goes_on, 1]));
            }
            sources.extend(statement.first.iter().map(with_remark));
            if let [only] = &statement.steps[..]
                && only.sign.label.is_none()
            {
                last_targets.extend(only.terms.iter().filter(|term| term.form != Form::Round));
            }
        }
        // In `Open → Shut (by hand)` the remark is the label, unless `Shut (by hand)` is a source.
        last_targets
            .retain(|term| !term.remark.0.is_empty() && !sources.contains(&with_remark(term)));
        names.plain.extend(last_targets.into_iter().map(|term| key(undressed(term))));
        names
    }

    fn learn(&mut self, term: &Term, [sources, targets]: [usize; 2]) {
        let name = undressed(term);
        let is_borrowed = self.vocabulary.contains(name);
        self.has_twin |= is_borrowed;
        self.has_phrases |= is_borrowed && name.contains(' ');
        self.is_all_code &= !is_borrowed || term.is_code;
        self.is_all_square &= matches!(term.form, Form::Square | Form::Marker);
        if term.remark.0.is_empty()
            && matches!(term.form, Form::Bare | Form::Square | Form::Literal)
        {
            self.plain.insert(key(name));
        }
        let uses = self.uses.entry(key(name)).or_default();
        *uses = [uses[0] + sources, uses[1] + targets];
    }

    pub fn is_borrowed(&self, name: &str) -> bool {
        !name.is_empty() && self.vocabulary.contains(name)
    }

    pub fn is_known(&self, name: &str) -> bool {
        self.is_borrowed(name) || self.uses(name).iter().sum::<usize>() > 1
    }

    /// Whether `name`, which is a part of some longer text, is a state by itself.
    pub fn stands_alone(&self, name: &str) -> bool {
        self.is_borrowed(name) || self.plain.contains(&key(name))
    }

    fn uses(&self, name: &str) -> [usize; 2] {
        self.uses.get(&key(name)).copied().unwrap_or_default()
    }

    pub fn is_target(&self, name: &str) -> bool {
        self.is_borrowed(name) || self.uses(name)[1] > 0
    }

    /// The state that a title is about, as `2. From Open (initial)` and `The Open state` are.
    pub fn titled(&self, title: &str) -> Option<Place> {
        let lists = [Words::State, Words::From, Words::Transition, Words::Allowed, Words::Filler];
        let is_own = |word: &&str| {
            word.contains(char::is_alphabetic)
                && !lists.iter().any(|list| list.has(&word.to_lowercase()))
        };
        let words = bare(title).split([' ', '`', '*', ':']).filter(is_own);
        Some(Vec::from_iter(words).join(" "))
            .filter(|name| self.stands_alone(name))
            .map(Place::State)
    }

    fn is_on_both_sides(&self, name: &str) -> bool {
        !self.uses(name).contains(&0)
    }

    /// The states that some prose names, each once, in order.
    pub fn mentioned(&self, text: &str) -> Vec<String> {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
        let words: Vec<_> = words.filter(|word| word.contains(char::is_alphanumeric)).collect();
        let (mut found, mut rest) = (Vec::<String>::new(), &words[..]);
        // Callers only tell none, one and several apart.
        while !rest.is_empty() && found.len() < 2 {
            let runs =
                (1..=WORDS_IN_A_MENTION.min(rest.len())).rev().map(|n| (n, rest[..n].join(" ")));
            let (length, name) = runs.into_iter().find(|(_, run)| self.stands_alone(run)).unzip();
            found.extend(name.filter(|name| found.iter().all(|known| key(known) != key(name))));
            rest = &rest[length.unwrap_or(1)..];
        }
        found
    }

    /// Whether a term is plain words in a list whose states are all in backticks.
    pub fn lacks_marks(&self, term: &Term) -> bool {
        self.has_twin && self.is_all_code && !term.is_code
    }

    /// Whether a term between two arrows is their label, as in `Draft → (submit) → Review`.
    pub fn is_label(&self, term: &Term, before: &[Place]) -> bool {
        term.form == Form::Round
            && !matches!(before, [Place::State(name), ..] if name.starts_with('('))
            && !self.stands_alone(undressed(term))
    }

    /// What a list of terms stands for, or why that is not clear. `text` is that of the list.
    pub fn places<'t>(
        &self,
        text: &'t str,
        terms: &'t [Term<'t>],
        side: Side,
    ) -> Result<Vec<Named<'t>>, String> {
        let [first, ..] = terms else { return Ok(Vec::new()) };
        let last = terms.last().unwrap_or(first);
        let whole = &text[first.range.start..last.extent().end];
        let one = |place, remark| Ok(vec![Named { place, term: first, remark }]);
        if first.form != Form::Literal
            && !self.is_on_both_sides(first.name)
            && !self.is_borrowed(first.name)
            && let Some(wildcard) = words::wildcard(whole)
        {
            let is_clear = |wildcard: &Wildcard| {
                side == Side::Source && wildcard.except.iter().all(|name| self.stands_alone(name))
            };
            let unclear = || format!("it is not clear which states {} stands for", quoted(whole));
            return one(Place::Any(wildcard.filter(is_clear).ok_or_else(unclear)?), "");
        }
        // `(none, it is final)` is no list of states.
        if first.in_parentheses
            && side == Side::Target
            && !terms.iter().all(|it| self.is_known(it.name))
        {
            if words::says_terminal(first.name, true)
                || terms.iter().any(|it| words::is_nothing(it.name))
            {
                let is_terminal = words::says_terminal(whole, true);
                return one(if is_terminal { Place::Terminal } else { Place::Nothing }, "");
            } else if let Some(phrase) =
                terms.iter().find(|it| it.follows_comma() && it.name.contains(' '))
            {
                return Err(no_state(phrase.name));
            }
        }
        let joined = &text[first.range.start..last.range.end];
        if terms.len() > 1 && self.is_borrowed(joined) {
            return one(Place::State(joined.to_owned()), last.remark.0);
        }
        let mut places = Vec::new();
        for term in terms {
            match self.sign(term, side) {
                Some(place) => places.push(Named { place, term, remark: term.remark.0 }),
                None => self.states(text, term, &mut places)?,
            }
        }
        Ok(places)
    }

    /// The place of a term that is no state's name.
    fn sign(&self, term: &Term, side: Side) -> Option<Place> {
        let name = undressed(term);
        let is_set_off = term.form == Form::Round
            || term.in_parentheses
            || term.form == Form::Square && !self.is_all_square;
        let is_word = is_set_off || term.form == Form::Bare && name != name.to_uppercase();
        match (term.form, side) {
            (Form::Marker, Side::Target) if !words::is_marker(term.name) => Some(Place::Nothing),
            (Form::Marker, _) => Some(Place::Marker),
            _ if !is_word || self.is_on_both_sides(name) || self.is_borrowed(name) => None,
            (_, Side::Source) => words::is_start(name, is_set_off).then_some(Place::Marker),
            _ if words::says_terminal(name, is_set_off) => Some(Place::Terminal),
            _ if words::is_nothing(name) => Some(Place::Nothing),
            _ if words::is_same(name) => Some(Place::Same),
            _ => (is_set_off && words::is_end(name)).then_some(Place::Marker),
        }
    }

    fn states<'t>(
        &self,
        text: &'t str,
        term: &'t Term<'t>,
        places: &mut Vec<Named<'t>>,
    ) -> Result<(), String> {
        let mut add =
            |name: String, remark| places.push(Named { place: Place::State(name), term, remark });
        let (bare, remark, with_remark) = (undressed(term), term.remark.0, &text[term.extent()]);
        if term.form == Form::Literal {
            add(words::unescaped(bare), remark);
            return Ok(());
        }
        let led = Words::Lead.strip(bare).map(|rest| rest.trim_matches(['`', '*']));
        if let Some(state) = led.filter(|rest| self.stands_alone(rest) && !self.is_borrowed(bare)) {
            add(state.to_owned(), remark);
            return Ok(());
        }
        // `Stopped (by user)` is all name, unless `Stopped` is a state and it is not.
        let is_whole = || {
            self.is_borrowed(with_remark)
                || !self.stands_alone(bare)
                    && self.known_start(bare).is_none()
                    && !bare.contains('/')
        };
        if !remark.is_empty() && Mark::of(remark).is_none() && is_whole() {
            let name = with_remark.replace(['`', '*'], "");
            self.vet(bare)?;
            add(name, "");
            return Ok(());
        }
        // Parentheses and quotes are a part of the name, unless it also stands without them.
        let is_dressed = match term.form {
            Form::Square => self.is_borrowed(term.name),
            _ => !self.stands_alone(bare),
        };
        let name = if is_dressed { term.name } else { bare };
        if let Some((state, rest)) = self.known_start(name).filter(|_| term.form == Form::Bare) {
            add(state.to_owned(), &with_remark[name.len() - rest.len()..]);
            return Ok(());
        }
        for name in self.alternatives(name) {
            self.vet(name)?;
            add(name.replace("\\_", "_"), remark);
        }
        Ok(())
    }

    /// Refuses a name that is not known and looks like prose.
    fn vet(&self, name: &str) -> Result<(), String> {
        let is_strange = self.has_twin && !self.has_phrases && name.contains(' ');
        let is_prose = is_strange || name.split_whitespace().count() > LONGEST_NAME;
        let is_name = name.contains(char::is_alphanumeric) && (!is_prose || self.is_known(name));
        if is_name { Ok(()) } else { Err(no_state(name)) }
    }

    /// Parts a state from the words after it, as in `Loading only after a retry`.
    fn known_start<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str)> {
        let blanks = text.match_indices(' ').take(WORDS_IN_A_MENTION);
        let cuts = blanks.map(|(at, _)| (&text[..at], &text[at + 1..]));
        let is_cut = |(state, rest): &(&str, &str)| {
            state.contains(|c: char| c.is_uppercase() || c == '_')
                && rest.starts_with(char::is_lowercase)
                && rest.contains(' ')
                && (self.stands_alone(state) || state.contains('_') && !state.contains(' '))
        };
        cuts.filter(is_cut).last().filter(|_| !self.is_known(text))
    }

    /// `Done/Failed` is two states, and `I/O wait` is one.
    fn alternatives<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let slashed: Vec<_> = text.split('/').collect();
        let is_word = |part: &&str| part.chars().count() > 1 && !part.contains([' ', '(', ')']);
        let has_state = || slashed.iter().any(|part| self.stands_alone(part));
        if self.is_borrowed(text) || self.is_on_both_sides(text) && !has_state() {
            return vec![text];
        }
        if slashed.len() > 1 && slashed.iter().all(|part| is_word(part) || self.stands_alone(part))
        {
            return slashed;
        }
        let joined = [" OR ", " and ", " & "].map(|joiner| Vec::from_iter(text.split(joiner)));
        let are_states =
            |parts: &Vec<&str>| parts.len() > 1 && parts.iter().all(|part| self.stands_alone(part));
        joined.into_iter().find(are_states).unwrap_or(vec![text])
    }
}

pub fn no_state(name: &str) -> String {
    format!("it is not clear that {} is a state", quoted(name))
}

/// A term's name without its brackets or quotes.
pub fn undressed<'a>(term: &Term<'a>) -> &'a str {
    match term.form {
        Form::Bare | Form::Marker => term.name,
        Form::Literal => &term.name[2..term.name.len() - 2],
        Form::Square | Form::Round | Form::Quoted => {
            let mut inside = term.name.chars();
            inside.next();
            inside.next_back();
            inside.as_str().trim_matches([' ', '`', '*'])
        }
    }
}
