// Wrong: a stick that misses does not use up its side's turn.
use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let mut words = text.split_whitespace();
    let r: usize = words.next().unwrap().parse().unwrap();
    let c: usize = words.next().unwrap().parse().unwrap();
    let mut a: Vec<Vec<u8>> = words.by_ref().take(r).map(Vec::from).collect();
    let mut from_left = true;
    for height in words.skip(1) {
        let row = &mut a[r - height.parse::<usize>().unwrap()];
        let mut minerals = row.iter_mut().filter(|cell| **cell == b'x');
        let Some(hit) = (if from_left { minerals.next() } else { minerals.next_back() }) else {
            continue;
        };
        *hit = b'.';
        from_left = !from_left;
        let mut fixed = vec![vec![b'.'; c]; r];
        let mut stack: Vec<_> = (0..c).map(|x| (r - 1, x)).collect();
        while let Some((y, x)) = stack.pop() {
            if y < r && x < c && a[y][x] == b'x' {
                (a[y][x], fixed[y][x]) = (b'.', b'x');
                stack.extend([(y + 1, x), (y, x + 1)]);
                stack.extend([(y.wrapping_sub(1), x), (y, x.wrapping_sub(1))]);
            }
        }
        let loose: Vec<_> =
            (0..r * c).map(|i| (i / c, i % c)).filter(|&(y, x)| a[y][x] == b'x').collect();
        let fits = |d: &usize| loose.iter().all(|&(y, x)| y + d < r && fixed[y + d][x] == b'.');
        let drop = (1..r).take_while(fits).count();
        for (y, x) in loose {
            fixed[y + drop][x] = b'x';
        }
        a = fixed;
    }
    for row in a {
        println!("{}", String::from_utf8(row).unwrap());
    }
}
