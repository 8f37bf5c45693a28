//! Random grammars and structured diagrams, against the words that their definitions derive.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::{Detail, Keying, Level, Machine, View};
use crate::automata::{Graph, Key, State};
use crate::base::{Source, Span};
use crate::models::{Reading, label};
use crate::project::{Project, Subject, Subjects};
use crate::testing::seeded;

/// Words are compared up to this length. Each letter is a symbol.
const LONGEST: usize = 5;
const RULES: usize = 4;

type Words = BTreeSet<String>;

#[derive(Debug, Clone)]
enum Term {
    Empty,
    Letter(char),
    Rule(usize),
    Then(Box<[Term; 2]>),
    Either(Box<[Term; 2]>),
    Repeat(usize, Option<usize>, Box<Term>),
}

fn only(word: &str) -> Words {
    [word.to_owned()].into()
}

fn joined(left: &Words, right: &Words) -> Words {
    let fitting =
        |a: &String| Vec::from_iter(right.iter().filter(|b| a.len() + b.len() <= LONGEST));
    left.iter().flat_map(|a| fitting(a).into_iter().map(move |b| format!("{a}{b}"))).collect()
}

/// The least sets that satisfy `size` equations.
fn solved(size: usize, equation: impl Fn(usize, &[Words]) -> Words) -> Vec<Words> {
    let mut known = vec![Words::new(); size];
    loop {
        let before = known.clone();
        (0..size).rev().for_each(|at| known[at] = equation(at, &known));
        if known == before {
            return known;
        }
    }
}

/// The words after which a run may end, where the key `rN` stands for `rules[N]`.
fn accepted(graph: &Graph, rules: &[Words]) -> Words {
    let meaning = |key: &Key| match key.text().strip_prefix('r') {
        Some(rule) => rules[rule.parse::<usize>().unwrap()].clone(),
        None => only(key.text()),
    };
    let (dfa, symbols) = (graph.dfa(), Vec::from_iter(graph.keys().iter().map(meaning)));
    let from = |state: usize, known: &[Words]| {
        let steps = dfa.transitions(state as State).iter();
        let on =
            steps.flat_map(|&(symbol, to)| joined(&symbols[symbol as usize], &known[to as usize]));
        on.chain(dfa.may_end(state as State).then(String::new)).collect()
    };
    solved(dfa.states(), from).swap_remove(0)
}

/// A grammar is opened `depth` deep, or else as far as a drawing of its letters would open it.
fn graph_of(name: &str, text: &str, depth: Option<usize>) -> Graph {
    let project = Project::in_memory([Source::new(name, text)]);
    let (limits, span) = (&project.limits, Span::default());
    let machine = match Subjects::new(&project).get(0).unwrap() {
        Subject::Grammar(rules) => {
            let letters = label::meaning("a | b", span);
            let level = match depth {
                Some(depth) => Level::alone(&rules, &Detail { depth, ..Detail::default() }),
                None => Level::shown(&rules, &[vec![&letters]]),
            };
            Machine::of_rules(&rules, &level, limits, span)
        }
        Subject::Drawing(figure) => {
            Machine::of_figure(&figure, &View::alone(&figure, Reading::Arrows), None, limits, span)
        }
    };
    Graph::clone(&machine.unwrap().graph(&Keying::default(), limits).unwrap())
}

impl Term {
    fn derived(&self, rules: &[Words]) -> Words {
        match self {
            Self::Empty => only(""),
            Self::Letter(letter) => only(&letter.to_string()),
            Self::Rule(rule) => rules[*rule].clone(),
            Self::Then(both) => joined(&both[0].derived(rules), &both[1].derived(rules)),
            Self::Either(both) => &both[0].derived(rules) | &both[1].derived(rules),
            Self::Repeat(min, max, item) => {
                let item = item.derived(rules);
                let powers =
                    std::iter::successors(Some(only("")), |so_far| Some(joined(so_far, &item)));
                powers.take(max.unwrap_or(LONGEST) + 1).skip(*min).flatten().collect()
            }
        }
    }

    fn abnf(&self) -> String {
        match self {
            Self::Empty => "\"\"".to_owned(),
            Self::Letter(letter) => letter.to_string(),
            Self::Rule(rule) => format!("r{rule}"),
            Self::Then(both) => format!("({} {})", both[0].abnf(), both[1].abnf()),
            Self::Either(both) => format!("({} / {})", both[0].abnf(), both[1].abnf()),
            Self::Repeat(0, Some(1), item) => format!("[{}]", item.abnf()),
            Self::Repeat(min, Some(max), item) => format!("{min}*{max}({})", item.abnf()),
            Self::Repeat(min, None, item) => format!("{min}*({})", item.abnf()),
        }
    }
}

fn letter() -> impl Strategy<Value = char> {
    prop::sample::select(&['a', 'b'][..])
}

fn term(rule_weight: u32) -> impl Strategy<Value = Term> {
    let leaf = prop_oneof![
        1 => Just(Term::Empty),
        6 => letter().prop_map(Term::Letter),
        rule_weight => (0..RULES).prop_map(Term::Rule),
    ];
    leaf.prop_recursive(2, 6, 2, |inner| {
        let count = prop::sample::select(
            &[(0, Some(1)), (0, None), (1, None), (1, Some(2)), (2, None)][..],
        );
        prop_oneof![
            4 => [inner.clone(), inner.clone()].prop_map(|both| Term::Then(both.into())),
            1 => [inner.clone(), inner.clone()].prop_map(|both| Term::Either(both.into())),
            1 => (count, inner).prop_map(|((min, max), item)| Term::Repeat(min, max, item.into())),
        ]
    })
}

/// Checks that each rule that stayed a symbol stands for its own derivations, and gives the graph.
fn expanded(rules: &[Vec<Term>], depth: Option<usize>) -> Result<Graph, TestCaseError> {
    let mut text = "; triglot: start r0\n".to_owned();
    for (at, bodies) in rules.iter().enumerate() {
        text += &format!("r{at} = {}\n", Vec::from_iter(bodies.iter().map(Term::abnf)).join(" / "));
    }
    let derived =
        solved(RULES, |at, known| rules[at].iter().flat_map(|body| body.derived(known)).collect());
    let graph = graph_of("random.abnf", &text, depth);
    prop_assert_eq!(&accepted(&graph, &derived), &derived[0], "{}\n{}", text, graph.text());
    Ok(graph)
}

/// A diagram that is built of parts, each with one way in and one way out.
#[derive(Debug, Clone)]
enum Part {
    Arrow(char),
    Then(Box<[Part; 2]>),
    Either(Box<[Part; 2]>),
    Fork(Vec<Part>),
    /// The regions of a composite state, and whether each has an end marker.
    Composite(Vec<(Part, bool)>),
}

fn shuffled(left: &str, right: &str) -> Words {
    if left.is_empty() || right.is_empty() {
        return only(&format!("{left}{right}"));
    }
    let first = |a: &str, b: &str| joined(&only(&a[..1]), &shuffled(&a[1..], b));
    &first(left, right) | &first(right, left)
}

impl Part {
    /// Its whole runs, or if `cut`, all of its runs.
    fn words(&self, cut: bool) -> Words {
        let together = |parts: Vec<Words>| {
            parts.into_iter().fold(only(""), |so_far, words| {
                let pairs = so_far.iter().flat_map(|a| words.iter().map(move |b| (a, b)));
                let short = pairs.filter(|(a, b)| a.len() + b.len() <= LONGEST);
                short.flat_map(|(a, b)| shuffled(a, b)).collect()
            })
        };
        match self {
            Self::Arrow(letter) => {
                [letter.to_string()].into_iter().chain(cut.then(String::new)).collect()
            }
            Self::Then(both) => {
                let early = if cut { both[0].words(true) } else { Words::new() };
                &early | &joined(&both[0].words(false), &both[1].words(cut))
            }
            Self::Either(both) => &both[0].words(cut) | &both[1].words(cut),
            Self::Fork(parts) => together(parts.iter().map(|part| part.words(cut)).collect()),
            Self::Composite(regions) => {
                together(regions.iter().map(|(part, ends)| part.words(cut || !ends)).collect())
            }
        }
    }

    /// `id` begins the id of each node that the part adds.
    fn mermaid(&self, from: &str, to: &str, id: &str) -> String {
        let inner = |at: usize, part: &Self, from: &str, to: &str| {
            part.mermaid(from, to, &format!("{id}_{at}"))
        };
        let branch = |at: usize, part: &Self, before: &str, after: Option<&str>| {
            let (first, last) = (format!("{id}_{at}a"), format!("{id}_{at}z"));
            let exit = after.map_or(String::new(), |after| format!("{last} --> {after}\n"));
            format!("{before} --> {first}\n{}{exit}", inner(at, part, &first, &last))
        };
        match self {
            Self::Arrow(letter) => format!("{from} --> {to}: {letter}\n"),
            Self::Then(both) => inner(0, &both[0], from, id) + &inner(1, &both[1], id, to),
            Self::Either(both) => inner(0, &both[0], from, to) + &inner(1, &both[1], from, to),
            Self::Fork(parts) => {
                let join = format!("{id}j");
                let branches =
                    parts.iter().enumerate().map(|(at, part)| branch(at, part, id, Some(&join)));
                let bars = format!("state {id} <<fork>>\nstate {join} <<join>>\n");
                format!("{bars}{from} --> {id}\n{}{join} --> {to}\n", String::from_iter(branches))
            }
            Self::Composite(regions) => {
                let region = |(at, (part, ends)): (usize, &(Self, bool))| {
                    branch(at, part, "[*]", ends.then_some("[*]"))
                };
                let inside = Vec::from_iter(regions.iter().enumerate().map(region)).join("--\n");
                format!("{from} --> {id}\nstate {id} {{\n{inside}}}\n{id} --> {to}\n")
            }
        }
    }
}

fn part() -> impl Strategy<Value = Part> {
    let arrow = prop::sample::select(&['a', 'b', 'c'][..]).prop_map(Part::Arrow);
    arrow.prop_recursive(3, 8, 2, |inner| {
        prop_oneof![
            [inner.clone(), inner.clone()].prop_map(|both| Part::Then(both.into())),
            [inner.clone(), inner.clone()].prop_map(|both| Part::Either(both.into())),
            prop::collection::vec(inner.clone(), 1..3).prop_map(Part::Fork),
            prop::collection::vec((inner, any::<bool>()), 1..3).prop_map(Part::Composite),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_grammar_ends_on_the_words_that_it_derives(
        rules in prop::collection::vec(prop::collection::vec(term(5), 1..4), RULES),
        depth in prop::option::weighted(0.2, 0..3usize),
    ) {
        expanded(&rules, depth)?;
    }

    #[test]
    fn recursion_on_one_side_leaves_no_rule_as_a_symbol(
        rules in prop::collection::vec(
            (letter(), prop::collection::vec((prop::option::weighted(0.8, term(0)), 0..RULES), 0..3)),
            RULES,
        ),
        on_the_left: bool,
    ) {
        let body = |(rest, rule): (Option<Term>, usize)| match rest {
            None => Term::Rule(rule),
            Some(rest) if on_the_left => Term::Then([Term::Rule(rule), rest].into()),
            Some(rest) => Term::Then([rest, Term::Rule(rule)].into()),
        };
        let rule = |(base, more): (char, Vec<_>)| more.into_iter().map(body).chain([Term::Letter(base)]).collect();
        let graph = expanded(&Vec::from_iter(rules.into_iter().map(rule)), None)?;
        prop_assert!(graph.keys().iter().all(|key| !key.text().starts_with('r')), "{}", graph.text());

        // Every rule here derives a word, so no run may be stuck.
        let dfa = graph.dfa();
        let can_end = |state: usize, known: &[Words]| {
            let next = dfa.transitions(state as State).iter().flat_map(|&(_, to)| known[to as usize].clone());
            next.chain(dfa.may_end(state as State).then(String::new)).collect()
        };
        prop_assert!(!solved(dfa.states(), can_end).contains(&Words::new()), "{}", graph.text());
    }

    #[test]
    fn composites_regions_and_forks_interleave(part in part()) {
        let text = format!("stateDiagram-v2\n[*] --> first\n{}last --> [*]\n", part.mermaid("first", "last", "n"));
        let graph = graph_of("random.mmd", &text, None);
        prop_assert_eq!(accepted(&graph, &[]), part.words(false), "{}", text);
        prop_assert_eq!(accepted(&graph.ending_anywhere(), &[]), part.words(true), "{}", text);
    }
}
