//! xboard's time controls. The client states them once, and the engine keeps count.

use std::time::Duration;

use tabiya_protocol::xboard::Level;
use tabiya_search::{Limits, TimeLeft};

/// The protocol's default: 40 moves in 5 minutes.
const DEFAULT_LEVEL: Level =
    Level { moves: 40, base: Duration::from_mins(5), increment: Duration::ZERO };
/// The moves that a clock of nodes is shared among, if its period lasts the game.
const EXPECTED_MOVES: u32 = 25;

#[derive(Clone, Copy)]
pub(super) struct Clock {
    level: Level,
    /// The length of the game when the level was set; periods count from there.
    first_ply: usize,
    pub(super) remaining: Duration,
    pub(super) move_time: Option<Duration>,
    pub(super) depth: Option<u32>,
    /// Nodes that count as a second; zero for real time.
    pub(super) node_rate: u64,
}

impl Default for Clock {
    fn default() -> Self {
        let level = DEFAULT_LEVEL;
        Self {
            level,
            first_ply: 0,
            remaining: level.base,
            move_time: None,
            depth: None,
            node_rate: 0,
        }
    }
}

impl Clock {
    pub(super) fn set_level(&mut self, level: Level, ply: usize) {
        *self = Self { level, first_ply: ply, remaining: level.base, move_time: None, ..*self };
    }

    /// Only the time control outlasts a game.
    pub(super) fn new_game(&mut self) {
        *self = Self {
            level: self.level,
            remaining: self.level.base,
            move_time: self.move_time,
            ..Self::default()
        };
    }

    /// Counts periods from the start of a position that was set up.
    pub(super) fn restart_count(&mut self) {
        self.first_ply = 0;
    }

    /// The limits for a move when the game is `ply` moves long.
    pub(super) fn limits(&self, ply: usize) -> Limits {
        let mut limits = Limits::default();
        limits.depth = self.depth;
        let (remaining, increment, moves_to_go) =
            (self.remaining, self.level.increment, self.moves_to_go(ply));
        if self.node_rate > 0 {
            let share = (remaining / (moves_to_go.unwrap_or(EXPECTED_MOVES).saturating_add(1))
                + increment)
                .min(remaining);
            limits.nodes = Some(
                (self.move_time.unwrap_or(share).as_secs_f64() * self.node_rate as f64) as u64,
            );
        } else if self.move_time.is_some() {
            limits.move_time = self.move_time;
        } else {
            limits.clock = Some(TimeLeft::new(remaining, increment, moves_to_go));
        }
        limits
    }

    /// Books a move made at `ply`, for clients that do not send `time` and for pondering before they do.
    pub(super) fn charge(&mut self, ply: usize, time: Duration, nodes: u64) {
        let spent = nodes
            .saturating_mul(1000)
            .checked_div(self.node_rate)
            .map_or(time, Duration::from_millis);
        let new_period =
            if self.moves_to_go(ply) == Some(1) { self.level.base } else { Duration::ZERO };
        self.remaining =
            self.remaining.saturating_sub(spent).saturating_add(self.level.increment + new_period);
    }

    fn moves_to_go(&self, ply: usize) -> Option<u32> {
        let made = (ply.saturating_sub(self.first_ply) / 2) as u32;
        Some(self.level.moves - made.checked_rem(self.level.moves)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_repeat_and_count_from_the_level_command() {
        let mut clock = Clock::default();
        clock.set_level(
            Level { moves: 2, base: Duration::from_secs(10), increment: Duration::ZERO },
            7,
        );
        let moves_to_go =
            [7, 8, 9, 10, 11].map(|ply| clock.limits(ply).clock.unwrap().moves_to_go.unwrap());
        assert_eq!(moves_to_go, [2, 2, 1, 1, 2]);
        clock.charge(7, Duration::from_secs(4), 0);
        assert_eq!(clock.remaining, Duration::from_secs(6));
        clock.charge(9, Duration::from_secs(5), 0);
        assert_eq!(clock.remaining, Duration::from_secs(11));
    }

    #[test]
    fn a_node_rate_turns_time_into_nodes_until_the_next_game() {
        let mut clock = Clock {
            move_time: Some(Duration::from_secs(8)),
            node_rate: 10_000,
            depth: Some(3),
            ..Clock::default()
        };
        assert_eq!((clock.limits(0).nodes, clock.limits(0).move_time), (Some(80_000), None));
        clock.new_game();
        assert_eq!(clock.limits(0), Limits::move_time(Duration::from_secs(8)));
    }
}
