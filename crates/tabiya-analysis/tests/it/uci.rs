//! Reading another engine's answers.

use std::time::Duration;

use tabiya_analysis::UciSearch;
use tabiya_board::Game;
use tabiya_eval::Score;
use tabiya_protocol::Launch;
use tabiya_search::{Control, Limits, Search, Signals, Stopwatch};

/// It scores 1. e4 at +2.72, and then ends on the score in its first argument.
const ENGINE: &str = r"while read -r line; do case $line in
    uci) echo uciok;;
    isready) echo readyok;;
    go*) echo info depth 8 score cp 272 pv e2e4; echo info depth 9 score cp $0 pv e2e4
         echo bestmove e2e4;;
    quit) exit;;
esac; done";

#[test]
fn a_last_bound_counts_only_if_it_shows_the_score_to_be_far_off() {
    for (last, expected) in [
        ("250", 250),
        ("250 upperbound", 272),
        ("290 lowerbound", 272),
        ("-27 lowerbound", 272),
        ("-27 upperbound", -27),
        ("400 lowerbound", 400),
    ] {
        let mut launch = Launch::new("sh");
        launch.arguments = ["-c", ENGINE, last].map(Into::into).into();
        let mut engine = UciSearch::start(launch, Vec::new(), Duration::from_mins(1)).unwrap();
        let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
        let outcome = engine.search_with(&Game::default(), &Limits::nodes(9), control, &mut |_| {});
        assert_eq!(outcome.score(), Score::cp(expected), "{last}");
    }
}
