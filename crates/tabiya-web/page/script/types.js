/** The shapes of what is saved and of the engine's answers. Only the type checker reads this. */

/** @typedef {"white" | "black"} Color */

/**
 * A position, with the moves that led to it.
 * @typedef {object} Line
 * @property {string | null} start A FEN, or null for the usual start.
 * @property {string[]} moves In UCI notation.
 */

/**
 * A game as it is stored. The PGN holds all its moves, notes and tags.
 * @typedef {object} Game
 * @property {number} version
 * @property {string} id
 * @property {number} changed When, in milliseconds since 1970.
 * @property {string} pgn
 * @property {Row} row What a list shows of it.
 * @property {string} fen The position to draw until the engine has arrived.
 * @property {boolean} isDraft Nothing was done to it yet, so the history leaves it out.
 * @property {boolean} isAnalysing
 * @property {Match | null} match Null unless it is played against the engine.
 * @property {SavedReview | null} review
 */

/**
 * @typedef {object} Match
 * @property {Color} player
 * @property {number} level
 * @property {string} style
 * @property {number} seed
 * @property {number} plies How far along the main line play has come. Later moves were taken back.
 * @property {boolean} assisted Whether the next move follows help.
 * @property {Record<string, Source>} sources Where the opponent's moves came from, by `Node.label`.
 * @property {Clock | null} clock
 * @property {string | null} reason Why it ended.
 */

/** @typedef {Record<"initial" | "increment" | Color, number>} Clock In milliseconds, as the turn began. */
/** @typedef {Pick<Match, "player" | "level" | "style"> & { timeControl: string }} Terms */
/** @typedef {{ kind: string, level: number }} Source */
/** @typedef {{ theme: string, evaluation: boolean, sound: boolean }} Settings */

/**
 * What is saved beside the games.
 * @typedef {object} Saved
 * @property {string} format
 * @property {number} version
 * @property {string | null} current The game that a new tab opens.
 * @property {number} level
 * @property {string} style
 * @property {string} timeControl Minutes and seconds, such as "5+3", or "" for no clock.
 * @property {string} coaching "off", "suggest" or "automatic".
 * @property {object | null} bandit Only the engine reads it.
 * @property {Settings} settings
 */

/**
 * The one game that version 1 of the saved state holds.
 * @typedef {object} OldGame
 * @property {string | null} start
 * @property {string[]} moves
 * @property {[string, string][]} tags
 * @property {Record<number, string>} comments
 * @property {string | null} result
 * @property {Color} player
 * @property {number} seed
 * @property {boolean} resigned
 * @property {boolean} assisted
 * @property {Record<number, Source>} sources
 */

/**
 * @typedef {object} Setup
 * @property {{ level: number, name: string, rating: number }[]} levels
 * @property {number} defaultLevel
 * @property {Style[]} styles "Human", and then the engine's.
 * @property {number} confidence How many times in 100 a rating is within its margin.
 * @property {number} balancedWithin In centipawns.
 * @property {number} maxFileBytes
 */

/** @typedef {{ name: string, plan: string }} Style */

/**
 * A position.
 * @typedef {object} Frame
 * @property {string} fen
 * @property {Color} turn
 * @property {string | null} check The square of a king in check.
 */

/**
 * @typedef {object} Move
 * @property {string} uci
 * @property {string} san
 * @property {string} spoken
 * @property {Color} color
 * @property {number} number
 * @property {string} from
 * @property {string} to
 * @property {string[]} targets The squares on which the piece may be put down to make the move.
 * @property {string | null} promotion
 * @property {boolean} capture
 */

/**
 * @typedef {object} Notes
 * @property {string} comment
 * @property {string[]} shapes Arrows and circles as PGN has them, such as "Ge2e4".
 * @property {number[]} [glyphs]
 * @property {number | null} [clock] In milliseconds.
 * @property {Score | null} [score]
 * @property {string} [intro] The comment before a variation, which only its first move has.
 * @property {string} [afterword] The comment after it.
 */

/** @typedef {Move & Frame} Ply A move with the position after it. */

/**
 * A game as the engine describes it.
 * @typedef {object} Described
 * @property {string} pgn
 * @property {[string, string][]} tags
 * @property {string | null} result
 * @property {Ending | null} ending How the rules end the main line.
 * @property {((Frame | (Ply & { parent: number })) & Notes)[]} nodes The start first.
 * @property {number} at The node where the edits ended.
 * @property {string[]} [warnings] What the reader had to repair.
 */

/**
 * The engine's `edit.rs` says what each does.
 * @typedef {"promote" | "mainLine" | "stepAside" | "remove" | { play: string } | { comment: string }
 *   | { intro: string } | { glyphs: number[] } | { clock: number | null } | { shape: string }
 *   | { tag: [string, string | null] } | { finish: string } | { timeout: Color }} Edit
 */

/** @typedef {{ ply: Ply, source: Source }} Reply */
/** @typedef {{ result: string, reason: string }} Ending */
/** @typedef {{ legal: Ply[], premoves: { from: string, targets: string[] }[], ending: Ending | null }} View */

/**
 * From White's view. With a mate, `cp` is just a large number of the right sign.
 * @typedef {{ cp: number, mate: number | null }} Score
 */

/**
 * @typedef {object} Evaluation
 * @property {Score} score
 * @property {Record<Color, Style>} personality
 * @property {{ name: string, cp: number }[]} features The largest first, from White's view.
 */

/** @typedef {{ depth: number, lines: { score: Score, plies: Ply[] }[] }} Lines */

/**
 * With a game's number, and the player's points once it is over.
 * @typedef {Pick<Saved, "level" | "bandit" | "coaching"> & { id?: number, points?: number }} CoachState
 */

/**
 * @typedef {object} Coaching
 * @property {object} bandit
 * @property {number} level
 * @property {boolean} learned Whether the bandit has changed, and should be stored.
 * @property {{ value: number, margin: number } | null} rating
 * @property {"close" | "one-sided" | null} verdict On the game.
 * @property {number} opponent The level that the bandit wants to try next.
 * @property {{ name: string, level: number, pulls: number, closeness: number }[]} arms
 * @property {number | null} suggestion A level.
 */

/** @typedef {{ ply: number, grade: string, mark: string, better: Ply | null }} Mistake */
/** @typedef {Record<"inaccuracies" | "mistakes" | "blunders", number> & { accuracy: number | null }} Summary */

/**
 * @typedef {object} Review
 * @property {{ score: Score, points: number }[]} positions With the points that White can expect.
 * @property {Mistake[]} mistakes
 * @property {Record<Color, Summary>} summary
 */

/** @typedef {Review & { moves: string }} SavedReview It holds while the main line has these moves. */

/**
 * A game in a list. One without moves has a `fen`.
 * @typedef {Record<"white" | "black" | "event" | "date", string> & Record<"result" | "fen", string | null>} Row
 */

/** @typedef {[name: string, value: string][]} Filter Named as the command's options are. */

/**
 * What the engine found in a file that it is to explore.
 * @typedef {object} Indexed
 * @property {number} games
 * @property {number} chosen
 * @property {number} repeats
 * @property {number} faults How many games could not be read.
 * @property {string | null} fault What is wrong with the first of them.
 * @property {string | null} noMatch Why no game was chosen, with the nearest names.
 * @property {[sought: string, names: string[]][]} namesakes Each name of the filter that fits several people.
 * @property {[name: string, games: number][]} players The most frequent first.
 * @property {string} start The FEN at which the lines begin.
 * @property {{ plies: Ply[], side: Color, games: number, score: number }[]} worst
 */

/**
 * For the player that the filter names, or else for the side to move.
 * @typedef {Record<"games" | "wins" | "draws" | "losses", number>
 *   & Record<"score" | "rating" | "performance" | "year", number | null>} Figures
 */

/** @typedef {{ row: Row, index: number }} Listed A game, with its place in the file. */

/**
 * @typedef {object} Branches
 * @property {string | null} opening
 * @property {string | null} subject The player that the filter is about.
 * @property {Color} turn
 * @property {Figures} total
 * @property {(Figures & { ply: Ply })[]} moves
 * @property {Listed[]} newest
 */

/**
 * A repertoire as it is stored.
 * @typedef {object} Repertoire
 * @property {number} version
 * @property {string} id "file" and the file's name, or "game" and the id of the game that it was taken from.
 * @property {string} name
 * @property {number} changed When it was last drilled, in milliseconds since 1970.
 * @property {string} pgn
 * @property {Color} side The player's.
 * @property {object | null} progress Only the engine reads it.
 * @property {Learned | null} summary What a list shows of the progress.
 */

/** @typedef {Record<"positions" | "new" | "missed" | "known", number>} Learned */

/**
 * @typedef {object} DrillTurn
 * @property {Frame} start
 * @property {boolean} isRight
 * @property {Ply[]} expected The repertoire's moves where the answer was given.
 * @property {Ply[]} replies What the other side plays next.
 * @property {Ply[]} legal The moves to choose from then, or none if the line is over.
 * @property {string} comment
 * @property {object} progress
 * @property {Learned} summary
 */

/** @typedef {(route: string, body: string | Blob, signal?: AbortSignal) => Promise<any>} Transport */

export {};
