//! When a position's score depends on how the game reached it, of which a key says nothing.

use tabiya_board::Game;

/// From this halfmove clock on, a search sees the fifty-move rule.
pub(crate) const LATE_HALFMOVE: u32 = 70;

/// Whether a draw by repetition or by the fifty-move rule is so near that the game's last position
/// is not worth what it is in other games.
pub(crate) fn depends_on_history(game: &Game) -> bool {
    let clock = game.position().halfmove_clock();
    let recent = game.positions().iter().rev().take(clock as usize + 1);
    clock >= LATE_HALFMOVE
        || recent.clone().enumerate().any(|(back, position)| {
            recent.clone().skip(back + 1).any(|earlier| earlier.key() == position.key())
        })
}
