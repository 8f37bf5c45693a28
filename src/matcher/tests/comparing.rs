use proptest::prelude::*;

use super::{NAMES, bodies, derive, expression, grammar, language, written};
use crate::base::{Limit, Limits, Span};
use crate::matcher::fragment::{Loops, Opening, Step};
use crate::matcher::{Changes, Doubt, Matcher, Scope, Text, changes};
use crate::testing::seeded;

fn compare(old: &str, new: &str, scope: Scope) -> Changes {
    // The property tests would spend their time in searches that find nothing.
    let mut limits = Limits::default();
    limits.set(Limit::Work, 100_000);
    limits.set(Limit::States, 1_000);
    changes([&language(old), &language(new)], scope, &limits).expect("small grammars")
}

/// Each rule that is not proved equal, with a `*` if it is innermost, and its witness and side.
fn report(old: &str, new: &str, scope: Scope) -> Vec<String> {
    let names = language(old);
    let line = |change: &crate::matcher::Change| {
        let evidence = match &change.evidence {
            Ok(witness) => {
                let text: String =
                    witness.text.iter().filter_map(|&code| char::from_u32(code)).collect();
                format!("{} {text}", ["old", "new"][witness.side])
            }
            Err(doubt) => format!("{doubt:?}"),
        };
        format!(
            "{}{} {evidence}",
            names.name(change.rules[0]),
            if change.is_innermost { "*" } else { "" }
        )
    };
    compare(old, new, scope).pairs.iter().map(line).collect()
}

/// Holds each proof to the oracle, and each witness to the matcher. A proof is owed for a rule that
/// reaches no change, and a proof or a witness for one that is regular on both sides.
fn audit(old: &str, new: &str) -> Result<(), TestCaseError> {
    let found = compare(old, new, Scope::All);
    let derived = [old, new].map(|abnf| derive(&grammar(abnf), 4));
    let (languages, limits) = ([old, new].map(language), Limits::default());
    for (rule, name) in NAMES.into_iter().enumerate() {
        let Some(change) = found.pairs.iter().find(|change| change.rules[0] == rule) else {
            prop_assert_eq!(&derived[0][name], &derived[1][name], "a false proof of {}", name);
            continue;
        };
        let is_kept =
            |&rule: &usize| rule >= NAMES.len() || old.lines().nth(rule) == new.lines().nth(rule);
        prop_assert!(!languages[0].reach([rule]).iter().all(is_kept), "no proof of {}", name);
        let witness = match &change.evidence {
            Ok(witness) => witness,
            Err(doubt) => {
                let is_regular = languages.iter().all(|side| Loops::new(side).regular[rule]);
                let is_excused = !is_regular || *doubt == Doubt::Limit(Limit::States);
                prop_assert!(is_excused, "{} is left open: {:?}", name, doubt);
                continue;
            }
        };
        for (side, language) in languages.iter().enumerate() {
            let mut matcher = Matcher::new(language, rule, &limits).expect("a small grammar");
            let judged = matcher.judge(Text::codes(&witness.text), Span::default());
            prop_assert_eq!(judged.is_ok(), side == witness.side);
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn no_proof_is_false_after_one_rule_changes(old in bodies(), at in 0..3usize, other in expression(), adds: bool) {
        let mut new = old.clone();
        new[at] = if adds { format!("{} / {other}", old[at]) } else { other };
        audit(&written(&old), &written(&new))?;
    }

    /// Putting a rule's name for its definition is the classic way to lose the least solution.
    #[test]
    fn no_proof_is_false_after_folding(old in bodies(), at in 0..3usize, name in 0..3usize) {
        let mut new = old.clone();
        new[at] = old[at].replace(&old[name], NAMES[name]);
        audit(&written(&old), &written(&new))?;
    }

    #[test]
    fn unfolding_is_never_a_difference(old in bodies(), at in 0..3usize, name in 0..3usize) {
        let mut new = old.clone();
        new[at] = old[at].replacen(NAMES[name], &format!("({})", old[name]), 1);
        let (old, new) = (written(&old), written(&new));
        audit(&old, &new)?;
        prop_assert!(compare(&old, &new, Scope::All).pairs.iter().all(|change| change.evidence.is_err()));
    }

    /// Were a loop made wrongly, the grammar would be proved equal to a wrong regular one.
    #[test]
    fn an_opened_rule_has_the_rules_texts(bodies in bodies()) {
        let abnf = written(&bodies);
        let (language, derived) = (language(&abnf), derive(&grammar(&abnf), 4));
        let loops = Loops::new(&language);
        let opening = Opening { language: &language, opens: &|_| true, loops: Some(&loops), budget: 2_000 };
        for (rule, name) in NAMES.into_iter().enumerate() {
            let Ok(fragment) = opening.fragment(rule) else { continue };
            let has_calls = fragment.edges.iter().any(|edge| matches!(edge.1, Step::Call(_)));
            prop_assert!(!(loops.regular[rule] && has_calls));
            let mut seen = std::collections::BTreeSet::from([(0, String::new())]);
            let mut pending = vec![(0, String::new())];
            while let Some((state, text)) = pending.pop() {
                for &(_, step, to) in fragment.edges.iter().filter(|edge| edge.0 == state) {
                    let pieces: Vec<String> = match step {
                        Step::Read(first, last) => (first..=last).flat_map(char::from_u32).map(String::from).collect(),
                        Step::Call(called) => derived[NAMES[called]].iter().cloned().collect(),
                        _ => vec![String::new()],
                    };
                    let longer = pieces.iter().filter(|piece| text.len() + piece.len() <= 4);
                    pending.extend(longer.map(|piece| (to, text.clone() + piece)).filter(|next| seen.insert(next.clone())));
                }
            }
            let ended = seen.into_iter().filter(|&(state, _)| fragment.ends[state as usize]);
            prop_assert_eq!(&ended.map(|(_, text)| text).collect::<std::collections::BTreeSet<_>>(), &derived[name]);
        }
    }
}

#[test]
fn rewrites_that_keep_the_texts_are_proved() {
    for (old, new) in [
        ("a = 1*DIGIT", "a = %x30-34 *DIGIT / *DIGIT %x35-39 *DIGIT"),
        ("a = a \",\" b / b\nb = \"x\"", "a = c [\",\" a]\nc = %x58 / %x78"),
        ("a = \"x\" b / \"\"\nb = \"y\" a", "a = *\"xy\""),
        (
            "a = a \"+\" b / b\nb = \"(\" a \")\" / \"1\"",
            "a = b *(\"+\" b)\nb = \"1\" / \"(\" a \")\"",
        ),
        ("a = \"[\" *b \"]\"\nb = a / \"1\"", "a = \"[\" *(\"1\" / a) \"]\""),
        ("a = b \"!\"\nb = \"(\" [b] \")\"", "a = c \"!\"\nc = \"()\" / \"(\" c \")\""),
        ("a = 1#b\nb = <a  word>", "a = b *(*WSP \",\" *WSP b)\nb = <a word>"),
        ("a = *BIT \"0\" 40BIT", "a = *BIT \"0\" 40BIT"),
    ] {
        assert_eq!(report(old, new, Scope::All), [""; 0], "{old}");
    }
}

#[test]
fn the_innermost_rule_comes_first_with_a_shortest_text() {
    let old =
        "list = \"[\" *item \"]\"\nitem = number / list\nnumber = 1*3DIGIT \";\"\nother = \"x\"";
    let new = old.replace("1*3", "1*2");
    assert_eq!(
        report(old, &new, Scope::All),
        ["number* old 000;", "list old [000;]", "item old 000;"]
    );
    assert_eq!(report(old, &new, Scope::Rule("other")), [""; 0]);
}

#[test]
fn a_change_that_cancels_out_leaves_the_outer_rule_equal() {
    let old = "a = \"(\" b \")\" / \"x\"\nb = *SP a";
    let new = "a = \"(\" *SP b \")\" / \"x\"\nb = a";
    assert_eq!(report(old, new, Scope::Rule("a")), [""; 0]);
    assert_eq!(report(old, new, Scope::All), ["b* old  x"]);
}

#[test]
fn what_cannot_be_settled_is_doubted() {
    let nested = report("a = *(\"(\" a \")\")", "a = a a / \"(\" a \")\" / \"\"", Scope::All);
    assert_eq!(nested, ["a* Recursion"]);
    let found = compare("a = <one>", "a = <other>", Scope::All);
    assert_eq!(
        found.pairs[0].evidence,
        Err(Doubt::Unknown(vec!["<one>".into(), "<other>".into()]))
    );
    assert_eq!(report("a = \"x\" / b", "a = \"x\" / \"y\" / b", Scope::All), ["a* BehindUnknown"]);
    assert_eq!(report("a = \"x\" b", "a = \"x\" b / \"y\"", Scope::All), ["a* new y"]);
}
