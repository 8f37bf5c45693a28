//! Reads every block of every source, and the files that they include.

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::captions::Captions;
use super::parts;
use super::reading::Reader;
use super::{Encoding, EncodingId, decoding};
use crate::base::wording::{nearest, quoted};
use crate::base::{
    Code, Diagnostic, Excerpt, Limit, Limits, Severity, Source, SourceId, Sources, Span, parallel,
};
use crate::documents::{self, Block, Document, Format, Outline, Pin, SectionId};
use crate::meaning::Detail;
use crate::models::grammar::CORE_NAMES;
use crate::notations::code::{Language, split_link};

/// A source, and how it came to be checked.
#[derive(Debug, Clone)]
pub struct Input {
    pub source: Source,
    pub format: Format,
    /// Named by the user, rather than found in a directory.
    pub named: bool,
    /// What followed `#` in the name of a source file.
    pub symbol: Option<String>,
}

impl Input {
    /// Without a `format`, the source's name decides, and then its content.
    pub fn new(source: Source, format: Option<Format>, named: bool) -> Self {
        let (name, symbol) = split_link(source.name());
        let (name, symbol) = (name.to_owned(), symbol.map(str::to_owned));
        let format = format
            .or_else(|| Format::of_file(&name))
            .or_else(|| Language::of_file(&name).map(Format::Code));
        let format = format.unwrap_or_else(|| Format::of_text(source.text()));
        Self { format, source: source.renamed(name), named, symbol }
    }

    /// Serves an [`Include`] from `inputs` alone.
    pub fn among(inputs: &[Self], from: &str, path: &str) -> Result<Source, String> {
        let path = Path::new(from).with_file_name(path);
        let found = inputs.iter().find(|input| Path::new(input.source.name()) == path);
        Ok(found.ok_or("it is not among the sources")?.source.clone())
    }
}

/// Fetches what an `include` names: from the including source's name and the path, to the source
/// or the reason why there is none. One file must always get one name.
pub type Include<'a> = &'a dyn Fn(&str, &str) -> Result<Source, String>;

/// Everything that one invocation has read.
#[derive(Debug, Default)]
pub struct Project {
    pub sources: Sources,
    pub files: Vec<File>,
    pub encodings: Vec<Encoding>,
    /// Each encoding with an `include`, and the encoding that it brings into its spec.
    pub includes: Vec<(EncodingId, EncodingId)>,
    pub lenders: Vec<LendingFile>,
    /// Blocks that were marked `skip`, or are in a notation but hold no machine.
    pub skipped: usize,
    /// Faults that belong to no encoding.
    pub diagnostics: Vec<Diagnostic>,
    pub limits: Limits,
    /// The name of each table in code.
    pub symbols: FxHashMap<EncodingId, String>,
    /// `None` unless source files were searched.
    pub searched: Option<Searched>,
    /// The tables in code, by their files and offsets.
    pub(super) tables: FxHashMap<(String, usize), EncodingId>,
    /// An index into `files` for the name of each that was read as a document or as one encoding.
    loaded: FxHashMap<String, usize>,
}

#[derive(Debug)]
pub struct File {
    pub source: SourceId,
    pub format: Format,
    pub named: bool,
    pub outline: Outline,
    pub pins: Vec<(SectionId, Pin)>,
    pub encodings: Range<EncodingId>,
    /// The untagged blocks that hold no encoding, if the file has any that do.
    pub unread: Vec<Block>,
    /// The lenders whose rules its grammars see, in order.
    pub with: Vec<usize>,
}

impl File {
    /// How many blocks hold an encoding, or might with other names beside them.
    pub fn block_count(&self, project: &Project) -> usize {
        let encodings = project.encodings[self.encodings.clone()].iter();
        encodings.flat_map(Encoding::blocks).count() + self.unread.len()
    }
}

#[derive(Debug)]
pub struct LendingFile {
    pub source: SourceId,
    /// Its grammars, whether or not they can be read.
    pub grammars: Vec<Encoding>,
    /// The lenders that it names in turn.
    pub with: Vec<usize>,
}

/// What a search came to, beside the tables that it added.
#[derive(Debug, Default)]
pub struct Searched {
    pub files: usize,
    /// For each file that names a drawing's states and could not be parsed, a note on why.
    pub unparsed: Vec<Diagnostic>,
    /// The drawings of states for which no table was found.
    pub tableless: Vec<EncodingId>,
}

impl Project {
    pub fn load(inputs: Vec<Input>, limits: Limits, include: Include) -> Self {
        let mut project = Self { limits, ..Self::default() };
        let (code, others): (Vec<_>, _) =
            inputs.into_iter().partition(|it| it.language().is_some());
        project.extend(others, include);
        // Code that nobody pointed at is not read.
        for input in code.iter().filter(|input| input.named || input.symbol.is_some()) {
            input.language().into_iter().for_each(|language| project.add_named(input, language));
        }
        if !code.is_empty() {
            project.join_named_tables();
        }
        project
    }

    /// Adds `inputs`, and the files that they include.
    pub(super) fn extend(&mut self, mut inputs: Vec<Input>, include: Include) {
        let (first, mut next) = (self.encodings.len(), self.files.len());
        inputs.retain(|input| {
            let is_new = *self.loaded.entry(input.source.name().to_owned()).or_insert(next) == next;
            next += usize::from(is_new);
            is_new
        });
        self.add(inputs, include);
        // Included files join the list as it is walked, each once, so a cycle ends.
        let mut id = first;
        while let Some(encoding) = self.encodings.get(id) {
            let from = self.sources[encoding.span().source].name().to_owned();
            for path in encoding.directives().include.clone() {
                match self.included(&from, &path.text, include) {
                    Ok(included) => self.includes.push((id, included)),
                    Err(reason) => {
                        let message = format!("cannot include `{}`: {reason}", path.text);
                        let error = Diagnostic::error(Code::Directive, message).at(path.span, "");
                        self.encodings[id].block.directives.errors.push(error);
                    }
                }
            }
            id += 1;
        }
        self.follow_with(first, include);
    }

    fn included(&mut self, from: &str, link: &str, include: Include) -> Result<EncodingId, String> {
        let (path, symbol) = split_link(link);
        let input = Input {
            symbol: symbol.map(str::to_owned),
            ..Input::new(include(from, path)?, None, false)
        };
        if let Some(language) = input.language() {
            return self.add_linked(&input, language);
        }
        let next = self.files.len();
        let file = *self.loaded.entry(input.source.name().to_owned()).or_insert(next);
        if file == next {
            self.add(vec![input], include);
        }
        self.only_encoding(file)
    }

    /// Sources that are named together, and can include only one another.
    pub fn in_memory(sources: impl IntoIterator<Item = Source>) -> Self {
        let inputs = sources.into_iter().map(|source| Input::new(source, None, true));
        let inputs = Vec::from_iter(inputs);
        Self::load(inputs.clone(), Limits::default(), &|from, path| {
            Input::among(&inputs, from, path)
        })
    }

    /// Refuses the name of a rule that no grammar has.
    pub fn known_rule(&self, name: &str) -> Result<(), Diagnostic> {
        let lent = self.lenders.iter().flat_map(|lender| &lender.grammars);
        let grammars = self.encodings.iter().chain(lent).filter_map(|encoding| encoding.grammar());
        let rules = grammars
            .flat_map(|grammar| &grammar.definitions)
            .map(|rule| &*rule.name)
            .chain(CORE_NAMES);
        if rules.clone().any(|rule| rule.eq_ignore_ascii_case(name)) {
            return Ok(());
        }
        let mut error =
            Diagnostic::error(Code::Usage, format!("there is no rule {}", quoted(name)));
        error.help.extend(nearest(name, rules).map(|near| format!("did you mean `{near}`?")));
        Err(error)
    }

    /// How far to open a grammar, with the rules to `open` and to `keep` whatever their `depth`.
    pub fn detail(
        &self,
        depth: usize,
        open: &[String],
        keep: &[String],
    ) -> Result<Detail, Diagnostic> {
        open.iter().chain(keep).try_for_each(|name| self.known_rule(name))?;
        let opened = open.iter().map(|name| (name.clone(), true));
        let fixed = opened.chain(keep.iter().map(|name| (name.clone(), false))).collect();
        Ok(Detail { depth, fixed })
    }

    pub fn name(&self, span: Span) -> &str {
        self.sources[span.source].name()
    }

    /// `FILE`, or `FILE:LINE` for a block in a document.
    pub fn place(&self, id: EncodingId) -> String {
        let encoding = &self.encodings[id];
        let name = self.name(encoding.span());
        if encoding.block.is_file && !self.symbols.contains_key(&id) {
            return name.to_owned();
        }
        format!("{name}:{}", self.sources.position(encoding.span()).line)
    }

    /// Whether the user pointed at a block, by naming its file or giving it a directive.
    pub fn is_meant(&self, id: EncodingId) -> bool {
        let encoding = &self.encodings[id];
        (encoding.block.is_file && self.files[encoding.file].named)
            || encoding.directives().first.is_some()
    }

    /// What `blocks` would be in the place of the encoding `id`, read with the same names.
    pub fn read_instead(&self, blocks: Vec<Block>, id: EncodingId) -> Option<Encoding> {
        let old = &self.encodings[id];
        self.reader(old.file).read_instead(blocks, old)
    }

    /// The reader of one file, which gives the context that each of its blocks was read in.
    pub fn reader(&self, file: usize) -> Reader<'_> {
        Reader { captions: self.captions(file), limits: &self.limits, file }
    }

    pub(super) fn captions(&self, file: usize) -> Captions<'_> {
        let File { source, outline, .. } = &self.files[file];
        Captions { source: *source, text: self.sources[*source].text(), outline }
    }

    fn only_encoding(&self, file: usize) -> Result<EncodingId, String> {
        match &self.files[file].encodings {
            only if only.len() == 1 => Ok(only.start),
            all => Err(format!("it holds {} encodings, not one", all.len())),
        }
    }

    /// Reads the inputs on all cores, and files them in order.
    pub(super) fn add(&mut self, inputs: Vec<Input>, include: Include) {
        let register = |input: Input| (self.sources.add(input.source), input.format, input.named);
        let inputs: Vec<_> = inputs.into_iter().map(register).collect();
        let mut documents =
            parallel::map(&inputs, |&(source, format, named)| self.document(source, format, named));
        for Document { blocks, diagnostics, .. } in &mut documents {
            self.skipped += blocks.extract_if(.., |block| block.directives.skip).count();
            blocks.retain_mut(|block| self.fill(block, include, diagnostics));
        }
        let first = self.files.len();
        let read = parallel::map(documents.iter_mut().enumerate(), |(at, document)| {
            let blocks = std::mem::take(&mut document.blocks);
            let source = inputs[at].0;
            let captions =
                Captions { source, text: self.sources[source].text(), outline: &document.outline };
            let pins = document.pins.iter().map(|(_, pin)| pin.span().range().start);
            let reader = Reader { captions, limits: &self.limits, file: first + at };
            let (encodings, unread) = reader.read_all(blocks);
            (parts::join(encodings, &Vec::from_iter(pins), &reader), unread)
        });
        for (((source, format, named), document), read) in
            inputs.into_iter().zip(documents).zip(read)
        {
            let Document { outline, pins, diagnostics, .. } = document;
            self.diagnostics.extend(diagnostics);
            let first = self.encodings.len();
            let (mut encodings, mut unread) = read;
            encodings.iter_mut().for_each(|it| decoding::refuse_undecoded(it, &self.sources));
            unread.iter().for_each(|block| self.pass_over(block, named));
            unread.retain(|block| block.notation.is_none() && !encodings.is_empty());
            self.encodings.extend(encodings);
            let encodings = first..self.encodings.len();
            self.files.push(File {
                source,
                format,
                named,
                outline,
                pins,
                encodings,
                unread,
                with: Vec::new(),
            });
        }
    }

    fn document(&self, id: SourceId, format: Format, named: bool) -> Document {
        let source = &self.sources[id];
        match decoding::not_text(id, source) {
            None => {}
            Some(error) if named => return Document::refused(error),
            // Many such files are data that was never meant for people.
            Some(_) if matches!(format, Format::Text | Format::Xml) => return Document::default(),
            Some(error) => {
                return Document::refused(Diagnostic { severity: Severity::Warning, ..error });
            }
        }
        match self.limits.check(Limit::FileSize, source.text().len(), Span::new(id, 0..0)) {
            Ok(()) => documents::read(id, source, format, &self.limits),
            Err(refusal) => Document::refused(refusal),
        }
    }

    /// Fetches the content of a block that only names a file. Says whether the block has content.
    fn fill(&mut self, block: &mut Block, include: Include, found: &mut Vec<Diagnostic>) -> bool {
        let Some(path) = block.content_from.clone() else { return true };
        match include(self.name(block.opening), &path.text) {
            Ok(source) => {
                let source = self.sources.add(source);
                block.fill(Excerpt::of(source, &self.sources[source]));
                return true;
            }
            // Such files are often made by a build, so only a directive makes one a must.
            Err(reason) if block.directives.first.is_some() => {
                found.push(Diagnostic::error(Code::Io, reason).at(path.span, ""));
            }
            Err(reason) if block.notation.is_some() => {
                self.skipped += 1;
                let warning = Diagnostic::warning(Code::Io, reason);
                found.push(warning.at(path.span, "this block is not checked"));
            }
            Err(_) => {}
        }
        false
    }

    /// Accounts for a block that holds no encoding. Whoever pointed at it meant it to hold one.
    fn pass_over(&mut self, block: &Block, named: bool) {
        self.skipped += usize::from(block.notation.is_some());
        let nothing = "no grammar, flow diagram or transition table";
        if let Some(directive) = block.directives.first {
            let message = format!("this directive is for a block that holds {nothing}");
            self.diagnostics.push(Diagnostic::error(Code::Directive, message).at(directive, ""));
        } else if let Some(pin) = block.pins.first() {
            let message = format!("this pin is in a block that holds {nothing}");
            self.diagnostics.push(Diagnostic::error(Code::BadPin, message).at(pin.span(), ""));
        } else if named && block.is_file && block.notation.is_none() {
            self.diagnostics.push(
                Diagnostic::error(Code::Syntax, format!("this file holds {nothing}"))
                    .at(block.opening, "")
                    .help(
                        "if it is meant to, name its notation with `--from` to see what is wrong",
                    ),
            );
        }
    }
}
