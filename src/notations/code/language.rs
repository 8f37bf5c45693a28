//! The languages that tables are read from.

use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    TypeScript,
    /// With JSX, and so TSX too.
    JavaScript,
    Go,
    Java,
    Rust,
    CSharp,
    Kotlin,
    Ruby,
    Php,
    Json,
    Yaml,
}

/// The name that `--from` takes, and the extensions.
const NAMES: [(Language, &str, &[&str]); 12] = [
    (Language::Python, "python", &["py"]),
    (Language::TypeScript, "typescript", &["ts", "mts", "cts"]),
    (Language::JavaScript, "javascript", &["js", "mjs", "cjs", "jsx", "tsx"]),
    (Language::Go, "go", &["go"]),
    (Language::Java, "java", &["java"]),
    (Language::Rust, "rust", &["rs"]),
    (Language::CSharp, "csharp", &["cs"]),
    (Language::Kotlin, "kotlin", &["kt", "kts"]),
    (Language::Ruby, "ruby", &["rb"]),
    (Language::Php, "php", &["php"]),
    (Language::Json, "json", &["json"]),
    (Language::Yaml, "yaml", &["yaml", "yml"]),
];

impl Language {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, own, _)| own.eq_ignore_ascii_case(name)).map(|row| row.0)
    }

    pub fn of_file(name: &str) -> Option<Self> {
        let extension = Path::new(name).extension()?;
        let has = |all: &[&str]| all.iter().any(|own| extension.eq_ignore_ascii_case(own));
        NAMES.iter().find(|(.., all)| has(all)).map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub fn is_data(self) -> bool {
        matches!(self, Self::Json | Self::Yaml)
    }
}

/// The file and the symbol of `PATH#SYMBOL`, if the path is that of a source file.
pub fn split_link(link: &str) -> (&str, Option<&str>) {
    let cuts = link.match_indices('#').map(|(at, _)| (&link[..at], &link[at + 1..]));
    let mut cuts = cuts.filter(|(_, symbol)| !symbol.contains(['/', '\\']));
    let cut = cuts.find(|(path, _)| Language::of_file(path).is_some());
    cut.map_or((link, None), |(path, symbol)| (path, Some(symbol).filter(|it| !it.is_empty())))
}
