//! The search's constants. Margins are in centipawns, and reductions in 1024ths of a ply.

/// One declaration gives each constant its accessor and, under `tune`, its field and listing.
macro_rules! parameters {
    ($($name:ident = $default:literal in $min:literal..=$max:literal;)*) => {
        /// The search's margins, reductions and bonuses.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(not(feature = "tune"), allow(unreachable_pub))]
        pub struct Parameters {
            $(#[cfg(feature = "tune")] $name: i32,)*
        }

        impl Parameters {
            pub(crate) const DEFAULT: Self = Self { $(#[cfg(feature = "tune")] $name: $default,)* };

            $(
                #[inline(always)]
                pub(crate) fn $name(&self) -> i32 {
                    #[cfg(feature = "tune")]
                    return self.$name;
                    #[cfg(not(feature = "tune"))]
                    return $default;
                }
            )*
        }

        #[cfg(feature = "tune")]
        impl Parameters {
            /// Every parameter. The list follows the search, and may change in any release.
            pub const LIST: &[Tunable] = &[$(Tunable {
                name: stringify!($name),
                default: $default,
                min: $min,
                max: $max,
                step: ($max - $min + 19) / 20,
            }),*];

            /// Changes one parameter.
            ///
            /// # Errors
            ///
            /// If [`LIST`](Self::LIST) has no such name, or the value is outside its range.
            pub fn set(&mut self, name: &str, value: i32) -> Result<(), ParameterError> {
                let (field, min, max) = match name {
                    $(stringify!($name) => (&mut self.$name, $min, $max),)*
                    _ => return Err(ParameterError::Unknown(name.to_owned())),
                };
                if !(min..=max).contains(&value) {
                    return Err(ParameterError::OutOfRange { name: name.to_owned(), min, max });
                }
                *field = value;
                Ok(())
            }
        }
    };
}

parameters! {
    aspiration_window = 12 in 4..=50;
    reverse_futility_margin = 56 in 20..=160;
    reverse_futility_floor = 20 in 0..=100;
    reverse_futility_history = 637 in 200..=2000;
    improving_margin = 16 in 0..=150;
    razoring_margin = 213 in 100..=600;
    null_move_eval_divisor = 140 in 60..=400;
    probcut_margin = 170 in 80..=400;
    tt_probcut_margin = 200 in 100..=500;
    late_move_base = 4 in 0..=10;
    noisy_futility_margin = 94 in 40..=250;
    futility_base = 50 in 20..=300;
    futility_margin = 62 in 30..=200;
    history_pruning_margin = 3293 in 1000..=8000;
    quiet_see_margin = 17 in 5..=60;
    noisy_see_margin = 91 in 30..=200;
    qsearch_futility_margin = 90 in 50..=350;
    singular_margin = 17 in 6..=48;
    double_extension_margin = 13 in 2..=60;
    triple_extension_margin = 75 in 30..=200;
    lmr_base = 549 in 0..=1600;
    lmr_slope = 420 in 250..=650;
    lmr_noisy = 1142 in 0..=2400;
    lmr_pv = 1041 in 0..=2048;
    lmr_cut_node = 1409 in 0..=2600;
    lmr_not_improving = 675 in 0..=2048;
    lmr_check = 282 in 0..=2048;
    lmr_noisy_best = 743 in 0..=2048;
    lmr_many_cutoffs = 746 in 0..=2048;
    lmr_history = 60 in 30..=260;
    lmr_deeper_margin = 33 in 10..=120;
    lmr_shallower_margin = 5 in 0..=30;
    hindsight_margin = 34 in 0..=200;
    static_gain_weight = 14 in 0..=40;
    history_bonus_slope = 410 in 100..=700;
    history_bonus_limit = 2322 in 1000..=4000;
    history_malus_slope = 316 in 100..=500;
    history_malus_limit = 1789 in 600..=4000;
    history_surprise_margin = 13 in 0..=150;
    tt_cutoff_bonus_slope = 204 in 100..=500;
    prior_capture_bonus = 563 in 0..=1600;
    correction_weight = 41 in 0..=128;
    correction_rate = 21 in 4..=60;
    tree_root_margin = 5 in 0..=30;
    tree_margin = 3 in 0..=30;
    tree_exploration = 10 in 0..=40;
    tree_first_depth = 3 in 1..=8;
    tree_depth_slope = 22 in 10..=60;
}

impl Default for Parameters {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// A parameter as a tuner needs to know it.
#[cfg(feature = "tune")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tunable {
    /// A name without spaces.
    pub name: &'static str,
    /// The value that ships.
    pub default: i32,
    /// The least value.
    pub min: i32,
    /// The greatest value.
    pub max: i32,
    /// A change large enough to show in games.
    pub step: i32,
}

/// Why a parameter was not set.
#[cfg(feature = "tune")]
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParameterError {
    /// No parameter has this name.
    #[error("there is no search parameter {0:?}")]
    Unknown(String),
    /// The value is not allowed.
    #[error("{name} must be from {min} to {max}")]
    OutOfRange {
        /// The parameter.
        name: String,
        /// Its least value.
        min: i32,
        /// Its greatest value.
        max: i32,
    },
}
