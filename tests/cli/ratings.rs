//! `user` and `item`, from a log of ratings to a ranked list for each user.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{Row, Sandbox, assert_mentions, csv_of, number, rows};

const KEYS: &str = "user: userId, item: movieId";
const POM: &str = "methods: [{learner: pom, gamma: 0.01}]";

/// The user, the film and the stars: 30 users, one after another, rate 20 of 25 films each.
fn rating(row: usize) -> (usize, usize, usize) {
    let (user, film) = (row / 20, (row / 20 + row % 20 * 7) % 25);
    (
        user,
        film,
        1 + film % 3 + user % 2 + usize::from(row.is_multiple_of(7)),
    )
}

fn log(header: &str, line: impl Fn(usize, usize, usize) -> String) -> String {
    csv_of(header, 600, |row| {
        let (user, film, stars) = rating(row);
        format!("{},{stars}", line(row, user, film))
    })
}

fn study(keys: &str, rest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let line = |row, user, film| format!("{user},{film},{}", row * 7 % 100 + user * 4);
    sandbox.write("d.csv", log("userId,movieId,day,stars", line));
    respecify(&sandbox, keys, rest);
    sandbox
}

fn respecify(sandbox: &Sandbox, keys: &str, rest: &str) {
    let data = format!("datasets: [{{path: d.csv, target: stars, {keys}}}]");
    sandbox.write("s.yaml", format!("{data}\n{rest}"));
}

/// For each split, the users of its training rows and of its test rows, with their rows.
fn sides(sandbox: &Sandbox) -> Vec<[BTreeMap<usize, usize>; 2]> {
    let mut all = BTreeMap::<String, [BTreeMap<usize, usize>; 2]>::new();
    for row in rows(&sandbox.succeeds("splits s.yaml").stdout) {
        let side =
            &mut all.entry(row["split"].clone()).or_default()[usize::from(row["role"] == "test")];
        *side
            .entry(rating(number(&row, "row") as usize - 1).0)
            .or_default() += 1;
    }
    all.into_values().collect()
}

#[test]
fn crossing_identifiers_are_asked_about_and_init_proposes_the_keys() {
    let sandbox = study("name: d", POM);
    let answers = ["add `user: userId` and `item: movieId`", "`group: userId`"];
    sandbox.refuses("check s.yaml", &answers);
    sandbox.succeeds("init d.csv --target stars");
    let spec = sandbox.read("d.yaml");
    assert_mentions(
        &spec,
        &["\n    user: userId", "\n    item: movieId", "ndcg@10"],
    );
    assert!(
        !spec.contains("TO DO") && !spec.contains("categorical"),
        "{spec}"
    );
    sandbox.succeeds("check d.yaml");

    // Plain numbers under plain names would otherwise be read as quantities.
    sandbox.write(
        "d.csv",
        log("film,rater,stars", |_, user, film| format!("{film},{user}")),
    );
    sandbox.refuses("check s.yaml", &["add `user: rater` and `item: film`"]);

    // Patients cross their doctors too, so only the reader can tell.
    sandbox.write(
        "d.csv",
        log("patient_id,doctor_id,stars", |_, a, b| format!("{a},{b}")),
    );
    sandbox.succeeds("init d.csv --target stars --out p.yaml");
    let open = [
        "TO DO 1",
        "# user: patient_id",
        "# item: doctor_id",
        "# group: patient_id",
    ];
    assert_mentions(&sandbox.read("p.yaml"), &open);

    // A panel's weeks are no items.
    sandbox.write(
        "d.csv",
        log("user_id,week,stars", |_, user, at| format!("{user},W{at}")),
    );
    sandbox.succeeds("init d.csv --target stars --out w.yaml");
    assert_mentions(&sandbox.read("w.yaml"), &["\n    group: user_id"]);

    // Each order has one customer, so they do not cross.
    let nested = |row, user, _| format!("{user},{}", row / 4);
    sandbox.write("d.csv", log("customer_id,order_id,stars", nested));
    let error = sandbox.exits(2, "check s.yaml").stderr;
    assert!(
        error.contains("`group: customer_id`") && !error.contains("`user:"),
        "{error}"
    );
}

#[test]
fn both_are_categories_whatever_their_cells() {
    let sandbox = study("user: who, item: what, split: {folds: 2}", POM);
    let cells: [fn(usize) -> String; 4] = [
        |at| at.to_string(),
        |at| format!("2024-01-{:02}", at + 1),
        |at| format!("The long title of film {at} and how it ends"),
        |at| (9_007_199_254_740_993_000 + at as u64).to_string(),
    ];
    for cell in cells {
        let line = |_, user, film| format!("{},{},maker{film}", cell(user), cell(film));
        sandbox.write("d.csv", log("who,what,maker_id,stars", line));
        assert_eq!(sandbox.succeeds("check s.yaml").stderr, "");
        sandbox.succeeds("run s.yaml --out out");
        let read = |row: &Row| {
            ["column", "role", "kind", "source", "note"]
                .map(|key| &*row[key])
                .join(" ")
        };
        let schema = Vec::from_iter(sandbox.table("out/schema.csv").iter().map(read));
        let expected = [
            "who user categorical spec 30 values",
            "who feature categorical spec 30 values",
            "what item categorical spec 25 values",
            "what feature categorical spec 25 values",
        ];
        assert_eq!(schema[1..5], expected);
    }
}

#[test]
fn splits_are_within_each_user_unless_users_are_groups() {
    let sandbox = study(
        &format!("{KEYS}, split: {{holdout: 0.25, repeats: 3}}"),
        POM,
    );
    let each = |rows| BTreeMap::from_iter((0..30).map(|user| (user, rows)));
    assert_eq!(sides(&sandbox), vec![[each(15), each(5)]; 3]);
    assert_mentions(
        &sandbox.succeeds("run s.yaml --out out").stdout,
        &["nothing of new users"],
    );

    respecify(&sandbox, "user: userId, split: {folds: 4}", POM);
    assert_eq!(sides(&sandbox), vec![[each(15), each(5)]; 4]);
    assert_mentions(
        &sandbox.succeeds("check s.yaml").stderr,
        &["add `item: movieId`"],
    );

    respecify(
        &sandbox,
        &format!("{KEYS}, group: userId, split: {{folds: 3}}"),
        POM,
    );
    for [train, test] in sides(&sandbox) {
        assert!(test.len() == 10 && test.keys().all(|user| !train.contains_key(user)));
    }
    assert_mentions(
        &sandbox.succeeds("run s.yaml --out out").stdout,
        &["nothing of known users"],
    );
}

#[test]
fn a_pair_that_is_rated_again_later_is_not_tested_on() {
    let sandbox = study(&format!("{KEYS}, split: {{time: day, folds: 2}}"), POM);
    // Of each later block of 200 days, the first half has pairs of the first block again.
    let line = |row: usize| {
        let (user, film, stars) = rating(if row % 200 < 100 { row % 200 } else { row });
        format!("{user},{film},{row},{stars}")
    };
    sandbox.write("d.csv", csv_of("userId,movieId,day,stars", 600, line));
    let said = ["200 kept with it", "400 training and 100 test rows"];
    assert_mentions(&sandbox.succeeds("check s.yaml").stdout, &said);
    respecify(
        &sandbox,
        &format!("{KEYS}, copies: apart, split: {{time: day, folds: 2}}"),
        POM,
    );
    assert_mentions(
        &sandbox.succeeds("check s.yaml").stdout,
        &["400 training and 200 test rows"],
    );
}

#[test]
fn ndcg_ranks_each_users_test_rows_by_the_expected_position() {
    let keys = format!("{KEYS}, gains: [0, 1, 2, 10, 20], split: {{holdout: 0.3, repeats: 1}}");
    let sandbox = study(
        &keys,
        "methods: [{learner: boost}, {learner: pom, gamma: 0.01}]\nmetrics: [ndcg@3]",
    );
    sandbox.succeeds("run s.yaml --out out --predictions");
    let mut lists = BTreeMap::<usize, Vec<(f64, f64)>>::new();
    let (of_boost, of_pom): (Vec<_>, Vec<_>) = (sandbox.table("out/predictions.csv").into_iter())
        .partition(|row| row["method"] == "boost");
    for row in of_boost {
        let term = |at: u8| f64::from(at - 1) * number(&row, &format!("p:{at}"));
        assert!(
            (number(&row, "score") - (1..=5).map(term).sum::<f64>()).abs() < 1e-9,
            "{row:?}"
        );
    }
    // Trees can tie, which would take a mean over orders.
    for row in of_pom {
        let (user, _, stars) = rating(number(&row, "row") as usize - 1);
        let gain = [0.0, 1.0, 2.0, 10.0, 20.0][stars - 1];
        lists
            .entry(user)
            .or_default()
            .push((number(&row, "score"), gain));
    }
    let dcg = |list: &mut Vec<(f64, f64)>, key: fn(&(f64, f64)) -> f64| {
        list.sort_by(|a, b| key(b).total_cmp(&key(a)));
        list[0].1 + list[1].1 / 3f64.log2() + list[2].1 / 2.0
    };
    let ndcg = |list: &mut Vec<_>| dcg(list, |one| one.0) / dcg(list, |one| one.1);
    let mean = lists.values_mut().map(ndcg).sum::<f64>() / 30.0;
    assert!((number(&sandbox.table("out/scores.csv")[1], "value") - mean).abs() < 1e-9);
}

#[test]
fn new_and_known_users_are_scored_apart() {
    let sandbox = study(&format!("{KEYS}, split: {{time: day, folds: 2}}"), POM);
    sandbox.succeeds("run s.yaml --out out --predictions");
    let (splits, mut errors) = (sides(&sandbox), BTreeMap::<_, Vec<f64>>::new());
    for row in sandbox.table("out/predictions.csv") {
        let user = rating(number(&row, "row") as usize - 1).0;
        let is_known = splits[number(&row, "split") as usize][0].contains_key(&user);
        let error = (number(&row, "truth") - number(&row, "prediction")).abs();
        errors
            .entry(if is_known { "known" } else { "new" })
            .or_default()
            .push(error);
    }
    let mut found = sandbox.table("out/subgroups.csv");
    found.retain(|row| row["metric"] == "mae" && row["column"] == "userId");
    assert_eq!(found.len(), 2);
    for row in found {
        let errors = &errors[&*row["value"]];
        assert_eq!(number(&row, "rows"), errors.len() as f64);
        assert!(
            (number(&row, "mean") - errors.iter().sum::<f64>() / errors.len() as f64).abs() < 1e-9
        );
    }
    assert_mentions(
        &sandbox.read("out/report.html"),
        &["userId = new", "userId = known"],
    );
    sandbox.succeeds("pack s.yaml --out study.zip");
    sandbox.succeeds("verify study.zip");

    sandbox.succeeds("fit s.yaml --out model.json");
    let later = |_, user, film| format!("{},{film}", user + 20);
    sandbox.write("later.csv", log("userId,movieId,stars", later));
    sandbox.succeeds("evaluate model.json later.csv --out card");
    let card = sandbox.table("card/subgroups.csv");
    let sizes = BTreeSet::from_iter(card.iter().map(|row| (&*row["value"], &*row["rows"])));
    assert_eq!(sizes, [("known", "200"), ("new", "400")].into());
    assert_mentions(&sandbox.read("card/metrics.csv"), &["ndcg@10"]);
}

#[test]
fn predict_passes_both_through_and_ranks_within_each_user() {
    let sandbox = study(&format!("{KEYS}, drop: [day]"), POM);
    sandbox.succeeds("fit s.yaml --out model.json");
    // A film's stars rise with its number modulo 3. The last rows have a new user, and none.
    sandbox.write(
        "new.csv",
        "movieId,userId\n3,1\n4,2\n5,1\n3,2\n4,1\n3,99\n5,99\n4,\n",
    );
    let listed = |flag: &str| {
        let table = rows(
            &sandbox
                .succeeds(&format!("predict model.json new.csv {flag}"))
                .stdout,
        );
        let line = |row: &Row| {
            ["userId", "movieId", "rank"]
                .map(|key| &*row[key])
                .join(" ")
        };
        Vec::from_iter(table.iter().map(line)).join(", ")
    };
    assert_eq!(
        listed(""),
        "1 3 3, 2 4 1, 1 5 1, 2 3 2, 1 4 2, 99 3 2, 99 5 1,  4 1"
    );
    assert_eq!(
        listed("--score stars=1"),
        "1 5 1, 1 4 2, 1 3 3, 2 4 1, 2 3 2, 99 5 1, 99 3 2,  4 1"
    );
    sandbox.write("new.csv", "movieId\n3\n");
    sandbox.refuses("predict model.json new.csv", &["new.csv", "'userId'"]);
}

#[test]
fn the_keys_are_part_of_the_cache_key() {
    let given = "split: {column: day, test: 7}";
    let sandbox = study(&format!("categorical: [userId, movieId], {given}"), POM);
    sandbox.succeeds("run s.yaml --out out");
    respecify(&sandbox, &format!("{KEYS}, {given}"), POM);
    sandbox.succeeds("run s.yaml --out out");
    assert_eq!(crate::support::cache_entries(&sandbox).len(), 2);
}

#[test]
fn mistaken_keys_are_refused() {
    let sandbox = study(KEYS, POM);
    for (keys, parts) in [
        (
            "user: userId, item: userId",
            ["under `user`", "under `item`"],
        ),
        ("user: stars", ["under `target`", "under `user`"]),
        (
            "user: userId, drop: [userId]",
            ["under `user`", "under `drop`"],
        ),
        (
            "user: userId, text: [userId]",
            ["under `user`", "under `text`"],
        ),
        (
            "user: userId, query: userId",
            ["remove `query`", "add `group`"],
        ),
        ("user: userId, item: movie", ["'movie'", "movieId"]),
        ("item: movieId", ["add `user: userId`", "`group: userId`"]),
        ("user: userId, missing: [29]", ["line 582", "has no user"]),
    ] {
        respecify(&sandbox, keys, POM);
        sandbox.refuses("check s.yaml", &parts);
    }
    sandbox.write(
        "s.yaml",
        format!("datasets: [{{synthetic: ratings, users: 5, items: 6, rows: 31}}]\n{POM}"),
    );
    sandbox.refuses("check s.yaml", &["line 1", "30"]);
}
