use super::read;
use crate::base::{Code, Diagnostic, Excerpt, Limits, Span};
use crate::models::grammar::{Count, Expr, ExprKind, Grammar};
use crate::notations::Context;

fn parsed(text: &str) -> (Result<Grammar, Diagnostic>, Vec<Diagnostic>) {
    let mut warnings = Vec::new();
    (read(&Excerpt::detached(text), &mut Context::new(&Limits::default(), &mut warnings)), warnings)
}

fn marked<'a>(text: &'a str, diagnostic: &Diagnostic) -> &'a str {
    &text[diagnostic.span().unwrap().range()]
}

/// What the `abnf` crate, a strict reader written by others, makes of an expression.
fn from_strict(node: &::abnf::types::Node) -> Expr {
    use ::abnf::types::{Node, TerminalValues};
    let (all, span) = (|nodes: &[Node]| nodes.iter().map(from_strict).collect(), Span::default());
    let kind = match node {
        Node::Group(inner) => return from_strict(inner),
        Node::TerminalValues(TerminalValues::Concatenation(codes)) => {
            return Expr::code_points(codes, span);
        }
        Node::TerminalValues(TerminalValues::Range(first, last)) => ExprKind::Range(*first, *last),
        Node::Rulename(name) => ExprKind::Name(name.clone()),
        Node::String(string) => ExprKind::String {
            text: string.as_str().into(),
            exact_case: string.is_case_sensitive(),
        },
        Node::Prose(text) => ExprKind::Prose(text.clone()),
        Node::Concatenation(items) => ExprKind::Sequence(all(items)),
        Node::Alternatives(items) => ExprKind::Choice(all(items)),
        Node::Optional(item) => ExprKind::Repeat(Count::OPTIONAL, from_strict(item).into()),
        Node::Repetition { repeat, node } => {
            let (min, max) = repeat.min_max();
            let count = Count { min: min.unwrap_or(0) as u32, max: max.map(|max| max as u32) };
            ExprKind::Repeat(count, from_strict(node).into())
        }
    };
    Expr::new(kind, span)
}

/// The strict reader accepts `text`, and finds the same rules in it as ours does.
#[track_caller]
pub fn assert_strict(text: &str) {
    let strict = ::abnf::rulelist(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let (grammar, warnings) = parsed(text);
    let ours = grammar.unwrap().definitions;
    assert_eq!((ours.len(), warnings.len()), (strict.len(), 0), "{text}");
    for (ours, strict) in ours.into_iter().zip(&strict) {
        assert_eq!(ours.name, strict.name());
        assert_eq!(ours.incremental, strict.kind() == ::abnf::types::Kind::Incremental);
        assert_eq!(ours.body.placed_at(Span::default()), from_strict(strict.node()), "{text}");
    }
}

#[test]
fn agrees_with_a_strict_reader() {
    assert_strict(
        "greeting = \"hi\" 1*SP who ; comment\n  / %s\"Bye\" [\"!\" 2*3x]\n\
         who =/ %x41-5A / <a name> / %i\"you\" / %d48-57\n",
    );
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
