//! Reviews, and the PGN and SVG made from them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabiya_analysis::{Analyst, Class, Judgement, Review, Thresholds};
use tabiya_board::{Color, Game};
use tabiya_eval::Score;
use tabiya_hce::Hce;
use tabiya_pgn::{Advantage, GameRecord, Nag, Reader};
use tabiya_search::{Control, Limits, Search, Searcher, Signals, Stopwatch};

use crate::{Scripted, with_analyst};

pub(crate) fn read(text: &str) -> GameRecord {
    Reader::new(text.as_bytes()).next().unwrap().unwrap()
}

pub(crate) fn review_by(search: &mut dyn Search, game: &GameRecord) -> Review {
    with_analyst(search, |analyst| analyst.review(game, |_| {}).unwrap())
}

pub(crate) fn review(text: &str) -> Review {
    review_by(&mut Searcher::new(Hce::default()), &read(text))
}

/// Grades `1. a3` where the best move is `1. e4`, given White's scores before it and after each.
fn grade(before: i32, after_played: i32, after_best: i32) -> Option<Judgement> {
    let mut search = Scripted(|game: &Game| {
        let (san, centipawns) = match game.moves().first().map(ToString::to_string).as_deref() {
            None => ("e4", before),
            Some("e2e4") => ("e5", -after_best),
            Some(_) => ("e5", -after_played),
        };
        vec![(game.position().parse_san(san).unwrap(), Score::cp(centipawns))]
    });
    review_by(&mut search, &read("1. a3")).moves()[0].judgement
}

#[test]
fn moves_are_graded_by_the_chances_they_lose() {
    let mut grades: Vec<_> = (0..200).map(|loss| grade(0, -5 * loss, 0)).collect();
    grades.dedup();
    assert_eq!(grades[0], None);
    assert_eq!(grades[1..], Judgement::ALL.map(Some));
    assert_eq!(grade(2500, 1500, 2500), None);
    assert_eq!(grade(-1500, -2500, -1500), None);
}

#[test]
fn the_thresholds_are_lichesss() {
    // From a level position, chances of -1 to 1 fall by 0.1, 0.2 and 0.3 at 54.5, 110.1 and 168.1 centipawns.
    let grade = |loss: i32| Thresholds::default().grade(Score::ZERO, Score::cp(-loss));
    let [slight, mistake, blunder] = Judgement::ALL.map(Some);
    assert_eq!(
        [54, 55, 110, 111, 168, 169].map(grade),
        [None, slight, slight, mistake, mistake, blunder]
    );
}

#[test]
fn a_mate_that_is_lost_or_allowed_is_graded_by_the_lead() {
    let grade = |best, played| Thresholds::default().grade(best, played);
    let [slight, mistake, blunder] = Judgement::ALL.map(Some);
    for (lead, expected) in
        [(-50, blunder), (700, blunder), (701, mistake), (999, mistake), (1000, slight)]
    {
        assert_eq!(grade(Score::mate_in(3), Score::cp(lead)), expected);
        assert_eq!(grade(Score::cp(-lead), Score::mated_in(4)), expected);
    }
    assert_eq!(grade(Score::mate_in(3), Score::mated_in(4)), blunder);
    assert_eq!(grade(Score::mate_in(3), Score::mate_in(20)), None);
    assert_eq!([6, 8].map(|plies| grade(Score::mate_in(1), Score::mate_in(plies))), [None, slight]);
    assert_eq!(grade(Score::mated_in(20), Score::mated_in(2)), None);
    assert_eq!(grade(Score::mate_in(9), Score::table_win_in(1)), None);
    assert_eq!(grade(Score::table_win_in(1), Score::ZERO), blunder);
}

/// A search that prefers `best` at the start, with White's score there and after each move.
pub(crate) fn scripted_review(text: &str, best: &str, scores: &[i32]) -> Review {
    let record = read(text);
    let mut search = Scripted(|game: &Game| {
        let (position, ply) = (game.position(), game.moves().len());
        let is_played = record.line.moves().take(ply).eq(game.moves().iter().copied());
        let white = scores[if is_played { ply } else { ply - 1 }];
        let mv = position.parse_san(best).unwrap_or(position.legal_moves()[0]);
        vec![(mv, Score::cp(if ply.is_multiple_of(2) { white } else { -white }))]
    });
    review_by(&mut search, &record)
}

#[test]
fn accuracy_blends_a_weighted_and_a_harmonic_mean() {
    // White loses 25.11 points of 100 with a weight of 12, and then none with a weight of 0.5.
    let review = scripted_review("1. g4 e5 2. h4", "e4", &[0, -240, -240, -240]);
    assert!((review.moves()[0].accuracy() - 32.40).abs() < 0.02, "{:?}", review.moves());
    let expected = f64::midpoint((32.40 * 12.0 + 100.0 * 0.5) / 12.5, 2.0 / (1.0 / 32.40 + 0.01));
    assert!((review.summary(Color::White).accuracy.unwrap() - expected).abs() < 0.02);
    assert_eq!(review.summary(Color::Black).accuracy, Some(100.0));
    assert_eq!(scripted_review("1. e4", "e4", &[0, 0]).summary(Color::Black).accuracy, None);
}

#[test]
fn a_mate_that_was_missed_in_a_won_game_is_named() {
    let annotated = review("[FEN \"6k1/5ppp/8/8/8/8/1Q3PPP/R5K1 w - - 0 1\"] 1. h3 h6").annotated();
    let ply = &annotated.line.plies()[0];
    assert!(ply.notes().nags[0].grades_move());
    assert!(ply.notes().comment.contains("Missed a forced mate."), "{}", ply.notes().comment);
    assert!(ply.variations()[0].line.end().is_checkmate());
}

#[test]
fn a_later_review_replaces_the_earlier_ones_marks_and_keeps_the_users() {
    for text in [
        "1. g4 {mine} (1. a3) *",
        "1. g4?? {Blunder, I thought} *",
        "1. g4? (1. e4 {[%eval 0.3]} e5) *",
    ] {
        let first = scripted_review(text, "e4", &[0, -300]).annotated().to_pgn().unwrap();
        assert!(first.contains("better."), "{first}");
        for (best, scores) in [("e4", [0, 0]), ("d4", [0, -60]), ("e4", [0, -300])] {
            let [again, fresh] =
                [&first, text].map(|text| scripted_review(text, best, &scores).annotated());
            assert_eq!(again.line, fresh.line, "{first}");
        }
    }
}

#[test]
fn a_mistake_with_one_clear_answer_becomes_a_puzzle_that_a_suite_reads() {
    let puzzles = |text| {
        with_analyst(&mut Searcher::new(Hce::default()), |analyst| {
            let mut review = analyst.review(&read(text), |_| {}).unwrap();
            analyst.find_puzzles(&mut review).unwrap();
            review
                .puzzles(Some(Color::White))
                .map(|game| game.to_pgn().unwrap())
                .collect::<Vec<_>>()
        })
    };
    let [text] = &puzzles("1. e4 e5 2. Nf3 Qh4 3. a3")[..] else { panic!() };
    let problem = tabiya_analysis::Problem::try_from(&read(text)).unwrap();
    assert_eq!(problem.position.san_line(&problem.solution).unwrap(), "3. Nxh4");
    assert!(text.replace('\n', " ").contains("(3. a3 $4"), "{text}");
    assert!(puzzles("1. e4 e5 2. Ba6").is_empty(), "many moves were better");
}

#[test]
fn trouble_that_the_best_move_shares_is_no_blunder() {
    assert_eq!(grade(0, -900, -900), None);
}

#[test]
fn a_blunder_gets_its_mark_score_and_better_line() {
    let review = review("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0");
    assert_eq!(
        (review.summary(Color::White).blunders, review.summary(Color::Black).blunders),
        (0, 1)
    );
    assert_eq!(review.summary(Color::White).moves, 4);
    assert!(review.positions()[7].white_points() > 0.999);
    let annotated = review.annotated();
    let [.., blunder, mate] = annotated.line.plies() else { panic!() };
    assert_eq!(blunder.notes().nags, [Nag::BLUNDER]);
    assert_eq!(blunder.notes().eval.unwrap().advantage, Advantage::Mate(1));
    assert_eq!(blunder.variations()[0].line.moves().next(), Some(review.positions()[5].line[0]));
    assert_eq!(mate.notes().eval, None);
}

#[test]
fn scores_are_from_whites_view() {
    let annotated = review("1. f3 e5 2. g4 Qh4#").annotated();
    assert_eq!(annotated.line.plies()[2].notes().eval.unwrap().advantage, Advantage::Mate(-1));
}

#[test]
fn a_missed_mate_is_shown_to_its_end() {
    let review = review("[FEN \"7k/8/8/8/8/8/6R1/1R2K3 w - - 0 1\"] 1. Rb7");
    assert_eq!(review.moves()[0].judgement, Some(Judgement::Blunder), "stalemate");
    let annotated = review.annotated();
    let line = &annotated.line.plies()[0].variations()[0].line;
    assert!(line.end().is_checkmate());
    let moves_left = line.plies().len() as i32 / 2;
    assert_eq!(line.plies()[0].notes().eval.unwrap().advantage, Advantage::Mate(moves_left));
}

#[test]
fn the_users_notes_stay_and_a_second_review_adds_nothing() {
    let text = "[Annotator \"Ann\"] {start} 1. f3 e5 2. g4!? {[%clk 0:01:00] bold} (2. a3 {dull}) {so} Qh4#";
    let (game, annotated) = (read(text), review(text).annotated());
    let (original, ply) = (&game.line.plies()[2], &annotated.line.plies()[2]);
    assert_eq!(annotated.tags.get("Annotator"), Some("Ann, Tabiya"));
    assert_eq!(annotated.line.intro, game.line.intro);
    assert_eq!(
        (&ply.notes().nags, ply.notes().clock),
        (&original.notes().nags, original.notes().clock)
    );
    assert!(ply.notes().comment.contains("bold Blunder. "));
    assert_eq!(ply.variations()[0], original.variations()[0]);
    assert_eq!(review(&annotated.to_pgn().unwrap()).annotated(), annotated);
}

#[test]
fn a_sides_class_is_noted_where_it_changes() {
    let mut search = Scripted(|game: &Game| {
        let centipawns = [0, -20, 14, -50, 36][game.moves().len()];
        vec![(game.position().legal_moves()[0], Score::cp(centipawns))]
    });
    let review = review_by(&mut search, &read("1. e4 {mine} e5 2. Nf3 {[%class Tal]} Nc6"));
    let annotated = review.annotated();
    let comments: Vec<_> = annotated.line.plies().iter().map(|ply| &*ply.notes().comment).collect();
    assert_eq!(
        comments,
        ["[%class Capablanca] mine", "[%class Petrosian-Capablanca]", "", "[%class Petrosian]"]
    );
    assert_eq!(review.positions()[4].class(), Class::Tal);
    assert_eq!(review.summary(Color::Black).classes, [1, 1, 0, 0, 0]);
}

#[test]
fn a_repetition_is_a_draw_only_where_the_game_ends() {
    let start =
        "[FEN \"6k1/8/8/8/8/8/8/Q3K3 w - - 0 1\"] 1. Kd1 Kf8 2. Ke1 Kg8 3. Kd1 Kf8 4. Ke1 Kg8";
    assert_eq!(review(start).positions()[8].score, Score::ZERO);
    assert!(review(&format!("{start} 5. Qa7")).positions()[8].score > Score::cp(500));
}

#[test]
fn stopping_ends_the_review() {
    let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
    let mut search = Searcher::new(Hce::default());
    let mut analyst = Analyst::new(&mut search, Limits::depth(2), control);
    assert!(analyst.review(&read("1. e4 e5"), |_| control.signals.stop()).is_err());
}

#[test]
fn names_stay_text_in_the_graph() {
    let svg = review("[White \"<script>&\u{ffff}\"] 1. f3 e5 2. g4 Qh4#").to_svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<_> =
        document.descendants().filter_map(|node| node.text()).map(str::trim).collect();
    assert!(texts.contains(&"<script>& – ?"), "{texts:?}");
    assert!(texts.contains(&"2. g4?? (#-1)"), "{texts:?}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1858),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_game_with_any_scores_gives_sound_pgn_and_svg(
        choices in proptest::collection::vec(0..60_usize, 0..60),
        name in any::<String>(),
    ) {
        let mut game = GameRecord::default();
        game.tags.set("Black", name);
        for choice in choices {
            let moves = game.line.end().legal_moves();
            match moves.get(choice % (moves.len() + 1)) {
                Some(&mv) => _ = game.line.push(mv).unwrap(),
                None => _ = game.line.push_null(),
            }
        }
        let mut search = Scripted(|game: &Game| {
            let position = game.position();
            vec![(position.legal_moves()[0], Score::cp(position.key().0 as i32 % 500))]
        });
        let review = review_by(&mut search, &game);
        prop_assert_eq!(review.positions().len(), game.line.plies().len() + 1);
        for (((before, ply), played), assessed) in game.line.replay().zip(review.moves()).zip(review.positions()) {
            prop_assert_eq!((before, ply.mv()), (assessed.position, played.mv));
            prop_assert!((0.0..=1.0).contains(&played.loss));
        }
        let annotated = review.annotated();
        prop_assert_eq!(read(&annotated.to_pgn().unwrap()), annotated);
        let svg = review.to_svg();
        prop_assert!(roxmltree::Document::parse(&svg).is_ok() && !svg.contains("NaN"));
    }
}
