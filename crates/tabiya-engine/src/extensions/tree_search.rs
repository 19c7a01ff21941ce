//! The option `MCTS`, which chooses the kind of search, and showing what the tree thinks.

use tabiya_board::{CastlingMode, Position};
use tabiya_eval::{Bound, Wdl};
use tabiya_personality::Class;
use tabiya_player::PlayerConfig;
use tabiya_protocol::{OptionSpec, OptionValue};
use tabiya_search::{Candidate, MAX_THREADS, Report, TreeHelpers, TreeMode};

use crate::console::Console;
use crate::error::Refusal;
use crate::memory;
use crate::request::Request;

const MODE: &str = "MCTS";
const MEMORY: &str = "MCTS Memory";
const THREADS: &str = "MCTSThreads";
const PERCENT: &str = "MCTS Multi Strategy";
const MIN_VISITS: &str = "MCTS Multi MinVisits";
const BY_SHASHIN: &str = "MCTS by Shashin";
const EXPLORE: &str = "MCTS Explore";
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
    helpers: TreeHelpers,
    /// `Multi`, but only when behind. `MCTS` overrides it.
    by_shashin: bool,
    /// And when level.
    explores: bool,
}

impl Default for TreeSearch {
    fn default() -> Self {
        Self {
            mode: None,
            megabytes: DEFAULT_MEGABYTES,
            helpers: TreeHelpers::default(),
            by_shashin: false,
            explores: false,
        }
    }
}

impl TreeSearch {
    /// `MCTS` and the options that go with it.
    pub fn options() -> [OptionSpec; 7] {
        let helpers = TreeHelpers::default();
        [
            OptionSpec::combo(MODE, MODES[0].0, &MODES.map(|(name, _)| name)),
            OptionSpec::spin(MEMORY, DEFAULT_MEGABYTES as i64, 1..=1 << 16),
            OptionSpec::spin(THREADS, helpers.threads as i64, 1..=MAX_THREADS as i64),
            OptionSpec::spin(PERCENT, helpers.percent.into(), 0..=100),
            OptionSpec::spin(MIN_VISITS, helpers.min_visits.into(), 0..=1000),
            OptionSpec::check(BY_SHASHIN, false),
            OptionSpec::check(EXPLORE, false),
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
            THREADS => self.helpers.threads = value.number() as usize,
            PERCENT => self.helpers.percent = value.number() as u32,
            MIN_VISITS => self.helpers.min_visits = value.number() as u32,
            BY_SHASHIN => self.by_shashin = value.is_on(),
            EXPLORE => self.explores = value.is_on(),
            _ => {}
        }
        Ok(())
    }

    /// What must hold for its option `name` to have any effect, if it does not hold now.
    pub fn unmet_condition(&self, name: &str) -> Option<&'static str> {
        match name {
            MEMORY if self.active_mode().is_none() => Some("MCTS is on"),
            THREADS | PERCENT | MIN_VISITS if self.active_mode() != Some(TreeMode::Multi) => {
                Some("MCTS is Multi or MCTS by Shashin is true")
            }
            BY_SHASHIN | EXPLORE if self.mode.is_some() => Some("MCTS is Off"),
            EXPLORE if !self.by_shashin => Some("MCTS by Shashin is true"),
            _ => None,
        }
    }

    fn active_mode(&self) -> Option<TreeMode> {
        self.mode.or(self.by_shashin.then_some(TreeMode::Multi))
    }

    /// Adds the tree to `config`, if it is switched on.
    pub fn configure(&self, config: PlayerConfig) -> PlayerConfig {
        let mut helpers = self.helpers;
        if self.mode.is_none() {
            let last = if self.explores { Class::CapablancaTal } else { Class::Petrosian };
            helpers.max_score = Some(last.max_score());
        }
        config
            .with_tree(self.active_mode())
            .with_tree_size(self.megabytes)
            .with_tree_helpers(helpers)
    }

    /// The most megabytes that the tree takes.
    pub fn extra_megabytes(&self) -> usize {
        self.active_mode().map_or(0, |_| self.megabytes)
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
