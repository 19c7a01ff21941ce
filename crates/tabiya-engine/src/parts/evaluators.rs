//! Tabiya's own evaluators. A new one needs a variant, an arm in `each!`, a name and a line in `Evaluators::chosen`.

use std::sync::Arc;

use tabiya_board::cpu::Cpu;
use tabiya_board::{Move, Position};
use tabiya_eval::{Evaluator, Score};
use tabiya_hce::{Hce, Weights};
use tabiya_nnue::{Network, Nnue};
use tabiya_protocol::{OptionSpec, OptionValue};

use super::Part;
use crate::{Console, Refusal};

pub(crate) const EVAL: &str = "Eval";
const EVAL_FILE: &str = "EvalFile";
const WEIGHTS_FILE: &str = "WeightsFile";

const NNUE: &str = "nnue";
const HCE: &str = "hce";

/// Any of Tabiya's evaluators, as one type, so that an engine compiles its search only once.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(
    clippy::large_enum_variant,
    reason = "there is one for each thread, and a box would cost every node a load"
)]
pub enum BuiltInEvaluator {
    /// A neural network.
    Nnue(Nnue),
    /// The hand-crafted evaluation.
    Hce(Hce),
}

macro_rules! each {
    ($value:expr, $evaluator:ident => $body:expr) => {
        match $value {
            BuiltInEvaluator::Nnue($evaluator) => $body,
            BuiltInEvaluator::Hce($evaluator) => $body,
        }
    };
}

impl BuiltInEvaluator {
    /// An account of the score of `position`, as a table for people.
    pub fn explain(&self, position: &Position) -> String {
        each!(self, evaluator => evaluator.explain(position).to_string())
    }
}

impl Evaluator for BuiltInEvaluator {
    fn evaluate(&mut self, position: &Position) -> Score {
        each!(self, evaluator => evaluator.evaluate(position))
    }

    #[inline(always)]
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        each!(self, evaluator => evaluator.evaluate_on(cpu, position))
    }

    fn reset(&mut self, root: &Position) {
        each!(self, evaluator => evaluator.reset(root));
    }

    #[inline(always)]
    fn push(&mut self, before: &Position, mv: Move) {
        each!(self, evaluator => evaluator.push(before, mv));
    }

    #[inline(always)]
    fn pop(&mut self) {
        each!(self, evaluator => evaluator.pop());
    }
}

/// The models that are loaded, and which of them plays.
pub(crate) struct Evaluators {
    kind: String,
    network: Arc<Network>,
    weights: Weights,
}

impl Evaluators {
    pub(crate) fn new() -> Result<Self, Refusal> {
        Ok(Self { kind: NNUE.into(), network: embedded_network()?, weights: Weights::default() })
    }

    pub(crate) fn chosen(&self) -> BuiltInEvaluator {
        match self.kind.as_str() {
            HCE => BuiltInEvaluator::Hce(Hce::new(self.weights.clone())),
            _ => BuiltInEvaluator::Nnue(Nnue::new(Arc::clone(&self.network))),
        }
    }

    /// Loading a file for an evaluator that is not playing is easily mistaken for switching to it.
    fn remind(&self, kind: &str, name: &str, console: &mut Console) {
        if self.kind != kind {
            console.say(format_args!("{name} takes effect when {EVAL} is {kind}"));
        }
    }
}

impl Part for Evaluators {
    fn options(&self) -> Vec<OptionSpec> {
        vec![
            OptionSpec::combo(EVAL, &self.kind, &[NNUE, HCE]),
            OptionSpec::text(EVAL_FILE, ""),
            OptionSpec::text(WEIGHTS_FILE, ""),
        ]
    }

    fn set_option(
        &mut self,
        name: &str,
        value: &OptionValue,
        console: &mut Console,
    ) -> Result<(), Refusal> {
        match (name, value.text()) {
            (EVAL_FILE, "") => self.network = embedded_network()?,
            (EVAL_FILE, path) => {
                self.network = Arc::new(Network::load(path)?);
                self.remind(NNUE, name, console);
            }
            (WEIGHTS_FILE, "") => self.weights = Weights::default(),
            (WEIGHTS_FILE, path) => {
                self.weights = Weights::load(path)?;
                self.remind(HCE, name, console);
            }
            (_, kind) => self.kind = kind.into(),
        }
        Ok(())
    }
}

#[cfg(own_network)]
fn embedded_network() -> Result<Arc<Network>, Refusal> {
    let network = Network::from_bytes(include_bytes!(env!("TABIYA_EVALFILE")));
    Ok(Arc::new(
        network.map_err(|error| format!("cannot use the network that was built in: {error}"))?,
    ))
}

#[cfg(not(own_network))]
#[expect(clippy::unnecessary_wraps, reason = "a network named at build time can be damaged")]
fn embedded_network() -> Result<Arc<Network>, Refusal> {
    Ok(Arc::new(Network::embedded()))
}
