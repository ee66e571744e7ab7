#![no_main]

use twinfall::internal::{Ball, fuzz::mutate};

twinfall_fuzz::target!(Ball = Ball, mutate::large);
