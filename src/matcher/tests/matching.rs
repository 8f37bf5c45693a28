use proptest::prelude::*;

use super::{NAMES, bodies, derive, grammar, language, texts, written};
use crate::base::{Code, Diagnostic, Limit, Limits, Span};
use crate::matcher::{Matcher, Text, Units};
use crate::testing::{limited, seeded};

fn chars(text: &str) -> Text<'_> {
    Text { units: Units::Chars(text), lf: false }
}

fn judge_within(abnf: &str, text: Text, limits: &Limits) -> Result<(), Diagnostic> {
    Matcher::new(&language(abnf), 0, limits)?.judge(text, Span::default())
}

fn judge(abnf: &str, text: &str) -> Result<(), Code> {
    judge_within(abnf, chars(text), &Limits::default()).map_err(|error| error.code)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_matcher_and_its_parses_agree_with_derivation(bodies in bodies()) {
        let abnf = written(&bodies);
        let (language, limits) = (language(&abnf), Limits::default());
        let derived = derive(&grammar(&abnf), 4);
        for (rule, name) in NAMES.into_iter().enumerate() {
            let mut matcher = Matcher::new(&language, rule, &limits).expect("a small grammar");
            for text in texts(4) {
                let parse = matcher.parse(chars(&text), Span::default()).map_err(|error| error.code);
                if !derived[name].contains(&text) {
                    prop_assert_eq!(parse, Err(Code::NoMatch), "{} on {:?}", name, text);
                    continue;
                }
                prop_assert!(parse.is_ok(), "{} on {:?}", name, text);
                let parse = parse.unwrap_or_default();
                prop_assert_eq!((parse[0].rule, parse[0].range.clone()), (rule, 0..text.len()));
                for (at, branch) in parse.iter().enumerate().skip(1) {
                    prop_assert!(derived[NAMES[branch.rule]].contains(&text[branch.range.clone()]));
                    let outer = parse[..at].iter().rfind(|outer| outer.depth + 1 == branch.depth);
                    let outer = &outer.expect("a branch has a parent").range;
                    prop_assert!(outer.start <= branch.range.start && branch.range.end <= outer.end);
                }
            }
        }
    }
}

#[test]
fn alternatives_have_no_order_and_repetition_gives_back() {
    assert_eq!(judge("a = (DIGIT / 2DIGIT / 3DIGIT) \".\"", "192."), Ok(()));
    assert_eq!(judge("a = *DIGIT \"0\"", "100"), Ok(()));
    assert_eq!(judge("a = 1#\"x\"", "x , X,x"), Ok(()));
    assert_eq!(judge("a = \"k\"", "\u{212a}"), Err(Code::NoMatch));
}

#[test]
fn what_is_unknown_is_never_guessed() {
    let abnf = "a = \"x\" (\"y\" / b) / \"p\" <words> / \"z\" 0<nothing>";
    assert_eq!(judge(abnf, "xy"), Ok(()));
    assert_eq!(judge(abnf, "z"), Ok(()));
    assert_eq!(judge(abnf, "zz"), Err(Code::NoMatch));
    for text in ["x", "xq", "xyy", "p"] {
        assert_eq!(judge(abnf, text), Err(Code::Undecided), "{text}");
    }
}

#[test]
fn lf_may_stand_for_crlf_and_for_itself() {
    let judge = |text| {
        let text = Text { lf: true, ..chars(text) };
        judge_within("a = \"x\" CRLF \"y\" LF", text, &Limits::default()).is_ok()
    };
    assert_eq!(["x\ny\n", "x\r\ny\n", "x\ny\r\n", "x\ry\n"].map(judge), [true, true, false, false]);
}

#[test]
fn recursion_and_blanks_that_two_rules_share_cost_no_work_by_the_character() {
    let long = "x".repeat(50_000);
    let spaced = format!("[{0}[{0}]{0}]", " ".repeat(20_000));
    for (abnf, text) in [
        ("a = a \"x\" / \"x\"", &long),
        ("a = \"x\" [b]\nb = a", &long),
        ("a = *SP \"[\" *SP [a] *SP \"]\" *SP", &spaced),
    ] {
        assert_eq!(judge_within(abnf, chars(text), &limited(Limit::Work, 5_000)), Ok(()), "{abnf}");
    }
}

#[test]
fn a_parse_of_right_recursion_takes_work_in_step_with_its_length() {
    let (language, limits) = (language("a = \"x\" [b]\nb = a"), limited(Limit::Work, 1_000_000));
    let mut matcher = Matcher::new(&language, 0, &limits).expect("a small grammar");
    let parse = matcher.parse(chars(&"x".repeat(5000)), Span::default()).expect("a parse");
    assert_eq!(parse.len(), 9999);
    for (depth, branch) in parse.iter().enumerate() {
        assert_eq!((branch.rule, branch.depth), (depth % 2, depth));
        assert_eq!(branch.range, depth.div_ceil(2)..5000);
    }
}

#[test]
fn a_parse_takes_the_first_alternative_that_leads_to_a_match() {
    for (abnf, text, expected) in [
        ("s = v / o\nv = \"v\" DIGIT\no = ALPHA DIGIT", "v3", "s:v3 v:v3"),
        ("s = o / v\nv = \"v\" DIGIT\no = ALPHA DIGIT", "v3", "s:v3 o:v3"),
        ("s = *w\nw = \"aa\" / \"a\"", "aaa", "s:aaa w:aa w:a"),
        ("s = w w\nw = \"a\" / \"aa\"", "aaa", "s:aaa w:a w:aa"),
        ("s = w \"ab\"\nw = \"aa\" / \"a\"", "aab", "s:aab w:a"),
        ("s = w w\nw = 1*100\"a\"", "aaa", "s:aaa w:aa w:a"),
        ("s = [p] [q]\np = \"a\"\nq = \"a\"", "a", "s:a p:a"),
        ("s = l *\"a\"\nl = l \"a\" / \"a\"", "aa", "s:aa l:aa l:a"),
    ] {
        let (language, limits) = (language(abnf), Limits::default());
        let mut matcher = Matcher::new(&language, 0, &limits).expect("a small grammar");
        let parse = matcher.parse(chars(text), Span::default()).expect("a parse");
        let shown = parse
            .iter()
            .map(|it| format!("{}:{}", language.name(it.rule), &text[it.range.clone()]));
        assert_eq!(Vec::from_iter(shown).join(" "), expected, "{abnf}");
    }
}

#[test]
fn deep_nesting_takes_no_stack() {
    let text = "(".repeat(30_000) + &")".repeat(30_000);
    let (language, limits) = (language("a = \"(\" [a] \")\""), Limits::default());
    let mut matcher = Matcher::new(&language, 0, &limits).expect("a small grammar");
    assert_eq!(matcher.parse(chars(&text), Span::default()).map(|parse| parse.len()), Ok(30_000));
}

#[test]
fn a_rule_whose_automaton_would_explode_still_matches() {
    let abnf = "a = *(\"x\" / \"y\") \"x\" 40(\"x\" / \"y\")";
    assert_eq!(judge(abnf, &format!("yx{}", "y".repeat(40))), Ok(()));
    assert_eq!(judge(abnf, &format!("xy{}", "y".repeat(40))), Err(Code::NoMatch));
}

#[test]
fn past_a_limit_there_is_no_verdict() {
    let ambiguous =
        judge_within("a = a a a / \"x\"", chars(&"x".repeat(400)), &limited(Limit::Work, 10_000));
    assert_eq!(ambiguous.map_err(|error| error.code), Err(Code::Limit));
    assert_eq!(judge("a = 1000000(\"xxxxx\")", "x"), Err(Code::Limit));
}

#[test]
fn what_is_expected_is_said_in_whole_words() {
    let abnf = "a = \"!\" (\"true\" / %s\"MUST\" / %s\"MAY\" / %s\"x\" / DIGIT) SP";
    let error = judge_within(abnf, chars("!?"), &Limits::default()).expect_err("no match");
    assert_eq!(error.marks[0].span.range(), 1..2);
    assert_eq!(error.marks[0].text, r#"expected "M…", "true", "0"-"9" or "x""#);
}
