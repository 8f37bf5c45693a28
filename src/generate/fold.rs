//! Writes expressions as labels, so that `1*63digit` is one box and not sixty-three.

use rustc_hash::FxHashSet;

use crate::base::Span;
use crate::meaning::{Form, Keying, Keys, Level, Machine, Rules, Symbol};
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

/// The same, but without quotes if the symbol is one of the `bare` strings.
pub fn label_among(symbol: &Symbol, bare: &FxHashSet<&str>) -> String {
    let is_bare = matches!(symbol.form, Form::String { .. }) && bare.contains(&*symbol.spelling);
    if is_bare { symbol.spelling.clone() } else { label_of(symbol) }
}

/// The strings of a machine that mean the same without their quotes.
pub fn needless_quotes<'a>(machine: &'a Machine, rules: &Rules) -> FxHashSet<&'a str> {
    let keying = Keying::of([machine]);
    let mut annotated = Keys::default();
    let labels = machine.symbols().filter(|symbol| symbol.form == Form::Name);
    for expr in labels.filter_map(|symbol| label::annotated(&symbol.spelling, Span::default())) {
        expr.for_each_leaf(&mut |leaf| annotated.extend(Symbol::of(leaf).map(|leaf| leaf.key)));
    }
    let is_clear = |symbol: &&Symbol| {
        let text = &symbol.spelling;
        let is_word = |word: &str| {
            word.starts_with(char::is_alphanumeric)
                && word.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
        };
        // A box whose name ends in `?` would be a decision.
        let is_marks = text.chars().all(|c| c.is_ascii_punctuation() && !"\"?".contains(c))
            && label::annotated(text, Span::default()).is_none();
        let has_case =
            symbol.form == Form::String { exact_case: true } && text.contains(char::is_alphabetic);
        matches!(symbol.form, Form::String { .. })
            && !has_case
            && (is_marks || text.split(' ').all(is_word))
            && keying.key(symbol).text() == symbol.key
            && !annotated.contains(&symbol.key)
            && rules.named_by(text).is_none()
    };
    machine.symbols().filter(is_clear).map(|symbol| &*symbol.spelling).collect()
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
/// label.
pub fn fold(rules: &mut Rules, level: &Level, aliased: &[(String, Expr)]) {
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
    folded.into_iter().for_each(|(rule, body)| rules.rules[rule].body = body);
}

/// Replaces each optional run of white space, such as `*(SP / HTAB)`, by a name that is its label.
/// Gives those labels, and the names of the kept rules that are no more than such a run.
pub fn fold_blanks(rules: &mut Rules, level: &Level) -> FxHashSet<String> {
    let mut labels = FxHashSet::default();
    for rule in 0..rules.rules.len() {
        let mut body = rules.rules[rule].body.clone();
        if !level.opens(rule) && is_optional_blank(&body, rules) {
            labels.insert(rules.rules[rule].name.clone());
        } else if level.opens(rule) && rules.recursion.reached[rule] {
            Annotator { grammar: Some((rules, level)) }.fold_blanks(&mut body, &mut labels);
            rules.rules[rule].body = body;
        }
    }
    labels
}

fn is_optional_blank(expr: &Expr, rules: &Rules) -> bool {
    matches!(&expr.kind, ExprKind::Repeat(Count::ANY, item) if is_blank(item, rules, 0))
}

fn is_blank(expr: &Expr, rules: &Rules, depth: usize) -> bool {
    // White space is defined in a few steps, and a longer search could take exponential time.
    const FARTHEST: usize = 3;
    let mut all = true;
    expr.for_each_leaf(&mut |leaf| {
        all = all
            && match &leaf.kind {
                ExprKind::String { text, .. } => text.trim().is_empty(),
                ExprKind::Name(name) => rules.find(name).is_some_and(|rule| {
                    depth < FARTHEST && is_blank(&rules.rules[rule].body, rules, depth + 1)
                }),
                _ => false,
            };
    });
    all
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

    fn fold_blanks(&self, expr: &mut Expr, labels: &mut FxHashSet<String>) {
        let is_wanted = self.grammar.is_some_and(|(rules, _)| is_optional_blank(expr, rules));
        let label = is_wanted.then(|| self.write(expr, 0)).flatten().map(|(text, _)| text);
        if let Some(label) = label.filter(|label| (1..=LONGEST).contains(&label.len())) {
            labels.insert(label.clone());
            expr.kind = ExprKind::Name(label);
        }
        match &mut expr.kind {
            ExprKind::Sequence(items) | ExprKind::Choice(items) => {
                items.iter_mut().for_each(|item| self.fold_blanks(item, labels));
            }
            ExprKind::Repeat(_, item) => self.fold_blanks(item, labels),
            _ => {}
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
