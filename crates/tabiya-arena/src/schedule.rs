//! Who plays whom, with which colour, in each game.

/// Which players meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Everyone plays everyone else. With two players this is a head-to-head match.
    #[default]
    RoundRobin,
    /// The first players play each of the rest.
    Gauntlet {
        /// How many players run the gauntlet. They do not meet each other.
        seeds: usize,
    },
}

/// One scheduled game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pairing {
    /// Counted from 1.
    pub(crate) number: u64,
    /// Counted from 1. In a round, every pairing plays one opening with both colours.
    pub(crate) round: u64,
    /// The indices of White and Black.
    pub(crate) players: [usize; 2],
}

/// Maps game numbers to players and rounds. The mapping ignores the match's length, so a match can be extended.
pub(crate) struct Schedule {
    pairings: Vec<[usize; 2]>,
}

impl Schedule {
    /// Returns `None` if nobody would meet.
    pub(crate) fn new(format: Format, players: usize) -> Option<Self> {
        let meet = |&[a, b]: &[usize; 2]| match format {
            Format::RoundRobin => true,
            Format::Gauntlet { seeds } => a < seeds && b >= seeds,
        };
        let all = (0..players).flat_map(|a| (a + 1..players).map(move |b| [a, b]));
        let pairings: Vec<_> = all.filter(meet).collect();
        (!pairings.is_empty()).then_some(Self { pairings })
    }

    pub(crate) fn pairings(&self) -> u64 {
        self.pairings.len() as u64
    }

    /// The game `number`, counted from 1.
    pub(crate) fn pairing(&self, number: u64) -> Pairing {
        let pair = (number - 1) / 2;
        let [a, b] = self.pairings[(pair % self.pairings()) as usize];
        let players = if number % 2 == 1 { [a, b] } else { [b, a] };
        Pairing { number, round: pair / self.pairings() + 1, players }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(format: Format, players: usize, count: u64) -> Vec<(u64, [usize; 2])> {
        let schedule = Schedule::new(format, players).unwrap();
        (1..=count).map(|n| schedule.pairing(n)).map(|f| (f.round, f.players)).collect()
    }

    #[test]
    fn a_round_gives_every_pairing_both_colours() {
        let first_round = [[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]].map(|p| (1, p));
        assert_eq!(games(Format::RoundRobin, 3, 7), [&first_round[..], &[(2, [0, 1])]].concat());
    }

    #[test]
    fn seeds_meet_only_the_field() {
        let first_round = [[0, 2], [2, 0], [1, 2], [2, 1]].map(|p| (1, p));
        let expected = [&first_round[..], &[(2, [0, 2])]].concat();
        assert_eq!(games(Format::Gauntlet { seeds: 2 }, 3, 5), expected);
        assert!(Schedule::new(Format::Gauntlet { seeds: 3 }, 3).is_none());
    }
}
