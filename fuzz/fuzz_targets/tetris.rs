#![no_main]

use twinfall::internal::{Tetris, fuzz::mutate};

twinfall_fuzz::target!(Tetris = Tetris, mutate::small);
