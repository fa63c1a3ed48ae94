//! What pandas and polars note in a Parquet file beyond its types: row labels, and orders.

use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use polars::prelude::ArrowField;
use polars_parquet::parquet::metadata::FileMetadata;
use polars_parquet::parquet::read::{BasicDecompressor, PageReader};
use rankbench_models::data::MAX_RANKS;
use serde_json::Value;

/// Room for a dictionary page of as many labels as a target may have.
const DICTIONARY_BYTES: u64 = 1 << 16;

pub struct Notes<'a> {
    path: &'a Path,
    metadata: &'a FileMetadata,
    pub pandas: Value,
}

impl<'a> Notes<'a> {
    pub fn new(path: &'a Path, metadata: &'a FileMetadata) -> Self {
        let entry = metadata
            .key_value_metadata()
            .iter()
            .flatten()
            .find(|entry| entry.key == "pandas");
        let pandas = entry.and_then(|entry| serde_json::from_str(entry.value.as_ref()?).ok());
        Self {
            path,
            metadata,
            pandas: pandas.unwrap_or_default(),
        }
    }

    /// The values of an ordered column of text, from the lowest.
    pub fn order(&self, field: &ArrowField) -> Option<Vec<String>> {
        if let Some(listed) = field
            .metadata
            .as_ref()
            .and_then(|all| all.get("_PL_ENUM_VALUES2"))
        {
            return enum_values(listed);
        }
        let mut columns = self.pandas["columns"].as_array()?.iter();
        let notes =
            &columns.find(|column| column["field_name"] == *field.name.as_str())?["metadata"];
        let is_scale =
            notes["ordered"] == true && notes["num_categories"].as_u64()? <= MAX_RANKS as u64;
        let order = is_scale.then(|| self.dictionary(&field.name))??;
        (notes["num_categories"] == order.len()).then_some(order)
    }

    /// pandas leaves the order to the column's dictionary: each text follows its length.
    fn dictionary(&self, name: &str) -> Option<Vec<String>> {
        let column = self
            .metadata
            .row_groups
            .first()?
            .columns_under_root_iter(name)?
            .next()?;
        let (mut file, mut bytes) = (std::fs::File::open(self.path).ok()?, Vec::new());
        file.seek(SeekFrom::Start(column.byte_range().start)).ok()?;
        file.take(DICTIONARY_BYTES).read_to_end(&mut bytes).ok()?;
        let pages = PageReader::new(
            Cursor::new(bytes.into()),
            column,
            Vec::new(),
            DICTIONARY_BYTES as usize,
        );
        let page = BasicDecompressor::new(pages, Vec::new())
            .read_dict_page()
            .ok()??;
        let mut rest = &page.buffer[..];
        let next = |_| {
            let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
            String::from_utf8(rest.split_off(..length as usize)?.to_vec()).ok()
        };
        (0..page.num_values).map(next).collect()
    }
}

/// From `3;low4;high`.
fn enum_values(mut listed: &str) -> Option<Vec<String>> {
    let mut values = Vec::new();
    while let Some((length, rest)) = listed.split_once(';') {
        let value;
        (value, listed) = rest.split_at_checked(length.parse().ok()?)?;
        values.push(value.to_owned());
    }
    Some(values)
}
