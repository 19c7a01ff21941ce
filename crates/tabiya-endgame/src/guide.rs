//! Exact play at the root, where a static score is not enough.

use tabiya_board::{Game, Position, Role};
use tabiya_eval::{Guide, RootAdvice, Score};

use crate::ending::{Ending, KNOWN_WIN};
use crate::kbnk::{self, Placement};

/// Ranks the root moves of KBNK by their exact distance to mate, for either side.
///
/// The distance is not given as a static score: a search would then prefer the lines that it
/// extends, which look nearer to mate only because they are longer. The table of 6 MB is computed
/// when a game first reaches the ending, and a lone king cannot win on time meanwhile.
///
/// ```
/// use tabiya_board::{Game, Position};
/// use tabiya_endgame::{EndgameGuide, WithEndgames};
/// use tabiya_nnue::Nnue;
/// use tabiya_search::{Limits, Searcher};
///
/// let mut game = Game::from("8/8/8/3k4/8/8/8/1NB1K3 w - - 0 1".parse::<Position>()?);
/// let mut searcher = Searcher::new(WithEndgames(Nnue::default())).with_guide(EndgameGuide);
/// while let Some(mv) = searcher.search(&game, &Limits::depth(1)).best_move() {
///     game.play(mv)?;
/// }
/// assert!(game.position().is_checkmate() && game.moves().len() < 66);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct EndgameGuide;

impl Guide for EndgameGuide {
    fn advise_root(&mut self, game: &Game, moves: &mut [RootAdvice]) {
        let root = Ending::of(game.position());
        if kbnk_placement(root).is_none() {
            return;
        }
        let sign = if root.is_strong_to_move() { 1 } else { -1 };
        for advice in moves {
            let Ok(next) = root.position.play(advice.mv) else { continue };
            let plies = plies_to_mate(game, &next);
            let nearness = plies.map_or(0, |plies| 1 + kbnk::MAX_PLIES - plies);
            // A mate that the fifty-move rule would forestall is still played for.
            let is_in_time = plies.is_some_and(|plies| {
                plies == 0 || next.halfmove_clock().saturating_add_signed(plies) <= 100
            });
            let score = if is_in_time { KNOWN_WIN + root.lead() + 5 * nearness } else { 0 };
            advice.rank = sign * nearness;
            advice.known = advice.known.or(Some(Score::cp(sign * score)));
        }
    }
}

/// From `next`, a position one move after the end of `game`, unless it is a draw.
fn plies_to_mate(game: &Game, next: &Position) -> Option<i32> {
    let times_seen = game.positions().iter().filter(|seen| seen.key() == next.key()).count();
    let ending = Ending::of(next);
    let men = kbnk_placement(ending).filter(|_| times_seen < 2)?;
    kbnk::plies_to_mate(men, ending.weak_king, ending.is_strong_to_move())
}

fn kbnk_placement(ending: Ending<'_>) -> Option<Placement> {
    let (bishop, knight) = (ending.men(Role::Bishop).first()?, ending.men(Role::Knight).first()?);
    let placement = Placement { king: ending.strong_king, bishop, knight };
    (ending.position.occupied().count() == 4).then_some(placement)
}
