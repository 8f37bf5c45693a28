//! Pieces of English that many messages need.

/// Longer lists are cut, so that a message stays readable whatever the input's size.
const LISTED: usize = 8;

pub const NOTHING_FOUND: &str = "no grammar, diagram or table was found";

/// `1 spec`, `2 specs`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('x') => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// What to say at the first of several `places` with one fault: `here and in 2 more places`.
pub fn first_of(places: usize) -> String {
    match places {
        0 | 1 => String::new(),
        _ => format!("here and in {}", count(places - 1, "more place")),
    }
}

/// Users' text on one line, in backticks.
pub fn quoted(text: &str) -> String {
    format!("`{}`", text.replace('\n', " "))
}

/// `` `a`, `b` and `c` ``, with `joiner` before the last.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, joiner: &str) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(LISTED).map(|item| quoted(item.as_ref())).collect();
    let last = match items.count() {
        0 => shown.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    if shown.is_empty() { last } else { format!("{} {joiner} {last}", shown.join(", ")) }
}

/// File names as the arguments of a command that a user may paste into a shell.
pub fn shell_words<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let word = |name: &str| {
        let name = if name.starts_with('-') { format!("./{name}") } else { name.to_owned() };
        if name.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
            name
        } else {
            format!("'{}'", name.replace('\'', r"'\''"))
        }
    };
    names.into_iter().map(word).collect::<Vec<_>>().join(" ")
}

/// The candidate that `text` is most likely a slip for, if any is near.
pub fn nearest<'a>(text: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody mistypes a paragraph.
    let short = |text: &str| text.to_lowercase().chars().take(64).collect::<String>();
    let text = short(text);
    let likeness = |other| (strsim::normalized_damerau_levenshtein(&text, &short(other)), other);
    let near = candidates.into_iter().map(likeness).filter(|&(likeness, _)| likeness >= 0.6);
    near.min_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1))).map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_read_as_english_and_stay_short() {
        assert_eq!(list(["a"], "or"), "`a`");
        assert_eq!(list(["a", "b\nc", "d"], "or"), "`a`, `b c` or `d`");
        assert!(list(["x"; 20], "and").ends_with("`x` and 12 more"));
    }

    #[test]
    fn a_file_name_stays_one_argument() {
        assert_eq!(shell_words(["a.md", "-x", "it's $(b)"]), r"a.md ./-x 'it'\''s $(b)'");
    }

    #[test]
    fn only_a_near_word_is_suggested() {
        assert_eq!(nearest("Loging", ["begin", "logging"]), Some("logging"));
        assert_eq!(nearest("commit", ["begin", "logging"]), None);
    }
}
