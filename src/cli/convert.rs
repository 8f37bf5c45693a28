//! `triglot convert`.

use std::cmp::Reverse;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::arguments::{Opening, Reading, known_rule};
use super::{files, terminal};
use crate::base::wording::list;
use crate::base::{Code, Diagnostic, Status};
use crate::comparison::{Verdict, verify};
use crate::generate::{Request, Target, WIDTH, catalogue, convert};
use crate::meaning::Detail;
use crate::models::{Grammar, key};
use crate::project::{EncodingId, Groups, Subjects};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  triglot convert door.abnf --to mermaid
  triglot convert door.mmd --to ascii --width 72
  triglot convert uri.abnf --to unicode --rule authority --depth 1
  triglot convert uri.abnf --all > uri.md")]
pub struct Arguments {
    /// An encoding, or a document with one spec or one grammar; `-` is standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The notation to write
    #[arg(long, value_name = "NOTATION", value_parser = target(), required_unless_present = "all")]
    to: Option<Target>,
    /// Start from this rule
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
    /// Convert this spec, if the document has several
    #[arg(long, value_name = "NAME", conflicts_with = "rule")]
    spec: Option<String>,
    /// Write a Markdown document that shows each rule beside its diagrams
    #[arg(long)]
    all: bool,
    /// The most columns that a text diagram should take
    #[arg(long, value_name = "N", default_value_t = WIDTH)]
    width: usize,
    #[command(flatten)]
    opening: Opening,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Status {
    let project = files::load(std::slice::from_ref(&arguments.file), &arguments.reading);
    let mut diagnostics = project.diagnostics.clone();
    if Status::of(&diagnostics) != Status::Undecided {
        match written(&Subjects::new(&project), arguments, &mut diagnostics) {
            Ok(text) => terminal::emit(&text),
            Err(error) => diagnostics.push(error),
        }
    }
    terminal::complain(&diagnostics, &project.sources)
}

fn written(
    subjects: &Subjects,
    arguments: &Arguments,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Diagnostic> {
    let detail = arguments.opening.detail(subjects.project)?;
    let id = chosen(subjects, arguments)?;
    let encoding = &subjects.project.encodings[id];
    encoding.directives().errors.first().cloned().map_or(Ok(()), Err)?;
    warnings.extend(encoding.warnings.iter().cloned());
    let targets: Vec<_> = match arguments.to {
        Some(target) => vec![target],
        None => ["unicode", "mermaid"].into_iter().filter_map(Target::named).collect(),
    };
    let target = targets[0];
    let request = Request { target, rule: arguments.rule.clone(), detail, width: arguments.width };
    if !arguments.all {
        convert(subjects, id, &request, warnings)
    } else if target.is_grammar() || target.notation().is_none() {
        Err(usage("`--all` writes text diagrams, Mermaid diagrams or tables"))
    } else {
        catalogue(subjects, id, &targets, request, warnings)
    }
}

/// The one encoding that the arguments can mean.
fn chosen(subjects: &Subjects, arguments: &Arguments) -> Result<EncodingId, Diagnostic> {
    let project = subjects.project;
    let all = 0..project.encodings.len();
    if let Some(name) = &arguments.rule {
        known_rule(project, name)?;
        let grammars = all.filter_map(|id| Some((id, project.encodings[id].grammar()?)));
        let defines = |(_, grammar): &(_, &Grammar)| {
            grammar
                .definitions
                .iter()
                .any(|rule| !rule.incremental && rule.name.eq_ignore_ascii_case(name))
        };
        let found = grammars.clone().find(defines).or(grammars.into_iter().next());
        return found
            .map(|(id, _)| id)
            .ok_or_else(|| usage("`--rule` is for grammars, and there is none"));
    }
    if all.len() == 1 && arguments.spec.is_none() {
        return Ok(0);
    }
    let groups = Groups::new(subjects);
    let mut specs: Vec<_> =
        groups.specs.iter().map(|spec| verify(subjects, spec, &Detail::default())).collect();
    let names = list(specs.iter().map(|spec| &spec.name), "or");
    specs.retain(|spec| arguments.spec.as_ref().is_none_or(|name| key(&spec.name) == key(name)));
    match (&specs[..], &arguments.spec) {
        ([only], _) => {
            let authority = only.authority.unwrap_or(only.encodings[0].id);
            let encoding = &project.encodings[authority];
            let is_certain = only.verdict == Verdict::Equivalent
                || encoding.grammar().is_some()
                || encoding.directives().authority.is_some();
            let doubt = || {
                usage("the encodings of this spec are not known to agree")
                    .at(encoding.span(), "")
                    .help("add `triglot: authority` to the one that is right")
            };
            is_certain.then_some(authority).ok_or_else(doubt)
        }
        ([], None) => whole_grammar(subjects),
        _ if names.is_empty() => Err(usage("this file holds no spec")),
        _ => Err(usage("say which spec to convert")
            .help(format!("give `--spec` with {names}, or `--rule`"))),
    }
}

/// In a document of grammar blocks, the block whose start rule reaches most.
fn whole_grammar(subjects: &Subjects) -> Result<EncodingId, Diagnostic> {
    let encodings = &subjects.project.encodings;
    let mut reaches = Vec::new();
    for (id, encoding) in encodings.iter().enumerate() {
        // A block that cannot be read may hold rules of the same grammar.
        if encoding.grammar().is_some() || encoding.notation.is_grammar() {
            let subject = subjects.get(id)?;
            let reached = subject.rules().into_iter().flat_map(|rules| &rules.recursion.reached);
            reaches.push((reached.filter(|&&reached| reached).count(), Reverse(id)));
        }
    }
    match reaches.into_iter().max() {
        Some((_, Reverse(id))) => Ok(id),
        None if encodings.is_empty() => Err(usage("no grammar, diagram or table was found")),
        None => Err(usage("this document holds several drawings that are in no spec")
            .help("mark all but one `triglot: skip`, or save that one as a file")),
    }
}

fn usage(message: &str) -> Diagnostic {
    Diagnostic::error(Code::Usage, message)
}

fn target() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::all().map(Target::name))
        .try_map(|name| Target::named(&name).ok_or("no such notation"))
}
