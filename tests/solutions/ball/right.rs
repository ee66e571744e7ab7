use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let mut words = text.split_whitespace();
    let n: usize = words.next().unwrap().parse().unwrap();
    let mut a: Vec<u8> = words.by_ref().skip(1).take(n).flat_map(str::bytes).collect();
    let mut ball = a.iter().position(|&cell| cell == b'L').unwrap();
    a[ball] = b'.';
    // The cell that shows at (y, x) after d turns clockwise.
    let at = |d: usize, y: usize, x: usize| match d {
        0 => y * n + x,
        1 => (n - 1 - x) * n + y,
        2 => (n - 1 - y) * n + n - 1 - x,
        _ => x * n + n - 1 - y,
    };
    let mut stop = vec![[0; 4]; n * n];
    for d in 0..4 {
        for y in (0..n).rev() {
            for x in 0..n {
                let rests = y == n - 1 || a[at(d, y + 1, x)] == b'X';
                let here = at(d, y, x);
                stop[here][d] = if rests { here as u32 } else { stop[at(d, y + 1, x)][d] };
            }
        }
    }
    let mut d = 0;
    for turn in words {
        d = (d + if turn == "D" { 1 } else { 3 }) % 4;
        ball = stop[ball][d] as usize;
    }
    a[ball] = b'L';
    for y in 0..n {
        println!("{}", (0..n).map(|x| a[at(d, y, x)] as char).collect::<String>());
    }
}
