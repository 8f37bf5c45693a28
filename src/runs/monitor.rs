//! The library's way to hold a running program to a spec.

use std::fmt;
use std::sync::Arc;

use super::protocol::TransitionId;
use super::standing::{Standing, Step};
use super::{Entry, Finding, Protocol, Steps, select};
use crate::base::{Diagnostic, Severity, Source};
use crate::meaning::Detail;
use crate::models::key;
use crate::models::variable::Value;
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
    standing: Standing,
    last: Option<TransitionId>,
}

/// Why there is no [`Monitor`], or why one refuses an event. It displays as `triglot trace` would
/// put it.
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
        let protocol = select(&project, name, &Detail::default(), Steps::Events, &mut diagnostics);
        let protocol = protocol.ok_or_else(|| MonitorError::new(&diagnostics, &project))?;
        Ok(Self { standing: Standing::start(&protocol), protocol: Arc::new(protocol), last: None })
    }

    /// Takes `event` if the spec allows it here, and says whether it does. An event that is not
    /// allowed changes nothing.
    #[must_use = "an event that is not allowed is not taken"]
    pub fn step(&mut self, event: &str) -> bool {
        self.step_with(event, [("", ""); 0]).is_ok()
    }

    /// As [`step`](Self::step), with values for the variables that guards read. A value is a number,
    /// `true`, `false` or any other text. A guard that lacks one allows either way, and a counter
    /// is never taken from here.
    ///
    /// ```
    /// use triglot::{Monitor, Source};
    ///
    /// let diagram = "stateDiagram-v2\n  Asked --> Paid: pay [amount <= 1000]";
    /// let mut order = Monitor::new([Source::new("order.mmd", diagram)], None)?;
    ///
    /// let refusal = order.step_with("pay", [("amount", 1500)]).unwrap_err();
    /// assert!(refusal.to_string().ends_with("it needs `amount <= 1000`, but `amount` is 1500"));
    /// order.step_with("pay", [("amount", 900)])?;
    /// # Ok::<(), triglot::MonitorError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the event is not allowed, or would take a counter past its limit. Nothing changes then.
    pub fn step_with<'f>(
        &mut self,
        event: &str,
        fields: impl IntoIterator<Item = (&'f str, impl ToString)>,
    ) -> Result<(), MonitorError> {
        let (protocol, guards) = (&*self.protocol, &self.protocol.guards);
        let mut values = vec![None; guards.fields.len()];
        for (name, value) in fields {
            if let Some(field) = guards.field(&key(name)) {
                values[field] = Some(Value::new(&value.to_string()));
            }
        }
        let entry = Entry {
            text: event.into(),
            event: protocol.events.find(event),
            run: "".into(),
            values,
        };
        let mut step = Step::default();
        let taken = protocol.step(&self.standing, entry.event, &entry.values, &mut step);
        taken
            .map_err(|overflow| MonitorError(guards.refusal(overflow, &protocol.limits).message))?;
        let Some(&last) = step.taken.last() else {
            let finding = Finding::refused(protocol, &self.standing, &entry, &step);
            return Err(MonitorError(Finding { after: self.last, ..finding }.message()));
        };
        (self.standing, self.last) = (step.to, Some(last));
        Ok(())
    }

    /// The events that [`step`](Self::step) would take now.
    pub fn allowed(&self) -> impl Iterator<Item = &str> {
        let exits = self.protocol.outlook(&self.standing).exits;
        exits.into_iter().map(|exit| self.protocol.event_name(exit))
    }

    /// Whether the run may stop here.
    pub fn may_end(&self) -> bool {
        self.protocol.outlook(&self.standing).may_end
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (f.debug_struct("Monitor"))
            .field("spec", &self.protocol.name)
            .field("state", &self.protocol.outlook(&self.standing).names)
            .field("counters", &self.protocol.counters(&self.standing))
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
