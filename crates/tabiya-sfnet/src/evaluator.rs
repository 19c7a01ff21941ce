//! The evaluator that follows a search.

use std::fmt;
use std::sync::Arc;

use tabiya_board::cpu::Isa;
use tabiya_board::{Color, Move, Position, Role};
use tabiya_eval::{Evaluator, Score};

use crate::accumulators::AccumulatorStack;
use crate::architecture::Family;
use crate::explanation::Explanation;
use crate::kernel::{AnyKernel, Kernel, with_kernel};
use crate::layers::Activations;
use crate::network::Network;
use crate::scale::Outputs;

/// Evaluates positions with one of Stockfish's [`Network`]s, which its clones share.
///
/// A pushed move is only noted. The work is done when a score is asked for, starting from the
/// nearest position of the line that has been computed. Nothing allocates after construction.
///
/// An evaluation takes far longer than a call, so the evaluator is not inlined into a search. It
/// chooses its own SIMD kernel when it is made.
///
/// ```no_run
/// use std::sync::Arc;
///
/// use tabiya_board::Position;
/// use tabiya_eval::Evaluator;
/// use tabiya_sfnet::{Network, Sfnet};
///
/// // The two networks of Stockfish 18.
/// let large = Arc::new(Network::load("nn-c288c895ea92.nnue")?);
/// let small = Arc::new(Network::load("nn-37f18f62d772.nnue")?);
/// let mut evaluator = Sfnet::new(large).with_small(small);
/// println!("{}", evaluator.evaluate_fresh(&Position::start()));
/// # Ok::<(), tabiya_sfnet::LoadError>(())
/// ```
#[derive(Clone)]
pub struct Sfnet {
    kernel: AnyKernel,
    main: Box<Inference>,
    small: Option<Box<Inference>>,
}

impl Sfnet {
    /// An evaluator with the best kernel that the processor runs.
    pub fn new(network: Arc<Network>) -> Self {
        Self { kernel: AnyKernel::new(Isa::detect()), main: Inference::new(network), small: None }
    }

    /// Saves time as Stockfish 17 and 18 do: when one side is well ahead in material, `small` gives
    /// the score, unless it finds the position nearly level.
    #[must_use]
    pub fn with_small(self, small: Arc<Network>) -> Self {
        Self { small: Some(Inference::new(small)), ..self }
    }

    /// Uses the best kernel within `isa` instead. All kernels give the same results.
    #[must_use]
    pub fn with_isa(self, isa: Isa) -> Self {
        Self { kernel: AnyKernel::new(isa), ..self }
    }

    /// The main network.
    pub fn network(&self) -> &Arc<Network> {
        &self.main.network
    }

    /// The small network, if there is one.
    pub fn small_network(&self) -> Option<&Arc<Network>> {
        self.small.as_ref().map(|small| &small.network)
    }

    /// The kernel in use: `scalar`, `avx2`, `avx512-vnni` or `neon`.
    pub fn kernel_name(&self) -> &'static str {
        self.kernel.name()
    }

    /// The main network's raw outputs. Any position may be given, but the one that the pushed moves
    /// led to is the quickest.
    pub fn outputs(&mut self, position: &Position) -> Outputs {
        self.main.outputs(self.kernel, position)
    }

    /// Scores any position and shows what the score is made of. Pushed moves are left alone.
    pub fn explain(&self, position: &Position) -> Explanation {
        let mut copy = self.clone();
        Explanation {
            score: copy.evaluate_fresh(position),
            side_to_move: position.side_to_move(),
            network: self.network().to_string(),
            outputs: copy.outputs(position),
            small: self.small_network().map(ToString::to_string).zip(copy.small_outputs(position)),
            kernel: self.kernel_name(),
        }
    }

    /// The small network's outputs, if they are to give the score.
    fn small_outputs(&mut self, position: &Position) -> Option<Outputs> {
        let small = self.small.as_mut().filter(|_| is_lopsided(position))?;
        let outputs = small.outputs(self.kernel, position);
        is_clear(outputs, self.main.network.family()).then_some(outputs)
    }
}

impl Evaluator for Sfnet {
    #[inline(never)]
    fn evaluate(&mut self, position: &Position) -> Score {
        self.small_outputs(position).unwrap_or_else(|| self.outputs(position)).score()
    }

    #[inline(never)]
    fn reset(&mut self, _root: &Position) {
        self.main.accumulators.reset();
        if let Some(small) = &mut self.small {
            small.accumulators.reset();
        }
    }

    #[inline(never)]
    fn push(&mut self, before: &Position, mv: Move) {
        self.main.network.transformer.prefetch_move(before, mv);
        self.main.accumulators.push(before);
        if let Some(small) = &mut self.small {
            small.accumulators.push(before);
        }
    }

    #[inline(never)]
    fn pop(&mut self) {
        self.main.accumulators.pop();
        if let Some(small) = &mut self.small {
            small.accumulators.pop();
        }
    }
}

impl fmt::Debug for Sfnet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Sfnet")
            .field("network", self.network())
            .field("small", &self.small_network())
            .field("kernel", &self.kernel_name())
            .finish_non_exhaustive()
    }
}

/// Whether the material is uneven enough to ask the small network, in Stockfish's units.
fn is_lopsided(position: &Position) -> bool {
    const WORTHS: [i32; 5] = [208, 781, 825, 1276, 2538];
    let count = |color, role| position.pieces(color, role).count() as i32;
    let lead = |(role, worth): (Role, i32)| {
        worth * (count(Color::White, role) - count(Color::Black, role))
    };
    Role::ALL.into_iter().zip(WORTHS).map(lead).sum::<i32>().abs() > 962
}

/// Whether the small network's verdict is far enough from level to stand. The thresholds are those
/// of Stockfish 17.1 and 18.
fn is_clear(small: Outputs, main: Family) -> bool {
    let blend = (125 * i64::from(small.psqt / 16) + 131 * i64::from(small.positional / 16)) / 128;
    blend.abs() >= if main == Family::Pieces { 236 } else { 277 }
}

/// A network, with all that one thread needs to run it.
#[derive(Clone)]
struct Inference {
    network: Arc<Network>,
    accumulators: AccumulatorStack,
    activations: Activations,
}

impl Inference {
    fn new(network: Arc<Network>) -> Box<Self> {
        let accumulators = AccumulatorStack::new(&network.transformer);
        Box::new(Self { accumulators, activations: Activations::new(network.width()), network })
    }

    #[inline(never)]
    fn outputs(&mut self, kernel: AnyKernel, position: &Position) -> Outputs {
        with_kernel!(kernel, |kernel| kernel.run(
            #[inline(always)]
            || self.outputs_inline(kernel, position)
        ))
    }

    #[inline(always)]
    fn outputs_inline(&mut self, kernel: impl Kernel, position: &Position) -> Outputs {
        let network = &*self.network;
        let bucket = (position.occupied().count() as usize - 1) / 4;
        let [(ours, our_psqt), (theirs, their_psqt)] =
            self.accumulators.get(kernel, &network.transformer, position);
        Outputs {
            psqt: our_psqt[bucket].wrapping_sub(their_psqt[bucket]) / 2,
            positional: network.stacks[bucket].forward(
                kernel,
                [ours, theirs],
                &mut self.activations,
            ),
        }
    }
}
