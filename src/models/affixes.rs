//! Matches the names in code to those in a document: `STATUS_IN_TRANSIT` to `InTransit`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::key;

/// No shared prefix or suffix has more words than this.
const LONGEST: usize = 6;

/// The words of a name in any case: `HTTPServer`, `http_server` and `http server` have two each.
pub fn words(name: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let mut before = rest.chars().next()?;
        let ends = |&(at, c): &(usize, char)| {
            let is_next_lower = rest[at + c.len_utf8()..].starts_with(char::is_lowercase);
            let was_upper = std::mem::replace(&mut before, c).is_uppercase();
            !c.is_alphanumeric() || c.is_uppercase() && (!was_upper || is_next_lower)
        };
        let end = rest.char_indices().skip(1).find(ends).map_or(rest.len(), |(at, _)| at);
        let word;
        (word, rest) = rest.split_at(end);
        Some(word)
    })
}

/// `name` as an affix of `count` words and the rest, if there is a rest.
fn cut(name: &str, count: usize, is_prefix: bool) -> Option<(String, &str)> {
    let all = Vec::from_iter(words(name));
    let start = |word: &str| word.as_ptr().addr() - name.as_ptr().addr();
    let rest = all.len().checked_sub(count).filter(|&rest| rest > 0)?;
    Some(match is_prefix {
        true => (key(&all[..count].concat()), &name[start(all[count])..]),
        false => (key(&all[rest..].concat()), &name[..start(all[rest - 1]) + all[rest - 1].len()]),
    })
}

/// `names` without each prefix or suffix that all have, or all but one, as a start may lack it.
pub fn shortenings<'a>(names: &[&'a str]) -> Vec<Vec<&'a str>> {
    let mut all = Vec::new();
    for is_prefix in [true, false] {
        for count in 1..=LONGEST {
            let cuts = Vec::from_iter(names.iter().map(|name| cut(name, count, is_prefix)));
            let having = |affix: &str| cuts.iter().flatten().filter(|it| it.0 == affix).count();
            let mut affixes = cuts.iter().take(2).flatten().map(|(affix, _)| affix);
            let Some(affix) = affixes.find(|it| having(it) >= (names.len() - 1).max(2)) else {
                break;
            };
            let short = cuts.iter().zip(names).map(|(cut, name)| {
                cut.as_ref().filter(|it| it.0 == *affix).map_or(*name, |it| it.1)
            });
            all.push(short.collect());
        }
    }
    all
}

/// What to call each of the `names` in code, beside a document that has the names `known`.
///
/// An affix that either side has throughout is set aside if more names then match. A constant may
/// also go by its value, which `names` has beside it. No two names ever become one.
pub fn fit<'a>(names: &[[&'a str; 2]], known: &[&'a str]) -> Vec<&'a str> {
    let keys = FxHashSet::from_iter(known.iter().map(|name| key(name)));
    let is_known = |name: &str| keys.contains(&key(name));
    let own = Vec::from_iter(names.iter().map(|[name, _]| *name));
    if own.iter().all(|name| is_known(name)) {
        return own;
    }
    let mut choices = shortenings(&own);
    for short in shortenings(known) {
        let whole = FxHashMap::from_iter(short.iter().map(|name| key(name)).zip(known));
        choices
            .push(own.iter().map(|name| whole.get(&key(name)).map_or(*name, |it| **it)).collect());
    }
    choices.insert(0, own.clone());
    let by_value = |choice: &Vec<&'a str>| {
        let better = |(&name, &[_, value]): (&&'a str, &[&'a str; 2])| {
            if !is_known(name) && is_known(value) { value } else { name }
        };
        Vec::from_iter(choice.iter().zip(names).map(better))
    };
    let valued = Vec::from_iter(choices.iter().map(by_value));
    let are_distinct = |choice: &Vec<&str>| {
        FxHashSet::from_iter(choice.iter().map(|it| key(it))).len() == choice.len()
    };
    let choices = choices.into_iter().chain(valued).filter(are_distinct);
    choices
        .rev()
        .max_by_key(|choice| choice.iter().filter(|it| is_known(it)).count())
        .unwrap_or(own)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(names: &str, known: &str) -> String {
        let pair = |name| str::split_once(name, '=').map_or([name, name], Into::into);
        fit(&Vec::from_iter(names.split(' ').map(pair)), &Vec::from_iter(known.split(' ')))
            .join(" ")
    }

    #[test]
    fn a_name_comes_apart_at_separators_and_capitals() {
        assert_eq!(
            Vec::from_iter(words("_HTTPServer2Up é-Été")),
            ["HTTP", "Server2", "Up", "é", "Été"]
        );
    }

    #[test]
    fn an_affix_goes_only_where_that_helps() {
        assert_eq!(
            fitted("JobStatusNew JobStatusInWork JobStatusLost", "new in-work"),
            "New InWork Lost"
        );
        assert_eq!(fitted("Default State_A State_B", "a b"), "Default A B");
        assert_eq!(fitted("OpenState ShutState", "open shut"), "Open Shut");
        assert_eq!(fitted("open shut ajar", "DoorOpen DoorShut"), "DoorOpen DoorShut ajar");
        assert_eq!(fitted("PayDue PayLate PayDone", "PayDue PayLate"), "PayDue PayLate PayDone");
        assert_eq!(fitted("S_OPEN S_WIP=in_work", "open in-work"), "OPEN in_work");
    }

    #[test]
    fn two_states_never_get_one_name() {
        assert_eq!(fitted("Open StateOpen StateShut", "open shut"), "Open StateOpen StateShut");
        assert_eq!(fitted("Open Ajar=open", "open"), "Open Ajar");
    }
}
