//! How each opening's preferred line and its value change from game to game, as SVG.

use std::io;

use plotters::coord::Shift;
use plotters::prelude::*;
use tabiya_board::{Color as Side, Move, Position};

use super::self_play::SelfPlay;

type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

const WIDTH: u32 = 1100;
const CHART_WIDTH: u32 = 620;
const PANEL_HEIGHT: u32 = 320;
const MAX_PANELS: usize = 20;
/// Lines count as the same if they agree in this many plies.
const SHOWN_PLIES: usize = 6;
/// The lines that are preferred for longest each get a colour. The others are grey.
const COLORS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const GREY: RGBColor = RGBColor(170, 170, 170);

/// Draws a panel for each of the first 20 openings: the value after each game, coloured by the
/// line that was then preferred.
///
/// # Errors
/// If drawing fails.
pub fn chart(openings: &[SelfPlay]) -> io::Result<String> {
    let openings = &openings[..openings.len().min(MAX_PANELS)];
    let panels = openings.len().max(1);
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (WIDTH, PANEL_HEIGHT * panels as u32));
    let draw = |page: DrawingArea<SVGBackend<'_>, Shift>| -> Drawn {
        page.fill(&WHITE)?;
        page.split_evenly((panels, 1))
            .iter()
            .zip(openings)
            .try_for_each(|(area, games)| panel(area, games))?;
        page.present()
    };
    draw(page.into_drawing_area()).map_err(io::Error::other)?;
    Ok(svg)
}

impl SelfPlay {
    /// The opening's moves, or its position if it has none.
    pub fn title(&self) -> String {
        match self.opening().moves() {
            [] => self.opening().start().to_string(),
            moves => movetext(*self.opening().start(), moves),
        }
    }

    /// The first moves of the line that was preferred after each game.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = String> {
        self.rounds().iter().map(|round| match &round.line[..round.line.len().min(SHOWN_PLIES)] {
            [] => "(in doubt)".into(),
            moves => movetext(*self.opening().position(), moves),
        })
    }
}

fn movetext(mut position: Position, moves: &[Move]) -> String {
    let spell = |(ply, &mv)| {
        let (number, san) = (position.fullmove_number(), position.san(mv));
        let text = match position.side_to_move() {
            Side::White => format!("{number}. {san}"),
            Side::Black if ply == 0 => format!("{number}... {san}"),
            Side::Black => san.to_string(),
        };
        position = position.play_unchecked(mv);
        text
    };
    moves.iter().enumerate().map(spell).collect::<Vec<_>>().join(" ")
}

fn panel(area: &DrawingArea<SVGBackend<'_>, Shift>, games: &SelfPlay) -> Drawn {
    let lines: Vec<_> = games.lines().collect();
    let mut sorted: Vec<_> = lines.iter().collect();
    sorted.sort();
    let mut common: Vec<_> =
        sorted.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect();
    common.sort_by_key(|&(line, count)| std::cmp::Reverse((Some(line) == lines.last(), count)));
    let color = |line| {
        common.iter().zip(COLORS).find(|((known, _), _)| *known == line).map_or(GREY, |(_, c)| c)
    };

    let pawns =
        games.rounds().iter().map(|round| f64::from(round.value.raw().clamp(-1000, 1000)) / 100.0);
    let points: Vec<_> = (1_u32..).zip(pawns).collect();
    let (low, high) =
        points.iter().fold((0.0_f64, 0.0_f64), |(low, high), &(_, y)| (low.min(y), high.max(y)));

    let area = area.titled(&games.title(), ("sans-serif", 15))?;
    let (left, right) = area.split_horizontally(CHART_WIDTH);
    let mut chart = ChartBuilder::on(&left)
        .margin(14)
        .x_label_area_size(40)
        .y_label_area_size(56)
        .build_cartesian_2d(0..points.len() as u32 + 1, low - 0.1..high + 0.1)?;
    chart.configure_mesh().max_light_lines(1).x_desc("game").y_desc("pawns for White").draw()?;
    chart.draw_series(LineSeries::new(points.iter().copied(), GREY))?;
    chart.draw_series(
        points.iter().zip(&lines).map(|(&at, line)| Circle::new(at, 4, color(line).filled())),
    )?;

    for ((row, &(line, count)), color) in (0..).zip(&common).zip(COLORS) {
        let y = 30 + 28 * row;
        let last = if row == 0 { ", and the last" } else { "" };
        right.draw(&Circle::new((10, y + 5), 5, color.filled()))?;
        right.draw(&Text::new(format!("{line} ({count}{last})"), (24, y), ("sans-serif", 15)))?;
    }
    Ok(())
}
