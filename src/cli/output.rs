//! How `check`, `lint` and `diff` print their reports.

use super::terminal;
use crate::project::Project;
use crate::reports::{Format, Report, Results};

#[derive(clap::Args)]
pub struct Printing {
    /// How to print the report
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

impl Printing {
    pub fn print(&self, project: &Project, results: Results) {
        let folder = std::env::current_dir().unwrap_or_default();
        let text = Report { project, results, folder: &folder }.write(self.format);
        match self.format {
            Format::Human => terminal::show(&text),
            _ => terminal::emit(&text),
        }
    }
}
