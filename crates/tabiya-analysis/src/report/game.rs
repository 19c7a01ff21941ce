//! One game's part of the report.

use std::fmt::{self, Display, Formatter};

use tabiya_board::Color;
use tabiya_skill::Estimate;

use super::drawing;
use super::html::Text;
use crate::judgement::Judgement;
use crate::review::{Review, Summary};

pub(super) struct Section<'a> {
    pub(super) review: &'a Review,
    pub(super) estimates: &'a [Estimate; 2],
    pub(super) side: Option<Color>,
    pub(super) number: usize,
}

impl Display for Section<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { review, estimates, side, number } = *self;
        let [white, black] = Color::ALL.map(|side| Text(review.player(side)));
        let result = review.game().result().map(|result| format!(", {result}")).unwrap_or_default();
        writeln!(f, r#"<section id="game-{number}"><h2>{number}. {white} – {black}{result}</h2>"#)?;
        let details =
            ["Event", "Site", "Date", "Opening"].into_iter().filter_map(|name| review.tag(name));
        writeln!(f, r#"<p class="detail">{}</p>"#, Text(&details.collect::<Vec<_>>().join(" · ")))?;
        drawing::graph(f, review)?;

        f.write_str("<table><thead><tr><th>Player<th>Accuracy<th>Inaccuracies<th>Mistakes<th>Blunders<th>Plays like<tbody>")?;
        for side in Color::ALL {
            let Summary { accuracy, inaccuracies, mistakes, blunders, .. } = review.summary(side);
            let (name, accuracy) =
                (Text(review.player(side)), accuracy.map_or("–".into(), |it| format!("{it:.0}")));
            let rating =
                estimates[side as usize].rating().map_or("–".into(), |it| it.to_string());
            write!(
                f,
                "<tr><th>{name}<td>{accuracy}<td>{inaccuracies}<td>{mistakes}<td>{blunders}<td>{rating}"
            )?;
        }
        writeln!(f, "</table>")?;

        let is_shown = |&index: &usize| side.is_none_or(|side| side == review.moves()[index].mover);
        let (slight, serious): (Vec<_>, Vec<_>) = (0..review.moves().len())
            .filter(|index| is_shown(index) && review.moves()[*index].judgement.is_some())
            .partition(|&index| review.moves()[index].judgement == Some(Judgement::Inaccuracy));
        writeln!(f, r#"<div class="mistakes">"#)?;
        serious.into_iter().try_for_each(|index| self.figure(f, index))?;
        writeln!(f, "</div>")?;
        if !slight.is_empty() {
            let texts = slight.into_iter().filter_map(|index| {
                let before = &review.positions()[index];
                Some(format!(
                    "{} (better {})",
                    review.label(index),
                    before.position.san(*before.line.first()?)
                ))
            });
            writeln!(f, "<p>Inaccuracies: {}.</p>", texts.collect::<Vec<_>>().join(", "))?;
        }
        writeln!(f, "</section>")
    }
}

impl Section<'_> {
    fn figure(&self, f: &mut Formatter<'_>, index: usize) -> fmt::Result {
        let review = self.review;
        let (before, after) = (&review.positions()[index], &review.positions()[index + 1]);
        let (Some(played), Some(&better)) = (review.moves()[index].mv, before.line.first()) else {
            return Ok(());
        };
        f.write_str("<figure>")?;
        drawing::diagram(f, &before.position, [(played, "played"), (better, "better")])?;
        write!(f, "<figcaption><b>{}</b> ({})", review.label(index), after.score_text())?;
        write!(f, "<br>Better: {} ({})", before.line_text(), before.score_text())?;
        let comment = review.own_comment(index);
        if !comment.is_empty() {
            write!(f, "<br><i>{}</i>", Text(&comment))?;
        }
        writeln!(f, "</figcaption></figure>")
    }
}
