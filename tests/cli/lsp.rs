//! The language server, over its protocol.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request, ResponseError};
use lsp_types::Url;
use serde_json::{Value, json};

use crate::support::Folder;

const GRAMMAR: &str = "job = fetch 1*build ship\n";
const CHART: &str = "flowchart LR\n    fetch --> build --> ship\n    build --> build\n";
const STALE: &str = "flowchart LR\n    fetch --> build --> ship\n";

struct Editor {
    folder: Folder,
    server: Child,
    output: BufReader<ChildStdout>,
    /// The notifications so far.
    told: Vec<Notification>,
}

impl Editor {
    fn with(files: &[(&str, &str)]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_triglot"));
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { folder: Folder::with(files), server, output, told: Vec::new() };
        let root = editor.uri("");
        editor.ask("initialize", json!({ "capabilities": {}, "rootUri": root })).unwrap();
        editor.tell("initialized", json!({}));
        editor
    }

    fn uri(&self, name: &str) -> Url {
        Url::from_file_path(self.folder.path().canonicalize().unwrap().join(name)).unwrap()
    }

    fn tell(&mut self, method: &str, params: Value) {
        let message = Message::from(Notification::new(method.into(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let message = Message::from(Request::new(1.into(), method.into(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
        loop {
            match Message::read(&mut self.output).unwrap().unwrap() {
                Message::Response(response) => return response.response_result,
                Message::Notification(note) => self.told.push(note),
                Message::Request(_) => {}
            }
        }
    }

    fn open(&mut self, name: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(name), "languageId": "", "version": 0, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn type_in(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "version": 1 });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.tell("textDocument/didChange", params);
    }

    /// The server publishes before it answers a request, even one that it does not know.
    fn findings(&mut self, name: &str) -> Vec<Value> {
        self.ask("test/wait", Value::Null).unwrap_err();
        let uri = self.uri(name);
        let last = self.told.iter().rfind(|note| note.params["uri"] == uri.as_str());
        last.map_or(Vec::new(), |note| note.params["diagnostics"].as_array().unwrap().clone())
    }

    fn codes(&mut self, name: &str) -> Vec<String> {
        self.findings(name).iter().map(|it| it["code"].as_str().unwrap().to_owned()).collect()
    }

    fn at(&self, name: &str, line: u32, character: u32) -> Value {
        let position = json!({ "line": line, "character": character });
        let range = json!({ "start": position, "end": position });
        let (document, context) = (json!({ "uri": self.uri(name) }), json!({ "diagnostics": [] }));
        json!({ "textDocument": document, "position": position, "range": range, "context": context })
    }

    /// `text` after the part of a workspace edit that is for `name`.
    fn edited(&self, edit: &Value, name: &str, text: &str) -> String {
        let mut units = Vec::from_iter(text.encode_utf16());
        let offset = |at: &Value| {
            let above = text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize);
            above.flat_map(str::encode_utf16).count() + at["character"].as_u64().unwrap() as usize
        };
        for edit in edit["changes"][self.uri(name).as_str()].as_array().unwrap().iter().rev() {
            let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
            units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&units).unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.wait().unwrap();
    }
}

#[test]
fn findings_follow_an_unsaved_buffer_and_show_in_both_files() {
    let mut editor = Editor::with(&[("job.abnf", GRAMMAR), ("job.mmd", CHART)]);
    editor.open("job.mmd", CHART);
    assert_eq!(editor.codes("job.mmd"), [""; 0]);
    editor.type_in("job.mmd", STALE);
    assert_eq!([editor.codes("job.mmd"), editor.codes("job.abnf")], [["mismatch"]; 2]);
    let related = editor.findings("job.mmd")[0]["relatedInformation"][0]["location"].clone();
    assert_eq!(related["uri"], editor.uri("job.abnf").as_str());
    editor
        .tell("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("job.mmd") } }));
    assert_eq!([editor.codes("job.mmd"), editor.codes("job.abnf")], [[""; 0]; 2]);
}

#[test]
fn files_are_linked_by_includes_and_by_spec_names_as_those_are_typed() {
    let including = format!("; triglot: include ../art/b.mmd\n{GRAMMAR}");
    let named = format!("<!-- triglot: spec job-->\n```abnf\n{GRAMMAR}```\n");
    let mut editor =
        Editor::with(&[("rules/a.abnf", &including), ("art/b.mmd", CHART), ("c.md", &named)]);
    editor.open("art/b.mmd", STALE);
    assert_eq!(editor.codes("rules/a.abnf"), ["mismatch"]);
    editor.open("new.mmd", STALE);
    assert_eq!(editor.codes("c.md"), ["ungrouped"]);
    editor.type_in("new.mmd", &format!("{STALE}%% triglot: spec job\n"));
    assert_eq!(editor.codes("c.md"), ["mismatch"]);
    editor.type_in("new.mmd", STALE);
    assert_eq!([editor.codes("c.md"), editor.codes("new.mmd")], [vec!["ungrouped"], vec![]]);
}

#[test]
fn a_change_on_disk_to_a_file_or_to_the_settings_is_followed() {
    let mut editor = Editor::with(&[("job.abnf", GRAMMAR)]);
    let mut save = |name: &str, text: &str, kind: u8| {
        editor.folder.write(name, text);
        let changes = json!({ "changes": [{ "uri": editor.uri(name), "type": kind }] });
        editor.tell("workspace/didChangeWatchedFiles", changes);
        editor.codes("job.abnf")
    };
    assert_eq!(save("job.mmd", STALE, 1), ["mismatch"]);
    assert_eq!(save("triglot.toml", "exclude = ['*.mmd']", 1), [""; 0]);
    assert_eq!(save("triglot.toml", "exclude = [", 2), ["mismatch"]);
    assert_eq!(save("job.mmd", CHART, 2), [""; 0]);
    assert!(editor.told.iter().any(|note| note.method == "window/showMessage"));
}

#[test]
fn the_actions_are_sync_and_each_hint() {
    let mut editor = Editor::with(&[("job.abnf", GRAMMAR)]);
    let reworded = CHART.replace("ship", "ships");
    editor.open("job.mmd", &reworded);
    let line = editor.findings("job.mmd")[0]["range"]["start"]["line"].as_u64().unwrap();
    let actions =
        editor.ask("textDocument/codeAction", editor.at("job.mmd", line as u32, 0)).unwrap();
    let titles = Vec::from_iter(actions.as_array().unwrap().iter().map(|it| &it["title"]));
    assert_eq!(titles, ["Sync `job.mmd:1`", "Add `%% triglot: alias \"ships\" = ship`"]);
    for action in actions.as_array().unwrap() {
        editor.type_in("job.mmd", &editor.edited(&action["edit"], "job.mmd", &reworded));
        assert_eq!(editor.codes("job.mmd"), [""; 0], "{action}");
    }
}

#[test]
fn positions_count_utf_16_in_findings_definitions_and_renames() {
    let text = "```mermaid\r\nflowchart LR\r\n  a[🚪 閉] --> b[開く] --> c[終]\r\n```\r\n\r\n\
        | From | To |\r\n|-|-|\r\n| 🚪 閉 | 開く |\r\n| 開く | 終 |\r\n";
    let mut editor = Editor::with(&[]);
    editor.open("扉 1.md", text);
    let found = editor.ask("textDocument/definition", editor.at("扉 1.md", 2, 16)).unwrap();
    let range =
        json!({ "start": { "line": 7, "character": 9 }, "end": { "line": 7, "character": 11 } });
    assert_eq!(found, json!([{ "uri": editor.uri("扉 1.md"), "range": range }]));
    let mut params = editor.at("扉 1.md", 7, 10);
    params["newName"] = json!("全開");
    let edit = editor.ask("textDocument/rename", params).unwrap();
    assert_eq!(editor.edited(&edit, "扉 1.md", text), text.replace("開く", "全開"));
    editor.type_in("扉 1.md", &text.replace("c[終]", "c[終]]"));
    assert_eq!(
        editor.findings("扉 1.md")[0]["range"]["start"],
        json!({ "line": 2, "character": 28 })
    );
}

#[test]
fn a_lone_block_that_is_open_is_linted() {
    let mut editor = Editor::with(&[("closed.abnf", "a = (\n")]);
    editor.open("a.abnf", "a = b\n");
    assert_eq!([editor.codes("a.abnf"), editor.codes("closed.abnf")], [vec!["undefined"], vec![]]);
}

#[test]
fn nothing_but_exit_ends_the_server() {
    let whole = format!("```abnf\n{GRAMMAR}```\n```mermaid\n{CHART}```\n");
    let mut editor = Editor::with(&[]);
    editor.open("a.md", "");
    for end in 0..whole.len() {
        editor.type_in("a.md", &whole[..end]);
        editor
            .ask("textDocument/definition", editor.at("a.md", end as u32 % 9, end as u32))
            .unwrap();
    }
    let input = editor.server.stdin.as_mut().unwrap();
    input.write_all(b"Content-Length: 4\r\n\r\n{no}").unwrap();
    editor.tell("textDocument/didChange", json!({ "textDocument": 3 }));
    assert_eq!(editor.ask("textDocument/rename", json!([1])).unwrap_err().code, -32602);
    assert_eq!(editor.ask("textDocument/hover", json!({})).unwrap_err().code, -32601);
    editor.type_in("a.md", &whole.replace("1*", ""));
    assert_eq!(editor.codes("a.md"), ["mismatch"]);
    editor.ask("shutdown", Value::Null).unwrap();
    editor.tell("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[cfg(feature = "code")]
#[test]
fn code_is_found_followed_as_it_is_typed_and_never_renamed() {
    let code = "NEXT = {'new': ['paid'], 'paid': ['sent', 'void']}\n";
    let states = "stateDiagram-v2\nNew --> Paid\nPaid --> Sent\nPaid --> Void\n";
    let mut editor =
        Editor::with(&[("triglot.toml", "code = true"), ("src/shop.py", code), ("order.mmd", "")]);
    editor.open("order.mmd", states);
    editor.tell(
        "textDocument/didSave",
        json!({ "textDocument": { "uri": editor.uri("order.mmd") } }),
    );
    let found = editor.ask("textDocument/definition", editor.at("order.mmd", 2, 10)).unwrap();
    assert_eq!(found[0]["uri"], editor.uri("src/shop.py").as_str());
    let mut params = editor.at("order.mmd", 2, 10);
    params["newName"] = json!("Gone");
    let edit = editor.ask("textDocument/rename", params).unwrap();
    assert_eq!(edit["changes"].as_object().unwrap().len(), 1);
    assert_eq!(editor.edited(&edit, "order.mmd", states), states.replace("Sent", "Gone"));
    editor.open("src/shop.py", &code.replace(']', ""));
    assert_eq!(editor.codes("order.mmd"), [""; 0]);
    editor.type_in("src/shop.py", &code.replace("'void'", "'void', 'new'"));
    assert_eq!([editor.codes("src/shop.py")], [["mismatch"]]);
}
