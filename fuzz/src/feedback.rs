//! What libFuzzer learns from a run: the engines' branches, and the situations that the case met.
//!
//! Counting situations and forgetting coverage both need the sections of an ELF file. On other
//! platforms the model's branches count too, and they stand in for the situations.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// Situations past this many share counters, since libFuzzer reads every counter after each run.
const SITUATIONS: usize = 32;

/// One counter for each pair of situations. libFuzzer clears and reads them a word at a time.
#[repr(align(64))]
struct Pairs([[AtomicU8; SITUATIONS]; SITUATIONS]);

// SAFETY: libFuzzer takes this section for bytes of its own, and touches them only between runs.
#[cfg_attr(target_os = "linux", unsafe(link_section = "__libfuzzer_extra_counters"))]
#[used]
static PAIRS: Pairs = Pairs([const { [const { AtomicU8::new(0) }; SITUATIONS] }; SITUATIONS]);

/// Makes a case new to the fuzzer if no earlier one met two of its situations together.
pub fn note(mut situations: u64) {
    while situations != 0 {
        let row = &PAIRS.0[situations.trailing_zeros() as usize % SITUATIONS];
        let mut others = situations;
        while others != 0 {
            row[others.trailing_zeros() as usize % SITUATIONS].store(1, Relaxed);
            others &= others - 1;
        }
        situations &= situations - 1;
    }
}

/// Forgets the branches taken so far in this run. cargo-fuzz instruments every crate, and a new
/// path through a parser, a generator or the model says nothing about an engine.
pub fn forget_coverage() {
    #[cfg(all(fuzzing, target_os = "linux"))]
    {
        unsafe extern "C" {
            static mut __start___sancov_cntrs: u8;
            static mut __stop___sancov_cntrs: u8;
        }
        let (start, stop) = (&raw mut __start___sancov_cntrs, &raw mut __stop___sancov_cntrs);
        // SAFETY: the linker puts these symbols at the ends of the counters, which are plain
        // bytes that libFuzzer itself clears before each run. Stable Rust has no way to leave a
        // crate out of the instrumentation.
        unsafe { start.write_bytes(0, stop.addr() - start.addr()) };
    }
}

/// `build.rs` puts this in the place of libFuzzer's hooks for comparisons. LLVM does not
/// instrument a function whose name starts like this one's.
// SAFETY: no sanitizer has a function of this name.
#[unsafe(no_mangle)]
extern "C" fn __sanitizer_ignore() {}
