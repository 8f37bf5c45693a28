//! Replaces a file's text, so that the old file or the new one is there at every moment.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::input;
use crate::base::{Code, Diagnostic, Source};

/// The file keeps its encoding, byte order mark and mode. A link to it stays a link.
pub fn replace(source: &Source, text: &str) -> Result<(), Diagnostic> {
    write(source, text)
        .map_err(|error| unwritten(source.name(), &error).note("the file is as it was"))
}

/// Makes a file that is not there yet. It is there whole, or not at all.
pub fn create(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let write = || {
        let create = |name: &Path| fs::File::create_new(name);
        let mut copy = temporary().make_in(input::folder_of(path), create)?;
        copy.write_all(text.as_bytes())?;
        copy.as_file().sync_all()?;
        copy.persist(path)?;
        Ok(())
    };
    write().map_err(|error| unwritten(&input::name(path), &error))
}

fn unwritten(name: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(Code::Io, format!("cannot write {name}: {error}"))
}

/// A kill leaves the copy behind, so its name says whose it is and hides it from a walk.
fn temporary() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".triglot-").suffix(".tmp");
    builder
}

fn write(source: &Source, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(source.name())?;
    let metadata = fs::metadata(&path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let old = fs::read(&path)?;
    let (encoding, mark) = Encoding::for_bom(&old).unwrap_or((UTF_8, 0));
    let new = encode(text, encoding);
    // It has just been written under another name, such as a link's.
    if new == old[mark..] {
        return Ok(());
    }
    if encode(source.text(), encoding) != old[mark..] {
        return Err(io::Error::other(
            "it is not valid UTF-8 or UTF-16, or has changed since it was read",
        ));
    }
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let folder = path.parent().unwrap_or(&path);
    let copy = temporary().tempfile_in(folder)?;
    let mut file = copy.as_file();
    file.write_all(&old[..mark])?;
    file.write_all(&new)?;
    #[cfg(unix)]
    keep_owner(file, &metadata);
    file.set_permissions(metadata.permissions())?;
    file.sync_all()?;
    // Writing the copy takes a while, and an editor may have saved the file in that time.
    if fs::read(&path)? != old {
        return Err(io::Error::other("it has changed since it was read"));
    }
    copy.persist(&path)?;
    Ok(())
}

/// As far as the user may: only root can give a file away, but a member can keep its group.
#[cfg(unix)]
fn keep_owner(file: &fs::File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};

    _ = fchown(file, None, Some(old.gid()));
    _ = fchown(file, Some(old.uid()), None);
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
