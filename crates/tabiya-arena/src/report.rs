//! The text that sums up a match.

use std::fmt;

use crate::text::printable;
use crate::{
    Anchor, EloModel, Encounter, Obstacle, Rating, RatingError, Ratings, Sprt, SprtSample,
    Standings, Verdict,
};

/// Standings with their ratings. `Display` gives the table and the lines that follow it.
///
/// ```
/// use tabiya_arena::{Report, Sprt, Standings};
/// use tabiya_pgn::Reader;
///
/// let pgn = r#"[White "old"] [Black "new"] 1. e4 0-1  [White "new"] [Black "old"] 1. e4 1/2-1/2"#;
/// let mut standings = Standings::default();
/// standings.add_pgn(Reader::new(pgn.as_bytes()), &(1..=2), |_| {});
/// standings.set_candidate("new")?;
/// let report = Report::new(&standings, None, Some(Sprt::new(0.0, 10.0)?))?;
/// assert!(report.to_string().contains("new against old: +1 =1 -0"));
/// assert_eq!(report.verdict(), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Report<'a> {
    pub(crate) standings: &'a Standings,
    ratings: Ratings,
    pub(crate) head_to_head: Option<HeadToHead<'a>>,
    pub(crate) sprt: Option<Sprt>,
    pub(crate) sample: SprtSample,
}

/// The results of just two players, from the side of the first.
#[derive(Clone, Debug)]
pub(crate) struct HeadToHead<'a> {
    pub(crate) names: [&'a str; 2],
    pub(crate) games: Encounter,
    pub(crate) lead: Rating,
}

impl<'a> Report<'a> {
    /// Rates the players. Of just two, the baseline is the anchor unless another is given, so that the
    /// table shows their difference.
    ///
    /// `sprt` tests [the candidate](Standings::set_candidate) or, if the standings know of none, the player
    /// who is not the anchor.
    ///
    /// # Errors
    /// As [`Ratings::new`], and if there is a test but no telling whom it tests.
    pub fn new(
        standings: &'a Standings,
        anchor: Option<&Anchor>,
        sprt: Option<Sprt>,
    ) -> Result<Self, RatingError> {
        let (results, players) = (standings.results(), standings.players());
        let anchored = anchor.map(|anchor| Ratings::new(&results, Some(anchor))).transpose()?;
        let unanchored = anchor.and_then(|anchor| players.iter().position(|p| p != anchor.name()));
        let candidate = standings.candidate().or(unanchored).filter(|_| players.len() == 2);
        if sprt.is_some() && candidate.is_none() {
            return Err(RatingError::NoCandidate);
        }
        let first = candidate.unwrap_or(0);
        let (ratings, head_to_head) = if players.len() == 2 {
            let names = [first, 1 - first].map(|index| players[index].as_str());
            let difference = Ratings::new(&results, Some(&Anchor::new(names[1], 0)))?;
            let (games, lead) = (results.between(names[0], names[1]), difference.get(names[0]));
            let head_to_head = lead.cloned().map(|lead| HeadToHead { names, games, lead });
            (anchored.unwrap_or(difference), head_to_head)
        } else {
            (anchored.map_or_else(|| Ratings::new(&results, None), Ok)?, None)
        };
        Ok(Self { standings, ratings, head_to_head, sprt, sample: standings.sample_of(first) })
    }

    /// The rating table.
    pub fn ratings(&self) -> &Ratings {
        &self.ratings
    }

    /// The test's decision, if there is a test and it has one.
    pub fn verdict(&self) -> Option<Verdict> {
        self.sample.verdict(self.sprt?).ok()?
    }

    /// Why the test ended without a decision, if it did.
    pub fn obstacle(&self) -> Option<Obstacle> {
        self.sample.verdict(self.sprt?).err()
    }

    /// The state of play on one line.
    pub fn headline(&self) -> String {
        let state = if let Some(HeadToHead { games, lead, .. }) = &self.head_to_head {
            format!("+{} ={} -{}, {}", games.wins, games.draws, games.losses, describe_lead(lead))
        } else {
            let entry =
                |row: &Rating| format!("{} {:+}", printable(&row.name), row.elo.round() as i64);
            self.ratings.rows().iter().take(4).map(entry).collect::<Vec<_>>().join(", ")
        };
        match self.sprt {
            Some(sprt) => format!("{state}, {}", self.describe_llr(sprt)),
            None => state,
        }
    }

    fn describe_llr(&self, sprt: Sprt) -> String {
        let (lower, upper) = sprt.thresholds();
        format!("LLR {:.2} ({lower:.2}, {upper:.2})", sprt.llr(self.sample.pairs))
    }

    fn write_test(&self, sprt: Sprt, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (elo0, elo1) = sprt.hypotheses();
        let unit = if sprt.model() == EloModel::Normalized { " normalized" } else { "" };
        let verdict = match self.sample.verdict(sprt) {
            Ok(Some(Verdict::AcceptH1)) => "passed (H1 accepted)".to_owned(),
            Ok(Some(Verdict::AcceptH0)) => "failed (H0 accepted)".to_owned(),
            Ok(None) => "undecided".to_owned(),
            Err(obstacle) => format!("no verdict: {obstacle}"),
        };
        writeln!(f, "SPRT [{elo0}, {elo1}]{unit}: {}, {verdict}", self.describe_llr(sprt))?;
        let SprtSample { repeated, failed, .. } = self.sample;
        for (count, reason) in [(repeated, "a game was a repeat"), (failed, "the baseline failed")]
        {
            if count > 0 {
                writeln!(f, "Pairs left out of the SPRT because {reason}: {count}")?;
            }
        }
        Ok(())
    }
}

fn describe_lead(lead: &Rating) -> String {
    match (lead.minus.is_finite(), lead.plus.is_finite()) {
        (true, true) => format!("Elo {:+.1} +/- {:.1}", lead.elo, lead.plus),
        (true, false) => format!("Elo above {:+.0}", lead.elo - lead.minus),
        (false, _) => format!("Elo below {:+.0}", lead.elo + lead.plus),
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let standings = self.standings;
        writeln!(f, "{}", self.ratings)?;
        if let Some(HeadToHead { names, games, lead }) = &self.head_to_head {
            let Encounter { wins, draws, losses, pairs, .. } = games;
            let ([first, second], lead) = (names.map(printable), describe_lead(lead));
            writeln!(f, "{first} against {second}: +{wins} ={draws} -{losses}, {lead}")?;
            write!(f, "LOS {:.1}%", 100.0 * games.likelihood_of_superiority())?;
            if let Some((elo, margin)) = games.normalized_elo() {
                write!(f, ", normalized Elo {elo:+.1} +/- {margin:.1}")?;
            }
            writeln!(f, "\nPairs scoring 0 to 2: {pairs:?}")?;
        }
        if let Some(sprt) = self.sprt {
            self.write_test(sprt, f)?;
        }
        let (games, distinct) = (standings.games(), standings.distinct_games());
        writeln!(
            f,
            "Games: {games}, {distinct} distinct, {} adjudicated",
            standings.adjudicated()
        )?;
        if distinct * 10 < games * 9 {
            writeln!(f, "Many games repeat another move for move, which widens the error bars.")?;
        }
        if standings.forfeits().is_empty() {
            writeln!(f, "Forfeits: none")?;
        }
        for (name, kinds) in standings.forfeits() {
            let kinds: Vec<_> =
                kinds.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
            writeln!(f, "Forfeits of {}: {}", printable(name), kinds.join(", "))?;
        }
        for (name, count) in standings.warnings() {
            writeln!(f, "Warnings about {}: {count}", printable(name))?;
        }
        Ok(())
    }
}
