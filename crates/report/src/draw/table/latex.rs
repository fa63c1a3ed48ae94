//! Tables in LaTeX. They need the booktabs package and no other.

use rankbench_study::spec::TableWidth;

use super::cells::{Cell, Table};
use super::text_width::{DIGIT, bold_width, width, wrap};
use crate::text::{file_stem, printable};

const PAGE_LINES: usize = 44;
/// A heading is set on several lines rather than widen its column beyond this.
const HEADING_WIDTH: usize = 8 * DIGIT;
/// Twice `\tabcolsep`.
const PADDING: usize = 142;
/// With graphicx, a table that a paper's own type makes too wide shrinks to its column.
const FIT_BOX: &str = r"\ifdim\wd0>\linewidth\ifdefined\resizebox\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi\usebox0";

/// The width of the text in `\footnotesize`, as the `article` class sets it.
fn room(width: TableWidth) -> usize {
    match width {
        TableWidth::Page => 81 * DIGIT,
        TableWidth::Column => 54 * DIGIT,
        TableWidth::Wide => 110 * DIGIT,
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            '\\' => escaped += r"\textbackslash{}",
            '~' => escaped += r"\textasciitilde{}",
            '^' => escaped += r"\textasciicircum{}",
            '<' => escaped += r"\textless{}",
            '>' => escaped += r"\textgreater{}",
            '|' => escaped += r"\textbar{}",
            '"' => escaped += r#"\texttt{"}"#,
            '`' => escaped += r"\textasciigrave{}",
            '±' => escaped += r"$\pm$",
            '†' => escaped += r"\dag{}",
            // After `\\` these would be read as its options.
            '[' | '*' => escaped.extend(['{', c, '}']),
            '-' if escaped.ends_with('-') => escaped += "{}-",
            _ => escaped.push(c),
        }
    }
    escaped
}

/// A cell of several lines, aligned with its row at the top or the bottom.
fn stack(lines: &[String], position: char, align: char) -> String {
    let lines: Vec<String> = lines.iter().map(|line| escape(line)).collect();
    match lines.as_slice() {
        [] | [_] => lines.concat(),
        _ => format!(
            r"\begin{{tabular}}[{position}]{{@{{}}{align}@{{}}}}{}\end{{tabular}}",
            lines.join(r"\\")
        ),
    }
}

fn number(cell: &Cell) -> String {
    // A hyphen before a number is a minus sign.
    let text = format!(" {}", escape(&cell.text))
        .replace(" -", " $-$")
        .replace(r" $\pm$ ", r"\,$\pm$\,");
    let text = text.trim_start();
    let text = if cell.bold {
        format!(r"\textbf{{{text}}}")
    } else {
        text.to_owned()
    };
    match cell.mark {
        "" => text,
        mark => format!(r"{text}\rlap{{\textsuperscript{{{}}}}}", escape(mark)),
    }
}

/// A cell of a `p` column. A long word, such as a list of parameters, may break at its punctuation.
fn paragraph(text: &str) -> String {
    let word = |word: &str| match width(word) > 2 * HEADING_WIDTH {
        true => {
            let pieces = word.split_inclusive([',', '/', '_', ':', '=']).map(escape);
            Vec::from_iter(pieces).join(r"\allowbreak{}")
        }
        false => escape(word),
    };
    let words = Vec::from_iter(text.split(' ').map(word));
    format!(r"\raggedright {}", words.join(" "))
}

impl Table {
    /// One float, or several where the table is too wide or too long for its place.
    /// `experiment` goes into the label, since a paper may take tables from several.
    pub fn latex(&self, experiment: &str, place: TableWidth) -> String {
        let room = room(place);
        let (mut widths, is_prose) = (self.text_widths(), self.labels == self.header.len());
        let for_labels = match is_prose {
            true => room - PADDING * self.labels,
            false => room * 2 / 5,
        };
        if self.header[..self.labels] == ["A", "B"] && widths[0] + widths[1] > for_labels {
            return self.with_one_label().latex(experiment, place);
        }
        while widths[..self.labels].iter().sum::<usize>() > for_labels {
            let widest = widths[..self.labels].iter_mut().max();
            *widest.expect("their sum is positive") -= DIGIT / 4;
        }
        let (size, tabulars) = match is_prose {
            true => ("footnotesize", self.of_prose(&widths, room)),
            false => self.of_numbers(&widths, room),
        };
        let label = format!("tab:{}:{}", file_stem(experiment), self.name);
        let (environment, position) = match place {
            TableWidth::Wide => ("table*", "tp"),
            _ => ("table", "htbp"),
        };
        let float = |(i, tabular): (usize, &String)| {
            let caption = match i {
                0 => {
                    let caption = escape(&self.caption_with_legend());
                    format!("\\caption{{{caption}}}\n\\label{{{label}}}")
                }
                _ => format!("Table~\\ref{{{label}}}, continued.\\par"),
            };
            let notes = match i + 1 == tabulars.len() && !self.notes.is_empty() {
                true => format!(
                    "\\par\\smallskip\\raggedright {}\n",
                    escape(&self.notes.join(" "))
                ),
                false => String::new(),
            };
            format!(
                "\\begin{{{environment}}}[{position}]\n\\centering\n{caption}\n\\smallskip\\{size}\\setlength{{\\tabcolsep}}{{3pt}}\n\\sbox0{{%\n{tabular}}}%\n{FIT_BOX}\n{notes}\\end{{{environment}}}\n"
            )
        };
        let floats = Vec::from_iter(tabulars.iter().enumerate().map(float));
        format!("% Needs \\usepackage{{booktabs}}.\n{}", floats.join("\n"))
    }

    /// Of each column's widest cell, and of a label's heading.
    fn text_widths(&self) -> Vec<usize> {
        let of_cell = |cell: &Cell| match cell.bold {
            true => bold_width(&cell.text.replace(" ± ", " ±")),
            false => width(&cell.text.replace(" ± ", " ±")),
        };
        let of_column = |(i, title): (usize, &String)| {
            let least = if i < self.labels { width(title) } else { 0 };
            self.all_rows()
                .map(|row| of_cell(&row[i]))
                .fold(least, usize::max)
        };
        self.header.iter().enumerate().map(of_column).collect()
    }

    /// LaTeX breaks the lines itself, in columns that are shares of whatever width it has.
    fn of_prose(&self, widths: &[usize], room: usize) -> Vec<String> {
        let column = |width: &usize| {
            let share = 1000 * (width + PADDING) / room;
            format!(r"p{{\dimexpr\linewidth/1000*{share}-2\tabcolsep}}")
        };
        let line = |texts: Vec<&String>| {
            let cells = Vec::from_iter(texts.into_iter().map(|text| paragraph(text)));
            format!("{} \\tabularnewline\n", cells.join(" & "))
        };
        self.tabulars(
            &String::from_iter(widths.iter().map(column)),
            &line(self.header.iter().collect()),
            &|row| line(row.iter().map(|cell| &cell.text).collect()),
            widths,
        )
    }

    /// The size of type, which is the smaller if that saves a float, and the parts.
    fn of_numbers(&self, widths: &[usize], room: usize) -> (&'static str, Vec<String>) {
        let headings: Vec<Vec<String>> = (self.header.iter().zip(widths))
            .map(|(title, &width)| wrap(title, width.max(HEADING_WIDTH)))
            .collect();
        let padded = Vec::from_iter(headings.iter().zip(widths).map(|(lines, &cells)| {
            lines.iter().map(|line| width(line)).fold(cells, usize::max) + PADDING
        }));
        let (size, parts) = match [room, room * 53 / 50].map(|room| self.parts(&padded, room)) {
            [usual, small] if small.len() < usual.len() => ("scriptsize", small),
            [usual, _] => ("footnotesize", usual),
        };
        let align = |i: usize| if i < self.labels { 'l' } else { 'r' };
        let of_part = |columns: &Vec<usize>| {
            let line = |cell: &dyn Fn(usize) -> String| {
                let cells = Vec::from_iter(columns.iter().map(|&i| cell(i)));
                format!("{} \\\\\n", cells.join(" & "))
            };
            let row = |row: &[Cell]| {
                line(&|i| match i < self.labels {
                    true => stack(&wrap(&row[i].text, widths[i]), 't', 'l'),
                    false => number(&row[i]),
                })
            };
            self.tabulars(
                &String::from_iter(columns.iter().map(|&i| align(i))),
                &line(&|i| stack(&headings[i], 'b', align(i))),
                &row,
                widths,
            )
        };
        (size, parts.iter().flat_map(of_part).collect())
    }

    /// One for each page that the rows fill.
    fn tabulars(
        &self,
        columns: &str,
        header: &str,
        row: &dyn Fn(&[Cell]) -> String,
        widths: &[usize],
    ) -> Vec<String> {
        let height = |row: &Vec<Cell>| {
            let lines = (0..self.labels).map(|i| wrap(&row[i].text, widths[i]).len());
            lines.fold(1, usize::max)
        };
        let lines: usize = self.rows.iter().map(height).sum();
        let pages = lines.div_ceil(PAGE_LINES).clamp(1, self.rows.len().max(1));
        let between = if lines > self.rows.len() {
            "\\addlinespace[2pt]\n"
        } else {
            ""
        };
        let body =
            |rows: &[Vec<Cell>]| Vec::from_iter(rows.iter().map(|one| row(one))).join(between);
        let start = |page: usize| page * self.rows.len() / pages;
        let tabular = |page: usize| {
            let mut rows = body(&self.rows[start(page)..start(page + 1)]);
            if page + 1 == pages && !self.footer.is_empty() {
                rows += &format!("\\midrule\n{}", body(&self.footer));
            }
            format!(
                "\\begin{{tabular}}{{{columns}}}\n\\toprule\n{header}\\midrule\n{rows}\\bottomrule\n\\end{{tabular}}"
            )
        };
        (0..pages).map(tabular).collect()
    }

    /// In a table of pairs, two long names leave more room for the numbers one above the other.
    fn with_one_label(&self) -> Self {
        let join = |a: &str, b: &str| format!("{a} vs {b}");
        let header = [join(&self.header[0], &self.header[1])]
            .into_iter()
            .chain(self.header[2..].to_vec());
        let row =
            |row: &Vec<Cell>| [&[Cell::new(join(&row[0].text, &row[1].text))], &row[2..]].concat();
        Self {
            rows: self.rows.iter().map(row).collect(),
            footer: self.footer.iter().map(row).collect(),
            notes: self.notes.clone(),
            ..Self::new(self.name.clone(), self.caption.clone(), header, 1)
        }
    }
}
