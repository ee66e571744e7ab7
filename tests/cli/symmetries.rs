//! Wrong answers that show with no reference, because they break a symmetry.

use crate::common::{Folder, has};

const STATEMENT: &str = "# Cheapest\n\nFind the least price.

## Input\n\nThe first line contains an integer $N$ ($2 \\le N \\le 50$).
The second line contains $N$ integers $A_1, \\ldots, A_N$ ($1 \\le A_i \\le 100$).

## Output\n\nPrint the answer.

## Sample Input 1\n\n```\n6\n9 5 3 4 8 7\n```\n\n## Sample Output 1\n\n```\n3\n```\n";
const RIGHT: &str = "input()\nprint(min(map(int, input().split())))";
const MISSES_THE_LAST: &str = "input()\nprint(min(map(int, input().split()[:-1])))";

#[test]
fn a_broken_symmetry_is_shrunk_and_replays_until_it_is_mended() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    folder.write("C.md", STATEMENT).write("C.py", MISSES_THE_LAST);
    let report = folder.run("stress C.py --seed 1 --cases 200 --json").exits(4).json();
    let suspect = &report["suspects"][0];
    assert_eq!(suspect["doubts"][0]["kind"], "relation");
    assert_eq!([&suspect["input"], &suspect["contrasts"][0]["input"]], ["2\n1 2\n", "2\n2 1\n"]);
    let replayed = folder.run("replay --json").exits(4).json();
    assert_eq!(replayed["suspects"][0]["contrasts"][0]["input"], "2\n2 1\n");
    folder.write("C.py", RIGHT).run("stress C.py --seed 1 --cases 50").exits(0);
}
