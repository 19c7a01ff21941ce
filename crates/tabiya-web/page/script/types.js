/** The shapes of the saved state and of the server's answers. Only the type checker reads this. */

/** @typedef {"white" | "black"} Color */

/**
 * A game as PGN has it. A ply's number is the count of moves up to and including it.
 * @typedef {object} GameRecord
 * @property {string | null} start A FEN, or null for the usual start.
 * @property {string[]} moves In UCI notation.
 * @property {[string, string][]} tags
 * @property {Record<number, string>} comments By ply.
 * @property {string | null} result One that the moves need not show, as after a resignation.
 */

/**
 * @typedef {object} Sitting
 * @property {Color} player
 * @property {number} seed
 * @property {boolean} resigned
 * @property {boolean} assisted Whether the next move follows a hint or an undo.
 * @property {Record<number, Source>} sources Where the opponent's moves came from, by ply.
 */

/** @typedef {GameRecord & Sitting} Game */
/** @typedef {{ kind: string, level: number }} Source */
/** @typedef {{ theme: string, evaluation: boolean, sound: boolean }} Settings */

/**
 * @typedef {object} Saved
 * @property {string} format
 * @property {number} version
 * @property {Game} game
 * @property {number} level
 * @property {string} coaching "off", "suggest" or "automatic".
 * @property {object | null} bandit Only the server reads it.
 * @property {Settings} settings
 */

/**
 * @typedef {object} Setup
 * @property {{ level: number, name: string, rating: number }[]} levels
 * @property {number} defaultLevel
 * @property {number} balancedWithin In centipawns.
 * @property {number} maxRequestBytes
 */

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

/** @typedef {Move & Frame} Ply A move with the position after it. */
/** @typedef {{ ply: Ply, source: Source }} Reply */
/** @typedef {{ result: string, reason: string }} Ending */
/** @typedef {{ start: Frame, plies: Ply[], legal: Ply[], ending: Ending | null }} View */

/**
 * From White's view. With a mate, `cp` is just a large number of the right sign.
 * @typedef {{ cp: number, mate: number | null }} Score
 */

/**
 * @typedef {object} Evaluation
 * @property {Score} score
 * @property {Record<Color, { name: string, plan: string }>} personality
 * @property {{ name: string, cp: number }[]} features The largest first, from White's view.
 */

/**
 * @typedef {object} Coaching
 * @property {object} bandit
 * @property {number} level
 * @property {boolean} explores Whether other levels than this one are tried.
 * @property {number} opponent The level that the bandit wants to try next.
 * @property {{ name: string, level: number, pulls: number, closeness: number }[]} arms
 * @property {number | null} suggestion A level.
 */

/** @typedef {{ ply: number, grade: string, mark: string, better: Ply | null }} Mistake */
/** @typedef {Record<"moves" | "best" | "inaccuracies" | "mistakes" | "blunders", number>} Summary */

/**
 * @typedef {object} Review
 * @property {{ score: Score, points: number }[]} positions With the points that White can expect.
 * @property {Mistake[]} mistakes
 * @property {Record<Color, Summary>} summary
 * @property {string} pgn
 */

/** @typedef {{ game: GameRecord, turn: Color, abridged: boolean, warnings: string[] }} Imported */
/** @typedef {{ games: (Imported | { error: string })[], more: boolean }} Import */

export {};
