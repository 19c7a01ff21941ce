//! A training position in 32 bytes.

use tabiya_board::{Bitboard, Color, Piece, Role, Square};

use crate::shard::Labelled;

/// A board never holds more.
pub(crate) const MAX_PIECES: usize = 32;

const OCCUPIED: usize = 0;
/// Four bits a piece, in the order of their squares: the role, plus [`OPPONENT`].
const CODES: usize = 8;
const SCORE: usize = 24;
/// In half points, or [`NO_RESULT`].
const RESULT: usize = 26;
/// The mover's king and then the other, each as its own side sees the board.
const KINGS: usize = 27;

const OPPONENT: usize = 8;
const NO_RESULT: u8 = 3;

/// A position that passed the filter, turned so that White is to move.
///
/// The layout is bulletformat's, which has no way to say that the result is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Sample(pub(crate) [u8; 32]);

impl Sample {
    pub(crate) fn new(labelled: &Labelled) -> Option<Self> {
        let score = labelled.target()? as i16;
        let position = &labelled.position;
        let us = position.side_to_move();
        let occupied = position.occupied();
        let occupied = if us == Color::White { occupied } else { occupied.flip_ranks() };

        let mut codes = 0u128;
        for (index, square) in occupied.into_iter().enumerate() {
            let piece = position.piece_at(square.relative_to(us))?;
            let code = piece.role().index() + OPPONENT * usize::from(piece.color() != us);
            codes |= (code as u128) << (4 * index);
        }

        let mut bytes = [0; 32];
        bytes[OCCUPIED..CODES].copy_from_slice(&occupied.0.to_le_bytes());
        bytes[CODES..SCORE].copy_from_slice(&codes.to_le_bytes());
        bytes[SCORE..RESULT].copy_from_slice(&score.to_le_bytes());
        bytes[RESULT] = labelled.result.map_or(NO_RESULT, |result| (2.0 * result.points(us)) as u8);
        [bytes[KINGS], bytes[KINGS + 1]] =
            [us, !us].map(|side| position.king(side).relative_to(side).index() as u8);
        Some(Self(bytes))
    }

    pub(crate) fn with_score(mut self, centipawns: i16) -> Self {
        self.0[SCORE..RESULT].copy_from_slice(&centipawns.to_le_bytes());
        self
    }

    #[inline(always)]
    fn field<const N: usize>(&self, offset: usize) -> [u8; N] {
        std::array::from_fn(|index| self.0[offset + index])
    }

    #[inline(always)]
    pub(crate) fn occupied(&self) -> Bitboard {
        Bitboard(u64::from_le_bytes(self.field(OCCUPIED)))
    }

    #[inline(always)]
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Piece, Square)> {
        let mut codes = u128::from_le_bytes(self.field(CODES));
        self.occupied().into_iter().map(move |square| {
            let code = codes as usize;
            codes >>= 4;
            let color = if code & OPPONENT == 0 { Color::White } else { Color::Black };
            (Piece::new(color, Role::from_index(code % OPPONENT).unwrap_or(Role::King)), square)
        })
    }

    /// White's king and Black's.
    #[inline(always)]
    pub(crate) fn kings(&self) -> [Square; 2] {
        let square = |byte: u8| Square::ALL[usize::from(byte & 63)];
        [square(self.0[KINGS]), square(self.0[KINGS + 1]).flip_rank()]
    }

    /// In centipawns, for the side to move.
    #[inline(always)]
    pub(crate) fn score(&self) -> f32 {
        i16::from_le_bytes(self.field(SCORE)).into()
    }

    /// The points that the side to move went on to win.
    #[inline(always)]
    pub(crate) fn result(&self) -> Option<f32> {
        (self.0[RESULT] != NO_RESULT).then(|| f32::from(self.0[RESULT]) / 2.0)
    }
}
