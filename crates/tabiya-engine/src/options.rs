//! The list of an engine's options, with their values.

use tabiya_protocol::{OptionError, OptionKind, OptionSpec, OptionValue};

use crate::error::Refusal;
use crate::parts::PartId;
use crate::settings::Settings;

/// Who acts on an option.
#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Common,
    Part(PartId),
    Extension,
}

/// A checked value that its owner has yet to accept.
pub(crate) struct Change {
    /// As it was declared.
    pub(crate) name: String,
    pub(crate) value: OptionValue,
    pub(crate) owner: Owner,
    index: usize,
}

/// Every option of an engine, with its present value.
pub(crate) struct Options {
    specs: Vec<OptionSpec>,
    /// Parallel to `specs`.
    states: Vec<(Owner, OptionValue)>,
}

impl Options {
    pub(crate) fn common() -> Self {
        let specs = Settings::options();
        Self {
            states: specs.iter().map(|spec| (Owner::Common, spec.default_value())).collect(),
            specs,
        }
    }

    pub(crate) fn declare(&mut self, owner: Owner, specs: Vec<OptionSpec>) -> Result<(), Refusal> {
        for spec in specs {
            if self.has(&spec.name) {
                return Err(format!("the option {} is declared twice", spec.name).into());
            }
            self.states.push((owner, spec.default_value()));
            self.specs.push(spec);
        }
        Ok(())
    }

    pub(crate) fn specs(&self) -> &[OptionSpec] {
        &self.specs
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        OptionSpec::find(&self.specs, name).is_ok()
    }

    /// The option's name as it was declared, if its value is not the default.
    pub(crate) fn customised(&self, name: &str) -> Option<&str> {
        let index = OptionSpec::find(&self.specs, name).ok()?;
        let spec = &self.specs[index];
        (self.states[index].1 != spec.default_value()).then_some(&spec.name)
    }

    /// Declares the present values as the defaults, so that a client which restores defaults keeps them.
    pub(crate) fn adopt_as_defaults(&mut self) {
        for (spec, (_, value)) in self.specs.iter_mut().zip(&self.states) {
            match &mut spec.kind {
                OptionKind::Check { default } => *default = value.is_on(),
                OptionKind::Spin { default, .. } => *default = value.number(),
                OptionKind::Combo { default, .. } | OptionKind::Text { default } => {
                    *default = value.text().into();
                }
                _ => {}
            }
        }
    }

    /// What `text` would change, unless the option has that value already. A path counts as new, since what it
    /// names may have changed.
    pub(crate) fn change(&self, name: &str, text: &str) -> Result<Option<Change>, OptionError> {
        let index = OptionSpec::find(&self.specs, name)?;
        let (spec, (owner, present)) = (&self.specs[index], &self.states[index]);
        let value = spec.parse_value(text)?;
        let acts_again = match spec.kind {
            OptionKind::Button => true,
            OptionKind::Text { .. } => !value.text().is_empty(),
            _ => false,
        };
        let is_new = acts_again || value != *present;
        Ok(is_new.then(|| Change { name: spec.name.clone(), value, owner: *owner, index }))
    }

    pub(crate) fn commit(&mut self, change: Change) {
        self.states[change.index].1 = change.value;
    }
}
