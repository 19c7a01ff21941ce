//! The options that choose an evaluator and its files.

use tabiya_player::{AnyNetwork, EvalKind, Evaluation};
use tabiya_protocol::{OptionSpec, OptionValue};

use super::part::Part;
use crate::console::Console;
use crate::error::Refusal;

pub(crate) const EVAL: &str = "Eval";
const LOGISTIC_BLEND: &str = "Logistic Blend";
const SMALL_NETWORK: &str = "EvalFileSmall";
const FILES: [(&str, EvalKind); 3] = [
    ("EvalFile", EvalKind::Nnue),
    ("WeightsFile", EvalKind::Hce),
    ("LogisticFile", EvalKind::Logistic),
];

pub(crate) struct Evaluators {
    pub(crate) evaluation: Evaluation,
    /// What an empty path goes back to.
    embedded: Evaluation,
}

impl Evaluators {
    pub(crate) fn new() -> Result<Self, Refusal> {
        let embedded = embedded()?;
        Ok(Self { evaluation: embedded.clone(), embedded })
    }

    /// Loading a file for an evaluator that is not playing is easily mistaken for switching to it.
    fn remind(&self, name: &str, kind: EvalKind, console: &mut Console) {
        let can_blend = kind == EvalKind::Logistic;
        if self.evaluation.kind != kind && !(can_blend && self.evaluation.logistic_share > 0.0) {
            let or_blend =
                if can_blend { format!(" or {LOGISTIC_BLEND} is set") } else { String::new() };
            console.say(format_args!("{name} takes effect when {EVAL} is {kind}{or_blend}"));
        }
    }
}

impl Part for Evaluators {
    fn options(&self) -> Vec<OptionSpec> {
        let kinds = EvalKind::ALL.map(EvalKind::name);
        let mut options = vec![OptionSpec::combo(EVAL, self.evaluation.kind.name(), &kinds)];
        options.extend(FILES.map(|(name, _)| OptionSpec::text(name, "")));
        options.push(OptionSpec::text(SMALL_NETWORK, ""));
        options.push(OptionSpec::spin(LOGISTIC_BLEND, 0, 0..=100));
        options
    }

    fn set_option(
        &mut self,
        name: &str,
        value: &OptionValue,
        console: &mut Console,
    ) -> Result<(), Refusal> {
        match (FILES.iter().find(|(option, _)| *option == name), value.text()) {
            (Some(&(_, kind)), "") => self.evaluation.restore(kind, &self.embedded),
            (Some(&(_, kind)), path) => {
                self.evaluation.load(kind, path.as_ref())?;
                self.remind(name, kind, console);
            }
            (None, "") if name == SMALL_NETWORK => self.evaluation.small_network = None,
            (None, path) if name == SMALL_NETWORK => {
                self.evaluation.load_small_network(path.as_ref())?;
                if matches!(self.evaluation.network, AnyNetwork::Stockfish(_)) {
                    self.remind(name, EvalKind::Nnue, console);
                } else {
                    console.say(format_args!(
                        "{name} takes effect when EvalFile is a Stockfish network"
                    ));
                }
            }
            _ if name == LOGISTIC_BLEND => {
                self.evaluation.logistic_share = value.number() as f32 / 100.0;
            }
            (None, kind) => self.evaluation.kind = kind.parse()?,
        }
        Ok(())
    }
}

#[cfg(own_network)]
fn embedded() -> Result<Evaluation, Refusal> {
    Evaluation::from_network_bytes(include_bytes!(env!("TABIYA_EVALFILE")))
        .map_err(|error| format!("cannot use the network that was built in: {error}").into())
}

#[cfg(not(own_network))]
#[expect(clippy::unnecessary_wraps, reason = "a network named at build time can be damaged")]
fn embedded() -> Result<Evaluation, Refusal> {
    Ok(Evaluation::default())
}
