//! Small tests on text that every part of the Mermaid reader needs.

/// Mermaid's word characters are ASCII.
pub fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn starts_any_case(text: &str, word: &str) -> bool {
    text.len() >= word.len()
        && text.bytes().zip(word.bytes()).all(|(a, b)| a.eq_ignore_ascii_case(&b))
}

/// The code, such as `#quot;` or `#59;`, with which `text` begins.
pub fn entity_code(text: &str) -> Option<&str> {
    let name = text.strip_prefix('#')?;
    let length = name.find(|c| !is_word(c))?;
    (length > 0 && name[length..].starts_with(';')).then(|| &text[..length + 2])
}

/// Enough of `text` for a message.
pub fn brief(text: &str) -> String {
    let line = text.trim().lines().next().unwrap_or_default();
    match line.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}
