//! A log that is streamed, of which one line or row is held at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Take};
use std::path::Path;

use crate::base::wording::quoted;
use crate::base::{Code, Diagnostic, Limit};
use crate::runs::{Columns, Layout, Line};

const BUFFER: usize = 1 << 16;
const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// Follows CSV as a row of its own. The `csv` crate lets a quote that is never closed swallow the
/// rest of the input, and that shows when it swallows this too.
const LAST_ROW: &[u8] = b"\n\0\n";

pub struct Log<'a> {
    pub place: Place,
    layout: Layout<'a>,
    reader: Reader,
}

/// The log's name, and the number of the line that was read last.
pub struct Place {
    pub name: String,
    pub line: usize,
}

/// A line, or what is wrong with it.
type Reading<'l> = Result<Line<'l>, String>;

enum Reader {
    Lines(Box<dyn BufRead>, Vec<u8>),
    Rows(Box<Rows>, Columns),
}

struct Rows {
    reader: csv::Reader<Take<Box<dyn Read>>>,
    row: csv::ByteRecord,
}

/// Reads the value of `--delimiter`.
pub fn delimiter(text: &str) -> Result<u8, String> {
    match text.as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        &[byte] if !matches!(byte, b'"' | b'\r' | b'\n') => Ok(byte),
        _ => Err("expected one ASCII character, or `tab`".to_owned()),
    }
}

pub fn is_piped(path: &Path) -> bool {
    path == Path::new("-")
}

impl<'a> Log<'a> {
    /// A log with fields is CSV if it has a `delimiter` or the extension, or if its first line is
    /// headings, one of which is the event's.
    pub fn open(
        path: &Path,
        layout: Layout<'a>,
        delimiter: Option<u8>,
    ) -> Result<Self, Diagnostic> {
        let name = if is_piped(path) { "<stdin>".into() } else { path.display().to_string() };
        let mut place = Place { name, line: 0 };
        let source: Box<dyn Read> = match is_piped(path) {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(path).map_err(|error| place.unreadable(&error))?),
        };
        let (mut source, mut first) = (BufReader::with_capacity(BUFFER, source), Vec::new());
        place.read_line(&mut source, &mut first, layout)?;
        if first.starts_with(&[0xFF, 0xFE]) || first.starts_with(&[0xFE, 0xFF]) {
            return Err(place.error(Code::NotText, "this log is UTF-16").help("save it as UTF-8"));
        }
        if first.trim_ascii().contains(&b'\r') && !first.ends_with(b"\n") {
            let error = place.error(Code::Syntax, "the lines of this log end in CR alone");
            return Err(error.help("save it with LF or CRLF"));
        }
        let fitting = DELIMITERS.into_iter().find(|&it| has_heading(&first, it, layout));
        let by_name = match path.extension().map(|it| it.to_ascii_lowercase()) {
            Some(extension) if extension == "tsv" => Some(b'\t'),
            extension => {
                (fitting.is_some() || extension.is_some_and(|it| it == "csv")).then_some(b',')
            }
        };
        let delimiter =
            delimiter.or(by_name).filter(|_| layout.event.is_some() && !first.is_empty());
        let source = Cursor::new(first).chain(source);
        place.line = 0;
        let Some(delimiter) = delimiter else {
            return Ok(Self { place, layout, reader: Reader::Lines(Box::new(source), Vec::new()) });
        };
        let source: Box<dyn Read> = Box::new(source.chain(LAST_ROW));
        let mut rows =
            Rows { reader: csv_reader(source.take(0), delimiter), row: csv::ByteRecord::new() };
        while rows.advance(&mut place, layout)? && rows.row.as_slice().trim_ascii().is_empty() {}
        let headings = Vec::from_iter(rows.row.iter().map(String::from_utf8_lossy));
        let columns = layout.columns(&headings).map_err(|reason| {
            match fitting.filter(|&it| it != delimiter) {
                Some(other) => {
                    let [wrong, right] = [delimiter, other].map(|it| {
                        if it == b'\t' { "tab".into() } else { char::from(it).to_string() }
                    });
                    let reason =
                        format!("the separator is {}, and not {}", quoted(&right), quoted(&wrong));
                    place
                        .error(Code::Syntax, &reason)
                        .help(format!("say so with `--delimiter '{right}'`"))
                }
                None => place.error(Code::Syntax, &reason),
            }
        })?;
        Ok(Self { place, layout, reader: Reader::Rows(rows.into(), columns) })
    }

    /// The next line, if there is one, and its place.
    pub fn next(&mut self) -> Result<Option<(Reading<'_>, &Place)>, Diagnostic> {
        let (layout, place) = (self.layout, &mut self.place);
        let reading = match &mut self.reader {
            Reader::Lines(reader, line) => {
                place.read_line(reader, line, layout)?.then(|| layout.read(line))
            }
            Reader::Rows(rows, columns) => {
                let (more, row) = (rows.advance(place, layout)?, &rows.row);
                more.then(|| layout.read_row(columns, row.len(), |at| &row[at]))
            }
        };
        Ok(reading.map(|reading| (reading, &*place)))
    }
}

impl Rows {
    fn advance(&mut self, place: &mut Place, layout: Layout) -> Result<bool, Diagnostic> {
        let most = layout.protocol.limits.get(Limit::FileSize);
        self.reader.get_mut().set_limit((most + BUFFER) as u64);
        let more = self.reader.read_byte_record(&mut self.row);
        let more = more.map_err(|error| place.unreadable(&error.into()))?;
        let text = self.row.as_slice();
        place.line = (self.reader.position().line() as usize)
            .saturating_sub(1 + memchr::memchr_iter(b'\n', text).count());
        if text.ends_with(LAST_ROW) {
            place.line += 1;
            return Err(place.error(Code::Syntax, "a quote in this row is never closed"));
        }
        if text.len() > most || self.reader.get_ref().limit() == 0 {
            return Err(place.too_long(layout));
        }
        Ok(more && text != b"\0")
    }
}

impl Place {
    pub fn error(&self, code: Code, reason: &str) -> Diagnostic {
        Diagnostic::error(code, format!("{}:{}: {reason}", self.name, self.line))
    }

    /// `found`, as said of this line.
    pub fn locate(&self, found: Diagnostic) -> Diagnostic {
        Diagnostic { message: self.error(found.code, &found.message).message, ..found }
    }

    fn read_line(
        &mut self,
        reader: &mut impl BufRead,
        line: &mut Vec<u8>,
        layout: Layout,
    ) -> Result<bool, Diagnostic> {
        line.clear();
        self.line += 1;
        let most = layout.protocol.limits.get(Limit::FileSize);
        let read = reader.take(most as u64 + 1).read_until(b'\n', line);
        if read.map_err(|error| self.unreadable(&error))? > most {
            return Err(self.too_long(layout));
        }
        Ok(!line.is_empty())
    }

    fn too_long(&self, layout: Layout) -> Diagnostic {
        let limits = &layout.protocol.limits;
        let message = format!("this line has more than {} bytes", limits.get(Limit::FileSize));
        self.locate(Diagnostic { message, ..limits.refusal(Limit::FileSize) })
    }

    fn unreadable(&self, error: &io::Error) -> Diagnostic {
        Diagnostic::error(Code::Io, format!("cannot read {}: {error}", self.name))
    }
}

/// A row ends at LF, so that lines are counted alike with CRLF. Cells are trimmed of the CR.
fn csv_reader<R: Read>(source: R, delimiter: u8) -> csv::Reader<R> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).terminator(csv::Terminator::Any(b'\n'));
    builder.has_headers(false).flexible(true).from_reader(source)
}

/// Whether `line` has the event's column if it is cut at `delimiter`.
fn has_heading(line: &[u8], delimiter: u8, layout: Layout) -> bool {
    let is_json =
        String::from_utf8_lossy(line).trim_start_matches(['\u{feff}', ' ']).starts_with(['{', '[']);
    let row = csv_reader(line, delimiter).into_byte_records().next().and_then(Result::ok);
    row.filter(|_| layout.event.is_some() && !is_json).is_some_and(|row| {
        let headings = Vec::from_iter(row.iter().map(String::from_utf8_lossy));
        Layout { run: None, ..layout }.columns(&headings).is_ok()
    })
}
