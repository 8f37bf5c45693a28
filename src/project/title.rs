//! What a spec is called.

use std::path::Path;

use super::{EncodingId, Project};

/// The name in a `spec` directive, else the start rule, else the heading over all the `members`.
pub fn title(
    project: &Project,
    members: &[EncodingId],
    start_rule: impl FnOnce() -> Option<String>,
) -> Option<String> {
    let encodings = || members.iter().map(|&id| &project.encodings[id]);
    let heading = || {
        let file = encodings().next()?.file;
        let outline = &project.files[file].outline;
        let sections = encodings().filter(|it| it.file == file).map(|it| it.block.section);
        let title = outline.title(sections.reduce(|a, b| outline.common(a, b))?);
        (!title.is_empty()).then(|| title.to_owned())
    };
    let given = encodings().find_map(|encoding| encoding.directives().spec.as_ref());
    given.map(|name| name.text.clone()).or_else(start_rule).or_else(heading)
}

/// The name of a spec that has no title: the stem of the file that holds its `first` member.
pub fn stem(project: &Project, first: EncodingId) -> String {
    let path = Path::new(project.name(project.encodings[first].span()));
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or("spec").to_owned()
}
