//! Between floating point and the stored integers.

use std::ops::RangeInclusive;

use crate::accumulator::InputLayer;
use crate::error::NetworkError;
use crate::float::FloatNetwork;
use crate::kernel::Block;
use crate::layers::{
    HEAD_BIASES, HEAD_WEIGHT_NAMES, HEAD_WEIGHTS, Layers, check_each, check_shape,
};
use crate::limits::INPUTS;
use crate::output::{Dialect, HEAD_UNIT, Heads, INPUT_UNIT};
use crate::threats::{THREAT_WEIGHTS, ThreatLayer};

/// What 16 bits can store of an input weight or bias.
const INPUT_VALUES: RangeInclusive<f32> = -128.0..=128.0;

pub(crate) fn quantise(float: &FloatNetwork) -> Result<Layers, NetworkError> {
    let (width, buckets) = (float.width, float.buckets);
    check_shape(width, &buckets)?;
    let input = |what, values, length| round(what, values, length, INPUT_VALUES, INPUT_UNIT);
    let weights = input("input weight", &float.input_weights, buckets.kings() * INPUTS * width)?;
    let biases = input("input bias", &float.input_biases, width)?;
    let threats = float.threat_weights.as_ref();
    let threats = threats.map(|weights| input("threat weight", weights, THREAT_WEIGHTS));
    let threats = threats.transpose()?.as_deref().map(ThreatLayer::new);
    let [score, result] = [0, 1].map(|head| {
        let (weights, length) = (&float.output_weights[head], buckets.outputs() * 2 * width);
        round(HEAD_WEIGHT_NAMES[head], weights, length, HEAD_WEIGHTS, HEAD_UNIT)
    });
    check_length("output bias", float.output_biases.len(), buckets.outputs())?;
    check_each("output bias", float.output_biases.iter().flatten().copied(), &HEAD_BIASES)?;
    let round_bias = |bias: f32| (bias * f32::from(HEAD_UNIT)).round() as i32;
    let heads = Heads {
        weights: [score?, result?],
        biases: float.output_biases.iter().map(|pair| pair.map(round_bias)).collect(),
    };
    let dialect = Dialect::Tabiya { result_share: float.result_share, scale: float.scale };
    let input = InputLayer::new(&weights, &biases, threats, &buckets)?;
    Ok(Layers { buckets, input, heads, dialect })
}

/// `None` for Prophet's networks, which a [`FloatNetwork`] cannot express.
pub(crate) fn dequantise(layers: &Layers) -> Option<FloatNetwork> {
    let Layers { buckets, input, heads, dialect } = layers;
    let Dialect::Tabiya { result_share, scale } = *dialect else { return None };
    let by_input_unit = |value: i16| f32::from(value) / f32::from(INPUT_UNIT);
    let unit = f32::from(HEAD_UNIT);
    let head = |weights: &Vec<i16>| weights.iter().map(|&value| f32::from(value) / unit).collect();
    Some(FloatNetwork {
        width: input.width(),
        buckets: *buckets,
        input_weights: input.weights().map(by_input_unit).collect(),
        input_biases: Block::unpack(&input.biases).map(by_input_unit).collect(),
        threat_weights: (input.threats.as_ref())
            .map(|threats| threats.weights().map(by_input_unit).collect()),
        output_weights: heads.weights.each_ref().map(head),
        output_biases: heads.biases.iter().map(|pair| pair.map(|b| b as f32 / unit)).collect(),
        result_share,
        scale,
    })
}

fn round(
    what: &'static str,
    values: &[f32],
    needed: usize,
    range: RangeInclusive<f32>,
    unit: i16,
) -> Result<Vec<i16>, NetworkError> {
    check_length(what, values.len(), needed)?;
    check_each(what, values.iter().copied(), &range)?;
    Ok(values.iter().map(|value| (value * f32::from(unit)).round() as i16).collect())
}

fn check_length(what: &'static str, found: usize, needed: usize) -> Result<(), NetworkError> {
    if found == needed { Ok(()) } else { Err(NetworkError::Length { what, found, needed }) }
}
