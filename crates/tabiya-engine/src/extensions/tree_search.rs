//! The option `MCTS`, which chooses the kind of search, and showing what the tree thinks.

use tabiya_board::{CastlingMode, Position};
use tabiya_eval::{Bound, Wdl};
use tabiya_player::PlayerConfig;
use tabiya_protocol::{OptionSpec, OptionValue};
use tabiya_search::{Candidate, Report, TreeMode};

use crate::console::Console;
use crate::error::Refusal;
use crate::memory;
use crate::request::Request;

const MODE: &str = "MCTS";
const MEMORY: &str = "MCTS Memory";
const MODES: [(&str, Option<TreeMode>); 3] =
    [("Off", None), ("Single", Some(TreeMode::Single)), ("Multi", Some(TreeMode::Multi))];
const DEFAULT_MEGABYTES: usize = PlayerConfig::DEFAULT_TREE_MEGABYTES;
/// The moves named after each depth of an analysis.
const FAVOURITES: usize = 5;

/// Monte-Carlo tree search in place of alpha-beta, or beside it.
#[derive(Debug)]
pub struct TreeSearch {
    mode: Option<TreeMode>,
    megabytes: usize,
}

impl Default for TreeSearch {
    fn default() -> Self {
        Self { mode: None, megabytes: DEFAULT_MEGABYTES }
    }
}

impl TreeSearch {
    /// `MCTS` and `MCTS Memory`.
    pub fn options() -> [OptionSpec; 2] {
        [
            OptionSpec::combo(MODE, MODES[0].0, &MODES.map(|(name, _)| name)),
            OptionSpec::spin(MEMORY, DEFAULT_MEGABYTES as i64, 1..=1 << 16),
        ]
    }

    /// Takes a new value of one of its options.
    ///
    /// # Errors
    /// If the machine cannot hold a tree of that size.
    pub fn set_option(&mut self, name: &str, value: &OptionValue) -> Result<(), Refusal> {
        match name {
            MODE => self.mode = MODES.iter().find(|it| it.0 == value.text()).and_then(|it| it.1),
            MEMORY => {
                let megabytes = value.number() as usize;
                memory::check_room(megabytes, self.extra_megabytes(), 0)?;
                self.megabytes = megabytes;
            }
            _ => {}
        }
        Ok(())
    }

    /// What must hold for its option `name` to have any effect, if it does not hold now.
    pub fn unmet_condition(&self, name: &str) -> Option<&'static str> {
        (name == MEMORY && self.mode.is_none()).then_some("MCTS is on")
    }

    /// Adds the tree to `config`, if it is switched on.
    pub fn configure(&self, config: PlayerConfig) -> PlayerConfig {
        config.with_tree(self.mode).with_tree_size(self.megabytes)
    }

    /// The most megabytes that the tree takes.
    pub fn extra_megabytes(&self) -> usize {
        self.mode.map_or(0, |_| self.megabytes)
    }

    /// Names the tree's favourites while an analysis runs, since its end may be far off.
    pub fn comment(request: &Request, report: &Report, console: &mut Console) {
        if request.is_analysis() && !report.candidates.is_empty() {
            let (root, mode) = (request.game().position(), console.castling_mode());
            let favourites = report.candidates.iter().take(FAVOURITES);
            let texts: Vec<_> =
                favourites.map(|candidate| describe(candidate, root, mode)).collect();
            console.say(format_args!("MCTS favourites: {}", texts.join(", ")));
        }
    }

    /// Lists every move at the root of the tree, when the search is over.
    pub fn conclude(request: &Request, outcome: &Report, console: &mut Console) {
        for candidate in &outcome.candidates {
            let text = describe(candidate, request.game().position(), console.castling_mode());
            console.say(format_args!("MCTS {text}"));
        }
    }
}

fn describe(candidate: &Candidate, root: &Position, mode: CastlingMode) -> String {
    let percent = 100.0 * Wdl::new(candidate.score, root).expected_points();
    let relation = match candidate.bound {
        Bound::Exact => "",
        Bound::Lower => ">=",
        Bound::Upper => "<=",
    };
    let mv = root.uci(candidate.mv, mode);
    format!("{mv} visits {} chance {relation}{percent:.1}%", candidate.visits)
}
