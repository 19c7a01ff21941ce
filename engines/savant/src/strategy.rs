//! The option `MCTS`, which chooses the kind of search, and showing what the tree thinks.

use tabiya_board::{CastlingMode, Position};
use tabiya_engine::{Console, OptionSpec, OptionValue, Purpose, Request, Rig};
use tabiya_eval::{Bound, Chances, Evaluator, Guide};
use tabiya_search::{Candidate, MonteCarlo, Report, Searcher, TreeMode};

const MODE: &str = "MCTS";
const MEMORY: &str = "MCTS Memory";
const MODES: [(&str, Option<TreeMode>); 3] =
    [("Off", None), ("Single", Some(TreeMode::Single)), ("Multi", Some(TreeMode::Multi))];
const DEFAULT_MEGABYTES: usize = 16;
/// The moves named after each depth of an analysis.
const FAVOURITES: usize = 5;

pub(crate) struct Strategy {
    mode: Option<TreeMode>,
    megabytes: usize,
}

impl Default for Strategy {
    fn default() -> Self {
        Self { mode: None, megabytes: DEFAULT_MEGABYTES }
    }
}

impl Strategy {
    pub(crate) fn options() -> [OptionSpec; 2] {
        [
            OptionSpec::combo(MODE, MODES[0].0, &MODES.map(|(name, _)| name)),
            OptionSpec::spin(MEMORY, DEFAULT_MEGABYTES as i64, 1..=1 << 16),
        ]
    }

    pub(crate) fn set_option(&mut self, name: &str, value: &OptionValue) {
        match name {
            MODE => self.mode = MODES.iter().find(|it| it.0 == value.text()).and_then(|it| it.1),
            MEMORY => self.megabytes = value.number() as usize,
            _ => {}
        }
    }

    pub(crate) fn install<E: Evaluator + 'static, G: Guide + 'static>(
        &self,
        rig: &mut Rig<'_>,
        evaluator: E,
        guide: G,
    ) {
        let Some(mode) = self.mode else { return rig.alpha_beta(evaluator, guide) };
        #[cfg(feature = "tune")]
        let parameters = rig.parameters();
        let search = rig.install(
            evaluator,
            |evaluator| MonteCarlo::new(Searcher::new(evaluator).with_guide(guide.clone())),
            |search, evaluator| search.searcher_mut().set_evaluator(evaluator),
        );
        search.set_mode(mode);
        search.set_tree_size(self.megabytes);
        search.searcher_mut().set_guide(guide);
        #[cfg(feature = "tune")]
        search.searcher_mut().set_parameters(parameters);
    }
}

/// Names the tree's favourites while an analysis runs, since its end may be far off.
pub(crate) fn comment(request: &Request, report: &Report, console: &mut Console) {
    if request.purpose() == Purpose::Analyse && !report.candidates.is_empty() {
        let (root, mode) = (request.game().position(), console.castling_mode());
        let favourites = report.candidates.iter().take(FAVOURITES);
        let texts: Vec<_> = favourites.map(|candidate| describe(candidate, root, mode)).collect();
        console.say(format_args!("MCTS favourites: {}", texts.join(", ")));
    }
}

/// Lists every move at the root of the tree, when the search is over.
pub(crate) fn conclude(request: &Request, outcome: &Report, console: &mut Console) {
    for candidate in &outcome.candidates {
        let text = describe(candidate, request.game().position(), console.castling_mode());
        console.say(format_args!("MCTS {text}"));
    }
}

fn describe(candidate: &Candidate, root: &Position, mode: CastlingMode) -> String {
    let percent = 100.0 * Chances::new(candidate.score, root).expected_points();
    let relation = match candidate.bound {
        Bound::Exact => "",
        Bound::Lower => ">=",
        Bound::Upper => "<=",
    };
    let mv = root.uci(candidate.mv, mode);
    format!("{mv} visits {} chance {relation}{percent:.1}%", candidate.visits)
}
