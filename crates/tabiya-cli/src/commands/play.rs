//! `tabiya play`: serves the playing page.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::anyhow;
use tabiya_web::{Api, Server};

use crate::options::{EvaluatorArgs, SyzygyArgs, Threads};

/// Play against Tabiya, and study games, in a browser
///
/// Prints the page's address, and serves it to this machine alone until interrupted.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The port on 127.0.0.1; 0 takes any free one. The browser keeps the games of each port apart
    #[arg(long, short, default_value_t = 6464)]
    port: u16,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    #[command(flatten)]
    tablebases: SyzygyArgs,
    #[command(flatten)]
    threads: Threads,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let config = args.evaluator.config()?.with_tablebases(args.tablebases.open()?);
    let (port, api) = (args.port, Api::from(config).with_threads(args.threads.count().get()));
    let server = Server::start_with(port, api).map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "port {port} is in use; if tabiya play is running already, open \
             http://127.0.0.1:{port}/, or else choose another with --port"
        ),
        _ => anyhow!("cannot listen on port {port}: {error}"),
    })?;
    writeln!(io::stdout(), "{}", server.url())?;
    let _ = writeln!(io::stderr(), "Open that address in a browser. Ctrl-C stops the server.");
    server.wait();
    Ok(ExitCode::FAILURE)
}
