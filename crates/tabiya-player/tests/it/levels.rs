//! Players below full strength.

use std::collections::HashSet;
use std::time::Duration;

use tabiya_board::{Color, Ending, Game, Position};
use tabiya_personality::Personality;
use tabiya_player::{Player, PlayerConfig, Source};
use tabiya_search::{Control, Limits, Search, Signals, Stopwatch, TimeLeft};
use tabiya_skill::{Level, SkillStyle};

use crate::middlegame;

const STYLES: [SkillStyle; 2] = [SkillStyle::Human, SkillStyle::Engine];

fn config(style: SkillStyle, rating: u32) -> PlayerConfig {
    let config = PlayerConfig::default().with_personality(Personality::auto());
    config.with_skill_style(style).with_rating(rating)
}

fn game(fen: &str) -> Game {
    fen.parse::<Position>().unwrap().into()
}

#[test]
fn every_level_varies_its_opening_and_its_middlegame_by_the_seed_alone() {
    for level in Level::all().filter(|&level| level != Level::FULL) {
        let config = PlayerConfig::default().with_level(level);
        for game in [Game::default(), middlegame()] {
            let play =
                |seed| Player::new(config.clone(), seed).play(&game, &Limits::default()).unwrap();
            let first = play(1);
            assert_eq!((play(1), first.source), (first, Source::Human));
            assert!((2..30).any(|seed| play(seed).mv != first.mv), "{level}");
        }
    }
}

#[test]
fn levels_open_as_their_people_do() {
    let share = |rating, sans: &[&str]| -> f64 {
        let handicap = config(SkillStyle::Human, rating).handicap().unwrap();
        let (game, mut limits) = (Game::default(), Limits::default());
        let turn = handicap.restrict(&game, &mut limits);
        let outcome = handicap.searcher(game.position()).search(&game, &limits);
        let mut chances = turn.chances(&outcome, handicap.skill().care());
        chances.retain(|(choice, _)| sans.contains(&&*game.position().san(choice.mv).to_string()));
        chances.iter().map(|(_, chance)| chance).sum()
    };
    for rating in [600, 1500, 2400] {
        assert!(share(rating, &["e4", "d4"]) > 0.7 && share(rating, &["e4"]) < 0.85, "{rating}");
    }
    assert!(share(2400, &["d4", "c4", "Nf3"]) > share(900, &["d4", "c4", "Nf3"]) + 0.05);
}

#[test]
fn a_level_keeps_to_the_allowed_moves_however_unlikely() {
    let game = middlegame();
    let allowed = ["Kh1", "Nh4"].map(|san| game.position().parse_san(san).unwrap());
    for style in STYLES {
        let mut player = Player::new(config(style, 1200), 1);
        let limits = Limits::default().with_root_moves(allowed);
        let moves: HashSet<_> = (0..10).map(|_| player.play(&game, &limits).unwrap().mv).collect();
        assert!(moves.is_subset(&allowed.into()), "{style:?}");
        let illegal = Position::start().parse_san("e4").unwrap();
        assert!(player.play(&game, &Limits::default().with_root_moves([illegal])).is_some());
    }
}

#[test]
fn a_level_has_no_move_when_it_is_mated_or_stalemated() {
    for fen in ["R3k3/8/4K3/8/8/8/8/8 b - - 0 1", "4k3/4P3/4K3/8/8/8/8/8 b - - 0 1"] {
        for style in STYLES {
            assert_eq!(
                Player::new(config(style, 900), 1).play(&game(fen), &Limits::default()),
                None
            );
        }
    }
}

#[test]
fn a_level_answers_after_one_ply_when_it_is_stopped_or_out_of_time() {
    let no_time = Limits::clock(TimeLeft::new(Duration::ZERO, Duration::ZERO, None));
    for style in STYLES {
        let (handicap, game) = (config(style, 2600).handicap().unwrap(), middlegame());
        let depth = |mut limits: Limits, is_stopped| {
            let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
            if is_stopped {
                control.signals.stop();
            }
            let turn = handicap.restrict(&game, &mut limits);
            let mut searcher = handicap.searcher(game.position());
            let outcome = searcher.search_with(&game, &limits, control, &mut |_| {});
            assert!(turn.choose(&outcome, 1).is_some());
            outcome.depth
        };
        assert!(depth(Limits::default(), false) > 1);
        assert_eq!([depth(Limits::default(), true), depth(no_time.clone(), false)], [1, 1]);
    }
}

/// Whether White, at this rating, mates the search.
fn converts(style: SkillStyle, rating: u32, fen: &str) -> bool {
    let mut attacker = Player::new(config(style, rating), rating.into());
    let (mut defender, mut game) = (PlayerConfig::default().searcher(), game(fen));
    defender.set_table_size(1).unwrap();
    while game.ending().is_none() {
        let mv = match game.position().side_to_move() {
            Color::White => attacker.play(&game, &Limits::default()).map(|played| played.mv),
            Color::Black => defender.search(&game, &Limits::nodes(1_000)).best_move(),
        };
        game.play(mv.unwrap()).unwrap();
    }
    game.ending() == Some(Ending::Checkmate { winner: Color::White })
}

#[test]
fn from_750_up_both_styles_mate_with_king_and_rook() {
    // Technique is the same at every rating, but for the evaluation, which changes at 1050 and 1500.
    let engine = [750, 1050, 1500].map(|rating| (SkillStyle::Engine, rating));
    for (style, rating) in [750, 2600].map(|it| (SkillStyle::Human, it)).into_iter().chain(engine) {
        for fen in ["8/8/8/4k3/8/8/8/R3K3 w - - 0 1", "7K/8/8/8/2k5/8/8/6R1 w - - 0 1"] {
            assert!(converts(style, rating, fen), "{style:?} at {rating} from {fen}");
        }
    }
}

#[test]
fn plainly_won_endings_are_won_but_for_a_rare_blunder() {
    let endings = [
        "8/5pk1/6p1/8/8/6P1/5PK1/3Q4 w - - 0 50",
        "8/5pk1/6p1/8/8/6P1/5PK1/3R4 w - - 0 50",
        "8/8/4k3/8/8/8/PPP5/4K3 w - - 0 50",
        "8/8/4k3/8/8/8/8/2B1KB2 w - - 0 50",
    ];
    let trials = endings.into_iter().flat_map(|fen| [(800, fen), (1600, fen)]);
    let spoilt: Vec<_> =
        trials.filter(|&(rating, fen)| !converts(SkillStyle::Human, rating, fen)).collect();
    assert!(spoilt.len() <= 1, "{spoilt:?}");
}
