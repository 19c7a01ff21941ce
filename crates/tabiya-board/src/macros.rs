/// Declares a one-byte enum whose variants are numbered from zero, for use as table indices.
macro_rules! indexed_enum {
    ($(#[$attribute:meta])* $name:ident[$count:literal] { $($variant:ident)+ }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs, reason = "the variants' names say it all")]
        #[allow(clippy::unsafe_derive_deserialize, reason = "every variant is a valid value")]
        #[repr(u8)]
        pub enum $name {
            $($variant),+
        }

        impl $name {
            /// Every value, in the order of [`index`](Self::index).
            pub const ALL: [Self; $count] = [$(Self::$variant),+];

            /// The place of this value in [`ALL`](Self::ALL).
            #[inline(always)]
            pub const fn index(self) -> usize {
                self as usize
            }

            /// The value with this [`index`](Self::index), if there is one.
            #[inline(always)]
            #[allow(unsafe_code)]
            pub const fn from_index(index: usize) -> Option<Self> {
                if index < $count {
                    // SAFETY: the enum is a `u8` with discriminants counted from zero, and the
                    // type of `ALL` proves their number.
                    Some(unsafe { core::mem::transmute::<u8, Self>(index as u8) })
                } else {
                    None
                }
            }
        }
    };
}

/// Unwraps `from_index` where the index is plainly in range, so that the check compiles away.
macro_rules! at_index {
    ($name:ident, $index:expr) => {
        match $name::from_index($index) {
            Some(value) => value,
            None => unreachable!(),
        }
    };
}
