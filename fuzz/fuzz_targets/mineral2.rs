#![no_main]

use twinfall::internal::{Mineral, fuzz::mutate};
use twinfall_reference::mineral::Hooks;

twinfall_fuzz::target!(Mineral = Mineral(Hooks::Allowed), mutate::small);
