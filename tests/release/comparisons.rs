//! One wrong comparison of each kind that the library has. The release's fuzz targets and tests
//! ran this very file to write the fixtures, so it must not change.

use twinfall::{Cases, Choices, InputError, Problem, Size, Test};

/// Each is named after its folder of crash files and of saved cases.
pub fn all() -> [(&'static str, Test); 3] {
    let choices = Cases::new("choices", |it| (it.chance(1, 2), it.vec(0..9, |it| it.int(-500..))))
        .compare(|(is_on, list)| *is_on && list.get(2) == Some(&0x1bad_c0de_i32), |_| false);
    let arbitrary = Cases::<(u16, String)>::arbitrary("arbitrary")
        .compare(|(key, word)| *key == 54321 && word.len() > 3, |_| false);
    let problem = Test::new(Sum, |all| all.iter().filter(|&&it| it != 123_456).sum());
    [("choices", choices), ("arbitrary", arbitrary), ("problem", problem)]
}

struct Sum;

impl Problem for Sum {
    type Case = Vec<u64>;
    type Output = u64;

    fn name(&self) -> &str {
        "problem"
    }

    fn generate(&self, choices: &mut Choices<'_>, size: Size) -> Vec<u64> {
        let longest = if size == Size::Small { 5 } else { 50 };
        choices.vec(1..=longest, |it| it.int::<u32>(..).into())
    }

    fn reference(&self, case: &Vec<u64>) -> u64 {
        case.iter().sum()
    }

    fn write_case(&self, case: &Vec<u64>) -> String {
        case.iter().map(|it| format!("{it}\n")).collect()
    }

    fn read_case(&self, text: &str) -> Result<Vec<u64>, InputError> {
        text.lines().map(|line| line.parse().map_err(InputError::new)).collect()
    }

    fn write_output(&self, sum: &u64) -> String {
        format!("{sum}\n")
    }
}
