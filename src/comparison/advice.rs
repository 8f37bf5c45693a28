//! Says where `triglot sync` would mend what a comparison found.

use super::{Member, Outcome};
use crate::base::{Code, wording};
use crate::project::Project;

pub fn offer_sync(project: &Project, members: &[Member], outcome: &mut Outcome) {
    if let Some(checksum) = outcome.checksum() {
        let help = format!("the checksum is {checksum}; `triglot sync` pins it");
        let all = outcome.diagnostics.iter_mut();
        let of_pins = all.filter(|found| matches!(found.code, Code::BadPin | Code::StalePin));
        of_pins.for_each(|found| found.help.push(help.clone()));
    }
    // Without a grammar or a marked authority, `sync` cannot know which member is right.
    let is_known = |member: &&Member| {
        member.subject.rules().is_some() || member.encoding.directives().authority.is_some()
    };
    let authority = members.iter().find(|member| Some(member.id) == outcome.authority);
    let mismatch = outcome
        .diagnostics
        .iter_mut()
        .find(|found| matches!(found.code, Code::Mismatch | Code::Unmatched));
    if let Some((authority, mismatch)) = authority.filter(is_known).zip(mismatch) {
        let spans = outcome.encodings.iter().map(|checked| project.encodings[checked.id].span());
        let mut files: Vec<_> = spans.map(|span| project.name(span)).collect();
        files.dedup();
        mismatch.help.push(format!(
            "if {} is right, `triglot sync {}` rewrites the rest from it",
            authority.title,
            wording::shell_words(files)
        ));
    }
}
