//! The HTML report, and finding a person's games.

use tabiya_analysis::{HtmlReport, NameFilter};
use tabiya_board::Color;

use crate::review::{read, scripted_review};

#[test]
fn the_report_counts_one_sides_moves_and_keeps_text_as_text() {
    let tags = "[White \"<script>&\"] [Event \"<img>\"] [Date \"2024.03.09\"]";
    let text = format!("{tags} 1. g4 {{[%clk 0:00:08] <b>oops}} f6 {{[%clk 0:20:00]}} *");
    let mut report = HtmlReport::new("<i>");
    report.add(&scripted_review(&text, "e4", &[0, -240, 300]), Some(Color::White));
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

#[test]
fn a_name_matches_however_it_is_typed_but_not_in_part() {
    let game = read("[White \"Polgár, Judit\"] [Black \"Polgar,S.\"] *");
    let side = |name| NameFilter::new(name).side(&game);
    assert_eq!(["JUDIT POLGÁR", " polgár ,judit"].map(side), [Some(Color::White); 2]);
    assert_eq!(["s polgar", "Polgar", "Judit"].map(side), [Some(Color::Black), None, None]);

    let mut filter = NameFilter::new("Judit Polgar");
    assert_eq!(filter.side(&game), None);
    assert_eq!(filter.side(&read("[White \"Tal\"] *")), None);
    assert_eq!(filter.near_names().collect::<Vec<_>>(), ["Polgár, Judit", "Polgar,S."]);
}
