//! Players and searchers, as a program assembles them.

mod levels;

use std::collections::HashSet;

use tabiya_board::cpu::Isa;
use tabiya_board::{Game, Position};
use tabiya_book::Book;
use tabiya_eval::Evaluator;
use tabiya_experience::{Entry, Learner, Record, Settings, Store};
use tabiya_personality::{Class, Personality};
use tabiya_player::{EvalKind, EvalSpec, Evaluation, Player, PlayerConfig, Source};
use tabiya_search::{Limits, Search, TreeMode};
use tabiya_skill::{ChoiceKind, Level};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures");

fn middlegame() -> Game {
    let fen = "r1bq1rk1/ppp2ppp/2np1n2/2b1p3/2B1P3/2PP1N2/PP3PPP/RNBQ1RK1 w - - 0 7";
    fen.parse::<Position>().unwrap().into()
}

fn evaluations() -> Vec<Evaluation> {
    let mut blend = Evaluation::default();
    blend.logistic_share = 0.25;
    let plain = EvalKind::ALL.map(|kind| Evaluation::default().with_kind(kind));
    plain.into_iter().chain([blend]).collect()
}

#[test]
fn every_evaluator_searches_alike_on_every_kernel() {
    for evaluation in evaluations() {
        let config = PlayerConfig::new(evaluation).with_personality(Personality::auto());
        let results = Isa::available().map(|isa| {
            let mut searcher = config.searcher();
            searcher.set_isa(isa);
            let outcome = searcher.search(&middlegame(), &Limits::depth(6));
            (outcome.nodes, outcome.score())
        });
        assert_eq!(results.collect::<HashSet<_>>().len(), 1, "{}", config.evaluation().identity());
    }
}

#[test]
fn every_evaluator_knows_endings_at_full_strength_and_a_weak_level_does_not() {
    let game = |fen: &str| Game::from(fen.parse::<Position>().unwrap());
    let bishop_and_knight = game("8/8/8/3k4/8/8/8/1NB1K3 w - - 0 1");
    let wrong_bishop = game("k7/8/P7/P7/8/2K1B3/8/8 w - - 0 1");
    for evaluation in evaluations() {
        let mut searcher = PlayerConfig::new(evaluation).searcher();
        assert!(searcher.search(&bishop_and_knight, &Limits::depth(12)).score().raw() > 1000);
        assert!(searcher.search(&wrong_bishop, &Limits::depth(14)).score().raw().abs() <= 100);
    }
    let level = PlayerConfig::default().with_level(Level::WEAKEST).handicap().unwrap();
    let drawn_by_opposition = game("8/4k3/8/4K3/4P3/8/8/8 w - - 0 1");
    assert!(
        level
            .searcher(drawn_by_opposition.position())
            .search(&drawn_by_opposition, &Limits::depth(1))
            .score()
            .raw()
            > 0
    );
}

#[test]
fn evaluations_differ_in_identity_and_explain_their_own_score() {
    let (position, mut identities) = (*middlegame().position(), HashSet::new());
    for evaluation in evaluations() {
        let mut evaluator = evaluation.evaluator();
        let explained = evaluator.explain_json(&position)["cp"].clone();
        assert_eq!(explained, evaluator.evaluate_fresh(&position).raw());
        assert!(identities.insert(evaluation.identity()));
    }
}

#[test]
fn a_file_of_the_wrong_kind_is_refused_by_name_and_changes_nothing() {
    let network = format!("{FIXTURES}/network-v1.nnue");
    let mut evaluation = EvalSpec::new(EvalKind::Nnue).with_file(&network).load().unwrap();
    let loaded = evaluation.identity();
    assert_ne!(loaded, Evaluation::default().identity());

    let model = format!("{FIXTURES}/logistic-v1.json");
    let error = evaluation.load(EvalKind::Nnue, model.as_ref()).unwrap_err();
    assert!(error.to_string().contains("logistic-v1.json"), "{error}");
    assert_eq!(evaluation.identity(), loaded);
}

#[test]
fn a_searcher_that_is_configured_again_equals_a_new_one() {
    let plain = PlayerConfig::default();
    let tree = plain.clone().with_tree(TreeMode::Single);
    let tal = plain.clone().with_personality(Personality::forced(Class::Tal));
    let mut searcher = plain.searcher();
    searcher.set_table_size(1).unwrap();
    for (config, has_tree) in [(&tree, true), (&tal, false), (&plain, false)] {
        config.configure(&mut searcher);
        let mut new = config.searcher();
        new.set_table_size(1).unwrap();
        let [kept, new] =
            [&mut searcher, &mut new].map(|it| it.search(&middlegame(), &Limits::nodes(5_000)));
        assert_eq!((&kept.lines, kept.nodes), (&new.lines, new.nodes));
        assert_eq!(!kept.candidates.is_empty(), has_tree);
    }
}

#[test]
fn a_book_is_played_from_within_the_allowed_moves() {
    let book = Book::open(format!("{FIXTURES}/knn-book-v1.json")).unwrap();
    let mut player = Player::new(PlayerConfig::default().with_book(book), 0);
    let game = Game::default();
    for (san, source) in [("d4", Source::Book), ("a3", Source::Search(ChoiceKind::Best))] {
        let mv = game.position().parse_san(san).unwrap();
        let answer = player.play(&game, &Limits::depth(2).with_root_moves([mv])).unwrap();
        assert_eq!((answer.mv, answer.source), (mv, source));
    }
}

#[test]
fn a_learner_gives_a_later_player_the_deeper_move() {
    let folder = tempfile::tempdir().unwrap();
    let play = |depth| {
        let store = Store::open(folder.path().join("table")).unwrap();
        let player = Player::new(PlayerConfig::default(), 0);
        let mut player = player.with_learner(Learner::new(store, Settings::default()));
        player.play(&middlegame(), &Limits::depth(depth)).unwrap()
    };
    let (deep, shallow) = (play(10), play(6));
    assert_eq!((shallow.mv, shallow.source), (deep.mv, Source::Experience));
}

#[test]
fn an_imported_book_move_is_played_only_if_a_short_search_finds_nothing_clearly_better() {
    let game = Game::default();
    let a3 = game.position().parse_san("a3").unwrap();
    for (centipawns, is_played) in [(20, true), (-90, false)] {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(folder.path().join("table")).unwrap();
        let entry = Entry::new(a3, tabiya_eval::Score::cp(centipawns), 30);
        store.merge(&[Record { key: game.position().key(), entry }]).unwrap();
        let mut settings = Settings::default();
        settings.book = Some(tabiya_experience::Book::default());
        let player = Player::new(PlayerConfig::default(), 0);
        let mut player = player.with_learner(Learner::new(store, settings));
        let choice = player.play(&game, &Limits::nodes(30_000)).unwrap();
        assert_eq!((choice.source == Source::Experience, choice.mv == a3), (is_played, is_played));
    }
}
