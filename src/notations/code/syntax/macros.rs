//! Rust's macros, whose arguments the parser leaves as tokens: `vec!`, `matches!` and `map!`.

use std::ops::Range;

use super::super::tree::{Item, Role};
use super::idioms::{self, tuple};

/// From the macro's name and its tokens.
pub fn invocation(items: Vec<Item>, at: Range<usize>) -> Option<Item> {
    let [name, tokens] = <[Item; 2]>::try_from(items).ok()?;
    Some(expand(&name, &tokens, at))
}

fn expand(name: &Item, tokens: &Item, at: Range<usize>) -> Item {
    let mut arguments = elements(tokens);
    let is_collection = ["vec", "map", "set"].iter().any(|kind| name.text.ends_with(kind));
    match &mut arguments[..] {
        [_, pattern] if name.text == "matches" => {
            idioms::bind(pattern);
            idioms::operator("is", arguments, at)
        }
        _ if is_collection => Item::new(Role::List, arguments, at),
        _ => idioms::call(None, name, arguments, at),
    }
}

fn is_token(item: &Item, token: &str) -> bool {
    item.is(Role::Token) && item.text == token
}

/// What stands between the commas in a pair of brackets.
fn elements(group: &Item) -> Vec<Item> {
    let inside = group.parts.get(1..group.parts.len().saturating_sub(1)).unwrap_or_default();
    let pieces = inside.split(|it| is_token(it, ",")).filter(|piece| !piece.is_empty());
    pieces.map(|piece| expression(piece, &SIGNS)).collect()
}

/// From the loosest to the tightest.
const SIGNS: [&str; 8] = ["=>", ":", "if", "||", "&&", "==", "!=", "|"];

fn expression(tokens: &[Item], signs: &[&str]) -> Item {
    let at = tokens.first().map_or(0, |it| it.at.start)..tokens.last().map_or(0, |it| it.at.end);
    let Some((&sign, tighter)) = signs.split_first() else {
        return term(tokens).unwrap_or_else(|| Item::new(Role::Other, tokens.to_vec(), at));
    };
    let is_sign = |it: &Item| it.text == sign && matches!(it.role, Role::Token | Role::Name);
    let pieces = tokens.split(is_sign).filter(|piece| !piece.is_empty());
    let mut items = Vec::from_iter(pieces.map(|piece| expression(piece, tighter)));
    match sign {
        _ if items.len() == 1 => items.remove(0),
        "=>" | ":" => Item::new(Role::Pair, items, at),
        "if" => idioms::operator("when", items, at),
        "|" | "||" if !items.is_empty() => idioms::either(items, at),
        _ => idioms::operator(sign, items, at),
    }
}

fn term(tokens: &[Item]) -> Option<Item> {
    let at = tokens.first()?.at.start..tokens.last()?.at.end;
    let is_negated = is_token(&tokens[0], "!");
    let is_prefix = |it: &&Item| ["&", "*", "!"].iter().any(|sign| is_token(it, sign));
    let mut rest = tokens.iter().skip_while(is_prefix);
    let first = rest.next()?;
    let mut value = match first.role {
        Role::Arguments if is_token(first.parts.first()?, "(") => {
            tuple(elements(first), at.clone())
        }
        Role::Arguments => Item::new(Role::List, elements(first), first.at.clone()),
        Role::Token => return None,
        _ => first.clone(),
    };
    while let Some(token) = rest.next() {
        value = match (token.role, &*token.text) {
            (Role::Token, "::" | ".") => idioms::member(value, rest.next()?.clone()),
            (Role::Token, "!") => expand(&value, rest.next()?, at.clone()),
            (Role::Arguments, _) if is_token(token.parts.first()?, "{") => {
                let fields = Item::new(Role::List, elements(token), token.at.clone());
                idioms::construction(vec![value, fields], at.clone())
            }
            (Role::Arguments, _) => {
                let arguments = Item::new(Role::Arguments, elements(token), token.at.clone());
                idioms::invocation(vec![value, arguments], at.clone())?
            }
            _ => return None,
        };
        // Each step may add a level, and the tokens were measured without them.
        (value.depth <= crate::base::Limit::Nesting.ceiling()).then_some(())?;
    }
    Some(if is_negated { idioms::operator("!", vec![value], at) } else { value })
}
