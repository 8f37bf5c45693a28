//! Holds a spec to its pins.

use super::Outcome;
use crate::base::wording::{list, quoted};
use crate::base::{Code, Diagnostic};

/// One error for each pin that does not hold. A spec that is not equivalent has no checksum to
/// hold a pin to, and has failed already.
pub fn check(outcome: &Outcome) -> Vec<Diagnostic> {
    let checksum = outcome.checksum();
    let faults = outcome.pins.iter().filter_map(|pin| {
        let error = if let Some(value) = pin.values.iter().find(|value| !value.is_checksum()) {
            let message = if value.is_placeholder() {
                "this pin is still a placeholder"
            } else {
                "this pin is not a checksum, which is 8 to 64 hex digits"
            };
            Diagnostic::error(Code::BadPin, message).at(value.span, "")
        } else {
            let digits = checksum?.digits();
            let stale = pin.values.iter().find(|value| !value.holds(digits))?;
            let message = format!(
                "spec {}: its meaning is not the one that was pinned",
                quoted(&outcome.name)
            );
            let error = Diagnostic::error(Code::StalePin, message).at(stale.span, "");
            match &outcome.kept[..] {
                [] => error,
                kept => {
                    error.note(format!("the checksum covers {} by name only", list(kept, "and")))
                }
            }
        };
        Some(error)
    });
    faults.collect()
}
