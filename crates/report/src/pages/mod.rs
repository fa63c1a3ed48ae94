//! What goes into each table, plot, CSV file and page.

mod ablation;
mod answer;
pub mod audit;
pub mod card;
pub mod compare;
mod dependence;
pub mod explain;
mod files;
pub mod manifest;
pub mod of_scores;
mod page;
mod plots;
pub mod render;
mod schema;
mod search;
mod seeds;
mod subgroups;
mod tables;
mod timings;
mod tradeoff;
