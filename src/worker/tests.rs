//! Every kind of source goes with every kind of oracle and every kind of executor.

use super::*;
use crate::executors::{Function, ProgramExecutor};
use crate::oracles::Reference;
use crate::oracles::judges::Judges;
use crate::oracles::programs::ProgramOracle;
use crate::problem::Problem;
use crate::sources::generators::{Generator, Generators};
use crate::sources::{FunctionSource, GeneratorSource, Sizes};
use twinfall_core::choice::{Choices, Size};
use twinfall_core::text::InputError;
use twinfall_exec::{Launch, Limits, Program};

/// The input is a digit, and the answer is its double. Both candidates are wrong from 5 up.
struct Doubling;

impl Problem for Doubling {
    type Case = u8;
    type Output = u8;

    fn name(&self) -> &str {
        "doubling"
    }

    fn generate(&self, choices: &mut Choices<'_>, _: Size) -> u8 {
        choices.int(0..10)
    }

    fn reference(&self, case: &u8) -> u8 {
        2 * case
    }

    fn write_case(&self, case: &u8) -> String {
        format!("{case}\n")
    }

    fn read_case(&self, text: &str) -> Result<u8, InputError> {
        text.trim().parse().map_err(InputError::new)
    }

    fn write_output(&self, output: &u8) -> String {
        format!("{output}\n")
    }
}

fn script(text: &str) -> Arc<Program> {
    let arguments = ["-c", text, "sh"].map(Into::into).into();
    Arc::new(Program::ready(
        "script",
        Launch { program: "sh".into(), arguments, ..Launch::default() },
    ))
}

fn limits() -> Limits {
    Limits::new(Duration::from_secs(20), 1 << 30)
}

fn source(is_program: bool) -> Box<dyn Source<Doubling>> {
    if !is_program {
        return Box::new(FunctionSource(|problem, seeding, index| {
            seeding.generate(problem, index)
        }));
    }
    let seeded = vec![Generator::new(&script("echo $(($1 / 1000 % 10))"), Vec::new(), None)];
    let generators = Generators {
        singles: Vec::new(),
        seeded,
        limits: limits(),
        allows_blank: false,
        notices: Arc::default(),
    };
    Box::new(GeneratorSource::new(&Arc::new(generators)))
}

fn oracle(is_program: bool) -> Box<dyn Oracle<Doubling>> {
    if !is_program {
        return Box::new(Reference::default());
    }
    let programs = Judges {
        problem: "doubling".into(),
        reference: Some(script("read n; echo $((2 * n))")),
        limits: limits(),
        ..Judges::default()
    };
    Box::new(ProgramOracle::new(&Arc::new(programs)).unwrap())
}

fn executor(is_program: bool) -> Box<dyn Executor<Doubling>> {
    if !is_program {
        return Box::new(Function::<Doubling>(Arc::new(|case| 2 * case % 10)));
    }
    let candidate = script("read n; echo $((2 * n % 10))");
    Box::new(ProgramExecutor::new(&candidate, limits(), &Arc::default()).unwrap())
}

#[test]
fn functions_and_programs_go_together_in_every_way() {
    let seeding = Seeding::new(1, Sizes::Small);
    for kinds in 0..8 {
        let mut worker = Joined {
            codec: Arc::new(Doubling),
            source: source(kinds & 1 != 0),
            oracle: oracle(kinds & 2 != 0),
            executor: executor(kinds & 4 != 0),
            batch: 1,
            waiting: VecDeque::new(),
            next: 0,
        };
        let mut judged = Vec::new();
        while judged.len() < 12 {
            worker.run(&seeding, judged.len() as u64..12, None, &mut judged).unwrap();
        }
        let mut failures = 0;
        for (index, case) in (0..).zip(judged) {
            let digit = worker.input(&seeding, index).unwrap()[0] - b'0';
            let expected = case.judgement.evidence().and_then(|failure| failure.expected);
            assert_eq!(
                expected,
                (digit >= 5).then(|| format!("{}\n", 2 * digit).into()),
                "{kinds:03b}"
            );
            failures += usize::from(digit >= 5);
        }
        assert!((1..12).contains(&failures), "{kinds:03b}");
    }
}
