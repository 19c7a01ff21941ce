//! How good a model is.

use std::{fmt, io};

use plotters::chart::SeriesLabelPosition;
use tabiya_board::{Position, Role};
use tabiya_logistic::{Feature, Logistic};

use super::example::{Example, log_loss, mean};
use crate::filter::sigmoid;
use crate::plot::{Panel, side_by_side};

/// The teacher has an opinion on who is better from this many centipawns.
const OPINION: f32 = 100.0;
const CALIBRATION_BINS: usize = 20;

/// The log losses after one pass over the data, before calibration.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Epoch {
    /// Counted from 1.
    pub number: u32,
    /// On the training games.
    pub training_loss: f64,
    /// On the held-out games.
    pub held_out_loss: f64,
}

/// A trained model's figures on the held-out games. It displays as a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The positions trained on.
    pub training_positions: usize,
    /// The positions of held-out games.
    pub held_out_positions: usize,
    /// The model's log loss.
    pub log_loss: f64,
    /// The log loss of always predicting the mean of the training targets.
    pub constant_log_loss: f64,
    /// The log loss of the teacher itself. Soft targets allow no less.
    pub least_log_loss: f64,
    /// Of the positions that the teacher scores at 100 centipawns or more either way, the share in
    /// which the model favours the same side; `None` without such positions.
    pub agreement: Option<f64>,
    /// The centipawns of a pawn, knight, bishop, rook and queen, at the positions' mean phase.
    pub piece_values: [f32; 5],
    /// The model's centipawns in the start position.
    pub start_score: i32,
    /// Every epoch's losses.
    pub history: Vec<Epoch>,
    /// The epoch whose weights were kept: the last, unless the held-out loss had risen.
    pub best_epoch: u32,
    /// For each band of predictions that has positions, the mean prediction and the mean target.
    pub calibration: Vec<(f64, f64)>,
}

impl Report {
    pub(super) fn new(
        model: &Logistic,
        training: &[Example],
        held_out: &[Example],
        history: Vec<Epoch>,
        best_epoch: u32,
    ) -> Self {
        let scale = model.calibration().scale;
        let logit = |example: &Example| model.centipawns(&example.features) / scale;
        let loss = |predict: &dyn Fn(&Example) -> f32| {
            mean(held_out, |example| log_loss(predict(example).into(), example.target))
        };
        let usual = mean(training, |example| example.target.into()).clamp(1e-6, 1.0 - 1e-6);

        let opinions: Vec<_> = (held_out.iter())
            .filter(|example| example.centipawns.abs() >= OPINION)
            .map(|example| logit(example) * example.centipawns > 0.0)
            .collect();
        let mut bins = vec![Vec::new(); CALIBRATION_BINS];
        for example in held_out {
            let predicted = sigmoid(logit(example));
            let bin = ((predicted * CALIBRATION_BINS as f32) as usize).min(CALIBRATION_BINS - 1);
            bins[bin].push((predicted, example.target));
        }
        let phase = mean(held_out, |example| example.features[Feature::Phase as usize].into());
        Self {
            training_positions: training.len(),
            held_out_positions: held_out.len(),
            log_loss: loss(&logit),
            constant_log_loss: loss(&|_| (usual / (1.0 - usual)).ln() as f32),
            least_log_loss: loss(&|example| example.centipawns / scale),
            agreement: (!opinions.is_empty()).then(|| mean(&opinions, |&agrees| agrees.into())),
            piece_values: [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen]
                .map(|role| model.piece_value(role, phase as f32).unwrap_or_default()),
            start_score: model.explain(&Position::start()).score.raw(),
            history,
            best_epoch,
            calibration: (bins.iter().filter(|bin| !bin.is_empty()))
                .map(|bin| (mean(bin, |pair| pair.0.into()), mean(bin, |pair| pair.1.into())))
                .collect(),
        }
    }

    /// The training curve and the calibration curve, as SVG.
    ///
    /// # Errors
    ///
    /// If drawing fails.
    pub fn curves(&self) -> io::Result<String> {
        let curve = |loss: fn(&Epoch) -> f64| {
            self.history.iter().map(|epoch| (epoch.number.into(), loss(epoch))).collect()
        };
        let training = Panel {
            title: "Training",
            axes: ["epoch", "log loss"],
            legend: SeriesLabelPosition::MiddleRight,
            curves: [
                ("training", curve(|epoch| epoch.training_loss)),
                ("held out", curve(|epoch| epoch.held_out_loss)),
            ],
        };
        let calibration = Panel {
            title: "Calibration on held-out games",
            axes: ["predicted points", "the teacher's mean"],
            legend: SeriesLabelPosition::UpperLeft,
            curves: [
                ("perfect", vec![(0.0, 0.0), (1.0, 1.0)]),
                ("model", self.calibration.clone()),
            ],
        };
        side_by_side([training, calibration])
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (training, held_out) = (self.training_positions, self.held_out_positions);
        writeln!(f, "{training} positions trained on; the figures are for {held_out} held out")?;
        for (name, loss) in [
            ("constant", self.constant_log_loss),
            ("model", self.log_loss),
            ("teacher", self.least_log_loss),
        ] {
            let share = loss / self.constant_log_loss;
            writeln!(f, "log loss, {name:<8}  {loss:.4}, {share:.3} of the constant's")?;
        }
        match self.agreement {
            Some(share) => writeln!(
                f,
                "agreement           {:.1}% where the teacher sees {OPINION} cp or more",
                100.0 * share
            )?,
            None => writeln!(f, "agreement           the teacher never sees {OPINION} cp")?,
        }
        let [pawn, knight, bishop, rook, queen] = self.piece_values;
        writeln!(
            f,
            "piece values        pawn {pawn:.0}, knight {knight:.0}, bishop {bishop:.0}, \
             rook {rook:.0}, queen {queen:.0}"
        )?;
        write!(f, "start position      {:+} cp", self.start_score)
    }
}
