//! The client against shell scripts that play good and bad engines.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tabiya_board::{CastlingMode, Game};
use tabiya_protocol::uci::Go;
use tabiya_protocol::{Answer, Client, ClientError, Launch, ScoreText};

const LONG: Duration = Duration::from_mins(1);
const SHORT: Duration = Duration::from_millis(50);

fn shell(script: &str) -> Launch {
    let mut launch = Launch::new("/bin/sh");
    launch.arguments = vec!["-c".into(), script.into()];
    launch
}

/// An engine that runs `on_go` to search, and echoes its options and positions.
fn engine(on_go: &str) -> Client {
    let script = format!(
        r#"printf 'A banner in Latin-1: \351\n'
        while read -r line; do case $line in
            uci) echo 'id name Mock'; echo 'option name Hash type spin default 1 min 1 max 8'
                 echo 'option name File type string default'; echo 'option name UCI_Chess960 type check default false'
                 echo uciok;;
            isready) echo readyok;;
            go*) {on_go};;
            quit) exit 0;;
            *) echo "info string $line";;
        esac; done"#
    );
    Client::start(&shell(&script)).unwrap()
}

fn search(on_go: &str, timeout: Duration) -> Result<Answer, ClientError> {
    engine(on_go).go(&Go::depth(1), timeout, |_| {})
}

#[test]
fn a_search_gives_its_move_and_the_best_lines_score() {
    let mut client = engine(
        "echo 'info score cp 5 pv e2e4'; echo 'info multipv 2 score cp 1'; echo 'info depth ?'; echo 'bestmove e2e4'",
    );
    let mut infos = 0;
    let answer = client.go(&Go::depth(1), Duration::MAX, |_| infos += 1).unwrap();
    assert_eq!((client.name(), infos, answer.best.unwrap().as_str()), ("Mock", 2, "e2e4"));
    assert_eq!(answer.info.unwrap().score.unwrap().0, ScoreText::Centipawns(5));
    assert!(client.quit(LONG).unwrap().success());
}

#[test]
fn only_declared_options_and_values_are_sent() {
    let mut client = engine(":");
    client.take_messages();
    for (name, value) in [("Hash", "9"), ("Threads", "1"), ("File", "a\nquit")] {
        assert!(matches!(client.set_option(name, value), Err(ClientError::Option(_))));
    }
    client.set_option("hash", "8").unwrap();
    client.set_castling_mode(CastlingMode::Chess960).unwrap();
    client.set_position(&Game::default()).unwrap();
    client.wait_until_ready().unwrap();
    let position = "position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w HAha - 0 1";
    assert_eq!(
        client.take_messages(),
        ["setoption name Hash value 8", "setoption name UCI_Chess960 value true", position]
    );
}

#[test]
fn a_missing_folder_is_not_blamed_on_the_program() {
    let mut launch = shell(":");
    launch.directory = Some("nowhere".into());
    assert!(Client::start(&launch).unwrap_err().to_string().contains("no folder nowhere"));
}

#[test]
fn a_missing_or_silent_program_does_not_start() {
    assert!(matches!(
        Client::start(&Launch::new("./no such engine")),
        Err(ClientError::Start { .. })
    ));
    let mut silent = shell("exec sleep 600");
    silent.patience = SHORT;
    assert!(matches!(Client::start(&silent), Err(ClientError::Timeout { awaited: "uciok", .. })));
}

#[test]
fn a_crash_is_reported_and_ends_the_conversation() {
    let mut client = engine("echo 'out of cheese' >&2; exit 3");
    let error = client.go(&Go::depth(1), LONG, |_| {}).unwrap_err();
    assert!(matches!(error, ClientError::Crashed { .. }));
    assert_eq!(error.to_string(), "the engine ended (exit status: 3), saying \"out of cheese\"");
    assert!(matches!(client.wait_until_ready(), Err(ClientError::Lost)));
}

#[test]
fn silence_and_endless_chatter_time_out() {
    for on_go in [":", "yes info depth 1", "yes chatter", "yes chatter >&2"] {
        assert!(
            matches!(search(on_go, SHORT), Err(ClientError::Timeout { awaited: "bestmove", .. })),
            "{on_go}"
        );
    }
}

#[test]
fn garbage_is_refused() {
    for on_go in ["echo bestmove Nf3", "echo bestmove", "cat /dev/zero"] {
        assert!(matches!(search(on_go, LONG), Err(ClientError::Garbage { .. })), "{on_go}");
    }
    assert!(matches!(
        Client::start(&shell("yes option name A type button")),
        Err(ClientError::Garbage { .. })
    ));
}

#[test]
fn writing_to_an_engine_that_does_not_read_fails() {
    let mut client = Client::start(&shell("echo uciok; exec sleep 600")).unwrap();
    let error = (0..1_000_000).find_map(|_| client.set_position(&Game::default()).err());
    assert!(matches!(error, Some(ClientError::NotReading)));
}

/// An engine that ignores the end of its input and has a child, and the ids of both processes.
fn stubborn_family() -> (Client, String) {
    let client = Client::start(&shell("sleep 600 & echo id name $$ $!; echo uciok; wait")).unwrap();
    let ids = client.name().to_owned();
    (client, ids)
}

fn is_running(id: &str) -> bool {
    // A zombie has ended; only a container's first process may be slow to collect it.
    if cfg!(target_os = "linux") {
        std::fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z"))
    } else {
        Command::new("kill").args(["-0", id]).stderr(Stdio::null()).status().unwrap().success()
    }
}

fn assert_ended_by(ids: &str, end: impl FnOnce()) {
    assert!(ids.split(' ').all(is_running));
    end();
    let start = Instant::now();
    while ids.split(' ').any(is_running) {
        assert!(start.elapsed() < LONG, "{ids} still running");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn dropping_the_client_ends_the_engine_and_its_children() {
    // Started on a thread that ends, which must not end the engine.
    let (client, ids) = std::thread::spawn(stubborn_family).join().unwrap();
    assert_ended_by(&ids, || drop(client));
}

#[test]
fn killing_the_clients_process_ends_the_engine_and_its_children() {
    const ROLE: &str = "TABIYA_TEST_VICTIM";
    if std::env::var_os(ROLE).is_some() {
        let (_client, ids) = stubborn_family();
        std::io::Write::write_all(&mut std::io::stderr(), format!("{ids}\n").as_bytes()).unwrap();
        return std::thread::sleep(LONG);
    }
    let mut this_test = Command::new(std::env::current_exe().unwrap());
    this_test
        .arg("killing_the_clients_process")
        .env(ROLE, "1")
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let mut victim = this_test.spawn().unwrap();
    let ids = BufReader::new(victim.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert_ended_by(&ids, || victim.kill().unwrap());
    victim.wait().unwrap();
}
