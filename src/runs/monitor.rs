//! The library's way to hold a running program to a spec.

use std::fmt;
use std::sync::Arc;

use super::{Protocol, select};
use crate::automata::State;
use crate::base::{Diagnostic, Severity, Source};
use crate::meaning::Detail;
use crate::project::Project;
use crate::reports::human;

/// Follows one run through a verified spec, an event at a time.
///
/// Events are matched as labels are, so `Begin Work` and `begin_work` are one event. A clone is
/// cheap and goes on by itself: keep a fresh monitor and clone it for each run, or clone one to
/// try an event without taking it.
///
/// ```
/// use triglot::{Monitor, Source};
///
/// let grammar = Source::new("order.abnf", "order = pay (ship / refund)");
/// let mut order = Monitor::new([grammar], None)?;
///
/// assert!(!order.step("ship"));
/// assert!(order.step("pay"));
/// assert_eq!(Vec::from_iter(order.allowed()), ["refund", "ship"]);
/// assert!(!order.may_end());
/// assert!(order.step("ship") && order.may_end());
/// # Ok::<(), triglot::MonitorError>(())
/// ```
#[derive(Clone)]
pub struct Monitor {
    protocol: Arc<Protocol>,
    state: State,
}

/// Why there is no [`Monitor`]. It displays as the errors that `triglot trace` would print.
#[derive(Debug, Clone)]
pub struct MonitorError(String);

impl Monitor {
    /// Verifies the spec called `name`, or the only spec in `sources`, and stands at its start.
    ///
    /// No file is read. An `include` must name another of the sources.
    ///
    /// # Errors
    ///
    /// If there is not exactly one such spec, if its encodings disagree or cannot be read, or if
    /// its pin does not hold.
    pub fn new(
        sources: impl IntoIterator<Item = Source>,
        name: Option<&str>,
    ) -> Result<Self, MonitorError> {
        let project = Project::in_memory(sources);
        let mut diagnostics = Vec::new();
        let protocol = select(&project, name, &Detail::default(), &mut diagnostics);
        let protocol = protocol.ok_or_else(|| MonitorError::new(&diagnostics, &project))?;
        Ok(Self { protocol: Arc::new(protocol), state: Protocol::START })
    }

    /// Takes `event` if the spec allows it here, and says whether it does. An event that is not
    /// allowed changes nothing.
    #[must_use = "an event that is not allowed is not taken"]
    pub fn step(&mut self, event: &str) -> bool {
        let step = self.protocol.step(self.state, event);
        step.inspect(|&step| self.state = self.protocol.transitions[step].to).is_some()
    }

    /// The events that [`step`](Self::step) would take now.
    pub fn allowed(&self) -> impl Iterator<Item = &str> {
        self.protocol.allowed(self.state)
    }

    /// Whether the run may stop here.
    pub fn may_end(&self) -> bool {
        self.protocol.may_end(self.state)
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (f.debug_struct("Monitor"))
            .field("spec", &self.protocol.name)
            .field("state", &self.protocol.names(self.state))
            .finish_non_exhaustive()
    }
}

impl MonitorError {
    fn new(diagnostics: &[Diagnostic], project: &Project) -> Self {
        let errors = diagnostics.iter().filter(|found| found.severity == Severity::Error);
        Self(Vec::from_iter(errors.map(|error| human::plain(error, &project.sources))).join("\n\n"))
    }
}

impl fmt::Display for MonitorError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for MonitorError {}
