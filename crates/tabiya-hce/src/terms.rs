//! The one list of the evaluation's terms: their names, shapes and places among the weights.

use std::fmt;
use std::ops::Range;

/// A family of terms, as an [`Explanation`](crate::Explanation) shows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Group {
    /// Piece values, the bishop pair, and their dependence on the number of pawns.
    Material,
    /// Piece-square tables.
    Placement,
    /// The useful squares that each piece reaches, and space behind the pawns.
    Mobility,
    /// Outposts, open files, the seventh rank, bad and trapped pieces.
    Pieces,
    /// Isolated, doubled, backward and connected pawns.
    PawnStructure,
    /// Passed pawns and their prospects.
    PassedPawns,
    /// Shelter and pawn storms, attackers, checks and weak squares.
    KingSafety,
    /// Attacked, hanging and pinned pieces.
    Threats,
    /// Having the move.
    Tempo,
    /// Driving a lone king to its mate. It replaces every other group but material.
    Mating,
}

impl Group {
    /// Every group, in the order of an explanation.
    pub const ALL: &[Self] = &[
        Self::Material,
        Self::Placement,
        Self::Mobility,
        Self::Pieces,
        Self::PawnStructure,
        Self::PassedPawns,
        Self::KingSafety,
        Self::Threats,
        Self::Tempo,
        Self::Mating,
    ];

    /// The group's name in lower case, such as `king safety`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Material => "material",
            Self::Placement => "placement",
            Self::Mobility => "mobility",
            Self::Pieces => "pieces",
            Self::PawnStructure => "pawn structure",
            Self::PassedPawns => "passed pawns",
            Self::KingSafety => "king safety",
            Self::Threats => "threats",
            Self::Tempo => "tempo",
            Self::Mating => "mating",
        }
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What the weights file and the explanation know of a term.
pub(crate) struct Description {
    pub(crate) name: &'static str,
    pub(crate) group: Group,
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) meaning: &'static str,
}

macro_rules! terms {
    ($($group:ident { $($term:ident $name:literal [$rows:literal, $columns:literal] $meaning:literal,)* })*) => {
        /// A table of weights, often of a single one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Term { $($($term,)*)* }

        impl Term {
            pub(crate) const ALL: &[Self] = &[$($(Self::$term,)*)*];
        }

        const DESCRIPTIONS: &[Description] = &[$($(Description {
            name: $name,
            group: Group::$group,
            rows: $rows,
            columns: $columns,
            meaning: $meaning,
        },)*)*];
    };
}

terms! {
    Material {
        Material "material" [1, 5] "Pawn, knight, bishop, rook, queen.",
        BishopPair "bishop_pair" [1, 1] "Bishops on both colours.",
        KnightPerPawn "knight_per_pawn" [1, 1] "Each knight, for each own pawn above five.",
        RookPerPawn "rook_per_pawn" [1, 1] "Each rook, for each own pawn above five.",
    }
    Placement {
        PawnSquare "pawn_square" [6, 4] "Rows: ranks 2 to 7. Columns: files a to d.",
        KnightSquare "knight_square" [8, 4] "Rows: ranks 1 to 8. Columns: files a to d.",
        BishopSquare "bishop_square" [8, 4] "Rows: ranks 1 to 8. Columns: files a to d.",
        RookSquare "rook_square" [8, 4] "Rows: ranks 1 to 8. Columns: files a to d.",
        QueenSquare "queen_square" [8, 4] "Rows: ranks 1 to 8. Columns: files a to d.",
        KingSquare "king_square" [8, 4] "Rows: ranks 1 to 8. Columns: files a to d.",
    }
    Mobility {
        KnightMobility "knight_mobility" [1, 9] "By useful squares reached, from 0.",
        BishopMobility "bishop_mobility" [2, 7] "By useful squares reached, from 0.",
        RookMobility "rook_mobility" [3, 5] "By useful squares reached, from 0.",
        QueenMobility "queen_mobility" [4, 7] "By useful squares reached, from 0.",
        Space "space" [1, 1] "Each safe square of c2 to f4 behind an own pawn.",
    }
    Pieces {
        KnightTropism "knight_tropism" [1, 1] "Each step between a knight and the enemy king.",
        MinorFromKing "minor_from_king" [1, 2] "Each step from its own king: knight, bishop.",
        Outpost "outpost" [2, 2] "Rows: knight, bishop. Columns: alone, backed by a pawn.",
        MinorBehindPawn "minor_behind_pawn" [1, 1] "A knight or bishop right behind a pawn.",
        BishopPawns "bishop_pawns" [1, 2] "Each own pawn on a bishop's colour: free, blocked.",
        BishopLongDiagonal "bishop_long_diagonal" [1, 1] "No pawn hides two centre squares from it.",
        TrappedBishop "trapped_bishop" [1, 1] "On a7, shut in by a pawn on b6.",
        RookFile "rook_file" [1, 2] "On a half-open file, on an open file.",
        TrappedRook "trapped_rook" [1, 1] "Shut in by its king, which cannot castle.",
        MajorOnSeventh "major_on_seventh" [1, 2] "With the enemy king on rank 8: rook, queen.",
    }
    PawnStructure {
        Isolated "isolated" [1, 2] "On a closed file, on a half-open file.",
        Backward "backward" [1, 2] "On a closed file, on a half-open file.",
        Doubled "doubled" [1, 1] "Each pawn with an own pawn ahead of it.",
        Supported "supported" [1, 6] "Defended by a pawn. Ranks 2 to 7.",
        Phalanx "phalanx" [1, 6] "Beside an own pawn. Ranks 2 to 7.",
    }
    PassedPawns {
        Passed "passed" [1, 6] "Ranks 2 to 7.",
        PassedFile "passed_file" [1, 4] "Files a to d.",
        Candidate "candidate" [1, 6] "Unopposed, with no fewer helpers than guards. Ranks 2 to 7.",
        PassedOwnKing "passed_own_king" [1, 6] "Each step of its king to the square ahead. Ranks 2 to 7.",
        PassedEnemyKing "passed_enemy_king" [1, 6] "The same for the enemy king. Ranks 2 to 7.",
        PassedBlocked "passed_blocked" [1, 6] "The square ahead is occupied. Ranks 2 to 7.",
        PassedSafeStep "passed_safe_step" [1, 6] "The square ahead is not attacked. Ranks 2 to 7.",
        PassedFreePath "passed_free_path" [1, 6] "No square ahead is attacked or held. Ranks 2 to 7.",
        PassedRookBehind "passed_rook_behind" [1, 1] "An own rook backs it along the file.",
        Unstoppable "unstoppable" [1, 1] "Some pawn outruns a king that has no pieces.",
    }
    KingSafety {
        Shelter "shelter" [4, 7] "The nearest own pawn on each of three files. Rows: files a to d. Columns: none, ranks 2 to 7.",
        Storm "storm" [4, 7] "The nearest enemy pawn there, laid out likewise.",
        BlockedStorm "blocked_storm" [1, 7] "Instead, if the shelter pawn blocks it. None, ranks 2 to 7.",
        KingFile "king_file" [1, 2] "No own pawn on the king's file, no pawn at all.",
        CastlingRight "castling_right" [1, 1] "The king may still castle.",
        KingAttacker "king_attacker" [4, 6] "Rows: knight, bishop, rook, queen. Columns: pressure 0 to 5.",
        KingZoneAttack "king_zone_attack" [1, 6] "Each attack on a square around the enemy king. Pressure 0 to 5.",
        KingWeakSquare "king_weak_square" [1, 6] "Each one that at most king or queen defends. Pressure 0 to 5.",
        SafeCheck "safe_check" [4, 6] "Rows: knight, bishop, rook, queen. Columns: pressure 0 to 5.",
        UnsafeCheck "unsafe_check" [1, 6] "Each defended checking square. Pressure 0 to 5.",
    }
    Threats {
        ThreatByPawn "threat_by_pawn" [1, 4] "On a knight, bishop, rook, queen.",
        ThreatByMinor "threat_by_minor" [2, 5] "Rows: well defended, not. Columns: on a pawn to on a queen.",
        ThreatByRook "threat_by_rook" [2, 5] "Rows: well defended, not. Columns: on a pawn to on a queen.",
        ThreatByKing "threat_by_king" [1, 1] "On anything not well defended.",
        Hanging "hanging" [1, 2] "An attacked and undefended enemy pawn, piece.",
        PawnPushThreat "pawn_push_threat" [1, 1] "Each piece that a safe pawn move would attack.",
        QueenHarassment "queen_harassment" [1, 1] "Each safe square from which a lesser piece would attack the queen.",
        Pin "pin" [1, 1] "Each enemy piece pinned to its king.",
    }
    Tempo {
        Tempo "tempo" [1, 1] "Having the move.",
    }
    Mating {
        MatingForce "mating_force" [1, 1] "Enough to mate a lone king. Mating terms use only their endgame value.",
        MatingEdge "mating_edge" [1, 1] "Each file and rank between the lone king and the centre.",
        MatingCorner "mating_corner" [1, 1] "Instead, with bishop and knight: each diagonal towards a corner of the bishop's colour.",
        MatingKingDistance "mating_king_distance" [1, 1] "Each file and rank between the kings.",
        MatingKnightDistance "mating_knight_distance" [1, 1] "Each step between a knight and the lone king.",
        MatingRoom "mating_room" [1, 1] "Each square that the lone king could walk to.",
        MatingPawnRank "mating_pawn_rank" [1, 1] "Each rank that a pawn has advanced.",
    }
}

/// Where each term starts among the weights, and last where they all end.
const OFFSETS: [usize; DESCRIPTIONS.len() + 1] = {
    let mut offsets = [0; DESCRIPTIONS.len() + 1];
    let mut term = 0;
    while term < DESCRIPTIONS.len() {
        offsets[term + 1] = offsets[term] + DESCRIPTIONS[term].rows * DESCRIPTIONS[term].columns;
        term += 1;
    }
    offsets
};

pub(crate) const WEIGHT_COUNT: usize = OFFSETS[DESCRIPTIONS.len()];

impl Term {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|term| term.description().name.eq_ignore_ascii_case(name))
    }

    #[inline(always)]
    pub(crate) fn description(self) -> &'static Description {
        &DESCRIPTIONS[self as usize]
    }

    /// The places of this term's weights.
    #[inline(always)]
    pub(crate) fn range(self) -> Range<usize> {
        OFFSETS[self as usize]..OFFSETS[self as usize + 1]
    }

    /// The place of one of this term's weights, counting row by row.
    #[inline(always)]
    pub(crate) fn index(self, entry: usize) -> usize {
        debug_assert!(entry < self.range().len(), "{self:?} has no entry {entry}");
        self.range().start + entry
    }
}
