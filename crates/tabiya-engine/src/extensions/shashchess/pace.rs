//! How the clock is used: `Slow Mover`, `Minimum Thinking Time` and `nodestime`.

use std::time::Duration;

use tabiya_protocol::{OptionSpec, OptionValue};
use tabiya_search::{Limits, Outcome, TimeLeft};

use crate::request::{Purpose, Request};

const SLOW_MOVER: &str = "Slow Mover";
const MIN_TIME: &str = "Minimum Thinking Time";
const NODES_TIME: &str = "nodestime";

#[derive(Debug)]
pub(super) struct Pace {
    percent: u32,
    min_time: Duration,
    /// The nodes that count as a millisecond, or zero for real time.
    nodes_time: u64,
    /// From the game's first search on a clock.
    node_clock: Option<NodeClock>,
}

/// A clock that runs by nodes, and so the same on every machine.
#[derive(Debug)]
struct NodeClock {
    /// What it began with, and gets again at each time control.
    period: Duration,
    remaining: Duration,
    /// The real clock of the running search, for its increment and moves to go.
    running: Option<TimeLeft>,
}

impl Default for Pace {
    fn default() -> Self {
        Self { percent: 100, min_time: Duration::ZERO, nodes_time: 0, node_clock: None }
    }
}

impl Pace {
    pub(super) fn options() -> [OptionSpec; 3] {
        [
            OptionSpec::spin(SLOW_MOVER, 100, 10..=1000),
            OptionSpec::spin(MIN_TIME, 0, 0..=5000),
            OptionSpec::spin(NODES_TIME, 0, 0..=10_000),
        ]
    }

    pub(super) fn set_option(&mut self, name: &str, value: &OptionValue) {
        match name {
            SLOW_MOVER => self.percent = value.number() as u32,
            MIN_TIME => self.min_time = Duration::from_millis(value.number() as u64),
            NODES_TIME => (self.nodes_time, self.node_clock) = (value.number() as u64, None),
            _ => {}
        }
    }

    pub(super) fn apply(&mut self, limits: &mut Limits) {
        (limits.time_percent, limits.min_time) = (self.percent, self.min_time);
        if self.nodes_time > 0
            && let Some((real, (_, real_hard))) = limits.clock.zip(limits.time_budget())
        {
            let (period, remaining) = (real.remaining, real.remaining);
            let clock =
                self.node_clock.get_or_insert(NodeClock { period, remaining, running: None });
            clock.running = Some(real);
            let mut counted =
                Limits::clock(TimeLeft::new(clock.remaining, real.increment, real.moves_to_go));
            counted.time_percent = self.percent;
            let (soft, hard) = counted.time_budget().unwrap_or_default();
            let within = |limit: Option<u64>, time: Duration| {
                let nodes = (time.as_millis() as u64).saturating_mul(self.nodes_time).max(1);
                limit.into_iter().chain([nodes]).min()
            };
            limits.soft_nodes = within(limits.soft_nodes, soft.max(self.min_time));
            limits.nodes = within(limits.nodes, hard);
            // The real clock still keeps a slow machine from losing on time.
            limits.replace_clock(real_hard + limits.overhead.min(real_hard));
        }
    }

    pub(super) fn charge(&mut self, request: &Request, outcome: &Outcome) {
        if let Some(clock) = &mut self.node_clock
            && let Some(real) = clock.running.take()
            && request.purpose() == Purpose::Play
        {
            let spent = Duration::from_millis(outcome.nodes / self.nodes_time);
            let refill = if real.moves_to_go == Some(1) { clock.period } else { Duration::ZERO };
            clock.remaining = clock
                .remaining
                .saturating_sub(spent)
                .saturating_add(real.increment)
                .saturating_add(refill);
        }
    }

    pub(super) fn new_game(&mut self) {
        self.node_clock = None;
    }
}
