//! The care at which a rating loses as much as its people do.

use anyhow::{Context, Result};
use tabiya_player::{Handicap, PlayerConfig, Turn};
use tabiya_search::{Limits, Outcome};
use tabiya_skill::SkillStyle;

use crate::judged::{self, Judged};
use crate::mean;

const CARE_RANGE: (f64, f64) = (-4.0, 8.0);
const BISECTIONS: u32 = 12;

/// A level's search of a position. The care changes only the choice, so one search serves every trial.
struct Searched<'a> {
    judged: &'a Judged,
    turn: Turn,
    outcome: Outcome,
}

impl<'a> Searched<'a> {
    fn new(handicap: &Handicap, judged: &'a Judged) -> Self {
        let (game, mut limits) = (&judged.game, Limits::default());
        let turn = handicap.restrict(game, &mut limits);
        Self { judged, turn, outcome: handicap.searcher(game.position()).search(game, &limits) }
    }

    /// How much more the level can expect to lose than the person did.
    fn excess(&self, care: f64) -> f64 {
        let chances = self.turn.chances(&self.outcome, care);
        let lost =
            chances.iter().map(|(choice, chance)| chance * self.judged.points_lost(choice.mv));
        lost.sum::<f64>() - self.judged.points_lost(self.judged.played)
    }
}

pub(crate) fn run(file: &str, style: SkillStyle) -> Result<()> {
    let config = PlayerConfig::default().with_skill_style(style);
    println!(
        "rating  positions  people lose  the level loses  its care  fitted care (95% interval)"
    );
    for (band, positions) in judged::read(file)? {
        let handicap = config.clone().with_rating(band).handicap().context("no handicap")?;
        let searches: Vec<_> = positions.iter().map(|it| Searched::new(&handicap, it)).collect();
        let excess = |care| mean(searches.iter().map(|searched| searched.excess(care)));
        let care = handicap.skill().care();
        let people = mean(positions.iter().map(|it| it.points_lost(it.played))).0;
        let (gap, margin) = excess(care);
        let [low, fitted, high] =
            [margin, 0.0, -margin].map(|gap| bisect(|care| excess(care).0 > gap));
        println!(
            "{band:6} {:10} {people:12.2} {:16.2} {care:9.2} {fitted:12.2} ({low:.2} to {high:.2})",
            positions.len(),
            people + gap
        );
    }
    Ok(())
}

fn bisect(is_too_low: impl Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = CARE_RANGE;
    for _ in 0..BISECTIONS {
        let middle = low.midpoint(high);
        *(if is_too_low(middle) { &mut low } else { &mut high }) = middle;
    }
    low.midpoint(high)
}
