//! Strings, code points and character classes. Each function takes the text from the literal's
//! first character on, and gives its value and its length in bytes.

use crate::models::characters::Characters;

pub fn string(text: &str) -> Option<(String, usize)> {
    let quote = text.chars().next()?;
    let mut rest = &text[quote.len_utf8()..];
    let mut value = String::new();
    let mut in_inner_quotes = false;
    loop {
        let c = rest.chars().next().filter(|&c| c != '\n')?;
        let after = &rest[c.len_utf8()..];
        if c == quote {
            return Some((value, text.len() - after.len()));
        }
        // ISO has no escapes, so `"\"` is a backslash wherever a string could end there.
        let ends = |rest: &str| {
            rest.chars().next().is_none_or(|c| c.is_whitespace() || ",;|)]}*+?.".contains(c))
        };
        let escaped = match after.strip_prefix(quote) {
            _ if c != '\\' || quote == '`' => None,
            Some(next) if ends(next) && !in_inner_quotes => None,
            Some(_) => {
                in_inner_quotes = !in_inner_quotes;
                Some((quote, 2))
            }
            None => escape(rest),
        };
        let (c, length) = escaped.unwrap_or((c, c.len_utf8()));
        value.push(c);
        rest = &rest[length..];
    }
}

fn escape(text: &str) -> Option<(char, usize)> {
    let hex = |digits: &str| {
        let code = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
        char::from_u32(code)
    };
    let rest = text.get(2..)?;
    Some(match text.as_bytes()[1] {
        b'n' => ('\n', 2),
        b'r' => ('\r', 2),
        b't' => ('\t', 2),
        b'\\' => ('\\', 2),
        b'x' => (hex(rest.get(..2)?)?, 4),
        b'u' if rest.starts_with('{') => {
            let end = rest.bytes().take(8).position(|byte| byte == b'}')?;
            (hex(&rest[1..end])?, end + 3)
        }
        b'u' => (hex(rest.get(..4)?)?, 6),
        _ => return None,
    })
}

/// `#x41`.
pub fn code_point(text: &str) -> Option<(u32, usize)> {
    let digits = text.strip_prefix("#x")?;
    let count = digits.bytes().take_while(u8::is_ascii_hexdigit).count();
    Some((u32::from_str_radix(&digits[..count], 16).ok()?, count + 2))
}

/// The ranges that the inside of `[…]` lists, or the reason why it lists none.
pub fn class(inside: &str, has_escapes: bool) -> Result<Vec<(u32, u32)>, &'static str> {
    let negated = inside.strip_prefix('^').filter(|rest| !rest.is_empty());
    let mut rest = negated.unwrap_or(inside);
    let mut ranges = Vec::new();
    while !rest.is_empty() {
        let first = member(&mut rest, has_escapes)?;
        let last = match rest.strip_prefix('-').filter(|after| !after.is_empty()) {
            Some(mut after) => {
                let last = member(&mut after, has_escapes)?;
                rest = after;
                last
            }
            None => first,
        };
        if last < first {
            return Err("a range in this class runs backwards");
        }
        ranges.push((first, last));
    }
    Ok(match negated {
        Some(_) => Characters::all().without(&Characters::new(ranges)).ranges().to_vec(),
        None => ranges,
    })
}

fn member(rest: &mut &str, has_escapes: bool) -> Result<u32, &'static str> {
    let mut chars = rest.chars();
    let (code, length) = match (chars.next(), chars.next().filter(|_| has_escapes)) {
        (Some('\\'), Some(sign)) if sign.is_ascii_punctuation() => (sign.into(), 2),
        (Some('\\'), Some(_)) => {
            let (c, length) = escape(rest).ok_or("this class has an escape of unknown meaning")?;
            (c.into(), length)
        }
        (Some(c), _) => code_point(rest).unwrap_or((c.into(), c.len_utf8())),
        (None, _) => return Err("this class stops short"),
    };
    *rest = &rest[length..];
    Ok(code)
}
