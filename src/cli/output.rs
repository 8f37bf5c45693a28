//! How `check`, `lint` and `diff` print their reports.

use super::terminal;
use crate::api::Report;
use crate::reports::Format;

#[derive(clap::Args)]
pub struct Printing {
    /// How to print the report
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

impl Printing {
    pub fn print(&self, report: &Report) {
        let folder = std::env::current_dir().unwrap_or_default();
        let text = report.paths_from(&folder).write(self.format);
        match self.format {
            Format::Human => terminal::show(&text),
            _ => terminal::emit(&text),
        }
    }
}
