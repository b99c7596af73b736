//! Reading what the user sees.

mod attention;
mod detail;
mod lists;
mod lookup;
mod markdown;
mod project_tree;
mod rows;

pub use attention::Attention;
pub(crate) use attention::Watchlist;
pub use detail::Detail;
pub(crate) use lists::Lists;
pub use lists::{Overview, Page, PageLine};
pub use markdown::render_markdown;
pub use project_tree::ProjectNode;
pub(crate) use project_tree::{project_tree, subtree};
pub use rows::{RowSync, TaskRow};
