//! The Adam optimiser, which lets rare and common terms move at the same pace.

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
/// Gradients per centipawn are tiny, so this is far below the customary 1e-8.
const EPSILON: f32 = 1e-12;

pub(super) struct Adam {
    /// Running averages of each parameter's gradient and of its square.
    moments: Vec<(f32, f32)>,
    /// The share that the averages' starting zeros still have in them.
    unfilled: (f32, f32),
}

impl Adam {
    pub(super) fn new(parameters: usize) -> Self {
        Self { moments: vec![(0.0, 0.0); parameters], unfilled: (1.0, 1.0) }
    }

    pub(super) fn step(&mut self, parameters: &mut [f32], gradient: &[f32], rate: f32) {
        self.unfilled = (self.unfilled.0 * MEAN_DECAY, self.unfilled.1 * SQUARE_DECAY);
        let slopes = gradient.iter().zip(&mut self.moments);
        for (parameter, (slope, (mean, square))) in parameters.iter_mut().zip(slopes) {
            *mean += (1.0 - MEAN_DECAY) * (slope - *mean);
            *square += (1.0 - SQUARE_DECAY) * (slope * slope - *square);
            let spread = (*square / (1.0 - self.unfilled.1)).sqrt();
            *parameter -= rate * *mean / (1.0 - self.unfilled.0) / (spread + EPSILON);
        }
    }
}
