//! Inputs of common layouts shrink well and stay valid, with no validator to say what is valid.
//!
//! Functions stand in for a problem's programs, since processes would take nearly all of the time.

mod fit;
mod guesses;
mod large;
mod layouts;
mod names;
mod programs;
mod rules;
mod search;
mod validators;

use programs::{Lines, Output, Random, Words, answer};

struct Problem {
    generate: fn(&mut Random, &mut Output),
    /// This is the reference, and the candidate when the flag is true. `None` stands for a crash.
    solve: fn(&mut Words<'_>, bool) -> Option<String>,
    /// It panics on an invalid input. Only the result meets it, so inference learns nothing from it.
    validate: fn(&mut Lines<'_>),
    /// The smallest failing input, in which `/` stands for a line break.
    minimum: &'static str,
}

impl Problem {
    fn input(&self, seed: u64, index: u64) -> Vec<u8> {
        let mut output = Output::default();
        (self.generate)(&mut Random::new(seed, index), &mut output);
        output.0.into()
    }

    fn run(&self, input: &[u8], has_bug: bool) -> Option<Vec<u8>> {
        (self.solve)(&mut Words::new(str::from_utf8(input).ok()?), has_bug).map(Vec::from)
    }

    /// Learning takes most of a test's time, so it gets the smaller of the usual counts of samples.
    #[track_caller]
    fn shrinks(self) {
        self.shrinks_with(search::FEW_SAMPLES);
    }

    #[track_caller]
    fn shrinks_with(self, samples: u64) {
        let found = search::find_and_shrink(&self, samples);
        let [generated, small] =
            [found.generated, found.small].map(|it| String::from_utf8(it).unwrap());
        assert!(generated.len() >= 200, "the generator alone gave:\n{generated}");
        let minimum = self.minimum.replace('/', "\n") + "\n";
        for input in [&minimum, &small] {
            let mut lines = Lines::new(input);
            (self.validate)(&mut lines);
            lines.end();
            assert!(search::judge(&self, input.as_bytes()).is_ok(), "does not fail:\n{input}");
        }
        assert!(2 * small.len() <= 3 * minimum.len(), "too large:\n{small}");
    }
}
