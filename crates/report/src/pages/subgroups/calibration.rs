//! Whether the probabilities hold for each threshold within each subgroup.

use super::naming::{SubgroupView, first_few, name};
use crate::draw::table::{Cell, Table, WORSE};
use crate::draw::{Intervals, Plot};
use crate::findings::subgroups::{Event, EventCalibration, Subgroup};
use crate::stats::Estimate;

const MOST_ROWS: usize = 30;
const MOST_COLUMNS: usize = 12;
const MOST_PLOTTED_ROWS: usize = 12;
const MOST_SERIES: usize = 6;

/// Of the first method that gives probabilities.
pub struct CalibrationView<'a> {
    view: &'a SubgroupView<'a>,
    method: &'a str,
    events: Vec<Event>,
    /// By subgroup and event, and last for all rows.
    cells: Vec<Vec<EventCalibration>>,
    /// Each cell's subgroup and event, the lowest p first.
    order: Vec<(usize, usize)>,
}

impl<'a> CalibrationView<'a> {
    pub fn new(view: &'a SubgroupView) -> Option<Self> {
        let events = Some(view.analysis.events()).filter(|events| !events.is_empty())?;
        let of_method =
            |&(m, name): &(usize, &'a str)| Some((name, view.analysis.calibration(m, &events)?));
        let (method, cells) = view.methods.iter().find_map(of_method)?;
        let places = (cells.iter().enumerate()).flat_map(|(s, row)| {
            row.iter()
                .enumerate()
                .map(move |(e, cell)| (cell.p(), s, e))
        });
        let mut order = Vec::from_iter(places);
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let order = order.into_iter().map(|(_, s, e)| (s, e)).collect();
        Some(Self {
            view,
            method,
            events,
            cells,
            order,
        })
    }

    fn subgroup(&self, at: usize) -> &Subgroup<'_> {
        let analysis = self.view.analysis;
        analysis.subgroups.get(at).unwrap_or(&analysis.whole)
    }

    /// The subgroups and the events with the lowest p, and a sentence if those are not all.
    fn shown(&self, rows: usize, columns: usize) -> (Vec<usize>, Vec<usize>, String) {
        let (subgroups, mut fewer) = self.view.shown(self.order.iter().map(|cell| cell.0), rows);
        let mut events = Vec::from_iter(0..self.events.len());
        events.sort_by_cached_key(|&event| self.order.iter().position(|cell| cell.1 == event));
        if events.len() > columns {
            fewer += &format!(
                " Of {} events, the {columns} with the surest errors are shown.",
                events.len()
            );
        }
        events.truncate(columns);
        events.sort_unstable();
        (subgroups, events, fewer)
    }

    pub fn table(&self) -> Table {
        let (subgroups, events, fewer) = self.shown(MOST_ROWS, MOST_COLUMNS);
        let caption = format!(
            "Calibration of {} on each subgroup{}: its mean probability of each event / the share observed, in percent.{fewer}",
            self.method,
            self.view.place()
        );
        let header = ["Subgroup"]
            .into_iter()
            .chain(events.iter().map(|&e| &*self.events[e].name));
        let mut table = Table::new(self.view.stem("calibration-subgroups"), caption, header, 1);
        let row = |at: usize| {
            let cell = |&event: &usize| {
                let cell = self.cells[at][event];
                Cell {
                    mark: if cell.is_miscalibrated { WORSE } else { "" },
                    ..Cell::new(format!(
                        "{:.1} / {:.1}",
                        100.0 * cell.predicted,
                        100.0 * cell.observed
                    ))
                }
            };
            [Cell::new(name(self.subgroup(at)))]
                .into_iter()
                .chain(events.iter().map(cell))
                .collect()
        };
        table.rows = subgroups.into_iter().map(row).collect();
        table.footer.push(row(self.cells.len() - 1));
        table.notes.push(format!("{WORSE} Further apart than chance explains (p < 0.05, allowing for the number of events and subgroups)."));
        table
    }

    pub fn plot(&self) -> Plot {
        let (subgroups, events, fewer) = self.shown(MOST_PLOTTED_ROWS, MOST_SERIES);
        let row = |at: usize| {
            let excess = |&event: &usize| {
                let cell = self.cells[at][event];
                // The true share is from 0 to 1.
                let end = |margin: f64| {
                    100.0 * (cell.predicted - (cell.observed + margin).clamp(0.0, 1.0))
                };
                let interval = cell
                    .error
                    .map(|error| (end(error.margin_of_error()), end(-error.margin_of_error())));
                Some(Estimate {
                    value: 100.0 * cell.excess(),
                    interval,
                })
            };
            (name(self.subgroup(at)), events.iter().map(excess).collect())
        };
        let chart = Intervals {
            legend: events
                .iter()
                .map(|&e| self.events[e].name.clone())
                .collect(),
            rows: subgroups.into_iter().map(row).collect(),
            total: Some(row(self.cells.len() - 1)),
            reference: Some(0.0),
            ..Intervals::single("Predicted less observed, in percentage points", [])
        };
        let caption = format!(
            "Calibration of {} on each subgroup{}, with 95% intervals. Right of the line, it expects the event too often.{fewer}",
            self.method,
            self.view.place()
        );
        Plot::new(self.view.stem("calibration-subgroups"), caption, chart)
    }

    /// For the first screen: the miscalibrated subgroups, each with its most significant event.
    pub fn sentence(&self) -> Option<String> {
        let mut seen = std::collections::BTreeSet::new();
        let off = Vec::from_iter(
            self.order
                .iter()
                .filter(|&&(s, e)| self.cells[s][e].is_miscalibrated && seen.insert(s)),
        );
        let describe = |&&(s, e): &&(usize, usize)| {
            let (cell, subgroup) = (self.cells[s][e], self.view.analysis.subgroups.get(s));
            format!(
                "{} ({}: {:.1}% predicted, {:.1}% observed)",
                subgroup.map_or("all rows".to_owned(), name),
                self.events[e].name,
                100.0 * cell.predicted,
                100.0 * cell.observed
            )
        };
        let (place, method) = (self.view.place(), self.method);
        let named = first_few(off.iter().map(describe));
        (!off.is_empty()).then(|| {
            format!("The probabilities{place} that {method} gives are clearly off for {named}.")
        })
    }
}
