use proptest::prelude::*;

use super::write;
use crate::base::{Code, Span};
use crate::models::grammar::{Count, Definition, Expr, ExprKind};
use crate::models::{Grammar, Model};
use crate::notations::mermaid::tests::{error, model, place, seeded};
use crate::testing::{abnf, one_rule};

fn grammar(text: &str) -> Grammar {
    match model(text) {
        (Model::Grammar(grammar), _) => grammar,
        (other, _) => panic!("{other:?}"),
    }
}

fn bare(kind: ExprKind) -> Expr {
    Expr::new(kind, Span::default())
}

#[test]
fn the_abnf_dialect_is_read_with_places() {
    let text =
        "railroad-abnf-beta\ntitle Calls\ncall = \"go\" 1*3( a / %x30-39 ) ; why\n  [%d13.10] ;\n";
    let read = grammar(text);
    assert_eq!(
        write(&read).unwrap(),
        "railroad-abnf-beta\n    call = \"go\" 1*3(a / %x30-39) [%x0D.0A] ;\n"
    );
    let Definition { name_span, body, .. } = &read.definitions[0];
    let ExprKind::Sequence(items) = &body.kind else { panic!("{body:?}") };
    assert_eq!(place(text, *name_span), (3, "call"));
    assert_eq!(place(text, items[1].span), (3, "1*3( a / %x30-39 )"));
}

#[test]
fn the_other_dialects_give_the_same_model() {
    let abnf = "railroad-abnf-beta\n    a = %x41 1*b *(c / d) [e] ;\n";
    let ebnf = "railroad-ebnf-beta\n(* why *) a ::= 'A', b+ { c | d } e? ;";
    let calls = "railroad-beta\na = sequence(terminal('A'), oneOrMore(nonterminal('b')),
        zeroOrMore(choice(nonterminal('c'), nonterminal('d'))), optional(nonterminal('e'))) ;";
    assert_eq!([ebnf, calls].map(|text| write(&grammar(text)).unwrap()), [abnf; 2]);
}

#[test]
fn what_cannot_be_read_is_named() {
    assert_eq!(error("railroad-abnf-beta\na = b\nc = d ;"), (Code::Syntax, 2, ""));
    assert_eq!(error("railroad-abnf-beta\na = b ; note"), (Code::Syntax, 2, ""));
    assert_eq!(error("railroad-abnf-beta\na = <words> ;"), (Code::Syntax, 2, "<"));
    assert_eq!(error("railroad-ebnf-beta\na = b - c ;"), (Code::Unsupported, 2, "-"));
    assert_eq!(error("railroad-peg-beta\na <- b ;"), (Code::Unsupported, 1, "railroad-peg-beta"));
}

#[test]
fn added_alternatives_join_their_rule() {
    let written = write(&abnf("title = a\nb = c\nTITLE =/ d")).unwrap();
    assert_eq!(written, "railroad-abnf-beta\n    Title = a / d ;\n    b = c ;\n");
}

#[test]
fn what_cannot_be_written_is_named() {
    for (text, what) in [
        ("a = <words>", "a prose value"),
        ("a = #a_b", "a `#` list"),
        ("a = a_b", "the name `a_b`"),
    ] {
        let error = write(&abnf(text)).unwrap_err();
        assert_eq!(error.message, format!("a railroad diagram cannot hold {what}"));
    }
}

fn expressions() -> impl Strategy<Value = Expr> {
    let text = "(a|é| |\"|;|:|#|#59;|&amp;|%%\\{x|<b|=|>|style|\n|\\\\){1,5}";
    let leaf = prop_oneof![
        "[a-c][a-c0-9-]{0,3}".prop_map(ExprKind::Name),
        (text, any::<bool>()).prop_map(|(text, exact_case)| ExprKind::String { text, exact_case }),
        (0..99u32, 0..999u32).prop_map(|(first, more)| ExprKind::Range(first, first + more)),
    ];
    leaf.prop_map(bare).prop_recursive(4, 24, 4, |inner| {
        let count = (0..3u32, prop::option::of(0..3u32))
            .prop_map(|(min, more)| Count { min, max: more.map(|more| min + more) });
        prop_oneof![
            prop::collection::vec(inner.clone(), 2..4).prop_map(ExprKind::Sequence),
            prop::collection::vec(inner.clone(), 2..4).prop_map(ExprKind::Choice),
            (count, inner).prop_map(|(count, item)| ExprKind::Repeat(count, Box::new(item))),
        ]
        .prop_map(bare)
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_written_grammar_reads_back(body in expressions()) {
        let text = write(&one_rule("r", body.clone())).unwrap();
        let bodies: Vec<_> = grammar(&text).definitions.into_iter().map(|rule| rule.body.placed_at(Span::default())).collect();
        prop_assert_eq!(bodies, [body], "{}", text);
    }
}
