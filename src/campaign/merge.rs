//! Combines the shards of one run into what an unsharded run would have given.

use super::tally::SHRUNK_OF_A_KIND;
use super::{Finding, Hit, Summary};
use twinfall_core::error::Error;

/// Whether a hit is on a case that twinfall added to a generator's.
fn is_added(hit: &Hit) -> bool {
    hit.index.is_none() && hit.failure.explored.is_some()
}

/// Each shard has a finding in `shrunk` for each of its hits.
pub fn merge(mut shards: Vec<Summary>, keeps_going: bool) -> Option<Summary> {
    let mut found: Vec<(Hit, Finding)> = Vec::new();
    for shard in &mut shards {
        let shrunk = std::mem::take(&mut shard.shrunk);
        found.extend(shard.hits().map(|(_, hit)| hit.clone()).zip(shrunk));
    }
    found.sort_by_key(|(hit, _)| (is_added(hit), hit.index, hit.failure.explored));

    // An unsharded run would have ended at the first broken generator or reference.
    let blamed_at = |shard: &Summary| match &shard.error {
        Some(Error::Blame(blame)) => Some(blame.index),
        _ => None,
    };
    let blamed = shards
        .iter()
        .filter(|it| blamed_at(it).is_some())
        .min_by_key(|it| blamed_at(it).flatten().unwrap_or(u64::MAX));
    let end = blamed.and_then(blamed_at).flatten();
    let (error, error_path) =
        blamed.map(|it| (it.error.clone(), it.error_path.clone())).unwrap_or_default();

    // A shard that has not ended is reported as unfinished, whatever stopped it.
    let any_error = shards.iter().filter(|it| it.has_ended).find_map(|it| it.error.clone());

    let slowest = Vec::from_iter(shards.iter_mut().filter_map(|it| it.slowest.take()));
    let mut merged = shards.into_iter().reduce(|mut merged, shard| {
        merged.stored_cases += shard.stored_cases;
        merged.is_complete &= shard.is_complete;
        merged.tally.absorb(shard.tally);
        merged.explored.absorb(shard.explored);
        merged.learned_format = merged.learned_format.or(shard.learned_format);
        merged.suspects.extend(shard.suspects);
        merged
    })?;
    let mut suspects = std::mem::take(&mut merged.suspects);
    suspects.sort_by_key(|suspect| (suspect.failure.explored, suspect.index));
    suspects.into_iter().for_each(|suspect| merged.add_suspect(suspect));
    (merged.stored_hits, merged.tally.hits) = (Vec::new(), Vec::new());
    for (hit, finding) in
        found.into_iter().filter(|(hit, _)| end.is_none_or(|end| hit.index < Some(end)))
    {
        let alike = merged
            .tally
            .hits
            .iter()
            .filter(|it| it.index.is_some() && it.failure.is_like(&hit.failure))
            .count();
        // An explored failure is only news if no generator has shown its kind.
        let room = if is_added(&hit) { 1 } else { SHRUNK_OF_A_KIND };
        if merged.shrunk.is_empty() || (keeps_going && alike < room) {
            merged.tally.hits.push(hit);
            merged.shrunk.push(finding);
        }
    }
    if !keeps_going {
        merged.tally.kinds.clear();
    }
    let is_reached = merged.shrunk.is_empty() || (keeps_going && end.is_some());
    (merged.error, merged.error_path) = if is_reached { (error, error_path) } else { (None, None) };
    // Shards that judged nothing between them do not add up to a pass.
    if merged.tally.cases + merged.stored_cases == 0 {
        merged.error = merged.error.or(any_error);
    }
    // A finding is explained by its own shard's slowest input, which has its path.
    let shown = merged.shrunk.first().or(merged.suspects.first());
    let slowest = slowest.into_iter().filter(|it| shown.is_none_or(|shown| shown.path == it.path));
    merged.slowest = slowest.max_by(|a, b| a.cost.seconds.total_cmp(&b.cost.seconds));
    merged.list_findings();
    Some(merged)
}
