use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{read, write};
use crate::base::{Code, Diagnostic, Excerpt, Limits, Span};
use crate::models::grammar::{Count, Expr, ExprKind, Grammar};
use crate::notations::Context;
use crate::testing::{abnf, one_rule, shown};

fn parsed(text: &str) -> Result<Grammar, Diagnostic> {
    read(&Excerpt::detached(text), &mut Context::new(&Limits::default(), &mut Vec::new()))
}

#[test]
fn each_dialect_is_read() {
    for (text, first_rule) in [
        ("a = b, [c], {d | e}, (f) ;", "(b 0*1c 0*(d / e) f)"),
        (
            "(* x (* y *) *) a = 3 * b, {c}-, ? any text ? | . b = 'x'.",
            "((3*3b 1*c <any text>) / \"\")",
        ),
        ("whole number = first digit, {digit 2}; first digit = '1';", "(first·digit 0*digit·2)"),
        ("a = begin work, commit;", "(begin·work commit)"),
        ("a = b c, d; b = 'b';", "(b c d)"),
        ("a = b c\n  {d}+ e-f\ng = h", "(b c 1*d e-f)"),
        (
            "[1] a ::= b? c* (d | e)+ f{2,3} /* x */ [ WFC: y ]\n[2a] b ::= c",
            "(0*1b 0*c 1*(d / e) 2*3f)",
        ),
        (
            "a ::= [a-cX_] #x41 [#x30-#x39] [eE] [+-]",
            "((%x61-63 / \"X\" / \"_\") \"A\" %x30-39 (\"e\" / \"E\") (\"+\" / \"-\"))",
        ),
        ("a ::= [\"] [^#x0-\\] [abc]?", "(\"\\\"\" %x5D-10FFFF 0*1(\"a\" / \"b\" / \"c\"))"),
        (r#"a ::= [\n] [t'\]"#, r#"(("\\" / "n") ("t" / "'" / "\\"))"#),
        (r"a = [\n\]]", r#"("\n" / "]")"#),
        ("a ::= [x,y] [xy]", r#"(("x" / "," / "y") ("x" / "y"))"#),
        ("a ::= [xy]", r#"("x" / "y")"#),
        ("a ::= [start|stop] b", "(0*1(start / stop) b)"),
        ("a ::= b ? b ? 'c' ? some words ?\nb ::= 'b'", "(0*1b 0*1b \"c\" <some words>)"),
        ("a ::= .* 'x' .\nb ::= 'b'", "(0*%x00-10FFFF \"x\" %x00-10FFFF)"),
        ("a ::= 'x' .\nb ::= 'b' .", "\"x\""),
        ("a ::=\nb ::= a", "\"\""),
        ("a ::= [https://example.org/x-y#z]", "<https://example.org/x-y#z>"),
        ("a ::= [sign] [\"]\"] {x} // note\n", "(0*1sign 0*1\"]\" 0*x)"),
        ("a ::= [b] [0-9]\nb ::= 'b'", "(0*1b %x30-39)"),
        ("a = [opt-x] [a-z]", "(0*1opt-x %x61-7A)"),
        ("<a b> ::= <c> [<d>] | 0 | ε", "((c 0*1d) / \"0\" / \"\")"),
        (
            "a := 'a'..'f' | \"0\" … \"9\" | 'x'-'z' | 'A' | ... | 'F'",
            "(%x61-66 / %x30-39 / %x78-7A / %x41-46)",
        ),
        (
            r#"a = "\n", "\", "\"", '\\', "a \"b\" c", "\d\u00e9";"#,
            r#"("\n" "\\" "\"" "\\" "a \"b\" c" "\\dé")"#,
        ),
        (
            "a = letter - ('b' | 'y'); letter = low | 'A'; low = 'a'..'z';",
            "(\"A\" / \"a\" / %x63-78 / \"z\")",
        ),
    ] {
        let grammar = parsed(text).unwrap_or_else(|error| panic!("{text}: {error:?}"));
        assert_eq!(shown(&grammar.definitions[0].body), first_rule, "{text}");
    }
}

#[test]
fn rules_and_names_keep_their_places() {
    let text = "(* one *)\r\nfirst rule = [ other ] ;\r\n";
    let grammar = parsed(text).unwrap();
    assert_eq!(&text[grammar.definitions[0].name_span.range()], "first rule");
    assert_eq!(&text[grammar.definitions[0].body.span.range()], "[ other ]");
    assert_eq!(&text[grammar.undefined()[0].1.range()], "other");
}

#[test]
fn a_bar_that_leads_a_rule_is_layout() {
    let mut warnings = Vec::new();
    let text = Excerpt::detached("a ::=\n | b\n | c");
    let grammar = read(&text, &mut Context::new(&Limits::default(), &mut warnings));
    assert_eq!(shown(&grammar.unwrap().definitions[0].body), "(b / c)");
    assert_eq!((warnings[0].code, warnings[0].span().unwrap().start), (Code::Nonstandard, 7));
}

#[test]
fn errors_point_at_their_cause() {
    let deep = format!("a = {}b", "(".repeat(100_000));
    for (text, code, place) in [
        ("a = word - 'if'; word = {'a'..'z'};", Code::Unsupported, "word - 'if'"),
        ("a = b - 'x'; b = 'y' | b;", Code::Unsupported, "b - 'x'"),
        ("a = 'x' - 'x';", Code::Unsupported, "'x' - 'x'"),
        ("number = NUMBER;", Code::Unsupported, "NUMBER"),
        ("a ::= [sign] b", Code::Ambiguous, "[sign]"),
        ("a = (b; c = d);", Code::Syntax, "("),
        ("a = b];", Code::Syntax, "]"),
        ("a = 'b;\n", Code::Syntax, "'"),
        ("a = b; (* c", Code::Syntax, "(*"),
        ("a = b, ;", Code::Syntax, ""),
        ("a ::= b |\nc ::= d", Code::Syntax, ""),
        ("a = b; and so on", Code::Syntax, "and"),
        ("a = b\n\nSome prose", Code::Syntax, "Some"),
        ("a = b\nNote: this", Code::Syntax, "Note"),
        ("a = b 'c' d = e", Code::Syntax, "="),
        ("a = 'z'..'a'", Code::Syntax, "'z'..'a'"),
        ("a = 'ab'..'z'", Code::Syntax, ".."),
        ("a ::= /[a-z]+/", Code::Syntax, "/"),
        ("a = [\\w]", Code::Syntax, "[\\w]"),
        ("a = 99999999999 * b", Code::Limit, "99999999999"),
        (&deep, Code::Limit, "("),
    ] {
        let error = parsed(text).expect_err(text);
        assert_eq!((error.code, &text[error.span().unwrap().range()]), (code, place), "{text:.40}");
    }
}

fn written(grammar: &Grammar, old: Option<&str>) -> String {
    let old = old.map(Excerpt::detached);
    write(grammar, old.as_ref(), &Limits::default(), &mut Vec::new()).unwrap()
}

fn rewritten(new: &str, old: Option<&str>) -> String {
    written(&parsed(new).unwrap(), old)
}

#[test]
fn a_fresh_grammar_is_iso_and_defines_its_core_rules() {
    let written = rewritten("number ::= ('+' | '-')? Digit+ x{2,4}", None);
    let expected = "number = [ \"+\" | \"-\" ], DIGIT, { DIGIT }, 2 * x, 2 * [ x ] ;\nDIGIT  = \"0\"..\"9\" ;\n";
    assert_eq!(written, expected);
}

#[test]
fn an_old_grammar_keeps_its_dialect_comments_and_unchanged_rules() {
    let old = "/* head */\na   ::= b /* inner */ c // tail\ngone ::= 'x'\nb ::=  [ab]  ('c')?\n";
    let written = rewritten("a = b, {d}; b = ('a' | 'b'), ['c']; d = 'a'..'z';", Some(old));
    let expected =
        "/* head */\na   ::= b /* inner */ d* // tail\nb ::=  [ab]  ('c')?\nd ::= [a-z]\n";
    assert_eq!(written, expected);
    assert_eq!(rewritten(old, Some(old)), old);
}

#[test]
fn loss_of_case_is_one_warning() {
    let (grammar, mut warnings) = (abnf("start = \"Go\" \"Go\""), Vec::new());
    let written = write(&grammar, None, &Limits::default(), &mut warnings);
    assert_eq!(written.unwrap(), "start = \"Go\", \"Go\" ;\n");
    assert_eq!(warnings.iter().map(|warning| warning.code).collect::<Vec<_>>(), [Code::Lossy]);
}

#[test]
fn a_list_is_written_out() {
    let expected = "start = [ x, { { SP | HTAB }, \",\", { SP | HTAB }, x } ] ;\n\
                    SP    = \" \" ;\nHTAB  = \"\\t\" ;\n";
    assert_eq!(written(&abnf("start = #x"), None), expected);
}

type Runs = BTreeSet<Vec<String>>;

/// The runs of up to three leaves that an expression allows.
fn runs(expr: &Expr) -> Runs {
    let then = |a: &Runs, b: &Runs| -> Runs {
        let pairs = a.iter().flat_map(|a| b.iter().map(move |b| (a, b)));
        pairs.filter(|(a, b)| a.len() + b.len() <= 3).map(|(a, b)| [&a[..], b].concat()).collect()
    };
    let empty = Runs::from([Vec::new()]);
    match &expr.kind {
        ExprKind::String { text, .. } if text.is_empty() => empty,
        ExprKind::Sequence(items) => items.iter().fold(empty, |all, item| then(&all, &runs(item))),
        ExprKind::Choice(items) => items.iter().flat_map(runs).collect(),
        ExprKind::Repeat(count, item) => {
            let item = runs(item);
            let powers = std::iter::successors(Some(empty), |all| Some(then(all, &item)));
            let last = count.max.unwrap_or(count.min + 4) as usize;
            powers.take(last + 1).skip(count.min as usize).flatten().collect()
        }
        _ => Runs::from([vec![shown(expr)]]),
    }
}

fn exprs() -> impl Strategy<Value = Expr> {
    let leaves = prop_oneof![
        "(a|b-c|d e|x2)".prop_map(ExprKind::Name),
        "[an\"'\\\\ \n\u{a0}é*(),;\\]]{0,4}"
            .prop_map(|text| ExprKind::String { text, exact_case: true }),
        (0..0x70u32, 1..0x30u32).prop_map(|(first, more)| ExprKind::Range(first, first + more)),
        Just(ExprKind::Prose("any (* thing".into())),
    ];
    let expr = |kind| Expr::new(kind, Span::default());
    leaves.prop_map(expr).prop_recursive(3, 8, 3, move |inner| {
        let counts = (0..3u32, prop::option::of(prop_oneof![0..3u32, Just(13)]));
        let counts = counts.prop_map(|(min, more)| Count { min, max: more.map(|more| min + more) });
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(ExprKind::Sequence),
            prop::collection::vec(inner.clone(), 2..4).prop_map(ExprKind::Choice),
            (counts, inner).prop_map(|(count, item)| ExprKind::Repeat(count, Box::new(item))),
        ]
        .prop_map(expr)
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(14977), failure_persistence: None, ..Config::default() })]

    #[test]
    fn what_is_written_reads_back(body in exprs()) {
        let expected = runs(&body);
        let grammar = one_rule("start", body);
        for old in ["", "start ::= z?", "start = z {z} .", "<start> ::= [<z>]"] {
            let written = written(&grammar, Some(old));
            let back = parsed(&written).unwrap_or_else(|error| panic!("{written}: {error:?}"));
            prop_assert!(runs(&back.definitions[0].body) == expected, "{}", written);
        }
    }

    #[test]
    fn no_text_makes_the_reader_panic(text in "(a = |\nb ::= |[]\\[(){}'\"\\\\?*+,|.;<>#x1éε ^-]|\\[ab\\]){0,12}") {
        if let Err(error) = parsed(&text) {
            prop_assert!(text.get(error.span().unwrap().range()).is_some());
        }
    }
}
