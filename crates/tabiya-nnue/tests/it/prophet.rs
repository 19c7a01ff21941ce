//! Prophet's text networks give Prophet's scores.

use std::path::Path;

use proptest::prelude::*;
use tabiya_board::{Color, Position};
use tabiya_eval::{Evaluator, Score};
use tabiya_nnue::{Network, NetworkError};

use crate::support::{as_text, cases, on_every_kernel, position, random_game, random_prophet};

/// Prophet's evaluation, straight from the numbers in the file.
fn prophet_score(numbers: &[i32], position: &Position) -> Score {
    let width = numbers.len() / 773;
    let mut hidden = Vec::new();
    for view in Color::ALL {
        for neuron in 0..width {
            let mut sum = numbers[768 * width + neuron];
            for square in position.occupied() {
                let piece = position.piece_at(square).unwrap();
                let kind = 2 * piece.role().index() + usize::from(piece.color() != view);
                sum += numbers[768 * neuron + 64 * kind + square.relative_to(!view).index()];
            }
            hidden.push(sum.clamp(0, 127));
        }
    }
    let [score, result] = [0, 1].map(|head| {
        let weights = &numbers[(769 + 2 * head) * width..];
        let sum: i32 = hidden.iter().zip(weights).map(|(value, weight)| value * weight).sum();
        f64::from(sum + numbers[773 * width + head]) / 4096.0
    });
    let for_white = Score::cp((0.5 * 100.0 * score + 0.5 * 1000.0 * result).round() as i32);
    if position.side_to_move() == Color::White { for_white } else { -for_white }
}

fn load(text: &str) -> Result<Network, NetworkError> {
    Network::from_bytes(text.as_bytes())
}

proptest! {
    #![proptest_config(cases(8))]

    #[test]
    fn every_kernel_follows_prophets_formula(blocks in 1..7_usize, seed: u64) {
        let numbers = random_prophet(32 * blocks, seed);
        let mut evaluators = on_every_kernel(load(&as_text(&numbers)).unwrap());
        for position in random_game(seed) {
            let expected = prophet_score(&numbers, &position);
            for nnue in &mut evaluators {
                prop_assert_eq!(nnue.evaluate_fresh(&position), expected, "{} with {:?}", position, nnue);
            }
        }
    }
}

#[test]
fn halves_round_away_from_zero() {
    for sign in [1, -1] {
        // One neuron at 64 with a weight of 16 makes 50 * 1024 / 4096 = 12.5 centipawns.
        let mut numbers = vec![0; 773 * 32 + 2];
        (numbers[768 * 32], numbers[769 * 32]) = (64, sign * 16);
        for mut nnue in on_every_kernel(load(&as_text(&numbers)).unwrap()) {
            assert_eq!(nnue.evaluate(&Position::start()), Score::cp(sign * 13));
        }
    }
}

#[test]
fn text_is_read_however_an_editor_saved_it() {
    let text = as_text(&random_prophet(32, 1));
    let network = load(&text).unwrap();
    assert_eq!(network.to_bytes(), text.as_bytes());
    for variant in [
        format!("\u{feff}{text}\n\n"),
        text.trim_end().to_owned(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \n\t"),
    ] {
        assert_eq!(load(&variant).as_ref(), Ok(&network));
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Network::from_bytes(&utf16), Ok(network));
}

#[test]
fn bad_text_is_refused_with_the_place() {
    for bad in ["128", "-128", "0.5", "1 2", "99999999999"] {
        let refusal = NetworkError::ProphetLine { line: 3, text: bad.to_owned() };
        assert_eq!(load(&format!("1\r\n\r\n{bad}\r\n")), Err(refusal));
    }
    let numbers = random_prophet(32, 1);
    assert_eq!(load(&as_text(&numbers[1..])), Err(NetworkError::ProphetLength(24_737)));
    assert_eq!(load(&as_text(&numbers[773..])), Err(NetworkError::Width(31)));
    let network = load(&as_text(&numbers)).unwrap();
    assert_eq!(network.with_scale(300.0), Err(NetworkError::FixedCalibration));
}

#[test]
#[ignore = "needs networks/prophet-384.txt in the folder that TABIYA_DATA names"]
fn the_network_of_prophet_5_2_gives_its_scores() {
    let data = std::env::var_os("TABIYA_DATA").expect("TABIYA_DATA names the data folder");
    let network = Network::load(Path::new(&data).join("networks/prophet-384.txt")).unwrap();
    assert_eq!(network.width(), 384);
    for mut nnue in on_every_kernel(network) {
        for (fen, centipawns) in [
            ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 13),
            ("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1", -54),
            ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", -93),
            ("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 932),
            ("8/8/8/4k3/8/8/4P3/4K2R b - - 0 1", -754),
        ] {
            assert_eq!(nnue.evaluate_fresh(&position(fen)), Score::cp(centipawns), "{fen}");
        }

        let start = Position::start();
        let mv = start.parse_san("e4").unwrap();
        nnue.reset(&start);
        nnue.push(&start, mv);
        assert_eq!(nnue.evaluate(&start.play_unchecked(mv)), Score::cp(-54));
    }
}
