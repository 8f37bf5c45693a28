//! Parses source code with tree-sitter, and turns its syntax tree into items.
//!
//! [`rules`] has a table for each language, [`build`] applies one rule, and [`idioms`] turns the
//! many ways to write a list or a test into one. Nothing after this knows the language.

mod build;
mod idioms;
mod macros;
mod rules;

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use self::build::Part;
use self::rules::Rule;
use super::tree::{Item, Role};
use super::{Fault, Language};
use crate::base::{Limit, Limits};

/// The parser reports once in about a hundred steps, each of which costs ten of the matcher's.
const WORK_PER_REPORT: usize = 1000;

pub fn read(text: &str, language: Language, limits: &Limits) -> Result<Item, Fault> {
    type Grammar = Option<(tree_sitter::Language, Vec<Rule>)>;
    static GRAMMARS: [OnceLock<Grammar>; 12] = [const { OnceLock::new() }; 12];
    let grammar = GRAMMARS[language as usize].get_or_init(|| rules::of(language));
    let (grammar, rules) = grammar.as_ref().ok_or(Fault::NoParser)?;
    let tree = parse(text, grammar, limits)?;
    match first_error(tree.root_node()) {
        Some(at) => Err(Fault::Syntax(at)),
        None => flatten(&tree, text, rules, limits),
    }
}

fn parse(text: &str, grammar: &tree_sitter::Language, limits: &Limits) -> Result<Tree, Fault> {
    let mut parser = Parser::new();
    parser.set_language(grammar).map_err(|_| Fault::NoParser)?;
    let (mut work, mut stuck) = (0, None);
    let mut report = |state: &ParseState| {
        work += WORK_PER_REPORT;
        // To recover from an error is slow, and of no use here.
        stuck = state.has_error().then(|| state.current_byte_offset());
        match stuck.is_some() || work > limits.get(Limit::Work) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    };
    let options = ParseOptions::new().progress_callback(&mut report);
    // Go's grammar wants a line end after the last declaration.
    let rest = &mut |at: usize, _| match text.as_bytes().get(at..) {
        Some([]) if !text.ends_with('\n') => b"\n",
        rest => rest.unwrap_or_default(),
    };
    let tree = parser.parse_with_options(rest, None, Some(options));
    tree.ok_or(stuck.map_or(Fault::Limit(Limit::Work, 0..0), |at| Fault::Syntax(at..at)))
}

fn first_error(root: Node) -> Option<Range<usize>> {
    let mut node = Some(root).filter(Node::has_error)?;
    while let Some(inner) = node.children(&mut node.walk()).find(Node::has_error) {
        node = inner;
    }
    Some(node.byte_range())
}

/// Builds each node after its parts, with a stack of its own, since a syntax tree may be deep.
fn flatten(tree: &Tree, text: &str, rules: &[Rule], limits: &Limits) -> Result<Item, Fault> {
    let rule = |node: Node| rules.get(usize::from(node.kind_id())).copied().unwrap_or(Rule::Skip);
    let (mut cursor, mut parts, mut starts) = (tree.walk(), Vec::new(), Vec::new());
    loop {
        let is_leaf = matches!(rule(cursor.node()), Rule::Skip | Rule::Atom(_) | Rule::Quoted);
        if !is_leaf && cursor.goto_first_child() {
            starts.push(parts.len());
            continue;
        }
        let mut start = parts.len();
        loop {
            let (node, own) = (cursor.node(), parts.split_off(start));
            let item = match node.kind() {
                _ if node.is_named() => build::item(rule(node), node, own, text),
                "_" => Some(Item::atom(Role::Any, "", node.byte_range())),
                "this" => Some(Item::atom(Role::Name, "this", node.byte_range())),
                token => Some(Item::atom(Role::Token, token, node.byte_range())),
            };
            if let Some(item) = item {
                if item.depth > limits.get(Limit::Nesting) {
                    return Err(Fault::Limit(Limit::Nesting, item.at.start..item.at.start));
                }
                parts.push(Part { field: cursor.field_name().unwrap_or_default(), item });
            }
            if cursor.goto_next_sibling() {
                break;
            }
            let Some(outer) = starts.pop() else {
                return Ok(parts.pop().map_or(Item::atom(Role::Block, "", 0..0), |it| it.item));
            };
            cursor.goto_parent();
            start = outer;
        }
    }
}
