//! The examples of a fit, and the loss on them.

use tabiya_logistic::Feature;

/// A quiet position and the teacher's verdict on it.
pub(super) struct Example {
    pub(super) features: [f32; Feature::COUNT],
    pub(super) centipawns: f32,
    pub(super) target: f32,
}

pub(super) fn mean<T>(items: &[T], value: impl Fn(&T) -> f64) -> f64 {
    items.iter().map(value).sum::<f64>() / items.len() as f64
}

/// The cross-entropy of a logit against a soft target, in a form that cannot overflow.
pub(super) fn log_loss(logit: f64, target: f32) -> f64 {
    logit.max(0.0) - logit * f64::from(target) + (-logit.abs()).exp().ln_1p()
}
