//! What a network's score is made of.

use std::fmt;

use tabiya_board::{Color, Piece, Position, Role, Square};
use tabiya_eval::Score;

use crate::features::{Feature, pieces};
use crate::kernel::Kernel;
use crate::layers::Layers;
use crate::network::Network;
use crate::output::OutputLayer;
use crate::threats::Board;

/// A network's opinion of a position, from [`Nnue::explain`](crate::Nnue::explain).
///
/// It displays as a few lines of text around a board.
///
/// ```
/// use tabiya_board::{Position, Square};
/// use tabiya_nnue::Nnue;
///
/// let explanation = Nnue::default().explain(&Position::start());
/// let queen = explanation.pieces.iter().find(|worth| worth.square == Square::D1);
/// assert!(queen.is_some_and(|worth| worth.centipawns > 500));
/// println!("{explanation}");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The evaluation, for the side to move.
    pub score: Score,
    /// The evaluation if only the output trained on search scores counted.
    pub score_head: Score,
    /// The evaluation if only the output trained on game results counted.
    pub result_head: Score,
    /// The player whom those three scores are for.
    pub side_to_move: Color,
    /// Every piece but the kings, from a1 to h8.
    pub pieces: Vec<PieceWorth>,
    /// The instruction set that computed all this.
    pub kernel: &'static str,
    /// The network, described as it displays.
    pub network: String,
    kings: [Square; 2],
}

/// What a network thinks of one piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PieceWorth {
    /// The piece.
    pub piece: Piece,
    /// Where it stands.
    pub square: Square,
    /// The centipawns by which its owner's evaluation falls if it is taken off the board.
    pub centipawns: i32,
}

impl Explanation {
    pub(crate) fn new(kernel: impl Kernel, network: &Network, position: &Position) -> Self {
        let side_to_move = position.side_to_move();
        let Layers { buckets, input, heads, dialect } = &network.layers;
        let blocks = input.blocks();
        // Inputs are removed, not pieces, since the position that remains may be illegal.
        let evaluate = |output: &OutputLayer, without: Option<Square>| {
            let men = || pieces(position).filter(move |&(_, square)| Some(square) != without);
            let views = input.views(position).map(|orientation| {
                let features: Vec<Feature> = men()
                    .map(|(piece, square)| Feature::new(piece, square).seen(orientation))
                    .collect();
                let mut sums = input.biases.to_vec();
                input.on(kernel, blocks).adjust(&mut sums, &features, &[]);
                sums
            });
            let mut accumulators = views.concat();
            if let Some(threats) = &input.threats {
                threats.add_to(kernel, men().collect::<Board>(), &mut accumulators);
            }
            Score::cp(output.centipawns(kernel, blocks, &accumulators, side_to_move, men().count()))
        };

        let score = evaluate(&network.output, None);
        let [score_head, result_head] = [0.0, 1.0]
            .map(|share| evaluate(&OutputLayer::fold(heads, buckets, *dialect, share), None));
        let pieces = pieces(position)
            .filter(|(piece, _)| piece.role() != Role::King)
            .map(|(piece, square)| {
                let loss = score.raw() - evaluate(&network.output, Some(square)).raw();
                let centipawns = if piece.color() == side_to_move { loss } else { -loss };
                PieceWorth { piece, square, centipawns }
            })
            .collect();
        Self {
            score,
            score_head,
            result_head,
            side_to_move,
            pieces,
            kernel: kernel.isa().name(),
            network: network.to_string(),
            kings: Color::ALL.map(|color| position.king(color)),
        }
    }

    fn cell(&self, square: Square) -> String {
        if let Some(worth) = self.pieces.iter().find(|worth| worth.square == square) {
            format!("{} {:.2}", worth.piece, f64::from(worth.centipawns) / 100.0)
        } else if let Some(color) =
            Color::ALL.into_iter().find(|color| self.kings[color.index()] == square)
        {
            Piece::new(color, Role::King).to_string()
        } else {
            ".".to_owned()
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "Network: {}", self.network)?;
        writeln!(out, "Kernel:  {}\n", self.kernel)?;
        writeln!(out, "Pawns that each piece's owner would lose without it:\n")?;
        for squares in Square::ALL.chunks(8).rev() {
            let cells: Vec<String> =
                squares.iter().map(|&square| format!("{:8}", self.cell(square))).collect();
            writeln!(out, "{}  {}", squares[0].rank(), cells.join(" ").trim_end())?;
        }
        writeln!(out, "   a        b        c        d        e        f        g        h\n")?;
        writeln!(out, "Score head:  {}", self.score_head)?;
        writeln!(out, "Result head: {}", self.result_head)?;
        write!(out, "Evaluation:  {} for {}, the side to move", self.score, self.side_to_move)
    }
}
