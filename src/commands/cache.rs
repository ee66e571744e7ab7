//! The settings of the build cache, which come from the environment.

use crate::values;
use std::env;
use twinfall_core::error::{Result, bail, usage};

const SIZE: &str = "TWINFALL_CACHE_SIZE";
const BACKGROUND: &str = "TWINFALL_BACKGROUND";
const DEFAULT_SIZE: u64 = 2 << 30;
/// Headers are precompiled only if the cache may hold at least this many bytes. In a smaller cache,
/// they would be removed as soon as they were built.
const MIN_SIZE_FOR_HEADERS: u64 = 400 << 20;

fn variable(name: &str) -> Option<String> {
    env::var_os(name).filter(|it| !it.is_empty()).map(|it| it.to_string_lossy().into())
}

fn size() -> Result<u64> {
    let size = variable(SIZE).map_or(Ok(DEFAULT_SIZE), |it| values::memory(&it));
    size.map_err(|why| usage!("{SIZE}: {why}"))
}

pub fn set_up() -> Result<()> {
    let has_room = size()? >= MIN_SIZE_FOR_HEADERS;
    match variable(BACKGROUND).as_deref() {
        None | Some("on") if has_room => twinfall_exec::allow_background_builds(),
        None | Some("on" | "off") => {}
        Some(_) => bail!("{BACKGROUND}: expected on or off"),
    }
    Ok(())
}

/// Trims the build cache to its size limit. Call it only when no program is running.
pub fn prune() {
    if let Ok(size) = size() {
        twinfall_exec::prune_cache(size);
    }
}
