//! Works out the fewest changes that make a stale drawing agree with its authority.
//!
//! 1. [`routes`] cuts the drawing into the ways from each box that counts to the next.
//! 2. A [`Goal`](goal::Goal) says which ways each box should have. It comes [`by_names`] from a
//!    drawing with the same boxes, and otherwise [`by_runs`].
//! 3. [`arrows`] keeps every arrow on a way that holds, corrects others where it can, and adds the
//!    rest. So decisions, groups and labels that the authority knows nothing of stay.
//!
//! A plan is only a proposal. `sync` compares the edited block before it accepts it.

mod arrows;
mod by_names;
mod by_runs;
mod goal;
mod guards;
mod losses;
mod routes;

pub use self::arrows::Effort;
use self::guards::Guards;
pub use self::routes::Drawn;
use crate::base::{Diagnostic, Limits, Mark};
use crate::meaning::{Level, Machine, Rules};
use crate::models::patch::Patch;

pub enum Authority<'a> {
    Grammar(&'a Rules, &'a Level),
    /// A drawing that names the same boxes.
    Twin(Drawn<'a>),
    /// Any other drawing, of which only the runs count.
    Runs(&'a Machine),
}

/// Gives the patch, and each text that it deletes although that was not compared.
pub fn plan(
    stale: Drawn,
    authority: &Authority,
    effort: Effort,
    limits: &Limits,
) -> Result<(Patch, Vec<Mark>), Diagnostic> {
    let (routes, goal) = match *authority {
        Authority::Twin(twin) => {
            let routes = by_names::routes(stale, twin, effort.exact, limits)?;
            let wanted = by_names::routes(twin, stale, effort.exact, limits)?;
            let goal = by_names::goal(&routes, &wanted, effort);
            (routes, goal)
        }
        Authority::Grammar(rules, level) => {
            let routes = by_runs::routes(stale, effort.exact, limits)?;
            let goal = by_runs::goal(&routes, by_runs::of_rules(rules, level, &routes, limits)?);
            (routes, goal)
        }
        Authority::Runs(machine) => {
            let routes = by_runs::routes(stale, effort.exact, limits)?;
            let goal = by_runs::goal(&routes, by_runs::of_machine(machine, &routes, limits)?);
            (routes, goal)
        }
    };
    let guards = match *authority {
        Authority::Twin(twin) => Guards::new(stale, twin),
        _ => Guards::default(),
    };
    arrows::patch(&routes, &goal, &guards, effort)
}
