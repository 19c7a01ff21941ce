//! The levels, as a client meets them.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use tabiya_board::{Color, Ending, Game, Move, Position};
use tabiya_eval::Score;
use tabiya_personality::Personality;
use tabiya_player::PlayerConfig;
use tabiya_protocol::uci::Go;
use tabiya_protocol::{Client, Launch};
use tabiya_search::Limits;
use tabiya_skill::{Bandit, Level, quality};

use crate::{SAVANT, last_after, run};

const PATIENCE: Duration = Duration::from_mins(2);
/// Stands in for a clock, which only the top level would use up.
const MOST_NODES: u64 = 50_000;
const OUT_OF_BOOK: &str =
    "position fen r1bq1rk1/ppp2ppp/2np1n2/2b1p3/2B1P3/2PP1N2/PP3PPP/RNBQ1RK1 w - - 0 7";

struct Player(Client);

impl Player {
    fn new(level: Level, seed: u32) -> Self {
        let mut client = Client::start(&Launch::new(SAVANT)).unwrap();
        for (name, value) in [("Hash", 1), ("Skill Level", level.number()), ("Skill Seed", seed)] {
            client.set_option(name, &value.to_string()).unwrap();
        }
        Self(client)
    }

    /// The move, and the last score that was shown.
    fn think(&mut self, game: &Game, nodes: u64) -> (Move, Score) {
        let mut score = Score::ZERO;
        self.0.set_position(game).unwrap();
        let answer = self.0.go(&Go::nodes(nodes), PATIENCE, |info| {
            score = info.score.map_or(score, |(shown, _)| shown.to_score());
        });
        (answer.unwrap().best.unwrap().to_move(game.position()).unwrap(), score)
    }

    fn play(&mut self, game: &mut Game, nodes: u64) {
        game.play(self.think(game, nodes).0).unwrap();
    }
}

#[test]
fn a_rating_counts_only_when_strength_is_limited_and_then_overrides_the_level() {
    let rating = format!("setoption name UCI_Elo value {}", Level::WEAKEST.rating());
    let number = "setoption name Skill Level value 9";
    assert_eq!(last_after(&run(&[number, &rating]), "playing at level"), "9");
    let limit = "setoption name UCI_LimitStrength value true";
    assert_eq!(last_after(&run(&[limit, &rating, number]), "playing at level"), "1");
}

#[test]
fn a_weak_level_plays_four_plies_from_the_book() {
    let mut game = Game::default();
    let mut player = Player::new(Level::WEAKEST, 1);
    for ply in 0..6 {
        let from_book = run(&[
            "setoption name Skill Level value 1",
            &format!("position fen {}", game.position()),
            "go depth 1",
        ])
        .contains("book move");
        assert_eq!(from_book, ply < 4, "at ply {ply}");
        player.play(&mut game, MOST_NODES);
    }
}

#[test]
fn a_weak_level_searches_little_shows_one_line_and_varies_by_its_seed() {
    let answer = |seed: u32| {
        let seed = format!("setoption name Skill Seed value {seed}");
        let output =
            run(&["setoption name Skill Level value 1", &seed, OUT_OF_BOOK, "go depth 30"]);
        assert!(last_after(&output, "nodes").parse::<u64>().unwrap() < 10_000, "{output}");
        assert!(!output.contains("multipv 2"), "{output}");
        assert_eq!(last_after(&output, " pv"), last_after(&output, "bestmove"));
        last_after(&output, "bestmove").to_owned()
    };
    assert_eq!(answer(1), answer(1));
    assert!((1..=6).map(answer).collect::<HashSet<_>>().len() > 2);
}

#[test]
fn the_lowest_levels_know_nothing_of_pawn_structure_or_king_safety() {
    let knowledge = |level: u32| {
        let level = format!("setoption name Skill Level value {level}");
        let output = run(&[&level, "position fen 3rk3/3ppp2/8/8/8/P6P/P6P/3RK3 w - - 0 1", "eval"]);
        let account = output.split_once("this counts instead").expect(&output).1;
        ["pawn structure", "pawn_structure", "king safety", "king_shield"].map(|term| {
            let row = account.lines().find(|line| line.trim_start().starts_with(term));
            let worth = row.and_then(|row| row.split_whitespace().last());
            worth.is_some_and(|worth| worth.parse::<f64>().expect(account).abs() > 0.0)
        })
    };
    assert_eq!([knowledge(1), knowledge(7)], [[false; 4], [true; 4]]);
}

#[test]
fn stockfishs_levels_beyond_ours_mean_the_nearest() {
    let [weakest, strongest] =
        [0, 20].map(|level| format!("setoption name Skill Level value {level}"));
    assert_eq!(last_after(&run(&[&weakest]), "playing at level"), "1");
    assert_eq!(last_after(&run(&[&weakest, &strongest]), "playing at level"), "16");
}

#[test]
fn a_level_plays_alike_whatever_mcts_says() {
    let level =
        ["setoption name Skill Level value 6", "setoption name Skill Seed value 1", OUT_OF_BOOK];
    let [off, single] = ["Off", "Single"].map(|mode| {
        let mode = format!("setoption name MCTS value {mode}");
        let output = run(&[&level[..], &[&mode, "go depth 30"]].concat());
        ["nodes", "bestmove"].map(|key| last_after(&output, key).to_owned())
    });
    assert_eq!(off, single);
}

#[test]
fn a_level_plays_as_the_librarys_player_does() {
    let fen = OUT_OF_BOOK.trim_start_matches("position fen ");
    for level in [1, 7, 12, 14].map(|number| Level::new(number).unwrap()) {
        let config =
            PlayerConfig::default().with_level(level).with_personality(Personality::auto());
        let (mut library, mut savant) =
            (tabiya_player::Player::new(config, 5), Player::new(level, 5));
        let mut game = Game::from(fen.parse::<Position>().unwrap());
        for _ in 0..6 {
            let mv = library.play(&game, &Limits::nodes(MOST_NODES)).unwrap().mv;
            assert_eq!(savant.think(&game, MOST_NODES).0, mv, "{level}");
            game.play(mv).unwrap();
        }
    }
}

#[test]
fn a_level_stays_out_of_analysis() {
    let analyse = |level: &str| {
        let level = format!("setoption name Skill Level value {level}");
        let output = run(&[&level, "setoption name UCI_AnalyseMode value true", "go depth 8"]);
        ["nodes", "cp", "bestmove"].map(|key| last_after(&output, key).to_owned())
    };
    assert_eq!(analyse("1"), analyse("16"));
}

#[test]
fn every_level_above_the_lowest_two_mates_with_king_and_rook() {
    let mut defender = Player::new(Level::FULL, 1);
    for level in Level::all().skip(2) {
        let mut attacker = Player::new(level, level.number());
        for fen in ["8/8/8/4k3/8/8/8/R3K3 w - - 0 1", "7K/8/8/8/2k5/8/8/6R1 w - - 0 1"] {
            let mut game = Game::from(fen.parse::<Position>().unwrap());
            while game.ending().is_none() {
                match game.position().side_to_move() {
                    Color::White => attacker.play(&mut game, MOST_NODES),
                    Color::Black => defender.play(&mut game, 3_000),
                }
            }
            let mate = Ending::Checkmate { winner: Color::White };
            assert_eq!(game.ending(), Some(mate), "{level} from {fen}");
        }
    }
}

/// A player who is fixed at one level, against opponents that a bandit chooses.
struct Trial {
    seed: u32,
    player: Player,
    opponents: BTreeMap<Level, Player>,
    judge: Player,
    bandit: Bandit,
}

impl Trial {
    const JUDGE_NODES: u64 = 2_000;
    const MOST_PLIES: usize = 200;

    fn game(&mut self, side: Color) {
        let mut game = Game::default();
        let mut before = Score::ZERO;
        let mut opponent_quality = None;
        while game.ending().is_none() && game.moves().len() < Self::MOST_PLIES {
            let is_players = game.position().side_to_move() == side;
            let level = self.bandit.opponent();
            let is_from_book = level.uses_book(game.position());
            let seed = 100 * self.seed + level.number();
            let opponent = self.opponents.entry(level).or_insert_with(|| Player::new(level, seed));
            if is_players { &mut self.player } else { opponent }.play(&mut game, MOST_NODES);
            if game.ending().is_some() {
                break;
            }
            let after = self.judge.think(&game, Self::JUDGE_NODES).1;
            let judged = quality(std::mem::replace(&mut before, after), -after);
            if !is_players {
                opponent_quality = Some(judged).filter(|_| !is_from_book);
            } else if let Some(opponent_quality) = opponent_quality.take() {
                self.bandit.record(judged, opponent_quality);
            }
        }
    }
}

#[test]
#[ignore = "plays 300 games; run it with --release"]
#[expect(clippy::print_stdout, reason = "the figures are what it is run for")]
fn the_bandit_finds_a_player_who_starts_two_levels_off() {
    const TRIALS: u32 = 100;
    let mut misses = BTreeMap::new();
    for seed in 101..101 + TRIALS {
        // Levels 3 to 12 in turn, each from above and from below.
        let fixed = 3 + seed / 2 % 10;
        let start = if seed % 2 == 0 { fixed + 2 } else { fixed - 2 };
        let mut trial = Trial {
            seed,
            player: Player::new(Level::new(fixed).unwrap(), 100 * seed),
            opponents: BTreeMap::new(),
            judge: Player::new(Level::FULL, 1),
            bandit: Bandit::new(Level::new(start).unwrap()),
        };
        trial.bandit.set_automatic(true);
        for side in [Color::White, Color::Black, Color::White] {
            trial.game(side);
        }
        let end = trial.bandit.level().number();
        println!("a player of level {fixed} went from {start} to {end}");
        *misses.entry(end.abs_diff(fixed)).or_insert(0) += 1;
    }
    println!("trials by the levels that they ended off: {misses:?}");
    let found: u32 = misses.range(..=1).map(|(_, trials)| trials).sum();
    assert!(100 * found >= 80 * TRIALS, "{found} of {TRIALS}");
}
