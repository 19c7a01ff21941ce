//! The 16 numbers that describe a position.

use std::fmt;

use tabiya_board::{Bitboard, Color, Piece, Position, Role, attacks};

macro_rules! features {
    ($($feature:ident $name:literal $meaning:literal,)*) => {
        /// One input of the model. A count is the mover's less the opponent's.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Feature { $(#[doc = $meaning] $feature,)* }

        impl Feature {
            /// Every feature, in the order of [`features`] and of the weights.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$feature,)*];

            /// The feature's name in a model file, such as `king_shield`.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$feature => $name,)* }
            }

            /// What the feature counts, in a sentence.
            pub const fn meaning(self) -> &'static str {
                match self { $(Self::$feature => $meaning,)* }
            }
        }
    };
}

features! {
    Bias "bias" "Always 1: having the move.",
    Pawns "pawns" "Pawns.",
    Knights "knights" "Knights.",
    Bishops "bishops" "Bishops.",
    Rooks "rooks" "Rooks.",
    Queens "queens" "Queens.",
    Center "center" "Attacks on d4, e4, d5 and e5, the king's aside.",
    Activity "activity" "Squares that knights, bishops, rooks and queens reach, safe from pawns.",
    KingShield "king_shield" "Own pawns up to two ranks ahead of the king, on its file and those beside it.",
    PawnStructure "pawn_structure" "Doubled and isolated pawns, each counting -1.",
    PassedPawns "passed_pawns" "Passed pawns, from 1 on the second rank to 6 on the seventh.",
    Tempo "tempo" "Enemy pieces that must lose a move, being attacked by a lesser one.",
    Phase "phase" "The pieces left, from 0 with only kings and pawns to 1 at the start.",
    PawnsByPhase "pawns_by_phase" "Pawns times the phase.",
    RooksByPhase "rooks_by_phase" "Rooks times the phase.",
    QueensByPhase "queens_by_phase" "Queens times the phase.",
}

impl Feature {
    /// How many features there are.
    pub const COUNT: usize = 16;
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

const CENTER: Bitboard = Bitboard(0x0000_0018_1800_0000);
/// Each piece with its worth in pawns, which the phase adds up.
const PIECES: [(Role, u32); 4] =
    [(Role::Knight, 3), (Role::Bishop, 3), (Role::Rook, 5), (Role::Queen, 9)];
const OPENING_WORTH: u32 = 62;

/// The features of `position` for the side to move, in the order of [`Feature::ALL`].
/// Swapping the colours changes none of them.
#[inline(always)]
pub fn features(position: &Position) -> [f32; Feature::COUNT] {
    let us = position.side_to_move();
    let (ours, theirs) = (counts(position, us), counts(position, !us));
    let worth: u32 = PIECES.iter().map(|&(role, each)| each * position.by_role(role).count()).sum();
    let phase = worth.min(OPENING_WORTH) as f32 / OPENING_WORTH as f32;

    let mut values = [0.0; Feature::COUNT];
    for ((value, ours), theirs) in values.iter_mut().zip(ours).zip(theirs) {
        *value = (ours - theirs) as f32;
    }
    values[Feature::Bias as usize] = 1.0;
    values[Feature::Phase as usize] = phase;
    values[Feature::PawnsByPhase as usize] = values[Feature::Pawns as usize] * phase;
    values[Feature::RooksByPhase as usize] = values[Feature::Rooks as usize] * phase;
    values[Feature::QueensByPhase as usize] = values[Feature::Queens as usize] * phase;
    values
}

/// One side's part of the features that are counts.
#[inline(always)]
fn counts(position: &Position, us: Color) -> [i32; Feature::COUNT] {
    let mut counts = [0; Feature::COUNT];
    let mut add = |feature: Feature, squares: Bitboard| {
        counts[feature as usize] += squares.count() as i32;
    };
    let (pawns, enemy_pawns) = (position.pieces(us, Role::Pawn), position.pieces(!us, Role::Pawn));
    let enemy = |role| position.pieces(!us, role);
    let majors = enemy(Role::Rook) | enemy(Role::Queen);
    let safe = !position.by_color(us) & !attacks::pawns(!us, enemy_pawns);

    add(Feature::Pawns, pawns);
    add(Feature::Center, pawns.forward(us).east() & CENTER);
    add(Feature::Center, pawns.forward(us).west() & CENTER);
    let mut harried =
        attacks::pawns(us, pawns) & (enemy(Role::Knight) | enemy(Role::Bishop) | majors);
    for (role, feature, prey) in [
        (Role::Knight, Feature::Knights, majors),
        (Role::Bishop, Feature::Bishops, majors),
        (Role::Rook, Feature::Rooks, enemy(Role::Queen)),
        (Role::Queen, Feature::Queens, Bitboard::EMPTY),
    ] {
        add(feature, position.pieces(us, role));
        for square in position.pieces(us, role) {
            let reach = attacks::of(Piece::new(us, role), square, position.occupied());
            add(Feature::Center, reach & CENTER);
            add(Feature::Activity, reach & safe);
            harried |= reach & prey;
        }
    }
    add(Feature::Tempo, harried);
    let front = widened(position.pieces(us, Role::King)).forward(us);
    add(Feature::KingShield, pawns & (front | front.forward(us)));

    let files = pawns | pawns.ahead(us) | pawns.ahead(!us);
    let isolated = pawns & !(files.east() | files.west());
    let doubled = pawns & pawns.ahead(!us);
    counts[Feature::PawnStructure as usize] = -((isolated.count() + doubled.count()) as i32);
    for passed in pawns & !doubled & !widened(enemy_pawns.ahead(!us)) {
        counts[Feature::PassedPawns as usize] += passed.relative_to(us).rank().index() as i32;
    }
    counts
}

#[inline(always)]
fn widened(squares: Bitboard) -> Bitboard {
    squares | squares.east() | squares.west()
}
