//! Connects the puzzles' targets to libFuzzer.

mod feedback;
#[cfg(unix)]
mod signals;

use libfuzzer_sys::Corpus;
use twinfall::internal::Puzzle;
use twinfall::internal::fuzz::Target;

/// Makes this binary a target. It takes the puzzle's type and value, and a mutator.
#[macro_export]
macro_rules! target {
    ($type:ty = $puzzle:expr, $mutate:path) => {
        use libfuzzer_sys::arbitrary::{Arbitrary, Result, Unstructured};
        use twinfall::internal::fuzz::{Target, show};

        /// cargo-fuzz prints its `Debug` text after any crash, even an abort or a hang.
        struct Input<'a>(&'a [u8]);

        impl<'a> Arbitrary<'a> for Input<'a> {
            fn arbitrary(bytes: &mut Unstructured<'a>) -> Result<Self> {
                bytes.bytes(bytes.len()).map(Self)
            }
        }

        impl std::fmt::Debug for Input<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&show(&$puzzle, self.0))
            }
        }

        static TARGET: std::sync::LazyLock<Target<$type>> =
            std::sync::LazyLock::new(|| Target::new($puzzle));

        libfuzzer_sys::fuzz_target!(
            // Build the target before fuzzing starts, so that libFuzzer does not take the exit on
            // an unknown fault for a crash.
            init: { std::sync::LazyLock::force(&TARGET); },
            |input: Input<'_>| -> libfuzzer_sys::Corpus { $crate::run(&TARGET, input.0) }
        );

        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], length: usize, room: usize, seed: u32| {
            // After a length of 0, libFuzzer asks again with another seed.
            let Some(new) = $mutate(&$puzzle, &buffer[..length], room, seed) else { return 0 };
            buffer[..new.len()].copy_from_slice(&new);
            new.len()
        });
    };
}

pub fn run<P: Puzzle>(target: &Target<P>, bytes: &[u8]) -> Corpus {
    #[cfg(unix)]
    signals::start_case();
    let Some(situations) = target.run(bytes, feedback::forget_coverage) else {
        return Corpus::Reject;
    };
    feedback::note(situations);
    Corpus::Keep
}
