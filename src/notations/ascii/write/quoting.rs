//! Keeps text from being taken for strokes, by writing it between backticks as Markdown does.

use unicode_width::UnicodeWidthChar;

use crate::layout::Owner;
use crate::notations::spelling::backticks;

/// `line` as it is, or as a code span if it could pass for part of the picture.
pub fn quote(line: String, owner: Owner) -> String {
    let clings = line.starts_with(|c: char| c.width() == Some(0));
    let misleads = if owner == Owner::Arrow { misleads_on_an_arrow } else { misleads_in_a_box };
    // A mark of no width shares its cell with a stroke, which is still a stroke.
    let cells = line.replace(|c: char| c.width() == Some(0), "");
    if !(clings || line.contains('`') || misleads(&line) || misleads(&cells)) {
        return line;
    }
    // Round a plain word, single backticks are read as the author's own.
    let is_word = line.len() > 1 && line.chars().all(|c| c.is_alphanumeric() || "_()".contains(c));
    let fence = backticks(&line, 1 + usize::from(is_word));
    let pad = if clings || line.starts_with('`') || line.ends_with('`') { " " } else { "" };
    format!("{fence}{pad}{line}{pad}{fence}")
}

fn misleads_in_a_box(line: &str) -> bool {
    let is_rule = line.chars().count() > 1 && line.chars().all(|c| "-=_~ ".contains(c));
    is_rule || line.contains(is_drawn) || line.contains("--") || line == "[*]"
}

fn misleads_on_an_arrow(line: &str) -> bool {
    let Some(bare) = outside_quotes(line) else { return true };
    let chars: Vec<_> = format!(" {bare} ").chars().collect();
    let is_marker = ["o", "•", "⦿", "⬤", "(*)"].contains(&line) || bare.contains("[*]");
    let is_line = chars.iter().all(|&c| c == ' ' || is_stroke(c))
        || chars.windows(4).any(|run| is_stroke(run[0]) && run.iter().all(|&c| c == run[0]));
    let has_stroke = chars.windows(3).any(|around| match around[1] {
        '|' | '^' | '»' | '«' | '⟲' | '⟳' | '⤴'..='⤷' => true,
        '—' | '–' => is_stroke(around[0]) || is_stroke(around[2]) || around[2] == around[1],
        '!' | '@' => {
            !around[0].is_alphanumeric() && !around[2].is_alphanumeric() && around[2] != '='
        }
        'v' | 'V' | '\\' => !around[0].is_alphanumeric() && !around[2].is_alphanumeric(),
        '-' => is_stroke(around[0]) && !around[0].is_alphabetic() || "/\\+.'=>".contains(around[2]),
        '<' => !around[2].is_alphanumeric() && !" =".contains(around[2]),
        c if c.is_whitespace() => around[0].is_whitespace(),
        c => is_drawn(c) || (is_arrow(c) && !"→↵".contains(c)),
    });
    // Between two words, as in `n > 0`, a stroke is plainly text. At an end it could join a line.
    let could_join = bare.starts_with(['-', '=', '+', '>', '→', '.', ',', ';'])
        || bare.ends_with(['-', '=', '<', '→'])
        || bare.starts_with("< ")
        || [" >", " +"].iter().any(|end| bare.ends_with(end));
    is_marker || is_line || has_stroke || could_join
}

/// `line` with a letter in place of each string in double quotes, which are as good as backticks.
/// Nothing if a quote is left open, because it would pair with one in the next label.
fn outside_quotes(line: &str) -> Option<String> {
    let mut bare = String::new();
    let mut rest = line;
    while let Some((before, after)) = rest.split_once('"') {
        bare.push_str(before);
        let opens = !before.ends_with(char::is_alphanumeric);
        rest = if opens { after.split_once('"')?.1 } else { after };
        bare.push('x');
    }
    Some(bare + rest)
}

/// Box-drawing characters, blocks and geometric shapes.
fn is_drawn(c: char) -> bool {
    matches!(c, '─'..='◿')
}

fn is_arrow(c: char) -> bool {
    matches!(c, '←'..='⇿' | '⟵'..='⟿' | '➔'..='➾' | '⬅'..='⬇')
}

/// Whether some style of text diagram draws with `c`.
fn is_stroke(c: char) -> bool {
    "|-=+<>^vV/\\.,'´’_:~*#∧∨Λ".contains(c) || (is_arrow(c) && c != '↵')
}
