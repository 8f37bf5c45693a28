//! A random machine is written with a remark on everything, its authority changes, and it is synced.

use proptest::prelude::*;
use proptest::sample::select;

use super::converted_within;
use crate::base::Source;
use crate::testing::seeded;
use crate::{SyncOptions, Verdict, Workspace};

const STATES: [&str; 7] = ["Idle", "Warm", "Busy", "Held", "Spent", "Cold", "Extra"];
const EVENTS: [&str; 6] = ["go", "stop", "wait", "poke", "drop", "lift"];

/// Its source, its event and its target.
type Arrow = (usize, usize, usize);

/// A block, and each remark in it with what it is about.
#[derive(Default)]
struct Block {
    text: String,
    remarks: Vec<(String, About)>,
}

#[derive(Clone, Copy)]
enum About {
    All,
    State(usize),
    Arrow(Arrow),
}

impl Block {
    fn line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    /// Adds a line, in which `@` becomes a word that stands nowhere else.
    fn remark(&mut self, line: &str, about: About) {
        let word = format!("remark{}x", self.remarks.len());
        self.line(&line.replace('@', &word).replace(&format!("{word}start"), "@start"));
        self.remarks.push((word, about));
    }

    /// Adds a line for each arrow. `F`, `E` and `T` in braces stand for its parts.
    fn arrows(&mut self, arrows: &[Arrow], line: &str) {
        for &arrow in arrows {
            let line = line.replace("{F}", STATES[arrow.0]).replace("{E}", EVENTS[arrow.1]);
            let line = line.replace("{T}", STATES[arrow.2]);
            if line.contains('@') {
                self.remark(&line, About::Arrow(arrow))
            } else {
                self.line(&line)
            }
        }
    }

    fn states(&mut self, arrows: &[Arrow], line: &str) {
        for state in states(arrows) {
            self.remark(&line.replace("{S}", STATES[state]), About::State(state));
        }
    }
}

fn states(arrows: &[Arrow]) -> impl Iterator<Item = usize> {
    (0..STATES.len()).filter(|&state| arrows.iter().any(|it| it.0 == state || it.2 == state))
}

fn plain(arrows: &[Arrow]) -> String {
    let mut block = Block::default();
    block.line("stateDiagram-v2\n[*] --> Idle");
    block.arrows(arrows, "{F} --> {T}: {E}");
    block.text
}

fn rules(block: &mut Block, arrows: &[Arrow], [bar, then, comment, end]: [&str; 4]) {
    for state in states(arrows) {
        let mut head = format!("{} =", STATES[state].to_lowercase());
        for arrow in arrows.iter().filter(|arrow| arrow.0 == state) {
            let (event, next) = (EVENTS[arrow.1], STATES[arrow.2].to_lowercase());
            block.remark(&format!("{head} \"{event}\"{then} {next} {comment}"), About::All);
            head = format!("     {bar}");
        }
        block.text += &if head.ends_with('=') { format!("{head} \"\"\n") } else { String::new() };
        block.text += end;
    }
}

const FORMS: [&str; 10] =
    ["plantuml", "dot", "states", "flowchart", "table", "tables", "list", "text", "abnf", "ebnf"];

fn decorated(form: &str, arrows: &[Arrow]) -> Block {
    let mut block = Block::default();
    match form {
        "states" => {
            block.remark("```mermaid\nstateDiagram-v2\n  %% @\n  [*] --> Idle", About::All);
            block.arrows(arrows, "  {F} --> {T}: {E} [@]");
            block.states(arrows, "  note left of {S}: @");
            block.states(arrows, "  class {S} @");
        }
        "flowchart" => {
            block.remark("```mermaid\nflowchart LR\n  %% @\n  Start --> Idle", About::All);
            block.arrows(arrows, "  {F} -->|{E} / @| {T}");
            block.states(arrows, "  style {S} font-family:@");
            block.remark("  subgraph @\n    Idle\n  end", About::All);
        }
        "table" | "tables" => {
            let cut = arrows.partition_point(|arrow| arrow.0 == 0 || form == "table");
            for part in [&arrows[..cut], &arrows[cut..]].into_iter().filter(|it| !it.is_empty()) {
                block.line("| From | Event | To | Notes |\n|---|---|---|---|");
                block.arrows(part, "| `{F}` | {E} | `{T}` | @ |");
                block.remark("\nIt is so, @.\n", About::All);
            }
            return block;
        }
        "plantuml" => {
            block.remark("```plantuml\n@startuml\n' @\n[*] --> Idle", About::All);
            block.arrows(arrows, "{F} -[#blue]-> {T} : {E}\nnote on link : @");
            block.states(arrows, "{S} : @");
            block.line("@enduml");
        }
        "dot" => {
            block.remark("```dot\ndigraph {\n  // @", About::All);
            block.states(arrows, "  {S} [tooltip=@];");
            block.arrows(arrows, "  {F} -> {T} [label={E}, tooltip=@];");
            block.line("}");
        }
        "list" => {
            block.remark("```arrows\n# @", About::All);
            block.arrows(arrows, "{F} --{E}--> {T}   # @");
        }
        "text" => {
            block.remark("```ascii\nThe machine @\n", About::All);
            let source = Source::new("a.mmd", plain(arrows));
            block.text += &converted_within(&source, "unicode", 0, 100);
            block.remark("\nAsk @ before changing it.", About::All);
        }
        "abnf" => {
            block.line("```abnf");
            rules(&mut block, arrows, ["/", "", "; @", ""]);
        }
        _ => {
            block.line("```ebnf");
            rules(&mut block, arrows, ["|", ",", "(* @ *)", "     ;\n"]);
        }
    }
    block.line("```");
    block
}

/// Without the arrows that no run reaches, and with one arrow for each event of a state.
fn sound(mut arrows: Vec<Arrow>) -> Vec<Arrow> {
    arrows.sort_by_key(|arrow| (arrow.0, arrow.1));
    arrows.dedup_by_key(|arrow| (arrow.0, arrow.1));
    let nexts = |state| Vec::from_iter(arrows.iter().filter(|it| it.0 == state).map(|it| it.2));
    let reached = crate::automata::reachable(STATES.len(), [0], nexts);
    arrows.retain(|arrow| reached[arrow.0]);
    arrows
}

/// A machine, and a later version. Both begin with the same three steps, and so have an end.
fn versions() -> impl Strategy<Value = [Vec<Arrow>; 2]> {
    let arrows = |states: usize, count| {
        let source = (0..states - 1).prop_map(|state| if state < 3 { state } else { state + 1 });
        prop::collection::vec((source, 0..EVENTS.len(), 0..states), count)
    };
    (arrows(6, 1..8), arrows(7, 0..3), 0..3usize).prop_map(|(old, added, removed)| {
        let spine = [(0, 0, 1), (1, 1, 2), (2, 2, 3)];
        let new = [&spine, &added[..], &old[removed.min(old.len())..]].concat();
        [sound([&spine, &old[..]].concat()), sound(new)]
    })
}

/// The new text, or why there is none.
fn synced(document: &str, force: bool) -> Result<String, String> {
    let synced =
        Workspace::new([Source::new("a.md", document)]).sync(&SyncOptions { force, width: None });
    let errors =
        synced.diagnostics().into_iter().filter(|it| it.severity() == crate::Severity::Error);
    match (Vec::from_iter(errors), synced.files().pop()) {
        (errors, file) if errors.is_empty() => Ok(file.map_or(document.to_owned(), |it| it.text)),
        (errors, file) => {
            Err(format!("{errors:?} {}", if file.is_some() { "written" } else { "" }))
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_remark_on_what_remains_is_kept([old, new] in versions(), form in select(&FORMS[..])) {
        let block = decorated(form, &old);
        let authority = plain(&new).replacen('\n', "\n%% triglot: authority\n%% triglot: spec m\n", 1);
        let before = format!("# States\n\n```mermaid\n{authority}```\n\n<!-- triglot: spec m -->\n{}", block.text);
        let after = synced(&before, true).unwrap_or_else(|error| panic!("{before}\n{error}"));
        let both = format!("{before}\n{after}");

        let report = crate::check([Source::new("a.md", &after)]);
        let verdicts = Vec::from_iter(report.specs().iter().map(|spec| spec.verdict()));
        prop_assert_eq!(verdicts, [Verdict::Equivalent], "{}", both);
        prop_assert_eq!(synced(&after, true), Ok(after.clone()));
        for (word, about) in &block.remarks {
            let remains = match *about {
                About::All => true,
                About::State(state) => states(&new).any(|it| it == state),
                About::Arrow(arrow) => new.contains(&arrow),
            };
            prop_assert!(!remains || after.contains(word), "{} is gone\n{}", word, both);
        }
        // Without `--force` only a style may go, along with its box.
        let is_lost = |line: &str| {
            let is_style = line.starts_with("  style") || line.starts_with("  class");
            !is_style && block.remarks.iter().any(|(it, _)| line.contains(it) && !after.contains(it))
        };
        match synced(&before, false) {
            Ok(unforced) => prop_assert!(unforced == after && !before.lines().any(is_lost), "{}", both),
            Err(error) => prop_assert!(
                before.lines().any(is_lost) && !error.ends_with("written"), "{}\n{}", both, error
            ),
        }
    }
}
