//! Turns the many ways to write a list, a map or a test into one.

use std::ops::Range;

use super::super::tree::{Item, Role, among, plain};

/// Calls that make a list or a map of their arguments. All are in the form that [`plain`] gives.
const LISTS: &str = "setof listof arrayof hashsetof mutablesetof mutablelistof arraylistof \
    enumsetof emptyset emptylist singleton singletonlist aslist newhashset newarraylist \
    immutableenumset vec mapof hashmapof mutablemapof linkedmapof emptymap ofentries noneof";
/// Calls that make a copy of a collection, or an empty one.
const COPIES: &str = "set frozenset list tuple dict ordereddict hashset linkedhashset treeset \
    arraylist linkedlist map hashmap linkedhashmap treemap enummap concurrenthashmap dictionary \
    readonlydictionary concurrentdictionary copyof";
/// Methods of a collection's type that make one.
const MAKERS: &str = "of from new create empty fromiter newset default withcapacity";
const COLLECTIONS: [&str; 8] =
    ["Set", "List", "Map", "Vec", "Array", "Stream", "Dictionary", "sets"];
/// Calls whose result is their one argument, for all that a table cares.
const WRAPPERS: &str = "freeze deepfreeze mappingproxytype frozendict some ok string str lazy \
    unmodifiablemap unmodifiableset unmodifiablelist immutableenummap nameof";
const WRAPPING_TYPES: &str = "Optional Box Lazy LazyLock Arc Rc String";
/// Methods whose result is what they are called on.
const CONVERSIONS: &str = "freeze into tostring toowned tovec iter intoiter collect cloned copied \
    toset tolist tomap toarray tohashset asstr asref asslice string tos tosym build asreadonly \
    tofrozendictionary tofrozenset toimmutabledictionary toimmutablehashset withindifferentaccess";
const FAILURES: &str = "Err Errorf panic unreachable bail raise fail";

/// `owner.name`.
pub fn member(mut owner: Item, name: Item) -> Item {
    if !(owner.is(Role::Name) && name.is(Role::Name)) {
        return chain(owner, name);
    }
    if owner.is_capitalised() && matches!(&*name.text, "value" | "name") {
        return owner;
    }
    if !owner.owner.is_empty() {
        owner.owner.push('.');
    }
    owner.owner.push_str(&owner.text);
    Item { text: name.text, at: owner.at.start..name.at.end, ..owner }
}

/// Chains are kept flat, since one may have hundreds of steps.
pub fn chain(first: Item, step: Item) -> Item {
    let at = first.at.clone();
    let mut chain =
        if first.is(Role::Chain) { first } else { Item::new(Role::Chain, vec![first], at) };
    chain.push(step);
    chain
}

/// From what is called, and then the arguments and any block.
pub fn invocation(mut items: Vec<Item>, at: Range<usize>) -> Option<Item> {
    let is_argument = |item: &Item| matches!(item.role, Role::Arguments | Role::Function);
    let first = items.iter().skip(1).position(is_argument).map_or(items.len(), |at| at + 1);
    let open = |item: Item| if item.is(Role::Arguments) { item.parts } else { vec![item] };
    let arguments = Vec::from_iter(items.split_off(first).into_iter().flat_map(open));
    let mut callee = items.into_iter().reduce(member)?;
    let (receiver, name) = match callee.role {
        Role::Name => (callee.receiver(), callee),
        Role::Chain if callee.parts.last()?.is(Role::Name) => {
            let name = callee.parts.pop()?;
            (Some(if callee.parts.len() == 1 { callee.parts.pop()? } else { callee }), name)
        }
        // Kotlin's block after the brackets.
        Role::Call if arguments.iter().all(|it| it.is(Role::Function)) && !arguments.is_empty() => {
            arguments.into_iter().for_each(|block| callee.push(block));
            return Some(callee);
        }
        _ => (Some(callee), Item::atom(Role::Name, "", at.clone())),
    };
    Some(call(receiver, &name, arguments, at))
}

pub fn call(
    receiver: Option<Item>,
    name: &Item,
    mut arguments: Vec<Item>,
    at: Range<usize>,
) -> Item {
    let word = plain(&name.text);
    let on = receiver.as_ref().filter(|it| it.is(Role::Name)).map(|it| it.text.clone());
    let on = on.as_deref().unwrap_or_default();
    let is_static = receiver.as_ref().is_none_or(|it| it.is(Role::Name) && it.is_capitalised());
    let is_maker = among(MAKERS, &word) && COLLECTIONS.iter().any(|kind| on.ends_with(kind));
    let list = |items| Item::new(Role::List, items, at.clone());
    match (&*word, arguments.len(), receiver) {
        ("equals" | "eq" | "eql", 1, Some(left)) => {
            operator("==", vec![left, arguments.remove(0)], at)
        }
        ("equals", 2, _) => operator("==", arguments, at),
        ("contains" | "includes" | "include" | "has", 1, Some(all)) => {
            operator("in", vec![arguments.remove(0), all], at)
        }
        ("inarray", 2.., None) => operator("in", arguments.drain(..2).collect(), at),
        ("contains", 2, _) => operator("in", arguments.into_iter().rev().collect(), at),
        ("entry", 2, _) if is_static => Item::new(Role::Pair, arguments, at),
        ("pair" | "triple", 2.., None) => list(arguments).called(","),
        ("make" | "defaultdict" | "enummap", _, None)
            if arguments.iter().all(|it| !it.is(Role::List))
                && (word != "enummap" || arguments.iter().all(|it| !it.is(Role::Name))) =>
        {
            list(Vec::new())
        }
        ("of" | "singletonmap", count, _)
            if count % 2 == 0 && (on.ends_with("Map") || word != "of") =>
        {
            let mut rest = arguments.into_iter();
            list(std::iter::from_fn(|| Some(pair(rest.next()?, rest.next()?))).collect())
        }
        ("builder", 0, _) if on.starts_with("Immutable") => list(Vec::new()),
        (_, _, _) if is_static && (among(LISTS, &word) || word == "of" && is_maker) => {
            list(arguments)
        }
        _ if is_maker
            || is_static && among(COPIES, &word) && (on.is_empty() || word == "copyof") =>
        {
            arguments.retain(|it| !it.is(Role::Number));
            let is_map =
                [on, &name.text].iter().any(|it| it.ends_with("Map") || it.starts_with("dict"));
            copy(arguments, matches!(&*word, "create" | "newset") || on == "sets", is_map, at)
        }
        (_, 1, _)
            if among(WRAPPERS, &word) && (is_static || word == "freeze")
                || among(WRAPPING_TYPES, on) && among(MAKERS, &word) =>
        {
            result_of(arguments.remove(0))
        }
        ("empty", 0, _) if on == "Optional" => Item::atom(Role::Null, "", at),
        (_, 0, Some(value)) if among(CONVERSIONS, &word) => value,
        ("name", 0, Some(value)) if is_static => value,
        _ if among(FAILURES, &name.text) && (on.is_empty() || on == "fmt") || on == "errors" => {
            Item::atom(Role::Throw, "", at)
        }
        (.., receiver) => applied(
            receiver,
            Item::new(Role::Call, arguments, name.at.start..at.end).called(&name.text),
        ),
    }
}

fn applied(receiver: Option<Item>, call: Item) -> Item {
    match receiver {
        None => call,
        Some(name) if name.is(Role::Name) => {
            Item { owner: name.path().unwrap_or_default().into(), ..call }
        }
        // A builder, or Kotlin's `apply` and Java's double braces.
        Some(mut list) if list.is(Role::List) => match additions(std::slice::from_ref(&call)) {
            Some(added) => {
                added.into_iter().for_each(|part| list.push(part));
                list
            }
            None => chain(list, call),
        },
        Some(value) => chain(value, call),
    }
}

/// What some statements add to a collection, if they do nothing else.
fn additions(statements: &[Item]) -> Option<Vec<Item>> {
    let of = |it: &Item| match &it.parts[..] {
        [block] if it.text == "apply" && block.is(Role::Function) => {
            additions(&block.parts[1].parts)
        }
        _ => it.added().filter(|_| it.owner.is_empty()).map(|added| vec![added]),
    };
    Some(statements.iter().map(of).collect::<Option<Vec<_>>>()?.concat())
}

fn pair(key: Item, value: Item) -> Item {
    let at = key.at.start..value.at.end;
    Item::new(Role::Pair, vec![key, value], at)
}

/// The list that is made from the collection in `arguments`, or from the elements there.
fn copy(arguments: Vec<Item>, are_elements: bool, is_map: bool, at: Range<usize>) -> Item {
    let open = |item: Item| match item.role {
        Role::List if !are_elements => item.parts,
        _ if are_elements || item.is(Role::Pair) => vec![item],
        _ => vec![Item::new(Role::Spread, vec![item.clone()], item.at)],
    };
    let items = arguments.into_iter().flat_map(open);
    Item::new(Role::List, items.map(|it| if is_map { entry(it) } else { it }).collect(), at)
}

fn entry(item: Item) -> Item {
    let is_entry = item.is(Role::List) && item.parts.len() == 2;
    if is_entry { Item { role: Role::Pair, ..item } } else { item }
}

/// What a function of no arguments gives, if that is one expression.
fn result_of(mut item: Item) -> Item {
    let is_thunk =
        item.is(Role::Function) && item.parts[0].parts.is_empty() && item.parts[1].parts.len() == 1;
    if is_thunk { item.parts[1].parts.remove(0) } else { item }
}

/// `new T(arguments) { entries }`, with any of the three left out.
pub fn construction(items: Vec<Item>, at: Range<usize>) -> Item {
    let mut name = Item::atom(Role::Name, "", at.clone());
    let (mut arguments, mut entries) = (Vec::new(), None);
    for item in items {
        match item.role {
            Role::Name => name = item,
            Role::Arguments => arguments = item.parts,
            Role::List => entries = Some(item.parts),
            Role::Block => entries = additions(&item.parts).or(Some(vec![item])),
            _ => arguments.push(item),
        }
    }
    // The comparer of a C# dictionary is no entry.
    arguments.retain(|it| it.owner != "StringComparer");
    let Some(entries) = entries else {
        return match name.text.is_empty() && arguments.len() < 2 {
            true => copy(arguments, false, false, at),
            false => call(None, &name, arguments, at),
        };
    };
    let mut list = copy(arguments, false, false, at);
    let is_map = name.text.ends_with("Dictionary");
    entries.into_iter().for_each(|it| list.push(if is_map { entry(it) } else { it }));
    Item { text: name.text, owner: name.owner, ..list }
}

pub fn operator(sign: &str, mut items: Vec<Item>, at: Range<usize>) -> Item {
    let negated = |sign, items| operator("!", vec![operator(sign, items, at.clone())], at.clone());
    let is_name = |item: &Item, name: &str| item.is(Role::Name) && item.text == name;
    match (sign, items.len()) {
        ("&" | "*" | "!!", 1) => items.remove(0),
        ("", 3) if is_name(&items[1], "to") => pair(items.remove(0), items.remove(1)),
        ("!=" | "!==" | "is not" | "!is", 2) => negated("==", items),
        ("not in" | "!in", 2) => negated("in", items),
        ("let =", 2) => {
            bind(&mut items[0]);
            operator("is", items.into_iter().rev().collect(), at)
        }
        ("||" | "or" | "|", 2) => either(items, at),
        ("===", _) => operator("==", items, at),
        ("and", _) => operator("&&", items, at),
        ("not", _) => operator("!", items, at),
        ("delete", 1) | ("<<", 2) => Item::new(Role::Assign, items, at).called(sign),
        // A long sum stays flat, as a long choice does.
        (_, 2)
            if items[0].is(Role::Operator)
                && items[0].text == sign
                && matches!(sign, "+" | "&&") =>
        {
            let mut first = items.remove(0);
            first.push(items.remove(0));
            first
        }
        _ => Item::new(Role::Operator, items, at).called(sign),
    }
}

pub fn either(items: Vec<Item>, at: Range<usize>) -> Item {
    only_or(items, |items| {
        let mut items = items.into_iter();
        let mut all = match items.next() {
            None => return Item::atom(Role::Any, "", at),
            Some(first) if first.is(Role::Operator) && first.text == "|" => first,
            Some(first) => Item::new(Role::Operator, vec![first], at).called("|"),
        };
        items.for_each(|item| all.push(item));
        all
    })
}

/// A pattern is known by its variant, unless that only wraps another.
pub fn unpack(items: Vec<Item>) -> Option<Item> {
    let mut items = items.into_iter();
    let variant = items.next()?;
    if matches!(&*variant.text, "Some" | "Ok") { items.next() } else { Some(variant) }
}

/// Turns each name in lower case into a pattern that matches anything.
pub fn bind(pattern: &mut Item) {
    let guards = usize::from(pattern.text == "when");
    match pattern.role {
        Role::Name if pattern.owner.is_empty() && !pattern.is_capitalised() => {
            pattern.role = Role::Any
        }
        Role::List | Role::Operator => pattern.parts.iter_mut().rev().skip(guards).for_each(bind),
        _ => {}
    }
}

pub fn only_or(items: Vec<Item>, several: impl FnOnce(Vec<Item>) -> Item) -> Item {
    <[Item; 1]>::try_from(items).map_or_else(several, |[only]| only)
}

pub fn tuple(items: Vec<Item>, at: Range<usize>) -> Item {
    only_or(items, |items| Item::new(Role::List, items, at).called(","))
}
