//! Acting on a new value of an option.

use std::time::Duration;

use tabiya_board::CastlingMode;
use tabiya_protocol::OptionValue;

use crate::error::Refusal;
use crate::memory;
use crate::options::{Change, Owner};
use crate::settings::{
    ANALYSE_MODE, CHESS960, CLEAR_HASH, HASH, LOG_FILE, MOVE_OVERHEAD, MULTI_PV, SHOW_WDL,
    THREAD_MEGABYTES, THREADS,
};
use crate::state::State;

/// The code, the embedded network and the stacks.
const PROGRAM_MEGABYTES: usize = 12;

impl State {
    /// Builds the searcher and gives options their starting values.
    pub(crate) fn prepare(&mut self, defaults: &[(String, String)]) -> Result<(), Refusal> {
        self.equip()?;
        defaults.iter().try_for_each(|(name, value)| self.set_option(name, value))?;
        self.options.adopt_as_defaults();
        Ok(())
    }

    /// Sets an option, or leaves everything as it was.
    pub(crate) fn set_option(&mut self, name: &str, text: &str) -> Result<(), Refusal> {
        if let Some(change) = self.options.change(name, text)? {
            self.apply(change)?;
        }
        if let Some(name) = self.options.customised(name)
            && let Some(condition) = self.extension.unmet_condition(name)
        {
            self.console.say(format_args!("{name} takes effect when {condition}"));
        }
        Ok(())
    }

    fn apply(&mut self, change: Change) -> Result<(), Refusal> {
        let Change { name, value, owner, .. } = &change;
        let refit = match owner {
            Owner::Common => self.set_common_option(name, value).map(|()| false),
            Owner::Part(find) => {
                let part = find(&mut self.parts);
                part.set_option(name, value, &mut self.console).map(|()| part.is_equipment())
            }
            Owner::Extension => {
                self.extension.set_option(name, value, &mut self.console).map(|()| true)
            }
        };
        let refit = refit.map_err(|reason| format!("{name} is unchanged: {reason}"))?;
        tracing::info!(name, %value, "option set");
        self.options.commit(change);
        if refit { self.equip() } else { Ok(()) }
    }

    /// The size of `Hash` at which the whole process fits in `total` megabytes, as far as it can.
    pub(crate) fn hash_within(&self, total: usize) -> usize {
        let threads = self.settings.threads * THREAD_MEGABYTES;
        let extras = self.parts.megabytes(self.settings.threads) + self.extension.extra_megabytes();
        total.saturating_sub(PROGRAM_MEGABYTES + threads + extras).max(1)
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
            ANALYSE_MODE => self.settings.analyse_mode = value.is_on(),
            LOG_FILE => self.log.open(value.text())?,
            // `Ponder` only tells the client that it may send `go ponder`.
            _ => {}
        }
        Ok(())
    }
}
