use proptest::prelude::*;

use super::{bodies, language, written};
use crate::base::{Code, Limits};
use crate::matcher::samples;
use crate::testing::seeded;

proptest! {
    #![proptest_config(seeded(200))]

    /// `samples` fails on a text that the matcher refuses.
    #[test]
    fn a_rule_with_any_text_has_samples(bodies in bodies(), seed: u64) {
        let language = language(&written(&bodies));
        let found = samples(&language, 0, seed, &Limits::default());
        prop_assert_eq!(found.is_ok(), language.shortest[language.bodies[0]].is_some());
        if let (Ok(found), true) = (found, language.shortest.iter().all(Option::is_some)) {
            prop_assert_eq!(found.warning, None);
        }
    }
}

#[test]
fn every_alternative_is_taken_and_a_seed_fixes_the_texts() {
    let language = language("a = (%s\"x\" / %s\"y\" / \"(\" a \")\") [\"!\"] 3DIGIT");
    let texts = |seed| samples(&language, 0, seed, &Limits::default()).expect("samples").texts;
    for piece in ["x", "y", "(", "!"] {
        assert!(texts(1).iter().any(|text| text.contains(piece)), "{piece}");
    }
    assert!(texts(1).iter().any(|text| text.matches('!').count() <= text.matches('(').count()));
    assert_eq!(texts(1), texts(1));
    assert_ne!(texts(1), texts(2));
}

#[test]
fn an_alternative_that_cannot_be_written_is_reported() {
    let abnf = "a = \"1\" / <words> / %xD800 / 99999999\"\"";
    let found = samples(&language(&abnf[..26]), 0, 0, &Limits::default()).expect("samples");
    assert_eq!(found.texts, ["1"]);
    let marks = found.warning.expect("a warning").marks;
    assert_eq!(
        marks.iter().map(|mark| &abnf[mark.span.range()]).collect::<Vec<_>>(),
        ["<words>", "%xD800"]
    );
    let code =
        |abnf| samples(&language(abnf), 0, 0, &Limits::default()).err().map(|error| error.code);
    assert_eq!([abnf, "a = a \"x\""].map(code), [Some(Code::Limit), Some(Code::Undecided)]);
}
