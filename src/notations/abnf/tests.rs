use super::read;
use crate::base::{Code, Diagnostic, Excerpt, Limits};
use crate::models::grammar::{Count, Expr, ExprKind, Grammar};
use crate::notations::Context;

fn parsed(text: &str) -> (Result<Grammar, Diagnostic>, Vec<Diagnostic>) {
    let mut warnings = Vec::new();
    (read(&Excerpt::detached(text), &mut Context::new(&Limits::default(), &mut warnings)), warnings)
}

fn marked<'a>(text: &'a str, diagnostic: &Diagnostic) -> &'a str {
    &text[diagnostic.span().unwrap().range()]
}

/// An expression in the terms of the `abnf` crate, which is a strict reader written by others.
fn strict_node(expr: &Expr) -> ::abnf::types::Node {
    use ::abnf::types::{Node, Repeat, StringLiteral, TerminalValues};
    match &expr.kind {
        ExprKind::Name(name) => Node::rulename(name),
        ExprKind::String { text, exact_case } => {
            Node::String(StringLiteral::new(text.clone(), *exact_case))
        }
        ExprKind::Range(first, last) => Node::TerminalValues(TerminalValues::Range(*first, *last)),
        ExprKind::Prose(text) => Node::prose(text),
        ExprKind::Sequence(items) => Node::Concatenation(items.iter().map(strict_node).collect()),
        ExprKind::Choice(items) => Node::Alternatives(items.iter().map(strict_node).collect()),
        ExprKind::Repeat(Count::OPTIONAL, item) => Node::optional(strict_node(item)),
        ExprKind::Repeat(Count { min, max }, item) => Node::repetition(
            Repeat::variable(Some(*min as usize), max.map(|max| max as usize)),
            strict_node(item),
        ),
        ExprKind::List(..) => panic!("the strict reader has no lists"),
    }
}

#[test]
fn agrees_with_a_strict_reader() {
    let text = "greeting = \"hi\" 1*SP who ; comment\n  / %s\"Bye\" [\"!\" 2*3x]\n\
                who =/ %x41-5A / <a name> / %i\"you\" / %d48-57\n";
    let (grammar, warnings) = parsed(text);
    let strict = ::abnf::rulelist(text).unwrap();
    let ours = grammar.unwrap().definitions;
    assert_eq!((ours.len(), warnings.len()), (strict.len(), 0));
    for (ours, strict) in ours.iter().zip(&strict) {
        assert_eq!(ours.name, strict.name());
        assert_eq!(ours.incremental, strict.kind() == ::abnf::types::Kind::Incremental);
        assert_eq!(&strict_node(&ours.body), strict.node());
    }
}

#[test]
fn numbers_and_lists_are_read_with_their_places() {
    let text = "   a = %d13.10 1#b  ; two\r\n";
    let grammar = parsed(text).0.unwrap();
    let body = &grammar.definitions[0].body;
    assert_eq!(&text[body.span.range()], "%d13.10 1#b");
    let ExprKind::Sequence(items) = &body.kind else { panic!("{body:?}") };
    assert_eq!(items[0].kind, ExprKind::String { text: "\r\n".into(), exact_case: true });
    assert!(matches!(items[1].kind, ExprKind::List(Count::SOME, _)));
    assert_eq!(
        grammar.undefined(),
        [("b", items[1].span)].map(|(name, mut span)| {
            span.start += 2;
            (name, span)
        })
    );
}

#[test]
fn departures_are_read_with_a_warning() {
    for (text, place, words) in [
        ("a = b\n1*c\n", "1*", "not indented"),
        ("a = b\n\n  / c\n", "/", "empty one"),
        ("  a = b\nb = c\n", "b", "margin"),
        ("a = b | c", "|", "read as `/`"),
        ("a = b_c", "b_c", "holds `_`"),
        ("a = \"b\"\"c\"", "\"c\"", "no blank"),
        ("a = 1* b", "1*", "separates"),
        ("a = \"é\"", "\"é\"", "printable"),
    ] {
        let (grammar, warnings) = parsed(text);
        assert!(grammar.is_ok(), "{text}");
        assert_eq!(warnings.len(), 1, "{text}");
        assert_eq!(marked(text, &warnings[0]), place);
        assert!(warnings[0].message.contains(words), "{warnings:?}");
    }
}

#[test]
fn errors_point_at_their_cause() {
    for (text, place, words) in [
        ("a = (b\nc = d)", "(", "never closed"),
        ("a = b]", "]", "closes nothing"),
        ("a = \"b\nc = \"d\"", "\"", "never closed"),
        ("a = “b”", "“", "does not allow"),
        ("a = b\n  =/ c", "", "stops short"),
        ("a = b c\n  =/ d", "=/", "line of its own"),
        ("a = b /\nc = d", "", "stops short"),
        ("a = b\n\nSome prose here", "Some", "not a rule"),
        ("a = %b12", "%b12", "base 2"),
        ("a ::= b", ":", "does not allow"),
        ("; nothing", "", "no rules"),
    ] {
        let error = parsed(text).0.unwrap_err();
        assert_eq!((error.code, marked(text, &error)), (Code::Syntax, place), "{text}");
        assert!(error.message.contains(words), "{error:?}");
    }
}

#[test]
fn huge_input_is_refused() {
    let deep = format!("a = {}b{}", "(".repeat(200_000), ")".repeat(200_000));
    for text in [deep.as_str(), "a = 12345678901234567890123b"] {
        assert_eq!(parsed(text).0.unwrap_err().code, Code::Limit);
    }
}
