//! The text of the bundled data sets. It is a package so that the others can embed it wherever they
//! are built.

macro_rules! tables {
    ($($name:literal),*) => {
        /// The CSV file of the set with this name.
        pub fn csv(name: &str) -> Option<&'static str> {
            match name {
                $($name => Some(include_str!(concat!($name, ".csv"))),)*
                _ => None,
            }
        }
    };
}

tables!(
    "abalone",
    "airfoil",
    "auto-mpg",
    "balance-scale",
    "car",
    "concrete",
    "era",
    "esl",
    "lev",
    "machine",
    "maternal-risk",
    "newthyroid",
    "skillcraft",
    "swd",
    "wine-red",
    "wine-white"
);
