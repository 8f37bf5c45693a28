//! What an action does to variables: `n++`, `risk += 20`, `n = 0`.

use super::variable::Variable;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Set(i64),
    Add(i64),
    /// Any other assignment, such as `n = n * 2`. It leaves the value unknown.
    Other,
}

/// Each statement of an action, with the variable that it changes, if it is an assignment.
pub fn statements(action: &str) -> impl Iterator<Item = Option<(Variable, Change)>> {
    let all = action.split([';', ',', '\n']).flat_map(|part| part.split(" and "));
    all.map(str::trim).filter(|statement| !statement.is_empty()).map(assignment)
}

/// The keys of the variables that an action sets or steps by a whole number.
pub fn counters(action: &str) -> impl Iterator<Item = String> {
    let whole = statements(action).flatten().filter(|(_, change)| *change != Change::Other);
    whole.map(|(variable, _)| variable.key)
}

fn assignment(statement: &str) -> Option<(Variable, Change)> {
    let stepped = [("++", 1), ("--", -1)].into_iter().find_map(|(sign, by)| {
        Some((statement.strip_suffix(sign).or(statement.strip_prefix(sign))?, Change::Add(by)))
    });
    let (name, change) = stepped.or_else(|| {
        let (left, value) = statement.split_once('=').filter(|(_, it)| !it.starts_with('='))?;
        let name = left.trim_end_matches(['+', '-', ':', '*', '/', '%']);
        let step = value.trim().strip_prefix(name.trim()).map(str::trim_start);
        let change = match (&left[name.len()..], step) {
            ("+", _) => whole(value).map(Change::Add),
            ("-", _) => whole(value).map(|by| Change::Add(by.saturating_neg())),
            ("" | ":", Some(step)) if step.starts_with(['+', '-']) => whole(step).map(Change::Add),
            ("" | ":", _) => whole(value).map(Change::Set),
            _ => None,
        };
        Some((name, change.unwrap_or(Change::Other)))
    })?;
    let is_name = name.contains(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || " _-./".contains(c));
    is_name.then(|| (Variable::new(name), change))
}

/// One that is too large counts as the largest, which is past any limit on counters.
fn whole(text: &str) -> Option<i64> {
    let digits = text.replace(' ', "");
    digits.parse().ok().or_else(|| {
        let is_whole = digits.bytes().skip(1).all(|byte| byte.is_ascii_digit());
        Some(digits.parse::<f64>().ok().filter(|_| is_whole)? as i64)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_write_a_step_is_read() {
        for (statement, change) in [
            ("n++", Some(Change::Add(1))),
            ("--n", Some(Change::Add(-1))),
            ("n += 20", Some(Change::Add(20))),
            ("n-=2", Some(Change::Add(-2))),
            ("n := n - 1", Some(Change::Add(-1))),
            ("n = -1", Some(Change::Set(-1))),
            ("n += 99999999999999999999", Some(Change::Add(i64::MAX))),
            ("n *= 2", Some(Change::Other)),
            ("n = n2", Some(Change::Other)),
            ("n += 0.5", Some(Change::Other)),
            ("n += cost", Some(Change::Other)),
            ("n == 0", None),
            ("n <= 0", None),
            ("log(n)", None),
        ] {
            assert_eq!(
                assignment(statement),
                change.map(|it| (Variable::new("n"), it)),
                "{statement}"
            );
        }
    }
}
