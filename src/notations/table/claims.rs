//! What each row of a list, or each cell of a matrix, says.

pub use super::cell::label;
use super::cell::{CROSSES, steps};
use super::columns::{self, Axis, Layout};
use super::markup::{among, unsealed, words};
use super::parsed::Table;
use super::rows::{self, Row};
use super::states::{self, Item, Names, Place, Side};
use crate::base::{Code, Diagnostic, Span, Text, wording};
use crate::notations::Words;

const TICKS: [char; 9] = ['✓', '✔', '✅', '☑', '√', '●', '•', '○', '🟢'];

/// That each of some sources leads to each of some targets.
#[derive(Debug, Clone)]
pub struct Claim {
    pub from: Vec<Item>,
    pub label: String,
    pub to: Vec<Item>,
    /// The row's guard and action, and the cell of the first that it has.
    pub clauses: Option<([Text; 2], Span)>,
    /// An index into [`Table::rows`].
    pub row: usize,
    /// The cell's column, in a matrix.
    pub column: Option<usize>,
    pub span: Span,
    pub from_span: Span,
    pub to_span: Span,
}

/// Shown text, and where it stands.
type Cell<'a> = (&'a str, Span);

impl Table<'_> {
    /// What each row or cell says, or why that is not clear.
    pub fn claims(&self) -> Vec<Result<Claim, Diagnostic>> {
        all(self)
    }
}

fn all(table: &Table) -> Vec<Result<Claim, Diagnostic>> {
    let mut reader = Reader {
        table,
        names: names(table),
        clauses: columns::clauses(&table.headings, table.layout),
        verdict: columns::verdict(&table.headings),
        has_ticks: table.rows.iter().flat_map(Row::cells).any(|(_, cell)| is_ticked(cell)),
        has_gaps: has_gaps(table),
        lacks_sources: matches!(table.layout, Layout::List { from, .. }
            if 2 * table.rows.iter().filter(|row| begins_with_arrow(row.cell(from))).count() > table.rows.len().max(2)),
        above: Default::default(),
        claims: Vec::new(),
    };
    for number in 0..table.rows.len() {
        if let Err(error) = reader.row(number) {
            reader.claims.push(Err(error));
        }
    }
    reader.claims
}

/// What a cell of a `From \ To` matrix says: no arrow, or one with this label.
pub fn crossing(cell: &str, has_ticks: bool) -> Result<Option<String>, String> {
    let head = states::without_remark(cell).0;
    let said = words(head);
    if cell.is_empty()
        || cell.starts_with(CROSSES)
        || states::is_absent(head)
        || among(cell, ".|=|\\")
    {
        Ok(None)
    } else if let Some(rest) = cell.strip_prefix(TICKS) {
        let rest = rest.trim_start_matches(['\u{fe0f}', ' ', '\n']);
        let is_remark = rest.starts_with('(') || words(rest).is_empty() || is_ticked(rest);
        Ok(Some(if is_remark { String::new() } else { unsealed(rest) }))
    } else if Words::No.has(&said) || said == "x" && has_ticks {
        Ok(None)
    } else if is_ticked(cell) || among(&said, "x|1") {
        Ok(Some(String::new()))
    } else if said.is_empty() {
        Err(unsealed(cell))
    } else {
        Ok(Some(unsealed(cell)))
    }
}

pub fn is_ticked(cell: &str) -> bool {
    let head = states::without_remark(cell).0;
    cell.starts_with(TICKS) || head == "O" || Words::Yes.has(&words(head))
}

/// Whether a matrix says "no" by leaving a cell empty, or in any other way than by an `x`.
fn has_gaps(table: &Table) -> bool {
    let is_gap = |row: &Row| {
        (1..table.headings.len()).any(|column| crossing(row.cell(column), false) == Ok(None))
    };
    let is_label = |(column, cell): (usize, &str)| {
        column > 0
            && crossing(cell, false).is_ok_and(|label| label.is_some_and(|it| !it.is_empty()))
    };
    !matches!(table.layout, Layout::Matrix { .. })
        || table.rows.iter().any(is_gap)
        || !table.rows.iter().flat_map(Row::cells).any(is_label)
}

fn begins_with_arrow(cell: &str) -> bool {
    states::find_arrow(cell).is_some_and(|(arrow, _)| arrow.start == 0)
}

fn names<'a>(table: &Table<'a>) -> Names<'a> {
    let mut names = Names::new(table.vocabulary);
    let mut learn = |cell: &str, axis| match axis {
        Axis::From => names.learn(cell, Side::Source),
        Axis::To => names.learn(cell, Side::Target),
        Axis::Event => {}
    };
    match table.layout {
        Layout::List { from, to, .. } if from == to => {
            for step in table.rows.iter().flat_map(|row| steps(row.cell(from))) {
                learn(step.0, Axis::From);
                learn(step.1, Axis::To);
            }
        }
        Layout::List { from, to, .. } => {
            for row in &table.rows {
                learn(row.cell(from), Axis::From);
                learn(row.cell(to), Axis::To);
            }
        }
        Layout::Matrix { side, top } => {
            table.headings.iter().skip(1).for_each(|heading| learn(heading, top));
            let inner = if side == Axis::To || top == Axis::To { Axis::Event } else { Axis::To };
            for (column, cell) in table.rows.iter().flat_map(Row::cells) {
                learn(cell, if column == 0 { side } else { inner });
            }
        }
    }
    names
}

struct Reader<'a> {
    table: &'a Table<'a>,
    names: Names<'a>,
    /// The columns of the guards and of the actions.
    clauses: [Option<usize>; 2],
    verdict: Option<usize>,
    /// Beside ticks an `x` means no, and alone it means yes.
    has_ticks: bool,
    /// Among labels and with no other way to say no, an `x` may mean either.
    has_gaps: bool,
    /// Where most cells read `→ A`, they are outcomes, and not as many starts.
    lacks_sources: bool,
    /// The last source, event and target that were written out, for a ditto to stand for.
    above: [Option<&'a str>; 3],
    claims: Vec<Result<Claim, Diagnostic>>,
}

impl<'a> Reader<'a> {
    fn row(&mut self, number: usize) -> Result<(), Diagnostic> {
        let (sheet, row) = (&self.table.sheet, &self.table.rows[number]);
        let is_alone = row.cells().skip(1).all(|(_, cell)| cell.is_empty());
        let short = row.lines.clone().any(|line| sheet.lines[line].cells.len() < sheet.width());
        if row.is_too_long || sheet.is_grid && short && !is_alone {
            let message =
                format!("this row does not have {}", wording::count(sheet.width(), "cell"));
            return Err(Diagnostic::error(Code::Syntax, message)
                .at(row.span(sheet), "")
                .help("give it one for each heading, and write a bar in a cell as `\\|`"));
        }
        match self.table.layout {
            // One filled cell is a subheading, or a state that nothing leaves.
            Layout::List { from, to, .. }
                if is_alone && (from != to || to > 0 || steps(row.cell(0)).is_empty()) =>
            {
                let cell = self.cell(row, 0);
                if to == 0 && from != to {
                    return self.list_row(number, from, None, to);
                }
                if from == 0 && from != to {
                    self.above[Axis::From as usize] = Some(cell.0);
                    if self.names.is_on_both_sides(cell.0) || cell.0.contains('(') {
                        self.claim(number, None, cell, String::new(), ("—", cell.1)).ok();
                    }
                }
                Ok(())
            }
            Layout::List { from, event, to } => self.list_row(number, from, event, to),
            Layout::Matrix { side, top } => self.matrix_row(number, side, top),
        }
    }

    fn list_row(
        &mut self,
        number: usize,
        from: usize,
        event: Option<usize>,
        to: usize,
    ) -> Result<(), Diagnostic> {
        let row = &self.table.rows[number];
        let label = match event {
            Some(event) => label(self.written_out(number, event, Axis::Event)?.0),
            None => String::new(),
        };
        let source = self.written_out(number, from, Axis::From)?;
        let verdict =
            self.verdict.filter(|column| ![Some(from), event, Some(to)].contains(&Some(*column)));
        let verdict = verdict.map_or("", |column| row.cell(column));
        if !verdict.is_empty() && crossing(verdict, true) == Ok(None) && !among(verdict, "-|—") {
            return Ok(());
        }
        if from == to {
            let steps = steps(source.0);
            // In `A → B, C → D or E → F` nothing says where one arrow's states stop.
            let is_list = |pair: &[(&str, &str)]| {
                pair[0].1 == pair[1].0
                    && pair[0].0 != pair[1].1
                    && states::pieces(pair[0].1).len() > 1
            };
            let lacks_source = self.lacks_sources && begins_with_arrow(source.0);
            if steps.is_empty() || lacks_source || steps.windows(2).any(is_list) {
                return Err(not_understood(&unsealed(source.0), source.1).help("write `A → B`"));
            }
            return steps.into_iter().try_for_each(|(from, to)| {
                self.claim(number, None, (from, source.1), label.clone(), (to, source.1))
            });
        }
        let (targets, span) = self.written_out(number, to, Axis::To)?;
        if targets.is_empty() && !label.is_empty() {
            return Err(Diagnostic::error(Code::Syntax, "this row has an event, but no target")
                .at(span, "")
                .help("name a state, or write `(same)` for a loop or `—` for no arrow"));
        }
        let pieces = states::pieces(targets);
        if !label.is_empty() || pieces.iter().all(|piece| states::find_arrow(piece).is_none()) {
            let targets = if targets.is_empty() { "—" } else { targets };
            return self.claim(number, None, source, label, (targets, span));
        }
        // The cell reads `approve → DONE, reject → DRAFT`.
        pieces.into_iter().try_for_each(|piece| {
            let (event, target) = match steps(piece)[..] {
                [] => ("", piece),
                [(before, target)] if words(before) == words(source.0) => ("", target),
                [(before, target)] if !self.names.is_source(before) => (before, target),
                _ => return Err(not_understood(&unsealed(piece), span)),
            };
            let event = if event == "[*]" { "" } else { event };
            self.claim(number, None, source, unsealed(event), (target, span))
        })
    }

    fn matrix_row(&mut self, number: usize, side: Axis, top: Axis) -> Result<(), Diagnostic> {
        let (sheet, row) = (&self.table.sheet, &self.table.rows[number]);
        let own = self.written_out(number, 0, Axis::From)?;
        if side == Axis::From {
            self.claim(number, Some(0), own, String::new(), ("—", own.1))?;
        }
        for (column, heading) in
            self.table.headings.iter().enumerate().take(row.cells().count()).skip(1)
        {
            let cell = self.cell(row, column);
            if cell.0.is_empty() || columns::is_remark(heading) {
                continue;
            }
            let heading = (heading.as_str(), rows::cell_span(sheet, sheet.head.start, column));
            let (from, other) = if side == Axis::From { (own, heading) } else { (heading, own) };
            let claimed = if side == Axis::To || top == Axis::To {
                let is_doubtful = !self.has_ticks && !self.has_gaps && words(cell.0) == "x";
                match crossing(cell.0, self.has_ticks) {
                    _ if is_doubtful => Err(Diagnostic::error(
                        Code::Syntax,
                        "cannot tell whether this mark allows the transition or forbids it",
                    )
                    .at(cell.1, "")
                    .help("write `✓`, `✗` or an event")),
                    Ok(Some(label)) => self.claim(number, Some(column), from, label, other),
                    Ok(None) => Ok(()),
                    Err(text) => {
                        Err(not_understood(&text, cell.1).help("write `✓`, `✗` or an event"))
                    }
                }
            } else {
                self.outcome(number, column, from, other.0, cell)
            };
            self.claims.extend(claimed.err().map(Err));
        }
        Ok(())
    }

    /// A cell of a `State \ Event` matrix.
    fn outcome(
        &mut self,
        row: usize,
        column: usize,
        from: Cell,
        event: &str,
        cell: Cell,
    ) -> Result<(), Diagnostic> {
        if self.names.refuses(cell.0) {
            return Ok(());
        }
        // Such cells often read `action / NEXT`, which must not pass for two states.
        let parts = states::split(states::without_remark(cell.0).0, &["/", ",", ";"]);
        if parts.len() > 1
            && !parts.iter().all(|it| self.names.is_source(it) || self.names.is_borrowed(it))
        {
            return Err(not_understood(&unsealed(cell.0), cell.1)
                .help("write `A or B` for two states, and put an action in brackets"));
        }
        self.claim(row, Some(column), from, label(event), cell)?;
        if let Some(Ok(claim)) = self.claims.last_mut() {
            // Here `(none)` fills a gap, and does not lead to the end.
            claim.to.retain(|item| item.place != Place::Void || item.mark.is_some());
        }
        Ok(())
    }

    /// A cell, or the one above it that its ditto mark stands for. A blank source is a ditto.
    fn written_out(
        &mut self,
        number: usize,
        column: usize,
        axis: Axis,
    ) -> Result<Cell<'a>, Diagnostic> {
        let (text, span) = self.cell(&self.table.rows[number], column);
        let is_ditto = states::is_ditto(text) || axis == Axis::From && text.is_empty();
        let above = &mut self.above[axis as usize];
        if !is_ditto {
            *above = Some(text);
            return Ok((text, span));
        }
        // A merged cell may have its text halfway down, so the row above may be no guide.
        let lines = &self.table.sheet.lines;
        let row = &self.table.rows[number];
        let opens_band = self.table.sheet.is_grid
            && lines[row.lines.start - 1].is_rule
            && lines.get(row.lines.end).is_some_and(|line| !line.is_rule);
        above.filter(|_| !opens_band).map(|text| (text, span)).ok_or_else(|| {
            Diagnostic::error(Code::Syntax, "no row above says what this cell stands for")
                .at(span, "")
                .help("write it out; the start is `(none)`")
        })
    }

    fn cell(&self, row: &'a Row, column: usize) -> Cell<'a> {
        (row.cell(column), row.cell_span(&self.table.sheet, column))
    }

    fn claim(
        &mut self,
        row: usize,
        column: Option<usize>,
        from: Cell,
        label: String,
        to: Cell,
    ) -> Result<(), Diagnostic> {
        let items = |(text, span): Cell, side, help| {
            self.names.items(text, side).map_err(|part| {
                not_understood(&part, span)
                    .help(help)
                    .help("a name in double backticks is taken as it stands")
            })
        };
        let (sheet, cells) = (&self.table.sheet, &self.table.rows[row]);
        let texts =
            self.clauses.map(|column| column.map_or(Text::new(), |at| clause(cells.cell(at))));
        let first = self.clauses.into_iter().zip(&texts).find(|(_, text)| !text.is_empty());
        let span = first.and_then(|(column, _)| Some(cells.cell_span(sheet, column?)));
        self.claims.push(Ok(Claim {
            clauses: span.map(|span| (texts, span)),
            from: items(
                from,
                Side::Source,
                "a source is a state, `A / B`, `(none)`, `any` or `any non-terminal`",
            )?,
            label,
            to: items(to, Side::Target, "a target is a state, `A / B`, `(same)`, `[*]` or `—`")?,
            row,
            column,
            span: column.map_or(cells.span(sheet), |column| cells.cell_span(sheet, column)),
            from_span: from.1,
            to_span: to.1,
        }));
        Ok(())
    }
}

/// The guard or the action that a cell gives, without the brackets around it.
fn clause(cell: &str) -> Text {
    let inside = cell.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let text = inside.filter(|inside| !inside.contains(['[', ']'])).unwrap_or(cell);
    if Words::Nothing.has(&words(text)) { Text::new() } else { label(text).into() }
}

fn not_understood(text: &str, span: Span) -> Diagnostic {
    let message = format!("cannot tell which states {} stands for", wording::quoted(text));
    Diagnostic::error(Code::Syntax, message).at(span, "")
}
