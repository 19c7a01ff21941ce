//! Features that an engine can take ready-made, each with its options. `savant` has them all.
//!
//! A feature's methods are named after those of [`Extension`](crate::Extension), which should pass its calls on.
//! `set_option` ignores the options of others, and `configure` adds the feature to a `PlayerConfig`.
//!
//! ```
//! use tabiya_engine::extensions::Personalities;
//! use tabiya_engine::{Console, Engine, Extension, OptionSpec, OptionValue, Refusal, Rig};
//!
//! struct Stylish(Personalities);
//!
//! impl Extension for Stylish {
//!     fn equip(&mut self, rig: &mut Rig<'_>) {
//!         rig.assemble(&self.0.configure(rig.config()));
//!     }
//!
//!     fn options(&self) -> Vec<OptionSpec> {
//!         Personalities::options()
//!     }
//!
//!     fn set_option(&mut self, name: &str, value: &OptionValue, _: &mut Console) -> Result<(), Refusal> {
//!         self.0.set_option(name, value);
//!         Ok(())
//!     }
//! }
//!
//! let engine = Engine::new("Stylish", "You", Stylish(Personalities::default()));
//! engine.run_commands(["setoption name Personality value Tal", "go depth 3"], Vec::new())?;
//! # Ok::<(), tabiya_engine::RunError>(())
//! ```

mod learning;
mod levels;
mod personalities;
mod shashchess;
mod tree_search;

pub use learning::Experience;
pub use levels::Levels;
pub use personalities::Personalities;
pub use shashchess::ShashChess;
pub use tree_search::TreeSearch;
