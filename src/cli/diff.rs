//! `triglot diff`.

use std::path::{Path, PathBuf};

use super::arguments::{Reading, known_rule};
use super::git::{Repository, Tree, include_working, read_working};
use super::output::Printing;
use super::{files, terminal};
use crate::base::{Code, Diagnostic, Source, Sources, Status};
use crate::diff::{NEW, OLD, Options, Snapshot, diff, is_grammar};
use crate::documents::Word;
use crate::project::{Input, Project};
use crate::reports::{Results, changes, human};

#[derive(clap::Args)]
#[command(
    override_usage = "triglot diff [OPTIONS] OLD NEW\n       triglot diff [OPTIONS] --git REV [PATH]...",
    after_help = "Examples:
  triglot diff old.mmd new.mmd
  triglot diff rfc7230.abnf rfc9110.abnf --rule token
  triglot diff --git HEAD docs                  the working tree against the last commit
  triglot diff --git main...HEAD --format markdown

Exit status: 0 no change in meaning, 1 a change, 2 something could not be compared"
)]
pub struct Arguments {
    /// Two encodings, documents or folders or, with `--git`, the paths to look at
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare the working tree with REV, or two revisions as A..B, or B since it left A as A...B
    #[arg(long, value_name = "REV")]
    git: Option<String>,
    /// Take the arguments that git gives a diff driver, and exit 0 as git expects
    #[arg(long, conflicts_with = "git")]
    driver: bool,
    /// Compare only this rule
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
    /// Print a unified diff of the canonical texts
    #[arg(long, conflicts_with = "format")]
    text: bool,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    reading: Reading,
}

/// Both versions, as they were read.
struct Versions {
    projects: [Project; 2],
    roots: [String; 2],
    /// Where the old one comes from, if not from files.
    revision: Option<String>,
}

pub fn run(arguments: &Arguments) -> Status {
    let versions = match &arguments.git {
        Some(range) => from_git(range, arguments),
        None if arguments.driver => from_driver(arguments),
        None => from_files(arguments),
    };
    match versions.and_then(|versions| report(versions, arguments)) {
        Ok(_) if arguments.driver => Status::Holds,
        Ok(status) => status,
        Err(error) => terminal::complain(&[error], &Sources::default()),
    }
}

fn report(mut versions: Versions, arguments: &Arguments) -> Result<Status, Diagnostic> {
    let rule = arguments.rule.as_deref();
    if let Some(rule) = rule {
        start_at(rule, &mut versions.projects)?;
    }
    let Versions { projects, roots, revision } = &versions;
    let snapshots =
        [OLD, NEW].map(|side| Snapshot { project: &projects[side], root: &roots[side] });
    let diff = diff(snapshots, &Options { rule, revision: revision.as_deref() });
    if arguments.text {
        terminal::emit(&changes::unified(&diff));
        let faults = diff.loose.iter().chain(diff.specs.iter().flat_map(|spec| &spec.faults));
        terminal::complain(&Vec::from_iter(faults.cloned()), &diff.sources);
    } else {
        arguments.printing.print(&projects[NEW], Results::Diff(&diff));
    }
    Ok(diff.status())
}

/// Makes `rule` the start of each grammar that defines it, so that a drawing is compared with it.
fn start_at(rule: &str, projects: &mut [Project; 2]) -> Result<(), Diagnostic> {
    let (mut defined, mut readable) = (false, true);
    for project in projects.iter_mut() {
        readable &= project.diagnostics.iter().all(|found| !found.code.prevents_verdict());
        for encoding in &mut project.encodings {
            readable &= encoding.model().is_some() || !is_grammar(encoding);
            let mut definitions =
                encoding.grammar().into_iter().flat_map(|grammar| &grammar.definitions);
            let Some(found) = definitions.find(|found| found.name.eq_ignore_ascii_case(rule))
            else {
                continue;
            };
            encoding.block.directives.start =
                vec![Word { text: found.name.clone(), span: found.name_span }];
            defined = true;
        }
    }
    if defined || !readable {
        return Ok(());
    }
    known_rule(&projects[NEW], rule)?;
    Err(Diagnostic::error(Code::Usage, format!("neither version defines the core rule `{rule}`")))
}

fn from_files(arguments: &Arguments) -> Result<Versions, Diagnostic> {
    let usage = |message: &str| Diagnostic::error(Code::Usage, message);
    let [old, new] = &arguments.paths[..] else {
        return Err(usage("`diff` takes two paths, OLD and NEW")
            .help("to compare with the last commit, run `triglot diff --git HEAD`"));
    };
    if old == new && old == Path::new("-") {
        return Err(usage("standard input can be only one of the two versions"));
    }
    let projects =
        [old, new].map(|path| files::load(std::slice::from_ref(path), &arguments.reading));
    let roots =
        [(old, &projects[OLD]), (new, &projects[NEW])].map(|(path, project)| {
            match project.files.first().filter(|file| file.named) {
                Some(file) => project.sources[file.source].name().to_owned(),
                None => files::name(path),
            }
        });
    Ok(Versions { projects, roots, revision: None })
}

fn from_git(range: &str, arguments: &Arguments) -> Result<Versions, Diagnostic> {
    let repository = Repository::open()?;
    let trees = repository.trees(range)?;
    let here = [PathBuf::from(".")];
    let paths = if arguments.paths.is_empty() { &here[..] } else { &arguments.paths };
    let projects = repository.load(&trees, paths, &arguments.reading)?;
    let revision = match &trees[OLD] {
        Tree::Stored(name, _) => Some(name.clone()),
        Tree::Working => None,
    };
    Ok(Versions { projects, roots: Default::default(), revision })
}

/// Git gives `PATH OLD-FILE OLD-ID OLD-MODE NEW-FILE NEW-ID NEW-MODE`, then the new path and a
/// note if the file was renamed. For a file with a conflict it gives the path alone.
fn from_driver(arguments: &Arguments) -> Result<Versions, Diagnostic> {
    let nothing = Path::new("/dev/null");
    let sides = match &arguments.paths[..] {
        [path] => [(path, nothing), (path, nothing)],
        [path, old, _, _, new, _, _] => [(path, &**old), (path, &**new)],
        [path, old, _, _, new, _, _, new_path, ..] => [(path, &**old), (new_path, &**new)],
        _ => {
            let error = Diagnostic::error(
                Code::Usage,
                "`--driver` takes the seven arguments that git gives",
            );
            return Err(
                error.help("run `git config diff.triglot.command 'triglot diff --driver --'`")
            );
        }
    };
    let roots = sides.map(|(path, _)| path.to_string_lossy().into_owned());
    let unmerged = if arguments.paths.len() == 1 { " (unmerged)" } else { "" };
    terminal::emit(&format!("triglot diff {}{unmerged}\n", human::one_line(&roots[NEW])));
    let limits = arguments.reading.limits();
    // An included file has a diff of its own, so both versions take it from the working tree.
    let include = |from: &str, path: &str| include_working(from, path, &limits);
    let load = |side: usize| {
        let content = Some(sides[side].1)
            .filter(|&file| file != nothing)
            .map(|file| read_working(file, &limits));
        let input = content.transpose()?.map(|source| {
            Input::new(Source::new(&roots[side], source.text()), arguments.reading.from, false)
        });
        Ok(Project::load(Vec::from_iter(input), limits.clone(), &include))
    };
    Ok(Versions {
        projects: [load(OLD)?, load(NEW)?],
        roots: roots.clone(),
        revision: Some("old".to_owned()),
    })
}
