//! The text that sums up a match.

use std::fmt;

use crate::text::printable;
use crate::{Anchor, EloModel, Encounter, Rating, RatingError, Ratings, Sprt, Standings, Verdict};

/// Standings with their ratings. `Display` gives the table and the lines that follow it.
#[derive(Clone, Debug)]
pub struct Report<'a> {
    standings: &'a Standings,
    ratings: Ratings,
    /// With just two players: the first one's results, and the rating that is the lead.
    duel: Option<(Encounter, Rating)>,
    sprt: Option<Sprt>,
}

impl<'a> Report<'a> {
    /// Rates the players. Of just two, the second is the anchor unless another is given, so that the
    /// table shows their difference. `sprt` tests the first player against the second.
    ///
    /// # Errors
    /// As [`Ratings::new`].
    pub fn new(
        standings: &'a Standings,
        anchor: Option<&Anchor>,
        sprt: Option<Sprt>,
    ) -> Result<Self, RatingError> {
        let results = standings.results();
        let [first, second] = standings.players() else {
            return Ok(Self {
                standings,
                ratings: Ratings::new(&results, anchor)?,
                duel: None,
                sprt,
            });
        };
        let difference = Ratings::new(&results, Some(&Anchor::new(second, 0)))?;
        let duel = difference.get(first).map(|lead| (results.between(first, second), lead.clone()));
        let ratings = if anchor.is_some() { Ratings::new(&results, anchor)? } else { difference };
        Ok(Self { standings, ratings, duel, sprt })
    }

    /// The rating table.
    pub fn ratings(&self) -> &Ratings {
        &self.ratings
    }

    /// The test's decision, if there is a test and it has one.
    pub fn verdict(&self) -> Option<Verdict> {
        self.sprt?.verdict(self.standings.leading_pairs())
    }

    /// The state of play on one line.
    pub fn headline(&self) -> String {
        let state = if let Some((games, lead)) = &self.duel {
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
        format!("LLR {:.2} ({lower:.2}, {upper:.2})", sprt.llr(self.standings.leading_pairs()))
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
        if let Some((Encounter { wins, draws, losses, pairs, .. }, lead)) = &self.duel {
            let [first, second] = [0, 1].map(|i| printable(&standings.players()[i]));
            writeln!(
                f,
                "{first} against {second}: +{wins} ={draws} -{losses}, {}",
                describe_lead(lead)
            )?;
            writeln!(f, "Pairs scoring 0 to 2: {pairs:?}")?;
        }
        if let Some(sprt) = self.sprt {
            let (elo0, elo1) = sprt.hypotheses();
            let unit = if sprt.model() == EloModel::Normalized { " normalized" } else { "" };
            let verdict = match self.verdict() {
                Some(Verdict::AcceptH1) => "passed (H1 accepted)",
                Some(Verdict::AcceptH0) => "failed (H0 accepted)",
                None => "undecided",
            };
            writeln!(f, "SPRT [{elo0}, {elo1}]{unit}: {}, {verdict}", self.describe_llr(sprt))?;
        }
        let (games, distinct) = (standings.games(), standings.distinct_games());
        writeln!(
            f,
            "Games: {games}, {distinct} distinct, {} adjudicated",
            standings.adjudicated()
        )?;
        if distinct * 10 < games * 9 {
            writeln!(
                f,
                "Many games repeat another move for move, so the error bars are too narrow."
            )?;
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
        for (name, reason) in standings.refused_options() {
            writeln!(f, "Not set for {name}: {reason}")?;
        }
        Ok(())
    }
}
