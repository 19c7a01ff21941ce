//! The engine's output.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};
use std::time::Duration;

use tabiya_board::{CastlingMode, Position};
use tabiya_eval::Wdl;
use tabiya_protocol::MoveText;
use tabiya_protocol::uci::Info;
use tabiya_protocol::xboard::{self, Thinking};
use tabiya_search::{CurrentMove, Line, Report};

/// How messages and search reports are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Uci,
    Xboard { shows_thinking: bool },
}

/// Writes to the client in whichever protocol it speaks.
#[derive(Debug)]
pub struct Console {
    /// Lines not yet sent, so that one event costs one write.
    unsent: String,
    pub(crate) style: Style,
    pub(crate) mode: CastlingMode,
    pub(crate) shown_lines: usize,
    pub(crate) shows_chances: bool,
    /// Whether an xboard client puts up with `#` lines.
    pub(crate) takes_comments: bool,
    /// How many commands have been refused.
    pub(crate) refusals: usize,
}

impl Console {
    pub(crate) fn new() -> Self {
        Self {
            unsent: String::new(),
            style: Style::Uci,
            mode: CastlingMode::Standard,
            shown_lines: 1,
            shows_chances: false,
            takes_comments: true,
            refusals: 0,
        }
    }

    /// Sends a message that a client may show but does not act on: `info string`, or xboard's `#`.
    pub fn say(&mut self, message: impl Display) {
        for line in message.to_string().lines() {
            match self.style {
                Style::Uci => self.print(Info::string(line)),
                Style::Xboard { .. } if self.takes_comments => {
                    self.print(xboard::Reply::Comment(line.into()));
                }
                Style::Xboard { .. } => tracing::info!("{line}"),
            }
        }
    }

    /// Tells the user of a fault: `info string error: ...`, or xboard's `tellusererror`.
    pub fn error(&mut self, cause: impl Display) {
        match self.style {
            Style::Uci => self.print(Info::string(format!("error: {cause}"))),
            Style::Xboard { .. } => self.print(xboard::Reply::UserError(cause.to_string())),
        }
    }

    /// Sends text as it is, ending the line. This is for answers to commands that only people type.
    pub fn print(&mut self, text: impl Display) {
        let start = self.unsent.len();
        // Writing to a string cannot fail.
        let _ = write!(self.unsent, "{text}");
        if !self.unsent[start..].ends_with('\n') {
            self.unsent.push('\n');
        }
    }

    /// Shows lines from `root` as the search's own are shown.
    pub fn report(&mut self, root: &Position, report: &Report) {
        for (rank, line) in (1..).zip(report.lines.iter().take(self.shown_lines)) {
            self.report_line(root, report, rank, line);
        }
    }

    /// How the client spells castling.
    pub fn castling_mode(&self) -> CastlingMode {
        self.mode
    }

    pub(crate) fn report_line(&mut self, root: &Position, report: &Report, rank: u32, line: &Line) {
        let nps = nodes_per_second(report.nodes, report.elapsed);
        match self.style {
            Style::Uci => {
                let mut info = Info::default();
                info.depth = Some(report.depth);
                info.selective_depth = Some(report.selective_depth);
                info.multipv = Some(rank);
                info.score = Some((line.score.into(), line.bound));
                let chances = self.shows_chances.then(|| Wdl::new(line.score, root));
                info.wdl = chances.map(|Wdl { win, draw, loss }| [win, draw, loss]);
                info.nodes = Some(report.nodes);
                info.nps = Some(nps);
                info.hashfull = Some(report.hashfull);
                info.tbhits = Some(report.tbhits);
                info.time = Some(report.elapsed);
                info.pv = MoveText::line(root, &line.moves, self.mode);
                self.print(info);
            }
            Style::Xboard { shows_thinking: true } => {
                let mut position = *root;
                let spelled = line.moves.iter().map_while(|&mv| {
                    let before = position;
                    position = position.play(mv).ok()?;
                    Some(before.san(mv).to_string())
                });
                self.print(Thinking {
                    depth: report.depth,
                    score: line.score.into(),
                    time: report.elapsed,
                    nodes: report.nodes,
                    extra: vec![report.selective_depth.into(), nps, report.tbhits],
                    line: spelled.collect::<Vec<_>>().join(" "),
                });
            }
            Style::Xboard { shows_thinking: false } => {}
        }
    }

    /// xboard has no such message.
    pub(crate) fn current_move(&mut self, root: &Position, current: CurrentMove) {
        if self.style == Style::Uci {
            let mut info = Info::default();
            info.depth = Some(current.depth);
            info.current_move = MoveText::line(root, &[current.mv], self.mode).pop();
            info.current_move_number = Some(current.number);
            self.print(info);
        }
    }

    /// Says why a command was not carried out.
    pub(crate) fn refuse(&mut self, reason: impl Display) {
        self.refusals += 1;
        self.error(reason);
    }

    pub(crate) fn flush(&mut self, output: &mut dyn Write) -> io::Result<()> {
        if self.unsent.is_empty() {
            return Ok(());
        }
        let sent = output.write_all(self.unsent.as_bytes()).and_then(|()| output.flush());
        self.unsent.lines().for_each(|line| tracing::debug!(">> {line}"));
        self.unsent.clear();
        sent
    }
}

pub(crate) fn nodes_per_second(nodes: u64, elapsed: Duration) -> u64 {
    (u128::from(nodes) * 1_000_000 / elapsed.as_micros().max(1)) as u64
}
