//! Scores corrected by what the later searches of the same game found: TD(λ) returns.
//!
//! A shallow search mostly repeats its own network. The rest of the game holds deeper knowledge at
//! no cost, and the next few scores are far less noisy than the result.

use tabiya_eval::Score;

use crate::filter::{SCORE_LIMIT, sigmoid};
use crate::sample::Sample;
use crate::shard::Record;

/// The positions of `record` that are fit to train on. `share` of each score comes from the
/// corrected score of the next ply, mixed as expected points at `scale` centipawns a logit.
pub(super) fn samples(record: &Record, share: f32, scale: f32) -> impl Iterator<Item = Sample> {
    let scores = corrected(record.plies().iter().map(|&(_, score)| score), share, scale);
    record.labelled().zip(scores).filter_map(|(labelled, score)| {
        Sample::new(&labelled).map(|sample| sample.with_score(score))
    })
}

/// Centipawns for each ply that has a score. One without hides the rest of the game.
fn corrected(
    scores: impl DoubleEndedIterator<Item = Option<Score>>,
    share: f32,
    scale: f32,
) -> impl Iterator<Item = i16> {
    let limit = SCORE_LIMIT as f32;
    let mut reply: Option<f32> = None;
    let backwards = scores.rev().filter_map(|score| {
        let own = score.map(|score| (score.raw() as f32).clamp(-limit, limit));
        reply = match own.zip(reply.filter(|_| share > 0.0)) {
            Some((own, reply)) => Some(mix(own / scale, -reply / scale, share) * scale),
            None => own,
        };
        reply.map(|score| score.round() as i16)
    });
    backwards.collect::<Vec<_>>().into_iter().rev()
}

/// The logit of a mean of points. Each side's points are summed apart, since one minus nearly one
/// would round to zero.
fn mix(own: f32, later: f32, share: f32) -> f32 {
    let points = |side: f32| (1.0 - share) * sigmoid(side * own) + share * sigmoid(side * later);
    (points(1.0) / points(-1.0)).ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn correct(scores: &[Option<i32>], share: f32, scale: f32) -> Vec<i16> {
        corrected(scores.iter().map(|score| score.map(Score::cp)), share, scale).collect()
    }

    #[test]
    fn a_later_loss_reaches_earlier_plies_ever_more_weakly() {
        // At 100 centipawns a logit, -110 is a quarter of the point. Before it come 5/8 and 7/16.
        assert_eq!(correct(&[Some(0), Some(0), Some(-110)], 0.5, 100.0), [-25, 51, -110]);
    }

    #[test]
    fn nothing_passes_an_unscored_ply_or_a_share_of_zero() {
        assert_eq!(correct(&[Some(30), None, Some(-400)], 0.9, 170.0), [30, -400]);
        assert_eq!(correct(&[Some(30), Some(400), Some(2000)], 0.0, 170.0), [30, 400, 1500]);
    }

    #[test]
    fn a_sure_win_stays_at_the_limit() {
        assert_eq!(correct(&[Some(1500), Some(-3000)], 0.8, 50.0), [1500, -1500]);
    }
}
