//! Writes a drawing as a typed transition table: each state with its targets, or with its events.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::super::errors::lossy;
use super::super::row::{self, Form, Writer};
use super::shapes::is_field;
use crate::base::Diagnostic;
use crate::base::wording::quoted;
use crate::models::drawing::{Drawing, Heads, Kind, NodeId};
use crate::models::{key, label, words};

/// What is written is read back, so a build without the parsers offers none.
pub const WRITERS: &[Writer] = if cfg!(feature = "code") { LANGUAGES } else { &[] };

const LANGUAGES: &[Writer] = &[
    writer("python", row::Write::Drawing(|drawing, _| Ok(python(drawing)))),
    writer("typescript", row::Write::Drawing(|drawing, _| Ok(typescript(drawing)))),
    writer("rust", row::Write::Drawing(|drawing, _| rust(drawing))),
    writer("json", row::Write::Drawing(|drawing, _| Ok(json(drawing)))),
];

/// No block suits one, since code is never rewritten.
const fn writer(name: &'static str, write: row::Write) -> Writer {
    Writer { name, form: Form::Transitions, suits: |_, _| false, write }
}

/// A drawing as states and rows. A start or an end that takes an event is a state of that name.
struct Machine {
    states: Vec<String>,
    events: Vec<String>,
    /// Indexes of the source, the event and the target, by source.
    rows: Vec<(usize, Option<usize>, usize)>,
    initial: Option<usize>,
    finals: Vec<usize>,
}

/// Each row is `State → targets`, `State → event → target`, or for want of either a triple.
#[derive(PartialEq)]
enum Shape {
    Targets,
    Events,
    Rows,
}

impl Machine {
    fn new(drawing: &Drawing) -> Self {
        let kind = |node: NodeId| drawing.nodes[node].kind;
        let starts =
            Vec::from_iter(drawing.arrows.iter().filter(|it| kind(it.from) == Kind::Start));
        let is_plain_start = matches!(starts[..], [only] if only.label.is_empty());
        let are_plain_ends =
            drawing.arrows.iter().all(|it| kind(it.to) != Kind::End || it.label.is_empty());
        let (states, events, rows, initial, finals) = Default::default();
        let mut machine = Self { states, events, rows, initial, finals };
        let mut places = vec![None; drawing.nodes.len()];
        let mut state = |machine: &mut Self, node: NodeId| {
            *places[node].get_or_insert_with(|| {
                let (title, at) = (
                    label::title(&drawing.nodes[node].label, &drawing.nodes[node].body),
                    machine.states.len(),
                );
                machine.initial = title.initial.then_some(at).or(machine.initial);
                machine.finals.extend(title.terminal.then_some(at));
                machine.states.push(match kind(node) {
                    Kind::Start => "start".to_owned(),
                    Kind::End => "end".to_owned(),
                    _ => title.name.to_string(),
                });
                at
            })
        };
        let mut events = rustc_hash::FxHashMap::default();
        for arrow in &drawing.arrows {
            if kind(arrow.from) == Kind::Start && is_plain_start {
                machine.initial = Some(state(&mut machine, arrow.to));
            } else if kind(arrow.to) == Kind::End && are_plain_ends {
                let last = state(&mut machine, arrow.from);
                machine.finals.push(last);
            } else {
                let [from, to] = [arrow.from, arrow.to].map(|node| state(&mut machine, node));
                let event = (!arrow.label.is_empty()).then(|| {
                    *events.entry(&arrow.label).or_insert_with(|| {
                        machine.events.push(arrow.label.to_string());
                        machine.events.len() - 1
                    })
                });
                machine.rows.push((from, event, to));
                machine.rows.extend((arrow.heads == Heads::Both).then_some((to, event, from)));
            }
        }
        let mut seen = FxHashSet::default();
        machine.rows.retain(|row| seen.insert(*row));
        machine.rows.sort_by_key(|row| row.0);
        machine
    }

    fn shape(&self) -> Shape {
        let mut seen = FxHashSet::default();
        match self.rows.iter().all(|row| row.1.is_some() && seen.insert((row.0, row.1))) {
            _ if self.events.is_empty() => Shape::Targets,
            true if !self.events.iter().any(|event| is_field(event)) => Shape::Events,
            _ => Shape::Rows,
        }
    }

    fn from(&self, state: usize) -> &[(usize, Option<usize>, usize)] {
        let [start, end] = [state, state + 1].map(|at| self.rows.partition_point(|row| row.0 < at));
        &self.rows[start..end]
    }
}

/// JSON's strings are also those of Python and TypeScript.
fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn joined(items: impl IntoIterator<Item = impl AsRef<str>>, joiner: &str) -> String {
    Vec::from_iter(items.into_iter().map(|it| it.as_ref().to_owned())).join(joiner)
}

/// An identifier for each name, if all keep their keys.
fn identifiers(names: &[String], spell: fn(&str) -> String, joiner: &str) -> Option<Vec<String>> {
    let identifier = |name: &String| {
        let made = joined(words(name).map(spell), joiner);
        let is_sound = made.is_ascii()
            && made.starts_with(char::is_alphabetic)
            && !matches!(&*made, "Self" | "None");
        (is_sound && key(&made) == key(name)).then_some(made)
    };
    let all: Vec<_> = names.iter().map(identifier).collect::<Option<_>>()?;
    (FxHashSet::from_iter(&all).len() == all.len()).then_some(all)
}

/// A type with a value for each name: an enum if the names allow it, and otherwise strings.
struct Type {
    declaration: String,
    values: Vec<String>,
}

fn python_type(name: &str, names: &[String]) -> Type {
    let strings = Vec::from_iter(names.iter().map(|it| string(it)));
    let Some(members) = identifiers(names, str::to_uppercase, "_") else {
        let lines = String::from_iter(strings.iter().map(|it| format!("    {it},\n")));
        return Type { declaration: format!("{name} = Literal[\n{lines}]\n\n\n"), values: strings };
    };
    let lines = String::from_iter(
        members.iter().zip(&strings).map(|(member, it)| format!("    {member} = {it}\n")),
    );
    let values = members.iter().map(|member| format!("{name}.{member}")).collect();
    Type { declaration: format!("class {name}(Enum):\n{lines}\n\n"), values }
}

fn python(drawing: &Drawing) -> String {
    let machine = Machine::new(drawing);
    let (states, events) =
        (python_type("State", &machine.states), python_type("Event", &machine.events));
    let types =
        [&*states.declaration, if machine.events.is_empty() { "" } else { &events.declaration }]
            .concat();
    let (state, event) =
        (&states.values, |at: Option<usize>| at.map_or("None", |at| &events.values[at]));
    let mut out =
        String::from(if types.contains("(Enum):\n") { "from enum import Enum\n" } else { "" });
    let literal = if types.contains(" = Literal[\n") { ", Literal" } else { "" };
    _ = write!(out, "from typing import Final{literal}\n\n\n{types}");
    let set = |all: Vec<&String>| {
        if all.is_empty() {
            "frozenset()".to_owned()
        } else {
            format!("frozenset({{{}}})", joined(all, ", "))
        }
    };
    out.extend(machine.initial.map(|at| format!("INITIAL: Final[State] = {}\n", state[at])));
    if !machine.finals.is_empty() {
        _ = writeln!(
            out,
            "FINAL: Final[frozenset[State]] = {}",
            set(machine.finals.iter().map(|&at| &state[at]).collect())
        );
    }
    out += if out.ends_with("\n\n") { "" } else { "\n" };
    let shape = machine.shape();
    if shape == Shape::Rows {
        out += "TRANSITIONS: Final[tuple[dict[str, State | Event | None], ...]] = (\n";
        out.extend(machine.rows.iter().map(|&(from, on, to)| {
            format!(
                "    {{\"from\": {}, \"event\": {}, \"to\": {}}},\n",
                state[from],
                event(on),
                state[to]
            )
        }));
        return out + ")\n";
    }
    let value = if shape == Shape::Targets { "frozenset[State]" } else { "dict[Event, State]" };
    _ = writeln!(out, "TRANSITIONS: Final[dict[State, {value}]] = {{");
    for (at, name) in state.iter().enumerate() {
        let rows = machine.from(at).iter();
        let value = match shape {
            Shape::Targets => set(rows.map(|row| &state[row.2]).collect()),
            _ => nested(rows.map(|row| format!("{}: {}", event(row.1), state[row.2])), "    "),
        };
        _ = writeln!(out, "    {name}: {value},");
    }
    out + "}\n"
}

/// A map within a map, on one line if it has no more than one entry.
fn nested(entries: impl ExactSizeIterator<Item = String>, indent: &str) -> String {
    match entries.len() {
        0 | 1 => format!("{{{}}}", String::from_iter(entries)),
        _ => format!(
            "{{\n{}{indent}}}",
            String::from_iter(entries.map(|it| format!("{indent}{indent}{it},\n")))
        ),
    }
}

fn typescript(drawing: &Drawing) -> String {
    let machine = Machine::new(drawing);
    let [state, event] = [&machine.states, &machine.events]
        .map(|all| Vec::from_iter(all.iter().map(|it| string(it))));
    let mut out = String::new();
    for (name, values) in
        [("State", &state), ("Event", &event)].into_iter().filter(|it| !it.1.is_empty())
    {
        _ = write!(out, "export type {name} =\n  | {};\n\n", joined(values, "\n  | "));
    }
    out.extend(machine.initial.map(|at| format!("export const INITIAL: State = {};\n", state[at])));
    if !machine.finals.is_empty() {
        _ = writeln!(
            out,
            "export const FINAL: readonly State[] = [{}];",
            joined(machine.finals.iter().map(|&at| &state[at]), ", ")
        );
    }
    out += if out.ends_with("\n\n") { "" } else { "\n" };
    let shape = machine.shape();
    if shape == Shape::Rows {
        out +=
            "export const TRANSITIONS: readonly { from: State; event?: Event; to: State }[] = [\n";
        for &(from, on, to) in &machine.rows {
            let on = on.map(|on| format!(" event: {},", event[on])).unwrap_or_default();
            _ = writeln!(out, "  {{ from: {},{on} to: {} }},", state[from], state[to]);
        }
        return out + "];\n";
    }
    let value =
        if shape == Shape::Targets { "readonly State[]" } else { "Partial<Record<Event, State>>" };
    _ = writeln!(out, "export const TRANSITIONS: Readonly<Record<State, {value}>> = {{");
    for (at, name) in state.iter().enumerate() {
        let rows = machine.from(at).iter();
        let value = match shape {
            Shape::Targets => format!("[{}]", joined(rows.map(|row| &state[row.2]), ", ")),
            _ => nested(
                rows.map(|row| format!("{}: {}", row.1.map_or("", |at| &event[at]), state[row.2])),
                "  ",
            ),
        };
        _ = writeln!(out, "  {name}: {value},");
    }
    out + "};\n"
}

fn rust_type(name: &str, names: &[String]) -> Type {
    let capitalised = |word: &str| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        first.to_uppercase() + &rest.to_lowercase()
    };
    let Some(variants) = identifiers(names, capitalised, "") else {
        let values = names.iter().map(|it| string(it)).collect();
        return Type { declaration: format!("pub type {name} = &'static str;\n\n"), values };
    };
    let lines = String::from_iter(variants.iter().map(|it| format!("    {it},\n")));
    let declaration = format!(
        "#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]\npub enum {name} {{\n{lines}}}\n\n"
    );
    Type { declaration, values: variants.iter().map(|it| format!("{name}::{it}")).collect() }
}

fn rust(drawing: &Drawing) -> Result<String, Diagnostic> {
    // Rust has no escape of JSON's for these, and refuses the marks that turn text round.
    let is_odd = |c: char| matches!(c, '\u{b}' | '\u{c}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let texts = drawing
        .nodes
        .iter()
        .map(|it| (&*it.label, it.span))
        .chain(drawing.arrows.iter().map(|it| (&*it.label, it.span)));
    if let Some((text, span)) = texts.into_iter().find(|(text, _)| text.contains(is_odd)) {
        return Err(lossy(format!("a Rust string cannot hold {} as it is", quoted(text)), span));
    }
    let machine = Machine::new(drawing);
    let (states, events) =
        (rust_type("State", &machine.states), rust_type("Event", &machine.events));
    let state = &states.values;
    let mut out = states.declaration.clone();
    let is_optional = machine.rows.iter().any(|row| row.1.is_none());
    let event_field = match machine.shape() {
        Shape::Targets => "",
        _ if is_optional => "    pub event: Option<Event>,\n",
        _ => "    pub event: Event,\n",
    };
    out += if event_field.is_empty() { "" } else { &events.declaration };
    _ = write!(
        out,
        "#[derive(Debug, Clone, Copy, PartialEq, Eq)]\npub struct Transition {{\n    pub from: State,\n{event_field}    pub to: State,\n}}\n\n"
    );
    out.extend(machine.initial.map(|at| format!("pub const INITIAL: State = {};\n", state[at])));
    if !machine.finals.is_empty() {
        _ = writeln!(
            out,
            "pub const FINAL: &[State] = &[{}];",
            joined(machine.finals.iter().map(|&at| &state[at]), ", ")
        );
    }
    out += if out.ends_with("\n\n") { "" } else { "\n" };
    out += "pub const TRANSITIONS: &[Transition] = &[\n";
    for &(from, on, to) in &machine.rows {
        let on = match on.map(|on| &events.values[on]) {
            _ if event_field.is_empty() => String::new(),
            Some(on) if is_optional => format!(" event: Some({on}),"),
            on => format!(" event: {},", on.map_or("None", |it| it)),
        };
        _ = writeln!(out, "    Transition {{ from: {},{on} to: {} }},", state[from], state[to]);
    }
    Ok(out + "];\n")
}

fn json(drawing: &Drawing) -> String {
    let machine = Machine::new(drawing);
    let state = Vec::from_iter(machine.states.iter().map(|it| string(it)));
    let mut out = format!("{{\n  \"states\": [{}],\n", joined(&state, ", "));
    out.extend(machine.initial.map(|at| format!("  \"initial\": {},\n", state[at])));
    if !machine.finals.is_empty() {
        _ = writeln!(
            out,
            "  \"final\": [{}],",
            joined(machine.finals.iter().map(|&at| &state[at]), ", ")
        );
    }
    let rows = machine.rows.iter().map(|&(from, on, to)| {
        let on = on
            .map(|on| format!(" \"event\": {},", string(&machine.events[on])))
            .unwrap_or_default();
        format!("    {{ \"from\": {},{on} \"to\": {} }}", state[from], state[to])
    });
    format!("{out}  \"transitions\": [\n{}\n  ]\n}}\n", joined(rows, ",\n"))
}
