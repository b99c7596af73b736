//! Lists of tasks: filtered, sorted, grouped and nested.
//!
//! The window's lists are laid out from a few dozen bytes a task held in memory, because grouping,
//! nesting and the sidebar's counts each need the whole set, within a frame, at 100,000 tasks.

mod facets;
mod index;
mod layout;
mod query;
mod tally;

pub use facets::{Facets, Viewer};
pub use index::{Index, Key};
pub use layout::{Layout, Line};
pub use query::{Filter, Grouping, Query, Sort};
pub use tally::Tally;
