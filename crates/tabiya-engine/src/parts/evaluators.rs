//! Tabiya's own evaluators. A new one needs a variant, an arm in `each!`, a name and a line in `Evaluators::chosen`.

use std::fmt::Display;
use std::sync::Arc;

use tabiya_board::cpu::Cpu;
use tabiya_board::{Move, Position};
use tabiya_eval::{Blend, Evaluator, Score};
use tabiya_hce::{Hce, Weights};
use tabiya_logistic::Logistic;
use tabiya_nnue::{Network, Nnue};
use tabiya_protocol::{OptionSpec, OptionValue};

use super::Part;
use crate::{Console, Refusal};

pub(crate) const EVAL: &str = "Eval";
const EVAL_FILE: &str = "EvalFile";
const WEIGHTS_FILE: &str = "WeightsFile";
const LOGISTIC_FILE: &str = "LogisticFile";
const LOGISTIC_BLEND: &str = "Logistic Blend";

const NNUE: &str = "nnue";
const HCE: &str = "hce";
const LOGISTIC: &str = "logistic";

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
    /// The logistic evaluation.
    Logistic(Logistic),
    /// Another evaluator with a share of the logistic one.
    Blended(Blended),
}

/// What [`BuiltInEvaluator::blended`] makes.
#[derive(Clone, Debug)]
pub struct Blended(Box<Blend<BuiltInEvaluator, Logistic>>);

macro_rules! each {
    ($value:expr, $evaluator:ident => $body:expr) => {
        match $value {
            BuiltInEvaluator::Nnue($evaluator) => $body,
            BuiltInEvaluator::Hce($evaluator) => $body,
            BuiltInEvaluator::Logistic($evaluator) => $body,
            BuiltInEvaluator::Blended($evaluator) => $body,
        }
    };
}

impl BuiltInEvaluator {
    /// This evaluator with `share` of its score, from 0 to 1, taken from `logistic`.
    #[must_use]
    pub fn blended(self, logistic: Logistic, share: f32) -> Self {
        if share > 0.0 {
            Self::Blended(Blended(Box::new(Blend::new(self, logistic, share))))
        } else {
            self
        }
    }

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

impl Blended {
    fn explain(&self, position: &Position) -> impl Display {
        let (base, logistic, share) = self.0.parts();
        let (base, logistic) = (base.explain(position), logistic.explain(position));
        format!("{}\n\nBlended with {:.0}% of:\n{logistic}", base.trim_end(), 100.0 * share)
    }
}

/// Nothing here is inlined, so a search that does not blend holds one copy of the network's code and a few calls.
impl Evaluator for Blended {
    fn evaluate(&mut self, position: &Position) -> Score {
        self.0.evaluate(position)
    }

    #[inline(never)]
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        cpu.run(
            #[inline(always)]
            || self.0.evaluate_on(cpu, position),
        )
    }

    fn reset(&mut self, root: &Position) {
        self.0.reset(root);
    }

    #[inline(never)]
    fn push(&mut self, before: &Position, mv: Move) {
        self.0.push(before, mv);
    }

    #[inline(never)]
    fn pop(&mut self) {
        self.0.pop();
    }
}

/// The models that are loaded, and which of them plays.
pub(crate) struct Evaluators {
    kind: String,
    network: Arc<Network>,
    weights: Weights,
    logistic: Logistic,
    logistic_percent: i64,
}

impl Evaluators {
    pub(crate) fn new() -> Result<Self, Refusal> {
        Ok(Self {
            kind: NNUE.into(),
            network: embedded_network()?,
            weights: Weights::default(),
            logistic: Logistic::default(),
            logistic_percent: 0,
        })
    }

    pub(crate) fn chosen(&self) -> BuiltInEvaluator {
        let base = match self.kind.as_str() {
            LOGISTIC => return BuiltInEvaluator::Logistic(self.logistic.clone()),
            HCE => BuiltInEvaluator::Hce(Hce::new(self.weights.clone())),
            _ => BuiltInEvaluator::Nnue(Nnue::new(Arc::clone(&self.network))),
        };
        base.blended(self.logistic.clone(), self.logistic_percent as f32 / 100.0)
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
            OptionSpec::combo(EVAL, &self.kind, &[NNUE, HCE, LOGISTIC]),
            OptionSpec::text(EVAL_FILE, ""),
            OptionSpec::text(WEIGHTS_FILE, ""),
            OptionSpec::text(LOGISTIC_FILE, ""),
            OptionSpec::spin(LOGISTIC_BLEND, 0, 0..=100),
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
            (LOGISTIC_FILE, "") => self.logistic = Logistic::default(),
            (LOGISTIC_FILE, path) => {
                self.logistic = Logistic::load(path)?;
                if self.logistic_percent == 0 && self.kind != LOGISTIC {
                    console.say(format_args!(
                        "{name} takes effect when {EVAL} is {LOGISTIC} or {LOGISTIC_BLEND} is set"
                    ));
                }
            }
            (LOGISTIC_BLEND, _) => self.logistic_percent = value.number(),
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
