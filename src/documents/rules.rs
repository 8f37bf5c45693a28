//! Tells ABNF rules from prose, formulas and program text, where no tag says which is which.
//!
//! This only looks at the characters. Whether the rules are well formed is for their reader to say.

/// What a stretch of a rule is made of.
#[derive(Debug, Default)]
pub struct Elements<'a> {
    pub names: Vec<&'a str>,
    /// Whether it holds a string, a number, a count or an option, which prose would not.
    pub is_telling: bool,
    /// Whether it stops in brackets or after a `/`.
    pub is_unfinished: bool,
    has_alternatives: bool,
}

/// A rule's name, whether it is written with `=/`, and the rest of its first line. Older RFCs
/// define with `:=`.
pub fn start(line: &str) -> Option<(&str, bool, &str)> {
    let (name, rest) = line.split_once('=')?;
    let name = name.strip_suffix(':').unwrap_or(name).trim();
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(in_name);
    let is_rule = is_name && !rest.starts_with(['=', '>']);
    is_rule.then(|| (name, rest.starts_with('/'), rest.strip_prefix('/').unwrap_or(rest)))
}

pub fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(';')
}

/// The elements on these lines, if they hold nothing that ABNF lacks.
pub fn elements<'a>(lines: impl IntoIterator<Item = &'a str>) -> Option<Elements<'a>> {
    let mut elements = Elements { is_unfinished: true, ..Elements::default() };
    let (mut depth, mut in_prose) = (0usize, false);
    for mut rest in lines {
        loop {
            if in_prose {
                let Some((_, after)) = rest.split_once('>') else { break };
                (rest, in_prose) = (after, false);
            }
            rest = rest.trim_start();
            let Some(first) = rest.chars().next().filter(|&c| c != ';') else { break };
            let after = &rest[first.len_utf8()..];
            elements.is_unfinished = matches!(first, '/' | '|');
            elements.has_alternatives |= elements.is_unfinished;
            elements.is_telling |= matches!(first, '"' | '%' | '<' | '[' | '*' | '#' | '0'..='9');
            rest = match first {
                '"' => after.split_once('"')?.1,
                '%' => after.trim_start_matches(|c| in_name(c) || c == '.'),
                '0'..='9' | '*' | '#' => {
                    let element =
                        rest.trim_start_matches(|c: char| c.is_ascii_digit() || "*#".contains(c));
                    let starts_element = |c: char| c.is_ascii_alphabetic() || "([\"%<".contains(c);
                    // `2163bc1d0ad8…` is a dump of octets.
                    let is_dump = rest.bytes().take_while(u8::is_ascii_hexdigit).count() >= 16;
                    Some(element)
                        .filter(|element| element.starts_with(starts_element) && !is_dump)?
                }
                'a'..='z' | 'A'..='Z' => {
                    let (name, after) =
                        rest.split_at(rest.find(|c| !in_name(c)).unwrap_or(rest.len()));
                    elements.names.push(name);
                    // `f(x)` is a call, and `x;` ends a statement.
                    Some(after)
                        .filter(|after| !after.starts_with('(') && after.trim_end() != ";")?
                }
                '(' | '[' | ')' | ']' | '<' | '/' | '|' => after,
                _ => return None,
            };
            in_prose = first == '<';
            depth = (depth + usize::from("([".contains(first)))
                .saturating_sub(usize::from(")]".contains(first)));
        }
    }
    elements.is_unfinished |= depth > 0;
    (!in_prose).then_some(elements)
}

/// A paragraph, as rules if it has their form.
pub struct Paragraph<'a> {
    pub rules: Vec<Rule<'a>>,
    pub indent: usize,
}

impl Paragraph<'_> {
    /// Whether most of its rules hold nothing that ABNF lacks.
    pub fn is_sound(&self) -> bool {
        self.rules.iter().filter(|rule| rule.elements.is_some()).count() * 2 > self.rules.len()
    }

    pub fn is_telling(&self) -> bool {
        self.is_sound() && self.rules.iter().any(Rule::is_telling)
    }
}

/// A rule as it stands in a run of lines.
pub struct Rule<'a> {
    pub name: &'a str,
    pub is_incremental: bool,
    /// Whether its `=` touches its name.
    pub is_cramped: bool,
    /// `None` if it is not ABNF.
    pub elements: Option<Elements<'a>>,
}

impl<'a> Rule<'a> {
    pub fn names(&self) -> &[&'a str] {
        self.elements.as_ref().map_or(&[], |found| &found.names)
    }

    pub fn is_telling(&self) -> bool {
        self.elements.as_ref().is_some_and(|found| found.is_telling)
    }

    pub fn is_choice(&self) -> bool {
        self.elements.as_ref().is_some_and(|found| found.has_alternatives)
    }
}

/// The rules on these lines, if they begin with one.
pub fn rules<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<Rule<'a>> {
    let mut bodies: Vec<(Rule, Vec<&str>)> = Vec::new();
    for line in lines.into_iter().filter(|line| !is_comment(line) && !line.trim().is_empty()) {
        match (start(line), bodies.last_mut()) {
            (Some((name, is_incremental, rest)), _) => {
                let is_cramped = line.trim_start()[name.len()..].starts_with('=');
                bodies
                    .push((Rule { name, is_incremental, is_cramped, elements: None }, vec![rest]));
            }
            (None, Some((_, body))) => body.push(line),
            (None, None) => break,
        }
    }
    bodies.into_iter().map(|(rule, body)| Rule { elements: elements(body), ..rule }).collect()
}

/// Whether a block of its own holds rules, and shows it. With `:=` it is more likely a program.
pub fn are_rules(text: &str) -> bool {
    let assigns = |line: &str| {
        line.split_once(":=").is_some_and(|(name, _)| name.trim().chars().all(in_name))
    };
    let paragraph = Paragraph { rules: rules(text.lines()), indent: 0 };
    paragraph.is_telling() && !text.lines().any(assigns)
}

fn in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}
