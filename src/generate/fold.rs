//! Writes expressions as labels, so that `1*63digit` is one box and not sixty-three.

use crate::base::Span;
use crate::meaning::{Form, Level, Rules, Symbol};
use crate::models::grammar::{Count, Expr, ExprKind, numeric, quote};
use crate::models::{annotation, key, label};
use crate::notations::spelling::Binding;

/// A longer annotation is harder to read than the few boxes that it saves.
const LONGEST: usize = 40;
const FEW: u32 = 3;

/// Opened rules are written out within an annotation to this depth.
const DEPTH: usize = 8;

/// The label that stands for one symbol.
pub fn label_of(symbol: &Symbol) -> String {
    let text = &symbol.spelling;
    match symbol.form {
        Form::String { exact_case } => literal(text, exact_case),
        Form::Range(first, last) => match [first, last]
            .map(|code| char::from_u32(code).filter(char::is_ascii_alphanumeric))
        {
            [Some(first), Some(last)] if first <= last => format!("[{first}-{last}]"),
            _ => text.clone(),
        },
        Form::Prose => match on_one_line(symbol) {
            Some(line) if label::annotated(&line, Span::default()).is_none() => line,
            Some(line) => literal(&line, false),
            None => literal(text, false),
        },
        _ => text.clone(),
    }
}

/// The spelling with single blanks, unless they count, as they do where there is no letter or digit.
pub fn on_one_line(symbol: &Symbol) -> Option<String> {
    let line = symbol.spelling.split_whitespace().collect::<Vec<_>>().join(" ");
    (key(&line) == key(&symbol.spelling)).then_some(line)
}

/// Drawings keep neither a run of blanks nor a character that cannot be seen.
fn literal(text: &str, exact_case: bool) -> String {
    let is_unseen = |c: char| c.is_control() || (c.is_whitespace() && c != ' ');
    let is_kept = !text.contains("  ") && !text.contains(is_unseen) && !text.contains('"');
    if is_kept { quote(text, exact_case) } else { numeric(text) }
}

/// The label that stands for an expression whose names are all symbols.
pub fn label_for(expr: &Expr) -> Option<String> {
    match Symbol::of(expr) {
        Some(symbol) => Some(label_of(&symbol)),
        None => Annotator { grammar: None }.write(expr, 0).map(|(text, _)| text),
    }
}

/// Replaces each counted repetition, and each of the `aliased` expressions, by a name that is its
/// label. Says whether there was any.
pub fn fold(rules: &mut Rules, level: &Level, aliased: &[(String, Expr)]) -> bool {
    let annotator = Annotator { grammar: Some((rules, level)) };
    let aliased =
        aliased.iter().filter_map(|(label, expr)| Some((key(&annotator.write(expr, 0)?.0), label)));
    let aliased: Vec<_> = aliased.collect();
    let opened =
        (0..rules.rules.len()).filter(|&rule| level.opens(rule) && rules.recursion.reached[rule]);
    let mut folded = Vec::new();
    for rule in opened {
        let mut body = rules.rules[rule].body.clone();
        if annotator.fold(&mut body, &aliased) {
            folded.push((rule, body));
        }
    }
    let any = !folded.is_empty();
    folded.into_iter().for_each(|(rule, body)| rules.rules[rule].body = body);
    any
}

struct Annotator<'a> {
    grammar: Option<(&'a Rules, &'a Level)>,
}

impl Annotator<'_> {
    fn fold(&self, expr: &mut Expr, aliased: &[(String, &String)]) -> bool {
        let copies = match expr.kind {
            ExprKind::Repeat(count, _) => count.max.unwrap_or(count.min),
            _ => 0,
        };
        let wanted = copies > 1 || (!aliased.is_empty() && Symbol::of(expr).is_none());
        if let Some((text, _)) = wanted.then(|| self.write(expr, 0)).flatten() {
            let alias = aliased.iter().find(|(meaning, _)| *meaning == key(&text));
            let fits = copies > FEW || (copies > 1 && text.chars().count() <= LONGEST);
            if let Some(label) = alias.map(|(_, label)| (*label).clone()).or(fits.then_some(text)) {
                expr.kind = if label.is_empty() {
                    ExprKind::Sequence(Vec::new())
                } else {
                    ExprKind::Name(label)
                };
                return true;
            }
        }
        match &mut expr.kind {
            ExprKind::Sequence(items) | ExprKind::Choice(items) => {
                items.iter_mut().fold(false, |any, item| self.fold(item, aliased) | any)
            }
            ExprKind::Repeat(_, item) => self.fold(item, aliased),
            _ => false,
        }
    }

    /// The text is empty if the expression has no symbols.
    fn write(&self, expr: &Expr, depth: usize) -> Option<(String, Binding)> {
        let nothing = Some((String::new(), Binding::Element));
        match &expr.kind {
            ExprKind::Sequence(items) => self.join(items, Binding::Sequence, depth),
            ExprKind::Choice(items) if !items.is_empty() => {
                self.join(items, Binding::Choice, depth)
            }
            ExprKind::Repeat(Count { min, max }, _) if max.is_some_and(|max| max < *min) => None,
            ExprKind::Repeat(count, item) => {
                let (text, binding) = self.write(item, depth)?;
                if text.is_empty() || count.max == Some(0) {
                    return nothing;
                }
                let item =
                    if binding == Binding::Element { text.clone() } else { format!("{{{text}}}") };
                let text = match *count {
                    Count { min: 1, max: Some(1) } => return Some((text, binding)),
                    Count::ANY => format!("{{{text}}}*"),
                    Count::SOME => format!("{item}+"),
                    // `[a-z]?` would be a range.
                    Count::OPTIONAL if text.chars().count() != 3 => format!("[{text}]?"),
                    Count { min, max: None } => format!("{item}{{{min},}}"),
                    Count { min, max: Some(max) } if min == max => format!("{item}{{{min}}}"),
                    Count { min, max: Some(max) } => format!("{item}{{{min},{max}}}"),
                };
                Some((text, Binding::Repeat))
            }
            _ if expr.is_empty() => nothing,
            _ => self.leaf(expr, depth),
        }
    }

    fn leaf(&self, expr: &Expr, depth: usize) -> Option<(String, Binding)> {
        let symbol = Symbol::of(expr)?;
        if let (Some((rules, level)), Some(name)) = (self.grammar, expr.name()) {
            if level.silences(&symbol.key) {
                return Some((String::new(), Binding::Element));
            }
            if let Some(rule) =
                rules.find(name).filter(|&rule| level.opens(rule) && rule != rules.start)
            {
                let plain = !rules.recursion.recursive[rule] && depth < DEPTH;
                let text = plain.then(|| self.write(&rules.rules[rule].body, depth + 1))??;
                return Some(text).filter(|(text, _)| text.len() <= DEPTH * LONGEST);
            }
        }
        let text = label_of(&symbol);
        annotation::parse(&format!("{text}+"), Span::default()).map(|_| (text, Binding::Element))
    }

    fn join(&self, items: &[Expr], binding: Binding, depth: usize) -> Option<(String, Binding)> {
        let mut parts: Vec<_> =
            items.iter().map(|item| self.write(item, depth)).collect::<Option<_>>()?;
        parts.retain(|(text, _)| !text.is_empty());
        let optional = binding == Binding::Choice && parts.len() < items.len() && !parts.is_empty();
        let joined = if parts.len() > 1 {
            let bound = |(text, inner): (String, Binding)| {
                if inner < binding { format!("{{{text}}}{{1}}") } else { text }
            };
            let parts: Vec<_> = parts.into_iter().map(bound).collect();
            (parts.join(if binding == Binding::Choice { " | " } else { " → " }), binding)
        } else {
            parts.pop().unwrap_or((String::new(), Binding::Element))
        };
        Some(if optional { (format!("{{{}}}{{0,1}}", joined.0), Binding::Repeat) } else { joined })
    }
}
