//! What a table can hold of a drawing, in a form in which two drawings can be compared.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::base::{Code, Diagnostic, Span, wording};
use crate::models::drawing::{Drawing, Heads, Kind, NodeId};
use crate::models::{key, label};

/// An arrow, by the keys of its boxes and of its label. A marker's key is empty.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step {
    pub from: String,
    pub label: String,
    pub to: String,
}

pub struct State {
    pub name: String,
    pub initial: bool,
    pub terminal: bool,
}

pub struct Machine {
    pub states: FxHashMap<String, State>,
    /// The keys of the states, in the drawing's order.
    pub order: Vec<String>,
    /// One for each arrow, and one more after each that has two heads.
    pub steps: Vec<Step>,
    /// The text of each label, by its key.
    pub labels: FxHashMap<String, String>,
}

impl Machine {
    pub fn new(drawing: &Drawing, has_labels: bool) -> Result<Self, Diagnostic> {
        let mut machine = Self {
            states: FxHashMap::default(),
            order: Vec::new(),
            steps: Vec::new(),
            labels: FxHashMap::default(),
        };
        let mut keys = Vec::new();
        for node in &drawing.nodes {
            let refusal =
                |message: String| Err(Diagnostic::error(Code::Lossy, message).at(node.span, ""));
            let title = label::title(&node.label, &node.body);
            let name = tidy(&title.name);
            // A table's cells are long and low, so a name's line breaks go where they say nothing.
            let flat = name.replace('\n', " ");
            let name = if label::keeps_meaning(&name, &flat) { flat } else { name };
            let key = key(&name);
            match node.kind {
                _ if node.parent.is_some() => {
                    return refusal("a table cannot hold one state inside another".into());
                }
                Kind::Start | Kind::End => {
                    keys.push(String::new());
                    continue;
                }
                Kind::Box | Kind::Decision if !name.is_empty() => {}
                _ => return refusal("a table can hold only named states".into()),
            }
            if machine.states.contains_key(&key) {
                return refusal(format!(
                    "a table cannot hold two states named {}",
                    wording::quoted(&name)
                ));
            }
            machine.states.insert(
                key.clone(),
                State { name, initial: title.initial, terminal: title.terminal },
            );
            machine.order.push(key.clone());
            keys.push(key);
        }
        for arrow in &drawing.arrows {
            let text = if has_labels { tidy(&arrow.label) } else { String::new() };
            let label = label_key(&text);
            machine.labels.entry(label.clone()).or_insert(text);
            let step = |from: NodeId, to: NodeId| Step {
                from: keys[from].clone(),
                label: label.clone(),
                to: keys[to].clone(),
            };
            machine.steps.push(step(arrow.from, arrow.to));
            machine.steps.extend((arrow.heads == Heads::Both).then(|| step(arrow.to, arrow.from)));
        }
        Ok(machine)
    }

    /// The steps, with those from the start and to the end that go without saying.
    pub fn meaning(&self) -> BTreeSet<Step> {
        let mut steps: BTreeSet<_> = self.steps.iter().cloned().collect();
        let sources: BTreeSet<_> = self.steps.iter().map(|step| &step.from).collect();
        let ends =
            self.order.iter().filter(|key| self.states[*key].terminal || !sources.contains(key));
        steps.extend(ends.map(|key| Step {
            from: key.clone(),
            label: String::new(),
            to: String::new(),
        }));
        steps.extend(self.unsaid_starts());
        steps
    }

    pub fn unsaid_starts(&self) -> Vec<Step> {
        let targets: BTreeSet<_> = self.steps.iter().map(|step| &step.to).collect();
        let sources: BTreeSet<_> = self.steps.iter().map(|step| &step.from).collect();
        let mut starts: Vec<_> =
            self.order.iter().filter(|key| self.states[*key].initial).collect();
        if starts.is_empty() && !sources.contains(&String::new()) {
            let used =
                || self.order.iter().filter(|key| sources.contains(key) || targets.contains(key));
            starts = used().filter(|key| !targets.contains(key)).collect();
            starts.extend(used().next().filter(|_| starts.is_empty()));
        }
        starts
            .into_iter()
            .map(|key| Step { from: String::new(), label: String::new(), to: key.clone() })
            .collect()
    }
}

/// Labels with one key are the same, unless they are annotations, where spelling counts.
pub fn label_key(text: &str) -> String {
    if label::annotated(text, Span::default()).is_some() { text.to_owned() } else { key(text) }
}

/// A cell cannot show the blanks at the ends of a line.
fn tidy(text: &str) -> String {
    text.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n")
}
