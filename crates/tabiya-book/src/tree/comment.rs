//! A move's figures as a PGN comment, written and read back.

use tabiya_pgn::Comment;

use super::{Branch, Figures};

/// Marks a link with `[%weight 0]`. Programs hide such commands, which suits a mark that half the
/// moves of a one-sided book have.
const LINK_COMMAND: &str = "weight";

/// Such as `12 games, 40%, +5 =3 -4, score 54%, rating 1850, performance 1902, last 2024`.
pub(super) fn write(branch: &Branch, comment: &mut Comment) {
    let share = format!("{:.0}%", 100.0 * branch.share);
    match branch.figures {
        figures if figures.is_link() => comment.set_command(LINK_COMMAND, 0),
        Figures::Book { weight } => comment.push(&format!("weight {weight}, {share}")),
        Figures::Games(stats) => {
            let parts = [
                Some(format!("{} game{}", stats.games, if stats.games == 1 { "" } else { "s" })),
                Some(share),
                Some(format!("+{} ={} -{}", stats.wins, stats.draws, stats.losses)),
                stats.score.map(|score| format!("score {:.0}%", 100.0 * score)),
                stats.rating.map(|rating| format!("rating {rating}")),
                stats.performance.map(|rating| format!("performance {rating}")),
                stats.last_year.map(|year| format!("last {year}")),
            ];
            comment.push(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "));
        }
    }
}

pub(crate) fn is_link(comment: &Comment) -> bool {
    comment.command(LINK_COMMAND) == Some("0")
}

/// The comment without the commands that repertoires often hold.
pub(crate) fn prose(comment: &Comment) -> Comment {
    let mut prose = comment.clone();
    for name in [LINK_COMMAND, "cal", "csl"] {
        prose.remove_command(name);
    }
    prose
}

/// The games or the weight that [`write`] gave, even if a person has since written around it.
pub(crate) fn frequency(comment: &Comment) -> Option<u32> {
    let words: Vec<_> = comment.split_whitespace().collect();
    words.windows(3).find_map(|words| match *words {
        [count, "game," | "games,", share] | ["weight", count, share] if share.contains('%') => {
            count.trim_end_matches(',').parse().ok().filter(|&count| count > 0)
        }
        _ => None,
    })
}
