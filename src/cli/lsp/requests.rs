//! Code actions, going to a counterpart, and renaming.

use std::collections::HashMap;

use lsp_server::ErrorCode;
use lsp_types as lsp;
use serde_json::{Value, from_value, to_value};

use super::positions;
use super::project::{Project, Snapshot};
use crate::base::wording::list;
use crate::{Diagnostic, Edit, Severity, SyncOptions};

/// The findings that stand in each file, as the editor shows them and as they were found.
pub type Published = HashMap<String, Vec<(lsp::Diagnostic, Diagnostic)>>;

/// Why a request gets no result.
pub struct Refusal {
    pub code: ErrorCode,
    pub message: String,
}

impl Refusal {
    pub fn new(code: ErrorCode, message: &str) -> Self {
        Self { code, message: message.to_owned() }
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Self::new(ErrorCode::InvalidParams, &error.to_string())
    }
}

pub fn answer(
    project: &Project,
    published: &Published,
    method: &str,
    params: Value,
) -> Result<Value, Refusal> {
    Ok(match method {
        "textDocument/codeAction" => to_value(actions(project, published, &from_value(params)?))?,
        "textDocument/definition" => {
            let (name, offset) = place(project, &from_value(params)?)?;
            let (found, snapshot) = project.ask(&name, |it| it.counterparts(&name, offset));
            to_value(Vec::from_iter(found.iter().filter_map(|at| snapshot.locate(project, at))))?
        }
        "textDocument/rename" => {
            let lsp::RenameParams { text_document_position: at, new_name, .. } =
                from_value(params)?;
            let (name, offset) = place(project, &at)?;
            let (edits, snapshot) = project.ask(&name, |it| it.rename(&name, offset, &new_name));
            let edits = edits.map_err(|it| Refusal::new(ErrorCode::RequestFailed, it.message()))?;
            to_value(workspace_edit(project, &snapshot, &edits))?
        }
        _ => return Err(Refusal::new(ErrorCode::MethodNotFound, &format!("no method {method}"))),
    })
}

fn place(
    project: &Project,
    at: &lsp::TextDocumentPositionParams,
) -> Result<(String, usize), Refusal> {
    let name = Project::name(&at.text_document.uri);
    let closed = || Refusal::new(ErrorCode::InvalidParams, "this document is not open");
    let offset =
        positions::offset(&project.buffers.get(&name).ok_or_else(closed)?.source, at.position);
    Ok((name, offset))
}

/// For the findings on some lines: `sync`, if there is an error and it would change anything, and
/// each hint.
fn actions(
    project: &Project,
    published: &Published,
    params: &lsp::CodeActionParams,
) -> Vec<lsp::CodeAction> {
    let name = Project::name(&params.text_document.uri);
    let lsp::Range { start, end } = params.range;
    let is_near = |range: lsp::Range| range.start.line <= end.line && start.line <= range.end.line;
    let found = published.get(&name).into_iter().flatten().filter(|(shown, _)| {
        let related = shown.related_information.iter().flatten().map(|it| &it.location);
        let mut related = related.filter(|it| it.uri == params.text_document.uri);
        is_near(shown.range) || related.any(|it| is_near(it.range))
    });
    let found = Vec::from_iter(found);
    if found.is_empty() {
        return Vec::new();
    }
    let errors = found.iter().filter(|(_, found)| found.severity() == Severity::Error);
    let errors = Vec::from_iter(errors.map(|(shown, _)| shown.clone()));
    let (files, snapshot) = project.ask(&name, |it| it.sync(&SyncOptions::default()).files());
    let action = |title, edits: &[Edit], diagnostics| lsp::CodeAction {
        title,
        kind: Some(lsp::CodeActionKind::QUICKFIX),
        diagnostics: Some(diagnostics),
        edit: Some(workspace_edit(project, &snapshot, edits)),
        ..Default::default()
    };
    let mut actions = Vec::new();
    if !errors.is_empty() && !files.is_empty() {
        let changes = files.iter().flat_map(|file| &file.changes).map(|it| &it.location);
        let places = list(changes.map(|at| format!("{}:{}", at.source, at.line)), "and");
        let edits = Vec::from_iter(files.iter().map(|file| file.edit.clone()));
        actions.push(action(format!("Sync {places}"), &edits, errors));
    }
    for (shown, found) in found {
        let hint =
            |fix: &Edit| action(fix.title.clone(), std::slice::from_ref(fix), vec![shown.clone()]);
        actions.extend(found.fixes().iter().map(hint));
    }
    actions
}

fn workspace_edit(project: &Project, snapshot: &Snapshot, edits: &[Edit]) -> lsp::WorkspaceEdit {
    let mut changes: HashMap<_, Vec<_>> = HashMap::new();
    for edit in edits {
        if let Some(lsp::Location { uri, range }) = snapshot.locate(project, &edit.location) {
            changes.entry(uri).or_default().push(lsp::TextEdit::new(range, edit.text.clone()));
        }
    }
    lsp::WorkspaceEdit::new(changes)
}
