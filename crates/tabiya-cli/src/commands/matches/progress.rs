//! Showing a match as it is played.

use std::collections::HashMap;
use std::fmt::Display;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use tabiya_arena::{Event, Match, Report, Sprt, Standings, Termination, WarningKind};

use crate::interrupt;
use crate::output::message;

/// Live news on standard error: a bar on a terminal, and a line now and then in a log.
pub(super) struct Progress {
    bar: ProgressBar,
    sprt: Option<Sprt>,
    can_resume: bool,
    updated: Instant,
    warnings_seen: HashMap<(String, WarningKind), u32>,
}

impl Progress {
    const BAR_INTERVAL: Duration = Duration::from_millis(250);
    const LOG_INTERVAL: Duration = Duration::from_secs(20);
    /// The examples shown of each engine's each kind of warning. The report counts them all.
    const EXAMPLES: u32 = 2;

    pub(super) fn new(settings: &Match) -> anyhow::Result<Self> {
        // A test ends when it is decided, so it has no length to show.
        let template = match settings.sprt {
            Some(_) => "{pos} games in {elapsed}: {wide_msg}",
            None => "{bar:16} {pos}/{len}, {eta} left: {wide_msg}",
        };
        let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template(template)?);
        Ok(Self {
            bar,
            sprt: settings.sprt,
            can_resume: settings.pgn.is_some(),
            updated: Instant::now(),
            warnings_seen: HashMap::new(),
        })
    }

    fn say(&self, text: impl Display) {
        self.bar.suspend(|| message(text));
    }

    pub(super) fn show(&mut self, event: Event) {
        match event {
            Event::Started { total, standings, repaired, .. } => {
                if repaired {
                    self.say("removed a half-written game from the end of the PGN file");
                }
                if standings.games() > 0 {
                    self.say(format_args!("resuming after {} games", standings.games()));
                }
                self.bar.set_length(total);
                self.bar.set_position(standings.games());
                self.bar.reset_eta();
            }
            Event::Remark { player, text, .. } => self.say(format_args!("{player}: {text}")),
            Event::Finished { game, reason, warnings, standings, .. } => {
                let (number, [white, black]) = (game.number, &game.players);
                if matches!(game.termination, Termination::Forfeit(_)) {
                    self.say(format_args!("game {number}, {white} - {black}: {reason}"));
                }
                for warning in warnings {
                    let seen = self
                        .warnings_seen
                        .entry((warning.player.clone(), warning.kind))
                        .or_default();
                    *seen += 1;
                    if *seen <= Self::EXAMPLES {
                        self.say(format_args!("warning: game {number}, {warning}"));
                    }
                }
                self.update(standings);
            }
            _ => {}
        }
    }

    pub(super) fn finish(&self) {
        self.bar.finish_and_clear();
        if interrupt::is_requested() {
            message(if self.can_resume {
                "interrupted; the same command resumes"
            } else {
                "interrupted"
            });
        }
    }

    fn update(&mut self, standings: &Standings) {
        self.bar.set_position(standings.games());
        let interval = if self.bar.is_hidden() { Self::LOG_INTERVAL } else { Self::BAR_INTERVAL };
        if self.updated.elapsed() >= interval
            && let Ok(report) = Report::new(standings, None, self.sprt)
        {
            self.updated = Instant::now();
            if self.bar.is_hidden() {
                self.say(format_args!("{} games: {}", standings.games(), report.headline()));
            } else {
                self.bar.set_message(report.headline());
            }
        }
    }
}
