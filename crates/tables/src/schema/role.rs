//! The parts that a column can play in a study.

use rankbench_models::data::TargetKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Feature,
    Target(TargetKind),
    Task,
    Group,
    Query,
    /// This and the next are features too.
    User,
    Item,
    Weight,
    Counts,
    Split,
    Time,
    /// Under `by`. The column may have any other role too.
    Subgroup,
    Unused,
}

impl Role {
    /// As `check` and `schema.csv` give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Feature => "feature",
            Self::Target(_) => "target",
            Self::Task => "task",
            Self::Group => "group",
            Self::Query => "query",
            Self::User => "user",
            Self::Item => "item",
            Self::Weight => "weight",
            Self::Counts => "counts",
            Self::Split => "split",
            Self::Time => "time",
            Self::Subgroup => "by",
            Self::Unused => "unused",
        }
    }

    /// In the spec.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Time => "split",
            _ => self.name(),
        }
    }

    /// What a row has in such a column.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Counts => "count",
            Self::Split => "fold",
            _ => self.name(),
        }
    }

    /// Whether it describes the study and not the example, and so needs a value in every row.
    pub(crate) fn is_design(self) -> bool {
        !matches!(
            self,
            Self::Feature
                | Self::Target(_)
                | Self::User
                | Self::Item
                | Self::Subgroup
                | Self::Unused
        )
    }
}
