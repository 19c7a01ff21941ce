//! The search's parameters as options, for a tuner.

use tabiya_protocol::{OptionSpec, OptionValue};
use tabiya_search::{Parameters, Tunable};

use super::part::Part;
use crate::console::Console;
use crate::error::Refusal;

/// The final learning rate that OpenBench and Fishtest suggest.
const LEARNING_RATE: f64 = 0.002;

#[derive(Default)]
pub(crate) struct Tuning {
    pub(crate) parameters: Parameters,
}

impl Part for Tuning {
    fn options(&self) -> Vec<OptionSpec> {
        let declare = |it: &Tunable| {
            OptionSpec::spin(it.name, it.default.into(), it.min.into()..=it.max.into())
        };
        Parameters::LIST.iter().map(declare).collect()
    }

    fn set_option(
        &mut self,
        name: &str,
        value: &OptionValue,
        _: &mut Console,
    ) -> Result<(), Refusal> {
        Ok(self.parameters.set(name, value.number().try_into()?)?)
    }
}

/// Prints the parameters as OpenBench's SPSA form takes them.
pub(crate) fn list(console: &mut Console) {
    for Tunable { name, default, min, max, step, .. } in Parameters::LIST {
        console
            .print(format_args!("{name}, int, {default}, {min}, {max}, {step}, {LEARNING_RATE}"));
    }
}
