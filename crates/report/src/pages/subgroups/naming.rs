//! What the page shows of one data set's subgroups, and under which names.

use rankbench_study::plan::Plan;

use crate::findings::field::Field;
use crate::findings::subgroups::{Study, Subgroup};

/// The subgroups that a sentence names.
pub const MOST_NAMED: usize = 3;

pub struct View<'a> {
    pub study: &'a Study<'a>,
    /// Those with scores, and their names. The chosen one is first, and the rest follow by merit.
    pub methods: Vec<(usize, &'a str)>,
    /// Tells its files from those of the others on the page.
    number: Option<usize>,
}

impl<'a> View<'a> {
    pub fn new(
        plan: &'a Plan,
        study: &'a Study,
        field: &Field,
        number: Option<usize>,
    ) -> Option<Self> {
        let others = field.order.iter().filter(|&&m| m != field.choice);
        let scored = [&field.choice]
            .into_iter()
            .chain(others)
            .filter(|&&m| study.whole.figures[m][0].is_some());
        let methods = Vec::from_iter(scored.map(|&m| (m, &*plan.methods[m].name)));
        (!methods.is_empty()).then_some(Self {
            study,
            methods,
            number,
        })
    }

    pub fn stem(&self, stem: &str) -> String {
        self.number
            .map_or(stem.to_owned(), |number| format!("{stem}-{number}"))
    }

    /// " of wine", where there are several.
    pub fn place(&self) -> String {
        let name = self
            .number
            .map(|_| format!(" of {}", self.study.planned.name));
        name.unwrap_or_default()
    }

    /// The positions of up to `most` tested subgroups in their own order, and a sentence if that
    /// is not all. `first` has those that must not be missed, the gravest first.
    pub fn shown(&self, first: impl Iterator<Item = usize>, most: usize) -> (Vec<usize>, String) {
        let all = &self.study.subgroups;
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

pub fn name(subgroup: &Subgroup) -> String {
    match (subgroup.column, subgroup.value) {
        ("", _) => "All rows".to_owned(),
        (column, "") => format!("{column} missing"),
        (column, value) => format!("{column} = {value}"),
    }
}
