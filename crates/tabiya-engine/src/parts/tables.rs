//! Syzygy endgame tables.

use std::sync::Arc;

use tabiya_protocol::{OptionSpec, OptionValue};
use tabiya_syzygy::{MAX_MEN, TableGuide, Tablebases};

use super::part::Part;
use crate::console::Console;
use crate::error::Refusal;
use crate::settings::SYZYGY_PATH;

const PROBE_LIMIT: &str = "SyzygyProbeLimit";
const PROBE_DEPTH: &str = "SyzygyProbeDepth";
const FIFTY_MOVE_RULE: &str = "Syzygy50MoveRule";

pub(crate) struct Tables {
    files: Arc<Tablebases>,
    probe_limit: usize,
    probe_depth: u32,
    has_fifty_move_rule: bool,
}

impl Default for Tables {
    fn default() -> Self {
        Self {
            files: Arc::default(),
            probe_limit: MAX_MEN,
            probe_depth: 1,
            has_fifty_move_rule: true,
        }
    }
}

impl Tables {
    pub(crate) fn guide(&self) -> Option<TableGuide> {
        let useful = self.files.max_men().min(self.probe_limit) > 0;
        useful.then(|| {
            TableGuide::new(Arc::clone(&self.files))
                .with_probe_limit(self.probe_limit)
                .with_probe_depth(self.probe_depth)
                .with_fifty_move_rule(self.has_fifty_move_rule)
        })
    }

    /// A damaged file shows only when it is first probed.
    pub(crate) fn report_problems(&self, console: &mut Console) {
        self.files.take_problems().into_iter().for_each(|problem| console.say(problem));
    }
}

impl Part for Tables {
    fn options(&self) -> Vec<OptionSpec> {
        vec![
            OptionSpec::text(SYZYGY_PATH, ""),
            OptionSpec::spin(PROBE_LIMIT, MAX_MEN as i64, 0..=MAX_MEN as i64),
            OptionSpec::spin(PROBE_DEPTH, 1, 1..=100),
            OptionSpec::check(FIFTY_MOVE_RULE, true),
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
            (PROBE_DEPTH, _) => self.probe_depth = value.number() as u32,
            (FIFTY_MOVE_RULE, _) => self.has_fifty_move_rule = value.is_on(),
            (_, "") => self.files = Arc::default(),
            (_, folders) => {
                self.files = Arc::new(Tablebases::open(folders));
                self.report_problems(console);
                let (wdl, dtz, men) =
                    (self.files.wdl_count(), self.files.dtz_count(), self.files.max_men());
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
