//! The Prophet engine's text networks: one integer a line, with no header.

use tabiya_files::FileKind;

use crate::accumulator::InputLayer;
use crate::buckets::Buckets;
use crate::error::NetworkError;
use crate::layers::{Layers, check_shape};
use crate::limits::INPUTS;
use crate::output::{Dialect, Heads};

const LIMIT: i16 = 127;
/// A neuron's input weights, its bias, and a weight in each head for each view.
const NUMBERS_PER_NEURON: usize = INPUTS + 1 + 4;
const OUTPUT_BIASES: usize = 2;
/// How much of a bad line an error quotes.
const QUOTED_CHARACTERS: usize = 24;

/// Where each of Prophet's input weights goes in our table. Prophet lists them neuron by neuron,
/// and numbers its inputs as we do except that its squares start at a8.
fn input_order(width: usize) -> impl Iterator<Item = usize> {
    (0..width)
        .flat_map(move |neuron| (0..INPUTS).map(move |input| (input ^ 0b11_1000) * width + neuron))
}

/// Whether `bytes` are text that starts with a whole number, or blank.
pub(crate) fn recognises(bytes: &[u8]) -> bool {
    let head = tabiya_files::decode(&bytes[..bytes.len().min(FileKind::HEAD_BYTES)]);
    head.split_whitespace().next().is_none_or(|word| word.parse::<i64>().is_ok())
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Layers, NetworkError> {
    let numbers = parse(bytes)?;
    if numbers.is_empty() {
        return Err(NetworkError::Empty);
    }
    if numbers.len() % NUMBERS_PER_NEURON != OUTPUT_BIASES {
        return Err(NetworkError::ProphetLength(numbers.len()));
    }
    let (width, buckets) = (numbers.len() / NUMBERS_PER_NEURON, Buckets::UNMIRRORED);
    check_shape(width, &buckets)?;

    let (listed, rest) = numbers.split_at(INPUTS * width);
    let (biases, rest) = rest.split_at(width);
    let (score, rest) = rest.split_at(2 * width);
    let (result, output_biases) = rest.split_at(2 * width);

    let mut weights = vec![0; INPUTS * width];
    for (place, &weight) in input_order(width).zip(listed) {
        weights[place] = weight;
    }
    let heads = Heads {
        weights: [score.to_vec(), result.to_vec()],
        biases: vec![[output_biases[0].into(), output_biases[1].into()]],
    };
    let input = InputLayer::new(&weights, biases, None, &buckets)?;
    Ok(Layers { buckets, input, heads, dialect: Dialect::Prophet })
}

pub(crate) fn encode(layers: &Layers) -> Vec<u8> {
    let weights: Vec<i16> = layers.input.weights().collect();
    input_order(layers.input.width())
        .map(|place| weights[place])
        .chain(layers.biases_and_heads())
        .map(i32::from)
        .chain(layers.heads.biases[0])
        .flat_map(|number| format!("{number}\n").into_bytes())
        .collect()
}

/// Accepts what editors add: a byte-order mark, UTF-16, any line ending, blank lines and padding.
fn parse(bytes: &[u8]) -> Result<Vec<i16>, NetworkError> {
    let text = tabiya_files::decode(bytes);
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..)
        .zip(lines.map(str::trim))
        .filter(|(_, text)| !text.is_empty())
        .map(|(line, text)| {
            text.parse().ok().filter(|number| (-LIMIT..=LIMIT).contains(number)).ok_or_else(|| {
                let text = text.chars().take(QUOTED_CHARACTERS).collect();
                NetworkError::ProphetLine { line, text }
            })
        })
        .collect()
}
