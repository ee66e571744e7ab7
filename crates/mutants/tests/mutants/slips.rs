//! Each usual slip is undone by some mutant, in each language that has it.

use crate::mutated;
use twinfall_mutants::Language::{self, C, Cpp, Java, Python};
use twinfall_mutants::Slip;

/// A program in which a line has two numbers, a list and a loop around it.
fn around(line: &str, language: Language) -> String {
    match language {
        Python => format!(
            "MOD = 7\ndef f(n, k, a):\n    best = 0\n    for i in range(n):\n        a[i] += 1\n        {line}\n    return best\n"
        ),
        Java => format!(
            "class Main {{ static final int MOD = 7;\nvoid f(int n, int k, int[] a) {{ long best = 0;\nfor (int i = 0; i < n; i++) {{ best++;\n{line}\n}} }} }}\n"
        ),
        _ => format!(
            "#define MOD 7\nvoid f(int n, int k, int *a) {{ long best = 0;\nfor (int i = 0; i < n; i++) {{ best++;\n{line}\n}} }}\n"
        ),
    }
}

#[track_caller]
fn slip_of(language: Language, wrong: &str, right: &str) -> Slip {
    let (source, mutants) = mutated(&around(wrong, language), language);
    let found = mutants.iter().find(|it| source.edited_line(it).trim() == right);
    found.unwrap_or_else(|| panic!("no mutant of {wrong:?} in {language:?} is {right:?}")).slip
}

#[test]
fn slips_in_c_cpp_and_java() {
    for (slip, wrong, right) in [
        (Slip::Comparison, "if (i < k) best++;", "if (i <= k) best++;"),
        (Slip::Operator, "if (i < k && k > 0) best++;", "if (i < k || k > 0) best++;"),
        (Slip::Operator, "best = a[i];", "best += a[i];"),
        (Slip::OffByOne, "best += a[i];", "best += a[i + 1];"),
        (Slip::OffByOne, "best += a[n - 1];", "best += a[n];"),
        (Slip::OffByOne, "best += 2 * n;", "best += 2 * (n - 1);"),
        (Slip::Constant, "best += n % 1000000007;", "best += n % 998244353;"),
        (Slip::Name, "best += a[n];", "best += a[k];"),
        (Slip::Order, "best += n - k;", "best += k - n;"),
        (Slip::Surplus, "best += n * k;", "best += n;"),
        (Slip::Term, "best += a[i];", "best += a[i] * k;"),
        (Slip::Modulus, "best = best + n;", "best = (best + n) % MOD;"),
        (Slip::Clause, "if (i < k) best++;", "if (i < k && n != 0) best++;"),
        (Slip::Flow, "if (i < k) break;", "if (i < k) continue;"),
        (Slip::Flow, "if (i < k) k--;", "while (i < k) k--;"),
        (Slip::Reset, "a[i] = 1;", "a[i] = 1; best = 0;"),
    ] {
        for language in [C, Cpp, Java] {
            assert_eq!(slip_of(language, wrong, right), slip, "{right}");
        }
    }
}

#[test]
fn slips_that_each_language_spells_in_its_own_way() {
    for (language, wrong, right) in [
        (C, "best = n * k;", "best = (long long) n * k;"),
        (C, "int sum = n * k; best += sum;", "long long sum = (long long) n * k; best += sum;"),
        (C, "int b[100]; b[i] = 1;", "int b[200]; b[i] = 1;"),
        (C, "best = n - k;", "best = llabs(n - k);"),
        (C, "if (a <= 0) best++;", "if (*a <= 0) best++;"),
        (Cpp, "best = std::min(n, k);", "best = std::max(n, k);"),
        (Cpp, "best = std::max(1LL, best);", "best = std::max(2LL, best);"),
        (Cpp, "std::vector<int> b(n); b[i] = 1;", "std::vector<int> b(n + 1); b[i] = 1;"),
        (Cpp, "long low = 0; best += low;", "long low = -1000000000000000000; best += low;"),
        (Java, "best = Math.min(n, k);", "best = Math.max(n, k);"),
        (Java, "best = n;", "best = Math.max(best, n);"),
        (Java, "int sum = 0; sum += n;", "long sum = 0; sum += n;"),
        (Java, "long low = 0; best += low;", "long low = 1000000000000000000L; best += low;"),
        (Python, "if 0 < i < k: best += 1", "if 0 < i <= k: best += 1"),
        (Python, "if i in a: best += 1", "if i not in a: best += 1"),
        (Python, "best = int(n / 2)", "best = n // 2"),
        (Python, "best = 10**9", "best = 10**18"),
        (Python, "best = a.pop()", "best = a.pop(0)"),
        (Python, "best == n", "best = n"),
        (Python, "print(best * n)", "print(best * n % MOD)"),
        (Python, "print(*a)", "print(*sorted(a))"),
        (Python, "print(f'{n}')", "print(f'{n + 1}')"),
        (Python, "print('YES')", "print('Yes')"),
        (Python, "best = sum(j for j in range(k))", "best = sum(j for j in range(1, k + 1))"),
    ] {
        slip_of(language, wrong, right);
    }
}

#[test]
fn a_statement_can_leave_its_block_in_python() {
    let (source, mutants) = mutated("for i in a:\n    b = i\n    print(b)\n", Python);
    assert!(mutants.iter().any(|it| source.edited_line(it) == "print(b)"));
}

#[test]
fn an_edit_does_not_run_into_the_code_beside_it() {
    let (source, mutants) = mutated("int f(int a) {\nreturn-a;\nreturn a-1;\n}", C);
    let lines = Vec::from_iter(mutants.iter().map(|it| source.edited_line(it)));
    assert!(
        lines.contains(&"return a;".into()) && lines.contains(&"return a- -1;".into()),
        "{lines:?}"
    );
}

#[test]
fn each_mutant_changes_one_line_and_the_likeliest_come_first() {
    let text =
        "s = '한글'\r\nn = max(len(s),\r\n    3) + 1\r\nif n < 5 and \\\r\n  n > 1: print(n)\r\n";
    let (source, mutants) = mutated(text, Python);
    assert!(mutants.len() > 50 && mutants.is_sorted_by(|a, b| a.chance >= b.chance));
    for mutant in &mutants {
        let mut lines = Vec::from_iter(text.lines().map(String::from));
        assert_ne!(lines[mutant.line - 1], source.edited_line(mutant));
        lines[mutant.line - 1] = source.edited_line(mutant);
        assert_eq!(lines.join("\r\n") + "\r\n", source.edited(mutant));
    }
    assert!(mutants.iter().any(|it| source.edited_line(it) == "    3) - 1"));
}
