//! Which symbol of a spec an event is.
//!
//! An event is matched by key, as a label is. Where one key stands for several symbols, spelling
//! and quotes decide, and an event that they do not decide is no symbol at all.

use rustc_hash::FxHashMap;

use crate::meaning::{Form, Symbol};
use crate::models::key;

/// The number of a symbol, in key order. Those of whole labels follow.
pub type Event = u32;

#[derive(Debug)]
pub struct Events {
    symbols: Vec<Symbol>,
    /// How to write each event in a log, and then each label.
    names: Vec<String>,
    /// By the form that messages show, which for a string or a range is its ABNF.
    by_form: FxHashMap<String, Event>,
    by_key: FxHashMap<String, Vec<Event>>,
    labels: FxHashMap<String, Event>,
}

impl Events {
    pub fn new(symbols: Vec<Symbol>) -> Self {
        let (mut by_form, mut by_key) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for (event, symbol) in (0..).zip(&symbols) {
            by_form.entry(symbol.shown()).or_insert(event);
            by_key.entry(symbol.key.clone()).or_default().push(event);
        }
        let mut events =
            Self { symbols, names: Vec::new(), by_form, by_key, labels: FxHashMap::default() };
        let name = |(event, symbol): (Event, &Symbol)| {
            let bare = &symbol.spelling;
            let will_do = !bare.contains(char::is_control) && events.find(bare) == Some(event);
            if will_do { bare.clone() } else { symbol.shown() }
        };
        events.names = (0..).zip(&events.symbols).map(name).collect();
        events
    }

    /// Lets a log give `label` for an event. `None` if it is an event itself.
    pub fn add_label(&mut self, label: &str) -> Option<Event> {
        let key =
            Some(key(label)).filter(|key| !key.is_empty() && !self.by_key.contains_key(key))?;
        Some(*self.labels.entry(key).or_insert_with(|| {
            self.names.push(label.replace('\n', " "));
            self.names.len() as Event - 1
        }))
    }

    pub fn is_label(&self, event: Event) -> bool {
        event as usize >= self.symbols.len()
    }

    pub fn names(&self) -> &[String] {
        &self.names[..self.symbols.len()]
    }

    pub fn name(&self, event: Event) -> &str {
        &self.names[event as usize]
    }

    pub fn find(&self, text: &str) -> Option<Event> {
        let text = text.trim();
        if let Some(&event) = self.by_form.get(text) {
            return Some(event);
        }
        let string = unquoted(text);
        let spelling = string.unwrap_or(text);
        let key = key(spelling);
        let Some(rivals) = self.by_key.get(&key) else { return self.labels.get(&key).copied() };
        if let [only] = rivals[..] {
            return Some(only);
        }
        // The best fit, if one is better than the rest.
        let fit = |&event: &Event| {
            let symbol = &self.symbols[event as usize];
            let spelled = symbol.spelling.eq_ignore_ascii_case(spelling);
            match symbol.form {
                Form::String { exact_case: true } => (symbol.spelling == spelling).then_some(1),
                Form::String { .. } => spelled.then_some(2),
                _ => string.is_none().then_some(if spelled { 0 } else { 3 }),
            }
        };
        let best = rivals.iter().filter_map(fit).min();
        let mut fitting = rivals.iter().filter(|event| best.is_some() && fit(event) == best);
        fitting.next().copied().filter(|_| fitting.next().is_none())
    }
}

/// The text of an ABNF string.
fn unquoted(text: &str) -> Option<&str> {
    let text = text.strip_prefix("%s").or(text.strip_prefix("%i")).unwrap_or(text);
    text.strip_prefix('"')?.strip_suffix('"').filter(|inside| !inside.contains('"'))
}
