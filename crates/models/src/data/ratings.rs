//! Tables of ratings: the column of the users, and that of the items.

use super::dataset::{Dataset, Grouping};

impl Dataset {
    /// With `user:`, its position in the frame.
    pub fn user_column(&self) -> Option<usize> {
        self.position(self.conventions.user.as_ref()?)
    }

    /// With `item:`, its position in the frame.
    pub fn item_column(&self) -> Option<usize> {
        self.position(self.conventions.item.as_ref()?)
    }

    fn position(&self, name: &str) -> Option<usize> {
        (self.frame.columns.iter()).position(|column| column.name == name)
    }

    /// Names the two columns, which must be categories without a missing cell.
    pub fn set_user_and_item(&mut self, user: Option<String>, item: Option<String>) {
        (self.conventions.user, self.conventions.item) = (user, item);
        self.users = self.user_column().map(|at| Grouping {
            column: self.frame.columns[at].name.clone(),
            names: self.frame.columns[at].labels().unwrap_or_default().to_vec(),
            of_row: Vec::from_iter(
                self.frame
                    .cells
                    .column(at)
                    .iter()
                    .map(|&cell| cell as usize),
            ),
        });
    }

    /// With both columns, for each row the first with the same user and item.
    pub(super) fn first_of_pairs(&self) -> Option<Vec<usize>> {
        let (users, at) = self.users.as_ref().zip(self.item_column())?;
        let mut rows_of = vec![Vec::new(); users.names.len()];
        (users.of_row.iter().enumerate()).for_each(|(row, &user)| rows_of[user].push(row));
        // By item: the last user who had it, and that user's first row of it.
        let mut latest = vec![(usize::MAX, 0); self.frame.columns[at].labels()?.len()];
        let mut first = vec![0; self.rows()];
        for (user, rows) in rows_of.into_iter().enumerate() {
            for row in rows {
                let seen = &mut latest[self.frame.cells[(row, at)] as usize];
                if seen.0 != user {
                    *seen = (user, row);
                }
                first[row] = seen.1;
            }
        }
        Some(first)
    }
}
