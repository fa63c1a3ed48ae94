//! The data sets inside the program. `datasets/README.md` credits them.

use std::io::Cursor;
use std::sync::Arc;

use polars::prelude::{CsvReadOptions, NullValues, SerReader};
use rankbench_models::data::Copies;

use crate::fault::InputError;
use crate::formats::{Declared, NamedFrame, Table, without_pool};
use crate::schema::infer::{DeclaredKind, UsualTarget};

pub struct Bundled {
    pub name: &'static str,
    pub about: &'static str,
    target: &'static str,
    ranks: Ranks,
}

enum Ranks {
    Numbers,
    Levels(&'static [&'static str]),
    TenBins,
}

macro_rules! bundled {
    ($($name:literal, $target:literal, $ranks:expr, $about:literal;)*) => {
        &[$(Bundled {
            name: $name,
            about: $about,
            target: $target,
            ranks: $ranks,
        }),*]
    };
}

use Ranks::{Levels, Numbers, TenBins};

pub static BUNDLED: &[Bundled] = bundled! {
    "abalone", "rings", TenBins, "Age of abalone (Nash et al.)";
    "airfoil", "noise", TenBins, "Noise of airfoils (Brooks et al.)";
    "auto-mpg", "mpg", TenBins, "Fuel economy of cars (StatLib, Quinlan)";
    "balance-scale", "tilt", Levels(&["L", "B", "R"]), "Tilt of a balance (Siegler)";
    "car", "acceptability", Levels(&["unacc", "acc", "good", "vgood"]),
        "Acceptability of cars (Bohanec and Rajkovič)";
    "concrete", "strength", TenBins, "Strength of concrete (Yeh)";
    "era", "out", Numbers, "Acceptance of job candidates (Ben-David)";
    "esl", "out", Numbers, "Fitness of job applicants (Ganzach, Ben-David)";
    "lev", "out", Numbers, "Ratings of lecturers (Ben-David)";
    "machine", "performance", TenBins, "Speed of computers (Ein-Dor and Feldmesser)";
    "maternal-risk", "RiskLevel", Levels(&["low risk", "mid risk", "high risk"]),
        "Risk in pregnancy (Ahmed)";
    "newthyroid", "class", Levels(&["3", "1", "2"]), "Thyroid function (Coomans)";
    "skillcraft", "LeagueIndex", Numbers, "Leagues of StarCraft II players (Blair et al.)";
    "swd", "out", Numbers, "Social workers' assessments (Ben-David)";
    "wine-red", "quality", Numbers, "Quality of red wines (Cortez et al.)";
    "wine-white", "quality", Numbers, "Quality of white wines (Cortez et al.)";
};

pub fn bundled_names() -> Vec<&'static str> {
    BUNDLED.iter().map(|set| set.name).collect()
}

pub fn open(name: &str) -> Result<(Table, UsualTarget), InputError> {
    let set = BUNDLED
        .iter()
        .find(|set| set.name.eq_ignore_ascii_case(name))
        .ok_or_else(|| {
            InputError::new(name, "there is no bundled data set of this name")
                .remedy("`rankbench datasets` lists them")
        })?;
    let csv = rankbench_datasets::csv(set.name).expect("it is bundled");
    let frame = without_pool(|| {
        let missing = || Some(NullValues::AllColumnsSingle("?".into()));
        let options = CsvReadOptions::default().with_infer_schema_length(None);
        let options = options.map_parse_options(|parse| parse.with_null_values(missing()));
        options
            .into_reader_with_file_handle(Cursor::new(csv))
            .finish()
    });
    let mut frame = NamedFrame::new(set.name, frame.expect("a bundled set is a clean table"))?;
    // Their texts are all categories, also where `car` mixes numbers with "5more".
    for declared in frame.declared.iter_mut().filter(|one| one.is_text()) {
        *declared = Declared::Categorical(Vec::new());
    }
    let declared = match set.ranks {
        Numbers => DeclaredKind::Open,
        Levels(labels) => {
            DeclaredKind::Ordered(labels.iter().map(|&l| vec![l.to_owned()]).collect())
        }
        TenBins => DeclaredKind::Bins(10),
    };
    Ok((
        Arc::new(frame).open(),
        UsualTarget {
            name: set.target.to_owned(),
            declared,
        },
    ))
}

/// Declared, so that published splits do not hang on the rule that infers it.
pub fn copies(name: &str) -> Copies {
    let repeats_records = [
        "concrete",
        "maternal-risk",
        "skillcraft",
        "wine-red",
        "wine-white",
    ];
    match (repeats_records.iter()).any(|set| set.eq_ignore_ascii_case(name)) {
        true => Copies::Together,
        false => Copies::Apart,
    }
}
