//! What the drawings share: colours, and text.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub(super) const MARGIN: i32 = 16;
pub(super) const INK: RGBColor = RGBColor(31, 35, 40);
pub(super) const FAINT_INK: RGBColor = RGBColor(101, 109, 118);
pub(super) const STRIPE: RGBColor = RGBColor(244, 246, 248);
pub(super) const GRID: RGBColor = RGBColor(214, 219, 225);
pub(super) const ACCENT: RGBColor = RGBColor(9, 105, 218);

pub(super) type Canvas<'a> = DrawingArea<SVGBackend<'a>, plotters::coord::Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// The SVG of what `draw` puts on a white ground.
pub(super) fn render(size: (u32, u32), draw: impl FnOnce(&Canvas) -> Drawn) -> String {
    let mut svg = String::new();
    let canvas: Canvas = SVGBackend::with_string(&mut svg, size).into();
    let drawn = canvas.fill(&WHITE).and_then(|()| draw(&canvas)).and_then(|()| canvas.present());
    debug_assert!(drawn.is_ok(), "drawing into a string involves nothing that can fail");
    drop(canvas);
    svg
}

pub(super) fn write(
    canvas: &Canvas,
    text: &str,
    at: (i32, i32),
    align: HPos,
    ink: RGBColor,
) -> Drawn {
    let style = ("sans-serif", 17).into_font().color(&ink);
    canvas.draw_text(text, &style.pos(Pos::new(align, VPos::Center)), at)
}
