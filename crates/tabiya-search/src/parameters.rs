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
    reverse_futility_margin = 58 in 20..=160;
    razoring_margin = 220 in 100..=600;
    null_move_eval_divisor = 150 in 60..=400;
    probcut_margin = 170 in 80..=400;
    futility_base = 85 in 20..=300;
    futility_margin = 75 in 30..=200;
    history_pruning_margin = 3000 in 1000..=8000;
    quiet_see_margin = 20 in 5..=60;
    noisy_see_margin = 95 in 30..=200;
    qsearch_futility_margin = 125 in 50..=350;
    singular_margin = 16 in 6..=48;
    double_extension_margin = 14 in 2..=60;
    triple_extension_margin = 75 in 30..=200;
    lmr_base = 800 in 0..=1600;
    lmr_slope = 430 in 250..=650;
    lmr_noisy = 1000 in 0..=2400;
    lmr_pv = 900 in 0..=2048;
    lmr_cut_node = 1400 in 0..=2600;
    lmr_not_improving = 700 in 0..=2048;
    lmr_check = 300 in 0..=2048;
    lmr_noisy_best = 700 in 0..=2048;
    lmr_many_cutoffs = 700 in 0..=2048;
    lmr_history = 110 in 30..=260;
    lmr_deeper_margin = 35 in 10..=120;
    lmr_shallower_margin = 5 in 0..=30;
    hindsight_margin = 30 in 0..=200;
    static_gain_weight = 12 in 0..=40;
    history_bonus_slope = 300 in 100..=500;
    history_bonus_limit = 2200 in 1000..=4000;
    history_malus_slope = 300 in 100..=500;
    history_malus_limit = 1600 in 600..=4000;
    correction_weight = 48 in 0..=128;
}

#[cfg(feature = "tune")]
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
