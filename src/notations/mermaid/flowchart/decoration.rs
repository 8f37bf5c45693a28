//! The statements that only change how a flowchart looks.

use super::tokens::{Token, Tokens};
use crate::base::{Code, Diagnostic};
use crate::notations::mermaid::extras::Extra;

/// Reads the statement that `keyword` begins. `links` is how many links stand above it.
pub fn read<'a>(
    tokens: &mut Tokens<'a>,
    keyword: &str,
    links: usize,
) -> Result<Option<Extra<'a>>, Diagnostic> {
    let start = tokens.cursor.at;
    if keyword == "click" {
        let before = tokens.text();
        let ids = tokens.bump_then(|cursor| {
            let ids = cursor.take_while(|c| !c.is_whitespace());
            cursor.take_char();
            Ok(ids)
        })?;
        click(tokens)?;
        let after = tokens.cursor.text_since(start + before.len() + ids.len());
        return Ok(Some(Extra::About { before, ids, after }));
    }
    let (cursor, token) = (tokens.cursor, tokens.token);
    tokens.bump();
    if !tokens.eat(Token::Blank) {
        return Err(token.unexpected(cursor, "a statement"));
    }
    if keyword == "linkStyle" {
        return link_style(tokens, links);
    }
    let before = tokens.cursor.text_since(start);
    let ids = tokens.run(Token::is_in_id, "an id")?;
    let ids_end = tokens.cursor.at;
    tokens.expect(Token::Blank, "a blank")?;
    match keyword {
        "class" => _ = tokens.run(Token::is_in_id, "the name of a class")?,
        _ => styles(tokens)?,
    }
    let after = tokens.cursor.text_since(ids_end);
    Ok((keyword != "classDef").then_some(Extra::About { before, ids, after }))
}

fn styles(tokens: &mut Tokens) -> Result<(), Diagnostic> {
    use Token::{Blank, Keyword, Mark, Name, Number};
    let in_style =
        |token| matches!(token, Number | Name | Blank | Mark(b':' | b'#') | Keyword("style"));
    loop {
        tokens.run(in_style, "a style such as `fill:#eee`")?;
        if !tokens.eat(Mark(b',')) {
            return Ok(());
        }
    }
}

fn link_style<'a>(tokens: &mut Tokens<'a>, links: usize) -> Result<Option<Extra<'a>>, Diagnostic> {
    let mut numbers = Vec::new();
    let mut more = !tokens.eat(Token::Keyword("default"));
    while more {
        let at = tokens.cursor.at;
        let digits = tokens.expect(Token::Number, "the number of a link")?;
        let number = digits.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0'));
        numbers.push(number.filter(|&number| number < links).ok_or_else(|| {
            Diagnostic::error(Code::Syntax, "no link above this line has this number")
                .at(tokens.cursor.since(at), "")
                .help(format!("links are numbered from 0, and the next would be {links}"))
        })?);
        more = tokens.eat(Token::Mark(b','));
    }
    let numbers_end = tokens.cursor.at;
    tokens.expect(Token::Blank, "a blank")?;
    let curved = tokens.eat(Token::Keyword("interpolate"));
    if curved {
        tokens.expect(Token::Blank, "a blank")?;
        tokens.run(Token::is_in_id, "the name of a curve")?;
    }
    if !curved || tokens.eat(Token::Blank) {
        styles(tokens)?;
    }
    Ok(Some(Extra::LinkStyle(numbers, tokens.cursor.text_since(numbers_end))))
}

/// What follows `click id`: an address or a callback, then perhaps a tooltip and a target.
fn click(tokens: &mut Tokens) -> Result<(), Diagnostic> {
    let is_address = matches!(tokens.token, Token::Keyword("href") | Token::Mark(b'"'));
    if tokens.token == Token::Keyword("call") {
        let start = tokens.cursor.at;
        tokens.bump_then(|cursor| {
            cursor.take_until("(", start).and_then(|_| cursor.take_until(")", start))
        })?;
    } else if is_address {
        if tokens.eat(Token::Keyword("href")) {
            tokens.expect(Token::Blank, "an address in double quotes")?;
        }
        string(tokens)?;
    } else {
        tokens.run(Token::is_in_id, "an address in double quotes")?;
    }
    let target = |tokens: &mut Tokens| {
        is_address
            && matches!(tokens.token, Token::Keyword(word) if word.starts_with('_'))
            && tokens.eat(tokens.token)
    };
    if tokens.eat(Token::Blank) && !target(tokens) {
        string(tokens)?;
        if tokens.eat(Token::Blank) && !target(tokens) {
            return Err(tokens.cursor.expected("a target such as `_blank`"));
        }
    }
    Ok(())
}

fn string(tokens: &mut Tokens) -> Result<(), Diagnostic> {
    let start = tokens.cursor.at;
    if tokens.token != Token::Mark(b'"') || tokens.cursor.sees("\"\"") {
        return Err(tokens.cursor.expected("text in double quotes"));
    }
    tokens.bump_then(|cursor| cursor.take_until("\"", start).map(drop))
}
