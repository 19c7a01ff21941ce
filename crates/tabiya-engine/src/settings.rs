//! The options that every engine has.

use std::time::Duration;

use tabiya_protocol::OptionSpec;
use tabiya_search::MAX_THREADS;

pub(crate) const HASH: &str = "Hash";
pub(crate) const THREADS: &str = "Threads";
pub(crate) const PONDER: &str = "Ponder";
pub(crate) const CHESS960: &str = "UCI_Chess960";
pub(crate) const SHOW_WDL: &str = "UCI_ShowWDL";
pub(crate) const SYZYGY_PATH: &str = "SyzygyPath";
pub(crate) const CLEAR_HASH: &str = "Clear Hash";
pub(crate) const MULTI_PV: &str = "MultiPV";
pub(crate) const MOVE_OVERHEAD: &str = "Move Overhead";
pub(crate) const LOG_FILE: &str = "Debug Log File";
pub(crate) const ANALYSE_MODE: &str = "UCI_AnalyseMode";

/// What each search thread takes, besides its stack.
pub(crate) const THREAD_MEGABYTES: usize = 2;

/// The values of the common options that searches depend on.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) megabytes: usize,
    pub(crate) threads: usize,
    pub(crate) overhead: Duration,
    pub(crate) analyse_mode: bool,
}

impl Settings {
    pub(crate) const DEFAULT: Self = Self {
        megabytes: 16,
        threads: 1,
        overhead: Duration::from_millis(10),
        analyse_mode: false,
    };

    pub(crate) fn options() -> Vec<OptionSpec> {
        let Settings { megabytes, threads, overhead, analyse_mode } = Self::DEFAULT;
        vec![
            OptionSpec::spin(HASH, megabytes as i64, 1..=1 << 20),
            OptionSpec::spin(THREADS, threads as i64, 1..=MAX_THREADS as i64),
            OptionSpec::button(CLEAR_HASH),
            OptionSpec::check(PONDER, false),
            OptionSpec::spin(MULTI_PV, 1, 1..=tabiya_board::MAX_MOVES as i64),
            OptionSpec::spin(MOVE_OVERHEAD, overhead.as_millis() as i64, 0..=10_000),
            OptionSpec::check(CHESS960, false),
            OptionSpec::check(ANALYSE_MODE, analyse_mode),
            OptionSpec::check(SHOW_WDL, false),
            OptionSpec::text(LOG_FILE, ""),
        ]
    }
}
