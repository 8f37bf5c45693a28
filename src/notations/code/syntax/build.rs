//! Makes one item from one node of a syntax tree, whose parts are items already.

use std::ops::Range;

use tree_sitter::Node;

use super::super::tree::{Item, Role};
use super::idioms::{self, only_or, tuple};
use super::macros;
use super::rules::Rule;
use crate::base::Limit;

pub struct Part<'a> {
    /// What the grammar calls this part of its node, if anything.
    pub field: &'a str,
    pub item: Item,
}

pub fn item(rule: Rule, node: Node, mut parts: Vec<Part>, text: &str) -> Option<Item> {
    let at = node.byte_range();
    let source = text.get(at.clone()).unwrap_or_default();
    let names_a_type = matches!(rule, Rule::New | Rule::Unpack | Rule::As(Role::Class))
        || matches!(node.kind(), "generic_type" | "type_pattern" | "declaration_pattern");
    parts.retain(|part| match part.field {
        "type" => names_a_type,
        field => !matches!(field, "returns" | "result" | "return_type" | "trait"),
    });
    Some(match rule {
        Rule::Skip => return None,
        Rule::Atom(role) => atom(role, source, at),
        Rule::Quoted => quoted(node, source),
        Rule::First => values(parts).into_iter().next()?,
        Rule::Last => values(parts).pop()?,
        Rule::Tuple => tuple(values(parts), at),
        Rule::Entry => entry(node, values(parts)),
        Rule::Either => idioms::either(values(parts), at),
        Rule::Unpack => idioms::unpack(values(parts))?,
        Rule::Guarded => only_or(values(parts), |both| idioms::operator("when", both, at)),
        Rule::Guard => Item::new(Role::Other, values(parts), at).called("when"),
        Rule::Member => values(parts).into_iter().reduce(idioms::member)?,
        Rule::Index => {
            let mut values = values(parts).into_iter();
            idioms::chain(values.next()?, Item::new(Role::Index, values.collect(), at))
        }
        Rule::Call => idioms::invocation(values(parts), at)?,
        Rule::New => idioms::construction(values(parts), at),
        Rule::Macro => macros::invocation(values(parts), at)?,
        Rule::Operator => {
            let tokens = parts.iter().filter(|part| part.item.is(Role::Token));
            let sign = Vec::from_iter(tokens.map(|part| part.item.text.clone())).join(" ");
            idioms::operator(&sign, values(parts), at)
        }
        Rule::Ternary => {
            let is_condition_second = has_token(&parts, "if");
            let mut values = values(parts);
            if is_condition_second && values.len() > 1 {
                values.swap(0, 1);
            }
            Item::new(Role::If, values, at)
        }
        Rule::Variants => {
            Item::new(Role::Block, values(parts).into_iter().map(variant).collect(), at)
        }
        Rule::Binding => arm(Role::Arm, parts, true, at),
        Rule::As(role @ (Role::Arm | Role::Case)) => arm(role, parts, false, at),
        Rule::As(Role::List) if node.kind() == "token_tree" => {
            Item::new(Role::Arguments, parts.into_iter().map(|part| part.item).collect(), at)
        }
        Rule::As(Role::List) => list(values(parts), at),
        Rule::As(role @ (Role::Define | Role::Assign)) => assignment(role, parts, at),
        Rule::As(Role::Function) => function(parts, text, at),
        Rule::As(role @ (Role::Class | Role::Enum)) => class(role, parts, text, at),
        Rule::As(Role::Variant) => {
            let mut values = statements(values(parts)).into_iter();
            let name = values.next()?;
            let listed = |it: Item| {
                if it.is(Role::Arguments) { Item { role: Role::List, ..it } } else { it }
            };
            Item::new(Role::Variant, values.map(listed).collect(), name.at).called(&name.text)
        }
        Rule::As(role @ (Role::If | Role::Match)) => branch(role, parts, at),
        Rule::As(Role::Block) => Item::new(Role::Block, statements(values(parts)), at),
        Rule::As(Role::Return) => {
            let values = values(parts).into_iter();
            let bare = |it: Item| if it.is(Role::Arguments) { tuple(it.parts, it.at) } else { it };
            Item::new(Role::Return, values.map(bare).collect(), at)
        }
        Rule::As(role) => Item::new(role, values(parts), at),
    })
}

fn values(parts: Vec<Part>) -> Vec<Item> {
    parts.into_iter().map(|part| part.item).filter(|item| !item.is(Role::Token)).collect()
}

fn has_token(parts: &[Part], token: &str) -> bool {
    parts.iter().any(|part| part.item.is(Role::Token) && part.item.text == token)
}

fn take(parts: &mut Vec<Part>, field: &str) -> Option<Item> {
    Some(parts.remove(parts.iter().position(|part| part.field == field)?).item)
}

/// The items with each block among them opened.
fn statements(items: Vec<Item>) -> Vec<Item> {
    items.into_iter().flat_map(|it| if it.is(Role::Block) { it.parts } else { vec![it] }).collect()
}

fn atom(role: Role, source: &str, at: Range<usize>) -> Item {
    let role = match source {
        _ if role != Role::Name => role,
        "true" => Role::True,
        "false" => Role::False,
        "null" => Role::Null,
        _ => role,
    };
    Item::atom(role, source.trim_start_matches(['$', '@', ':', '#']), at)
}

/// A string in which something is filled in is no atom.
fn quoted(node: Node, source: &str) -> Item {
    let is_literal = |part: Node| {
        ["content", "fragment", "escape", "string_"].iter().any(|it| part.kind().contains(it))
    };
    if !node.named_children(&mut node.walk()).all(is_literal) {
        return path_to_state(source, node.byte_range()).unwrap_or(Item::atom(
            Role::Other,
            "",
            node.byte_range(),
        ));
    }
    let open = source.find(['"', '\'', '`']).unwrap_or(0);
    let inside = source.trim_end_matches('#');
    let inside = inside.get(open + 1..inside.len().saturating_sub(1)).unwrap_or_default();
    let unescaped =
        inside.contains('\\').then(|| serde_json::from_str(&format!("\"{inside}\"")).ok());
    let unescaped: Option<String> = unescaped.flatten();
    Item::atom(Role::String, unescaped.as_deref().unwrap_or(inside), node.byte_range())
}

/// XState's `` `.${State.IDLE}` `` and `` `#machine.${State.IDLE}` ``, which are that state.
fn path_to_state(source: &str, at: Range<usize>) -> Option<Item> {
    let (before, name) = source.strip_prefix('`')?.strip_suffix("}`")?.split_once(".${")?;
    let is_path = name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.'));
    let names = name.split('.').map(|name| Item::atom(Role::Name, name, at.clone()));
    names
        .reduce(idioms::member)
        .filter(|_| is_path && (before.is_empty() || before.starts_with('#')))
}

/// In JavaScript a bare key is a string, and only one in brackets is a name.
fn entry(node: Node, mut values: Vec<Item>) -> Item {
    let is_bare = node.child(0).is_some_and(|key| key.kind() == "property_identifier");
    values.iter_mut().take(usize::from(is_bare)).for_each(|key| key.role = Role::String);
    only_or(values, |both| Item::new(Role::Pair, both, node.byte_range()))
}

/// In an initialiser, `a = b` is an entry.
fn list(mut items: Vec<Item>, at: Range<usize>) -> Item {
    items.iter_mut().filter(|it| it.is(Role::Assign)).for_each(|it| it.role = Role::Pair);
    Item::new(Role::List, items, at)
}

fn variant(item: Item) -> Item {
    match item.role {
        Role::Name => Item { role: Role::Variant, ..item },
        Role::Define if item.parts.len() == 2 && item.parts[0].is_capitalised() => {
            let (name, at) = (item.parts[0].text.clone(), item.parts[0].at.clone());
            Item::new(Role::Variant, item.parts.into_iter().skip(1).collect(), at).called(&name)
        }
        _ => item,
    }
}

fn assignment(role: Role, parts: Vec<Part>, at: Range<usize>) -> Item {
    let is_sign = |item: &Item| item.is(Role::Token) && item.text.ends_with('=');
    let sign = parts.iter().map(|part| &part.item).find(|it| is_sign(it)).map(|it| it.text.clone());
    let mut values = values(parts).into_iter();
    let place = values.next();
    // Without a sign, what follows the name may be its type.
    let is_value = |value: &Item| sign.is_some() || !value.is(Role::Name);
    let both = place.into_iter().chain(values.next_back().filter(is_value));
    Item::new(role, both.collect(), at).called(sign.as_deref().unwrap_or_default())
}

fn function(mut parts: Vec<Part>, text: &str, at: Range<usize>) -> Item {
    let name = take(&mut parts, "name");
    let receiver = parts.iter().find(|part| part.field == "receiver");
    let receiver = receiver.and_then(|it| text.get(it.item.at.clone())).unwrap_or_default();
    let owner = receiver.rsplit([' ', '*', '(', ')']).find(|word| !word.is_empty());
    let (mut parameters, mut body) = (Vec::new(), Vec::new());
    for Part { field, item } in parts {
        if item.is(Role::Parameters) || matches!(field, "parameter" | "parameters") {
            item.holds(&mut |it| {
                parameters.extend(it.is(Role::Name).then(|| it.clone()));
                false
            });
        } else if !matches!(item.role, Role::Token | Role::Name) || field == "body" {
            body.push(item);
        }
    }
    let parameters =
        Item::new(Role::List, parameters, name.as_ref().map_or(&at, |it| &it.at).clone());
    let body = Item::new(Role::Block, statements(body), at.clone());
    let function = Item::new(Role::Function, vec![parameters, body], at);
    let text = name.map(|name| name.text).unwrap_or_default();
    Item { text, owner: owner.unwrap_or_default().into(), ..function }
}

fn class(role: Role, mut parts: Vec<Part>, text: &str, at: Range<usize>) -> Item {
    let name = take(&mut parts, "name").or_else(|| take(&mut parts, "type"));
    let bases = take(&mut parts, "superclasses").and_then(|bases| text.get(bases.at));
    let mut members = statements(values(parts));
    if bases.is_some_and(|bases| bases.contains("Enum") || bases.contains("Choices")) {
        members = members.into_iter().map(variant).collect();
    }
    let role = if members.iter().any(|it| it.is(Role::Variant)) { Role::Enum } else { role };
    Item { text: name.map(|name| name.text).unwrap_or_default(), ..Item::new(role, members, at) }
}

/// An `if` or a `match`, after any statement that stands in its head.
fn branch(role: Role, mut parts: Vec<Part>, at: Range<usize>) -> Item {
    let first = take(&mut parts, "initializer");
    let item = if role == Role::If {
        conditional(parts, at.clone())
    } else {
        selection(parts, at.clone())
    };
    match first {
        Some(first) => Item::new(Role::Block, vec![first, item], at),
        None => item,
    }
}

fn conditional(mut parts: Vec<Part>, at: Range<usize>) -> Item {
    let condition = take(&mut parts, "condition").map(|it| match has_token(&parts, "unless") {
        true => idioms::operator("!", vec![it], at.clone()),
        false => it,
    });
    let mut items = Vec::from_iter(condition);
    // Ruby leaves an empty first branch out.
    if parts.iter().find(|it| !it.item.is(Role::Token)).is_none_or(|it| it.field == "alternative") {
        items.push(Item::atom(Role::Block, "", at.clone()));
    }
    items.extend(values(parts));
    // Where `elif` and `else` stand in a row, each is the second branch of the one before.
    while let [_, _, .., outer, _] = &items[..]
        && outer.is(Role::If)
        && let Some(last) = items.pop()
        && let Some(outer) = items.last_mut()
    {
        outer.push(last);
        // The tree will be refused, and must be shallow enough to be dropped.
        if outer.depth > Limit::Nesting.ceiling() {
            break;
        }
    }
    Item::new(Role::If, items, at)
}

fn selection(parts: Vec<Part>, at: Range<usize>) -> Item {
    let is_arm = |item: &Item| matches!(item.role, Role::Arm | Role::Case);
    let (mut subjects, mut arms) = (Vec::new(), Vec::new());
    for item in values(parts) {
        match item.role {
            Role::Block if arms.is_empty() => arms = item.parts,
            _ if is_arm(&item) => arms.push(item),
            // Ruby's `else`.
            Role::Block => {
                let (any, at) = (Item::atom(Role::Any, "", item.at.clone()), item.at.clone());
                arms.push(Item::new(Role::Arm, vec![any, item], at));
            }
            _ => subjects.push(item),
        }
    }
    let subject = match subjects.is_empty() {
        true => Item::atom(Role::True, "", at.clone()),
        false => tuple(subjects, at.clone()),
    };
    let is_sound = arms.iter().all(|arm| is_arm(arm) && arm.parts.len() == 2);
    let role = if is_sound { Role::Match } else { Role::Other };
    Item::new(role, [subject].into_iter().chain(arms).collect(), at)
}

fn arm(role: Role, mut parts: Vec<Part>, binds: bool, at: Range<usize>) -> Item {
    let is_sign = |it: &Item| it.is(Role::Token) && matches!(&*it.text, ":" | "=>" | "->");
    let end = parts.iter().position(|part| part.field == "body" || is_sign(&part.item));
    let body = values(parts.split_off(end.unwrap_or(parts.len())));
    let is_listed = parts.iter().any(|part| part.field == "value") && role == Role::Arm;
    let mut patterns = values(parts);
    let guard = patterns.pop_if(|last| last.is(Role::Other) && last.text == "when");
    let mut pattern = match &mut patterns[..] {
        _ if binds => tuple(patterns, at.clone()),
        [listed] if is_listed && listed.is_tuple() => {
            idioms::either(std::mem::take(&mut listed.parts), at.clone())
        }
        _ => idioms::either(patterns, at.clone()),
    };
    if binds {
        idioms::bind(&mut pattern);
    }
    if let Some(guard) = guard {
        pattern = idioms::operator(
            "when",
            [pattern].into_iter().chain(guard.parts).collect(),
            at.clone(),
        );
    }
    Item::new(role, vec![pattern, Item::new(Role::Block, statements(body), at.clone())], at)
}
