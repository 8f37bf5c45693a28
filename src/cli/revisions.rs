//! Reads a project from a revision or the working tree, through the `git` command.
//!
//! Git says which files there are on both sides, so ignored files and submodules are on neither.
//! What the user typed reaches git only after `--end-of-options` or `--`.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::rc::Rc;

use super::arguments::Reading;
use super::git::{cannot_run, failed, git, git_bytes};
use super::roots::Roots;
use super::{code, input};
use crate::api::Workspace;
use crate::base::wording::quoted;
use crate::base::{Code, Diagnostic, Limit, Limits, Severity, Source};
use crate::documents::Format;
use crate::notations::code::Language;
use crate::project::{Input, Sift};

#[derive(Clone)]
pub struct Repository {
    top: PathBuf,
    /// The working directory, from the top.
    prefix: PathBuf,
}

/// A version of the files.
#[derive(Clone)]
pub enum Tree {
    Working,
    /// The revision's name, and the id of its tree.
    Stored(String, String),
}

/// A file, by its path from the top.
#[derive(Clone)]
struct Listed {
    path: PathBuf,
    /// The id of its content, if that is to be taken from git.
    blob: Option<String>,
    is_link: bool,
}

impl Repository {
    pub fn open() -> Result<Self, Diagnostic> {
        let ask = |question| {
            let answer = git_bytes(["rev-parse", question])?;
            Ok(path_of(answer.strip_suffix(b"\n").unwrap_or(&answer)))
        };
        Ok(Self { top: ask("--show-toplevel")?, prefix: ask("--show-prefix")? })
    }

    /// The two versions that `REV`, `A..B` or `A...B` stands for, as in `git diff`.
    pub fn trees(&self, range: &str) -> Result<[Tree; 2], Diagnostic> {
        let stored = |name: &str| Ok(Tree::Stored(name.to_owned(), resolve(name, "tree")?));
        let Some((old, new)) = range.split_once("...").or(range.split_once("..")) else {
            return Ok([stored(range)?, Tree::Working]);
        };
        let [old, new] = [old, new].map(|name| if name.is_empty() { "HEAD" } else { name });
        if !range.contains("...") {
            return Ok([stored(old)?, stored(new)?]);
        }
        let unrelated = |_| {
            let message = format!("{} and {} have no commit in common", quoted(old), quoted(new));
            let help = "a shallow clone may lack it: fetch more history";
            Diagnostic::error(Code::Usage, message).help(help)
        };
        let commits = [resolve(old, "commit")?, resolve(new, "commit")?];
        let base = git(["merge-base", &commits[0], &commits[1]]).map_err(unrelated)?;
        Ok([stored(&git(["rev-parse", "--short", &base])?)?, stored(new)?])
    }

    /// Reads both versions of the files at or under `paths`, each of which must be in one of them.
    pub fn workspaces<'a>(
        self,
        trees: [Tree; 2],
        paths: &[PathBuf],
        reading: &Reading,
    ) -> Result<[Workspace<'a>; 2], Diagnostic> {
        let (paths, symbols): (Vec<_>, Vec<_>) = paths.iter().map(|it| input::split(it)).unzip();
        let inside = |path: &&Path| {
            let message = format!("{} is outside the repository", path.display());
            self.path_from_top(path).ok_or_else(|| Diagnostic::error(Code::Usage, message))
        };
        let wanted = paths.iter().map(inside).collect::<Result<Vec<_>, _>>()?;
        let listed = [self.list(&trees[0], &wanted)?, self.list(&trees[1], &wanted)?];
        for (given, wanted) in paths.iter().zip(&wanted).filter(|(given, _)| !given.is_dir()) {
            if !listed.iter().flatten().any(|file| file.path.starts_with(wanted)) {
                return Err(failed(format!("git has {} in neither version", given.display())));
            }
        }
        let objects = Rc::new(RefCell::new(Objects::open()?));
        let limits = reading.limits();
        Ok([0, 1].map(|side| {
            let read =
                |file: &Listed| self.read(&trees[side], file, &mut objects.borrow_mut(), &limits);
            let (mut inputs, mut failures, mut sources) = (Vec::new(), Vec::new(), Vec::new());
            for file in &listed[side] {
                let named = wanted.contains(&file.path);
                let name = self.name(&file.path);
                let counts = || {
                    Format::of_file(&name.to_string_lossy()).is_some() && !reading.excludes(&name)
                };
                if !named && !counts() {
                    let is_source = reading.searches_code()
                        && !file.is_link
                        && code::is_searched(&file.path)
                        && !reading.excludes(&name);
                    sources.extend(is_source.then(|| file.clone()));
                    continue;
                }
                let admitted = match (&trees[side], file.is_link && !named) {
                    (Tree::Working, true) => Roots::new(&[]).admit(&self.top, &name),
                    _ => Ok(()),
                };
                match admitted.map_err(failed).and_then(|()| read(file)) {
                    // Paths only narrow the search, so files group as they do in a folder.
                    Ok(source) => {
                        let mut input = Input::new(source, reading.from.filter(|_| named), false);
                        let given =
                            wanted.iter().zip(&symbols).find(|(path, _)| **path == file.path);
                        input.symbol = given.and_then(|(_, symbol)| symbol.map(str::to_owned));
                        input.named = input.language().is_some() && !reading.searches_code();
                        inputs.push(input);
                    }
                    // As in a walk, a link that leads to no file of the project is passed over.
                    Err(failure) if file.is_link && !named && failure.code == Code::Io => {
                        failures.push(Diagnostic { severity: Severity::Warning, ..failure });
                    }
                    Err(failure) => failures.push(failure),
                }
            }
            let revision = match &trees[side] {
                Tree::Stored(name, _) => Some(name.clone()),
                Tree::Working => None,
            };
            let (options, root) = (reading.options(), Some(String::new()));
            let loader = self.clone().loader(trees[side].clone(), objects.clone(), limits.clone());
            let (repository, tree, objects, limits) =
                (self.clone(), trees[side].clone(), objects.clone(), limits.clone());
            let searcher = move |sift: Sift| {
                let sifted = |file: &Listed| {
                    let source =
                        repository.read(&tree, file, &mut objects.borrow_mut(), &limits).ok()?;
                    let language = Language::of_file(source.name())?;
                    sift(source, language, true)
                };
                sources.iter().map(sifted).collect()
            };
            Workspace {
                inputs,
                options,
                failures,
                root,
                revision,
                searcher: Some(Box::new(searcher)),
                ..Workspace::default()
            }
            .with_loader(loader)
        }))
    }

    /// Finds what an `include` names in the same version as the including file.
    fn loader(
        self,
        tree: Tree,
        objects: Rc<RefCell<Objects>>,
        limits: Limits,
    ) -> impl Fn(&str, &str) -> Result<Source, String> {
        move |from, path| {
            if matches!(tree, Tree::Working) {
                return include_working(from, path, &limits);
            }
            let path = self
                .path_from_top(&Path::new(from).with_file_name(path))
                .ok_or("it leads outside the repository")?;
            let file = Listed { path, blob: None, is_link: false };
            self.read(&tree, &file, &mut objects.borrow_mut(), &limits).map_err(|why| why.message)
        }
    }

    /// The files at or under `paths`, in order.
    fn list(&self, tree: &Tree, paths: &[PathBuf]) -> Result<Vec<Listed>, Diagnostic> {
        let command: &[&str] = match tree {
            Tree::Working => {
                &["ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard"]
            }
            Tree::Stored(_, id) => &["ls-tree", "-r", "-z", id],
        };
        let mut arguments = vec!["-C".as_ref(), self.top.as_os_str()];
        arguments.extend(
            [&["--literal-pathspecs"], command, &["--"]].concat().into_iter().map(OsStr::new),
        );
        let pathspecs = paths.iter().map(|path| path.as_os_str());
        arguments.extend(pathspecs.map(|path| if path.is_empty() { ".".as_ref() } else { path }));
        let listing = git_bytes(arguments)?;
        let entries = listing.split(|&byte| byte == 0);
        let mut files: Vec<_> = entries.filter_map(|entry| self.listed(entry)).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        Ok(files)
    }

    /// `None` for a submodule, and for a file that was deleted from the working tree.
    fn listed(&self, entry: &[u8]) -> Option<Listed> {
        let (about, path) = match entry.strip_prefix(b"? ") {
            Some(untracked) => ("?", path_of(untracked)),
            None => {
                let tab = entry.iter().position(|&byte| byte == b'\t')?;
                (str::from_utf8(&entry[..tab]).ok()?, path_of(&entry[tab + 1..]))
            }
        };
        let stored =
            |id: &str| Listed { path: path.clone(), blob: Some(id.to_owned()), is_link: false };
        let words: Vec<_> = about.split(' ').collect();
        let is_link = match words[..] {
            [_, "commit", _] | [_, "160000", ..] => return None,
            ["120000", "blob", _] => true,
            [_, "blob", id] => return Some(stored(id)),
            _ => match (self.top.join(&path).symlink_metadata(), &words[..]) {
                (Ok(kind), _) if kind.is_dir() => return None,
                (Ok(kind), _) => kind.is_symlink(),
                // A sparse checkout lacks the file, and has not deleted it.
                (Err(_), ["S", mode, id, _]) if *mode != "120000" => return Some(stored(id)),
                (Err(error), _) if matches!(error.kind(), NotFound | NotADirectory) => return None,
                // Reading it will say what is wrong.
                (Err(_), _) => false,
            },
        };
        Some(Listed { path, blob: None, is_link })
    }

    fn read(
        &self,
        tree: &Tree,
        file: &Listed,
        objects: &mut Objects,
        limits: &Limits,
    ) -> Result<Source, Diagnostic> {
        let name = self.name(&file.path);
        let (revision, object) = match (tree, &file.blob) {
            (Tree::Working, None) => return read_working(&name, limits),
            (Tree::Working, Some(blob)) => ("", blob.clone()),
            (Tree::Stored(revision, _), Some(blob)) => (&**revision, blob.clone()),
            (Tree::Stored(revision, id), None) => {
                let path = file.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
                (&**revision, format!("{id}:{path}"))
            }
        };
        let message = |reason: &str| format!("cannot read {revision}:{}: {reason}", name.display());
        let most = limits.get(Limit::FileSize);
        let bytes = objects.blob(&object, most).map_err(|why| failed(message(&why.to_string())))?;
        if bytes.len() > most {
            let refusal = limits.refusal(Limit::FileSize);
            return Err(Diagnostic { message: message(&refusal.message), ..refusal });
        }
        Ok(Source::decode(name.to_string_lossy(), bytes))
    }

    /// A path from the working directory, as a path from the top, unless it leaves the repository.
    fn path_from_top(&self, path: &Path) -> Option<PathBuf> {
        let whole = if path.is_absolute() {
            let real = input::ordinary(&path.canonicalize().unwrap_or(path.to_owned()));
            real.strip_prefix(&self.top).ok()?.to_owned()
        } else {
            self.prefix.join(path)
        };
        let mut plain = PathBuf::new();
        for component in whole.components() {
            match component {
                Component::Normal(part) => plain.push(part),
                Component::CurDir => {}
                _ => plain.pop().then_some(())?,
            }
        }
        Some(plain)
    }

    /// A path from the top, as a path from the working directory.
    fn name(&self, path: &Path) -> PathBuf {
        let shared =
            path.components().zip(self.prefix.components()).take_while(|(a, b)| a == b).count();
        let up = self.prefix.components().skip(shared).map(|_| Component::ParentDir);
        up.chain(path.components().skip(shared)).collect()
    }
}

/// Git's name for a file may be `-`, which here must not mean standard input.
pub fn read_working(name: &Path, limits: &Limits) -> Result<Source, Diagnostic> {
    input::read(&Path::new(".").join(name), limits)
}

/// What an `include` in the file `from` names in the working tree.
pub fn include_working(from: &str, path: &str, limits: &Limits) -> Result<Source, String> {
    let folder = input::folder_of(Path::new(from));
    let path = folder.join(path);
    // The folder of a deleted file may be gone too.
    Roots::new(&[]).admit(if folder.is_dir() { folder } else { Path::new(".") }, &path)?;
    read_working(&path, limits).map_err(|failure| failure.message)
}

/// The id of the commit or tree that a revision names.
fn resolve(revision: &str, kind: &str) -> Result<String, Diagnostic> {
    let unknown = || {
        Diagnostic::error(Code::Usage, format!("git knows no revision {}", quoted(revision)))
            .help("a shallow clone has only the last commit: fetch the one that you mean")
    };
    let verify = |name: &str| git(["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
    let is_id = |id: &String| id.bytes().all(|byte| byte.is_ascii_hexdigit());
    let id = verify(revision).ok().filter(is_id).ok_or_else(unknown)?;
    verify(&format!("{id}^{{{kind}}}")).map_err(|_| unknown())
}

/// A path that git printed, which need not be UTF-8 on Unix.
fn path_of(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// One git process that hands out stored files, so that a large repository does not take one each.
struct Objects(Child);

impl Objects {
    fn open() -> Result<Self, Diagnostic> {
        let mut command = Command::new("git");
        command.args(["cat-file", "--batch", "--follow-symlinks"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map(Self).map_err(cannot_run)
    }

    /// Gives no more than one byte over `most`.
    fn blob(&mut self, name: &str, most: usize) -> io::Result<Vec<u8>> {
        let pipes =
            self.0.stdin.as_mut().zip(self.0.stdout.as_mut()).filter(|_| !name.contains('\n'));
        let (questions, answers) = pipes.ok_or(io::ErrorKind::InvalidFilename)?;
        writeln!(questions, "{name}")?;
        // Each answer is read to its end before the next question, so nothing is left in the buffer.
        let (mut answers, mut header) = (BufReader::new(answers), String::new());
        answers.read_line(&mut header)?;
        let mut words = header.split_whitespace().rev();
        let size = words.next().and_then(|size| size.parse::<u64>().ok()).ok_or(NotFound)?;
        let (mut content, mut bytes) = (answers.take(size + 1), Vec::new());
        content.by_ref().take(size.min(most as u64 + 1)).read_to_end(&mut bytes)?;
        let rest = io::copy(&mut content, &mut io::sink())?;
        match words.next() {
            _ if bytes.len() as u64 + rest <= size => Err(io::ErrorKind::UnexpectedEof.into()),
            Some("blob") => Ok(bytes),
            _ => Err(io::Error::other("it is no file in the repository")),
        }
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        _ = self.0.wait();
    }
}
