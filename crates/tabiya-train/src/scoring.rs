//! One search of self-play or labelling, corrected by the tablebases where they know better.

use tabiya_board::{Game, GameResult, Move, Position};
use tabiya_eval::{Score, TableResult};
use tabiya_search::{Control, Limits, Search, Signals, Stopwatch};
use tabiya_syzygy::{ProbeError, Tablebases};

use crate::player::Player;
use crate::run::Failure;

/// The least score of a position that the tablebases call won. Higher scores stay as they are,
/// since one flat score for every win would teach a network nothing about making progress.
const TABLE_WIN_FLOOR: Score = Score::cp(500);

/// An opening, two middlegames, a zugzwang, a mating attack and an ending with a promotion.
const SIGNATURE_POSITIONS: [&str; 6] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 b - - 0 9",
    "8/8/3k4/2pPp3/2P1P3/3K4/8/8 b - - 0 50",
    "8/8/8/4k3/8/8/8/KBN5 w - - 0 70",
    "8/1P4k1/8/8/1r6/6K1/5P2/1R6 b - - 30 60",
];

/// What a search found.
#[derive(Clone, Copy)]
pub(crate) struct Scored {
    pub(crate) best_move: Move,
    pub(crate) score: Score,
    /// The result of best play, if the tablebases have the position.
    pub(crate) exact: Option<GameResult>,
}

/// A player's search, with a hash table of its own.
pub(crate) struct Scorer<'a> {
    searcher: Box<dyn Search>,
    limits: Limits,
    tables: Option<&'a Tablebases>,
}

impl<'a> Scorer<'a> {
    pub(crate) fn new(player: &'a Player, limits: Limits) -> Result<Self, Failure> {
        Ok(Self { searcher: player.searcher()?, limits, tables: player.label_tables() })
    }

    /// Forgets earlier searches.
    pub(crate) fn clear(&mut self) {
        self.searcher.clear();
    }

    /// Searches the game's last position, unless it has no legal move. Within the tablebases, only
    /// moves that keep the result are considered.
    pub(crate) fn search(&mut self, game: &Game) -> Result<Option<Scored>, ProbeError> {
        let position = game.position();
        let exact = self.probe(position)?;
        self.limits.root_moves.clear();
        if exact.is_some() {
            for mv in position.legal_moves() {
                if self.probe(&position.play_unchecked(mv))? == exact {
                    self.limits.root_moves.push(mv);
                }
            }
        }
        let outcome = search(&mut *self.searcher, game, &self.limits);
        let score = match exact.map(GameResult::winner) {
            None => outcome.score(),
            Some(None) => Score::ZERO,
            Some(Some(winner)) if winner == position.side_to_move() => {
                outcome.score().max(TABLE_WIN_FLOOR)
            }
            Some(Some(_)) => outcome.score().min(-TABLE_WIN_FLOOR),
        };
        Ok(outcome.best_move().map(|best_move| Scored { best_move, score, exact }))
    }

    /// A damaged table is an error, since going on would make other shards under the same name.
    fn probe(&self, position: &Position) -> Result<Option<GameResult>, ProbeError> {
        let Some(tables) = self.tables else { return Ok(None) };
        let us = position.side_to_move();
        match tables.result(position) {
            Ok(TableResult::Win) => Ok(Some(GameResult::won_by(us))),
            Ok(TableResult::Loss) => Ok(Some(GameResult::won_by(!us))),
            Ok(_) => Ok(Some(GameResult::Draw)),
            Err(damage @ ProbeError::Unusable(_)) => Err(damage),
            Err(_) => Ok(None),
        }
    }
}

/// Tells builds apart by how they search, as a `bench` count does: a checksum of the moves, scores
/// and node counts of a few searches about as long as those of `nodes` a move.
pub(crate) fn search_signature(player: &Player, nodes: u64) -> Result<String, Failure> {
    let limits = Limits::nodes(nodes.saturating_mul(2).clamp(500, 20_000));
    let mut searcher = player.searcher()?;
    let mut checksum = crc32fast::Hasher::new();
    for fen in SIGNATURE_POSITIONS {
        let game = Game::from(fen.parse::<Position>()?);
        let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
        searcher.search_with(&game, &limits, control, &mut |report| {
            checksum.update(&report.nodes.to_le_bytes());
            checksum.update(&report.score().raw().to_le_bytes());
            checksum.update(&report.best_move().map_or(0, Move::to_bits).to_le_bytes());
        });
    }
    Ok(format!("{:08x}", checksum.finalize()))
}

fn search(searcher: &mut dyn Search, game: &Game, limits: &Limits) -> tabiya_search::Outcome {
    let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
    searcher.search_with(game, limits, control, &mut |_| {})
}
