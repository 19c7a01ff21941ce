//! Syzygy endgame tables.

use std::sync::Arc;

use tabiya_protocol::{OptionSpec, OptionValue};
use tabiya_syzygy::{MAX_MEN, TableGuide, Tablebases};

use super::part::Part;
use crate::console::Console;
use crate::error::Refusal;
use crate::settings::SYZYGY_PATH;

const PROBE_LIMIT: &str = "SyzygyProbeLimit";

pub(crate) struct Tables {
    tables: Arc<Tablebases>,
    probe_limit: usize,
}

impl Default for Tables {
    fn default() -> Self {
        Self { tables: Arc::default(), probe_limit: MAX_MEN }
    }
}

impl Tables {
    pub(crate) fn guide(&self) -> Option<TableGuide> {
        let useful = self.tables.max_men().min(self.probe_limit) > 0;
        useful.then(|| TableGuide::new(Arc::clone(&self.tables)).with_probe_limit(self.probe_limit))
    }

    /// A damaged file shows only when it is first probed.
    pub(crate) fn report_problems(&self, console: &mut Console) {
        self.tables.take_problems().into_iter().for_each(|problem| console.say(problem));
    }
}

impl Part for Tables {
    fn options(&self) -> Vec<OptionSpec> {
        vec![
            OptionSpec::text(SYZYGY_PATH, ""),
            OptionSpec::spin(PROBE_LIMIT, MAX_MEN as i64, 0..=MAX_MEN as i64),
        ]
    }

    fn set_option(
        &mut self,
        name: &str,
        value: &OptionValue,
        console: &mut Console,
    ) -> Result<(), Refusal> {
        match (name, value.text()) {
            (PROBE_LIMIT, _) => self.probe_limit = value.number() as usize,
            (_, "") => self.tables = Arc::default(),
            (_, folders) => {
                self.tables = Arc::new(Tablebases::open(folders));
                self.report_problems(console);
                let (wdl, dtz, men) =
                    (self.tables.wdl_count(), self.tables.dtz_count(), self.tables.max_men());
                if wdl + dtz > 0 {
                    console.say(format_args!(
                        "found {wdl} WDL and {dtz} DTZ tables, of up to {men} men"
                    ));
                } else {
                    console.say(format_args!("{name} takes effect when its folders hold tables"));
                }
            }
        }
        Ok(())
    }
}
