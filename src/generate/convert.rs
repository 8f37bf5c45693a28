//! Writes one encoding in another notation, and proves that nothing was lost.

use std::path::Path;
use std::sync::Arc;

use super::translate::{Rulebook, Translator};
use super::{Target, extract, flatten, gaps, target};
use crate::base::wording::{count, list, quoted};
use crate::base::{Code, Diagnostic, Limits, Severity, Source, Span};
use crate::comparison::Member;
use crate::comparison::pair::{self, Policy, Refusal, Setting, Side};
use crate::documents::{Directives, Format};
use crate::matcher::{Language, Scope, changes};
use crate::meaning::{Detail, Figure, Level, Machine, Rules};
use crate::models::drawing::Kind;
use crate::models::{Drawing, Grammar, Model, Reading};
use crate::notations::Notation;
use crate::project::{EncodingId, Input, Project, Subject, Subjects};

/// A diagram with no more symbols than this says little.
const SHALLOW: usize = 3;

pub struct Request {
    pub target: Target,
    /// The rule to start from, in place of the grammar's own start rule.
    pub rule: Option<String>,
    /// Whether a grammar is to have the rules of all the blocks of its document.
    pub whole_document: bool,
    pub detail: Detail,
    pub width: usize,
}

pub fn convert(
    subjects: &Subjects,
    id: EncodingId,
    request: &Request,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Diagnostic> {
    let project = subjects.project;
    let encoding = &project.encodings[id];
    let (limits, span) = (&project.limits, encoding.span());
    let mut translator = Translator { target: request.target, limits, span };
    let subject = || subjects.starting_at(id, request.rule.as_deref());
    let (machine, model, reading) = match subject()? {
        Subject::Grammar(rules) if request.target.is_grammar() => {
            let grammar = extract::definitions(subjects, id, &rules, request, warnings);
            return regrammar(grammar, request, limits, span, warnings);
        }
        Subject::Grammar(rules) => {
            let level = Level::alone(&rules, &request.detail);
            let machine = Machine::of_rules(&rules, &level, limits, span)?;
            warnings.extend(shallow(&rules, &machine));
            let (drawing, reading) = translator.draw_rules(*rules, &level)?;
            (machine, Model::Drawing(drawing), Some(reading))
        }
        Subject::Drawing(mut figure) => {
            if !request.target.is_grammar() {
                flatten::label_clauses(&mut figure, encoding.directives());
            }
            let reading = figure.reading();
            let machine = translator.machine(&figure, reading)?;
            gaps::some_run(&figure, &machine, span)?;
            let (model, reading) = if request.target.is_grammar() {
                let stem = Path::new(project.name(span)).file_stem().and_then(|stem| stem.to_str());
                let title = encoding.directives().spec.as_ref().map(|name| &*name.text).or(stem);
                let title = title.filter(|title| !title.starts_with('<')).unwrap_or("machine");
                warnings.extend(gaps::clauses(figure.drawing));
                let grammar = translator.write_up(&figure, reading, title, &[], Rulebook::FRESH)?;
                (Model::Grammar(grammar), None)
            } else {
                let (drawing, reading) = translator.redraw(&figure, reading)?;
                (Model::Drawing(drawing), Some(reading))
            };
            warnings.extend(left_out(&figure, &machine, &model));
            warnings.extend(gaps::participants(figure.drawing));
            (machine, model, reading)
        }
    };
    let target = translator.target;
    gaps::symbols_apart(&machine, target)?;
    let mut text = target::write(target, &model, request.width, limits, warnings)?;
    let Some(notation) = target.notation() else { return Ok(text) };
    let mut copy = read_back_as(&text, notation, Format::named(target.name()), limits, span)?;
    let own = Subjects::new(&copy).get(0).ok().and_then(|copy| Some(copy.figure()?.own_reading()));
    // Beside a twin, a diamond may pass for a state, and then two boxes of one name would be one.
    let may_merge = |drawing: &Drawing| {
        notation.repeats_states()
            && drawing.nodes.iter().any(|node| node.kind == Kind::Decision)
            && !flatten::namesakes(drawing, false).is_empty()
    };
    let must_say =
        own == Some(Reading::Both) && matches!(&model, Model::Drawing(it) if may_merge(it));
    // Code holds no directive.
    let said = reading.filter(|_| notation != Notation::Code);
    if let Some(reading) = said.filter(|&reading| Some(reading) != own || must_say) {
        text = notation.with_directive(&text, &format!("read {}", reading.name()));
        copy = read_back(&text, notation, limits, span)?;
    }
    compare(&Arc::new(machine), &model, reading, &copy, span).map(|()| text)
}

/// From grammar to grammar. Each rule must match the same text as before, but for the loss of case
/// that the writer warns of.
fn regrammar(
    grammar: Grammar,
    request: &Request,
    limits: &Limits,
    span: Span,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Diagnostic> {
    let meant = target::cased(request.target, grammar.clone());
    let source = Language::within(
        Rules::new(&meant, &Default::default(), &Directives::default(), limits)?,
        limits,
    )?;
    let notation = request.target.notation().unwrap_or(Notation::Abnf);
    let text =
        target::write(request.target, &Model::Grammar(grammar), request.width, limits, warnings)?;
    let copy = read_back(&text, notation, limits, span)?;
    let copy = Language::of(&Subjects::new(&copy), 0, None)
        .map_err(|error| unread(error, notation, span))?;
    if let Some(change) = changes([&source, &copy], Scope::All, limits)?.pairs.first() {
        let rule = quoted(source.name(change.rules[0]));
        if change.evidence.is_ok() {
            return Err(miswritten(notation, span).note(format!("{rule} would match other text")));
        }
        let message = format!("{rule} could not be proved to match the same text in the output");
        warnings.push(
            Diagnostic::warning(Code::Lossy, message)
                .at(source.place(change.rules[0]).unwrap_or(span), ""),
        );
    }
    Ok(text)
}

pub(super) fn read_back(
    text: &str,
    notation: Notation,
    limits: &Limits,
    span: Span,
) -> Result<Project, Diagnostic> {
    read_back_as(text, notation, None, limits, span)
}

/// Code is one notation in many languages, so it needs its `format` too.
fn read_back_as(
    text: &str,
    notation: Notation,
    format: Option<Format>,
    limits: &Limits,
    span: Span,
) -> Result<Project, Diagnostic> {
    // A table's directive is a comment in the document around it.
    let format = if let Some(code @ Format::Code(_)) = format {
        code
    } else if !notation.is_fenced() && text.starts_with("<!--") {
        Format::Markdown
    } else {
        Format::Encoding(notation)
    };
    let input = Input::new(Source::new("output", text), Some(format), true);
    let copy = Project::load(vec![input], limits.clone(), &|_, _| Err("it is not a file".into()));
    match copy.encodings.first().map(|encoding| encoding.failure()) {
        Some(None) => Ok(copy),
        Some(Some(error)) => Err(unread(error, notation, span)),
        None => Err(match copy.diagnostics.into_iter().next() {
            Some(error) => unread(error, notation, span),
            None => miswritten(notation, span).note("it cannot be read back"),
        }),
    }
}

/// The copy must have the source's runs and, if it is a drawing, the names that it was given.
pub(super) fn compare(
    source: &Arc<Machine>,
    model: &Model,
    reading: Option<Reading>,
    copy: &Project,
    span: Span,
) -> Result<(), Diagnostic> {
    let (limits, encoding) = (&copy.limits, &copy.encodings[0]);
    let notation = encoding.notation;
    let read = Member::new(&Subjects::new(copy), 0).map_err(|it| unread(it, notation, span))?;
    let meant = match model {
        Model::Drawing(meant) => Some(Figure::new(meant, notation, &Directives::default())?),
        Model::Grammar(_) => None,
    };
    let meant = meant.map(|figure| Member::of(0, encoding, Subject::Drawing(figure)));
    let side =
        |member| Side::alone(member, reading, limits).map_err(|it| unread(it, notation, span));
    let meant = Side { machine: source.clone(), ..side(meant.as_ref().unwrap_or(&read))? };
    let sides = [&meant, &side(&read)?];
    let found = pair::compare(sides, &Setting::of(sides, limits), Policy::Versions)
        .map_err(|Refusal(_, error)| unread(error, notation, span))?;
    match found.runs.first() {
        Some(run) => {
            Err(miswritten(notation, span)
                .note(format!("it would differ on the run {}", run.shown())))
        }
        None if found.any() => Err(miswritten(notation, span)),
        None => Ok(()),
    }
}

fn miswritten(notation: Notation, span: Span) -> Diagnostic {
    let message = format!("no {} could be written that says the same as this", notation.noun());
    Diagnostic { is_own_fault: true, ..Diagnostic::error(Code::Lossy, message).at(span, "") }
}

/// Why the output could not be read back. A limit is no fault of the output, and can be raised.
fn unread(error: Diagnostic, notation: Notation, span: Span) -> Diagnostic {
    if error.code == Code::Limit {
        return Diagnostic { marks: Vec::new(), ..error }.at(span, "in the output made from this");
    }
    miswritten(notation, span).note(format!("it cannot be read back: {}", error.message))
}

/// Warns of what the source shows and the model, though it has the same runs, does not.
fn left_out(figure: &Figure, machine: &Machine, model: &Model) -> Option<Diagnostic> {
    let groups = |drawing: &Drawing| {
        drawing
            .nodes
            .iter()
            .filter(|node| matches!(node.kind, Kind::Composite | Kind::Subgraph))
            .map(|node| node.span)
            .collect::<Vec<_>>()
    };
    let arrow = machine.unreached.first().map(|&arrow| figure.arrow(arrow).span);
    match (model, arrow, groups(figure.drawing).first()) {
        (Model::Grammar(_), Some(arrow), _) => {
            let message = format!(
                "the grammar leaves out {} that no run reaches",
                count(machine.unreached.len(), "arrow")
            );
            Some(Diagnostic::warning(Code::Lossy, message).at(arrow, ""))
        }
        (Model::Drawing(drawing), _, Some(&group)) if groups(drawing).is_empty() => {
            let message = "the output has the same runs, but does not group its boxes";
            Some(Diagnostic::warning(Code::Lossy, message).at(group, ""))
        }
        _ => None,
    }
}

fn shallow(rules: &Rules, machine: &Machine) -> Option<Diagnostic> {
    let kept = machine.kept.iter().map(|&(rule, _)| &rules.rules[rule]);
    let kept: Vec<_> = kept
        .filter(|rule| !rule.core && rule.name != rules.rules[rules.start].name)
        .map(|rule| &rule.name)
        .collect();
    let first = kept.first().filter(|_| machine.symbols().count() <= SHALLOW)?;
    let start = &rules.rules[rules.start];
    let message = format!(
        "this diagram of {} shows {} by name only",
        quoted(&start.name),
        list(&kept, "and")
    );
    let help = format!("see more with `--depth 2`, `--open {first}`, `--rule {first}` or `--all`");
    Some(Diagnostic::new(Severity::Note, Code::Shallow, message).at(start.span, "").help(help))
}
