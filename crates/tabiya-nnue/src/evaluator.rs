//! The evaluator that follows a search.

use std::fmt;
use std::sync::Arc;

use tabiya_board::cpu::{Cpu, Isa};
use tabiya_board::{Move, Position};
use tabiya_eval::{Evaluator, MAX_PLY, Score};

use crate::accumulator::{Fixed, Width};
use crate::explain::Explanation;
use crate::features::{Change, Orientation};
use crate::kernel::{Block, Kernel, with_kernel};
use crate::network::Network;
use crate::refresh::RefreshCache;

/// The frame that all plies beyond [`MAX_PLY`] share.
const SPARE: usize = MAX_PLY + 1;

/// Evaluates positions with a [`Network`], which its clones share.
///
/// A pushed move is only noted. The work is done when a score is asked for, starting from the
/// nearest position of the line that has been computed. Nothing allocates after construction.
///
/// More than [`MAX_PLY`] pushes are scored correctly, though more slowly, and a `pop` without a
/// `push` does nothing.
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_eval::{Evaluator, Score};
/// use tabiya_nnue::Nnue;
///
/// let mut nnue = Nnue::default();
/// let queen_up: Position = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1".parse()?;
/// assert!(nnue.evaluate_fresh(&queen_up) > Score::cp(500));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Nnue {
    network: Arc<Network>,
    isa: Isa,
    line: Line,
}

impl Nnue {
    /// An evaluator at the starting position.
    pub fn new(network: Arc<Network>) -> Self {
        let pair = 2 * network.layers.input.blocks();
        let line = Line {
            root: Position::start(),
            depth: 0,
            frames: [Frame::default(); SPARE + 1],
            accumulators: vec![Block::default(); (SPARE + 1) * pair].into(),
            with_threats: vec![Block::default(); pair].into(),
            cache: RefreshCache::new(&network.layers.input, network.buckets().kings()),
        };
        Self { network, isa: Isa::detect(), line }
    }

    /// Makes [`evaluate`](Evaluator::evaluate) use the kernel of `isa` instead of the best one.
    #[must_use]
    pub fn with_isa(self, isa: Isa) -> Self {
        Self { isa, ..self }
    }

    /// The network in use.
    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// Scores any position and shows what the score is made of. Pushed moves are left alone.
    pub fn explain(&self, position: &Position) -> Explanation {
        with_kernel!(self.isa, |kernel| Explanation::new(kernel, &self.network, position))
    }

    /// Picks code unrolled for the network's width, if it is a small one that repays that.
    #[inline(always)]
    fn evaluate_with(&mut self, kernel: impl Kernel, position: &Position) -> Score {
        let (line, network) = (&mut self.line, &*self.network);
        match network.layers.input.blocks() {
            2 => line.evaluate(kernel, Fixed::<2>, network, position),
            4 => line.evaluate(kernel, Fixed::<4>, network, position),
            8 => line.evaluate(kernel, Fixed::<8>, network, position),
            9 => line.evaluate(kernel, Fixed::<9>, network, position),
            blocks => line.evaluate(kernel, blocks, network, position),
        }
    }
}

impl Default for Nnue {
    /// An evaluator with the [embedded](Network::embedded) network.
    fn default() -> Self {
        Self::new(Arc::new(Network::embedded()))
    }
}

impl Evaluator for Nnue {
    fn evaluate(&mut self, position: &Position) -> Score {
        with_kernel!(self.isa, |kernel| self.evaluate_with(kernel, position))
    }

    #[inline(always)]
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        with_kernel!(cpu.isa(), |kernel| self.evaluate_with(kernel, position))
    }

    fn reset(&mut self, root: &Position) {
        self.line.root = *root;
        self.line.depth = 0;
        self.line.frames[0].views = None;
    }

    #[inline(always)]
    fn push(&mut self, before: &Position, mv: Move) {
        let line = &mut self.line;
        line.depth += 1;
        line.frames[line.depth.min(SPARE)] = Frame { change: Change::new(before, mv), views: None };
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.line.depth = self.line.depth.saturating_sub(1);
    }
}

impl fmt::Debug for Nnue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Nnue")
            .field("network", &self.network)
            .field("isa", &self.isa)
            .field("depth", &self.line.depth)
            .finish_non_exhaustive()
    }
}

/// The positions from the root to the current one.
#[derive(Clone)]
struct Line {
    root: Position,
    depth: usize,
    frames: [Frame; SPARE + 1],
    /// White's and Black's for each frame.
    accumulators: Box<[Block]>,
    /// A copy of one frame's accumulators, to which threats are added.
    with_threats: Box<[Block]>,
    cache: RefreshCache,
}

#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Frame {
    /// What the move that led here did.
    change: Change,
    /// The orientations that the frame's accumulators were computed in, once they have been.
    /// They need not be the ones that its kings call for, so `push` can ignore the kings.
    views: Option<[Orientation; 2]>,
}

impl Frame {
    /// Spelt out because comparing arrays is a call that is not always inlined.
    #[inline(always)]
    fn is_ready_in(&self, views: [Orientation; 2]) -> bool {
        matches!(self.views, Some([white, black]) if white == views[0] && black == views[1])
    }
}

impl Line {
    #[inline(always)]
    fn evaluate(
        &mut self,
        kernel: impl Kernel,
        width: impl Width,
        network: &Network,
        position: &Position,
    ) -> Score {
        kernel.run(
            #[inline(always)]
            || {
                let views = network.layers.input.views(position);
                let ply = self.depth.min(SPARE);
                if (1..SPARE).contains(&ply) && self.frames[ply - 1].is_ready_in(views) {
                    self.advance(kernel, width, network, ply, views);
                } else {
                    self.recover(kernel, width, network, ply, position, views);
                }
                let pair = 2 * width.blocks();
                let mut accumulators = &self.accumulators[ply * pair..][..pair];
                if let Some(threats) = &network.layers.input.threats {
                    let copy = &mut self.with_threats[..pair];
                    copy.copy_from_slice(accumulators);
                    threats.add_to(kernel, position, copy);
                    accumulators = copy;
                }
                let (side, men) = (position.side_to_move(), position.occupied().count() as usize);
                Score::cp(network.output.centipawns(kernel, width, accumulators, side, men))
            },
        )
    }

    /// Computes the frame `ply` when the one before is of no direct use. Kept out of line so
    /// that the usual path stays short.
    #[inline(never)]
    fn recover(
        &mut self,
        kernel: impl Kernel,
        width: impl Width,
        network: &Network,
        ply: usize,
        position: &Position,
        views: [Orientation; 2],
    ) {
        kernel.run(
            #[inline(always)]
            || {
                let (layer, blocks) = (&network.layers.input, width.blocks());
                let inherited = if (1..SPARE).contains(&ply) {
                    Some(self.catch_up(kernel, width, network, ply - 1))
                } else {
                    None
                };
                for (view, orientation) in views.into_iter().enumerate() {
                    let start = (2 * ply + view) * blocks;
                    let (earlier, target) = self.accumulators.split_at_mut(start);
                    if inherited.is_some_and(|inherited| inherited[view] == orientation) {
                        let parent = &earlier[start - 2 * blocks..];
                        let change = &self.frames[ply].change;
                        layer.on(kernel, width).advance(parent, target, change, [orientation]);
                    } else {
                        let sums =
                            self.cache.accumulator(kernel, width, layer, position, orientation);
                        target[..blocks].copy_from_slice(sums);
                    }
                }
                self.frames[ply].views = Some(views);
            },
        );
    }

    /// Computes the frames up to `ply` that were skipped, and returns their orientations.
    #[inline(always)]
    fn catch_up(
        &mut self,
        kernel: impl Kernel,
        width: impl Width,
        network: &Network,
        ply: usize,
    ) -> [Orientation; 2] {
        let mut base = ply;
        while base > 0 && self.frames[base].views.is_none() {
            base -= 1;
        }
        let views = match self.frames[base].views {
            Some(views) => views,
            None => self.compute_root(kernel, network),
        };
        for skipped in base..ply {
            self.advance(kernel, width, network, skipped + 1, views);
        }
        views
    }

    #[cold]
    #[inline(never)]
    fn compute_root(&mut self, kernel: impl Kernel, network: &Network) -> [Orientation; 2] {
        let root = self.root;
        let views = network.layers.input.views(&root);
        self.recover(kernel, network.layers.input.blocks(), network, 0, &root, views);
        views
    }

    /// Computes the frame `ply` from the one before, which is ready in `views`.
    #[inline(always)]
    fn advance(
        &mut self,
        kernel: impl Kernel,
        width: impl Width,
        network: &Network,
        ply: usize,
        views: [Orientation; 2],
    ) {
        let pair = 2 * width.blocks();
        let (parent, child) = self.accumulators[(ply - 1) * pair..][..2 * pair].split_at_mut(pair);
        let frame = &mut self.frames[ply];
        network.layers.input.on(kernel, width).advance(parent, child, &frame.change, views);
        frame.views = Some(views);
    }
}
