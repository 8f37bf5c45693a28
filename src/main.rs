//! The `triglot` command.

fn main() {}
