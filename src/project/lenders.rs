//! Files that only lend rules, by the directive `with` or by `--with`. They are read, and never
//! checked themselves.

use super::load::{Include, LendingFile};
use super::{Encoding, EncodingId, Input, Project};
use crate::base::{Code, Diagnostic, Severity, SourceId};

impl Project {
    /// Reads what the `with` directives name, from the `first` encoding on. Each is for the whole of
    /// its document.
    pub(super) fn follow_with(&mut self, first: EncodingId, include: Include) {
        for id in first..self.encodings.len() {
            let file = self.encodings[id].file;
            for path in self.encodings[id].directives().with.clone() {
                match self.lender_at(path.span.source, &path.text, include) {
                    Ok(lender) => self.lend(file, lender),
                    Err(error) => {
                        self.encodings[id].block.directives.errors.push(error.at(path.span, ""))
                    }
                }
            }
        }
    }

    /// Lets every grammar take rules from `inputs`.
    pub fn lend_to_all(&mut self, inputs: &[Input], include: Include) {
        for input in inputs {
            match self.lender(input.clone(), include) {
                Ok(lender) => (0..self.files.len()).for_each(|file| self.lend(file, lender)),
                Err(error) => self.diagnostics.push(Diagnostic { code: Code::Usage, ..error }),
            }
        }
    }

    fn lend(&mut self, file: usize, lender: usize) {
        let mut pending = vec![lender];
        while let Some(next) = pending.pop() {
            let Self { sources, files, lenders, .. } = self;
            let is_itself =
                sources[lenders[next].source].name() == sources[files[file].source].name();
            if !is_itself && !files[file].with.contains(&next) {
                files[file].with.push(next);
                pending.extend(lenders[next].with.iter().rev());
            }
        }
    }

    fn lender_at(
        &mut self,
        from: SourceId,
        path: &str,
        include: Include,
    ) -> Result<usize, Diagnostic> {
        let source =
            include(self.sources[from].name(), path).map_err(|reason| unusable(path, &reason))?;
        self.lender(Input::new(source, None, false), include)
    }

    /// Reads a file once, however many name it.
    fn lender(&mut self, input: Input, include: Include) -> Result<usize, Diagnostic> {
        let name = input.source.name().to_owned();
        if let Some(known) =
            self.lenders.iter().position(|it| self.sources[it.source].name() == name)
        {
            return Ok(known);
        }
        let (first, known, skipped) = (self.encodings.len(), self.diagnostics.len(), self.skipped);
        self.add(vec![Input { named: false, ..input }], include);
        self.skipped = skipped;
        let (file, faults) = (self.files.pop(), self.diagnostics.split_off(known));
        let mut grammars = self.encodings.split_off(first);
        grammars.retain(|encoding| encoding.notation.is_grammar());
        let Some(file) = file.filter(|_| grammars.iter().any(|it| it.grammar().is_some())) else {
            let faults = faults.into_iter().filter(|it| it.severity == Severity::Error);
            let fault =
                grammars.iter().find_map(Encoding::failure).into_iter().chain(faults).next();
            return Err(fault.map_or_else(
                || unusable(&name, "it holds no grammar"),
                |fault| Diagnostic { marks: fault.marks, ..unusable(&name, &fault.message) },
            ));
        };
        let paths = Vec::from_iter(grammars.iter().flat_map(|it| it.directives().with.clone()));
        let at = self.lenders.len();
        self.lenders.push(LendingFile { source: file.source, grammars, with: Vec::new() });
        for path in paths {
            let next = match self.lenders.len() > MOST_LENDERS {
                true => {
                    Err(unusable(&path.text, &format!("more than {MOST_LENDERS} files lend rules")))
                }
                false => self.lender_at(file.source, &path.text, include),
            };
            match next {
                Ok(next) => self.lenders[at].with.push(next),
                Err(error) => self.diagnostics.push(error.at(path.span, "")),
            }
        }
        Ok(at)
    }
}

/// Bounds the recursion through files that each name the next.
const MOST_LENDERS: usize = 200;

fn unusable(path: &str, reason: &str) -> Diagnostic {
    Diagnostic::error(Code::Directive, format!("cannot take rules from `{path}`: {reason}"))
}
