//! Stockfish's own networks against the outputs of the engine.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{env, fs};

use tabiya_eval::Evaluator;
use tabiya_sfnet::{Network, Sfnet};

use crate::support::{on_every_kernel, outputs, position, wander};

/// Checks the network that an installed Stockfish exports, and those in the folder that
/// `TABIYA_STOCKFISH_NETWORKS` names, if it is set.
#[test]
#[ignore = "needs the vectors in TABIYA_DATA, and Stockfish at STOCKFISH or Debian's place"]
fn stockfish_s_networks_give_stockfish_s_outputs() {
    let folder = tempfile::tempdir().unwrap();
    let program = env::var_os("STOCKFISH").unwrap_or("/usr/games/stockfish".into());
    let mut stockfish = Command::new(program)
        .current_dir(&folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .expect("Stockfish is installed");
    stockfish.stdin.take().unwrap().write_all(b"export_net exported.nnue\nquit\n").unwrap();
    assert!(stockfish.wait().unwrap().success());
    check(&folder.path().join("exported.nnue"));

    if let Some(others) = env::var_os("TABIYA_STOCKFISH_NETWORKS") {
        let mut paths: Vec<_> =
            fs::read_dir(others).unwrap().map(|file| file.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "nnue"));
        assert!(!paths.is_empty());
        for path in paths {
            check(&path);
        }
    }
}

#[allow(clippy::print_stdout, reason = "says which networks and kernels were checked")]
fn check(path: &Path) {
    let network = Arc::new(Network::load(path).unwrap());
    let data = PathBuf::from(env::var_os("TABIYA_DATA").unwrap());
    let vectors = data.join(format!("networks/stockfish/vectors-{}.csv", network.name()));
    let vectors = fs::read_to_string(&vectors).unwrap_or_else(|error| panic!("{network}: {error}"));
    assert_eq!(vectors.lines().skip(1).count(), 200);

    let mut evaluators = on_every_kernel(&network);
    for evaluator in &mut evaluators {
        for line in vectors.lines().skip(1) {
            let fields: Vec<_> = line.split(',').collect();
            let expected = (fields[1].parse().unwrap(), fields[2].parse().unwrap());
            assert_eq!(outputs(evaluator, &position(fields[0])), expected, "{evaluator:?}: {line}");
        }
        println!("{network}: exact on {}", evaluator.kernel_name());
    }

    let mut fresh = Sfnet::new(network);
    wander(&mut evaluators, |evaluators, position| {
        fresh.reset(position);
        let expected = fresh.outputs(position);
        for evaluator in evaluators {
            assert_eq!(evaluator.outputs(position), expected, "{evaluator:?} in {position}");
        }
    });
}
