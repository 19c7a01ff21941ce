//! The table of options, and the ones that every engine has.

use std::time::Duration;

use tabiya_board::CastlingMode;
use tabiya_protocol::{OptionError, OptionKind, OptionSpec, OptionValue};
use tabiya_search::MAX_THREADS;

use crate::parts::PartId;
use crate::player::Player;
use crate::{Refusal, memory};

pub(crate) const HASH: &str = "Hash";
pub(crate) const THREADS: &str = "Threads";
pub(crate) const PONDER: &str = "Ponder";
pub(crate) const CHESS960: &str = "UCI_Chess960";
pub(crate) const SHOW_WDL: &str = "UCI_ShowWDL";
pub(crate) const SYZYGY_PATH: &str = "SyzygyPath";
const CLEAR_HASH: &str = "Clear Hash";
const MULTI_PV: &str = "MultiPV";
const MOVE_OVERHEAD: &str = "Move Overhead";
const LOG_FILE: &str = "Debug Log File";
const THREAD_MEGABYTES: usize = 2;

/// The values of the common options that searches depend on.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) megabytes: usize,
    pub(crate) threads: usize,
    pub(crate) overhead: Duration,
}

impl Settings {
    pub(crate) const DEFAULT: Self =
        Self { megabytes: 16, threads: 1, overhead: Duration::from_millis(10) };
}

/// Who acts on an option.
#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Common,
    Part(PartId),
    Extension,
}

/// Every option of an engine, with its present value.
pub(crate) struct Options {
    specs: Vec<OptionSpec>,
    /// Parallel to `specs`.
    states: Vec<(Owner, OptionValue)>,
}

impl Options {
    pub(crate) fn common() -> Self {
        let Settings { megabytes, threads, overhead } = Settings::DEFAULT;
        let specs = vec![
            OptionSpec::spin(HASH, megabytes as i64, 1..=1 << 20),
            OptionSpec::spin(THREADS, threads as i64, 1..=MAX_THREADS as i64),
            OptionSpec::button(CLEAR_HASH),
            OptionSpec::check(PONDER, false),
            OptionSpec::spin(MULTI_PV, 1, 1..=tabiya_board::MAX_MOVES as i64),
            OptionSpec::spin(MOVE_OVERHEAD, overhead.as_millis() as i64, 0..=10_000),
            OptionSpec::check(CHESS960, false),
            OptionSpec::check(SHOW_WDL, false),
            OptionSpec::text(LOG_FILE, ""),
        ];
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

    /// The option's index and its new value, unless it has that value already. A path counts as new,
    /// since what it names may have changed.
    fn change(&self, name: &str, text: &str) -> Result<Option<(usize, OptionValue)>, OptionError> {
        let index = OptionSpec::find(&self.specs, name)?;
        let value = self.specs[index].parse_value(text)?;
        let acts_again = match self.specs[index].kind {
            OptionKind::Button => true,
            OptionKind::Text { .. } => !value.text().is_empty(),
            _ => false,
        };
        Ok((acts_again || value != self.states[index].1).then_some((index, value)))
    }
}

impl Player {
    /// Sets an option, or leaves everything as it was.
    pub(crate) fn set_option(&mut self, name: &str, text: &str) -> Result<(), Refusal> {
        let Some((index, value)) = self.options.change(name, text)? else { return Ok(()) };
        let name = &self.options.specs[index].name.clone();
        let refit = match self.options.states[index].0 {
            Owner::Common => self.set_common_option(name, &value).map(|()| false),
            Owner::Part(find) => {
                let part = find(&mut self.parts);
                part.set_option(name, &value, &mut self.console).map(|()| part.is_equipment())
            }
            Owner::Extension => {
                self.extension.set_option(name, &value, &mut self.console).map(|()| true)
            }
        };
        let refit = refit.map_err(|reason| format!("{name} is unchanged: {reason}"))?;
        tracing::info!(name, %value, "option set");
        self.options.states[index].1 = value;
        if refit { self.equip() } else { Ok(()) }
    }

    fn set_common_option(&mut self, name: &str, value: &OptionValue) -> Result<(), Refusal> {
        let number = value.number() as usize;
        match name {
            HASH => {
                let threads = (self.settings.threads - 1) * THREAD_MEGABYTES;
                memory::check_room(number, self.settings.megabytes, threads)?;
                self.equipment()?.searcher.set_table_size(number)?;
                self.settings.megabytes = number;
            }
            THREADS => {
                let held = self.settings.threads * THREAD_MEGABYTES;
                memory::check_room(number * THREAD_MEGABYTES, held, self.settings.megabytes)?;
                self.equipment()?.searcher.set_threads(number);
                self.settings.threads = number;
            }
            CLEAR_HASH => self.equipment()?.searcher.clear(),
            MULTI_PV => self.console.shown_lines = number,
            MOVE_OVERHEAD => self.settings.overhead = Duration::from_millis(number as u64),
            CHESS960 => {
                self.console.mode =
                    if value.is_on() { CastlingMode::Chess960 } else { CastlingMode::Standard }
            }
            SHOW_WDL => self.console.shows_chances = value.is_on(),
            LOG_FILE => self.log.open(value.text())?,
            // `Ponder` only tells the client that it may send `go ponder`.
            _ => {}
        }
        Ok(())
    }
}
