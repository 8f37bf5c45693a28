//! How `check`, `lint` and `diff` print their reports.

use std::path::{Path, PathBuf};

use super::{input, roots, terminal};
use crate::api::Report;
use crate::reports::{self, Format};

#[derive(clap::Args)]
pub struct Printing {
    /// How to print the report
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

impl Printing {
    pub fn print(&self, report: &Report) {
        let folder = std::env::current_dir().unwrap_or_default();
        let top = &top(&folder);
        let text = reports::Report { top, ..report.paths_from(&folder) }.write(self.format);
        match self.format {
            Format::Human => terminal::show(&text),
            _ => terminal::emit_exactly(&text),
        }
    }
}

/// The folder from which a CI service names files: its workspace, or else the repository.
fn top(working: &Path) -> PathBuf {
    let named = ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"].into_iter().filter_map(std::env::var_os);
    let real = named.flat_map(std::fs::canonicalize).next();
    real.map_or_else(
        || roots::repository(working).unwrap_or(working).to_owned(),
        |real| input::ordinary(&real),
    )
}
