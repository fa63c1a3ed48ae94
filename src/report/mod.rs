//! Summaries, claims, tables, plots and the page.
