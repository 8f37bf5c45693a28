//! `convert`.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::workspace::Workspace;
use crate::base::wording::{list, quoted};
use crate::base::{self, Code, Sources, Status};
use crate::generate::{self, Request, Target, WIDTH};
use crate::project::Subjects;
use crate::reports::Diagnostic;

/// What to convert, and to what. Each field is the flag of `triglot convert` with its name.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// One of [`Self::targets`]. It may be left out only with `all`.
    pub to: Option<String>,
    /// The rule to start from.
    pub rule: Option<String>,
    /// The spec to convert, if there are several.
    pub spec: Option<String>,
    /// Write a Markdown document that shows each rule beside its diagrams.
    pub all: bool,
    /// The most columns that a text diagram should take.
    pub width: Option<usize>,
    /// Open the rules this many levels below the start rule.
    pub depth: usize,
    /// Rules to replace by their definitions.
    pub open: Vec<String>,
    /// Rules to keep as one symbol each.
    pub keep: Vec<String>,
}

impl ConvertOptions {
    /// Converts to `target`, with no other setting.
    pub fn to(target: &str) -> Self {
        Self { to: Some(target.to_owned()), ..Self::default() }
    }

    /// The names of all that can be written.
    pub fn targets() -> impl Iterator<Item = &'static str> {
        Target::all().map(Target::name)
    }
}

/// What [`Workspace::convert`] or [`Workspace::lock`] wrote. It serialises as its `text` and `diagnostics`.
pub struct Written {
    pub(super) text: Option<String>,
    pub(crate) found: Vec<base::Diagnostic>,
    pub(crate) sources: Sources,
}

impl Written {
    /// The new text, unless an error stood in the way.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// Why there is no text, or what it leaves out.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        Diagnostic::all(&self.found, &self.sources)
    }
}

impl Serialize for Written {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Written", 2)?;
        fields.serialize_field("text", &self.text)?;
        fields.serialize_field("diagnostics", &self.diagnostics())?;
        fields.end()
    }
}

impl Workspace<'_> {
    /// Writes the one encoding, or the authority of the one spec, in another notation.
    pub fn convert(&self, options: &ConvertOptions) -> Written {
        let project = self.load();
        let (mut text, mut found) = (None, project.diagnostics.clone());
        if Status::of(&found) != Status::Undecided {
            match written(&Subjects::new(&project), options, &mut found) {
                Ok(written) => text = Some(written),
                Err(error) => found.push(error),
            }
        }
        Written { text, found, sources: project.sources }
    }
}

fn written(
    subjects: &Subjects,
    options: &ConvertOptions,
    warnings: &mut Vec<base::Diagnostic>,
) -> Result<String, base::Diagnostic> {
    let usage = |message: &str| base::Diagnostic::error(Code::Usage, message);
    let named = |name: &str| {
        let known = || format!("choose {}", list(ConvertOptions::targets(), "or"));
        Target::named(name)
            .ok_or_else(|| usage(&format!("{} cannot be written", quoted(name))).help(known()))
    };
    let targets = match &options.to {
        Some(name) => vec![named(name)?],
        None if options.all => vec![named("unicode")?, named("mermaid")?],
        None => return Err(usage("say which notation to write")),
    };
    let detail = subjects.project.detail(options.depth, &options.open, &options.keep)?;
    let id = generate::choose(subjects, options.rule.as_deref(), options.spec.as_deref())?;
    let encoding = &subjects.project.encodings[id];
    encoding.directives().errors.first().cloned().map_or(Ok(()), Err)?;
    warnings.extend(encoding.warnings.iter().cloned());
    let (target, width) = (targets[0], options.width.unwrap_or(WIDTH));
    let whole_document = options.rule.is_none() && options.spec.is_none();
    let request = Request { target, rule: options.rule.clone(), whole_document, detail, width };
    if !options.all {
        generate::convert(subjects, id, &request, warnings)
    } else if target.is_grammar() || target.notation().is_none() {
        Err(usage("`--all` writes text diagrams, Mermaid diagrams or tables"))
    } else {
        generate::catalogue(subjects, id, &targets, request, warnings)
    }
}
