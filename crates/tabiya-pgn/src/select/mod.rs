//! Choosing games by their tags and moves.

mod filter;
mod material;
mod name;
mod parallel;
mod selection;
mod sightings;

pub use filter::{Filter, FilterError};
pub use material::{Material, MaterialError};
pub use name::PlayerName;
pub use parallel::Event;
pub use selection::{NoMatch, Selection};
