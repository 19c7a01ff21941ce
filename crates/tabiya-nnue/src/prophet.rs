//! The Prophet engine's text networks: one integer a line, with no header.

use crate::accumulator::InputLayer;
use crate::kernel::Block;
use crate::network::check_width;
use crate::output::{Dialect, Heads};
use crate::{INPUTS, Network, NetworkError};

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

pub(crate) fn decode(bytes: &[u8]) -> Result<Network, NetworkError> {
    let numbers = parse(bytes)?;
    if numbers.is_empty() {
        return Err(NetworkError::Empty);
    }
    if numbers.len() % NUMBERS_PER_NEURON != OUTPUT_BIASES {
        return Err(NetworkError::ProphetLength(numbers.len()));
    }
    let width = check_width(numbers.len() / NUMBERS_PER_NEURON)?;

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
        biases: [output_biases[0].into(), output_biases[1].into()],
    };
    Network::new(InputLayer::new(&weights, biases)?, heads, Dialect::Prophet)
}

pub(crate) fn encode(network: &Network) -> Vec<u8> {
    let weights: Vec<i16> = Block::unpack(&network.input.weights).collect();
    input_order(network.width())
        .map(|place| weights[place])
        .chain(network.biases_and_heads())
        .map(i32::from)
        .chain(network.heads.biases)
        .flat_map(|number| format!("{number}\n").into_bytes())
        .collect()
}

/// Accepts what editors add: a byte-order mark, any line ending, blank lines and padding.
fn parse(bytes: &[u8]) -> Result<Vec<i16>, NetworkError> {
    let text = String::from_utf8_lossy(bytes);
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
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
