//! Combines the shards of one campaign into what an unsharded campaign would have given.

use super::{Finding, MAX_SHRUNK_PER_KIND, Summary};
use twinfall_core::error::Error;

/// Whether a finding is on a case that twinfall added to a generator's.
fn is_added(finding: &Finding) -> bool {
    finding.index.is_none() && finding.evidence.explored.is_some()
}

pub fn merge(mut shards: Vec<Summary>, keeps_going: bool) -> Option<Summary> {
    // An unsharded campaign would have ended at the first broken generator or reference.
    let blamed = shards.iter().filter_map(|shard| match &shard.error {
        Some(Error::Blame(blame)) => Some((blame.index, shard)),
        _ => None,
    });
    let blamed = blamed.min_by_key(|(index, _)| index.unwrap_or(u64::MAX));
    let end = blamed.and_then(|(index, _)| index);
    let blame = blamed.map(|(_, it)| (it.error.clone(), it.error_path.clone())).unwrap_or_default();
    // A shard that has not ended is reported as unfinished, whatever stopped it.
    let any_error = shards.iter().filter(|it| it.has_ended).find_map(|it| it.error.clone());
    let slowest = Vec::from_iter(shards.iter_mut().filter_map(|it| it.slowest.take()));

    let mut merged = shards.into_iter().reduce(|mut merged, shard| {
        merged.is_complete &= shard.is_complete;
        merged.seconds += shard.seconds;
        merged.tally.absorb(shard.tally);
        for (stage, tally) in shard.other_tallies {
            merged.tally_of_mut(&stage).absorb(tally);
        }
        merged.learned_format = merged.learned_format.or(shard.learned_format);
        merged.failures.extend(shard.failures);
        merged.suspects.extend(shard.suspects);
        merged
    })?;
    let [mut failures, mut suspects] =
        [&mut merged.failures, &mut merged.suspects].map(std::mem::take);
    suspects.sort_by_key(|it| (it.evidence.explored, it.index));
    for suspect in suspects {
        if !merged.knows(&suspect.evidence) {
            merged.suspects.push(suspect);
        }
    }
    failures.sort_by_key(|it| (is_added(it), it.index, it.evidence.explored));
    for failure in failures.into_iter().filter(|it| end.is_none_or(|end| it.index < Some(end))) {
        let is_alike = |it: &&Finding| it.index.is_some() && it.found_as == failure.found_as;
        // An explored failure is only shown if no generator has shown the same bug.
        let room = if is_added(&failure) { 1 } else { MAX_SHRUNK_PER_KIND };
        let has_room = merged.failures.iter().filter(is_alike).count() < room;
        if merged.failures.is_empty() || (keeps_going && has_room) {
            merged.failures.push(failure);
        }
    }
    if !keeps_going {
        merged.tally.kinds.clear();
    }
    let reaches_blame = merged.failures.is_empty() || (keeps_going && end.is_some());
    (merged.error, merged.error_path) = if reaches_blame { blame } else { (None, None) };
    // Shards that judged no case at all do not add up to a pass.
    if merged.tally.cases + merged.stored_cases() == 0 {
        merged.error = merged.error.or(any_error);
    }
    // A finding is explained by the slowest input of its own shard, which has the same path.
    let shown = merged.failures.first().or(merged.suspects.first());
    let slowest = slowest.into_iter().filter(|it| shown.is_none_or(|shown| shown.path == it.path));
    merged.slowest = slowest.max_by(|a, b| a.cost.seconds.total_cmp(&b.cost.seconds));
    Some(merged)
}
