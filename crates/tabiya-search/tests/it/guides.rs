use tabiya_board::{Game, Key, Move, Position};
use tabiya_eval::{Guide, RootAdvice, Score, Selectivity, StoredEntry, TableResult};
use tabiya_search::{Limits, Outcome};

use crate::{BACK_RANK, KIWIPETE, best_san, game, searcher};

#[derive(Clone, Default)]
pub(crate) struct Scripted {
    pub(crate) advice: Option<RootAdvice>,
    /// The result of every position with at most this many men.
    pub(crate) table: Option<(u32, TableResult)>,
    pub(crate) memory: Option<(Key, StoredEntry)>,
    pub(crate) selectivity: Selectivity,
    pub(crate) revision: usize,
}

impl Guide for Scripted {
    fn advise_root(&mut self, _: &Game, moves: &mut [RootAdvice]) {
        for root in moves {
            *root = self.advice.filter(|advice| advice.mv == root.mv).unwrap_or(*root);
        }
    }

    fn revision(&self) -> usize {
        self.revision
    }

    fn probe(&self, position: &Position) -> Option<TableResult> {
        self.table.filter(|&(men, _)| position.occupied().count() <= men).map(|(_, result)| result)
    }

    fn recall(&self, position: &Position) -> Option<StoredEntry> {
        self.memory.filter(|&(key, _)| key == position.key()).map(|(_, known)| known)
    }

    fn selectivity(&self, _: &Position, _: Score) -> Selectivity {
        self.selectivity
    }
}

fn guided(guide: Scripted, game: &Game, lines: usize) -> Outcome {
    let mut limits = Limits::depth(6);
    limits.lines = lines;
    searcher().with_guide(guide).search(game, &limits)
}

pub(crate) fn san(game: &Game, text: &str) -> Move {
    game.position().parse_san(text).unwrap()
}

#[test]
fn a_higher_rank_comes_first_with_its_known_score() {
    let game = game(BACK_RANK, "");
    let mut advice = RootAdvice::new(san(&game, "Kh1"));
    (advice.rank, advice.known) = (1, Some(Score::table_win_in(9)));
    let outcome = guided(Scripted { advice: Some(advice), ..Scripted::default() }, &game, 2);
    assert_eq!(best_san(&game, &outcome), "Kh1");
    assert_eq!(
        [outcome.score(), outcome.lines[1].score],
        [Score::table_win_in(9), Score::mate_in(1)]
    );
}

#[test]
fn a_bias_changes_the_choice_but_not_the_score_and_never_outweighs_a_mate() {
    let choose = |game: &Game, text, bias| {
        let mut advice = RootAdvice::new(san(game, text));
        advice.bias = bias;
        let outcome = guided(Scripted { advice: Some(advice), ..Scripted::default() }, game, 1);
        (best_san(game, &outcome), outcome.score())
    };
    let (chosen, score) = choose(&Game::default(), "Nh3", 500);
    assert!(chosen == "Nh3" && score.raw().abs() < 100);
    assert_eq!(choose(&game(BACK_RANK, ""), "Kh1", i32::MAX).0, "Rb8#");
}

#[test]
fn a_table_win_is_worth_a_rook() {
    let game = game("3k4/3p4/8/8/8/8/3R4/4K3 w - - 0 1", "");
    let outcome =
        guided(Scripted { table: Some((3, TableResult::Loss)), ..Scripted::default() }, &game, 1);
    assert_eq!(
        (best_san(&game, &outcome).as_str(), outcome.score()),
        ("Rxd7+", Score::table_win_in(1))
    );
    assert!(outcome.tbhits > 0);
}

#[test]
fn results_that_a_guide_takes_back_leave_the_transposition_table() {
    let (game, limits) = (game("3k4/3p4/8/8/8/8/3R4/4K3 w - - 0 1", ""), Limits::depth(6));
    let nodes_after_wrong_tables = |revision| {
        let wrong = Scripted { table: Some((3, TableResult::Loss)), ..Scripted::default() };
        let mut searcher = searcher().with_guide((Some(wrong), Scripted::default()));
        searcher.search(&game, &limits);
        searcher
            .set_guide((Some(Scripted { revision, ..Scripted::default() }), Scripted::default()));
        searcher.search(&game, &limits).nodes
    };
    let fresh = searcher().search(&game, &limits).nodes;
    assert_ne!(nodes_after_wrong_tables(0), fresh);
    assert_eq!(nodes_after_wrong_tables(1), fresh);
}

#[test]
fn a_deep_recollection_is_trusted_and_a_shallow_one_is_not() {
    let start = Game::default();
    let mut after = start.clone();
    after.play_san("a3").unwrap();
    let score_with = |depth| {
        let known = StoredEntry::new(san(&after, "h6"), Score::cp(-700), depth);
        let memory = Some((after.position().key(), known));
        guided(Scripted { memory, ..Scripted::default() }, &start, 1).score()
    };
    assert_eq!(score_with(30), Score::cp(700));
    assert!(score_with(0) < Score::cp(100));
}

#[test]
fn a_silent_guide_changes_nothing_and_a_careful_one_searches_more() {
    let game = game(KIWIPETE, "");
    let plain = searcher().search(&game, &Limits::depth(6)).nodes;
    assert_eq!(guided(Scripted::default(), &game, 1).nodes, plain);
    let cares: [fn(&mut Selectivity); 3] = [
        |it| (it.margin, it.quiet_depth) = (500, 2048),
        |it| it.lead_margin = 500,
        |it| it.root_depth = 8192,
    ];
    for care in cares {
        let mut guide = Scripted::default();
        care(&mut guide.selectivity);
        assert!(guided(guide.clone(), &game, 1).nodes > plain, "{:?}", guide.selectivity);
    }
    let mut guide = Scripted::default();
    guide.selectivity.forbid_null_move = true;
    assert_ne!(guided(guide, &game, 1).nodes, plain);
}

#[test]
fn advice_on_a_move_that_was_not_offered_is_ignored() {
    #[derive(Clone)]
    struct Meddler;

    impl Guide for Meddler {
        fn advise_root(&mut self, _: &Game, moves: &mut [RootAdvice]) {
            moves[0].mv = Position::start().parse_san("Nc3").unwrap();
            moves[0].rank = 1;
        }
    }

    let (game, limits) = (game(BACK_RANK, ""), Limits::depth(4));
    let outcome = searcher().with_guide(Meddler).search(&game, &limits);
    assert_eq!(outcome.lines, searcher().search(&game, &limits).lines);
}

#[test]
fn a_favoured_move_is_played_within_its_allowance_and_shows_the_positions_score() {
    let favouring = |fen: &str, favour, lines| {
        let game = game(fen, "");
        let mut advice = RootAdvice::new(san(&game, "Kh1"));
        advice.favour = favour;
        let outcome =
            guided(Scripted { advice: Some(advice), ..Scripted::default() }, &game, lines);
        (best_san(&game, &outcome), outcome.score().raw(), outcome.lines[0].own_score().raw())
    };
    // Kh1 lets the knight get away. That matters in a level game, but not in a won one.
    let level = "rr4k1/5ppp/8/1n6/P7/8/5PPP/2RR2K1 w - - 0 1";
    let won = "6k1/5pp1/8/1n6/P7/8/1P3PPP/1NN3K1 w - - 0 1";
    let (best, score, _) = favouring(won, 0, 1);
    assert_eq!([&best, &favouring(level, 150, 1).0, &favouring(won, 150, 2).0], ["axb5"; 3]);
    let (favourite, shown, own) = favouring(won, 150, 1);
    assert_eq!(favourite, "Kh1");
    assert!((shown - score).abs() <= 20, "{shown} for {score}");
    assert!(own < score - 100, "{own} for {score}");
    assert_eq!(favouring(BACK_RANK, 1000, 1).0, "Rb8#");
}
