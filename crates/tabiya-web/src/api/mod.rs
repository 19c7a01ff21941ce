//! The page's routes, apart from any transport. Each turns the bytes of a request into JSON.

mod analysis;
mod coach;
mod drill;
mod edit;
mod engine;
mod error;
mod explorer;
mod files;
mod game;
mod insight;
mod limits;
mod opponent;
mod review;
mod tree;
mod view;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tabiya_personality::Class;
use tabiya_player::PlayerConfig;
use tabiya_search::Control;
use tabiya_skill::{Level, Rating};

use self::engine::{Engine, Resources};
use self::error::Answer;
pub use self::error::ApiError;

/// The rating of the level that a newcomer to the page meets.
const FIRST_RATING: u32 = 1_000;
/// The routes that neither search nor read a file, and so answer at once.
const QUICK_ROUTES: [&str; 6] = ["setup", "view", "parse", "create", "edit", "explore"];

/// Takes what follows the route's name and a slash, and the body.
type Handler = fn(&Engine, &str, &[u8]) -> Answer;

/// Answers the page's requests. The server and the WebAssembly module each pass theirs to one of these.
///
/// ```
/// use tabiya_search::{Control, Signals, Stopwatch};
///
/// let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
/// let request = br#"{"pgn": "1. e4 *", "edits": [{"play": "d4"}]}"#;
/// let answer = tabiya_web::Api::default().answer("edit", request, control)?;
/// assert!(answer.contains("1. e4 (1. d4) *"));
/// # Ok::<(), tabiya_web::ApiError>(())
/// ```
#[derive(Debug)]
pub struct Api(Resources);

impl Default for Api {
    fn default() -> Self {
        PlayerConfig::default().into()
    }
}

/// Uses this evaluation and these tablebases. The page chooses the level and the style.
impl From<PlayerConfig> for Api {
    fn from(config: PlayerConfig) -> Self {
        Self(Resources::new(config))
    }
}

impl Api {
    /// Analyses, and reads games for the explorer, on this many threads. Play and review keep to one, so that they can be repeated.
    #[must_use]
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.0.threads = threads;
        self
    }

    /// The answer of a route, as JSON. The clock of `control` must start with the request, and the
    /// thread needs a stack of [`STACK_SIZE`](tabiya_search::STACK_SIZE).
    ///
    /// # Errors
    ///
    /// If the route is unknown, the request is wrong or too large, or `control` stops a review.
    pub fn answer(
        &self,
        route: &str,
        body: &[u8],
        control: Control<'_>,
    ) -> Result<String, ApiError> {
        let (name, argument) = split(route);
        let (handler, limit) =
            handler(name).zip(Self::max_request_bytes(route)).ok_or(ApiError::UnknownRoute)?;
        if body.len() > limit {
            return Err(ApiError::invalid(format!(
                "the request is past the limit of {} MiB",
                limit >> 20
            )));
        }
        Ok(handler(&Engine { resources: &self.0, control }, argument, body)?.to_string())
    }

    /// The most that a route takes, if there is such a route.
    pub(crate) fn max_request_bytes(route: &str) -> Option<usize> {
        match split(route).0 {
            "list" | "import" | "index" | "repertoire" | "drill" => Some(limits::FILE_BYTES),
            name => handler(name).map(|_| limits::REQUEST_BYTES),
        }
    }

    #[cfg_attr(not(feature = "server"), expect(dead_code, reason = "a worker answers in turn"))]
    pub(crate) fn is_quick(route: &str) -> bool {
        QUICK_ROUTES.contains(&route)
    }
}

fn split(route: &str) -> (&str, &str) {
    route.split_once('/').unwrap_or((route, ""))
}

fn handler(name: &str) -> Option<Handler> {
    Some(match name {
        "setup" => |_, _, _| Ok(setup()),
        "view" => |_, _, body| view::view(&read(body)?),
        "parse" => |_, _, body| view::parse(&read(body)?),
        "create" => |_, _, body| tree::create(&read(body)?),
        "edit" => |_, _, body| edit::edit(&read(body)?),
        "list" => |_, _, body| files::list(body),
        "import" => |_, index, body| files::import(body, index),
        "index" => |engine, _, body| explorer::index(engine, read_with_file(body)?),
        "explore" => |engine, _, body| explorer::explore(engine, &read(body)?),
        "openings" => |engine, _, body| explorer::openings(engine, &read(body)?),
        "repertoire" => |_, _, body| drill::repertoire(body),
        "drill" => |engine, _, body| drill::drill(engine, read_with_file(body)?),
        "evaluate" => |engine, _, body| insight::evaluate(engine, &read(body)?),
        "hint" => |engine, _, body| insight::hint(engine, &read(body)?),
        "reply" => |engine, _, body| opponent::reply(engine, &read(body)?),
        "draw" => |engine, _, body| opponent::draw(engine, &read(body)?),
        "coach" => |engine, _, body| coach::coach(engine, read(body)?),
        "analyse" => |engine, _, body| analysis::analyse(engine, &read(body)?),
        "review" => |engine, _, body| review::review(engine, &read(body)?),
        "judge" => |engine, _, body| review::judge(engine, &read(body)?),
        _ => return None,
    })
}

fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, ApiError> {
    serde_json::from_slice(body).map_err(ApiError::invalid)
}

/// A line of JSON, and the bytes of a file after it.
fn read_with_file<T: DeserializeOwned>(body: &[u8]) -> Result<(T, &[u8]), ApiError> {
    let mut parts = body.splitn(2, |&byte| byte == b'\n');
    Ok((read(parts.next().unwrap_or_default())?, parts.next().unwrap_or_default()))
}

fn setup() -> Value {
    let describe =
        |level: Level| json!({ "level": level, "name": level.name(), "rating": level.rating() });
    let human =
        json!({ "name": opponent::HUMAN_STYLE, "plan": "moves like a person of its rating" });
    let auto = json!({ "name": opponent::AUTO_STYLE, "plan": "fits the position" });
    let styles = [human, auto].into_iter().chain(Class::ALL.map(insight::personality));
    json!({
        "levels": Level::all().map(describe).collect::<Value>(),
        "defaultLevel": Level::nearest(FIRST_RATING),
        "styles": styles.collect::<Value>(),
        "confidence": Rating::CONFIDENCE,
        "balancedWithin": insight::BALANCED_WITHIN,
        "maxFileBytes": limits::FILE_BYTES,
    })
}
