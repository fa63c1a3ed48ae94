//! Tables in LaTeX. They need the booktabs package and no other.

use super::cells::{Cell, Table};
use crate::text::file_stem;
use crate::text::{printable, wrap};

/// Characters of `\footnotesize` across the text of a one-column article.
const PAGE_WIDTH: usize = 92;
/// The same in `\scriptsize`, which a table takes if that keeps it in one float.
const PAGE_WIDTH_IN_SMALL_TYPE: usize = 108;
const PAGE_LINES: usize = 44;
/// A longer heading is set on several lines.
const HEADING_WIDTH: usize = 13;
/// Characters that the text columns share before they are wrapped, beside numbers and alone.
const LABEL_WIDTH: [usize; 2] = [30, 86];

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

impl Table {
    /// One float, or several where the table is too wide or too long for a page.
    /// `experiment` goes into the label, since a paper may take tables from several.
    pub fn latex(&self, experiment: &str) -> String {
        let mut widths = self.cell_widths();
        let room = LABEL_WIDTH[usize::from(self.labels == widths.len())];
        if self.labels == 2 && widths[0] + widths[1] > room {
            return self.with_one_label().latex(experiment);
        }
        while widths[..self.labels].iter().sum::<usize>() > room {
            *widths[..self.labels]
                .iter_mut()
                .max()
                .expect("their sum is positive") -= 1;
        }
        let headings: Vec<Vec<String>> = (self.header.iter().zip(&widths))
            .map(|(title, &width)| wrap(title, width.clamp(8, HEADING_WIDTH)))
            .collect();
        let padded: Vec<usize> = (headings.iter().zip(&widths))
            .map(|(lines, &width)| {
                lines
                    .iter()
                    .map(|line| line.chars().count())
                    .fold(width, usize::max)
                    + 2
            })
            .collect();
        let row_lines = self
            .rows
            .iter()
            .flat_map(|row| (0..self.labels).map(|i| wrap(&row[i].text, widths[i]).len()));
        let row_lines = row_lines.fold(1, usize::max);
        let pages = self
            .rows
            .len()
            .div_ceil((PAGE_LINES / row_lines).max(1))
            .max(1);
        let between_rows = if row_lines > 1 {
            "\\addlinespace[2pt]\n"
        } else {
            ""
        };

        let mut floats = Vec::new();
        let (size, parts) =
            match [PAGE_WIDTH, PAGE_WIDTH_IN_SMALL_TYPE].map(|room| self.parts(&padded, room)) {
                [usual, small] if usual.len() > 1 && small.len() == 1 => ("scriptsize", small),
                [usual, _] => ("footnotesize", usual),
            };
        for columns in parts {
            let align = |i: usize| if i < self.labels { 'l' } else { 'r' };
            let line = |cell: &dyn Fn(usize) -> String| {
                format!(
                    "{} \\\\\n",
                    columns
                        .iter()
                        .map(|&i| cell(i))
                        .collect::<Vec<_>>()
                        .join(" & ")
                )
            };
            let body = |rows: &[Vec<Cell>]| -> String {
                let cell = |cell: &Cell, i| {
                    if i < self.labels {
                        stack(&wrap(&cell.text, widths[i]), 't', 'l')
                    } else {
                        number(cell)
                    }
                };
                rows.iter()
                    .map(|row| line(&|i| cell(&row[i], i)))
                    .collect::<Vec<_>>()
                    .join(between_rows)
            };
            for page in 0..pages {
                let rows = &self.rows
                    [page * self.rows.len() / pages..(page + 1) * self.rows.len() / pages];
                let mut text = format!(
                    "\\begin{{tabular}}{{{}}}\n\\toprule\n",
                    columns.iter().map(|&i| align(i)).collect::<String>()
                );
                text += &line(&|i| stack(&headings[i], 'b', align(i)));
                text += &format!("\\midrule\n{}", body(rows));
                if page + 1 == pages && !self.footer.is_empty() {
                    text += &format!("\\midrule\n{}", body(&self.footer));
                }
                floats.push(text + "\\bottomrule\n\\end{tabular}");
            }
        }
        let label = format!("tab:{}:{}", file_stem(experiment), self.name);
        let floats = floats
            .iter()
            .enumerate()
            .map(|(i, tabular)| self.float(tabular, size, &label, i == 0, i + 1 == floats.len()));
        format!(
            "% Needs \\usepackage{{booktabs}}.\n{}",
            floats.collect::<Vec<_>>().join("\n")
        )
    }

    /// Two long names leave more room for the numbers one above the other.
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

    fn float(&self, tabular: &str, size: &str, label: &str, first: bool, last: bool) -> String {
        let legend = if self.has_bold() {
            " The best of each row is in bold."
        } else {
            ""
        };
        let caption = match first {
            true => format!(
                "\\caption{{{}{legend}}}\n\\label{{{label}}}",
                escape(&self.caption)
            ),
            false => format!("Table~\\ref{{{label}}}, continued.\\par"),
        };
        let notes = match last && !self.notes.is_empty() {
            true => format!(
                "\\par\\smallskip\\raggedright {}\n",
                escape(&self.notes.join(" "))
            ),
            false => String::new(),
        };
        format!(
            "\\begin{{table}}[htbp]\n\\centering\n{caption}\n\\smallskip\\{size}\\setlength{{\\tabcolsep}}{{3pt}}\n\\makebox[\\linewidth]{{%\n{tabular}}}\n{notes}\\end{{table}}\n"
        )
    }
}
