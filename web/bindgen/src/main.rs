//! Writes the JavaScript that calls the engine: `triglot-bindgen WASM FOLDER`.
//!
//! The `wasm-bindgen` command does the same, but takes minutes to install and must be the very
//! version that the engine uses. Here `Cargo.lock` sees to that.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, wasm, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("usage: triglot-bindgen WASM FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name("engine").web(true)?.typescript(true);
    Ok(bindgen.omit_default_module_path(true).remove_name_section(true).generate(folder)?)
}
