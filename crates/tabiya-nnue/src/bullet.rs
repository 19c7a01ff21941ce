//! The `quantised.bin` that the bullet trainer saves: 16-bit numbers with no header.

use std::fmt;
use std::num::NonZeroU16;

use crate::buckets::Buckets;
use crate::error::NetworkError;
use crate::float::{FloatNetwork, SCALE};
use crate::layers::{HEAD_WEIGHT_LIMIT, check_shape};
use crate::limits::INPUTS;

/// bullet pads its files to a multiple of this many bytes.
const ALIGNMENT: usize = 64;

/// What a bullet `quantised.bin` holds, since the file itself does not say.
///
/// The network must be `(768 x king buckets -> width) x 2 -> 1 x output buckets` with SCReLU, and
/// its output weights must have been saved transposed if it has output buckets.
///
/// ```
/// use tabiya_nnue::{Buckets, BulletShape, Network};
///
/// // bullet's `Chess768` inputs and 128 hidden neurons.
/// let shape = BulletShape::new(128, Buckets::UNMIRRORED);
/// let file = vec![0; 197_440];
/// assert_eq!(Network::from_bullet(&file, &shape)?.width(), 128);
/// assert!(Network::from_bullet(&file[64..], &shape).is_err());
/// # Ok::<(), tabiya_nnue::NetworkError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BulletShape {
    width: usize,
    buckets: Buckets,
    qa: u16,
    qb: u16,
    scale: f32,
}

impl BulletShape {
    /// A shape with bullet's usual constants: QA 255, QB 64 and a scale of 400.
    pub fn new(width: usize, buckets: Buckets) -> Self {
        Self { width, buckets, qa: 255, qb: 64, scale: SCALE }
    }

    /// Sets the integers that stand for 1.0 in the input layer (`qa`) and the output weights (`qb`).
    #[must_use]
    pub fn with_quantisation(self, qa: NonZeroU16, qb: NonZeroU16) -> Self {
        Self { qa: qa.get(), qb: qb.get(), ..self }
    }

    /// Sets the centipawns that make one logit: the `eval_scale` of the training run.
    #[must_use]
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// The network in `file`. Its one head serves as both of ours.
    pub(crate) fn decode(&self, file: &[u8]) -> Result<FloatNetwork, NetworkError> {
        let Self { width, buckets, .. } = *self;
        check_shape(width, &buckets)?;
        let (inputs, outputs) = (buckets.kings() * INPUTS, buckets.outputs());
        let bytes = ((inputs + 1 + 2 * outputs) * width + outputs) * size_of::<i16>();
        let needed = bytes.next_multiple_of(ALIGNMENT);
        if file.len() != needed && file.len() != bytes {
            let shape = self.to_string();
            return Err(NetworkError::BulletSize { found: file.len(), needed, shape });
        }

        let mut words = file.as_chunks().0.iter().map(|&word| f32::from(i16::from_le_bytes(word)));
        let mut take = |count: usize, unit: f32| -> Vec<f32> {
            words.by_ref().take(count).map(|word| word / unit).collect()
        };
        let (qa, qb) = (f32::from(self.qa), f32::from(self.qb));
        let (theirs, input_biases) = (take(inputs * width, qa), take(width, qa));
        let (head, biases) = (take(outputs * 2 * width, qb), take(outputs, qa * qb));

        // bullet orders a bucket's inputs by colour and then role, and we the other way round.
        let input_weights = (0..inputs).flat_map(|input| {
            let (bucket, plane, square) = (input / INPUTS, input % INPUTS / 64, input % 64);
            let row = INPUTS * bucket + 384 * (plane % 2) + 64 * (plane / 2) + square;
            &theirs[row * width..][..width]
        });
        // A head trained with looser clipping than ours fits once the scale takes up the excess.
        let peak = head.iter().fold(0.0, |peak, weight| weight.abs().max(peak));
        let excess = ((peak / HEAD_WEIGHT_LIMIT).ceil() as u32).next_power_of_two() as f32;
        let head: Vec<f32> = head.iter().map(|weight| weight / excess).collect();
        Ok(FloatNetwork {
            width,
            buckets,
            input_weights: input_weights.copied().collect(),
            input_biases,
            threat_weights: None,
            output_weights: [head.clone(), head],
            output_biases: biases.iter().map(|bias| [bias / excess; 2]).collect(),
            result_share: 0.0,
            scale: self.scale * excess,
        })
    }
}

impl fmt::Display for BulletShape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, kings, outputs) = (self.width, self.buckets.kings(), self.buckets.outputs());
        write!(out, "width {width}, {kings} king bucket(s) and {outputs} output bucket(s)")
    }
}
