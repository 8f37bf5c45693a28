//! `triglot convert`.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;

use super::arguments::{Opening, Reading};
use super::{files, terminal};
use crate::api::ConvertOptions;
use crate::base::Status;
use crate::generate::WIDTH;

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
    #[arg(long, value_name = "NOTATION", value_parser = targets(), required_unless_present = "all")]
    to: Option<String>,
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
    let options = ConvertOptions {
        to: arguments.to.clone(),
        rule: arguments.rule.clone(),
        spec: arguments.spec.clone(),
        all: arguments.all,
        width: Some(arguments.width),
        depth: arguments.opening.depth,
        open: arguments.opening.open.clone(),
        keep: arguments.opening.keep.clone(),
    };
    let mut workspace = files::workspace(std::slice::from_ref(&arguments.file), &arguments.reading);
    // The file itself is meant, whatever a project's settings would hold it to.
    workspace.options.code = arguments.reading.code;
    let converted = workspace.convert(&options);
    terminal::emit_file(converted.text().unwrap_or_default());
    terminal::complain(&converted.found, &converted.sources)
}

fn targets() -> PossibleValuesParser {
    PossibleValuesParser::new(ConvertOptions::targets())
}
