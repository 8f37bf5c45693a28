//! Breaks the text of boxes and arrows into lines, and measures them.

use unicode_width::UnicodeWidthStr;

use super::part::Part;
use super::{Options, Owner};
use crate::models::Drawing;
use crate::models::drawing::Arrow;
use crate::models::label::keeps_meaning;

/// A rule line is no rule with fewer dashes.
const SHORTEST_RULE: isize = 3;

/// The lines of one label or body, as they will be shown.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Words {
    pub lines: Vec<String>,
    pub width: isize,
}

impl Words {
    /// Wraps `text` to `measure` columns, as far as its meaning allows.
    pub fn new(text: &str, owner: Owner, measure: isize, options: &Options) -> Self {
        let text = text.replace(|c: char| c.is_control() && c != '\n', " ");
        let mut lines: Vec<_> =
            text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect();
        let whole = lines.join("\n");
        // A break that changes the meaning may be avoided by breaking a little later.
        for measure in [measure, measure + 3, measure + 8] {
            let wrapped: Vec<_> = lines.iter().flat_map(|line| wrap(line, measure)).collect();
            if wrapped.len() == lines.len() {
                break;
            }
            if owner == Owner::Body || keeps_meaning(&whole, &wrapped.join("\n")) {
                lines = wrapped.into_iter().map(String::from).collect();
                break;
            }
        }
        let lines: Vec<_> = lines.into_iter().map(|line| (options.escape)(line, owner)).collect();
        Self { width: lines.iter().map(|line| columns(line)).max().unwrap_or(0), lines }
    }

    /// An arrow's label, with its rule line if it has one.
    fn of_arrow(arrow: &Arrow, measure: isize, options: &Options) -> Self {
        let words = |text| Self::new(text, Owner::Arrow, measure, options);
        let Some((above, below)) = arrow.ruled() else { return words(&arrow.label) };
        let (above, below) = (words(above), words(below));
        let width = above.width.max(below.width).max(SHORTEST_RULE);
        let rule = if options.is_ascii { "-" } else { "─" }.repeat(width.unsigned_abs());
        Self { lines: [above.lines, vec![rule], below.lines].concat(), width }
    }

    pub fn height(&self) -> isize {
        self.lines.len() as isize
    }
}

/// The words of one part: its members' labels and bodies, and its arrows' labels.
#[derive(PartialEq, Eq)]
pub struct Wording {
    pub boxes: Vec<BoxWords>,
    pub links: Vec<Words>,
}

#[derive(PartialEq, Eq)]
pub struct BoxWords {
    pub label: Words,
    pub body: Words,
    /// For each hanger, the label of a loop, or nothing for an arrow to a marker.
    pub hangers: Vec<Option<Words>>,
}

impl BoxWords {
    /// The least width of the box, borders included.
    pub fn width(&self) -> isize {
        let least = if self.body.lines.is_empty() { 1 } else { SHORTEST_RULE };
        self.label.width.max(self.body.width).max(least) + 4
    }

    pub fn height(&self) -> isize {
        let rule = isize::from(self.body.height() > 0);
        self.label.height() + rule + self.body.height()
    }
}

impl Wording {
    /// Labels of arrows stand side by side more often than boxes do, so they wrap a little sooner.
    pub fn new(part: &Part, drawing: &Drawing, measure: isize, options: &Options) -> Self {
        let label =
            |arrow: usize| Words::of_arrow(&drawing.arrows[arrow], measure * 5 / 6, options);
        let is_loop = |arrow: usize| drawing.arrows[arrow].from == drawing.arrows[arrow].to;
        let boxes = part.members.iter().map(|member| {
            let node = &drawing.nodes[member.node];
            let words = |text: &str, owner| {
                Words::new(if member.marker { "" } else { text }, owner, measure, options)
            };
            BoxWords {
                label: words(&node.label, Owner::Box),
                body: words(&node.body, Owner::Body),
                hangers: member.hangers.iter().map(|&a| is_loop(a).then(|| label(a))).collect(),
            }
        });
        Self { boxes: boxes.collect(), links: part.links.iter().map(|l| label(l.arrow)).collect() }
    }
}

pub fn columns(line: &str) -> isize {
    line.width() as isize
}

/// Breaks `line` at single blanks into the fewest lines that fit, of about equal length.
fn wrap(line: &str, measure: isize) -> Vec<&str> {
    // Nothing is gained by lines that are shorter than the longest word.
    let measure = line.split(' ').map(columns).fold(measure, isize::max);
    let fewest = fill(line, measure);
    let (mut low, mut high) = (columns(line) / fewest.len() as isize, measure);
    while low < high && fewest.len() > 1 {
        let middle = low.midpoint(high);
        if fill(line, middle).len() > fewest.len() {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    fill(line, high)
}

fn fill(line: &str, measure: isize) -> Vec<&str> {
    let is_lone = |at: usize| {
        !line[..at].ends_with(char::is_whitespace)
            && !line[at + 1..].starts_with(char::is_whitespace)
    };
    let ends = line.match_indices(' ').map(|(at, _)| at).filter(|&at| is_lone(at));
    let mut lines = Vec::new();
    let (mut start, mut fitted, mut used) = (0, 0, 0);
    for end in ends.chain([line.len()]) {
        let word = columns(&line[fitted..end]);
        used += word;
        if used > measure && fitted > start {
            lines.push(&line[start..fitted]);
            (start, used) = (fitted + 1, word - 1);
        }
        fitted = end;
    }
    lines.push(&line[start..]);
    lines
}
