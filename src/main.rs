//! The `triglot` command.

fn main() -> std::process::ExitCode {
    triglot::run_command()
}
