//! Finding the weights, and then their calibration.

use std::array;

use rand::seq::SliceRandom;
use tabiya_logistic::Feature;

use super::example::{Example, log_loss, mean};
use super::report::Epoch;
use super::settings::Settings;
use crate::filter::sigmoid;
use crate::random;

type Weights = [f32; Feature::COUNT];

const NEWTON_STEPS: usize = 20;
/// Held-out losses within this of each other are as good.
const LOSS_NOISE: f64 = 0.002;

fn logit(weights: &Weights, example: &Example) -> f32 {
    weights.iter().zip(example.features).map(|(weight, value)| weight * value).sum()
}

/// The weights of the last epoch whose held-out loss is about the least, and its number.
pub(super) fn descend(
    training: &mut [Example],
    held_out: &[Example],
    settings: &Settings,
    progress: &mut dyn FnMut(Epoch),
) -> (Weights, u32) {
    // Queens differ by one and activity by dozens. Dividing each step by the feature's mean square
    // lets one rate suit all; the floor keeps a very rare feature from leaping.
    let sizes: Weights = array::from_fn(|index| {
        mean(training, |example| example.features[index].powi(2).into()).max(0.01) as f32
    });
    let mut weights = [0.0; Feature::COUNT];
    let (mut best, mut least_loss) = ((weights, 0), f64::INFINITY);
    for number in 1..=settings.epochs {
        let rate = settings.rate * (1.0 - (number - 1) as f32 / settings.epochs as f32);
        training.shuffle(&mut random::stream(&[settings.seed, number.into()]));
        for batch in training.chunks(settings.batch) {
            let mut gradient = [0.0; Feature::COUNT];
            for example in batch {
                let error = sigmoid(logit(&weights, example)) - example.target;
                for (sum, value) in gradient.iter_mut().zip(example.features) {
                    *sum += error * value;
                }
            }
            // A short last batch takes a step as much shorter, since it knows less.
            let count = settings.batch.min(training.len()) as f32;
            for ((weight, sum), size) in weights.iter_mut().zip(gradient).zip(sizes) {
                *weight -= rate * (sum / count / size + settings.weight_decay * *weight);
            }
        }
        let loss = |examples| {
            mean(examples, |example: &Example| {
                log_loss(logit(&weights, example).into(), example.target)
            })
        };
        let held_out_loss = loss(held_out);
        progress(Epoch { number, training_loss: loss(training), held_out_loss });
        least_loss = least_loss.min(held_out_loss);
        // An early epoch's large steps may land well by luck, so a later one that is as good counts for more.
        if number == 1 || held_out_loss <= least_loss + LOSS_NOISE {
            best = (weights, number);
        }
    }
    best
}

/// The slope and the shift that give the logits of `examples` the least log loss, by Newton's
/// method from 1 and 0.
pub(super) fn calibrate(weights: &Weights, examples: &[Example]) -> (f64, f64) {
    let points: Vec<_> = examples
        .iter()
        .map(|example| (f64::from(logit(weights, example)), example.target))
        .collect();
    let loss = |(slope, shift): (f64, f64)| {
        mean(&points, |&(logit, target)| log_loss(slope * logit + shift, target))
    };
    let mut fit = (1.0, 0.0);
    for _ in 0..NEWTON_STEPS {
        let (mut gradient, mut curvature) = ([0.0; 2], [0.0; 3]);
        for &(logit, target) in &points {
            let predicted = f64::from(sigmoid((fit.0 * logit + fit.1) as f32));
            let (error, spread) = (predicted - f64::from(target), predicted * (1.0 - predicted));
            gradient = [gradient[0] + error * logit, gradient[1] + error];
            curvature[0] += spread * logit * logit;
            curvature[1] += spread * logit;
            curvature[2] += spread;
        }
        let determinant = curvature[0] * curvature[2] - curvature[1] * curvature[1];
        let step = (
            (curvature[2] * gradient[0] - curvature[1] * gradient[1]) / determinant,
            (curvature[0] * gradient[1] - curvature[1] * gradient[0]) / determinant,
        );
        // A step that overshoots is shortened. One that is not a number never counts as better.
        let present = loss(fit);
        let tries =
            [1.0, 0.3, 0.1, 0.01].map(|part| (fit.0 - part * step.0, fit.1 - part * step.1));
        match tries.into_iter().find(|&tried| loss(tried) < present) {
            Some(better) => fit = better,
            None => break,
        }
    }
    fit
}
