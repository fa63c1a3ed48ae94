//! What keeping groups, copies and times apart does to a data set's splits.

use rankbench_models::data::{Dataset, Split};
use rankbench_tables::dataset::Loaded;
use rankbench_tables::fault::{InputError, counted, quoted, yaml};
use rankbench_tables::schema::{ColumnKind, Role};

use crate::spec::{Entry, Scheme};

/// Variants of one table take the copies of the one with the most columns, so that their splits pair.
pub fn share_copies(entries: &[Entry<'_>], loaded: &mut [Vec<Loaded>]) {
    let places = (loaded.iter().enumerate())
        .flat_map(|(entry, all)| (0..all.len()).map(move |at| (entry, at)));
    let places: Vec<(usize, usize)> = places.collect();
    for &(entry, at) in &places {
        let (source, data) = (&entries[entry].source, &loaded[entry][at].data);
        let is_variant = |&&(other, there): &&(usize, usize)| {
            let (theirs, other) = (&entries[other].source, &loaded[other][there].data);
            (&theirs.origin, theirs.copies, &theirs.counts)
                == (&source.origin, source.copies, &source.counts)
                // The pairs of user and item stay together, whatever a wider variant finds.
                && (data.user_column().zip(data.item_column()).is_none()
                    || (&theirs.user, &theirs.item) == (&source.user, &source.item))
                && other.rows() == data.rows()
                && (0..data.rows()).all(|row| other.target_hash(row) == data.target_hash(row))
        };
        let others = places
            .iter()
            .rev()
            .filter(|&&place| place != (entry, at))
            .filter(is_variant);
        let width = |&&(entry, at): &&(usize, usize)| loaded[entry][at].data.frame.columns.len();
        if let Some(&(other, there)) = others
            .max_by_key(width)
            .filter(|p| width(p) > data.frame.columns.len())
        {
            loaded[entry][at].data.copies = loaded[other][there].data.copies.clone();
            loaded[entry][at].schema.repeated_rows = loaded[other][there].schema.repeated_rows;
        }
    }
}

/// Refuses a split in time that leaves nothing to test on. Warns of folds that were lost so, and of
/// copies that the user's own split parts.
pub fn check(
    entry: &Entry<'_>,
    data: &Dataset,
    splits: &[Split],
) -> Result<Option<String>, InputError> {
    let name = &entry.name;
    match entry.sampling.scheme {
        Scheme::Time { folds, .. } if splits.len() < folds => {
            let (cause, remedy) = why_empty(data);
            let node = entry.sampling.scheme_node.unwrap_or(entry.node);
            let lost = folds - splits.len();
            match splits.is_empty() {
                true => Err(node
                    .error(format!("'{name}' has no fold in time: {cause}"))
                    .remedy(remedy)),
                false => Ok(Some(format!(
                    "{name} leaves out {lost} of its {folds} folds: {cause}\n  help: {remedy}"
                ))),
            }
        }
        Scheme::Column { .. } | Scheme::File(_) | Scheme::TestFile | Scheme::Partitions => {
            let seen = |split: &Split| data.seen_in_training(&split.train, &split.test);
            let seen: usize = splits.iter().map(seen).sum();
            let tested = counted(
                splits.iter().map(|split| split.test.len()).sum(),
                "test row",
            );
            Ok((seen > 0).then(|| {
                format!(
                    "{name}: {seen} of {tested} are copies of a training row, so a method that \
                     memorises is flattered\n  help: put the copies of a row on one side, or let \
                     rankbench draw the split; `copies: apart` says that they are separate cases"
                )
            }))
        }
        _ => Ok(None),
    }
}

/// Inner folds stand in for the test rows. So if the user's own split parts the copies, as a random
/// one would, they do too. Otherwise methods would be tuned for another task than they are scored on.
pub fn follow_given_splits(data: &mut Dataset) {
    let (Some(first), Some(splits)) = (&data.copies, &data.given_splits) else {
        return;
    };
    let mut sizes = vec![0; first.len()];
    first.iter().for_each(|&row| sizes[row] += 1);
    let tested = splits.iter().flat_map(|split| &split.test);
    let with_copies = tested.filter(|&&row| sizes[first[row]] > 1).count();
    let seen = |split: &Split| data.seen_in_training(&split.train, &split.test);
    if 2 * splits.iter().map(seen).sum::<usize>() > with_copies {
        data.copies = None;
    }
}

/// Between the months 202012 and 202101 lie 89 as numbers, so a `gap` would not be what it says.
pub fn check_gap(entry: &Entry<'_>, loaded: &Loaded) -> Result<(), InputError> {
    let mut columns = loaded.schema.with_role(Role::Time);
    let (Some(column), Some(times)) = (
        columns.find(|one| one.kind == ColumnKind::Number),
        &loaded.data.times,
    ) else {
        return Ok(());
    };
    let is_period = |&time: &f64| {
        (190_000.0..210_000.0).contains(&time) && (1.0..=53.0).contains(&(time % 100.0))
    };
    let spans_years = times
        .iter()
        .any(|time| (time / 100.0).floor() != (times[0] / 100.0).floor());
    if loaded.data.gap == 0.0 || !spans_years || !times.iter().all(is_period) {
        return Ok(());
    }
    let node = entry.sampling.scheme_node.unwrap_or(entry.node);
    let cause = format!(
        "the times of {} look like a year and a month or week, as in {}, and `gap` cannot be counted in those",
        quoted(&column.name),
        times[0]
    );
    Err(node.error(cause).remedy(format!(
        "add `dates: {{{}: \"%Y%m\"}}` for months, or \"%G%V\" for weeks, and give the `gap` in days",
        yaml(&column.name)
    )))
}

fn why_empty(data: &Dataset) -> (String, &'static str) {
    let times = data.times.iter().flatten().copied();
    let span = times.clone().fold(f64::MIN, f64::max) - times.fold(f64::MAX, f64::min);
    match &data.groups {
        Some(groups) if data.gap < span => (
            format!(
                "a fold tests on later rows of groups that it has not seen, and after the cut no `group` of {} is new",
                quoted(&groups.column)
            ),
            "to forecast for groups that are known, leave `group` out, and list that column under `categorical`",
        ),
        _ if data.gap > 0.0 => (
            "the `gap` leaves no rows to train on".to_owned(),
            "use a shorter `gap`, or fewer folds",
        ),
        _ => (
            "every later row is a copy of an earlier one".to_owned(),
            "if they are separate cases, add `copies: apart`",
        ),
    }
}
