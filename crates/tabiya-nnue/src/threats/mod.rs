//! Threat inputs: what the men attack, defend and pin.
//!
//! A network that sees only pieces on squares needs billions of positions to work these out. Given
//! as inputs they are learnt from a few million. One move can change any of them, so they are found
//! anew for each score, and feed only the last [`THREAT_NEURONS`] neurons.

mod board;
mod inputs;
mod layer;

use tabiya_board::{Color, Piece, Square};

pub(crate) use self::board::Board;
use self::inputs::Sink;
pub(crate) use self::layer::ThreatLayer;
use crate::limits::WIDTH_STEP;

/// The number of threat inputs: each fact once for the viewer and once for the opponent.
pub const THREAT_INPUTS: usize = 2 * inputs::FACTS;
/// The neurons of each view that take threat inputs. They are the last of the hidden layer.
pub const THREAT_NEURONS: usize = WIDTH_STEP;
pub(crate) const THREAT_WEIGHTS: usize = THREAT_INPUTS * THREAT_NEURONS;
/// The most threat inputs that 32 men switch on: two a man, and for each side 16 pins and four more.
pub const MAX_THREATS: usize = 2 * 30 + 2 * (16 + 4);
/// What a trainer should clip threat weights to, so that [`MAX_THREATS`] of them fit an accumulator.
pub const THREAT_WEIGHT_LIMIT: f32 = 0.6;

/// Calls `visit` with each threat input that `men` switch on, as White and as Black see it. An
/// input may come several times, and counts each time.
///
/// ```
/// use tabiya_board::Position;
///
/// let position = Position::start();
/// let men = position.piece_map().map(|(square, piece)| (piece, square));
/// let (mut white, mut black) = (Vec::new(), Vec::new());
/// tabiya_nnue::threat_inputs(men, |[for_white, for_black]| {
///     white.push(for_white);
///     black.push(for_black);
/// });
///
/// // The position is symmetric, so both players see the same.
/// white.sort();
/// black.sort();
/// assert_eq!(white, black);
/// ```
#[inline(always)]
pub fn threat_inputs(
    men: impl IntoIterator<Item = (Piece, Square)>,
    visit: impl FnMut([usize; 2]),
) {
    inputs::find(&men.into_iter().collect(), &mut Visitor(visit));
}

struct Visitor<F>(F);

impl<F: FnMut([usize; 2])> Sink for Visitor<F> {
    #[inline(always)]
    fn add(&mut self, side: Color, fact: usize) {
        self.0([2 * fact + side.index(), 2 * fact + (!side).index()]);
    }
}
