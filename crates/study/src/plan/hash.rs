//! What identifies a data set, in the cache and in the manifest.

use rankbench_models::data::{Dataset, Kind};

/// Of the data as it was read, so the same table hashes alike in any file format.
pub fn content_hash(data: &Dataset) -> String {
    let targets = data.targets.iter().map(|t| (&t.name, t.kind, &t.labels));
    let tasks = data.tasks.as_ref().map(|g| (&g.names, &g.of_row));
    let splits = data.given_splits.iter().flatten();
    let outline = (
        data.rows(),
        Vec::from_iter(
            data.frame
                .columns
                .iter()
                .map(|column| (&column.name, column.labels())),
        ),
        targets.collect::<Vec<_>>(),
        tasks,
        splits.map(|s| (&s.train, &s.test)).collect::<Vec<_>>(),
    );
    let mut hasher = blake3::Hasher::new();
    hasher.update(&postcard::to_stdvec(&outline).expect("the outline is plain data"));
    let groupings = [&data.groups, &data.queries].map(|g| g.as_ref().map(|g| &g.of_row));
    // Only where there is any, so that data without it keeps its hash.
    if data.split_groups().is_some() || data.times.is_some() || data.weights.is_some() {
        let design = (groupings, &data.times, &data.weights);
        hasher.update(&postcard::to_stdvec(&design).expect("the design is plain data"));
    }
    let ratings = (data.user_column(), data.item_column());
    if ratings != (None, None) {
        hasher.update(&postcard::to_stdvec(&("ratings", ratings)).expect("they are plain data"));
    }
    if data.copies.is_some() || data.gap > 0.0 {
        hasher
            .update(&postcard::to_stdvec(&(&data.copies, data.gap)).expect("they are plain data"));
    }
    // They decide the tuning and the metrics, so scores under other gains are of other data.
    if !data.relevance.is_empty() {
        hasher.update(&postcard::to_stdvec(&data.relevance).expect("it is plain data"));
    }
    for (at, column) in data.frame.columns.iter().enumerate() {
        match column.kind {
            Kind::Date => drop(hasher.update(format!("date {at}").as_bytes())),
            Kind::Text(_) => drop(hasher.update(format!("text {at}").as_bytes())),
            Kind::Number | Kind::Category(_) => {}
        }
    }
    let mut block = [[0; 8]; 1 << 12];
    let mut add = |numbers: &[f64]| {
        for numbers in numbers.chunks(block.len()) {
            for (bytes, &number) in block.iter_mut().zip(numbers) {
                // Missing is missing, whatever the bits of its NaN.
                *bytes = if number.is_nan() { f64::NAN } else { number }.to_le_bytes();
            }
            hasher.update(block[..numbers.len()].as_flattened());
        }
    };
    let cells = data.frame.cells.as_standard_layout();
    add(cells.as_slice().expect("the layout is standard"));
    data.targets.iter().for_each(|target| add(&target.values));
    add(&Vec::from_iter(
        data.true_subspace.iter().flatten().copied(),
    ));
    hasher.finalize().to_hex().to_string()
}
