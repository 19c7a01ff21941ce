//! Static exchange evaluation (SEE): the material that a move wins once the captures on its square end.

use arrayvec::ArrayVec;

use crate::{Bitboard, Color, Move, MoveKind, Position, Role, Square, attacks};

/// The king is never captured, so its value plays no part.
#[inline(always)]
const fn value(role: Role) -> i32 {
    [100, 300, 300, 500, 900, 0][role.index()]
}

/// The captures that follow a move on its square, each by the cheapest piece.
struct Exchange<'a> {
    position: &'a Position,
    square: Square,
    occupied: Bitboard,
    attackers: Bitboard,
    side: Color,
}

impl<'a> Exchange<'a> {
    #[inline(always)]
    fn after(position: &'a Position, mv: Move) -> Self {
        let square = mv.to();
        let mut occupied = position.occupied() ^ mv.from().into();
        if mv.kind() == MoveKind::EnPassant {
            occupied ^= square.en_passant_partner().into();
        }
        let attackers = position.attackers(square, occupied) & occupied;
        Self { position, square, occupied, attackers, side: !position.side_to_move }
    }

    /// Makes the next capture, if there is one, and returns the role that made it.
    #[inline(always)]
    fn capture(&mut self) -> Option<Role> {
        let position = self.position;
        let ours = self.attackers & position.by_color(self.side);
        if ours.is_empty() {
            return None;
        }
        let role = Role::ALL.into_iter().find(|&role| (ours & position.by_role(role)).any())?;
        if role == Role::King && self.attackers != ours {
            return None;
        }
        self.occupied ^= (ours & position.by_role(role)).first()?.into();
        // The piece may have hidden a slider on its line.
        if matches!(role, Role::Pawn | Role::Bishop | Role::Queen) {
            self.attackers |=
                attacks::bishop(self.square, self.occupied) & position.diagonal_sliders();
        }
        if matches!(role, Role::Rook | Role::Queen) {
            self.attackers |=
                attacks::rook(self.square, self.occupied) & position.straight_sliders();
        }
        self.attackers &= self.occupied;
        self.side = !self.side;
        Some(role)
    }
}

impl Position {
    /// Static exchange evaluation (SEE): the material that a move wins if both sides then capture
    /// on its square, cheapest piece first, for as long as that pays. Pawn to queen are worth 100,
    /// 300, 300, 500 and 900.
    ///
    /// Promotions and sliders behind other pieces count; pins and checks do not, except that a king
    /// captures nothing that is defended.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let position: Position = "4k3/8/4p3/3p4/8/8/8/3RK3 w - - 0 1".parse()?;
    /// assert_eq!(position.exchange_value(position.parse_san("Rxd5")?), 100 - 500);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias = "SEE", alias = "static exchange evaluation")]
    pub fn exchange_value(&self, mv: Move) -> i32 {
        if mv.kind() == MoveKind::Castle {
            return 0;
        }
        let (first_gain, mut at_stake) = self.gain_and_stake(mv);
        let mut exchange = Exchange::after(self, mv);
        let mut gains = ArrayVec::<i32, 64>::new();
        while let Some(role) = exchange.capture() {
            let promotes = role == Role::Pawn && Bitboard::BACK_RANKS.contains(mv.to());
            let promotion_gain = if promotes { value(Role::Queen) - value(Role::Pawn) } else { 0 };
            gains.push(at_stake + promotion_gain);
            at_stake = value(role) + promotion_gain;
        }
        first_gain - gains.iter().rev().fold(0, |reply, gain| (gain - reply).max(0))
    }

    /// Whether [`exchange_value`](Self::exchange_value) reaches `threshold`. This is faster, since
    /// it stops as soon as the answer is certain.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let position: Position = "4k3/8/4p3/3n4/4P3/8/8/4K3 w".parse()?;
    /// let capture = position.parse_san("exd5")?;
    /// assert!(position.exchange_at_least(capture, 200));
    /// assert!(!position.exchange_at_least(capture, 201));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    #[doc(alias = "SEE", alias = "see_ge")]
    pub fn exchange_at_least(&self, mv: Move, threshold: i32) -> bool {
        if mv.kind() == MoveKind::Castle {
            return threshold <= 0;
        }
        let (gain, at_stake) = self.gain_and_stake(mv);
        if gain < threshold {
            return false;
        }
        // A pawn that recaptures on its last rank wins more than the piece at stake.
        let them = !self.side_to_move;
        let adjacent_pawns = self.by_role(Role::Pawn) & attacks::king(mv.to());
        if Bitboard::BACK_RANKS.contains(mv.to()) && adjacent_pawns.any() {
            return self.exchange_value(mv) >= threshold;
        }
        if gain - at_stake >= threshold {
            return true;
        }

        // How far the side that captured last is above its goal if it loses the capturing piece.
        // The opponent's goal is to hold us below the threshold, hence the one.
        let mut margin = gain - at_stake - threshold;
        let mut exchange = Exchange::after(self, mv);
        while let Some(role) = exchange.capture() {
            margin = -margin - 1 - value(role);
            if margin >= 0 {
                break;
            }
        }
        exchange.side == them
    }

    /// What a move wins at once, and the value of the piece that it leaves on the square.
    #[inline(always)]
    fn gain_and_stake(&self, mv: Move) -> (i32, i32) {
        let captured = self.captured(mv).map_or(0, value);
        match mv.promotion() {
            Some(role) => (captured + value(role) - value(Role::Pawn), value(role)),
            None => (captured, value(self.mover(mv).role())),
        }
    }
}
