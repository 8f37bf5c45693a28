//! Follows the editor's files, and publishes what is found in them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types as lsp;
use serde_json::{Value, from_value, json};

use super::project::{Buffer, Project, Snapshot};
use super::requests::{self, Published, Refusal};
use crate::cli::arguments::Reading;
use crate::cli::roots;
use crate::{Diagnostic, Severity, Source};

pub struct Server {
    project: Project,
    published: Published,
    pub is_shut_down: bool,
    /// `None` until the editor has said what its folders are.
    folders: Option<Vec<PathBuf>>,
    may_watch: bool,
    /// The files that have changed since findings were last published.
    changed: BTreeSet<String>,
    /// Whether their tables are to be sought in all source files, which is too slow for each key.
    search: bool,
}

impl Server {
    pub fn new(reading: Reading) -> Self {
        let (published, is_shut_down, folders, may_watch, changed, search) = Default::default();
        Self {
            project: Project::new(reading),
            published,
            is_shut_down,
            folders,
            may_watch,
            changed,
            search,
        }
    }

    pub fn asked(&mut self, Request { id, method, params }: Request) {
        let answer = guarded(|| match &*method {
            "initialize" => self.initialize(from_value(params)?),
            _ if self.folders.is_none() => {
                Err(Refusal::new(ErrorCode::ServerNotInitialized, "send `initialize` first"))
            }
            _ if self.is_shut_down => {
                Err(Refusal::new(ErrorCode::InvalidRequest, "the server is shut down"))
            }
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            _ => {
                self.publish();
                requests::answer(&self.project, &self.published, &method, params)
            }
        });
        send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err(Refusal { code, message }) => Response::new_err(id, code as i32, message),
        });
    }

    pub fn notified(&mut self, Notification { method, params }: Notification) {
        if self.folders.is_some() {
            _ = guarded(|| self.follow(&method, params)).map_err(|refusal| log(refusal.message));
        }
    }

    /// Checks the files that have changed.
    pub fn publish(&mut self) {
        let changed = std::mem::take(&mut self.changed);
        if changed.is_empty() || self.is_shut_down {
            return;
        }
        let search = std::mem::take(&mut self.search);
        let checked = guarded(|| Ok(self.project.check(changed, search)));
        let Ok((names, snapshot, found)) = checked.map_err(|it| log(it.message)) else { return };
        let mut by_file = BTreeMap::from_iter(names.into_iter().map(|name| (name, Vec::new())));
        for found in found {
            // Whichever of the files is being edited, the finding shows there.
            let mut seen = BTreeSet::new();
            for (at, mark) in found.marks().iter().enumerate() {
                let name = &mark.location.source;
                if let Some(shown) =
                    seen.insert(name).then(|| self.shown(&found, at, &snapshot)).flatten()
                {
                    by_file.entry(name.clone()).or_default().push((shown, found.clone()));
                }
            }
            if found.severity() == Severity::Error
                && found.marks().iter().all(|it| !snapshot.texts.contains_key(&it.location.source))
            {
                log(found);
            }
        }
        for (name, found) in by_file {
            let diagnostics = Vec::from_iter(found.iter().map(|(shown, _)| shown.clone()));
            let had_any = self.published.remove(&name).is_some();
            let is_news = had_any || !found.is_empty() || self.project.buffers.contains_key(&name);
            if let Some(uri) = is_news.then(|| self.project.uri(&name)).flatten() {
                let params = lsp::PublishDiagnosticsParams::new(uri, diagnostics, None);
                send(Notification::new("textDocument/publishDiagnostics".into(), params));
            }
            self.published.extend((!found.is_empty()).then_some((name, found)));
        }
    }

    fn initialize(&mut self, params: lsp::InitializeParams) -> Result<Value, Refusal> {
        #[allow(deprecated, reason = "some editors send only this")]
        let root = params.root_uri;
        let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
        let mut folders =
            Vec::from_iter(folders.chain(root).filter(|uri| uri.to_file_path().is_ok()));
        folders.dedup();
        if let Some(Err(error)) =
            folders.first().and_then(|it| it.to_file_path().ok()).map(std::env::set_current_dir)
        {
            log(format!("cannot enter the workspace: {error}"));
        }
        let path = |uri| Path::new(".").join(Project::name(uri));
        self.folders = Some(folders.iter().map(path).collect());
        let watching = params.capabilities.workspace.and_then(|it| it.did_change_watched_files);
        self.may_watch = watching.and_then(|it| it.dynamic_registration) == Some(true);
        self.start_afresh();
        let sync = lsp::TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(lsp::TextDocumentSyncKind::FULL),
            save: Some(true.into()),
            ..Default::default()
        };
        let capabilities = lsp::ServerCapabilities {
            text_document_sync: Some(lsp::TextDocumentSyncCapability::Options(sync)),
            code_action_provider: Some(true.into()),
            definition_provider: Some(lsp::OneOf::Left(true)),
            rename_provider: Some(lsp::OneOf::Left(true)),
            ..Default::default()
        };
        let about = json!({ "name": "triglot", "version": env!("CARGO_PKG_VERSION") });
        Ok(json!({ "capabilities": capabilities, "serverInfo": about }))
    }

    /// Reads the settings, and marks every file as changed.
    fn start_afresh(&mut self) {
        if let Err(error) = self.project.reading.reload() {
            let message = format!("{error}; the default settings hold until that is mended");
            let params = lsp::ShowMessageParams { typ: lsp::MessageType::ERROR, message };
            send(Notification::new("window/showMessage".into(), params));
        }
        self.search = true;
        self.changed.extend(self.project.walk(self.folders.as_deref().unwrap_or_default()));
        self.changed.extend(self.project.buffers.keys().chain(self.published.keys()).cloned());
    }

    fn follow(&mut self, method: &str, params: Value) -> Result<(), Refusal> {
        match method {
            "initialized" if self.may_watch => {
                let method = "workspace/didChangeWatchedFiles";
                let options = json!({ "watchers": [{ "globPattern": "**/*" }] });
                let all = json!({ "registrations": [{ "id": method, "method": method, "registerOptions": options }] });
                send(Request::new(0.into(), "client/registerCapability".into(), all));
            }
            "textDocument/didOpen" => {
                let document = from_value::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                self.changed.extend(Project::namesakes(&Project::name(&document.uri)));
                self.edit(document.uri, document.text);
            }
            "textDocument/didChange" => {
                let mut params = from_value::<lsp::DidChangeTextDocumentParams>(params)?;
                if let Some(whole) = params.content_changes.pop().filter(|it| it.range.is_none()) {
                    self.edit(params.text_document.uri, whole.text);
                }
            }
            "textDocument/didSave" if self.project.reading.searches_code() => {
                let params = from_value::<lsp::DidSaveTextDocumentParams>(params)?;
                self.changed.insert(Project::name(&params.text_document.uri));
                self.search = true;
            }
            "textDocument/didClose" => {
                let params = from_value::<lsp::DidCloseTextDocumentParams>(params)?;
                let name = Project::name(&params.text_document.uri);
                self.project.buffers.remove(&name);
                self.changed.insert(name);
            }
            "workspace/didChangeWatchedFiles" => {
                let changes = from_value::<lsp::DidChangeWatchedFilesParams>(params)?.changes;
                let names = Vec::from_iter(changes.iter().map(|change| Project::name(&change.uri)));
                let is_new = |(change, name): (&lsp::FileEvent, &String)| {
                    change.typ == lsp::FileChangeType::CREATED
                        && self.project.is_unknown_input(name)
                };
                let rules_all = |name: &String| {
                    [roots::SETTINGS, crate::lock::FILE_NAME].iter().any(|it| name.ends_with(it))
                };
                // Only a walk knows whether git ignores a new file.
                if names.iter().any(rules_all) || changes.iter().zip(&names).any(is_new) {
                    self.start_afresh();
                }
                self.changed.extend(names.into_iter().filter(|name| self.project.knows(name)));
            }
            _ => {}
        }
        Ok(())
    }

    fn edit(&mut self, uri: lsp::Url, text: String) {
        let name = Project::name(&uri);
        self.project.buffers.insert(name.clone(), Buffer { uri, source: Source::new(&name, text) });
        self.changed.insert(name);
    }

    /// A finding as it shows at its mark `at`, with the other marks as related places.
    fn shown(&self, found: &Diagnostic, at: usize, snapshot: &Snapshot) -> Option<lsp::Diagnostic> {
        let own = &found.marks()[at];
        let others = found.marks().iter().filter(|mark| *mark != own).filter_map(|mark| {
            let message =
                if mark.text.is_empty() { found.message() } else { &mark.text }.to_owned();
            Some(lsp::DiagnosticRelatedInformation {
                location: snapshot.locate(&self.project, &mark.location)?,
                message,
            })
        });
        let said =
            [found.message(), &own.text].into_iter().filter(|it| !it.is_empty()).map(str::to_owned);
        let notes = found.notes().iter().map(|note| format!("note: {note}"));
        let help = found.help().iter().map(|help| format!("help: {help}"));
        Some(lsp::Diagnostic {
            range: snapshot.locate(&self.project, &own.location)?.range,
            severity: Some(match found.severity() {
                Severity::Error => lsp::DiagnosticSeverity::ERROR,
                Severity::Warning => lsp::DiagnosticSeverity::WARNING,
                Severity::Note => lsp::DiagnosticSeverity::INFORMATION,
            }),
            code: Some(lsp::NumberOrString::String(found.code().to_owned())),
            source: Some("triglot".to_owned()),
            message: Vec::from_iter(said.chain(notes).chain(help)).join("\n"),
            related_information: Some(others.collect()),
            ..Default::default()
        })
    }
}

/// A bug that one text brings out must not take the findings of all the others with it.
fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    let failure = || Refusal::new(ErrorCode::InternalError, "triglot has a bug; please report it");
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(failure()))
}

pub fn log(message: impl Display) {
    let params =
        lsp::LogMessageParams { typ: lsp::MessageType::ERROR, message: message.to_string() };
    send(Notification::new("window/logMessage".into(), params));
}

/// If the editor has gone, the end of the input follows, and that ends the server.
fn send(message: impl Into<Message>) {
    _ = message.into().write(&mut std::io::stdout().lock());
}
