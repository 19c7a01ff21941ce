//! Draws a review as SVG.

use svg::node::element::path::Data;
use svg::node::element::{Circle, Group, Line, Path, Rectangle, Text, Title};
use svg::{Document, Node};
use tabiya_board::Color;

use super::data::Review;
use crate::judgement::Judgement;

const WIDTH: f32 = 900.0;
const HEIGHT: f32 = 360.0;
const LEFT: f32 = 60.0;
const RIGHT: f32 = WIDTH - 24.0;
const TOP: f32 = 64.0;
const BOTTOM: f32 = HEIGHT - 64.0;

const INK: &str = "#222222";
const GREY: &str = "#8c8c8c";
const BLACK_SHARE: &str = "#45423f";
const WHITE_SHARE: &str = "#f0ede8";

/// The most move numbers under the graph.
const MAX_TICKS: usize = 20;

impl Review {
    /// A graph of the points that White can expect after each move, with the bad moves marked.
    /// Pointing at a move shows its score.
    pub fn to_svg(&self) -> String {
        let tag = |name, length| shorten(self.game.tags.get(name).unwrap_or("?"), length);
        let result = self.game.result().map(|result| format!(", {result}")).unwrap_or_default();
        let heading = format!("{} – {}{result}", tag("White", 32), tag("Black", 32));
        Document::new()
            .set("viewBox", (0, 0, WIDTH, HEIGHT))
            .set("width", WIDTH)
            .set("height", HEIGHT)
            .set("role", "img")
            .set("font-family", "sans-serif")
            .set("font-size", 12)
            .add(Title::new(&heading))
            .add(rectangle(0.0, 0.0, WIDTH, HEIGHT).set("fill", "white"))
            .add(text(&heading, LEFT, 28.0).set("font-size", 17).set("font-weight", "bold"))
            .add(text("White's expected share of the point, move by move", LEFT, 48.0))
            .add(self.areas())
            .add(self.axes())
            .add(self.marks())
            .add(self.legend())
            .to_string()
    }

    /// Where position `index` lies across the graph.
    fn x(&self, index: usize) -> f32 {
        round(LEFT + (RIGHT - LEFT) * index as f32 / self.moves.len().max(1) as f32)
    }

    fn areas(&self) -> Group {
        let mut curve = Data::new().move_to((LEFT, BOTTOM));
        let mut height = BOTTOM;
        for (index, assessment) in self.positions.iter().enumerate() {
            height = y(assessment.white_points());
            curve = curve.line_to((self.x(index), height));
        }
        let curve = curve.line_to((RIGHT, height)).line_to((RIGHT, BOTTOM)).close();
        let plot = || rectangle(LEFT, TOP, RIGHT - LEFT, BOTTOM - TOP);
        Group::new()
            .add(plot().set("fill", BLACK_SHARE))
            .add(Path::new().set("d", curve).set("fill", WHITE_SHARE))
            .add(plot().set("fill", "none").set("stroke", GREY))
    }

    fn axes(&self) -> Group {
        let mut axes = Group::new();
        for percent in [0, 25, 50, 75, 100] {
            let y = y(f64::from(percent) / 100.0);
            let opacity = if percent == 50 { 1.0 } else { 0.35 };
            axes.append(line((LEFT, y), (RIGHT, y)).set("stroke-opacity", opacity));
            axes.append(
                text(&format!("{percent}%"), LEFT - 8.0, y + 4.0).set("text-anchor", "end"),
            );
        }
        let least_step = self.moves.len().div_ceil(2 * MAX_TICKS);
        let step = [1, 2, 5, 10].into_iter().find(|&step| step >= least_step);
        let step = step.unwrap_or(least_step.next_multiple_of(10));
        for (index, (played, before)) in self.moves.iter().zip(&self.positions).enumerate() {
            let number = before.position.fullmove_number() as usize;
            if played.mover == Color::White && number.is_multiple_of(step) {
                let x = self.x(index + 1);
                axes.append(line((x, BOTTOM), (x, BOTTOM + 5.0)));
                axes.append(
                    text(&number.to_string(), x, BOTTOM + 19.0).set("text-anchor", "middle"),
                );
            }
        }
        axes
    }

    /// A dot for every move, unseen unless the move is bad, that carries its tooltip.
    fn marks(&self) -> Group {
        let (mut unseen, mut seen) = (Group::new().set("fill-opacity", 0), Group::new());
        for (index, played) in self.moves.iter().enumerate() {
            let after = &self.positions[index + 1];
            let label = format!("{} ({})", self.label(index), after.score_text());
            let centre = (self.x(index + 1), y(after.white_points()));
            let group = if played.judgement.is_some() { &mut seen } else { &mut unseen };
            group.append(dot(centre, played.judgement).add(Title::new(label)));
        }
        Group::new().add(unseen).add(seen)
    }

    fn legend(&self) -> Group {
        let mut legend = Group::new();
        for (column, judgement) in Judgement::ALL.into_iter().enumerate() {
            let count = |side| {
                let moves = self.moves.iter().filter(|played| played.mover == side);
                moves.filter(|played| played.judgement == Some(judgement)).count()
            };
            let (white, black) = (count(Color::White), count(Color::Black));
            let x = LEFT + 6.0 + 250.0 * column as f32;
            legend.append(dot((x, HEIGHT - 22.0), Some(judgement)));
            let label = format!("{judgement}: White {white}, Black {black}");
            legend.append(text(&label, x + 12.0, HEIGHT - 18.0));
        }
        legend
    }
}

fn y(white_points: f64) -> f32 {
    round(BOTTOM - (BOTTOM - TOP) * white_points as f32)
}

fn round(coordinate: f32) -> f32 {
    (coordinate * 10.0).round() / 10.0
}

/// Cuts a name to fit, without the two characters that a tag may hold and XML may not.
fn shorten(name: &str, length: usize) -> String {
    let mut chars = name.chars().filter(|c| !matches!(c, '\u{fffe}' | '\u{ffff}'));
    let mut short: String = chars.by_ref().take(length).collect();
    short.extend(chars.next().map(|_| '…'));
    short
}

fn dot((x, y): (f32, f32), judgement: Option<Judgement>) -> Circle {
    let circle = Circle::new().set("cx", x).set("cy", y);
    let Some((colour, radius)) = judgement.map(Judgement::dot) else { return circle.set("r", 6) };
    circle.set("r", radius).set("fill", colour).set("stroke", "white")
}

fn text(content: &str, x: f32, y: f32) -> Text {
    Text::new(content).set("x", x).set("y", y).set("fill", INK)
}

fn line((x1, y1): (f32, f32), (x2, y2): (f32, f32)) -> Line {
    Line::new().set("x1", x1).set("y1", y1).set("x2", x2).set("y2", y2).set("stroke", GREY)
}

fn rectangle(x: f32, y: f32, width: f32, height: f32) -> Rectangle {
    Rectangle::new().set("x", x).set("y", y).set("width", width).set("height", height)
}
