//! What each character may stand for in a drawing. Its neighbours decide whether it does.

use super::grid::Dir;

/// A set of directions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Arms(u8);

const UP: u8 = 1 << Dir::Up as u8;
const RIGHT: u8 = 1 << Dir::Right as u8;
const DOWN: u8 = 1 << Dir::Down as u8;
const LEFT: u8 = 1 << Dir::Left as u8;

/// A left side and its right side, in the order in which they follow each other downwards.
pub const SIDES: [&[[char; 2]]; 3] = [
    &[['/', '\\'], ['╱', '╲']],
    &[['(', ')'], ['<', '>'], ['|', '|'], ['+', '|'], ['|', '+'], [':', ':'], ['.', '.']],
    &[['\\', '/'], ['╲', '╱']],
];

impl Arms {
    pub fn has(self, dir: Dir) -> bool {
        self.0 & (1 << dir as u8) != 0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Glyph {
    /// A piece of line that must go on along each of its arms.
    Line(Arms),
    /// `+`, which takes whatever lines reach it.
    Joint,
    /// `.` or `'`, a rounded bend between a horizontal line and the given direction.
    Bend(Dir),
    Head(Dir),
    /// `/` or `\`, with the side on which its upper end lies.
    Slant(Dir),
}

impl Glyph {
    pub const HORIZONTAL: Self = Self::Line(Arms(LEFT | RIGHT));
    pub const VERTICAL: Self = Self::Line(Arms(UP | DOWN));

    pub fn straight(dir: Dir) -> Self {
        if dir.is_vertical() { Self::VERTICAL } else { Self::HORIZONTAL }
    }

    pub fn of(ch: char) -> Option<Self> {
        let arms = match ch {
            '+' => return Some(Self::Joint),
            _ if is_two_headed(ch) => {
                return Some(Self::Head(if ch == '↕' { Dir::Down } else { Dir::Right }));
            }
            '↖' | '↗' => return Some(Self::Head(Dir::Up)),
            '↙' | '↘' => return Some(Self::Head(Dir::Down)),
            '.' | ',' => return Some(Self::Bend(Dir::Down)),
            '\'' | '`' | '´' | '’' => return Some(Self::Bend(Dir::Up)),
            '/' | '╱' => return Some(Self::Slant(Dir::Right)),
            '\\' | '╲' => return Some(Self::Slant(Dir::Left)),
            '^' | '▲' | '△' | '▴' | '∧' | '↑' | '⬆' | '⇑' | 'Λ' => {
                return Some(Self::Head(Dir::Up));
            }
            'v' | 'V' | '▼' | '▽' | '▾' | '∨' | '↓' | '⬇' | '⇓' | '˅' | '⌄' => {
                return Some(Self::Head(Dir::Down));
            }
            '<' | '◀' | '◄' | '◁' | '◂' | '←' | '⟵' | '⬅' => {
                return Some(Self::Head(Dir::Left));
            }
            '>' | '▶' | '►' | '▷' | '▸' | '→' | '⟶' | '➔' | '➜' | '➤' | '➡' | '⇒' | '⟹' | '⇢' =>
            {
                return Some(Self::Head(Dir::Right));
            }
            '-' | '=' | '─' | '━' | '═' | '┄' | '┅' | '┈' | '┉' | '╌' | '╍' | '╴' | '╶' => {
                LEFT | RIGHT
            }
            '|' | '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '╵' | '╷' => {
                UP | DOWN
            }
            '┌'..='┏' | '╒'..='╔' | '╭' => RIGHT | DOWN,
            '┐'..='┓' | '╕'..='╗' | '╮' => LEFT | DOWN,
            '└'..='┗' | '╘'..='╚' | '╰' => RIGHT | UP,
            '┘'..='┛' | '╛'..='╝' | '╯' => LEFT | UP,
            '├'..='┣' | '╞'..='╠' => UP | DOWN | RIGHT,
            '┤'..='┫' | '╡'..='╣' => UP | DOWN | LEFT,
            '┬'..='┳' | '╤'..='╦' => LEFT | RIGHT | DOWN,
            '┴'..='┻' | '╧'..='╩' => LEFT | RIGHT | UP,
            '┼'..='╋' | '╪'..='╬' => UP | DOWN | LEFT | RIGHT,
            _ => return None,
        };
        Some(Self::Line(Arms(arms)))
    }

    /// Whether a line may go on into the next cell towards `dir`.
    pub fn offers(self, dir: Dir) -> bool {
        match self {
            Self::Line(arms) => arms.has(dir),
            Self::Joint => true,
            Self::Bend(towards) => dir != towards.back(),
            Self::Head(towards) => dir.is_vertical() == towards.is_vertical(),
            Self::Slant(_) => false,
        }
    }

    /// Whether it is a loose end unless it meets something towards `dir`.
    pub fn needs(self, dir: Dir) -> bool {
        match self {
            Self::Line(_) | Self::Head(_) => self.offers(dir),
            Self::Slant(_) => dir.is_vertical(),
            Self::Joint | Self::Bend(_) => false,
        }
    }
}

/// Whether `ch` is a line, joint or head that reaches towards `dir`.
pub fn reaches(ch: char, dir: Dir) -> bool {
    Glyph::of(ch).is_some_and(|glyph| !matches!(glyph, Glyph::Bend(_)) && glyph.offers(dir))
}

pub fn is_horizontal(ch: char) -> bool {
    Glyph::of(ch) == Some(Glyph::HORIZONTAL)
}

pub fn is_vertical(ch: char) -> bool {
    Glyph::of(ch) == Some(Glyph::VERTICAL)
}

/// Whether `ch` is in Unicode's block of box-drawing characters, which have no use in text.
pub fn is_box_drawing(ch: char) -> bool {
    matches!(ch, '\u{2500}'..='\u{257f}')
}

/// Whether `ch` can be part of the border that has the inside of its box towards `inward`.
pub fn is_edge(ch: char, inward: Dir) -> bool {
    match Glyph::of(ch) {
        Some(Glyph::Head(dir)) => dir == inward,
        None if inward.is_vertical() => is_dash(ch),
        None => matches!(ch, '*' | '#' | ':'),
        _ => inward.across().iter().all(|&dir| reaches(ch, dir)),
    }
}

/// Whether `ch` is the stuff of a top or bottom border.
pub fn is_dash(ch: char) -> bool {
    is_horizontal(ch) || matches!(ch, '~' | '*' | '#')
}

pub fn is_diagonal_arrow(ch: char) -> bool {
    matches!(ch, '↖'..='↙')
}

/// The side on which the upper end of a slant or a diagonal arrow lies.
pub fn upper_side(ch: char) -> Option<Dir> {
    match (ch, Glyph::of(ch)?) {
        ('↖' | '↘', _) => Some(Dir::Left),
        ('↗' | '↙', _) => Some(Dir::Right),
        (_, Glyph::Slant(upper)) => Some(upper),
        _ => None,
    }
}

/// Whether `ch` is a whole arrow from a node back to itself.
pub fn is_loop(ch: char) -> bool {
    matches!(ch, '↺' | '↻' | '⟲' | '⟳')
}

pub fn is_two_headed(ch: char) -> bool {
    matches!(ch, '↔' | '⟷' | '⇄' | '⇆' | '↕')
}

/// Whether `ch` is a whole arrow, shaft and all.
pub fn is_arrow(ch: char) -> bool {
    matches!(ch, '←'..='⇿' | '⟵'..='⟿' | '➔'..='➾' | '⬅'..='⬇')
}

/// Whether a word, taken by itself, has a head: `v`, `<==` and `─▷` do, but `via` and `n>0` do not.
pub fn holds_head(word: &str) -> bool {
    let is_head = |ch| matches!(Glyph::of(ch), Some(Glyph::Head(_)));
    matches!(word, "v" | "V" | "^" | "\\/" | "\\|/" | "/|\\")
        || ["->", "=>", "<-", "<==", "─>", "<─"].iter().any(|arrow| word.contains(arrow))
        || word.contains(|ch: char| !ch.is_ascii() && is_head(ch))
}
