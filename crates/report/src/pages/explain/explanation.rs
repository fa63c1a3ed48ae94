//! What `explain` writes and prints.

use rankbench_tables::write::File;

pub struct Explanation {
    pub files: Vec<File>,
    pub terminal: String,
    pub warnings: Vec<String>,
}

impl Explanation {
    pub fn and(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self.terminal += &format!("\n{}", other.terminal);
        self.warnings.extend(other.warnings);
        self
    }
}
