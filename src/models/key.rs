//! Keys: what is left of a text when its case and spacing are set aside.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::base::Text;

/// The key by which `text` is compared. Checksums hold keys, so this function is part of the
/// `triglot 1` format.
pub fn key(text: &str) -> String {
    plain_key(text).unwrap_or_else(|| general_key(text))
}

/// The same key, with no allocation if it is short and `text` is one ASCII word.
pub fn key_text(text: &str) -> Text {
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        Text::from(text).to_ascii_lowercase()
    } else {
        key(text).into()
    }
}

/// The key of ASCII words with single separators, none of which is beside a digit. Most texts are so.
fn plain_key(text: &str) -> Option<String> {
    let bytes = text.as_bytes();
    let is_letter = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphabetic);
    let mut key = String::with_capacity(bytes.len());
    for (at, byte) in bytes.iter().enumerate() {
        match byte {
            _ if byte.is_ascii_alphanumeric() => key.push(byte.to_ascii_lowercase().into()),
            b' ' | b'_' | b'-' if at > 0 && is_letter(at - 1) && is_letter(at + 1) => {}
            _ => return None,
        }
    }
    Some(key)
}

fn general_key(text: &str) -> String {
    if !text.contains(is_word) {
        return text.to_owned();
    }
    let normal: String = text.nfkc().collect();
    let bare = without_step_number(normal.trim());
    let bare = bare.strip_suffix(['?', ':']).unwrap_or(bare);
    let chars: Vec<char> = bare.to_lowercase().chars().collect();

    // Each character that stays, and whether it is a hyphen that may yet go.
    let mut kept: Vec<(char, bool)> = Vec::with_capacity(chars.len());
    let mut at = 0;
    for run in chars.chunk_by(|&a, &b| is_separator(a) && is_separator(b)) {
        let digit_before = chars[..at].last().is_some_and(|c| c.is_numeric());
        at += run.len();
        let digit_after = chars.get(at).is_some_and(|c| c.is_numeric());
        if !is_separator(run[0]) {
            kept.push((run[0], false));
        } else if digit_before && digit_after {
            kept.push(('-', false));
        } else {
            let minus = digit_after && matches!(run, [.., blank, '-'] if blank.is_whitespace());
            kept.extend(run.iter().filter(|&&c| c == '-').map(|_| ('-', !minus)));
        }
    }
    let word_at = |at: usize| kept.get(at).is_some_and(|&(c, _)| is_word(c));
    let joins_words = |at: usize| kept[at].1 && at > 0 && word_at(at - 1) && word_at(at + 1);
    (0..kept.len()).filter(|&at| !joins_words(at)).map(|at| kept[at].0).collect()
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() && !is_combining_mark(c)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == '_' || c == '-'
}

fn without_step_number(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    match rest.strip_prefix(['.', ')']) {
        Some(step) if rest.len() < text.len() && step.starts_with(char::is_whitespace) => {
            if step.contains(is_word) { step.trim_start() } else { text }
        }
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn the_short_cut_gives_the_general_key(text in prop::collection::vec(0..8usize, 0..7)) {
            let text: String = text.into_iter().map(|at| char::from(b"aaB1 _-."[at])).collect();
            prop_assert_eq!(key(&text), general_key(&text));
            prop_assert_eq!(key_text(&text), general_key(&text));
        }
    }

    #[test]
    fn case_spacing_and_step_numbers_do_not_count() {
        for text in [
            "BEGIN TRANSACTION",
            "BeginTransaction",
            "begin-transaction",
            "2) begin_transaction:",
            "1. Begin\ntransaction?",
            "ｂｅｇｉｎ - transaction",
        ] {
            assert_eq!(key(text), "begintransaction", "{text}");
        }
    }

    #[test]
    fn punctuation_and_numbers_do() {
        for (text, expected) in [
            ("n < 5", "n<5"),
            ("!ok", "!ok"),
            ("return -1", "return-1"),
            ("FIN-WAIT-1", "finwait1"),
            ("v1 _ 2", "v1-2"),
            ("200-699", "200-699"),
            ("1.5", "1.5"),
            ("a--b", "a--b"),
            ("-x", "-x"),
            ("why??", "why?"),
            (" ", " "),
            ("_-?", "_-?"),
        ] {
            assert_eq!(key(text), expected, "{text}");
        }
    }
}
