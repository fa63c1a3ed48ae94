//! What the page shows of one data set's subgroups, and under which names.

use rankbench_study::plan::Plan;

use crate::findings::leaderboard::Leaderboard;
use crate::findings::subgroups::{Subgroup, SubgroupAnalysis};
use crate::scores::Scores;

/// The subgroups that a sentence names.
const MOST_NAMED: usize = 3;

pub struct SubgroupView<'a> {
    pub analysis: &'a SubgroupAnalysis<'a>,
    /// Of a run, with its options for tables.
    pub scores: Option<&'a Scores>,
    /// Those with scores, and their names. The chosen one is first, and the rest follow by rank.
    pub methods: Vec<(usize, &'a str)>,
    /// Tells its files from those of the others on the page.
    number: Option<usize>,
}

impl<'a> SubgroupView<'a> {
    pub fn new(
        plan: &'a Plan,
        analysis: &'a SubgroupAnalysis,
        board: &'a Leaderboard,
        number: Option<usize>,
    ) -> Option<Self> {
        let others = board.order.iter().filter(|&&m| m != board.choice);
        let scored = [&board.choice]
            .into_iter()
            .chain(others)
            .filter(|&&m| analysis.whole.scores[m][0].is_some());
        let methods = Vec::from_iter(scored.map(|&m| (m, &*plan.methods[m].name)));
        (!methods.is_empty()).then_some(Self {
            analysis,
            scores: Some(board.analysis.scores),
            methods,
            number,
        })
    }

    /// Of an analysis of one saved model.
    pub fn of_one_model(analysis: &'a SubgroupAnalysis, number: Option<usize>) -> Self {
        Self {
            analysis,
            scores: None,
            methods: vec![(0, "the model")],
            number,
        }
    }

    pub fn stem(&self, stem: &str) -> String {
        self.number
            .map_or(stem.to_owned(), |number| format!("{stem}-{number}"))
    }

    /// " of wine", where there are several.
    pub fn place(&self) -> String {
        let name = self.number.map(|_| format!(" of {}", self.analysis.name));
        name.unwrap_or_default()
    }

    /// The positions of up to `most` tested subgroups in their own order, and a sentence if that
    /// is not all. `first` has those to show in any case, by priority.
    pub fn shown(&self, first: impl Iterator<Item = usize>, most: usize) -> (Vec<usize>, String) {
        let all = &self.analysis.subgroups;
        let mut tested = Vec::from_iter((0..all.len()).filter(|&at| all[at].rows > 0));
        let first = Vec::from_iter(first);
        let place = |at: usize| {
            first
                .iter()
                .position(|&other| other == at)
                .unwrap_or(usize::MAX)
        };
        tested.sort_by_key(|&at| (place(at), std::cmp::Reverse(all[at].rows)));
        let fewer = (tested.len() > most).then(|| {
            format!(
                " Of {} subgroups, the {most} that matter most are shown.",
                tested.len()
            )
        });
        tested.truncate(most);
        tested.sort_unstable();
        (tested, fewer.unwrap_or_default())
    }
}

/// "a; b; c; and 2 more".
pub fn first_few(all: impl ExactSizeIterator<Item = String>) -> String {
    let more = (all.len() > MOST_NAMED).then(|| format!("and {} more", all.len() - MOST_NAMED));
    Vec::from_iter(all.take(MOST_NAMED).chain(more)).join("; ")
}

pub fn name(subgroup: &Subgroup) -> String {
    match (subgroup.column, subgroup.value) {
        ("", _) => "All rows".to_owned(),
        (column, "") => format!("{column} missing"),
        (column, value) => format!("{column} = {value}"),
    }
}
