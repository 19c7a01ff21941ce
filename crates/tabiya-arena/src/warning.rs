//! Checks on what engines say while they search.

use std::fmt;

use tabiya_board::{Game, Move};
use tabiya_eval::Bound;
use tabiya_protocol::uci::Info;
use tabiya_protocol::{MoveText, ScoreText};

use crate::text::printable;

/// Something wrong in an engine's output that does not cost it the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// A PV has an illegal move.
    IllegalPv,
    /// A PV goes on after mate, stalemate, threefold repetition or the fifty-move rule.
    PvPastEnd,
    /// The PV of an exact `mate n` is not a mate in exactly that many moves.
    IncompleteMatePv,
    /// `bestmove` is not the first move of the last PV, whose score was exact.
    BestMoveNotInPv,
    /// Both engines claim to be mating, or both to be mated.
    ConflictingMates,
}

impl fmt::Display for WarningKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::IllegalPv => "illegal move in a PV",
            Self::PvPastEnd => "PV continues after the game's end",
            Self::IncompleteMatePv => "mate score without a PV to that mate",
            Self::BestMoveNotInPv => "bestmove does not start the last PV",
            Self::ConflictingMates => "mate score contradicts the opponent's",
        })
    }
}

/// A fault, and what is needed to reproduce it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The engine.
    pub player: String,
    /// The fault.
    pub kind: WarningKind,
    /// The position searched.
    pub fen: String,
    /// The `info` line at fault.
    pub info: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { player, kind, fen, info } = self;
        write!(f, "{player}: {kind}\n  position fen {fen}\n  {info}")
    }
}

/// Watches one search, and keeps the first fault of each kind.
#[derive(Default)]
pub(crate) struct PvChecker {
    faults: Vec<(WarningKind, String)>,
    /// The latest best line, if its score was exact.
    best_line: Option<Info>,
}

impl PvChecker {
    /// Checks a line. `game` is used to replay the PV and is left as it was.
    pub(crate) fn check(&mut self, game: &mut Game, info: &Info) {
        let length = game.moves().len();
        let fault = replay(game, &info.pv).err().or_else(|| check_mate(game, info));
        while game.moves().len() > length {
            game.undo();
        }
        if let Some(kind) = fault {
            self.note(kind, info);
        }
        if info.multipv.is_none_or(|rank| rank <= 1)
            && (info.score.is_some() || !info.pv.is_empty())
        {
            let is_exact = info.score.is_none_or(|(_, bound)| bound == Bound::Exact);
            self.best_line = is_exact.then(|| info.clone());
        }
    }

    /// Checks the move against the last PV, and its score against the opponent's last.
    pub(crate) fn conclude(&mut self, game: &Game, played: Move, opponent: Option<ScoreText>) {
        let Some(info) = self.best_line.take() else { return };
        if info.pv.first().is_some_and(|first| first.to_move(game.position()) != Ok(played)) {
            self.note(WarningKind::BestMoveNotInPv, &info);
        }
        if let (Some((ScoreText::Mate(ours), _)), Some(ScoreText::Mate(theirs))) =
            (info.score, opponent)
            && (ours > 0) == (theirs > 0)
        {
            self.note(WarningKind::ConflictingMates, &info);
        }
    }

    pub(crate) fn into_warnings(self, player: &str, game: &Game) -> impl Iterator<Item = Warning> {
        self.faults.into_iter().map(move |(kind, info)| Warning {
            player: player.to_owned(),
            kind,
            fen: game.position().to_string(),
            info,
        })
    }

    fn note(&mut self, kind: WarningKind, info: &Info) {
        if self.faults.iter().all(|&(seen, _)| seen != kind) {
            // Without its statistics, even a long PV fits in what is shown.
            let mut brief = Info::default();
            (brief.depth, brief.score, brief.pv) = (info.depth, info.score, info.pv.clone());
            self.faults.push((kind, printable(&brief.to_string())));
        }
    }
}

fn replay(game: &mut Game, pv: &[MoveText]) -> Result<(), WarningKind> {
    for text in pv {
        // Dead positions are left out: few engines know them all, and such a PV misleads nobody.
        if game.position().halfmove_clock() >= 100 || game.occurrences() >= 3 {
            return Err(WarningKind::PvPastEnd);
        }
        if game.play_uci(text.as_str()).is_err() {
            let is_over = !game.position().has_legal_move();
            return Err(if is_over { WarningKind::PvPastEnd } else { WarningKind::IllegalPv });
        }
    }
    Ok(())
}

/// `game` stands at the end of the PV.
fn check_mate(game: &Game, info: &Info) -> Option<WarningKind> {
    let Some((ScoreText::Mate(moves), Bound::Exact)) = info.score else { return None };
    let plies = 2 * u64::from(moves.unsigned_abs()) - u64::from(moves > 0);
    let is_complete = info.pv.len() as u64 == plies && game.position().is_checkmate();
    (!is_complete).then_some(WarningKind::IncompleteMatePv)
}
