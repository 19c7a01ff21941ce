//! Where self-play games start.

use rand::Rng;
use rand::seq::IndexedRandom;
use tabiya_board::{Color, Game, Piece, Position, Role, Setup};

use super::settings::Settings;
use crate::random::Random;
use crate::run::Failure;
use crate::scoring::Scorer;

/// Bounds the search for an opening when the settings let almost none pass.
const OPENING_ATTEMPTS: u32 = 1_000;

/// The men besides the kings in a random ending. Each entry is equally likely.
const ENDING_MEN: [usize; 8] = [1, 2, 2, 2, 3, 3, 4, 5];
/// Their roles, with their worth in pawns. Pawns are as common as in real endings.
const ENDING_ROLES: [(Role, i32); 11] = {
    use Role::{Bishop, Knight, Pawn, Queen, Rook};
    let (pawn, knight, bishop, rook) = ((Pawn, 1), (Knight, 3), (Bishop, 3), (Rook, 5));
    [pawn, pawn, pawn, pawn, knight, knight, bishop, bishop, rook, rook, (Queen, 9)]
};
/// A larger lead in material leaves nothing to learn.
const LARGEST_LEAD: i32 = 9;

/// Random plies from the start position or from double Chess960, which leave a balanced game.
pub(crate) fn random_opening(
    settings: &Settings,
    scorer: &mut Scorer<'_>,
    random: &mut Random,
) -> Result<Game, Failure> {
    let chess960 = random.random_ratio(settings.chess960_percent, 100);
    let plies = settings.random_plies + random.random_range(0..=1);
    for _ in 0..OPENING_ATTEMPTS {
        let Some(game) = random_plies(chess960, plies, random).map(Game::from) else { continue };
        let found = scorer.search(&game)?;
        if found.is_some_and(|found| found.score.raw().abs() <= settings.opening_limit) {
            return Ok(game);
        }
    }
    Err("no opening scores within the opening limit".into())
}

fn random_plies(chess960: bool, plies: u32, random: &mut Random) -> Option<Position> {
    let mut position = Position::start();
    if chess960 {
        let [white, black] = [(); 2].map(|()| random.random_range(0..960));
        position = Position::double_chess960(white, black)?;
    }
    for _ in 0..plies {
        position = position.play_unchecked(*position.legal_moves().choose(random)?);
    }
    Some(position)
}

/// Three to seven men on random squares, in a game that is not over.
pub(super) fn random_ending(random: &mut Random) -> Game {
    // Chosen once, or the smaller endings, which fail less often, would crowd out the others.
    let men = ENDING_MEN[random.random_range(0..ENDING_MEN.len())];
    loop {
        let game = scatter(men, random).map(Game::from);
        if let Some(game) = game.filter(|game| game.ending().is_none()) {
            return game;
        }
    }
}

fn scatter(men: usize, random: &mut Random) -> Option<Position> {
    let mut pieces = Color::ALL.map(|color| Piece::new(color, Role::King)).to_vec();
    let mut lead = 0;
    for _ in 0..men {
        let (color, &(role, worth)) = (*Color::ALL.choose(random)?, ENDING_ROLES.choose(random)?);
        pieces.push(Piece::new(color, role));
        lead += if color == Color::White { worth } else { -worth };
    }
    let mut setup = Setup::empty();
    setup.side_to_move = *Color::ALL.choose(random)?;
    for piece in pieces {
        if setup.board[random.random_range(0..64)].replace(piece).is_some() {
            return None;
        }
    }
    Position::try_from(setup)
        .ok()
        .filter(|position| !position.in_check() && lead.abs() <= LARGEST_LEAD)
}
