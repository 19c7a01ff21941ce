//! The HTML report, and finding a person's games.

use tabiya_analysis::HtmlReport;
use tabiya_board::Color;

use crate::review::scripted_review;

#[test]
fn the_report_counts_one_sides_moves_and_keeps_text_as_text() {
    let tags = "[White \"<script>&\"] [Event \"<img>\"] [Date \"2024.03.09\"]";
    let text = format!("{tags} 1. g4 {{[%clk 0:00:08] <b>oops}} f6 {{[%clk 0:20:00]}} *");
    let mut report = HtmlReport::new("<i>");
    report.add(
        &scripted_review(&text, "e4", &[0, -240, 300]),
        &Default::default(),
        Some(Color::White),
    );
    let html = report.to_string();
    for row in ["2024.03", "White", "1. g4 f6 as White", "Opening", "Under 10 seconds"] {
        assert!(
            html.contains(&format!("<tr><th>{row}<td>1<td>32.4<td>0<td>0<td>1<td>100.0")),
            "{row}: {html}"
        );
    }
    assert_eq!(html.matches("<figure>").count(), 1);
    assert!(html.contains("Better: 1. e4") && !html.contains("15 minutes"));
    for (raw, escaped) in [
        ("<script>", "&lt;script&gt;&amp;"),
        ("<img>", "&lt;img&gt;"),
        ("<b>oops", "&lt;b&gt;oops"),
    ] {
        assert!(!html.contains(raw) && html.contains(escaped), "{raw}");
    }
}
