//! `tables:`, how the tables are set for a paper.

use rankbench_tables::fault::InputError;

use super::outline::PlanOutline;
use super::yaml::Node;

const MOST_DIGITS: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct TableOptions {
    /// The decimals of a score. By default they suit its size.
    pub digits: Option<usize>,
    pub width: TableWidth,
    /// Whether tables of scores have a row for each method.
    pub transpose: bool,
    /// Positions among the methods.
    pub methods: Option<Vec<usize>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TableWidth {
    /// The text of a paper in one column.
    #[default]
    Page,
    /// One of two columns.
    Column,
    /// Both of two columns.
    Wide,
}

impl TableOptions {
    pub(super) fn read(node: &Node, outline: &PlanOutline) -> Result<Self, InputError> {
        let fields = node.fields(&["digits", "width", "transpose", "methods"])?;
        let widths = [
            ("page", TableWidth::Page),
            ("column", TableWidth::Column),
            ("wide", TableWidth::Wide),
        ];
        let width = fields.read("width", |node| node.one_of("width", &widths))?;
        Ok(Self {
            digits: fields.read("digits", |node| node.count(0..=MOST_DIGITS))?,
            width: width.unwrap_or_default(),
            transpose: fields.read("transpose", Node::flag)?.unwrap_or(false),
            methods: fields.read("methods", |node| read_methods(node, outline))?,
        })
    }

    pub fn shows(&self, method: usize) -> bool {
        self.methods.iter().all(|listed| listed.contains(&method))
    }

    /// Those of `methods` that the tables show, in the tables' order.
    pub fn pick(&self, methods: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut picked = Vec::from_iter(methods.into_iter().filter(|&m| self.shows(m)));
        if let Some(listed) = &self.methods {
            picked.sort_by_key(|m| listed.iter().position(|other| other == m));
        }
        picked
    }
}

fn read_methods(list: &Node, outline: &PlanOutline) -> Result<Vec<usize>, InputError> {
    let names = Vec::from_iter(outline.methods.iter().map(|method| &*method.name));
    let mut methods = Vec::new();
    for item in list.some_items()? {
        let method = item.choice("method", &names)?;
        if methods.contains(&method) {
            let error = item.error(format!("'{}' is listed twice", names[method]));
            return Err(error.remedy("list each method once"));
        }
        methods.push(method);
    }
    Ok(methods)
}
