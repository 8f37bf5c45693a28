//! Makes encodings ready to be compared, as a spec's members are.

use crate::base::Diagnostic;
use crate::comparison::{Member, borrow_markers, find_twins, use_ids};
use crate::project::{EncodingId, Subjects};

pub fn member<'a>(subjects: &Subjects<'a>, id: EncodingId) -> Result<Member<'a>, Diagnostic> {
    let encoding = &subjects.project.encodings[id];
    let title = format!("the {}", encoding.notation.noun());
    Ok(Member::new(id, encoding, subjects.get(id)?, title))
}

/// Lets the members take names and markers from one another, and gives what is to be said of that.
pub fn acquaint(members: &mut [Member]) -> Vec<Diagnostic> {
    let mut remarks = Vec::new();
    use_ids(members, &mut remarks);
    borrow_markers(members, &find_twins(members), &mut remarks);
    remarks
}
