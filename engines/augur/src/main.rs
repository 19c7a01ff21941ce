//! Augur: Tabiya's alpha-beta search on its own evaluators, with books and endgame tables.
//!
//! ```sh
//! augur "position startpos moves e2e4" "go depth 12"
//! ```

use std::process::ExitCode;
use std::{env, io};

use tabiya_engine::{Engine, Extension, Rig};

struct Augur;

impl Extension for Augur {
    fn equip(&mut self, rig: &mut Rig<'_>) {
        rig.assemble(&rig.config());
    }
}

fn main() -> ExitCode {
    Engine::new(concat!("Augur ", env!("CARGO_PKG_VERSION")), env!("CARGO_PKG_AUTHORS"), Augur)
        .with_evaluator_options()
        .with_syzygy_options()
        .launch(env::args_os().skip(1), io::stdin(), io::stdout(), io::stderr())
}
