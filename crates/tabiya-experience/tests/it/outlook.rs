//! Repeating a line that won, and exploring until there is one.

use std::time::Duration;

use tabiya_eval::{Guide, RootAdvice, Score};
use tabiya_experience::{Action, Finding, Learner, Occasion};

use crate::{game, learner, mv, place, play, saved};

/// Too long for its end to reach its first move by the backup alone.
const OPENING: &str =
    "e4:20 e5 Nf3:20 Nc6 Bb5:20 a6 Ba4:20 Nf6 O-O:20 Be7 Re1:20 b5 Bb3:20 d6 c3:20";

/// A lead that is lost in moves which repeat, and which the table therefore does not hold.
const REPEATS: &str = "O-O h3:900 Nb8 Nh2:900 Nc6 Nf3:900 Nb8 Nh2:0 Nc6 Nf3:0";

fn finish(learner: &mut Learner, ending: &str) {
    play(learner, &format!("{OPENING} {ending}"));
    learner.end_game(None);
}

fn shift(learner: &mut Learner, moves: &str, san: &str, occasion: Occasion) -> i32 {
    let game = game(moves);
    learner.plan(&game, occasion, &[]);
    let mut advice = [RootAdvice::new(mv(&game, san))];
    learner.guide().advise_root(&game, &mut advice);
    advice[0].bias
}

fn first_shift(learner: &mut Learner) -> i32 {
    shift(learner, "", "e4", Occasion::Fixed)
}

#[test]
fn a_line_that_won_is_repeated_until_a_reply_holds() {
    let (_folder, path) = place();
    let learner = &mut learner(&path);
    finish(learner, "O-O h3:500");
    assert_eq!(first_shift(learner), 100);
    assert_eq!(shift(learner, "", "e4", Occasion::Analysis), 0);
    finish(learner, "Bg4 h3:0");
    assert!(first_shift(learner) < 10);
    finish(learner, "Bg4 d4:500");
    assert_eq!(first_shift(learner), 100);
}

#[test]
fn a_win_from_a_lost_position_or_a_lead_that_was_not_won_is_not_repeated() {
    for ending in ["O-O h3:-300 Na5 Bc2:500", "O-O h3:500 Na5 Bc2:0", REPEATS] {
        let (_folder, path) = place();
        let learner = &mut learner(&path);
        finish(learner, ending);
        assert!(first_shift(learner) < 10, "{ending}");
    }
}

#[test]
fn analysis_that_finds_a_clearly_better_move_ends_the_repeating() {
    let (_folder, path) = place();
    let learner = &mut learner(&path);
    finish(learner, "O-O h3:500");
    let (start, line) = (game(""), [mv(&game(""), "d4")]);
    let plan = learner.plan(&start, Occasion::Analysis, &[]);
    learner.record(&start, &plan, &[Finding::new(&line, Score::cp(150), 30)], Duration::ZERO);
    assert!(first_shift(learner) < 10);
}

#[test]
fn a_lost_line_is_left_where_it_went_wrong() {
    let (_folder, path) = place();
    let learner = &mut learner(&path);
    finish(learner, "O-O h3:20 Na5 Bc2:-500");
    let before = format!("{} O-O", OPENING.replace(":20", ""));
    assert_eq!(shift(learner, &before, "h3", Occasion::Fixed), -100);
    assert!(first_shift(learner).abs() <= 2);
}

#[test]
fn each_further_draw_counts_against_a_move_up_to_a_limit() {
    let (_folder, path) = place();
    let learner = &mut learner(&path);
    let shifts = [(); 9].map(|()| {
        finish(learner, "O-O h3:0");
        first_shift(learner)
    });
    assert_eq!(shifts, [0, -4, -8, -12, -16, -20, -24, -24, -24]);
    assert!(saved(&path).iter().all(|it| it.entry.games == 9 && it.entry.value == it.entry.score));
}

#[test]
fn on_a_clock_a_drawn_line_is_searched_again_ever_more_rarely() {
    let (_folder, path) = place();
    let learner = &mut learner(&path);
    let (remaining, increment) = (Duration::from_secs(5), Duration::ZERO);
    let clock = Occasion::Clock { remaining, increment, moves_to_go: None };
    let searched = (1..=9).filter(|_| {
        finish(learner, "O-O h3:0");
        learner.plan(&game(""), clock, &[]).action() == Action::Search
    });
    assert_eq!(searched.collect::<Vec<_>>(), [2, 4, 8]);
}
