//! Checks that brackets and quotes close, before the parser recurses into them.
//!
//! This bounds the parser's depth and memory, and lets an error point at the bracket that was left
//! open rather than at the far place where the parser gave up.

use crate::base::{Code, Diagnostic, Excerpt, Limit, Limits};
use crate::notations::errors::syntax;

pub fn check(excerpt: &Excerpt, limits: &Limits) -> Result<(), Diagnostic> {
    let text = excerpt.text();
    let span = |at: usize| excerpt.span(at..at + 1);
    let unclosed = |at: usize| {
        Diagnostic::error(Code::Syntax, format!("this `{}` is never closed", &text[at..=at]))
            .at(span(at), "opened here")
    };
    let mut open = Vec::new();
    let (mut next, mut tokens) = (0, 0);
    while let Some(found) = text[next..].find(|c: char| c.is_ascii_graphic()) {
        let at = next + found;
        next = at + 1;
        let rest = &text[next..];
        let first = text.as_bytes()[at];
        tokens += usize::from(first != b';');
        if tokens > limits.get(Limit::Tokens) {
            return Err(limits.refusal(Limit::Tokens).at(span(at), ""));
        }
        match first {
            b';' => next += rest.find('\n').unwrap_or(rest.len()),
            b'<' => next += rest.find('>').ok_or_else(|| unclosed(at))? + 1,
            b'"' => {
                let end = rest.find(['"', '\n']).filter(|&end| rest[end..].starts_with('"'));
                let help = "a string ends on its own line; write a quotation mark as `%x22`";
                next += end.ok_or_else(|| unclosed(at).help(help))? + 1;
            }
            b'(' | b'[' => {
                open.push(at);
                limits.check(Limit::Nesting, open.len(), span(at))?;
            }
            // The next rule begins.
            b'=' if open.is_empty() => {}
            b'=' => break,
            closer @ (b')' | b']') => match open.pop() {
                Some(opener) if (text.as_bytes()[opener] == b'(') == (closer == b')') => {}
                Some(opener) => return Err(unclosed(opener).at(span(at), "this does not match")),
                None => {
                    let message = format!("this `{}` closes nothing", char::from(closer));
                    return Err(syntax(message, span(at)));
                }
            },
            b'%' | b'A'..=b'Z' | b'a'..=b'z' | b'0'..=b'9' => {
                let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
                next += rest.bytes().take_while(is_in_word).count();
            }
            _ => {}
        }
    }
    open.pop().map_or(Ok(()), |at| Err(unclosed(at)))
}
