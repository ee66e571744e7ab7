//! Situations are events in a case, such as "four rows cleared", that a campaign should cover.

/// Declares a `Situation` enum, its `NAMES`, and `Met`, a set of them.
macro_rules! situations {
    ($($variant:ident => $name:literal,)*) => {
        #[derive(Clone, Copy)]
        enum Situation { $($variant),* }

        pub const NAMES: &[&str] = &[$($name),*];

        #[derive(Default)]
        struct Met(u64);

        impl Met {
            fn note(&mut self, situation: Situation, happened: bool) {
                self.0 |= u64::from(happened) << situation as u32;
            }
        }
    };
}

pub(super) use situations;
