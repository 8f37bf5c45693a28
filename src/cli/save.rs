//! Replaces a file's text, so that the old file or the new one is there at every moment.

use std::fs;
use std::io::{self, Write};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::base::{Code, Diagnostic, Source};

/// The file keeps its encoding, byte order mark and mode. A link to it stays a link.
pub fn replace(source: &Source, text: &str) -> Result<(), Diagnostic> {
    write(source, text).map_err(|error| {
        Diagnostic::error(Code::Io, format!("cannot write {}: {error}", source.name()))
            .note("the file is as it was")
    })
}

fn write(source: &Source, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(source.name())?;
    let old = fs::read(&path)?;
    let (encoding, mark) = Encoding::for_bom(&old).unwrap_or((UTF_8, 0));
    if encode(source.text(), encoding) != old[mark..] {
        return Err(io::Error::other(
            "it is not valid UTF-8 or UTF-16, or has changed since it was read",
        ));
    }
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(&old[..mark])?;
    new.write_all(&encode(text, encoding))?;
    new.as_file().set_permissions(permissions)?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

/// `encoding_rs` reads UTF-16 but does not write it.
fn encode(text: &str, encoding: &Encoding) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.as_bytes().to_vec()
    }
}
