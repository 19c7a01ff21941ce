//! The page's files, embedded.

use std::borrow::Cow;

macro_rules! embed {
    ($($path:literal,)*) => { &[$(($path, include_str!(concat!("../page", $path))),)*] };
}

const INDEX: &str = include_str!("../page/index.html");
/// These go inside the page, where its style sheets reach them and they are drawn without a fetch.
const SPRITES: &str =
    concat!(include_str!("../page/art/pieces.svg"), include_str!("../page/art/icons.svg"));

const FILES: &[(&str, &str)] = embed![
    "/art/favicon.svg",
    "/script/api.js",
    "/script/board-input.js",
    "/script/board.js",
    "/script/coach.js",
    "/script/controls.js",
    "/script/dom.js",
    "/script/gauge.js",
    "/script/insight.js",
    "/script/main.js",
    "/script/move-list.js",
    "/script/notices.js",
    "/script/pieces.js",
    "/script/review.js",
    "/script/saved.js",
    "/script/session.js",
    "/script/settings.js",
    "/script/sound.js",
    "/script/store.js",
    "/script/table.js",
    "/script/transfer.js",
    "/script/words.js",
    "/style/base.css",
    "/style/board.css",
    "/style/layout.css",
    "/style/panels.css",
];

/// The media type and the text of the file at `path`.
pub(crate) fn find(path: &str) -> Option<(&'static str, Cow<'static, str>)> {
    if path == "/" {
        let page = INDEX.replace("<!-- sprites -->", SPRITES);
        return Some(("text/html; charset=utf-8", page.into()));
    }
    let &(_, text) = FILES.iter().find(|&&(name, _)| name == path)?;
    let kind = match path.rsplit_once('.')?.1 {
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    };
    Some((kind, text.into()))
}
