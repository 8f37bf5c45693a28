//! An id for each node: its own, or one made from its label.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::models::Drawing;
use crate::models::drawing::{Kind, Node};

/// A made-up id takes no more words once it is this long.
const ID_LENGTH: usize = 24;

/// These break the JavaScript that lays a diagram out.
const UNSAFE_EVERYWHERE: [&str; 2] = ["__proto__", "constructor"];

/// What one form asks of an id.
pub struct IdRules<'a> {
    pub is_safe: &'a dyn Fn(&str) -> bool,
    /// The characters that a made-up id keeps from a label.
    pub is_letter: fn(char) -> bool,
    /// Nodes of these kinds are written with no id.
    pub nameless: &'a [Kind],
}

/// The ids, in the order of the nodes. A nameless node's is empty. The first `written` nodes
/// keep their ids whatever they are.
pub fn assign_ids(drawing: &Drawing, written: usize, rules: &IdRules) -> Vec<String> {
    let named = |node: &Node| !rules.nameless.contains(&node.kind);
    let is_safe =
        |id: &str| !id.is_empty() && !UNSAFE_EVERYWHERE.contains(&id) && (rules.is_safe)(id);
    let mut ids = vec![String::new(); drawing.nodes.len()];
    for (id, node) in ids.iter_mut().zip(&drawing.nodes[..written]).filter(|(_, it)| named(it)) {
        id.push_str(&node.id);
    }
    let mut taken: FxHashSet<_> = ids.iter().cloned().collect();
    let mut claim = |id: &str| is_safe(id) && taken.insert(id.to_owned());
    let mut fill = |choose: &mut dyn FnMut(&Node) -> Option<String>| {
        for (id, node) in ids.iter_mut().zip(&drawing.nodes) {
            if named(node) && id.is_empty() {
                *id = choose(node).unwrap_or_default();
            }
        }
    };

    fill(&mut |node| claim(&node.id).then(|| node.id.to_string()));

    fill(&mut |node| claim(&node.label).then(|| node.label.to_string()));

    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    fill(&mut |node| {
        let stem = stem(node, rules.is_letter);
        // A keyword can hide at the start of an id, where no suffix helps.
        let stem = if is_safe(&format!("{stem}_2")) { stem } else { fallback(node).to_owned() };
        let count = counts.entry(stem.clone()).or_default();
        std::iter::repeat_with(|| {
            *count += 1;
            match *count {
                1 if is_safe(&stem) => stem.clone(),
                1 => format!("{stem}_"),
                count => format!("{stem}_{count}"),
            }
        })
        .find(|id| claim(id))
    });
    ids
}

fn stem(node: &Node, is_letter: fn(char) -> bool) -> String {
    let words_of = |text: &str| {
        let mut stem = String::new();
        for word in text.split(|c| !is_letter(c)).filter(|word| !word.is_empty()) {
            if stem.chars().count() + word.chars().count() > ID_LENGTH && !stem.is_empty() {
                break;
            }
            stem.extend((!stem.is_empty()).then_some('_'));
            stem.extend(word.chars().take(ID_LENGTH));
        }
        stem
    };
    // The `%s` of a string is no part of its name.
    let label = node.label.replace("%s\"", "\"");
    let marks = label.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(&label);
    let names = Vec::from_iter(marks.chars().filter_map(mark_name)).join(" ");
    let stems = [words_of(&label), words_of(&names)];
    stems.into_iter().find(|stem| !stem.is_empty()).unwrap_or_else(|| fallback(node).to_owned())
}

fn mark_name(mark: char) -> Option<&'static str> {
    const MARKS: &str = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
    const NAMES: &str = "space bang quote hash dollar percent ampersand apostrophe lparen rparen \
        star plus comma dash dot slash colon semicolon less equals greater question at lbracket \
        backslash rbracket caret underscore backtick lbrace bar rbrace tilde";
    NAMES.split(' ').nth(MARKS.find(mark)?)
}

fn fallback(node: &Node) -> &'static str {
    match node.kind {
        Kind::Start => "start",
        Kind::End => "stop",
        Kind::Fork => "fork",
        Kind::Join => "join",
        Kind::Composite | Kind::Region | Kind::Subgraph => "group",
        _ if node.label.is_empty() => "junction",
        _ => "box",
    }
}
